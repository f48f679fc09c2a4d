"""Trees and boards as plain shapes, which each writer only paints."""
