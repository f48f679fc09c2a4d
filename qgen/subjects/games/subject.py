"""What the question engine knows of this subject."""

from collections.abc import Iterator, Mapping, Sequence
from random import Random
from types import SimpleNamespace
from typing import Any, ClassVar
from xml.etree.ElementTree import Element

from qgen.figures.shapes import Drawing
from qgen.questions.instance import Instance, StoredInstance
from qgen.questions.kind import AnyKind, Params
from qgen.questions.subject import InstanceMaker, QuestionSpec, Replay, Subject
from qgen.settings import Table
from qgen.subjects.games import divergence, practice, spec_keys, tree_choice
from qgen.subjects.games.game import FIGURE_KEY, Conventions, Game, LegendNeeds
from qgen.subjects.games.rules import Rules
from qgen.subjects.games.solvers.mistakes import MISTAKES
from qgen.subjects.games.tree_kind import TreeKind
from qgen.subjects.games.trees import parse_question_tree, shape_and_leaves
from qgen.wording.templates import Wording


class Games(Subject):
    """Game-tree search. What draws is imported late, since grading needs no fonts."""

    name = "games"
    title = "game-tree search"
    topics = ("minimax", "alpha-beta", "ordering", "chance", "programs", "games", "theory")
    mistakes = MISTAKES
    figure_key = FIGURE_KEY
    figure_setting = spec_keys.TREE
    conventions = spec_keys.CONVENTIONS
    figure_tags: ClassVar = {
        "tree": ("notation", "labels", "show", "varying", "order", "cutoff", "tight"),
        "board": ("squares",),
        "playouts": ("counts", "labels", "selected"),
    }
    too_wide_advice = "About 55 leaves of two digits fit a page: lower the branching or the depth."
    practice_flags = ("tree", "root", "order", "cutoff")

    def shows_figure(self, kind: AnyKind) -> bool:
        return isinstance(kind, TreeKind)

    def follows_conventions(self, kind: AnyKind) -> bool:
        return isinstance(kind, LegendNeeds) and kind.depends_on_rules

    def leading_keys(self, kind: AnyKind) -> Sequence[str]:
        return ("tree.ordering", "tree.pruned") if self.follows_conventions(kind) else ()

    def check(self, spec: QuestionSpec) -> None:
        tree_choice.check_tree(spec)

    def makers(self, spec: QuestionSpec, rng: Random) -> Iterator[InstanceMaker]:
        return tree_choice.tree_makers(spec, rng)

    def load(self, stored: StoredInstance) -> Instance:
        rules = Rules(**stored.conventions)
        if not stored.notation:
            return Conventions(rules)
        game = Game(parse_question_tree(stored.notation), rules)
        # These save working them out again.
        game.notation = stored.notation
        game.shape, _ = shape_and_leaves(stored.notation)
        return game

    def draw_figure(self, element: Element, width: float) -> Drawing:
        from qgen.subjects.games.markup import draw_figure

        return draw_figure(element, width)

    def describe_figure(self, element: Element, wording: Wording) -> str:
        from qgen.subjects.games.markup import describe_figure

        return describe_figure(element, wording)

    def first_divergence(
        self, kind: AnyKind, instance: Any, params: Params, mistake: str
    ) -> SimpleNamespace | None:
        if isinstance(kind, TreeKind) and kind.is_plain_search:
            return divergence.first_divergence(instance, mistake, pruning=kind.depends_on_rules)
        return None

    def replay(
        self, kind: AnyKind, instance: Any, params: Params, wording: Wording
    ) -> Replay | None:
        from qgen.subjects.games.replay import replay

        if isinstance(kind, TreeKind) and kind.is_plain_search:
            return replay(instance, wording, pruning=kind.depends_on_rules)
        return None

    def practice_kinds(
        self, usable: Sequence[AnyKind], mistake: str | None, has_own_instance: bool, rng: Random
    ) -> list[AnyKind]:
        return practice.practice_kinds(usable, mistake, has_own_instance, rng)

    def practice_keys(
        self, kind: AnyKind, flags: Mapping[str, str], mistake: str | None, place: int
    ) -> Table:
        return practice.practice_keys(kind, flags, mistake)


SUBJECT = Games()
