"""What a task is, finding one, and the tracks."""
