"""Typing in answers, marking written ones and settling doubts, as `qgen grade DIR` then sees it."""

import re
import subprocess
import sys
import tomllib
from pathlib import Path
from random import Random

import pytest

import qgen
from qgen.errors import InputError
from qgen.exact import exact_text
from qgen.grading.doubts import About
from qgen.grading.markbook import mark_class
from qgen.grading.reports.tables import marks_rows, review_rows
from qgen.workflows.entering import moving, rescoring, typed_answers, written_marks
from qgen.workflows.entering.entry_files import ChangedElsewhereError, Entries
from qgen.workflows.entering.marking_round import Round, Standing
from qgen.workflows.entering.pile import Pile, Wanted
from qgen.workflows.entering.rescoring import Edit
from qgen.workflows.entering.typed_answers import Progress, progress_of
from qgen.workflows.entering.written_marks import Mark
from qgen.workflows.files import TYPED_ANSWERS, WRITTEN_MARKS
from qgen.workflows.marking import decide, undo_decision
from qgen.workflows.open_exam import OpenExam
from qgen.workflows.question_pages import QuestionPages
from qgen.workflows.settling import case_of, queue_of
from tests.grading.classroom import read_rows, save
from tests.grading.desk import Desk, built, question
from tests.helpers import run, write_spec

ROSTER = "roll,name\nR11,Alpha Pawn\nR12,Beta Rook\nR22,Gamma Rook\n"
SCHEME = 'solution = "Name it (1 mark). Show it (3 marks)."'
NUMBERS = question(10) + question(-20, marks=2)
PLAIN = NUMBERS + question(marks=4, more=SCHEME)
ALIKE = question(10, marks=4) + question(20, marks=4) + question(marks=4)
CHOICE = """
[[question]]
  [[question.part]]
  kind = "custom"
  text = "Five?"
  answer = 5
  [[question.part]]
  kind = "custom"
  text = "Why five?"
  marks = 2
[[question]]
or = true
  [[question.part]]
  kind = "custom"
  text = "Six?"
  answer = 6
  [[question.part]]
  kind = "custom"
  text = "Why six?"
  marks = 2
"""


class Tab:
    """What one start of the app holds. A second one stands for another tab, or a restart."""

    def __init__(self, exam):
        self.exam, self.open, self.entries = exam, OpenExam(exam), Entries(exam)
        self.pages = QuestionPages(exam)

    @property
    def pile(self):
        return Pile(self.open.read_again().book, self.entries)

    def type_in(self, wanted, *texts):
        """The first answers of a script, in printed order. Returns the last."""
        pile = self.pile
        script = pile.in_hand(wanted if isinstance(wanted, Wanted) else Wanted(wanted))
        for place, text in zip(typed_answers.places_to_type(pile, script), texts, strict=False):
            was = typed_answers.answers_of(pile, script)[place].text
            answer = typed_answers.type_answer(pile, script.wanted, place, text, was)
        return answer

    def marked(self, wanted, label="3"):
        pile = self.pile
        script = pile.in_hand(wanted if isinstance(wanted, Wanted) else Wanted(wanted))
        place = script.paper.labels.index(label)
        return written_marks.marked(pile, script, place, self.pages.wording(script.paper))

    def give(self, seen, *ticked, typed="", remark=""):
        mark, wording = (
            Mark(frozenset(ticked), typed, remark),
            self.pages.wording(seen.script.paper),
        )
        pile = self.pile
        script = pile.in_hand(seen.script.wanted)
        return written_marks.give_mark(pile, script, seen.place, mark, seen.version, wording)

    def plan(self, seen, *edits):
        return rescoring.plan_rescoring(self.pile, seen, edits, seen.rubric.version)

    def standings(self):
        return [(stop.student.roll, stop.standing) for stop in Round(self.pile).stops()]

    def totals(self):
        """As the command gives them, from the files alone."""
        run("grade", self.exam, "--marks-only", status=3 if self.pile.book.by_status["held"] else 0)
        rows = read_rows(self.exam / "results" / "marks.csv")
        return " ".join(f"{row['roll']}={row['total'] or row['status']}" for row in rows)


def tab_on(name, spec, roster=ROSTER, **options):
    """A fixture: a tab on a fresh copy of an exam that is built once."""
    originals = []

    @pytest.fixture(name=name)
    def fixture(tmp_path_factory, tmp_path):
        if not originals:
            originals.append(built(tmp_path_factory.mktemp(name), spec, roster, **options))
        return Tab(Desk(originals[0], tmp_path).exam)

    return fixture


_plain, _choice = tab_on("tab", PLAIN), tab_on("choice", CHOICE)
_shuffled = tab_on("shuffled", "shuffle_questions = true\n" + ALIKE, None, sets=6)
_sheets = tab_on(
    "sheets", NUMBERS + question('"1,2"', more='type = "SEQ"', text="In order?"), answer_sheets=True
)


# Typing


def test_the_very_first_answer_and_mark_are_on_disk_at_once(tab):
    tab.type_in("R11", "10")
    tab.give(tab.marked("R11"), 2)
    restarted = Tab(tab.exam)
    assert restarted.marked("R11").saved == "3"
    assert read_rows(tab.exam / TYPED_ANSWERS)[0]["Q1"] == "10"


def test_typed_answers_and_marks_are_graded_by_the_command(tab):
    tab.type_in("R11", "10", "-20")
    tab.type_in("R12", "", "7")
    tab.give(tab.marked("R11"), 1, 2)
    tab.give(tab.marked("R12"), typed="2.5")
    assert tab.totals() == "R11=7 R12=2.5 R22=absent"


def test_a_script_that_was_left_half_typed_is_held(tab):
    tab.type_in("R11", "10")
    tab.give(tab.marked("R11"), typed="0")
    pile = tab.pile
    assert progress_of(pile, pile.owner("R11")) is Progress.UNFINISHED
    assert (len(queue_of(pile.book).untyped), queue_of(pile.book).open) == (1, [])
    assert tab.totals() == "R11=held R12=absent R22=absent"


def test_a_script_of_blanks_gets_zero_and_is_not_absent(tab):
    tab.type_in("R11", "", "")
    tab.give(tab.marked("R11"), typed="-")
    assert tab.totals() == "R11=0 R12=absent R22=absent"


@pytest.mark.parametrize("text", ["?", "=1+1", "-3-4"])
def test_an_unreadable_answer_is_queried_and_can_be_counted_as_wrong(tab, text):
    tab.give(tab.marked("R11"), typed="1")
    answer = tab.type_in("R11", "10", text)
    assert answer.problem
    assert tab.totals().startswith("R11=held")
    pile = tab.pile
    typed_answers.count_as_wrong(tab.open.read_again(), pile, Wanted("R11"), 1, answer.text)
    assert tab.totals().startswith("R11=2 ")


@pytest.mark.parametrize("text", ["-40/2", "=-20", "- 20"])
def test_what_a_spreadsheet_might_run_is_graded_as_it_was_shown(tab, text):
    answer = tab.type_in("R11", "+10", text)
    tab.give(tab.marked("R11"), typed="0", remark="- no rule\n=> no marks")
    assert tab.totals().startswith("R11=held" if answer.problem else "R11=3 ")
    assert tab.pile.book.results[0].submission.comments == {2: "- no rule\n=> no marks"}


@pytest.mark.parametrize("text", ["R12", "r12", "12", "beta", "rook beta"])
def test_a_script_is_found_by_its_roll_or_a_part_of_it_or_of_the_name(tab, text):
    assert tab.pile.look_up(text).student.roll == "R12"


def test_a_script_is_found_by_its_code_and_nothing_is_guessed(tab):
    pile = tab.pile
    assert pile.look_up(pile.papers.own("R22").code.lower()).student.roll == "R22"
    assert [choice.title for choice in pile.look_up("2").choices] == ["R12", "R22"]
    with pytest.raises(InputError, match="No student or paper"):
        pile.look_up("R99")


def test_an_answer_that_was_changed_in_another_tab_is_not_overwritten(tab):
    pile = tab.pile
    Tab(tab.exam).type_in("R11", "10")
    with pytest.raises(ChangedElsewhereError, match='"10"'):
        typed_answers.type_answer(pile, Wanted("R11"), 0, "11", was="?")
    typed_answers.type_answer(pile, Wanted("R11"), 1, "-20", was="?")
    assert [(row["Q1"], row["Q2"]) for row in read_rows(tab.exam / TYPED_ANSWERS)] == [
        ("10", "-20")
    ]


def test_what_a_spreadsheet_added_to_the_file_is_kept(tab):
    tab.type_in("R11", "10", "-20")
    code = tab.pile.papers.own("R11").code
    text = f"\ufeffroll;paper;edition;absent;Q1;Q2;room\r\nR11;{code};1;no;9;-20;B 4\r\n"
    (tab.exam / TYPED_ANSWERS).write_bytes(text.encode())
    tab.type_in("R12", "10")
    rows = read_rows(tab.exam / TYPED_ANSWERS)
    assert [(row["Q1"], row["room"]) for row in rows] == [("9", "B 4"), ("10", "")]


def test_a_file_that_has_lost_a_heading_is_refused_and_left_alone(tab):
    tab.type_in("R11", "10")
    path = save(tab.exam / TYPED_ANSWERS, "roll,Q1,Q2\nR11,10,3\n")
    with pytest.raises(InputError, match="It needs the headings roll, paper"):
        tab.type_in("R12", "10")
    assert path.read_text() == "roll,Q1,Q2\nR11,10,3\n"


KILLED_WHILE_SAVING = """
import os, pathlib, sys
from qgen.storage import writing
from tests.workflows.test_entering import Tab
move = writing._move
writing._move = lambda source, target: (move(source, target), os._exit(9))
Tab(pathlib.Path(sys.argv[1])).type_in("R22", "10")
"""


@pytest.mark.thorough
@pytest.mark.parametrize("goes_on_in_the_app", [True, False])
def test_being_killed_in_the_middle_of_a_save_loses_no_earlier_answer(tab, goes_on_in_the_app):
    tab.type_in("R11", "10", "-20")
    tab.open.graded()
    tab.type_in("R12", "10", "-20")
    command = [sys.executable, "-c", KILLED_WHILE_SAVING, tab.exam]
    assert subprocess.run(command, cwd=Path(__file__).parents[2], check=False).returncode == 9
    assert not (tab.exam / TYPED_ANSWERS).exists()
    if goes_on_in_the_app:
        Tab(tab.exam).type_in("R11", "11")
    assert qgen.grade(tab.exam, [], marks_only=True).absent == ["R22"]


def test_typing_against_another_file_raises_a_doubt(tab):
    answers = save(tab.exam.parent / "form.csv", "roll,Q1,Q2,Q3\nR11,10,5,4\n")
    qgen.grade(tab.exam, answers, marks_only=True)
    tab.type_in("R11", "10", "-20")
    assert tab.totals().startswith("R11=held")


def test_beside_a_scan_only_what_has_no_bubbles_is_typed(sheets):
    pile = sheets.pile
    script = pile.in_hand(Wanted("R11"))
    assert typed_answers.places_to_type(pile, script, expects_scan=True) == [2]
    typed_answers.type_answer(pile, script.wanted, 2, "1 2", "?")
    assert sheets.totals().startswith("R11=held")
    bubbled = save(sheets.exam.parent / "bubbled.csv", "roll,Q1,Q2\nR11,10,-20\n")
    qgen.grade(sheets.exam, bubbled, add=True, marks_only=True)
    assert sheets.totals().startswith("R11=4 ")


# Editions and make-ups


def rebuild(tab, spec):
    home = tab.exam.parent
    qgen.build(
        write_spec(home, spec), tab.exam, roster=home / "roster.csv", solutions=False, force=True
    )


def test_a_rebuild_between_two_sessions_of_typing_moves_no_mark(tab):
    tab.type_in("R11", "10", "-20")
    tab.give(tab.marked("R11"), 1)
    still_open = tab.pile.in_hand(Wanted("R12")).wanted
    rebuild(tab, question(30) + PLAIN)
    assert tab.pile.find(Wanted("R22")).missing == "edition"
    tab.type_in(still_open, "10", "0")
    tab.give(tab.marked("R12"), 2)
    tab.type_in(Wanted("R22", edition=2), "30", "10", "-20")
    tab.give(tab.marked("R22", "4"), 1, 2)
    assert tab.totals() == "R11=4 R12=4 R22=8"


def test_a_mark_out_of_an_earlier_maximum_holds_until_it_is_given_again(tab):
    for roll in ("R11", "R12"):
        tab.type_in(roll, "10", "-20")
        tab.give(tab.marked(roll), typed="4")
    rebuild(tab, NUMBERS + question(marks=8, more=SCHEME))
    assert tab.totals() == "R11=held R12=held R22=absent"
    assert tab.marked("R11").was_out_of == "4"
    tab.give(tab.marked("R11"), typed="8")
    assert tab.totals() == "R11=11 R12=held R22=absent"


def test_correcting_a_questions_words_keeps_its_items_and_ticks(tab):
    tab.give(tab.marked("R11"), 1)
    rebuild(tab, NUMBERS + question(marks=4, more=SCHEME, text="In other words?"))
    assert tab.marked("R11").mark == Mark(frozenset({1}))


@pytest.mark.parametrize(("first", "second"), [(2, 2), (2, 3)])
def test_a_question_that_replaces_another_has_items_of_its_own(tab, first, second):
    tab.give(tab.marked("R11"), 1)
    scheme = f'solution = "Guess ({first} marks). Check ({second} marks)."'
    # Done in two builds, it looks like two corrections and starts no edition.
    rebuild(tab, NUMBERS + question(marks=4, more=SCHEME, text="Something else?"))
    rebuild(tab, NUMBERS + question(marks=first + second, more=scheme, text="Something else?"))
    new = tab.marked("R12")
    items = [(item.text, item.marks) for item in new.rubric.items]
    assert items == [("Guess", first), ("Check", second)]
    assert tab.give(new, new.rubric.items[0].id).saved == str(first)
    assert tab.marked("R11").mark == Mark(typed="1", remark="Name it (+1)")


def test_each_edition_of_a_rewritten_question_keeps_its_own_items(tab):
    tab.give(tab.marked("R11"), 1)
    scheme = 'solution = "Guess (2 marks). Check (2 marks)."'
    rebuild(tab, NUMBERS + question(marks=4, more=scheme, text="Something else?"))
    new = tab.marked(Wanted("R12", edition=2))
    assert [item.text for item in new.rubric.items] == ["Guess", "Check"]
    assert tab.marked("R11").mark == Mark(frozenset({1}))


def test_correcting_a_questions_solution_keeps_its_items_and_ticks(tab):
    tab.give(tab.marked("R11"), 1)
    text = tomllib.loads(PLAIN)["question"][2]["text"]
    rebuild(tab, NUMBERS + question(marks=4, more=SCHEME.replace("Show", "Prove"), text=text))
    assert tab.marked("R11").mark == Mark(frozenset({1}))


def test_a_student_with_a_make_up_is_asked_which_paper(tab):
    tab.type_in("R11", "10", "-20")
    first = tab.pile.papers.own("R12").code
    run("makeup", tab.exam, "R12")
    makeup, query = tab.pile.papers.own("R12").code, tab.pile.find(Wanted("R12"))
    assert [choice.title for choice in query.choices] == [first, makeup]
    tab.type_in(tab.pile.look_up(makeup).wanted, "10", "-20")
    tab.give(tab.marked("R12"), 1)
    assert tab.totals() == "R11=held R12=4 R22=absent"


# The wrong student, or the wrong paper


def test_entries_move_to_the_student_whose_script_it_was(tab):
    tab.type_in("R11", "10", "-20")
    tab.give(tab.marked("R11"), 2)
    tab.type_in("R22", "10", "")
    pile = tab.pile
    source = pile.in_hand(Wanted("R11"))
    with pytest.raises(InputError, match="has entries on paper"):
        moving.move_entries(pile, source, moving.script_meant(pile, source, "R22"))
    moving.move_entries(pile, source, moving.script_meant(pile, source, "R12"))
    assert tab.totals() == "R11=absent R12=6 R22=held"


def test_answers_follow_their_printed_numbers_to_the_right_set(shuffled):
    papers = [shuffled.pile.papers.latest(code) for code in "ABCDEF"]
    by_first = {paper.questions[0].key: paper.code for paper in papers}
    source, target = Wanted("S1", by_first["10 to 10"]), Wanted("S1", by_first["20 to 20"])
    shuffled.type_in(source, "20", "10")
    shuffled.give(shuffled.marked(source), typed="1")
    assert shuffled.totals() == "S1=1"
    pile = shuffled.pile
    moving.move_entries(pile, pile.in_hand(source), pile.in_hand(target))
    assert shuffled.totals() == "S1=9"


def test_on_another_edition_a_mark_never_becomes_an_answer(tab):
    rebuild(tab, NUMBERS + question(4) + question(marks=4, more=SCHEME))
    source, target = Wanted("R11", edition=1), Wanted("R11", edition=2)
    tab.type_in(source, "10", "-20")
    tab.give(tab.marked(source), 1, 2)
    pile = tab.pile
    moving.move_entries(pile, pile.in_hand(source), pile.in_hand(target))
    queue = queue_of(tab.pile.book)
    assert [doubt.label for doubt in (*queue.untyped, *queue.unmarked)] == ["3", "4"]


def test_deleting_the_only_script_leaves_no_result_behind(tab):
    tab.type_in("R11", "10", "-20")
    tab.give(tab.marked("R11"), 1)
    tab.open.graded()
    pile = tab.pile
    moving.delete_entries(pile, pile.in_hand(Wanted("R11")))
    assert not (tab.exam / "results" / "marks.csv").exists()
    assert (tab.open.graded().book.graded, tab.open.problem) == ([], "")


# Written marks


def test_the_scheme_gives_the_items_and_the_ticked_ones_are_the_feedback(tab):
    seen = tab.marked("R11")
    assert [(one.text, one.marks) for one in seen.rubric.items] == [("Name it", 1), ("Show it", 3)]
    tab.type_in("R11", "10", "-20")
    tab.give(seen, 2, remark="Nearly.")
    result = qgen.grade(tab.exam, [], marks_only=True).marking.book.graded[0]
    assert result.submission.comments == {2: "Show it (+3)\nNearly."}


@pytest.mark.thorough
def test_all_of_a_schemes_items_make_full_marks(tmp_path):
    kinds = ("trace", "search-trace")
    spec = "".join(f'[[question]]\nkind = "{kind}"\nlevel = "easy"\nmarks = 7\n' for kind in kinds)
    tab = Tab(built(tmp_path, spec) / "exam")
    for label in "12":
        seen = tab.marked("S1", label)
        assert len(seen.rubric.items) > 1
        assert tab.give(seen, *(item.id for item in seen.rubric.items)).saved == "7"


@pytest.mark.parametrize("typed", ["4.5", "-1", "1/3", "lots", "1,5"])
def test_what_is_no_mark_for_the_question_is_refused(tab, typed):
    with pytest.raises(InputError, match="not a mark from 0 to 4"):
        tab.give(tab.marked("R11"), typed=typed)
    assert not (tab.exam / WRITTEN_MARKS).exists()


def test_a_mark_that_was_changed_in_another_tab_is_not_overwritten(tab):
    seen, other = tab.marked("R11"), Tab(tab.exam)
    other.give(other.marked("R11"), 1)
    with pytest.raises(ChangedElsewhereError):
        tab.give(seen, 2)
    assert tab.marked("R11").saved == "1"


def test_taking_every_tick_away_leaves_the_answer_unmarked(tab):
    tab.type_in("R11", "10", "-20")
    tab.give(tab.give(tab.marked("R11"), 1))
    assert tab.totals().startswith("R11=held")


def test_an_alternative_that_was_not_chosen_is_passed_over_and_can_still_be_marked(choice):
    choice.type_in("R11", "5", "")
    choice.type_in("R12", "", "")
    assert choice.standings()[:4] == [
        ("R11", Standing.UNMARKED),
        ("R11", Standing.NOT_CHOSEN),
        ("R12", Standing.UNMARKED),
        ("R12", Standing.UNMARKED),
    ]
    choice.give(choice.marked("R11", "1b"), typed="0")
    choice.give(choice.marked("R12", "1b"), typed="1")
    assert choice.standings()[3] == ("R12", Standing.UNMARKED)
    assert choice.totals() == "R11=1 R12=1 R22=absent"
    choice.give(choice.marked("R11", "2b"), typed="2")
    assert choice.totals() == "R11=2 R12=1 R22=absent"


def test_an_alternative_that_a_marker_left_blank_is_not_asked_for_again(choice):
    choice.type_in("R11", "", "")
    choice.type_in("R12", "", "")
    blank = save(choice.exam.parent / "marker.csv", "roll,Q1b,Q2b\nR11,1,\n")
    not_theirs = save(choice.exam.parent / "other.csv", "roll,Q1b\nR12,1\n")
    qgen.grade(choice.exam, [blank, not_theirs], add=True, marks_only=True)
    assert [standing for _, standing in choice.standings()[:4]] == [
        *(Standing.ELSEWHERE, Standing.NOT_CHOSEN),
        *(Standing.ELSEWHERE, Standing.UNMARKED),
    ]


def test_a_make_up_that_is_not_sat_leaves_the_first_script_marked(tab):
    tab.type_in("R11", "10", "-20")
    tab.give(tab.marked("R11"), 1)
    assert tab.totals() == "R11=4 R12=absent R22=absent"
    run("makeup", tab.exam, "R11", "--date", "Monday")
    assert tab.standings()[0] == ("R11", Standing.MARKED)
    asked = tab.pile.find(Wanted("R11"))
    assert [one.detail for one in asked.choices] == ["the first sitting", "the make-up of Monday"]


def test_the_end_of_a_roll_is_not_taken_for_a_mark(tab):
    with pytest.raises(InputError, match="looks like a roll"):
        tab.give(tab.marked("R11"), typed="003")
    assert tab.give(tab.marked("R11"), typed="03").saved == "3"


def test_a_round_that_is_kept_follows_what_is_entered(tab):
    pile = tab.pile
    kept = Round(pile)
    assert {stop.standing for stop in kept.stops()} == {Standing.UNMARKED}
    tab.type_in("R11", "10", "-20")
    tab.give(tab.marked("R12"), 1)
    pile.look_again()
    assert [stop.standing for stop in kept.stops()] == ["unmarked", "marked", "no script"]


# Rescoring


@pytest.fixture
def all_marked(tab):
    for roll in ("R11", "R12", "R22"):
        tab.type_in(roll, "10", "")
    tab.give(tab.marked("R11"), 1, 2)
    tab.give(tab.marked("R12"), 1, remark="Short.")
    tab.give(tab.marked("R22"), 1, typed="2")
    return tab


def test_changing_an_item_rescores_those_who_have_it_but_no_typed_mark(all_marked):
    tab = all_marked
    plan = tab.plan(tab.marked("R11"), Edit(1, "Name the rule", "0.5"), Edit(2, "Show it", "3"))
    assert rescoring.rescored_totals(tab.pile.book, tab.entries, plan) == [
        ("5", "4.5"),
        ("2", "1.5"),
    ]
    assert (plan.kept, tab.totals()) == (1, "R11=5 R12=2 R22=3")
    rescoring.rescore(tab.pile, plan)
    assert tab.totals() == "R11=4.5 R12=1.5 R22=3"
    assert read_rows(tab.exam / WRITTEN_MARKS)[1]["comment"] == "Name the rule (+0.5)\nShort."


def test_deleting_a_students_only_item_holds_them_and_gives_no_zero(all_marked):
    tab = all_marked
    rescoring.rescore(tab.pile, tab.plan(tab.marked("R11"), Edit(2, "Show it", "3")))
    assert tab.totals() == "R11=4 R12=held R22=3"


def test_a_mark_stays_between_zero_and_full_marks(tab):
    edits = [Edit(1, "Name it", "2"), Edit(2, "Show it", "3"), Edit(None, "A slip", "−2.5")]
    rescoring.rescore(tab.pile, tab.plan(tab.marked("R11"), *edits))
    saved = [tab.give(tab.marked("R11"), *ticked).saved for ticked in ([1, 2], [1, 3], [2, 3])]
    assert saved == ["4", "0", "0.5"]


def test_a_mark_that_was_corrected_in_the_file_is_not_rescored(all_marked):
    tab, path = all_marked, all_marked.exam / WRITTEN_MARKS
    path.write_text(re.sub(r"(R12,\w+,1,3),1,", r"\1,1.75,", path.read_text()))
    plan = tab.plan(tab.marked("R11"), Edit(1, "Name it", "0"), Edit(2, "Show it", "3"))
    rescoring.rescore(tab.pile, plan)
    assert tab.totals() == "R11=4 R12=2.75 R22=3"


def test_items_that_were_changed_in_another_tab_refuse_an_edit_and_a_tick(all_marked):
    tab, seen = all_marked, all_marked.marked("R11")
    other = Tab(tab.exam)
    rescoring.rescore(other.pile, other.plan(other.marked("R12"), Edit(2, "Show it", "1")))
    with pytest.raises(ChangedElsewhereError):
        rescoring.plan_rescoring(tab.pile, tab.marked("R11"), [], seen.rubric.version)
    with pytest.raises(ChangedElsewhereError):
        tab.give(seen, 2)


@pytest.mark.parametrize("edit", [("", "1"), ("Good", "5"), ("Good", "1/3"), ("x" * 201, "1")])
def test_a_bad_item_is_refused(tab, edit):
    with pytest.raises(InputError, match=r"(?i)say what the item|should be a number up to 4"):
        tab.plan(tab.marked("R11"), Edit(None, *edit))


# Settling

DOUBTFUL = "roll,Q1,Q2,Q3\nR11,3-4,-20,\nR1Z,10,-20,1\nR22,10,5,2\nR22,10,6,2\n"


@pytest.fixture
def doubtful(tab):
    qgen.grade(tab.exam, save(tab.exam.parent / "form.csv", DOUBTFUL), marks_only=True)
    return tab


def test_a_missing_mark_is_not_queued_among_the_doubts(doubtful):
    book = doubtful.pile.book
    queue = queue_of(book)
    assert [doubt.question for doubt in queue.open] == ["roll", "Q1", "script", "script"]
    assert [doubt.question for doubt in queue.unmarked] == ["Q3"]
    assert case_of(book, doubtful.open.memory(), queue.open[2]).differing == {"2"}


@pytest.mark.parametrize("editions", [1, 2])
def test_marking_only_what_a_decision_touches_equals_marking_everyone(doubtful, editions):
    if editions == 2:
        rebuild(doubtful, PLAIN + question(30))
    rng, marking, made, seen = Random(1), doubtful.open.read_again(), [], set()
    for _ in range(40):
        if made and (rng.random() < 0.4 or not marking.doubts()):
            marking = undo_decision(marking, made.pop())
        else:
            doubt = rng.choice(marking.doubts())
            marking = decide(marking, doubt.id, rng.choice(doubt.options).decision)
            made.append(doubt.id)
            seen.add(doubt.about)
        book = marking.book
        afresh = mark_class(book.marker, book.intake, book.amendments, book.decisions)
        assert list(marks_rows(book)) == list(marks_rows(afresh))
        assert list(review_rows(book)) == list(review_rows(afresh))
    assert seen >= {About.ROLL, About.SCRIPT, About.ANSWER}


def test_an_open_exam_follows_its_files_and_the_commands(doubtful):
    tab, form = doubtful, doubtful.exam.parent / "form.csv"
    tab.open.graded()
    save(form, "roll,Q1,Q2,Q3\nR11,10,-20,1\n")
    assert tab.open.graded().book.totals == {"R11": 4}
    run("amend", tab.exam, "-q", 1, "--drop", "--reason", "A misprint")
    assert exact_text(tab.open.graded().book.totals["R11"]) == "3"
    assert read_rows(tab.exam / "results" / "marks.csv")[0]["total"] == "3"


def test_a_statement_goes_once_a_mark_has_changed(all_marked):
    tab = all_marked
    qgen.grade(tab.exam, [])
    tab.open.graded()
    assert tab.open.has_reports
    tab.give(tab.marked("R12"), 2)
    tab.open.graded()
    assert not tab.open.has_reports
