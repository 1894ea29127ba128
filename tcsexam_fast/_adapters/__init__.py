"""What the adapters to other harnesses share: from the text of a model to a score."""
