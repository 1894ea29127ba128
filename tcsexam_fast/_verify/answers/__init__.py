"""Checks the answers to the instances of solver tasks."""
