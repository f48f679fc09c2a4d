"""Writes a tree as text that `parse_tree` reads back as the same tree."""

from qgen.exact import exact_text
from qgen.subjects.games.trees.model import MAX, TURN, Node


def write_tree(tree: Node) -> str:
    """The tree's notation: bare nested lists if the players alternate, or else with every role."""
    spell_out = not _alternates(tree)
    return _written(tree, spell_out or tree.role not in (MAX, TURN), spell_out)


def _written(node: Node, with_role: bool, with_roles_below: bool) -> str:
    if node.children:
        parts = [_written(child, with_roles_below, with_roles_below) for child in node.children]
        if node.chances:
            parts = [f"{chance}:{part}" for chance, part in zip(node.chances, parts, strict=True)]
        role = node.role if with_role else ""
        estimate = "" if node.estimate is None else f"@{exact_text(node.estimate)}"
        star = "*" if node.noisy else ""
        text = f"{role}[{','.join(parts)}]{estimate}{star}"
    elif node.vector:
        text = f"({','.join(map(exact_text, node.vector))})"
    else:
        text = node.unknown or exact_text(node.value)
    return f"{node.name}={text}" if node.name else text


def _alternates(node: Node) -> bool:
    """Whether the players take turns all the way down, with no chance node."""
    inner = [child for child in node.children if child.children]
    for child in inner:
        if child.role is not node.role.opponent or not _alternates(child):
            return False
    return not node.chances
