"""Solvers that return a trace, the mistaken solvers, and the independent checker."""
