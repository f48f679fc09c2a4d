"""A file of the teacher's questions as an exam stores it, and the lasting name of each question."""

import json
from collections.abc import Callable, Iterator, Sequence, Set
from dataclasses import asdict, dataclass, replace
from difflib import SequenceMatcher
from functools import cached_property, lru_cache
from hashlib import sha256
from itertools import count
from pathlib import Path, PurePosixPath
from typing import Self

from qgen import limits
from qgen.errors import InputError
from qgen.questions.instance import StoredInstance
from qgen.settings import Table
from qgen.storage.reading import read_bytes

_LIKE_ENOUGH = 0.6  # for an edited question to count as the same one
_NEAREST = 10  # edited questions on each side, among which its earlier form is looked for
_COMPARED_CHARACTERS = 500


@dataclass(frozen=True)
class BankQuestion:
    name: str  # its id, or "unit1.toml, question 4" as when an exam first read it
    file: str
    id: str
    type: str
    level: str
    tags: list[str]
    instance: StoredInstance
    settings: Table  # those of a custom question

    @cached_property
    def wording(self) -> str:
        return " ".join([self.settings["text"], *self.settings["options"], self.instance.notation])

    @cached_property
    def identity(self) -> str:
        """What it shares with a copy of it, in any file."""
        asked = [self.wording, self.settings["image"], self.settings["variables"]]
        return "bank " + sha256(json.dumps(asked).encode()).hexdigest()[:16]

    @cached_property
    def known_as(self) -> tuple[str, ...]:
        """What makes it the same as a question of another exam. An id outlasts corrections."""
        by_id = f"bank {PurePosixPath(self.file).name} {self.id}"
        return (self.identity, by_id) if self.id else (self.identity,)


@dataclass(frozen=True)
class StoredBank:
    file: str  # as the spec names it
    questions: list[BankQuestion]
    retired: list[str]  # the names of deleted questions, which no other may take

    def to_bytes(self) -> bytes:
        return json.dumps(asdict(self), ensure_ascii=False).encode()

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        stored = json.loads(data)
        questions = [
            BankQuestion(**one | {"instance": StoredInstance(*one["instance"])})
            for one in stored["questions"]
        ]
        return cls(stored["file"], questions, stored["retired"])

    def names(self) -> set[str]:
        return {question.name for question in self.questions} | set(self.retired)


@lru_cache(maxsize=64)
def load_bank(path: Path) -> StoredBank:
    try:
        return StoredBank.from_bytes(read_bytes(path, limits.RECORD_BYTES))
    except (ValueError, LookupError, TypeError):
        raise InputError(f"{path} is damaged. Restore it from a copy.") from None


def named_bank(
    file: str, questions: Sequence[BankQuestion], earlier: StoredBank | None, taken: Set[str]
) -> StoredBank:
    """The questions, each with the name that it had in an earlier build, or else a new one.

    Amendments and reports go by name. So a name stays with its question when that is corrected
    or moved within the file, and never passes to another. `taken` are other files' names.
    """
    before = earlier.questions if earlier else []
    kept = {new: before[old].name for new, old in _same_questions(questions, before).items()}
    earlier_names = earlier.names() if earlier else set()
    used = {*taken, *earlier_names}
    named = []
    for place, question in enumerate(questions):
        name = kept.get(place) or next(
            name for name in _possible_names(question, place + 1) if name not in used
        )
        used.add(name)
        named.append(replace(question, name=name))
    return StoredBank(file, named, sorted(earlier_names - set(kept.values())))


def _possible_names(question: BankQuestion, number: int) -> Iterator[str]:
    if question.id:
        yield question.id
    name = f"{question.file}, {question.id or f'question {number}'}"
    yield name
    yield from (f"{name} ({copy})" for copy in count(2))


def _same_questions(now: Sequence[BankQuestion], before: Sequence[BankQuestion]) -> dict[int, int]:
    """The earlier place of each question that had one: by its id, its wording, or its likeness."""
    pairs: dict[int, int] = {}

    def unpaired() -> tuple[list[int], list[int]]:
        paired = set(pairs.values())
        new = [place for place in range(len(now)) if place not in pairs]
        return new, [place for place in range(len(before)) if place not in paired]

    def pair_by(feature: Callable[[BankQuestion], str]) -> None:
        new_places, old_places = unpaired()
        waiting: dict[str, list[int]] = {}
        for old in old_places:
            waiting.setdefault(feature(before[old]), []).append(old)
        for new in new_places:
            if feature(now[new]) and waiting.get(feature(now[new])):
                pairs[new] = waiting[feature(now[new])].pop(0)

    pair_by(lambda question: question.id)
    pair_by(lambda question: question.identity)
    pair_by(_in_any_order)
    new_places, old_places = unpaired()
    likely = [
        (_likeness(now[new], before[old]), -abs(new - old), new, old)
        for rank, new in enumerate(new_places)
        for old in old_places[max(0, rank - _NEAREST) : rank + _NEAREST + 1]
        if not (now[new].id and before[old].id)
    ]
    taken = set()
    for likeness, _, new, old in sorted(likely, reverse=True):
        if likeness >= _LIKE_ENOUGH and new not in pairs and old not in taken:
            pairs[new] = old
            taken.add(old)
    return pairs


def _in_any_order(question: BankQuestion) -> str:
    """What stays the same when only its options are moved."""
    keys = question.settings
    return repr([keys["text"], sorted(keys["options"]), keys["image"], question.instance.notation])


def _likeness(one: BankQuestion, other: BankQuestion) -> float:
    words, other_words = (q.wording[:_COMPARED_CHARACTERS].split() for q in (one, other))
    if len(words) < 12:  # in so few, one corrected word would count for too much
        return SequenceMatcher(None, " ".join(words), " ".join(other_words), False).ratio()
    return SequenceMatcher(None, words, other_words).ratio()
