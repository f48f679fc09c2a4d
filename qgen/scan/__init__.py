"""Reads bubble sheets. It needs the extra `scan`, so nothing imports it until it is wanted."""
