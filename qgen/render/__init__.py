"""Markup to shapes, and shapes to PDF, SVG and PNG."""
