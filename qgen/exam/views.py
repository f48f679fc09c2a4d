"""What the page templates receive. docs/templates.md promises these names for good."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import accumulate, count, groupby
from math import ceil
from types import SimpleNamespace

from markupsafe import Markup

from qgen.answers import ANSWER_TYPES, LETTERS
from qgen.exact import Value
from qgen.exam.conventions import left_unsaid, shared_conventions
from qgen.exam.counting import choices_in, most
from qgen.exam.model import Exam, Paper
from qgen.exam.outline import (
    Item,
    Section,
    in_printed_order,
    label_order,
    part_label,
    printed_label,
    questions_of,
    with_alternatives,
)
from qgen.exam.structure import Slot
from qgen.questions.kind import LEVELS
from qgen.questions.question import Question
from qgen.questions.registry import kind_named
from qgen.wording.conventions import Convention, under_instructions
from qgen.wording.filters import mark

_HEADER = ("title", "institution", "course", "date", "duration", "instructions", "logo")
_MINUTES_STEP = 5
_KEY_COLUMNS, _KEY_COLUMN_CHARACTERS = 10, 8


def exam_view(exam: Exam) -> SimpleNamespace:
    """What every template knows of the exam as a whole."""
    tags = dict.fromkeys(tag for slot in exam.slots for tag in slot.tags)
    return SimpleNamespace(
        **{key: getattr(exam.spec, key) for key in _HEADER},
        markdown=exam.spec.markdown,
        is_compact=exam.spec.is_compact,
        is_booklet=exam.spec.booklet,
        maximum=exam.maximum,
        question_count=len(questions_of(exam.outline)),
        minutes=estimated_minutes(exam),
        has_floor=exam.has_floor,
        has_answer_sheets=bool(exam.sheet),
        has_choice=any(choices_in(exam.choices)),
        extra_answers=exam.spec.marking.extra_answers,
        edition=exam.edition,
        marks_by_tag=[
            (tag, _most_from(exam, [slot for slot in exam.slots if tag in slot.tags]))
            for tag in tags
        ],
        marks_by_level=[
            (level, _most_from(exam, [slot for slot in exam.slots if slot.level == level]))
            for level in LEVELS
        ],
        choices=_choices(exam, questions_of(exam.outline)),
    )


def _most_from(exam: Exam, slots: Sequence[Slot]) -> Value:
    """The most that one student can earn from these slots."""
    marks = {slot.number: slot.scheme.marks for slot in slots}
    return most(exam.choices, lambda slot: marks.get(slot, 0))


def estimated_minutes(exam: Exam) -> int:
    """How long a student should need, rounded up."""
    minutes = most(exam.choices, lambda slot: Fraction(exam.slots[slot - 1].minutes))
    return _MINUTES_STEP * ceil(minutes / _MINUTES_STEP)


def shown_number(label: str) -> int | str:
    """What a template gets as a question's number: 3, or for a part "3(a)"."""
    return int(label) if label.isdigit() else printed_label(label)


def seat_facts(exam: Exam, paper: Paper) -> dict[str, object]:
    """What a template knows of whose paper it is."""
    roll, name, _ = paper.seat.student or ("", "", {})
    return {
        "code": paper.code,
        "is_set": not (exam.from_roster or roll),
        "roll": roll,
        "name": name,
        "edition": exam.edition,
        "is_makeup": paper.seat.is_makeup,
        "makeup_date": paper.seat.makeup,
    }


def unbubbled(paper: Paper) -> list[int | str]:
    """The numbers of the questions that an answer sheet has no bubbles for."""
    return [shown_number(one.label) for one in paper.questions if not one.type.bubbles]


def hand_out_rows(exam: Exam, pages: Sequence[int]) -> list[SimpleNamespace]:
    """The rows of the hand-out list, given each paper's number of pages.

    A roster that lists section after section is taken to seat them in separate rooms.
    """
    seats = [paper.seat for paper in exam.papers]
    sections = [seat.student.section if seat.student else "" for seat in seats]
    listed = (one for one, seat in zip(sections, seats, strict=True) if one and not seat.late)
    rooms = [section for section, _ in groupby(listed)]
    if len(rooms) < 2 or len(set(rooms)) < len(rooms):
        rooms = []
    rows = [
        SimpleNamespace(
            **seat_facts(exam, paper),
            number=number,
            section=section if section in rooms else "",
            first_page=end - length + 1,
            last_page=end,
        )
        for number, paper, section, length, end in zip(
            count(1), exam.papers, sections, pages, accumulate(pages), strict=False
        )
    ]
    return sorted(rows, key=lambda row: [*rooms, ""].index(row.section))


def paper_view(exam: Exam, paper: Paper) -> SimpleNamespace:
    """A paper in which every question has its full wording, whatever the exam's layout."""
    questions = [_question_view(one, exam.slots[one.slot - 1]) for one in paper.questions]
    return _view_of(exam, paper, questions)


def printed_view(exam: Exam, paper: Paper) -> SimpleNamespace:
    """A paper as its student gets it, in the exam's layout."""
    spec = exam.spec
    questions = [_question_view(one, exam.slots[one.slot - 1]) for one in paper.questions]
    if spec.booklet:
        for view in questions:
            view.is_booklet, view.space = True, 0
    stated = _make_compact(exam, paper, questions) if spec.is_compact else []
    sheet = _view_of(exam, paper, questions)
    sheet.is_compact, sheet.is_booklet = spec.is_compact, spec.booklet
    sheet.conventions = convention_views(stated)
    return sheet


def convention_views(stated: Sequence[Convention]) -> list[SimpleNamespace]:
    """The sentences, gathered under their headings."""
    views = []
    for about in dict.fromkeys(convention.about for convention in stated):
        sentences = [one.sentence for one in stated if one.about == about]
        views.append(SimpleNamespace(about=Markup(about), text=Markup(" ".join(sentences))))
    return views


def _make_compact(exam: Exam, paper: Paper, views: Sequence[SimpleNamespace]) -> list[Convention]:
    """Give the views their compact wording, and return the conventions that it leaves out."""
    in_spec_order = sorted(paper.questions, key=lambda question: question.slot)
    stated = shared_conventions(in_spec_order, exam.spec)
    room = SimpleNamespace(
        digits=len(str(len(questions_of(exam.outline)))),
        note_length=max(len(" · ".join(view.tags)) + len(mark(view.marks)) for view in views),
    )
    for view, question in zip(views, paper.questions, strict=True):
        view.is_compact, view.room = True, room
        unsaid = left_unsaid(question, paper.questions, stated)
        if question.compact_stem:
            view.own_stem = Markup(under_instructions(question.compact_stem, unsaid))
        if question.compact_text:
            view.text = Markup(under_instructions(question.compact_text, unsaid))
    return stated


def _view_of(exam: Exam, paper: Paper, questions: list[SimpleNamespace]) -> SimpleNamespace:
    views = {view.slot: view for view in questions}
    items = [
        item
        for item in in_printed_order(exam.outline, list(views))
        if all(slot in views for slot in item.slots())
    ]
    choices = _choices(exam, items)
    return SimpleNamespace(
        **seat_facts(exam, paper),
        is_compact=False,
        is_booklet=False,
        conventions=[],
        questions=questions,
        parts=list(_parts(exam, items, views, has_choice=bool(choices))),
        marking=list(_marking(paper)),
        unbubbled=unbubbled(paper),
        choices=choices,
        extra_answers=exam.spec.marking.extra_answers,
    )


def _parts(
    exam: Exam, items: Sequence[Item], views: Mapping[int, SimpleNamespace], *, has_choice: bool
) -> Iterator[SimpleNamespace]:
    """What stands together on the page: a question with its parts, or several under a figure."""
    sections = {item: section for section in exam.outline for item in section.items}
    previous, number = None, 1
    for _, run in groupby(items, key=lambda item: exam.slots[item.slots()[0] - 1].group):
        together = list(run)
        first, section = together[0], sections[together[0]]
        questions = [views[slot] for item in together for slot in item.slots()]
        starts_section, previous = section is not previous, section
        yield SimpleNamespace(
            section=section.title if starts_section else "",
            rubric=_rubric(exam, section) if starts_section and has_choice else None,
            is_alternative=first.is_alternative,
            is_compact=questions[0].is_compact,
            stem=questions[0].own_stem,
            item=_item_view(exam, first, str(number), views) if first.parts else None,
            questions=questions,
        )
        number += len(together)


def _rubric(exam: Exam, owner: Section | Item) -> SimpleNamespace:
    """What to answer of a section's questions, or of a question's parts."""
    choice = owner.member()
    assert not isinstance(choice, int)
    items = owner.items if isinstance(owner, Section) else owner.parts
    worth = {exam.most_marks(member) for member in choice.members}
    return SimpleNamespace(
        attempt=choice.wanted,
        offered=len(choice.members),
        with_alternatives=sum(len(run) > 1 for run in with_alternatives(items)),
        each=worth.pop() if len(worth) == 1 else None,
        marks=exam.most_marks(choice),
    )


def _item_view(
    exam: Exam, item: Item, label: str, views: Mapping[int, SimpleNamespace]
) -> SimpleNamespace:
    """A question or a part. It has `parts`, or else it is the question `q`."""
    own = [views[slot] for slot in item.slots()]
    sharing = [view for view in own if exam.slots[view.slot - 1].group == item.figure_group]
    figure = sharing[0].own_stem if sharing else Markup()
    for view in sharing:
        view.own_stem = Markup()
    parts = [
        _item_view(exam, part, part_label(label, at), views) for at, part in enumerate(item.parts)
    ]
    rubric = _rubric(exam, item) if parts else None
    spec_number, _, _ = label_order(exam.slots[own[0].slot - 1].label)
    return SimpleNamespace(
        number=shown_number(label),
        spec_number=spec_number,  # of the whole question
        own_label=_own_label(label),
        marks=exam.most_marks(item.member()),
        is_alternative=item.is_alternative,
        rubric=rubric if rubric and rubric.attempt < rubric.offered else None,
        text=item.text,
        markdown=item.markdown,
        image=item.image,
        image_width=item.image_width,
        figure=figure,
        figure_name=sharing[0].figure_name if sharing else "",
        parts=parts,
        first=own[0],
        q=None if parts else own[0],
    )


def _own_label(label: str) -> str:
    """The last piece of a label: "3", "(a)" or "(ii)"."""
    return label if label.isdigit() else "(" + printed_label(label).rpartition("(")[2]


def _choices(exam: Exam, questions: Sequence[Item]) -> list[SimpleNamespace]:
    """Every choice on a paper that prints these questions: so many count, of these labels."""
    if not any(choices_in(exam.choices)):
        return []
    labels = {item: str(number) for number, item in enumerate(questions, start=1)}
    return [
        choice
        for section in exam.outline
        for choice in _choices_among(
            {item: label for item, label in labels.items() if item in section.items},
            section.attempt,
        )
    ]


def _choices_among(labels: Mapping[Item, str], attempt: int | None) -> Iterator[SimpleNamespace]:
    runs = [[printed_label(labels[one]) for one in run] for run in with_alternatives(list(labels))]
    if attempt and attempt < len(runs):
        yield SimpleNamespace(attempt=attempt, numbers=["/".join(run) for run in runs])
    yield from (SimpleNamespace(attempt=1, numbers=run) for run in runs if len(run) > 1)
    for item, label in labels.items():
        parts = {part: part_label(label, at) for at, part in enumerate(item.parts)}
        yield from _choices_among(parts, item.attempt_parts)


def _question_view(question: Question, slot: Slot) -> SimpleNamespace:
    lettered = zip(LETTERS, question.options, strict=False)
    return SimpleNamespace(
        number=shown_number(question.label),
        label=question.label,
        own_label=_own_label(question.label),
        spec_number=shown_number(slot.label),
        slot=slot.number,
        entry=slot.entry,
        kind=question.kind,
        type=question.type.name,
        marks=question.scheme.marks,
        level=slot.level,
        tags=slot.tags,
        space=slot.space,
        is_answered_by_drawing=kind_named(question.kind).is_answered_by_drawing,
        is_compact=False,
        is_booklet=False,
        stem=Markup(question.shared + question.stem),  # all that it needs to stand alone
        shared=Markup(question.shared),  # the part of that which it has from its question
        own_stem=Markup(question.stem),  # what is left once the page has printed what is shared
        figure_name=question.instance.key,
        text=Markup(question.text),
        options=[SimpleNamespace(letter=letter, text=Markup(text)) for letter, text in lettered],
        places=question.places,
        labels=question.labels.names,
        boxes=question.labels.boxes,
    )


def with_keys(view: SimpleNamespace, paper: Paper) -> SimpleNamespace:
    """The paper's view, with each question's key added.

    Keys are added only for the teacher's pages, so no template can print one on a paper.
    """
    for question_view, question in zip(view.questions, paper.questions, strict=True):
        scheme = question.scheme
        question_view.key = str(question.marked_key()) if scheme.tolerance else question.key
        question_view.lost = scheme.marks_lost
        question_view.key_columns = _key_columns(question)
    view.key_rows = _key_rows(view.questions)
    return view


def _key_columns(question: Question) -> int:
    """How many columns of the key's table a question needs. A list has no spaces to break at."""
    length = len(printed_label(question.label))
    if question.type.is_list:
        length = max(length, len(str(question.marked_key())))
    return min(_KEY_COLUMNS, ceil(length / _KEY_COLUMN_CHARACTERS))


def _key_rows(questions: Sequence[SimpleNamespace]) -> list[SimpleNamespace]:
    rows: list[SimpleNamespace] = []
    for question in questions:
        if not rows or question.key_columns > rows[-1].unused:
            rows.append(SimpleNamespace(questions=[], unused=_KEY_COLUMNS))
        rows[-1].questions.append(question)
        rows[-1].unused -= question.key_columns
    return rows


def _marking(paper: Paper) -> Iterator[SimpleNamespace]:
    """A rule for each way of marking, naming its questions only if its type has several."""
    for answer_type in ANSWER_TYPES.values():
        rules: dict[tuple[Value, str, Value], list[int | str]] = {}
        for question in paper.questions:
            if question.type == answer_type:
                scheme = question.scheme
                rule = (scheme.penalty, scheme.partial, scheme.tolerance)
                rules.setdefault(rule, []).append(shown_number(question.label))
        for (penalty, partial, tolerance), numbers in rules.items():
            yield SimpleNamespace(
                type=answer_type.name,
                penalty=penalty,
                partial=partial,
                tolerance=tolerance,
                numbers=numbers if len(rules) > 1 else [],
            )
