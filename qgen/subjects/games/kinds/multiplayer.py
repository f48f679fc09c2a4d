"""Games in which every player has a utility of their own."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import ClassVar

from qgen import limits
from qgen.answers import MCQ, NAT, AnswerType
from qgen.errors import InputError
from qgen.questions.kind import OPTIONS, Answer, Choice, Context, Params, Settings, UnsuitableError
from qgen.settings import Setting, whole
from qgen.subjects.games import narration
from qgen.subjects.games.checkers import tree_checker
from qgen.subjects.games.game import Game
from qgen.subjects.games.generator.request import Span
from qgen.subjects.games.rules import Rules
from qgen.subjects.games.solvers.maxn import max_n, player_count
from qgen.subjects.games.tree_kind import TreeKind, shaped
from qgen.subjects.games.trees import Node, Vector, with_leaves

_DIGITS = Span(0, 9)


def _choice(vector: Vector, player: int = 0) -> Choice:
    """One player's utility, or with no player the whole vector."""
    return vector[player - 1] if player else ",".join(map(str, vector))


def _for_first_player(node: Node, depth: int, *, opposed: bool) -> Vector:
    """What is backed up if the others all help player 1, or all oppose them."""
    if not node.children:
        return node.vector
    offered = [_for_first_player(child, depth + 1, opposed=opposed) for child in node.children]
    choose = min if opposed and depth % len(offered[0]) else max
    return choose(offered, key=lambda vector: vector[0])


def _slips(tree: Node) -> dict[str, Vector]:
    return {
        "helped": _for_first_player(tree, 0, opposed=False),
        "opposed": _for_first_player(tree, 0, opposed=True),
        "total": max((end.vector for end in tree.leaves()), key=sum),
    }


@lru_cache(maxsize=256)
def _winner(game: Game) -> Vector:
    return max_n(game.tree, game.rules).value


def _other_answers(context: Context) -> list[Vector]:
    return [_winner(peer) for peer in context.peers]


class Multiplayer(TreeKind):
    """Easy has two players; medium three; hard three, of whom the first moves twice."""

    name = "multiplayer"
    summary = "the utility vector backed up to the root, or one player's part of it"
    topic = "games"
    types = (MCQ, NAT)
    minutes = (1.5, 2, 3.5)
    trees = (
        shaped(2, 3, players=2, values=_DIGITS),  # with two plies, the key looks best for both
        shaped(2, 3, players=3, values=_DIGITS),
        shaped(2, 4, players=3, values=_DIGITS),
    )
    requires = frozenset({"vectors"})
    shares_figure = False
    settings: ClassVar = {"player": Setting(whole(1, limits.PLAYERS), 0)}

    def default_type(self, settings: Settings) -> AnswerType:
        return NAT if settings.get("player") else MCQ

    def check_settings(self, settings: Settings, answer_type: AnswerType) -> None:
        if settings["player"] and answer_type != NAT:
            raise InputError('"player" is for a question on one utility. Use type = "NAT".')

    def prepare_tree(self, tree: Node, context: Context) -> Node:
        """Plant vectors that look as good as the winning one, which is good for every player."""
        if context.type == NAT or not context.peers:
            return tree
        rng, winner = context.rng, max_n(tree, Rules()).value
        places = rng.sample(range(tree.leaf_count), tree.leaf_count)
        for decoy in rng.choices(_other_answers(context), k=OPTIONS - 1):
            for at in places:
                ends = tree.leaves()
                ends[at] = ends[at]._replace(vector=decoy)
                planted = with_leaves(tree, ends)
                backup = max_n(planted, Rules())
                if backup.possible == [winner] and len(backup.best_moves) == 1 and decoy != winner:
                    tree = planted
                    places.remove(at)
                    break
        return tree

    def choose_params(self, game: Game, context: Context) -> Params:
        backup, players = max_n(game.tree, game.rules), player_count(game.tree)
        if len(backup.possible) > 1:
            tied = ", ".join(game.names[path] for path in backup.ties)
            raise UnsuitableError(
                f"the result depends on how a tie is broken at {tied}. "
                "Change a utility of the player who moves there."
            )
        player = 0
        if context.type == NAT:
            player = context.settings["player"] or context.rng.randint(1, players)
        elif (
            len({end.vector for end in game.tree.leaves()}) < OPTIONS
            and not context.is_own_instance
        ):
            raise UnsuitableError("too few leaves differ to give four options. Use a larger tree.")
        if player > players:
            raise UnsuitableError(f'there are only {players} players. Lower "player".')
        if not context.is_own_instance and game.tree.plies() > 1:
            helped = _for_first_player(game.tree, 0, opposed=False)
            if _choice(helped, player) == _choice(backup.value, player):
                raise UnsuitableError("the other players make no difference. Allow more values.")
        if context.type == NAT:
            return {"player": player}
        alike = _other_answers(context) if context.peers else _slips(game.tree).values()
        tempting = [end.vector for end in game.tree.leaves() if end.vector in alike]
        context.rng.shuffle(tempting)
        return {"player": player, "tempting": list(map(_choice, tempting))}

    def solve(self, game: Game, params: Params) -> Answer:
        return _choice(max_n(game.tree, game.rules).value, params["player"])

    def check(self, game: Game, params: Params) -> Answer:
        found = {
            _choice(vector, params["player"]) for vector in tree_checker.possible_vectors(game.tree)
        }
        return found.pop() if len(found) == 1 else frozenset(found)

    def candidates(self, game: Game, params: Params) -> Sequence[Choice]:
        """The tempting leaves, and then those whose totals are nearest to the answer's."""
        answer = max_n(game.tree, game.rules).value
        vectors = [end.vector for end in game.tree.leaves()]
        vectors.sort(key=lambda vector: abs(Fraction(sum(vector) - sum(answer))))
        choices = [_choice(answer), *params.get("tempting", ()), *map(_choice, vectors)]
        return list(dict.fromkeys(choices))[:OPTIONS]

    def explain(self, game: Game, params: Params) -> Mapping[str, object]:
        backup = max_n(game.tree, game.rules)
        rejected: dict[Choice, str] = {}
        for path in sorted(backup.vectors, key=len)[1:]:
            rejected.setdefault(_choice(backup.vectors[path]), game.names[path[:-1]])
        return {
            "choices": narration.choices(game),
            "vector": backup.value,
            "leaf": game.numbers[backup.line],
            "rejected": rejected,
            "slips": {_choice(vector): slip for slip, vector in _slips(game.tree).items()},
        }
