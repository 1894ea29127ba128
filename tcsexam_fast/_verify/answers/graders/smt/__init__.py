"""Proves SMT-LIB queries with cvc5, in child processes."""
