"""What the bundled tasks' generators share."""
