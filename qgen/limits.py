"""How large each input may be. Past a limit comes a quick refusal; docs/limits.md lists them."""

TREE_LEAVES = 2_000_000
TREE_NODES = 4_000_000
TREE_DEPTH = 100
TREE_CHARACTERS = 40_000_000
NUMBER_DIGITS = 30
