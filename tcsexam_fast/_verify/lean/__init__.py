"""Judges Lean files. `checking` has the course of a check, and graders/proof/ the judge."""
