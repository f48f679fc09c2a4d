"""Spec, roster and versions in; the record out."""
