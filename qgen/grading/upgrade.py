"""Keeps in force what was decided and amended with release 1.0.0.

That release named a doubt by digests of the script as it then joined it. Its ids start with k.
They are worked out again here, for today's doubts, and each one that is found becomes a decision
of today's kind. The stages themselves know nothing of this.
"""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence
from hashlib import sha256
from itertools import combinations, product
from pathlib import Path
from typing import NamedTuple

from qgen.errors import InputError
from qgen.exam.editions import read_editions
from qgen.exam.identity import is_legible, roll_key
from qgen.exam.model import Exam
from qgen.grading.amendments import load_amendments, with_keys_replaced
from qgen.grading.decisions import Decision, Decisions, digest, doubt_id
from qgen.grading.doubts import ABSENT, ACCEPT, KEEP, SKIP, About
from qgen.grading.markbook import Markbook
from qgen.grading.matching.fit import texts_on
from qgen.grading.matching.identify import numbered_copies, row_subject
from qgen.grading.matching.model import Script, ScriptPart, is_typed
from qgen.grading.matching.paper_codes import paper_doubt
from qgen.grading.matching.rivals import meaning_of
from qgen.grading.papers import Papers, PrintedPaper, code_in
from qgen.grading.reading import Row
from qgen.grading.scoring.amended import Amended, accepted_answer

_MOST_RIVALS = 10  # of which every combination is tried


class _Found(NamedTuple):
    """An old decision, and today's doubt that it settles."""

    old: Decision
    new_id: str
    text: str


def is_old(decision: Decision) -> bool:
    return decision.id.startswith("k")


def with_old_decisions(book: Markbook, mark: Callable[[Decisions], Markbook]) -> Markbook:
    """The class, marked again for as long as settling one doubt reveals another old decision."""
    if not any(map(is_old, book.decisions.made)):
        return book
    while new := _new_decisions(book):
        book = mark(book.decisions.plus(new))
    return book


def _new_decisions(book: Markbook) -> list[Decision]:
    """Today's form of the old decisions that the next step needs.

    Decisions about who owns each row come first, since they change what the later steps see.
    """
    positions = {one.id: at for at, one in enumerate(book.decisions.made)}
    paper = _first_paper(book.papers)
    scripts = [result.script for result in book.results if result.script.parts]
    with_old = [script for script in scripts if any(map(is_old, script.decisions))]
    steps = (
        _OldRegister(book, paper).decisions(),
        (found for script in with_old for found in _on_doubts(script, paper)),
    )
    for step in steps:
        new = {
            found.new_id: found.old._replace(id=found.new_id, text=found.text)
            for found in step
            if positions.get(found.new_id, -1) < positions[found.old.id]
        }
        if new:
            return list(new.values())
    return []


def _old(decisions: Sequence[Decision], topic: str, text: str) -> Decision | None:
    matter = f"{topic}-{digest(text)[:8]}"
    return next((one for one in decisions if one.matter == matter and is_old(one)), None)


def _first_paper(papers: Papers) -> PrintedPaper:
    """Any paper of the edition that release 1.0.0 knew: they all have the same labels."""
    paper = papers.printed(papers.editions[1].papers[0].code, 1)
    assert paper
    return paper


def _script_digest(roll: str, paper: str, absent: str, texts: Sequence[str | None]) -> str:
    typed = [(text or "").strip() for text in texts]
    return sha256(repr((roll, paper, absent, typed)).encode()).hexdigest()[:16]


def _signature(row: Row, paper: PrintedPaper) -> str:
    texts = row.answers.on(paper.labels)
    who = f"{row.name or ''} {row.email or ''}".casefold().split()
    return " ".join([_script_digest(row.roll, row.paper or "", row.attendance_text, texts), *who])


def _joined_digests(parts: Sequence[ScriptPart], paper: PrintedPaper) -> list[str]:
    """Every digest that these rows may have had, once joined around any one of them."""
    rows, texts = [part.row for part in parts], texts_on(parts, paper)
    codes = {row.paper or "" for row in rows}
    fields = product(
        {row.roll for row in rows},
        codes | set(map(code_in, codes)),
        {row.attendance_text for row in rows},
    )
    return [_script_digest(*some, texts) for some in sorted(fields)]


class _OldRow(NamedTuple):
    row: Row
    subject: str  # of today's decisions about it
    signature: str  # of that release's


class _OldRegister:
    """Gives rows to students as that release did, to find where its decisions left each."""

    def __init__(self, book: Markbook, paper: PrintedPaper) -> None:
        self.book, self.paper = book, paper
        self.groups: dict[str, list[_OldRow]] = {}  # by the roll's key
        self.on_rolls: list[_Found] = []
        self.on_rivals: dict[_OldRow, tuple[Decision, str]] = {}  # the decision, and its effect
        self.together: list[tuple[Decision, list[_OldRow]]] = []  # kept, to be joined

    def decisions(self) -> Iterator[_Found]:
        self._enter_rows()
        self._settle_rivals()
        yield from self.on_rolls
        for (row, subject, _), (old, text) in self.on_rivals.items():
            yield _Found(old, doubt_id(row.roll, About.SCRIPT, subject), text)
        for old, rows in self.together:
            for row, subject, _ in rows:
                others = sorted({other.subject for other in rows} - {subject})
                yield _Found(old, doubt_id(row.roll, About.SCRIPT, subject, others), KEEP)

    def _key(self, roll: str) -> str | None:
        student = self.book.class_list.find(roll)
        return roll_key(student.roll) if student else None

    def _enter_rows(self) -> None:
        copies: Counter[str] = Counter()
        old_copies: Counter[str] = Counter()
        for file in self.book.intake.files:
            for row, copy in numbered_copies(file.rows, copies):
                one = _OldRow(row, row_subject(row, copy), _signature(row, self.paper))
                text, key = one.signature, self._key(row.roll)
                if not is_legible(row.roll):
                    old_copies[one.signature] += 1
                    if old_copies[one.signature] > 1:
                        text = f"{text} {old_copies[one.signature]}"
                if old := _old(self.book.decisions.standing([row.roll]), "roll", text):
                    new_id = doubt_id(row.roll, About.ROLL, one.subject)
                    self.on_rolls.append(_Found(old, new_id, old.text))
                    key = None if old.word == SKIP else self._key(old.text)
                    if old.word == ACCEPT:
                        key = self._key(row.roll) or roll_key(row.roll)
                if key is not None:
                    self.groups.setdefault(key, []).append(one)

    def _settle_rivals(self) -> None:
        """A row that is given to another student makes that student's rows need a new look."""
        waiting = sorted(key for key, rows in self.groups.items() if len(rows) > 1)
        moved: set[tuple[_OldRow, str]] = set()
        for key in waiting:
            for one, there in self._apply_decisions(key):
                self.groups.setdefault(there, []).append(one)
                if (one, there) not in moved:
                    moved.add((one, there))
                    waiting.append(there)

    def _apply_decisions(self, key: str) -> list[tuple[_OldRow, str]]:
        """Apply the decisions on one student's rows. Returns the rows that are another's."""
        contested = self._contested(key)
        decided = {signature: old for signature, old in contested.items() if old}
        if not decided:
            return []
        owners = {signature: self._key(old.text) for signature, old in decided.items()}
        kept = [one for one, old in decided.items() if old.word == KEEP or owners[one] == key]
        staying = kept or [one for one in contested if one not in decided]
        rows = {one.signature: one.row for one in self.groups[key]}
        left = [rows[signature] for signature in staying]
        are_parts = len({row.place.source for row in left}) == len(left)
        if len(left) > 1 and not ((kept or are_parts) and self._can_be_joined(left)):
            return []  # they were asked about again, all together
        leaving = []
        latest = next(iter(decided.values()))
        for one in sorted(self.groups[key], key=lambda one: one.signature):
            if one.signature in contested and one.signature not in staying:
                old = decided.get(one.signature, latest)
                there = owners.get(one.signature) if old.word not in (SKIP, KEEP) else None
                self.groups[key].remove(one)
                self.on_rivals[one] = (old, old.text if there else SKIP)
                if there:
                    leaving.append((one, there))
        if len(kept) > 1:
            self.together.append(
                (latest, [one for one in self.groups[key] if one.signature in kept])
            )
        return leaving

    def _can_be_joined(self, rows: Sequence[Row]) -> bool:
        codes = {code_in(row.paper or "") for row in rows} - {""}
        columns = zip(*(row.answers.on(self.paper.labels) for row in rows), strict=True)
        return len(codes) < 2 and all(sum(map(is_typed, texts)) < 2 for texts in columns)

    def _contested(self, key: str) -> dict[str, Decision | None]:
        """The largest set of the student's rows that was decided on, with any decision on each."""
        student = self.book.class_list.find(key)
        rolls = self.book.class_list.rolls_of(student) if student else [key]
        decisions = [one for one in self.book.decisions.standing(rolls) if one.topic == "script"]
        signatures = sorted({one.signature for one in self.groups[key]}) if decisions else []
        smallest = 2 if len(signatures) <= _MOST_RIVALS else len(signatures)
        for size in range(len(signatures), smallest - 1, -1):
            for some in combinations(signatures, size):
                found = {
                    one: _old(decisions, "script", f"{one} among {list(some)}") for one in some
                }
                if any(found.values()) and self._is_whole_contest(key, some):
                    return found
        return {}

    def _is_whole_contest(self, key: str, signatures: Sequence[str]) -> bool:
        """Whether each other row was a repeat, or a part that fitted any of these."""
        contested = [one.row for one in self.groups[key] if one.signature in signatures]
        others = [one.row for one in self.groups[key] if one.signature not in signatures]

        def meaning(row: Row) -> list[Hashable]:
            cells = self.book.marker.cells(paper, row.answers.on(paper.labels), row.decimal_comma)
            return [meaning_of(cell) if cell.is_attempted else None for cell in cells]

        named = self.book.papers.named(contested[0].paper or "")
        paper = (named and self.book.papers.printed(named.code, 1)) or self.paper
        known = list(map(meaning, contested))
        parts = {repr(meaning(row)): row for row in others if meaning(row) not in known}.values()
        sources = [row.place.source for row in parts]
        return all(
            sources.count(row.place.source) == 1
            and row.place.source != one.place.source
            and self._can_be_joined([row, one])
            for row, one in product(parts, contested)
        )


def _on_doubts(script: Script, first: PrintedPaper) -> Iterator[_Found]:
    digests = _joined_digests(script.parts, first)

    def on_script(*topics: str) -> Decision | None:
        olds = (_old(script.decisions, *pair) for pair in product(topics, digests))
        return next(filter(None, olds), None)

    on_paper = _on_code(script)
    if not (on_paper and on_paper.word == ABSENT):
        on_paper = on_script("fit") or on_paper
    for doubt in script.doubts:
        old, text = None, ""
        if doubt.about in (About.ROW, About.ABSENT):
            # A damaged row that was accepted was not asked about its attendance.
            old = on_script(doubt.about) or on_script("row")
            # Beside a written mark, "AB" was only a doubtful answer.
            if not old and (old := _on_entries(script, first, only="ab")):
                text = ACCEPT
        elif doubt.about is About.ANSWERS:
            old = on_script("answers", "absent", "row")
            if not old and _was_blank_script(script.parts):
                # An empty row was then a blank script, and any decision took it for one.
                old = on_paper or _on_entries(script, first)
                text = ABSENT if old and old.word == ABSENT else ACCEPT
        elif doubt.about in (About.PAPER, About.FIT):
            old = on_paper
        elif doubt.about is About.ANSWER and script.paper:
            old = _on_answer(script, script.paper, doubt.label, doubt.evidence[0].raw)
        if old:
            yield _Found(old, doubt.id, text or old.text)
    if script.paper and on_paper and on_script("fit"):  # which may not be in doubt today
        yield _Found(on_paper, paper_doubt(script, About.PAPER, "", (), None).id, on_paper.text)


def _was_blank_script(parts: Sequence[ScriptPart]) -> bool:
    """Whether that release took these rows for a blank script.

    A row from a file of written marks alone was not.
    """

    def is_of_marks(part: ScriptPart) -> bool:
        return bool(part.row.answers) and all(part.texts[at] is None for at in part.paper.objective)

    return not (any(part.has_work for part in parts) or all(map(is_of_marks, parts)))


def _on_code(script: Script) -> Decision | None:
    """The old decision on a script's paper code.

    It was tied only to the code as typed. The first script to use it takes it for good.
    """
    if any(one.topic == About.PAPER and not is_old(one) for one in script.decisions):
        return None
    code = max(code_in(part.row.paper or "") for part in script.parts)
    is_empty = not any(part.has_work for part in script.parts)
    return _old(script.decisions, "paper", f"{code} empty" if is_empty else code)


def _on_entries(script: Script, first: PrintedPaper, only: str = "") -> Decision | None:
    """Any decision on one of its entries, or on those that say `only`."""
    paper = script.parts[0].paper
    for label, text in zip(first.labels, texts_on(script.parts, first), strict=True):
        raw = (text or "").strip()
        if only in ("", raw.casefold()):
            old = _old(script.decisions, f"Q{label}", f"{paper.code} {raw}")
            if old:
                return old
    return None


def _on_answer(script: Script, paper: PrintedPaper, label: str, raw: str) -> Decision | None:
    if paper.questions[paper.labels.index(label)].edition != 1:
        return None
    return _old(script.decisions, f"Q{label}", f"{paper.code} {raw.strip()}")


def pinned_amendments(folder: Path, exam: Exam) -> bytes | None:
    """amendments.toml with each old block tied to its question's id; None if there is none.

    An old block names its question by its wording, so this must be done before that is corrected.
    """
    changes: dict[int, dict[str, object]] = {}
    old = {at: one for at, one in enumerate(load_amendments(folder)) if not one.question_id}
    papers = Papers(*read_editions(folder, exam)) if old else Papers(exam)
    for at, amendment in old.items():
        try:
            (placed,) = Amended(papers, [amendment]).placed
        except InputError:
            continue  # grading will say what is wrong with it
        changes[at] = {"edition": 1, "question_id": placed.slot_id}
        if amendment.order:
            changes[at] |= {"value": accepted_answer(placed), "order": ""}
    return with_keys_replaced(folder, changes) if changes else None
