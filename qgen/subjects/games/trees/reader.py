"""Reads the tree notation, with errors that point at the character.

node    = [name "="] (inner | number | unknown | "(" number {"," number} ")")
inner   = ["max" | "min" | "chance"] "[" child {"," child} "]" ["@" number] ["*"]
child   = [probability ":"] node
"""

import re
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from typing import NoReturn

from qgen import limits
from qgen.errors import InputError
from qgen.exact import NUMBER_PATTERN, Value, parse_number
from qgen.subjects.games.trees.model import (
    CHANCE,
    LEAF,
    MAX,
    MIN,
    TURN,
    Node,
    Role,
    branch,
    leaf,
    shape_of,
    with_leaves,
)

_TOKEN = re.compile(rf"\s*+(?:(?P<number>{NUMBER_PATTERN})|(?P<word>[^\W\d_]\w*'*)|(?P<mark>.|\Z))")
_PLAIN_ROW = re.compile(r"\[(-?[0-9]{1,9}(?:,-?[0-9]{1,9}){0,999})\]")
_PLAIN_TREE = re.compile(r"[\[\],0-9-]{1,2000}")
_INTEGER = re.compile(r"(?<=[\[,])-?[0-9]{1,9}(?=[\],])")
_ROLE_WORDS = {"max": MAX, "min": MIN, "chance": CHANCE}
_STRAY = " \t\r\n\"'`“”‘’\ufeff"
_INVISIBLE = re.compile("[\u200b-\u200f\u2060]")
_NAME_LENGTH = 12
_EXCERPT = 35


class NotationError(InputError):
    """A fault in the notation, shown with a pointer under an excerpt of the text."""

    def __init__(self, problem: str, text: str, position: int) -> None:
        start = max(0, position - _EXCERPT)
        lead = "..." if start > 0 else ""
        tail = "..." if position + _EXCERPT < len(text) else ""
        excerpt = re.sub(r"\s", " ", text[start : position + _EXCERPT])
        pointer = " " * (len(lead) + position - start) + "^"
        super().__init__(
            f"In the tree, at character {position + 1}: {problem}\n"
            f"  {lead}{excerpt}{tail}\n  {pointer}"
        )


def parse_tree(text: str, root: Role = MAX, *, unknowns: int = 1) -> Node:
    """The tree that `text` describes. `root` moves first unless the text names another.

    Its leaves may have up to `unknowns` different letters.
    """
    if len(text) > limits.TREE_CHARACTERS:
        raise InputError(f"A tree may have at most {limits.TREE_CHARACTERS:,} characters.")
    if "(" not in text and "{" not in text:  # then commas part only leaves, so counting is quick
        leaves = text.count(",") + 1
        if leaves > limits.TREE_LEAVES or leaves + text.count("[") > limits.TREE_NODES:
            most = f"{limits.TREE_LEAVES:,} leaves and {limits.TREE_NODES:,} nodes"
            raise InputError(f"A tree may have at most {most}.")
    return _Reader(_INVISIBLE.sub("", text).strip(_STRAY), unknowns).read_tree(root)


@lru_cache(maxsize=1024)
def parse_question_tree(text: str) -> Node:
    """A tree as a spec, a record or a figure holds it. One printing reads it several times."""
    if plain := _split_plain(text):
        return with_leaves(*plain)
    return parse_tree(text, unknowns=limits.UNKNOWNS)


def shape_and_leaves(text: str) -> tuple[Node, Sequence[Node]]:
    """A question's tree with every leaf worth 0, and its real leaves from the left."""
    if plain := _split_plain(text):
        return plain
    tree = parse_question_tree(text)
    return shape_of(tree), tree.leaves()


@lru_cache(maxsize=1024)
def _split_plain(text: str) -> tuple[Node, tuple[Node, ...]] | None:
    """The shape and the leaves of a sound tree of bare integers; None for any other text.

    The versions of a question share their shape, which is then parsed only once.
    """
    if not _PLAIN_TREE.fullmatch(text):
        return None
    shape, numbers = _sound_shape(_INTEGER.sub("0", text)), _INTEGER.findall(text)
    if shape is None or shape.leaf_count != len(numbers):
        return None
    return shape, tuple(map(leaf, map(int, numbers)))


@lru_cache(maxsize=256)
def _sound_shape(text: str) -> Node | None:
    try:
        return parse_tree(text)
    except InputError:  # reading the real text will name the place
        return None


class _Reader:
    """A recursive-descent parser. Each `read_` method starts at the current token."""

    def __init__(self, text: str, most_unknowns: int) -> None:
        self.text, self.most_unknowns = text, most_unknowns
        self.has_vectors = "(" in text
        self.numbers: dict[str, Value] = {}  # those parsed already, by their text
        self.names: set[str] = set()
        self.unknowns: list[str] = []
        self.players = self.leaf_count = self.inner_count = 0
        self.token = ""  # empty at the end of the text
        self.token_type = ""  # "number", "word" or "mark"
        self.position = self.end = 0  # where the token starts and ends
        self.advance()

    def advance(self) -> str:
        """Move to the next token, and return the one that was current."""
        taken, match = self.token, _TOKEN.match(self.text, self.end)
        if match and match.lastgroup:
            self.token_type = match.lastgroup
            self.token = match[self.token_type]
            self.position, self.end = match.span(self.token_type)
        return taken

    def fail(self, problem: str, position: int | None = None) -> NoReturn:
        raise NotationError(problem, self.text, self.position if position is None else position)

    def is_followed_by(self, mark: str) -> bool:
        """Whether `mark` follows the current token."""
        following = _TOKEN.match(self.text, self.end)
        return following is not None and following["mark"] == mark

    def read_tree(self, root: Role) -> Node:
        if not self.text:
            raise InputError('The tree is empty. Write one like "[[3,5],[2,9]]".')
        if self.token_type == "number" or self.token in ("(", "{"):
            self.fail('a tree starts with a square bracket, like "[[3,5],[2,9]]".')
        tree = self.read_node(TURN if self.has_vectors else root, depth=0)
        if self.token and not tree.children:
            self.fail('expected "[" here, or "=" after a name made of letters and digits.')
        if not tree.children:
            self.fail('a tree needs at least one move, like "[[3,5],[2,9]]".', 0)
        if self.token:
            self.fail("the tree has ended before this. Check the brackets.")
        return tree

    def read_node(self, player: Role, depth: int) -> Node:
        name = self.read_name() if self.token_type == "word" and self.is_followed_by("=") else ""
        if self.token == "[" or (self.token_type == "word" and self.is_followed_by("[")):
            node = self.read_inner(player, depth)
        else:
            node = self.read_leaf()
        return node._replace(name=name) if name else node

    def read_name(self) -> str:
        if self.token in self.names:
            self.fail(f'two nodes are named "{self.token}". Rename one.')
        if len(self.token) > _NAME_LENGTH:
            self.fail(f"a node's name may have at most {_NAME_LENGTH} characters.")
        name = self.advance()
        self.names.add(name)
        self.advance()
        return name

    def read_inner(self, player: Role, depth: int) -> Node:
        start = self.position
        role = self.read_role() if self.token_type == "word" else player
        self.inner_count += 1
        if depth >= limits.TREE_DEPTH:
            self.fail(f"a tree may be at most {limits.TREE_DEPTH} plies deep.")
        if self.inner_count + self.leaf_count > limits.TREE_NODES:
            self.fail(f"a tree may have at most {limits.TREE_NODES:,} nodes.")
        if row := self.read_plain_row():
            return self.read_annotations(branch(role, row))
        self.advance()
        if self.token == "]":
            self.fail("this node is empty. Give it a child, or write a number in its place.", start)
        next_player = player if role is CHANCE else role.opponent
        children, chances = [], []
        while True:
            if role is CHANCE and self.token_type == "number" and self.is_followed_by(":"):
                chances.append(self.read_probability())
            children.append(self.read_node(next_player, depth + 1))
            if self.token != ",":
                break
            self.advance()
        self.read_closing_bracket(start)
        if chances and len(chances) != len(children):
            self.fail("give every outcome of a chance node a probability, or give none.", start)
        if chances and sum(chances) != 1:
            self.fail(
                f"these probabilities sum to {sum(chances)}, not 1. Write a third as 1/3.", start
            )
        return self.read_annotations(branch(role, children, chances))

    def read_plain_row(self) -> list[Node]:
        """The leaves of a row like [3,12,8], if one is next. Reading it whole is much quicker."""
        match = None if self.has_vectors else _PLAIN_ROW.match(self.text, self.position)
        numbers = match[1].split(",") if match else []
        if not match or self.leaf_count + len(numbers) > limits.TREE_LEAVES:
            return []
        self.leaf_count += len(numbers)
        self.end = match.end()
        self.advance()
        return [leaf(int(number)) for number in numbers]

    def read_role(self) -> Role:
        role = _ROLE_WORDS.get(self.token.lower())
        if role is None:
            self.fail(
                f'"{self.token[:20]}" is not max, min or chance. To name a node, write B=[3,5].'
            )
        if self.has_vectors:
            self.fail("with utility vectors the players move in turn. Remove this word.")
        self.advance()
        return role

    def read_closing_bracket(self, start: int) -> None:
        if not self.token:
            self.fail('this node is never closed. Add a "]".', start)
        if self.token == ":":
            self.fail("only a chance node has probabilities, like chance[1/2:10,1/2:2].")
        if self.token in ("@", "*"):
            self.fail("only an inner node has an evaluation or is noisy, like [3,5]@4*.")
        if self.token != "]":
            self.fail('expected "," or "]" here.')
        self.advance()

    def read_annotations(self, node: Node) -> Node:
        """The node with the "@estimate" and "*" that may follow it."""
        if self.token == "@":
            self.advance()
            node = node._replace(estimate=self.read_number())
        if self.token == "*":
            self.advance()
            node = node._replace(noisy=True)
        return node

    def read_probability(self) -> Fraction:
        start, chance = self.position, self.read_number()
        if not 0 < chance <= 1:
            self.fail("a probability is above 0 and at most 1.", start)
        self.advance()
        return Fraction(chance)

    def read_leaf(self) -> Node:
        self.leaf_count += 1
        if self.leaf_count > limits.TREE_LEAVES:
            self.fail(f"a tree may have at most {limits.TREE_LEAVES:,} leaves.")
        if self.has_vectors:
            return self.read_vector()
        if self.token_type == "word" and len(self.token) == 1:
            if self.token not in self.unknowns:
                if len(self.unknowns) == self.most_unknowns:
                    most = "one unknown" if self.most_unknowns == 1 else "two unknowns"
                    seen = " and ".join(self.unknowns)
                    self.fail(f"a tree may have {most}, and this one has {seen} already.")
                self.unknowns.append(self.token)
            return Node(LEAF, unknown=self.advance())
        return leaf(self.read_number())

    def read_vector(self) -> Node:
        start = self.position
        if self.advance() != "(":
            self.fail("round brackets hold utility vectors, so every leaf needs one.", start)
        utilities = [self.read_number()]
        while self.token == ",":
            self.advance()
            utilities.append(self.read_number())
        if self.token != ")":
            self.fail('expected "," or ")" here.')
        self.advance()
        self.players = self.players or max(2, len(utilities))
        if len(utilities) != self.players:
            self.fail(f"this vector needs {self.players} numbers, one for each player.", start)
        return Node(LEAF, vector=tuple(utilities))

    def read_number(self) -> Value:
        if self.token_type != "number":
            self.fail("expected a number here." if self.token else "the tree stops too early.")
        if self.token not in self.numbers:
            try:
                self.numbers[self.token] = parse_number(self.token)
            except InputError as error:
                self.fail(str(error))
        return self.numbers[self.advance()]
