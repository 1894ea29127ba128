"""Judges Lean files. `checking` has the course of a check, and graders/proof/ the judge."""

from .limits import most_seconds

__all__ = ["most_seconds"]
