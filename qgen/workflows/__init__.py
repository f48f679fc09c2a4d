"""Whole jobs, with their workers and atomic writes. The public API is drawn from here."""
