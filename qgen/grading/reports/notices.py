"""What the teacher should know about a class that was graded all the same."""

from collections import Counter
from collections.abc import Iterator

from qgen.errors import counted
from qgen.exact import rounded
from qgen.exam.identity import roll_key
from qgen.exam.outline import label_order, printed_label
from qgen.grading.amendments import ACCEPT, AMENDMENTS, SET_MARK
from qgen.grading.decisions import Decision
from qgen.grading.doubts import About
from qgen.grading.groups.luck import Luck
from qgen.grading.intake import ENOUGH_ROWS
from qgen.grading.markbook import Markbook
from qgen.grading.matching.editions import is_assumed
from qgen.grading.matching.identify import EMPTY
from qgen.grading.matching.model import SetAside, Status
from qgen.grading.matching.rivals import REPEAT
from qgen.grading.scoring.answer_doubts import answer_topic
from qgen.grading.scoring.score import Result

JOINED = "joined to the student's other answers"

_SCRIPTS_SAMPLED = 100  # to compare a class with guessers


def about_marks(book: Markbook) -> list[str]:
    """Whatever may make a total other than the teacher expects."""
    return [
        *_lapsed_decisions(book),
        *_idle_amendments(book),
        *_doubtful_set_marks(book),
        *_about_editions(book),
        *_empty_columns(book),
        *_no_better_than_guessing(book),
    ]


def unused_rows(book: Markbook) -> list[SetAside]:
    """Every row but the main one of each script, with what became of it."""
    rows = list(book.set_aside)
    for result in book.results:
        if len(result.script.parts) > 1 and (result.cells or result.status is Status.ABSENT):
            others = result.script.parts[1:]
            rows += [SetAside(part.row, EMPTY if part.is_empty else JOINED) for part in others]
    return rows


def about_rows(book: Markbook) -> list[str]:
    """Rows that were joined or empty are counted, and any other that was left out is named."""
    counts: Counter[tuple[str, str]] = Counter()
    named = []
    for row, why in unused_rows(book):
        if why in (JOINED, EMPTY):
            counts[row.place.source, why] += 1
        else:
            line = f"{row.place} (roll {row.roll}) was not used: {why}."
            named.append((why == REPEAT, row.place, line))
    lines = []
    for (source, why), count in sorted(counts.items()):
        fate = "joined the answers in another file" if why == JOINED else "had nothing typed"
        lines.append(f"From {source}, {counted(count, 'row')} {fate}.")
    return [*lines, *(line for _, _, line in sorted(named))]


def _lapsed_decisions(book: Markbook) -> Iterator[str]:
    """A notice for each decision that nothing uses, unless a later one has taken its place."""
    if not book.decisions:
        return
    for result in book.results:
        script = result.script
        if not (script.decisions and result.cells):
            continue
        used = [doubt.decision for doubt in script.doubts if doubt.decision]
        topics = {About.ROLL, About.SCRIPT, About.SITTING, *_amended_topics(book, result)}
        topics.update(decision.topic for decision in used)
        questions = {decision.question for decision in used}
        lapsed: dict[str, Decision] = {}
        for decision in script.decisions:
            if decision.topic not in topics and decision.question not in questions:
                lapsed[decision.question or decision.topic] = decision
        for about, decision in lapsed.items():
            yield (
                f'The decision "{decision.text}" on {about} of roll {script.student.roll} has '
                "lapsed: what it settled has changed, or is no longer in doubt."
            )


def _amended_topics(book: Markbook, result: Result) -> Iterator[str]:
    """Those of the answers that an amendment has put beyond doubt."""
    assert result.paper
    rules = book.amended.on(result.paper)
    for place in (*rules.dropped, *rules.to_all, *result.set_marks):
        yield answer_topic(result.paper.slots[place].id)
        yield f"Q{result.paper.labels[place]}"


def _idle_amendments(book: Markbook) -> Iterator[str]:
    """A notice for each amendment that misses some scripts.

    An amendment is tied to its question, so it does not reach one that was drawn again.
    """
    if not book.amended.placed:
        return
    for placed in book.amended.placed:
        missed = sum(
            scripts
            for paper, scripts in book.sat.items()
            if placed.slot_id in paper.places
            and not book.amended.is_same_draw(placed, paper, paper.places[placed.slot_id])
            and not book.amended.reach(placed, paper)
        )
        if missed and placed.action != SET_MARK:
            yield (
                f'Amendment {placed.number} ("{placed.amendment.reason}") was made for edition '
                f"{placed.edition}. Its question is another one on {missed:,} of these scripts, "
                "so it does not apply to them."
            )
    came = {roll_key(one.student.roll) for one in book.results if one.status is not Status.ABSENT}
    for roll in sorted(book.amended.set_marks.keys() - came):
        yield f"A mark is set for roll {roll}, who has no script here. Check it in {AMENDMENTS}."


def _doubtful_set_marks(book: Markbook) -> Iterator[str]:
    """A notice for each set mark that the teacher may want to take back.

    A mark given on appeal stays, even if the answer changes or later earns everyone more.
    """
    if not book.amended.set_marks:
        return
    for result in book.results:
        if not (result.set_marks and result.paper):
            continue
        typed = book.scorer.typed_cells(result.submission)
        for place, placed in result.set_marks.items():
            keeps = (
                f"Roll {result.student.roll} keeps the mark of {result.cells[place].shown} set "
                f"for Q{result.paper.labels[place]}"
            )
            undo = f"delete the set-mark block in {AMENDMENTS}."
            answer = (result.submission.answers[place] or "").strip() or "-"
            later = book.amended.on(result.paper).amendments[place]
            is_accepted = any(one.action == ACCEPT and one.number > placed.number for one in later)
            # Credit on appeal that the key outbids, as when the key was corrected by a rebuild.
            is_outbid = (
                result.cells[place].units > 0 and not result.paper.questions[place].type.is_written
            )
            if placed.amendment.answer not in ("", answer):
                yield (
                    f'{keeps}, though its entry was then "{placed.amendment.answer}" and is now '
                    f'"{answer}". To use the new one, {undo}'
                )
            elif (is_accepted or is_outbid) and typed[place].units > result.cells[place].units:
                yield (
                    f"{keeps}, though the answer now earns {typed[place].shown}. "
                    f"To give that, {undo}"
                )


def _about_editions(book: Markbook) -> Iterator[str]:
    if len(book.papers.editions) == 1:
        return
    if any(is_assumed(result.script, book.papers) for result in book.graded):
        yield (
            f"Scripts that name no edition were marked on the latest, {book.papers.exam.edition}. "
            "If an earlier one was sat, give --edition."
        )
    maxima = Counter(map(book.maximum_of, book.graded))
    for maximum in sorted(maxima.keys() - {book.maximum}):
        yield (
            f"{maxima[maximum]:,} of the totals are out of {rounded(maximum)}, not "
            f"{rounded(book.maximum)}, since they are of another edition. The gradebook files "
            "scale them to match the rest."
        )


def _empty_columns(book: Markbook) -> Iterator[str]:
    """A notice for each compulsory question that nobody in a file answers.

    Judged after merging, since another file may fill a column that this one leaves empty. A
    written question is left out: its marks usually come later, and the student is held till then.
    """
    scripts: Counter[str] = Counter()
    unanswered: dict[str, set[str]] = {}
    for result in book.results:
        paper, answers = result.script.paper, result.submission.answers
        if not (paper and answers):
            continue
        source = result.script.row.place.source
        scripts[source] += 1
        if source not in unanswered:
            unanswered[source] = {one.label for one in paper.questions if not one.type.is_written}
        if labels := unanswered[source]:
            compulsory = (at for at in range(len(answers)) if at not in paper.optional)
            labels &= {paper.labels[place] for place in compulsory if not answers[place]}
    for source, labels in sorted(unanswered.items()):
        if scripts[source] < ENOUGH_ROWS:
            continue
        for label in sorted(labels, key=label_order):
            yield (
                f"Nobody in {source} answers question {printed_label(label)}. "
                "Check that the file is complete."
            )


def _no_better_than_guessing(book: Markbook) -> Iterator[str]:
    """A notice if the class does no better than guessers would.

    Such a class may have answered other papers of the same shape, though the evidence was too
    weak to hold it.
    """
    if any(doubt.about is About.EXAM for doubt in book.doubts):
        return
    tallies = Luck(book.scorer).tallies(book.graded[:_SCRIPTS_SAMPLED])
    if tally := next((one for one in tallies if one.is_like_guessing), None):
        yield (
            f"Only {tally.summary}, which is about what guessing gives. Check that the class sat "
            "these very papers, and not those of another exam, or of a build in another folder."
        )
