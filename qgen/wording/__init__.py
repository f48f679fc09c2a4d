"""Jinja templates, and the small markup that they emit. docs/templates.md describes both."""
