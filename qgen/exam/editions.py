"""Earlier editions of an exam: the records that rebuilds replaced, kept in editions/."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from qgen.errors import InputError
from qgen.exam.model import Exam, Paper
from qgen.exam.record import exam_folder, read_record
from qgen.exam.structure import Slot, groups_of
from qgen.questions.question import Question


def edition_file(number: int) -> str:
    return f"editions/{number}.json"


def read_editions(folder: Path, exam: Exam) -> list[Exam]:
    """Every edition as it was recorded, from the first to `exam`, which is the latest."""
    editions = []
    for number in range(1, exam.edition):
        path = exam_folder(folder) / edition_file(number)
        if not path.is_file():
            raise InputError(
                f"{path} is missing. It holds edition {number} of the exam. Restore it from a copy."
            )
        editions.append(read_record(path))
    return [*editions, exam]


def with_corrections(recorded: Sequence[Exam]) -> dict[int, Exam]:
    """Every edition by its number.

    An earlier one has the corrections that were made later to the questions that it still shares,
    and its students have the rolls and names that they have now.
    """
    editions = [recorded[-1]]
    for earlier in reversed(recorded[:-1]):
        editions.insert(0, _corrected(earlier, editions[0]))
    return {exam.edition: exam for exam in editions}


def load_editions(folder: Path, exam: Exam) -> dict[int, Exam]:
    return with_corrections(read_editions(folder, exam))


def _corrected(exam: Exam, later: Exam) -> Exam:
    """An earlier edition, with the corrections that the next one has."""
    later_papers = {paper.code: paper for paper in later.all_papers}
    later_slots = {slot.id: slot for slot in later.slots}

    def surviving(paper: Paper) -> dict[int, Question]:
        """By slot, the later form of each of its questions that was not drawn again."""
        successor = later_papers.get(paper.code)
        questions = successor.questions if successor else ()
        same = {(later.slots[one.slot - 1].id, one.edition): one for one in questions}
        return {
            one.slot: same[key]
            for one in paper.questions
            if (key := (exam.slots[one.slot - 1].id, one.edition)) in same
        }

    survivors = {paper.code: surviving(paper) for paper in exam.all_papers}
    copies = Counter(slot for by_slot in survivors.values() for slot in by_slot)
    shared = {slot for slot, count in copies.items() if count == len(survivors)}
    if shared != copies.keys():
        # A paper may draw its question again by chance. That does not make it the same entry.
        shared |= copies.keys() & _not_replaced(exam, later)
    slots = tuple(
        _marked_like(slot, later_slots[slot.id]) if slot.number in shared else slot
        for slot in exam.slots
    )

    def corrected(paper: Paper) -> Paper:
        questions = []
        for one in paper.questions:
            latest = survivors[paper.code].get(one.slot, one)
            scheme = slots[one.slot - 1].scheme
            questions.append(
                latest._replace(slot=one.slot, label=one.label, shared=one.shared, scheme=scheme)
            )
        seat = later_papers.get(paper.code, paper).seat
        return paper._replace(seat=seat, questions=tuple(questions))

    return exam._replace(
        spec=later.spec.with_keys({"question": exam.spec.stored["question"]}),
        slots=slots,
        papers=tuple(map(corrected, exam.papers)),
        retired=tuple(map(corrected, exam.retired)),
    )


def _not_replaced(exam: Exam, later: Exam) -> set[int]:
    """The numbers of the slots that the later edition draws by the same seed and the same keys."""

    def drawing(edition: Exam) -> dict[int, object]:
        return {
            edition.slots[slot.number - 1].id: (edition.seed, group.recipe, group.redraws)
            for group in groups_of(edition.spec)
            for slot in group.slots
        }

    before, after = drawing(exam), drawing(later)
    return {slot.number for slot in exam.slots if before[slot.id] == after.get(slot.id)}


def _marked_like(slot: Slot, later: Slot) -> Slot:
    return slot._replace(scheme=later.scheme, earlier_marks=later.earlier_marks)
