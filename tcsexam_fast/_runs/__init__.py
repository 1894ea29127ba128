"""Stored runs: what they hold, and how they are written and read."""
