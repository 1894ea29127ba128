"""Equivalence checking of combinational circuits."""
