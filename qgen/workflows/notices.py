"""What a teacher should know about an exam that was built all the same."""

from collections.abc import Iterator
from pathlib import Path

from qgen.exact import exact_text
from qgen.exam.identity import roll_key
from qgen.exam.model import Exam
from qgen.exam.outline import printed_label
from qgen.exam.views import printed_view
from qgen.fonts import is_left_unshaped, is_right_to_left
from qgen.questions.question import Question
from qgen.questions.registry import is_generated, kind_named
from qgen.questions.words import is_worded_by, unstated_conventions
from qgen.render.overrides import ignored_settings
from qgen.render.printer import Printer
from qgen.wording.templates import wording

_MOST_LISTED = 5
_MOST_MINUTES_A_MARK = 4  # GATE allows 1.8
# The params of a teacher's own question that an older copy of its template does not know.
_NEWER_PARAMS = {
    "markdown": "prints its Markdown and maths as typed",
    "image_width": "takes no notice of its image_width",
    "moved": "does not say in its solution where the shuffled options went",
}


def build_notices(exam: Exam, assets: Path) -> list[str]:
    printer = Printer(exam, assets)
    return [
        *printing_notices(exam, printer),
        *_dropped_conventions(exam, printer),
        *_ignored_in_own_questions(exam, printer),
        *_forced_keys(exam),
        *_telling_repeats(exam),
        *_too_few_marks(exam),
        *_kinds_notices(exam),
    ]


def printing_notices(exam: Exam, printer: Printer) -> list[str]:
    ignored = ignored_settings(exam, exam.papers[0], printer.wording)
    return [*_unprintable(exam, printer), *_unknown_large_print(exam), *ignored]


def _unprintable(exam: Exam, printer: Printer) -> Iterator[str]:
    header = [value for value in vars(printer.view).values() if isinstance(value, str)]
    labels = [text for slot in exam.slots for text in (slot.section, *slot.tags)]
    texts = {"The header": " ".join([*header, *exam.spec.instructions, *labels])}
    for slot, versions in _by_slot(exam).items():
        wordings = {
            text for one in versions for text in (one.shared, one.stem, one.text, *one.options)
        }
        texts[f"Question {_label(exam, slot)}"] = "".join(sorted(set("".join(wordings))))
    for roll, name, _ in exam.students:
        texts[f"The name of {roll} ({name})"] = f"{roll} {name}"
    for subject, text in texts.items():
        if text.isascii():
            continue
        if missing := printer.faces.missing(text):
            codes = " ".join(f"U+{ord(character):04X}" for character in missing[:8])
            yield (
                f"{subject} has characters that no font has ({codes}), which print as boxes. "
                'Name a font that has them in the spec: fonts = ["file.ttf"].'
            )
        elif is_left_unshaped(text):
            yield (
                f"{subject} has letters that should join or change places, but they print one by "
                "one, since the package uharfbuzz is not installed. Check it, or build the exam "
                "on another computer."
            )
        elif is_right_to_left(text):
            yield f"{subject} has right-to-left text, whose words may print out of order. Check it."


def _unknown_large_print(exam: Exam) -> Iterator[str]:
    known = {roll_key(student.roll) for student in exam.students}
    known |= {roll_key(paper.code) for paper in exam.papers}
    for roll in exam.spec.large_print:
        if roll_key(roll) not in known:
            yield f'large_print names "{roll}", which is neither a roll nor a set of this exam.'


def _dropped_conventions(exam: Exam, printer: Printer) -> Iterator[str]:
    """Where the teacher's templates leave out something that a key depends on."""
    if not printer.wording.own:
        return
    paper = exam.papers[0]
    sheet = printed_view(exam, paper)
    page = printer.wording.say("paper", "document", printer.view, sheet)
    stems = {q.slot: part.stem for part in sheet.parts for q in part.questions if not part.item}
    for question, view in zip(paper.questions, sheet.questions, strict=True):
        # What our own wording leaves unsaid, this question's key does not depend on.
        needless = unstated_conventions(question, wording())
        unstated = unstated_conventions(question, printer.wording)
        lost = [name for name in unstated if name not in needless]
        if stems.get(question.slot, view.own_stem) not in page and question.stem not in page:
            lost.append("figure and its conventions")
        for what in lost:
            yield (
                f"With your templates, question {view.spec_number} ({question.kind}) leaves out "
                f"the {what}, on which its key depends. Restore that part."
            )


def _ignored_in_own_questions(exam: Exam, printer: Printer) -> Iterator[str]:
    """Where the teacher's copy of a kind's template leaves out what ours would print."""
    if not printer.wording.own:
        return
    for slot, versions in _by_slot(exam).items():
        for param, fault in _NEWER_PARAMS.items():
            question = next((one for one in versions if param in one.params), None)
            if not (question and is_worded_by(param, question, wording())):
                continue
            if not is_worded_by(param, question, printer.wording):
                yield (
                    f"With your templates, question {_label(exam, slot)} {fault}. Start again "
                    f'from the one that "qgen templates {question.kind} -o new" copies out.'
                )


def _label(exam: Exam, slot: int) -> str:
    """A question's label in the spec's order, as the moderator's table has it."""
    return printed_label(exam.slots[slot - 1].label)


def _by_slot(exam: Exam) -> dict[int, list[Question]]:
    versions: dict[int, list[Question]] = {slot.number: [] for slot in exam.slots}
    for paper in exam.papers:
        for question in paper.questions:
            versions[question.slot].append(question)
    return versions


def _kinds_notices(exam: Exam) -> Iterator[str]:
    """The kinds' own notices.

    Each once for a question. For a bank, it names the first few that it is about.
    """
    for slot, versions in _by_slot(exam).items():
        kind = kind_named(versions[0].kind)
        sources: dict[str, set[str]] = {}
        for version in versions:
            for notice in kind.notices(version.params):
                sources.setdefault(notice, set()).add(version.params.get("source", ""))
        for notice, names in list(sources.items())[:_MOST_LISTED]:
            listed = "; ".join(sorted(names)[:_MOST_LISTED])
            if len(names) > _MOST_LISTED:
                listed += f"; and {len(names) - _MOST_LISTED} more"
            question = f"Question {_label(exam, slot)}"
            yield f"{question} ({listed}) {notice}" if listed else f"{question} {notice}"


def _forced_keys(exam: Exam) -> Iterator[str]:
    """A notice for each question with the same answer on every paper.

    A teacher's own question is meant to be the same for all, so it needs no notice.
    """
    if len(exam.papers) < 2:
        return
    for slot, versions in _by_slot(exam).items():
        is_solved = is_generated(versions[0].kind) and not versions[0].type.is_written
        if is_solved and len({one.answer for one in versions}) == 1:
            reason = "its settings allow no other"
            yield f"Question {_label(exam, slot)} has the same answer on every paper: {reason}."


def _telling_repeats(exam: Exam) -> Iterator[str]:
    """A notice for each kind whose questions can give one another away."""
    slots: dict[str, list[int]] = {}
    for question in exam.papers[0].questions:
        if question.kind in kind_named(question.kind).gives_away:
            slots.setdefault(question.kind, []).append(question.slot)
    for kind, numbers in slots.items():
        if len(numbers) > 1:
            labels = ", ".join(_label(exam, slot) for slot in sorted(numbers))
            yield (
                f"Questions {labels} are of the kind {kind}, so one "
                "can print another's answer. Keep only one of them."
            )


def _too_few_marks(exam: Exam) -> Iterator[str]:
    """A notice for each question that takes long for its marks.

    The minutes of a teacher's own question are not known, so it needs no notice.
    """
    for slot in exam.slots:
        is_slow = 0 < slot.scheme.marks * _MOST_MINUTES_A_MARK < slot.minutes
        if is_slow and is_generated(slot.kind):
            yield (
                f"Question {printed_label(slot.label)} ({slot.kind}) takes about "
                f"{slot.minutes:g} minutes, but has marks = {exact_text(slot.scheme.marks)}. "
                "Give it more, or an easier level."
            )
