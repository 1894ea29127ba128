"""Whole exams: suites, the Index, and what is made from stored runs."""
