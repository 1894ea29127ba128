"""The construction track: explicit objects, checked exactly."""
