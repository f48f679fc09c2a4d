"""A teacher's question as it is written, and the versions that its variables give it."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import islice
from random import Random
from typing import NamedTuple

from qgen import limits
from qgen.answers import LETTERS, MCQ, AnswerType, Labels
from qgen.answers.numbers import exact_number
from qgen.errors import InputError, key_error
from qgen.exact import Value
from qgen.questions.kind import Settings
from qgen.questions.own_options import right_letters
from qgen.settings import Setting, Table, flag, list_of, text, whole
from qgen.subjects.own import keys
from qgen.subjects.own.filling import check_gaps, filled, filled_key, has_gaps, with_stand_ins
from qgen.subjects.own.reals import UndefinedError
from qgen.subjects.own.variables import Draw, Variables, read_variables, values_text
from qgen.wording.markup import plain
from qgen.wording.own_text import inline, paragraphs
from qgen.wording.widths import read_width

_SURVEYED = 40  # versions, to check a question by
_STOCKED = 500  # versions, to deal to papers
_MOST_PLACES = 4  # that a question with variables asks for, unless the teacher says otherwise


# None of them draws: a rebuild keeps each student's values and order of options if it can.
OWN_KEYS = {
    "text": Setting(text, "", draws=False),
    "options": Setting(list_of(text), [], draws=False),
    "answer": Setting(list_of(text), [], draws=False),
    "labels": Setting(keys.read_labels, [], draws=False),
    "decimals": Setting(whole(1, 6), draws=False),
    "solution": Setting(text, "", draws=False),
    "markdown": Setting(flag, False, draws=False),
    "image": Setting(text, "", file="image", draws=False),
    "image_width": Setting(read_width, "", draws=False),
    "variables": Setting(read_variables, {}, draws=False),
    "require": Setting(list_of(text), [], draws=False),
}


class OwnVersion(NamedTuple):
    """The question with a value for each variable. Its options are still in the spec's order."""

    draw: Draw
    text: str
    options: tuple[str, ...]
    answer: tuple[str, ...]  # letters, if it has options
    solution: str

    @property
    def copyable(self) -> tuple[str, ...]:
        """What a neighbour could copy."""
        if self.options:
            return tuple(self.options[LETTERS.index(letter)] for letter in self.answer)
        return self.answer


class OwnQuestion:
    """A question as it is written. `own_question` gives one whose versions are worked out once."""

    def __init__(self, written: Table, answer_type: AnswerType) -> None:
        self.written, self.type = written, answer_type
        self.markdown: bool = written["markdown"]
        self.decimals: int | None = written["decimals"]
        self.has_variables = bool(written["variables"])
        self.objection = ""  # why the latest draw gave no version
        self._stocks: dict[str, list[list[OwnVersion]]] = {}

    @cached_property
    def variables(self) -> Variables:
        return Variables(self.written["variables"], self.written["require"])

    def check(self) -> None:
        """Raise InputError unless it can be printed and keyed."""
        self._check_keys()
        for key in ("text", "solution", "options", "answer"):
            given = self.written[key]
            texts = given if isinstance(given, list) else [given]
            for one in texts:
                try:
                    self._check_text(key, one)
                except InputError as error:
                    raise key_error(key, f'in its "{key}", {error}') from None
        for version in self.survey:
            try:
                with _with_values(version.draw):
                    self.key(version)
            except InputError as error:
                raise key_error("answer", str(error)) from None

    def _check_keys(self) -> None:
        written = self.written
        if not written["text"].strip():
            raise key_error("text", 'a custom question needs text = "...".')
        if self.type.has_options:
            options = written["options"]
            printed = {plain(inline(option)) for option in options} - {""}
            if not 2 <= len(options) <= len(LETTERS) or len(printed) < len(options):
                raise key_error(
                    "options", f"an {self.type} needs from two to six options, all different."
                )
        elif written["options"]:
            raise InputError(
                f'a {self.type} question has no options. Remove them, or use type = "MCQ".'
            )
        if written["labels"] and not self.type.is_list:
            raise InputError('"labels" are for a list. Add type = "SET" or type = "SEQ".')
        if self.type.is_list and not written["answer"]:
            raise InputError('give the answer, like answer = "S,A,G". An empty list is "none".')
        if self.type.is_written and written["answer"]:
            raise InputError('a written question has no key. Put its guide in solution = "...".')
        if not self.has_variables and (written["require"] or any(map(has_gaps, written["answer"]))):
            raise InputError('it has no variables to work with. Add variables = { b = "2..5" }.')
        if written["image_width"] and not written["image"]:
            raise InputError('it has "image_width" but no image. Add image = "file.png".')

    def _check_text(self, key: str, typed: str) -> None:
        if self.has_variables:
            check_gaps(typed, self.variables.names, self.markdown)
        if key == "answer":
            return
        convert = inline if key == "options" else paragraphs
        without_gaps = with_stand_ins(typed, self.markdown) if self.has_variables else typed
        try:
            convert(without_gaps, self.markdown)
        except InputError:
            convert(typed, self.markdown)  # its message quotes the teacher's own characters
            raise

    # Versions

    def version(self, draw: Draw) -> OwnVersion | None:
        """The question with these values; None if they must be drawn again."""
        with _with_values(draw):
            try:
                version = self._filled(draw) if self.has_variables else self._as_written()
            except UndefinedError as error:
                self.objection = str(error)
                return None
            if version and self.type.has_options:
                letters = right_letters(version.options, version.answer)
                if len(letters) > 1 and self.type == MCQ:
                    raise key_error(
                        "answer", 'an MCQ has one right option. For several, use type = "MSQ".'
                    )
                return version._replace(answer=tuple(letters))
            return version

    def _as_written(self) -> OwnVersion:
        written = self.written
        options, answer = tuple(written["options"]), tuple(written["answer"])
        if len({plain(inline(option, self.markdown)) for option in options}) < len(options):
            raise key_error("options", "two of its options print alike. Make them different.")
        return OwnVersion({}, written["text"], options, answer, written["solution"])

    def _filled(self, draw: Draw) -> OwnVersion | None:
        values, written = self.variables.values(draw), self.written
        if values is None:
            self.objection = self.objection or 'no values meet "require"'
            return None

        def fill(typed: str) -> str:
            return filled(typed, values, self.decimals, self.markdown)

        meanings = {_meaning(filled(one, values, self.decimals)) for one in written["options"]}
        if len(meanings) < len(written["options"]):
            self.objection = "two options are equal"
            return None
        if self.type.has_options:
            answer = [fill(one) for one in written["answer"] if fill(one).strip()]
        else:
            answer = [filled_key(one, values, self.decimals) for one in written["answer"]]
        if written["answer"] and not answer:
            self.objection = "no option is right"
            return None
        options = tuple(map(fill, written["options"]))
        text, solution = fill(written["text"]), fill(written["solution"])
        return OwnVersion(draw, text, options, tuple(answer), solution)

    def _versions(self, seed: str, most: int) -> list[OwnVersion]:
        draws = self.variables.draws(Random(seed)) if self.has_variables else [{}]
        return list(islice(filter(None, map(self.version, draws)), most))

    @cached_property
    def survey(self) -> list[OwnVersion]:
        """Some of its versions, which are the same in every exam."""
        if versions := self._versions("survey", _SURVEYED):
            return versions
        raise InputError(
            f"its variables give no usable version: {self.objection}. Widen their ranges, or ask "
            f"less of them. At most {limits.VARIABLE_TRIES:,} sets of values are tried."
        )

    def stock(self, seed: str) -> list[list[OwnVersion]]:
        """The versions to deal from, in a list for each answer."""
        if seed not in self._stocks:
            by_answer: dict[object, list[OwnVersion]] = {}
            for version in self._versions(seed, _STOCKED) or self.survey:
                by_answer.setdefault(version.copyable, []).append(version)
            self._stocks[seed] = list(by_answer.values())
        return self._stocks[seed]

    # Keys

    def key(self, version: OwnVersion, tolerance: Value = 0) -> Table:
        """The params that say what is right. A list whose labels are not given has none yet."""
        if self.type.has_options:
            return {"right": list(version.answer)}
        if self.type.is_written:
            return {"key": ""}
        if labels := self.written["labels"]:
            return {"key": keys.labels_key(self.type, version.answer, Labels(tuple(labels)))}
        lists = keys.number_lists(self.type, version.answer)
        if lists is None:
            return {}
        places = self.decimals or self._places(lists)
        return {"key": keys.numbers_key(self.type, lists, places, tolerance), "places": places}

    def _places(self, lists: list[list[keys.Range]]) -> int | None:
        """The decimal places to ask for: alike in every version, so that they are no hint."""
        if not self.has_variables:
            return keys.places_for(lists)
        places = max(keys.places_for(lists, _MOST_PLACES) or 0, self._surveyed_places)
        numbers = [end for ranges in lists for ends in ranges for end in ends]
        if any(0 < abs(Fraction(number)) < Fraction(1, 10**places) for number in numbers):
            raise InputError(
                f"to {places} decimal places, 0 would be marked right. Ask for more, like "
                "decimals = 5."
            )
        return places or None

    @cached_property
    def _surveyed_places(self) -> int:
        answers = [keys.number_lists(self.type, version.answer) or [] for version in self.survey]
        return max(keys.places_for(lists, _MOST_PLACES) or 0 for lists in answers)


def own_question(settings: Settings, answer_type: AnswerType) -> OwnQuestion:
    """The question that these keys write."""
    written = {key: settings.get(key, setting.default) for key, setting in OWN_KEYS.items()}
    return _own_question(json.dumps(written), answer_type)


@lru_cache(maxsize=limits.BANK_QUESTIONS)
def _own_question(written: str, answer_type: AnswerType) -> OwnQuestion:
    return OwnQuestion(json.loads(written), answer_type)


def _meaning(option: str) -> object:
    """What an option says, however it is set: 4, $4$ and 4.0 say the same."""
    bare = re.sub(r"\\d?frac\{(-?[0-9]+)\}\{([0-9]+)\}", r"\1/\2", option)
    bare = re.sub(r"[\s${}`]", "", bare).replace("−", "-")
    number = exact_number(bare)
    return bare if number is None else number


@contextmanager
def _with_values(draw: Draw) -> Iterator[None]:
    """Name the variables' values in any error."""
    try:
        yield
    except InputError as error:
        if not draw:
            raise
        raise InputError(f"with {values_text(draw)}: {error}") from None
