"""Values and moves under minimax."""

from collections.abc import Mapping, Sequence
from typing import Any

from qgen.generate.request import TreeRequest
from qgen.marking import Form
from qgen.questions.kind import (
    LEVELS,
    OPTIONS,
    Answer,
    Draw,
    Item,
    Kind,
    Params,
    Scene,
    UnsuitableError,
    shaped,
)
from qgen.search import checker
from qgen.search.alphabeta import best_moves, exact_value
from qgen.trees import parse_tree

VALUE_TREES = (shaped(3, 2), shaped(3, 3), shaped("2..3", "3..4"))


def only_best_move(scene: Scene) -> int:
    if scene.tree.chances:
        raise UnsuitableError("the root is a chance node, so nobody moves. Start with max or min.")
    moves = best_moves(scene.tree)
    if len(moves) > 1:
        tied = " and ".join(map(str, moves))
        raise UnsuitableError(f"moves {tied} tie for best. Change a leaf under one of them.")
    if len(scene.tree.children) == 1:
        raise UnsuitableError("the root has only one move. Give it another.")
    return moves[0]


class RootValue(Kind):
    name = "root-value"
    summary = "the minimax value of the root"
    topic = "minimax"
    forms = (Form.NAT, Form.MCQ)
    trees = VALUE_TREES
    accepts = frozenset({"chance"})

    def solve(self, scene: Scene, params: Params) -> Answer:
        return scene.trace.value

    def check(self, scene: Scene, params: Params) -> Answer:
        return checker.value_of(scene.tree)

    def mistakes(self, scene: Scene, params: Params) -> Mapping[str, Answer]:
        return {name: trace.value for name, trace in scene.wrong_values.items()}

    def candidates(self, scene: Scene, params: Params) -> Sequence[Item]:
        return [
            exact_value(node) for move in scene.tree.children for node in (move, *move.children)
        ]


class BestMove(Kind):
    name = "best-move"
    summary = "the best move at the root"
    topic = "minimax"
    forms = (Form.NAT, Form.MCQ)
    trees = (shaped(3, 2), shaped(3, 3), shaped("3..4", "2..3"))
    accepts = frozenset({"chance"})
    numbers_moves = True

    def request(self, level: str, form: Form, settings: Mapping[str, Any]) -> TreeRequest | None:
        """An MCQ gets four moves, so that every option can be the right one."""
        if form == Form.NAT:
            return super().request(level, form, settings)
        moves = ("[0,0]", "[[0,0],[0,0]]", "[[0,0,0],[0,[0,0]]]")[LEVELS.index(level)]
        return shaped(OPTIONS, 2, shape=parse_tree(f"[{','.join([moves] * OPTIONS)}]"))

    def pose(self, scene: Scene, draw: Draw) -> Params:
        only_best_move(scene)
        return {}

    def solve(self, scene: Scene, params: Params) -> Answer:
        return only_best_move(scene)

    def check(self, scene: Scene, params: Params) -> Answer:
        moves = checker.optimal_moves(scene.tree)
        return moves[0] if len(moves) == 1 else frozenset(moves)

    def mistakes(self, scene: Scene, params: Params) -> Mapping[str, Answer]:
        return {name: trace.move for name, trace in scene.wrong_values.items()}

    def candidates(self, scene: Scene, params: Params) -> Sequence[Item]:
        moves = range(1, len(scene.tree.children) + 1)
        return [*moves, "tie"] if len(moves) < OPTIONS else moves

    def keeps_order(self, scene: Scene, params: Params) -> bool:
        return len(scene.tree.children) <= OPTIONS

    def explain(self, scene: Scene, params: Params) -> Mapping[str, object]:
        return {"worth": [exact_value(move) for move in scene.tree.children]}
