"""Which columns of a sheet hold each question's answer, or its marker's comment."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import takewhile
from typing import NamedTuple

from qgen.answers import LETTERS
from qgen.errors import InputError, counted
from qgen.exact import rounded
from qgen.grading.reading.facts import ExamFacts
from qgen.grading.reading.labels import Content, QuestionHeading, read_heading
from qgen.grading.reading.model import Nth, QuestionName, StatedMaximum
from qgen.grading.reading.ticks import Ticks, is_box
from qgen.tables.columns import Column, Role
from qgen.tables.columns.grid import Grid
from qgen.tables.columns.headings import PHRASES, Trust, captured, roles_of, says, trust_in

_NUMBER = re.compile(r"[-+]?[\d.,]+")
_MAXIMUM = re.compile(r"[0-9]{1,6}(?:[.,][0-9]{1,20})?")
_OUT_OF = re.compile(rf"(?:out of|max)\W*({_MAXIMUM.pattern})", re.IGNORECASE)


class Claim(NamedTuple):
    """What one column's heading says that it holds."""

    column: Column
    name: QuestionName
    heading: QuestionHeading | None = None  # None if the column's place names its question

    @property
    def content(self) -> Content:
        return self.heading.content if self.heading else Content.ANSWER


class Pieces(NamedTuple):
    """The columns over which one answer is spread."""

    columns: tuple[Column, ...]
    letters: str = ""  # each column's option, if its cells only say "ticked" or not


@dataclass
class QuestionColumns:
    answers: dict[QuestionName, Column] = field(default_factory=dict)
    comments: dict[QuestionName, Column] = field(default_factory=dict)
    pieces: dict[QuestionName, Pieces] = field(default_factory=dict)
    strays: dict[Column, QuestionName] = field(default_factory=dict)  # unheaded, beside its answer
    maxima: dict[Column, QuestionName] = field(default_factory=dict)
    unused: dict[Column, str] = field(default_factory=dict)  # with the reason

    @property
    def used(self) -> list[Column]:
        spread = (column for pieces in self.pieces.values() for column in pieces.columns)
        return [*self.answers.values(), *spread, *self.comments.values()]


def claims_of(grid: Grid, answer_columns: str | None, facts: ExamFacts) -> list[Claim]:
    """The columns that the teacher's flag, the tool's layout or their own headings give away."""
    if answer_columns:
        return _in_order(grid.named(answer_columns))
    if pattern := grid.layout.nth_answer:
        numbers = ((column, captured(column.heading, pattern)) for column in grid.titled)
        return [Claim(column, Nth(int(number))) for column, number in numbers if number]
    if items := list(_items(grid)):
        return _claims_of_items(grid, items, facts)
    return _headed(grid, grid.titled, facts)


def _in_order(columns: Sequence[Column]) -> list[Claim]:
    return [Claim(column, Nth(number)) for number, column in enumerate(columns, start=1)]


def _headed(grid: Grid, columns: Sequence[Column], facts: ExamFacts) -> list[Claim]:
    headings = ((column, read_heading(grid.title(column), facts.label_set)) for column in columns)
    return [Claim(column, found.label, found) for column, found in headings if found]


def _items(grid: Grid) -> Iterator[Column]:
    """The columns that a quiz's layout marks as its items, but for those that ask who or which."""
    layout = grid.layout
    for column in grid.titled:
        before = grid.columns[column.at - 1].heading if column.at else ""
        follows = layout.items_follow and says(before, layout.items_follow)
        title = grid.title(column)
        if (follows or title != column.heading) and not _is_personal(title):
            yield column


def _is_personal(title: str) -> bool:
    """Whether an item asks for the student's roll, name or paper. "Roll a die" does not."""
    trust, roles = trust_in(title), roles_of(title)
    if trust in PHRASES:
        return says(title, r"(?:.*\s)?(?:no|number|id)(?:\s.*)?")
    return trust >= Trust.EMAIL or Role.NAME in roles or roles.get(Role.PAPER) == 0


def _claims_of_items(grid: Grid, items: Sequence[Column], facts: ExamFacts) -> list[Claim]:
    """The question that each of a quiz's items answers.

    By their titles, if those say "Q1" and so on; otherwise by their order.
    """
    titled = [one for one in _headed(grid, items, facts) if one.heading and one.heading.is_prefixed]
    by_order = _in_order(items)
    numbers = {claim.column: str(claim.name) for claim in by_order}
    agrees = all(numbers[claim.column] == claim.name for claim in titled)
    return by_order if agrees and len(titled) < min(len(items), facts.questions) else titled


def find_question_columns(grid: Grid, claims: Sequence[Claim], facts: ExamFacts) -> QuestionColumns:
    """Settle the claims. Raises `InputError` if they cannot be this exam's questions."""
    found, ticks = QuestionColumns(), Ticks(facts)
    by_name: dict[QuestionName, list[Claim]] = defaultdict(list)
    for claim in claims:
        if claim.content is Content.MAXIMUM:
            found.maxima[claim.column] = claim.name
        elif claim.content is Content.OTHER:
            found.unused[claim.column] = "it holds no answers"
        else:
            by_name[claim.name].append(claim)
    unknown = [claim for name in by_name if not facts.has(name) for claim in by_name[name]]
    for name in filter(facts.has, by_name):
        _settle_question(grid, found, name, by_name[name], ticks)
    _settle_unknown(grid, found, unknown, facts)
    if not found.answers and any(claim.content is Content.MARK for claim in claims):
        raise InputError(
            f"{grid.source} holds marks, not answers, for questions that qgen marks itself. "
            "Name the file of answers instead."
        )
    _settle_unheaded(grid, found, ticks)
    return found


def _settle_question(
    grid: Grid, found: QuestionColumns, name: QuestionName, claims: Sequence[Claim], ticks: Ticks
) -> None:
    def holding(content: Content) -> list[Column]:
        return [claim.column for claim in claims if claim.content is content]

    answers, marks, comments = map(holding, (Content.ANSWER, Content.MARK, Content.COMMENT))
    if marks and ticks.facts.is_written(name) and not _has_numbers(grid, answers):
        found.unused |= dict.fromkeys(answers, f"question {name} has its mark in {marks[0]}")
        answers = marks
    else:
        found.unused |= dict.fromkeys(marks, "it holds marks, not answers")
    if len(answers) > 1:
        if not (ticks.always_takes_several(name) and _hold_ticks(grid, name, answers, ticks)):
            raise grid.refusal(
                f"{grid.source} has two columns for question {name}: {answers[0].letter} and "
                f"{answers[1].letter}. Delete one, or name the right ones, like: "
                '--answer-columns "F:O"',
                "answer_columns",
                answers,
            )
        found.pieces[name] = Pieces(tuple(answers))
    if answers:
        found.answers[name] = answers[0]
    if comments:
        found.comments[name] = comments[0]


def _has_numbers(grid: Grid, columns: Sequence[Column]) -> bool:
    """Whether the columns are mostly numbers, as marks are and a student's essays are not."""
    texts = [text for column in columns for text in grid.values(column) if text]
    return 2 * sum(1 for text in texts if _NUMBER.fullmatch(text)) > len(texts)


def _distinct_cells(grid: Grid, columns: Sequence[Column]) -> set[tuple[str, ...]]:
    """Each different way in which a row fills the columns. No row is spared: a mark rests on it."""
    rows = (row for _, row in grid.body() if not grid.is_nobodys(row))
    return {tuple(row[one.at] if one.at < len(row) else "" for one in columns) for row in rows}


def _hold_ticks(grid: Grid, name: QuestionName, columns: Sequence[Column], ticks: Ticks) -> bool:
    """Whether each cell is at most one tick. A bare number could as well be a mark."""
    return all(
        ticks.are_ticks(name, cells) and not any(_NUMBER.fullmatch(cell) for cell in cells[1:])
        for cells in _distinct_cells(grid, columns)
    )


def _settle_unknown(
    grid: Grid, found: QuestionColumns, claims: Sequence[Claim], facts: ExamFacts
) -> None:
    """Columns for questions that no paper has: harmless, misspelt, or from another exam."""
    by_number: dict[str, list[Claim]] = defaultdict(list)
    for claim in claims:
        if claim.heading and claim.heading.part and claim.content is Content.ANSWER:
            by_number[claim.heading.number].append(claim)
    for number, parts in by_number.items():
        if facts.has(number) and number not in found.answers:
            _take_parts_as_whole(grid, found, number, parts, facts)
    used = set(found.used)
    for claim in claims:
        if claim.column in used:
            continue
        if reason := _why_harmless(grid, found, claim, facts):
            found.unused[claim.column] = reason
        else:
            raise _another_exams(grid, claim, facts)


def _take_parts_as_whole(
    grid: Grid, found: QuestionColumns, number: str, parts: Sequence[Claim], facts: ExamFacts
) -> None:
    """Read columns that seem to be parts as the answer to a question that has none.

    Where question 3 has no parts, "Q3 (A)" and "Q3 (B)" may be the boxes of its options.
    """
    columns = tuple(claim.column for claim in parts)
    letters = [str(claim.name).removeprefix(number).upper() for claim in parts]
    if len(parts) == 1:
        found.answers[number] = columns[0]
    elif (
        all(one.has_options for one in facts.types_of(number))
        and letters == list(LETTERS[: len(letters)])
        and all(all(map(is_box, letters, cells)) for cells in _distinct_cells(grid, columns))
    ):
        found.answers[number] = columns[0]
        found.pieces[number] = Pieces(columns, "".join(letters))


def _why_harmless(grid: Grid, found: QuestionColumns, claim: Claim, facts: ExamFacts) -> str:
    """Why a column for a question that no paper has can be left out; empty if it cannot."""
    name, heading = str(claim.name), claim.heading
    if any(re.fullmatch(rf"{name}[a-z-].*", str(label)) for label in found.answers):
        return f"the parts of question {name} have columns of their own"
    is_bare_phrase = heading and not heading.is_prefixed and heading.rest
    has_prefixes = any(not column.heading[:1].isdigit() for column in found.answers.values())
    is_empty = not any(cell.strip("- ") for (cell,) in _distinct_cells(grid, [claim.column]))
    if is_empty or claim.content is Content.COMMENT or (is_bare_phrase and has_prefixes):
        return f"there is no question {name}"
    if claim.content is Content.MARK and not any(map(facts.is_written, facts.labels)):
        return "it holds marks, not answers"
    return ""


def _another_exams(grid: Grid, claim: Claim, facts: ExamFacts) -> InputError:
    has = counted(facts.questions, "question")
    if claim.heading and not all(map(str.isdigit, (*facts.labels, claim.heading.label))):
        number = claim.heading.number
        near = [one for one in facts.labels if re.fullmatch(rf"{number}(?:\D.*)?", one)]
        has = f"only {', '.join(near)} under that number" if near else "no such question"
    return grid.refusal(
        f"{grid.source} answers question {claim.name} in {claim.column}, but this exam has {has}. "
        "Is it another exam's file? If not, name its answers' columns in printed order, like: "
        '--answer-columns "F:O"',
        "answer_columns",
    )


def _settle_unheaded(grid: Grid, found: QuestionColumns, ticks: Ticks) -> None:
    """Filled columns without a heading, just after an answer's: more of its ticks, or strays."""
    followers = {
        name: filled
        for name, column in found.answers.items()
        if (filled := grid.filled(_unheaded_after(grid, column, found.used)))
    }
    spread = {
        name
        for name, columns in followers.items()
        if _hold_ticks(grid, name, [found.answers[name], *columns], ticks)
    }
    others = len(followers) - len(spread)
    if others > max(1, len(found.answers) / 2):
        return  # each question has a column beside it, such as its mark, under one merged heading
    for name, columns in followers.items():
        if name in spread:
            found.pieces[name] = Pieces((found.answers[name], *columns))
        else:
            found.strays |= dict.fromkeys(columns, name)


def _unheaded_after(grid: Grid, column: Column, used: Collection[Column]) -> list[Column]:
    """Up to the next heading. Past the last one, a cell may have been pushed along instead."""
    end = grid.titled[-1].at if grid.titled else 0
    after = grid.columns[column.at + 1 : end]
    return list(takewhile(lambda one: not one.heading and one not in used, after))


def stated_maxima(grid: Grid, found: QuestionColumns, facts: ExamFacts) -> Iterator[StatedMaximum]:
    """For each column of written marks, any maximum that its heading or another column states."""
    for name, marks in found.answers.items():
        if not facts.is_written(name):
            continue
        texts = _OUT_OF.findall(marks.heading)
        for column in (one for one, question in found.maxima.items() if question == name):
            texts += [cell.strip() for cell in grid.values(column)]
        if maxima := maxima_in(texts):
            yield StatedMaximum(grid.source, str(name), maxima)


def maxima_in(texts: Sequence[str]) -> list[str]:
    """Those that are numbers, in order, as marks are shown."""
    numbers = {Fraction(text.replace(",", ".")) for text in texts if _MAXIMUM.fullmatch(text)}
    return [rounded(one) for one in sorted(numbers)]


def look_like_questions(claims: Sequence[Claim]) -> bool:
    """Whether the headings could not as well be a student's answers, as bare numbers could."""
    headings = [claim.heading for claim in claims if claim.heading]
    if len(headings) < len(claims) or any(one.is_prefixed for one in headings):
        return True
    numbers = list(dict.fromkeys(one.number for one in headings))
    return len(numbers) > 1 and numbers == [str(n) for n in range(1, len(numbers) + 1)]
