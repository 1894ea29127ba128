"""The solver track: tasks, instance sets, building, running and scoring."""
