"""Trees made to order."""
