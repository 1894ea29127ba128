"""A grading engine for TCSExam."""
