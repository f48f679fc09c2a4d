"""Small whole games, each with a solver and a checker that shares no code with it."""
