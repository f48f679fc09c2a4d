"""What a rebuild changes: the questions that are new on each paper, and the corrections."""

from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from qgen.exam.model import Exam, Paper
from qgen.exam.outline import printed_label
from qgen.questions.question import Question

# What a correction can change in a question that stays the same question.
_CORRECTIONS: dict[str, Callable[[Question], object]] = {
    "the key": lambda question: question.key,
    "the marks": lambda question: question.scheme.marks,
    "the marking": lambda question: (
        question.scheme.penalty,
        question.scheme.partial,
        question.scheme.tolerance,
    ),
    "the wording": lambda question: (
        question.shared,
        question.stem,
        question.text,
        question.options,
    ),
    "the solution": lambda question: question.params.get("solution"),
}
_CHANGING_A_MARK = ("the key", "the marks", "the marking")


class Changes(NamedTuple):
    """Questions are named by their labels in the moderator's table, and papers by their codes."""

    redrawn: Mapping[str, list[str]]  # the papers on which each question is new
    removed: list[str]  # as the earlier table labelled them
    reordered: list[str]  # papers
    changed_papers: list[str]  # all that no longer match what was printed
    has_new_sheets: bool  # the bubbles have moved
    corrected: Mapping[str, list[str]]  # the questions whose key, marks and so on were edited
    corrected_late: list[str]  # those that are marked otherwise, but were not in edition 1 as now
    marked_anew: list[str]  # those that are new, and carry other marks than the old did
    reweighted: list[str]  # the written questions whose marks were edited
    has_new_choice: bool  # which answers count was edited
    compared: int  # papers that both builds have
    withdrawn: list[str]  # papers that were handed out, and no longer are

    @property
    def starts_edition(self) -> bool:
        return bool(self.changed_papers or self.has_new_sheets)

    @property
    def changes_marking(self) -> bool:
        return any(what in self.corrected for what in _CHANGING_A_MARK)


def compare(exam: Exam, earlier: Exam) -> Changes:
    """How a build differs from the one before it."""
    before = {paper.code: paper for paper in earlier.all_papers}
    redrawn: dict[int, list[str]] = {slot.number: [] for slot in exam.slots}
    corrected: dict[str, set[int]] = {what: set() for what in _CORRECTIONS}
    reordered, changed, late, marked_anew = [], [], set(), set()
    papers = [paper for paper in exam.all_papers if paper.code in before]
    for paper in papers:
        new, old = _by_id(exam, paper), _by_id(earlier, before[paper.code])
        for id_, question in new.items():
            if id_ not in old or old[id_].edition != question.edition:
                redrawn[question.slot].append(paper.code)
                if id_ in old and old[id_].scheme.marks != question.scheme.marks:
                    marked_anew.add(question.slot)
                continue
            for what, value in _CORRECTIONS.items():
                if value(question) != value(old[id_]):
                    corrected[what].add(question.slot)
                    if question.edition > 1 and what in _CHANGING_A_MARK:
                        late.add(question.slot)
        if [one for one in new if one in old] != [one for one in old if one in new]:
            reordered.append(paper.code)
        if _as_printed(new) != _as_printed(old):
            changed.append(paper.code)
    ids = {slot.id for slot in exam.slots}
    reweighted = [exam.slots[slot - 1] for slot in sorted(corrected["the marks"])]
    return Changes(
        redrawn={exam.slots[slot - 1].label: codes for slot, codes in redrawn.items() if codes},
        removed=[slot.label for slot in earlier.slots if slot.id not in ids],
        reordered=reordered,
        changed_papers=changed,
        has_new_sheets=bool(earlier.sheet and exam.sheet != earlier.sheet),
        corrected={
            what: [exam.slots[slot - 1].label for slot in sorted(slots)]
            for what, slots in corrected.items()
            if slots
        },
        corrected_late=[exam.slots[slot - 1].label for slot in sorted(late)],
        marked_anew=[
            exam.slots[slot - 1].label for slot in sorted(marked_anew - corrected["the marks"])
        ],
        reweighted=[slot.label for slot in reweighted if slot.type.is_written],
        has_new_choice=_has_new_choice(exam, earlier),
        compared=len(papers),
        withdrawn=_withdrawn(exam, earlier),
    )


def _withdrawn(exam: Exam, earlier: Exam) -> list[str]:
    """The codes of the papers that are no longer handed out.

    A student who leaves a roster has a notice of their own, so theirs is not among these.
    """
    if exam.from_roster and earlier.from_roster:
        return []
    retired = {paper.code for paper in exam.retired}
    return [paper.code for paper in earlier.papers if paper.code in retired]


def _has_new_choice(exam: Exam, earlier: Exam) -> bool:
    """Whether the same questions are now counted in another way."""
    if {slot.id for slot in exam.slots} != {slot.id for slot in earlier.slots}:
        return False
    has_new_rule = exam.spec.marking.extra_answers != earlier.spec.marking.extra_answers
    return exam.counting != earlier.counting or (has_new_rule and bool(exam.counting))


def _by_id(exam: Exam, paper: Paper) -> dict[int, Question]:
    return {exam.slots[question.slot - 1].id: question for question in paper.questions}


def _as_printed(questions: Mapping[int, Question]) -> list[tuple[int, str, int]]:
    return [(id_, question.label, question.edition) for id_, question in questions.items()]


def change_notices(changes: Changes, edition: int) -> Iterator[str]:
    """The changes in words. `edition` is the exam's, now that they are made."""
    if changes.starts_edition:
        yield (
            f"This is now edition {edition}. {' '.join(_differences(changes))} Print those papers "
            f"again. Edition {edition - 1} is kept, so papers that were already sat can be graded "
            f"with --edition {edition - 1}."
        )
    for what, labels in changes.corrected.items():
        yield f"Corrected without drawing again: {what} of {_questions(labels)}."
    if changes.corrected_late:
        yield (
            f"That does not reach an earlier edition in which {_questions(changes.corrected_late)} "
            "had another version. If such a paper was sat, amend its marking instead."
        )
    if changes.marked_anew:
        yield (
            f"The new marks of {_questions(changes.marked_anew)} do not count on papers that were "
            "already sat, which had another version."
        )
    if changes.starts_edition and "the marks" in changes.corrected:
        yield (
            f"The new marks of {_questions(changes.corrected['the marks'])} also count on papers "
            "that were already sat. If they should not, undo that edit and build. Then repeat it, "
            "and raise the question's redraw."
        )
    if changes.reweighted:
        yield (
            f"Any marks that were already given for {_questions(changes.reweighted)} stay as they "
            "are: qgen does not scale them. Markers need the new marking guide and workbook."
        )
    if changes.has_new_choice:
        yield "Corrected without drawing again: which answers count. Check the instructions."
        if edition > 1:
            yield "An earlier edition keeps its own alternatives, and its own number to attempt."
    if not (changes.starts_edition or changes.corrected or changes.has_new_choice):
        if changes.compared:
            yield "No question changed. To replace one, give its entry a new redraw number."
        else:
            yield "Every paper is new. Those printed earlier are kept, and can still be graded."
    if changes.withdrawn:
        yield (
            f"Papers of the last build that are no longer handed out: {len(changes.withdrawn):,}. "
            "If one was sat, the answer file must give its code in a paper column."
        )


def _differences(changes: Changes) -> Iterator[str]:
    alike: dict[tuple[str, ...], list[str]] = {}
    for label, codes in changes.redrawn.items():
        alike.setdefault(tuple(codes), []).append(label)
    for papers, labels in alike.items():
        where = _papers(list(papers), changes.compared)
        yield f"Changed since the last build: {_questions(labels)} of the spec, on {where}."
    if changes.removed:
        yield f"The exam has lost what was {_questions(changes.removed)}."
    if changes.reordered:
        yield f"The questions are in a new order on {_papers(changes.reordered, changes.compared)}."
    if changes.changed_papers and not (alike or changes.removed or changes.reordered):
        where = _papers(changes.changed_papers, changes.compared)
        yield f"The questions have new labels on {where}."
    if changes.has_new_sheets:
        yield "The bubbles have moved on every answer sheet."


def _questions(labels: list[str]) -> str:
    noun = "question" if len(labels) == 1 else "questions"
    return f"{noun} {', '.join(map(printed_label, labels))}"


def _papers(codes: list[str], total: int) -> str:
    if len(codes) == total:
        return "every paper"
    return f"{len(codes):,} of the {total:,} papers ({', '.join(codes)})"
