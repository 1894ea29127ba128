"""The track of tasks that take a program."""
