"""Random histories of building, renaming, files, decisions and amendments, against a model."""

import re
import shutil
import tempfile
from fractions import Fraction
from pathlib import Path

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    precondition,
    rule,
    run_state_machine_as_test,
)

import qgen
from qgen.exam.record import RECORD, record_parts
from qgen.workflows import build, reissue
from qgen.workflows.amend import Proposal, amend
from qgen.workflows.makeup import makeup
from qgen.workflows.marking import decide
from qgen.workflows.printing import Printout
from tests.grading import model_class as model
from tests.grading.classroom import read_rows, save
from tests.grading.model_class import CHOICE, ESSAY, FRUIT, TREES, Pupil, Script
from tests.helpers import record

WRONG = 9001  # no tree has such a leaf
OBJECTIVE = (*TREES, CHOICE)
COLUMNS = ["Q1", "Q2", "Q3", "Q4"]
anybody = st.integers(0, 20)
performances = st.tuples(
    st.lists(st.sampled_from(["right", "right", "wrong", "blank"]), min_size=3, max_size=3),
    st.sampled_from(FRUIT),
    st.integers(0, 4),
)
MISHAPS = ["mistyped roll", "unclear answer", "second script", "called absent", "wrong code"]


class History(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.home = Path(tempfile.mkdtemp())
        self.folder = self.home / "exam"
        self.exam, self.rulings = model.Exam(), model.Rulings()
        self.pupils = [Pupil(f"10{n}", f"Pawn {name}") for n, name in enumerate("WXYZ")]
        self.rows = {}  # the pupil behind each row of each file, and whether it tells the truth
        self.is_clean = True
        self.graded = None

    def teardown(self):
        shutil.rmtree(self.home)

    def build(self, **options):
        spec = save(self.home / "exam.toml", self.exam.spec())
        qgen.build(spec, self.folder, seed=1, force=True, **options)

    def pupil(self, number, is_wanted=lambda pupil: True):
        wanted = list(filter(is_wanted, self.pupils))
        return wanted[number % len(wanted)] if wanted else None

    # The exam

    @initialize(first=st.lists(performances, min_size=2, max_size=2))
    def set_the_exam(self, first):
        rows = [[pupil.roll, pupil.name] for pupil in self.pupils]
        self.build(roster=save(self.home / "roster.csv", [["roll", "name"], *rows]), spares=1)
        for pupil, performance in zip(self.pupils, first, strict=False):
            self.sit(pupil, performance, on_spare=False)

    @rule(slot=st.sampled_from(TREES))
    def redraw(self, slot):
        self.exam.redraws[slot] += 1
        self.is_clean &= not any(pupil.is_handed_in for pupil in self.pupils)
        self.build()
        self.grade()

    @rule(fruit=st.sampled_from(FRUIT), more=st.integers(0, 1))
    def correct_a_key(self, fruit, more):
        self.exam.fruit = fruit
        self.exam.choice_marks += more
        self.build()
        self.grade()

    @rule(who=anybody)
    def rename(self, who):
        pupil = self.pupil(who)
        reissue.rename(self.folder, pupil.roll, f"{pupil.roll}7")
        pupil.roll += "7"
        self.grade()

    @precondition(lambda self: len(self.pupils) < 6)
    @rule()
    def add(self):
        pupil = Pupil(f"20{len(self.pupils)}", f"Rook {len(self.pupils)}")
        reissue.add_student(self.folder, pupil.roll, pupil.name)
        self.pupils.append(pupil)
        self.grade()

    @rule(who=anybody)
    def set_a_makeup(self, who):
        if pupil := self.pupil(who, lambda pupil: not (pupil.script or pupil.has_makeup)):
            makeup(self.folder, [pupil.roll])
            pupil.has_makeup = True

    # The students

    def sit(self, pupil, performance, on_spare):
        outcomes, fruit, essay = performance
        stored = record(self.folder)
        roll = None if on_spare and not pupil.has_makeup else pupil.roll
        (paper,) = [paper for paper in stored["papers"] if paper["roll"] == roll]
        questions = {question["slot"]: question for question in paper["questions"]}
        redraws = dict(self.exam.redraws)
        script = Script(
            paper["code"], stored["edition"], redraws, questions, {CHOICE: fruit}, essay
        )
        for slot, outcome in zip(TREES, outcomes, strict=True):
            script.answers[slot] = {"right": script.right_number(slot), "wrong": WRONG}.get(outcome)
        pupil.script = script

    @rule(who=anybody, performance=performances, on_spare=st.booleans())
    def sit_the_exam(self, who, performance, on_spare):
        if pupil := self.pupil(who, lambda pupil: not pupil.script):
            is_spare_free = all(one.script is None or self.has_own(one) for one in self.pupils)
            self.sit(pupil, performance, on_spare and is_spare_free)

    def has_own(self, pupil):
        papers = record(self.folder)["papers"]
        return any(one["roll"] and one["code"] == pupil.script.code for one in papers)

    # The files

    def add_file(self, header, rows, **flags):
        """`rows` are each a pupil, whether the row is true, and its cells."""
        name = f"file{len(self.rows)}.csv"
        self.rows[name] = {at: row[:2] for at, row in enumerate(rows, start=2)}
        self.grade(save(self.home / name, [header, *(cells for _, _, cells in rows)]), **flags)

    def cells(self, pupil):
        script = pupil.script
        by_label = {f"Q{script.label(slot)}": script.typed(slot) for slot in OBJECTIVE}
        return [pupil.roll, script.code, script.edition, "", *map(by_label.get, COLUMNS)]

    @precondition(lambda self: any(one.script and not one.is_handed_in for one in self.pupils))
    @rule(
        with_marks=st.booleans(),
        with_codes=st.booleans(),
        mishap=st.sampled_from([None, None, None, *MISHAPS]),
    )
    def hand_in(self, with_marks, with_codes, mishap):
        pupils = [one for one in self.pupils if one.script and not one.is_handed_in]
        edition = record(self.folder)["edition"]
        rows = []
        for pupil in pupils:
            cells = self.cells(pupil)
            if not with_codes and self.has_own(pupil) and not pupil.has_makeup:
                cells[1] = ""
            if edition == 1:
                cells[2] = ""
            if with_marks:
                cells.append(pupil.script.essay)
            rows.append((pupil, True, cells))
            pupil.is_handed_in = True
            pupil.is_marked |= with_marks
        self.spoil(rows, mishap)
        marks = ["Q5"] if with_marks else []
        self.add_file(["roll", "paper", "edition", "absent", *COLUMNS, *marks], rows)

    def spoil(self, rows, mishap):
        pupil, _, cells = rows[0]
        at = 3 + int(pupil.script.label(TREES[0]))
        self.is_clean &= mishap is None
        if mishap == "mistyped roll":
            cells[0] = f"9{len(self.rows)}9"
        elif mishap == "unclear answer":
            cells[at] = f"{pupil.script.right_number(TREES[0])} or {WRONG}"
        elif mishap == "second script":
            rows.append((pupil, False, [*cells[:at], "77", *cells[at + 1 :]]))
        elif mishap == "called absent":
            cells[3] = "yes"
        elif mishap == "wrong code":
            cells[1] = "ZZ" if len(rows) < 3 else cells[1]

    @precondition(lambda self: self.rows)
    @rule(who=anybody, as_entry_sheet=st.booleans())
    def mark_essays(self, who, as_entry_sheet):
        """The sheet lists everybody, and the marker fills in all of some rows."""
        left_out, rows = self.pupil(who), []
        columns = COLUMNS if as_entry_sheet else []
        for pupil in self.pupils:
            is_marked = pupil.script and pupil is not left_out
            mark = pupil.script.essay if is_marked else ""
            rows.append((pupil, True, [pupil.roll, pupil.name, *[""] * len(columns), mark]))
            pupil.is_marked |= bool(is_marked)
        self.add_file(["roll", "name", *columns, "Q5"], rows)

    @precondition(lambda self: self.rows)
    @rule(which=anybody)
    def lose_an_original(self, which):
        (self.home / list(self.rows)[which % len(self.rows)]).unlink(missing_ok=True)
        self.grade()

    # The teacher

    def truth_about(self, doubt):
        """None where the teacher cannot know yet."""
        place = doubt.evidence[0].place
        pupil, is_true = self.rows[place.file][place.row]
        script = pupil.script
        if doubt.about == "answer":
            (slot,) = [one for one in script.questions if script.label(one) == doubt.label]
            if slot == ESSAY:
                return None
            return script.typed(slot) or "blank"
        truths = {
            "roll": pupil.roll,
            "script": "keep" if is_true else "skip",
            "absent": "accept",
            "paper": script.code,
            "fit": script.code,
            "sitting": script.code,
            "edition": str(script.edition),
            "answers": None,
            "amendment": f"Q{script.label(CHOICE)}",  # the one question whose marks change
        }
        return truths[doubt.about]

    @precondition(lambda self: self.graded and self.graded.held)
    @rule(in_the_file=st.booleans())
    def settle(self, in_the_file):
        for _ in range(8):
            marking = self.graded.marking
            truths = {one.id: self.truth_about(one) for one in marking.doubts()}
            truths = {name: truth for name, truth in truths.items() if truth}
            if not truths:
                break
            if in_the_file:
                review = self.folder / "results" / "review.csv"
                rows = [row | {"decision": truths.get(row["id"], "")} for row in read_rows(review)]
                save(review, [list(rows[0]), *(row.values() for row in rows)])
            else:
                decide(marking, *next(iter(truths.items())))
            self.grade()
        else:
            return
        complete = [one.roll for one in self.pupils if one.is_handed_in and one.is_marked]
        assert set(complete) <= set(self.graded.totals)

    @precondition(lambda self: self.graded and self.graded.totals)
    @rule(
        who=anybody,
        slot=st.sampled_from([*OBJECTIVE, ESSAY]),
        action=st.sampled_from(["drop", "marks-to-all", "accept", "set-mark"]),
    )
    def amend(self, who, slot, action):
        pupil = self.pupil(who, lambda pupil: pupil.roll in self.graded.totals)
        script, value = pupil.script, ""
        draw = model.draw_of(script, slot)
        if action == "drop":
            self.rulings.dropped.add(draw)
        elif action == "marks-to-all":
            self.rulings.to_all.add(draw)
            for other in self.pupils:
                if other.script and model.draw_of(other.script, slot) == draw:
                    other.script.set_marks.pop(slot, None)
        elif action == "set-mark":
            value, script.set_marks[slot] = "1/2", Fraction(1, 2)
        elif slot in TREES:
            value = str(WRONG)
            script.accepted.add((slot, WRONG))
        else:
            return
        amend(self.folder, Proposal(action, script.label(slot), "why", value, pupil.roll))
        self.grade()

    # What must hold after every run

    def grade(self, *files):
        if self.rows:
            self.graded = qgen.grade(self.folder, files, add=bool(files), marks_only=True)
            self.check_totals()
            self.check_rows()

    def check_totals(self):
        graded = self.graded
        has_strays = not set(graded.held) <= {pupil.roll for pupil in self.pupils}
        assert set(graded.totals) <= {pupil.roll for pupil in self.pupils}
        for pupil in self.pupils:
            if pupil.roll in graded.totals:
                assert pupil.is_handed_in
                assert graded.totals[pupil.roll] == model.total(
                    pupil.script, self.exam, self.rulings
                )
            elif pupil.roll in graded.held:
                assert pupil.is_handed_in or pupil.is_marked
                assert not (self.is_clean and pupil.is_handed_in and pupil.is_marked)
            else:
                assert pupil.roll in graded.absent
                assert not pupil.is_marked or has_strays
                assert not pupil.is_handed_in or has_strays

    def check_rows(self):
        book = self.graded.marking.book
        places = [part.row.place for result in book.results for part in result.script.parts]
        places += [one.row.place for one in book.set_aside]
        given = [(name, number) for name, rows in self.rows.items() for number in rows]
        assert sorted((place.file, place.row) for place in places) == sorted(given)
        named = set(re.findall(r"(file\d+\.csv), row (\d+)", " ".join(self.graded.notices)))
        for row, reason in book.set_aside:
            assert (row.place.file, str(row.place.row)) in named or reason == "it is empty"


@pytest.fixture
def unprinted(monkeypatch):
    """Only the record matters here, and printing would take most of the time."""

    def write_record(exam, assets, stage, run, progress):
        stage.write(RECORD, record_parts(exam))
        return Printout([1] * len(exam.papers), 0, [])

    for module in (build, reissue):
        monkeypatch.setattr(module, "print_exam", write_record)
    monkeypatch.setattr(build, "build_notices", lambda *_: [])


@pytest.mark.thorough
def test_every_student_has_the_models_total_or_is_held(unprinted):
    run_state_machine_as_test(History, settings=settings(max_examples=150, stateful_step_count=25))
