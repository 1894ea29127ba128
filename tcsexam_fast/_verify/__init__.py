"""Checks what already exists: answers, constructions, circuits and Lean files."""
