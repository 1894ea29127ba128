"""The track of tasks that take an explicit object."""
