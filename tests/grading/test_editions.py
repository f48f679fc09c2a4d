"""A script is marked on the edition that it answers, or held."""

from random import Random

import pytest

from qgen import InputError
from qgen.exam.record import load_exam
from qgen.grading.matching.group_fit import Lead, clear_groups, lead_of
from qgen.grading.simulation import simulated_answers
from qgen.workflows.makeup import makeup
from tests.grading.classroom import keys, save
from tests.grading.desk import Desk, built, copying_questions, question
from tests.helpers import pdf_text, run

TREE = '[[question]]\nkind = "root-value"\ntree = {{ branching = 2, depth = 2, values = "{}" }}\n'
FIXED = "".join(question(n) for n in range(1, 5))
HEADER = "roll,Q1,Q2,Q3,Q4,Q5\n"


@pytest.fixture(scope="module")
def redrawn(tmp_path_factory):
    """Five questions, of which the first was drawn again. The others' keys are 1 to 4."""
    folder = built(tmp_path_factory.mktemp("redrawn"), TREE.format("100..199") + FIXED)
    old = keys(folder / "exam")[0]
    built(folder, TREE.format("200..299") + FIXED, force=True)
    return folder, old, keys(folder / "exam")[0]


@pytest.fixture
def desk(redrawn, tmp_path):
    desk = Desk(redrawn[0], tmp_path)
    desk.old, desk.new = redrawn[1:]
    return desk


def rows(firsts, rest="1,2,3,9", start=1):
    return "".join(f"{roll},{first},{rest}\n" for roll, first in enumerate(firsts, start))


def test_a_lone_perfect_script_of_the_earlier_edition_is_held(desk):
    assert desk.grade(HEADER + rows([desk.old], "1,2,3,4")) == "1=held"
    (doubt,) = desk.marking.doubts()
    assert doubt.options == (("2", "scores 4"), ("1", "scores 5"))
    assert desk.decide("edition", "1") == "1=5"
    assert desk.decide("edition", "2") == "1=4"


def test_a_decided_edition_stays_when_the_evidence_for_it_has_gone(desk):
    unclear = f"1,{desk.old},1,2,3,4 or 5\n"
    assert desk.grade(HEADER + unclear + rows([desk.old] * 3, start=2)).startswith("1=held")
    desk.decide("edition", "1")
    assert desk.decide("Q5", "4").startswith("1=5")
    assert desk.grade(HEADER + unclear + rows([desk.new] * 9, start=2)).startswith("1=5")


def test_a_row_that_names_an_edition_which_never_was_is_held(tmp_path):
    desk = Desk(built(tmp_path / "made", question(3)), tmp_path)
    assert desk.grade("roll,edition,Q1\n1,2,3\n2,,3") == "1=held 2=1"


def test_a_script_that_is_perfect_only_on_the_earlier_edition_is_held_on_one_letter(tmp_path):
    spec = question(more='options = ["x", "y"]\nanswer = "A"', text="Which?")
    desk = Desk(built(tmp_path / "made", spec), tmp_path)
    desk.rebuild('"y"]\nanswer = "A"', '"y", "z"]\nanswer = "B"')
    assert (desk.grade("roll,Q1\n1,A"), desk.open) == ("1=held", ["edition"])


def test_a_class_is_held_whole_and_one_flag_settles_it_for_good(desk):
    answers = save(desk.home / "a.csv", HEADER + rows([desk.old] * 3 + [0, ""]))
    said = run("grade", desk.exam, answers, "--marks-only", status=3).stdout
    assert "5 held" in said
    assert "--edition 1" in said
    assert desk.grade(edition=1) == desk.grade() == "1=4 2=4 3=4 4=3 5=3"
    assert desk.grade(edition=2) == "1=held 2=held 3=held 4=held 5=held"
    with pytest.raises(InputError, match="no edition 3"):
        desk.grade(edition=3)


def test_deciding_some_of_a_class_does_not_release_the_rest(desk):
    desk.grade(HEADER + rows([desk.old] * 3 + [0]))
    for _ in range(3):
        desk.decide("edition", "1")
    assert desk.marks == "1=4 2=4 3=4 4=held"


def test_a_late_script_of_a_class_that_sat_an_earlier_edition_is_held(desk):
    desk.grade(HEADER + rows([0, 0]), edition=1)
    assert desk.add("late.csv", HEADER + rows([0], start=3)) == "1=3 2=3 3=held"


def test_a_class_that_sat_the_latest_is_not_held_for_a_coincidence(desk):
    marks = desk.grade(HEADER + rows([desk.new] * 9 + [desk.old, 0], "1,2,3,4"))
    assert "held" not in marks
    assert "marked on the latest, 2" in desk.notices


def test_one_file_of_the_earlier_edition_is_held_alone(desk):
    marks = desk.grade(HEADER + rows([desk.new] * 6), HEADER + rows([desk.old] * 3 + [0], start=7))
    assert marks.endswith("6=4 7=held 8=held 9=held 10=held")


def test_so_is_one_section(desk):
    listed = "roll,section\n" + "".join(f"{roll},{'XY'[roll > 6]}\n" for roll in range(1, 11))
    roster = save(desk.home / "class.csv", listed)
    marks = desk.grade(HEADER + rows([desk.new] * 6 + [desk.old] * 3 + [0]), roster=roster)
    assert marks.endswith("6=4 7=held 8=held 9=held 10=held")


@pytest.mark.parametrize(("said", "other"), [(1, 2), (2, 1)])
def test_so_is_a_second_pile_that_was_typed_under_the_edition_of_the_first(desk, said, other):
    key = {1: desk.old, 2: desk.new}
    piles = rows([key[said]] * 12 + [key[other]] * 3 + [0] + [key[other]] * 3 + [key[said]] * 4)
    stated = "".join(f"{said},{row}\n" for row in piles.splitlines())
    expected = [f"{roll}={'held' if 13 <= roll <= 19 else 4}" for roll in range(1, 24)]
    assert desk.grade(f"edition,{HEADER}{stated}").split() == expected
    assert desk.grade(HEADER + piles, edition=said).split() == expected
    assert "13=4 14=held" in desk.decide("edition", str(other))


@pytest.mark.parametrize("has_parts", [False, True])
def test_answers_to_a_question_that_was_typed_over_keep_its_key(tmp_path, has_parts):
    spec = question(5, text="What is 2 + 3?")
    if has_parts:
        part = question(5, text="Add them.").replace("question", "question.part")
        spec = f'[[question]]\ntext = "Take 2 and 3."\n{part}'
    desk = Desk(built(tmp_path / "made", spec), tmp_path)
    answers = f"roll,Q1{'a' if has_parts else ''}\n1,5\n2,6"
    assert desk.grade(answers) == "1=1 2=0"
    save(desk.home / "exam.toml", spec.replace("answer = 5", "answer = 6"))
    assert "is a new question" in desk.rebuild(" 3", " 4").notices[0]
    assert desk.grade() == "1=held 2=held"
    assert desk.grade(edition=1) == "1=1 2=0"
    assert desk.grade(edition=2) == "1=0 2=1"


SURE = "Which of these searches is sure to find a cheapest path?"
SEARCHES = '["Uniform-cost search", "Depth-first search", "Greedy search"]'


@pytest.mark.parametrize(
    ("old", "new", "edition"),
    [
        ("searches", "searchs", 1),
        ("Greedy search", "Greedy best-first search", 1),
        (SURE, "Which one keeps only a single path in memory?", 2),
        (SEARCHES, '["Minimax", "Iterative deepening", "Hill climbing"]', 2),
        ("a cheapest path", "a cheapest path in 3 steps", 2),
    ],
)
def test_a_new_key_makes_a_new_question_only_beside_a_rewriting(tmp_path, old, new, edition):
    spec = f'[[question]]\nkind = "custom"\ntext = "{SURE}"\noptions = {SEARCHES}\nanswer = "A"\n'
    folder = built(tmp_path, spec)
    built(folder, spec.replace(old, new).replace('"A"', '"B"'), force=True)
    assert load_exam(folder / "exam").edition == edition


def test_a_rewriting_that_keeps_the_key_is_a_correction(tmp_path):
    folder = built(tmp_path, question(5, text="What is 2 + 3?"))
    built(folder, question(5, text="Add 1 to 4."), force=True)
    assert load_exam(folder / "exam").edition == 1


@pytest.mark.parametrize(
    ("guide", "new_guide", "new_text", "edition"),
    [
        ("", "", "Describe iterative deepening.", 2),
        ("State it.", "Repeat DFS.", "Describe iterative deepening.", 2),
        ("State it.", "State it.", "What lies past the horizon?", 1),
        ("", "State it.", "Explain the horizon effect briefly.", 1),
    ],
)
def test_a_rewritten_written_question_is_new_unless_its_guide_stays(
    tmp_path, guide, new_guide, new_text, edition
):
    old = question(more=f'solution = "{guide}"', text="Explain the horizon effect.")
    folder = built(tmp_path, old)
    built(folder, question(more=f'solution = "{new_guide}"', text=new_text), force=True)
    assert load_exam(folder / "exam").edition == edition


def test_no_edition_is_amended_on_a_guess_while_the_class_is_held(desk):
    assert desk.grade(HEADER + rows([desk.old] * 4 + [0])).count("held") == 5
    with pytest.raises(InputError, match="Question 1 differs between editions"):
        desk.amend("marks-to-all", "1")
    desk.amend("marks-to-all", "5")
    desk.amend("marks-to-all", "1", edition=1)
    assert desk.grade(edition=1) == "1=5 2=5 3=5 4=5 5=5"


def test_a_class_that_is_held_against_its_stated_edition_is_not_told_to_state_it_again(desk):
    answers = save(desk.home / "a.csv", HEADER + rows([desk.new] * 5))
    said = run("grade", desk.exam, answers, "--edition", 1, "--marks-only", status=3).stdout
    assert "write its number as the decision" in said
    assert "--edition 2" in said
    assert "--edition 1" not in said


def test_a_column_outranks_the_flag_and_must_agree_between_files(desk):
    stated = f"edition,{HEADER}1,{rows([desk.old])}2,{rows([desk.new], start=2)}"
    assert desk.grade(stated) == desk.grade(stated, edition=2) == "1=4 2=4"
    assert [row["edition"] for row in desk.rows()] == ["1", "2"]
    assert desk.grade(stated, "edition,roll,Q2\n2,1,1") == "1=held 2=4"
    assert desk.grade(stated, "edition,roll,Q2\n2,1,") == "1=4 2=4"
    assert desk.grade(stated, f"edition,{HEADER}2,{rows([desk.old])}") == "1=held 2=4"


def test_a_file_that_was_graded_before_a_redraw_is_held_however_weak(desk):
    assert desk.grade(HEADER + rows([0], "9,9,9,9")) == "1=0"
    desk.rebuild("200..299", "300..399")
    assert desk.grade() == "1=held"
    save(desk.home / "a.csv", HEADER + rows([0], "1,9,9,9"))  # a slip in it is corrected
    assert desk.grade() == "1=held"
    assert desk.grade(edition=2) == "1=1"


def test_a_corrected_copy_of_a_file_of_an_earlier_edition_is_held_until_its_own_is_given(desk):
    assert desk.grade(HEADER + rows([0, 0, 0]), edition=1) == "1=3 2=3 3=3"
    copy = HEADER + rows([0, 0]) + rows([0], "1,2,3,4", start=3)
    assert desk.add("copy.csv", copy, forget=["a.csv"]) == "1=held 2=held 3=held"
    assert "an earlier copy, was graded as edition 1" in desk.graded.doubts[0]
    assert desk.grade(edition=1) == "1=3 2=3 3=4"
    assert desk.grade(HEADER + rows([desk.new] * 3)) == "1=4 2=4 3=4"


def test_a_corrected_key_starts_no_edition_and_reaches_the_earlier_one(desk):
    desk.grade(HEADER + rows([desk.old]), edition=1)
    desk.rebuild("answer = 4", "answer = 9")
    assert desk.grade() == "1=5"


def test_a_decision_on_an_answer_is_tied_to_its_question(desk):
    desk.grade(HEADER + "1,?,?,2,3,4", edition=1)
    desk.decide("Q1", desk.old)
    assert desk.decide("Q2", "1") == "1=5"
    desk.rebuild("Question 1 ", "Question one ")
    assert desk.grade() == "1=5"
    assert (desk.grade(edition=2), desk.open) == ("1=held", ["Q1"])


def test_editions_with_other_questions_have_their_own_maximum(desk):
    desk.rebuild(question(1), "")
    answers = f"edition,{HEADER}2,1,{desk.new},1,2,3,4\n3,2,{desk.new},2,3,4,\n3,3,0,2,3,4,"
    assert desk.grade(answers, marks_only=False) == "1=5 2=4 3=3"
    first, second, _ = desk.rows()
    assert (first["maximum"], first["Q2 (edition 2)"]) == ("5", "1")
    assert (second["maximum"], second["Q2 (edition 2)"]) == ("4", "")
    assert [row["Examination"] for row in desk.rows("gradebook-moodle.csv")] == ["4", "4", "3"]
    assert "1 of the totals are out of 5" in desk.notices
    assert "5 out of 5" in pdf_text(desk.exam / "results" / "feedback" / "1.pdf")
    assert desk.grade(f"edition,{HEADER}3,1,{desk.new},1,2,3,4") == "1=held"
    assert desk.open == ["edition"]
    desk.decide("edition", "3")
    assert desk.open == ["row"]
    assert desk.grade(f"edition,{HEADER}3,1,{desk.new},2,3,4,-") == "1=4"


@pytest.mark.parametrize("change", ["added", "removed"])
def test_a_question_that_only_one_edition_has_is_evidence(tmp_path, change):
    short, long = FIXED, FIXED + question(5)
    first, second = (short, long) if change == "added" else (long, short)
    desk = Desk(built(built(tmp_path / "made", first), second, force=True), tmp_path)
    desk.grade(HEADER + rows([1] * 3, "2,3,9," if change == "added" else "2,3,9,5"))
    assert desk.open == ["edition"] * 3


def test_an_amendment_is_numbered_by_the_edition_that_was_sat(desk):
    desk.rebuild(question(1), "")
    desk.grade(HEADER + f"1,{desk.new},9,9,9,9", edition=2)
    with pytest.raises(InputError, match="--edition"):
        desk.amend("marks-to-all", "2")
    assert list(map(str, desk.amend("marks-to-all", "2", edition=2).changes)) == ["1: 1 -> 2"]


def test_simulated_classes_are_held_on_the_earlier_edition_and_only_there(tmp_path):
    spec = '[[question]]\nkind = "root-value"\nlevel = "easy"\ncount = 6\nredraw = {}\n'
    folder = built(tmp_path / "made", spec.format(0), sets=4)
    papers = [load_exam(folder / "exam").papers]
    papers.append(load_exam(built(folder, spec.format([1] + [0] * 5), force=True) / "exam").papers)
    desk, rng = Desk(folder, tmp_path), Random(1)
    for sat, held in zip(papers * 5, [32, 0] * 5, strict=True):
        answers = [
            [roll, paper.code, *simulated_answers(paper, rng, None, rng.random() * 0.6)]
            for roll, paper in enumerate(sat * 8, start=1)
        ]
        desk.grade([["roll", "paper", *(f"Q{n}" for n in range(1, 7))], *answers])
        assert desk.open.count("edition") == held


VARIED = copying_questions([100, 200, 300])
CLASS = "roll\n" + "".join(f"{roll}\n" for roll in range(1, 9))


def weak_class(exam, right=1):
    """Rows with no paper code. Each student gets only so many questions right."""
    papers = len(load_exam(exam).papers)
    rows = ["roll,Q1,Q2,Q3"]
    for roll in range(1, 9):
        answers = [*keys(exam, (roll - 1) % papers)[:right], "0", "0"]
        rows.append(",".join([str(roll), *answers[:3]]))
    return "\n".join(rows)


# Nothing says which of four sets a student had, so it takes more answers to show that they had one.
@pytest.mark.parametrize(("first", "right"), [("roster", 1), ("one set", 1), ("four sets", 2)])
def test_a_weak_class_is_held_if_a_rebuild_dealt_it_other_papers(tmp_path, first, right):
    roster = save(tmp_path / "class.csv", CLASS)
    ways = {"roster": {"roster": roster}, "one set": {"sets": 1}, "four sets": {"sets": 4}}
    desk = Desk(built(tmp_path / "made", VARIED), tmp_path)
    desk.rebuild("", "", **ways[first])
    sat_before = weak_class(desk.exam, right)
    rebuilt = desk.rebuild("", "", **ways["one set" if first != "one set" else "roster"])
    assert "no longer handed out" in " ".join(rebuilt.notices)
    assert desk.grade(sat_before).count("=held") == 8
    assert "earlier build" in desk.graded.doubts[0]
    assert desk.grade(weak_class(desk.exam)).count("=1") == 8
    if first != "four sets":
        desk.rebuild("", "", **ways[first])
        assert desk.grade(sat_before).count("=1") == 8


@pytest.fixture(scope="module")
def _once_in_sets(tmp_path_factory):
    """Built in four sets, whose keys are returned too, and then for a roster."""
    folder = built(tmp_path_factory.mktemp("retired"), VARIED, sets=4)
    answers = [",".join(keys(folder / "exam", at)) for at in range(4)]
    return built(folder, VARIED, CLASS, force=True), answers


@pytest.fixture
def once_in_sets(_once_in_sets, tmp_path):
    desk = Desk(_once_in_sets[0], tmp_path)
    desk.set_keys = _once_in_sets[1]
    return desk


def test_a_lone_script_that_is_perfect_on_one_retired_set_is_held_until_decided(once_in_sets):
    desk = once_in_sets
    assert desk.grade(f"roll,Q1,Q2,Q3\n1,{desk.set_keys[2]}").startswith("1=held")
    assert "and it fits the papers of an earlier build" in desk.graded.doubts[0]
    assert desk.decide("fit", "C").startswith("1=3")
    assert desk.decide("paper", load_exam(desk.exam).papers[0].code).startswith("1=0")
    assert desk.decide("paper", "absent").startswith("1=absent")


def test_a_named_paper_is_not_weighed_against_retired_ones_unless_its_row_is_empty(once_in_sets):
    desk, papers = once_in_sets, load_exam(once_in_sets.exam).papers
    answers = weak_class(desk.exam).splitlines()
    in_part = [f"{roll},{desk.set_keys[roll % 4].rsplit(',', 1)[0]},0" for roll in range(1, 9)]
    codes = ["paper", *(paper.code for paper in papers)]
    unnamed = [answers[0], *in_part]
    named = "\n".join(f"{code},{row}" for code, row in zip(codes, unnamed, strict=True))
    desk.grade("\n".join(unnamed), named)
    assert desk.open == ["exam"]
    untouched = [f"{code},{roll},,," for roll, code in enumerate(codes[1:], start=1)]
    desk.grade("\n".join(unnamed), "\n".join(["paper,roll,Q1,Q2,Q3", *untouched]))
    assert desk.open == ["fit"] * 8


def test_a_makeups_row_is_not_weighed_against_retired_papers(once_in_sets):
    desk = once_in_sets
    makeup(desk.exam, ["1"])
    assert desk.grade(f"roll,Q1,Q2,Q3\n1,{','.join(keys(desk.exam))}").startswith("1=3")


def test_a_set_that_is_still_handed_out_was_one_of_the_earlier_ones_too(tmp_path):
    desk = Desk(built(tmp_path / "made", VARIED, sets=2), tmp_path)
    both_sets = weak_class(desk.exam, right=3)
    desk.rebuild("", "", sets=1)
    assert desk.grade(both_sets).count("=held") == 8
    assert desk.grade(weak_class(desk.exam, right=2)).count("=2") == 8


def test_being_perfect_counts_only_on_the_earlier_paper_and_for_a_whole_file(desk):
    desk.grade(HEADER + rows([desk.new] * 2, "1,2,3,4"), HEADER + rows([desk.new], start=3))
    book = desk.marking.book
    first, second, late = scripts = [result.script for result in book.results]
    assert lead_of(first, [first.paper], book.marker) == (0, False)
    one_letter = Lead(1, is_only_perfect=True)
    leads = {id(first): one_letter, id(second): Lead(-1, False), id(late): one_letter}
    assert clear_groups(scripts, leads) == {id(late): "it"}
    leads[id(second)] = one_letter
    assert set(clear_groups(scripts, leads).values()) == {"the class"}


def test_being_perfect_on_any_one_of_the_earlier_papers_counts(desk):
    desk.grade(HEADER + rows([desk.old], "1,2,3,4"), edition=2)
    book = desk.marking.book
    script = book.results[0].script.on(book.papers.latest("A"))
    assert lead_of(script, book.papers.printings("A"), book.marker).is_only_perfect


def test_a_make_up_of_an_earlier_edition_is_weighed_as_it_was_printed(tmp_path):
    spec = copying_questions([100, 200, 300])
    desk = Desk(built(tmp_path / "made", spec, "roll\n1\n"), tmp_path)
    makeup(desk.exam, ["1"])
    answers = ",".join(one.key.split()[0] for one in load_exam(desk.exam).papers[0].questions)
    desk.rebuild(spec, spec.replace("marks = 1", "marks = 1\nredraw = 1"))
    assert desk.grade(f"roll,Q1,Q2,Q3\n1,{answers}", edition=1) == "1=3"
