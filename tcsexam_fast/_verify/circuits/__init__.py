"""Equivalence checking of combinational circuits, and the checking of its certificates."""
