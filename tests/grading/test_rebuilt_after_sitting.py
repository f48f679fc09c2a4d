"""Several edits in one rebuild, after the class has sat: each mark is right, or is held."""

import json

import pytest

from qgen.exam.record import load_exam
from qgen.workflows.makeup import makeup
from tests.grading.classroom import keys
from tests.grading.desk import Desk, built, question
from tests.helpers import write_spec

STRUCTURES = ["Queue", "Stack", "Heap"]
BANK = '[[question]]\nkind = "bank"\nfiles = ["bank.toml"]\n'
DRAW = question(1, text="What is a drawn game worth?")
PLIES = question(6, text="How many plies are in three moves?")


def mcq(text, answer, options=STRUCTURES, more=""):
    given = f"options = {json.dumps(options)}\nanswer = {json.dumps(answer)}\npenalty = 0\n{more}"
    return question(more=given, text=text)


def as_bank(*questions):
    return "".join(questions).replace('kind = "custom"\n', "").replace("marks = 1\n", "")


def edited(tmp_path, spec, *later_specs, **options):
    """A desk with an exam that was built from each of the specs in turn."""
    desk = Desk(built(tmp_path / "made", spec, **options), tmp_path)
    for old, new in zip([spec, *later_specs], later_specs, strict=False):
        desk.said = " ".join(desk.rebuild(old, new).notices)
    return desk


def own_answers(desk, answer):
    """A row for each set, with what `answer` gives for each of its questions."""
    papers = load_exam(desk.exam).papers
    rows = [["roll", "paper", *(f"Q{one.label}" for one in papers[0].questions)]]
    rows += [[at, one.code, *map(answer, one.questions)] for at, one in enumerate(papers, start=1)]
    return rows


def letter_of(question, option):
    return "ABCDEF"[question.options.index(option)]


def totals(marks):
    return {one.partition("=")[2] for one in marks.split()}


# Which question is which


@pytest.mark.parametrize("typed", ["structure", "structur"])
def test_a_corrected_key_is_not_taken_for_a_new_sibling_with_the_old_key(tmp_path, typed):
    bfs, dfs = "Which structure does BFS use?", "Which structure does DFS use?"
    wrong = mcq(bfs.replace("structure", typed), "B")
    desk = edited(tmp_path, wrong, mcq(dfs, "B") + mcq(bfs, "A"))
    assert desk.grade("roll,Q1\n1,A\n2,B", edition=1) == "1=1 2=0"


def test_two_questions_that_had_each_others_keys_are_corrected_where_they_stand(tmp_path):
    def spec(first, second):
        guides = {"A": 'solution = "It always finds a goal."', "B": 'solution = "It may loop."'}
        return "".join(
            mcq(f"{search} is complete.", key, ["True", "False"], guides[key])
            for search, key in (("BFS", first), ("DFS", second))
        )

    desk = edited(tmp_path, spec("B", "A"), spec("A", "B"))
    assert load_exam(desk.exam).edition == 1
    assert desk.grade("roll,Q1,Q2\n1,A,B\n2,B,A") == "1=2 2=0"


def test_a_question_at_another_place_in_other_words_is_another_question(tmp_path):
    other = question(1, marks=3, text="How many roots has any tree?")
    desk = edited(tmp_path, DRAW + PLIES, PLIES + other)
    assert desk.grade("roll,Q1,Q2\n1,1,6", edition=1) == "1=2"


def test_but_one_that_is_only_renumbered_takes_its_corrections(tmp_path):
    clearer = question(1, marks=3, text="Give the utility of a draw.")
    desk = edited(tmp_path, PLIES + DRAW, mcq("Which is a queue?", "A") + PLIES + clearer)
    assert desk.grade("roll,Q1,Q2\n1,6,1", edition=1) == "1=4"


def test_a_respelt_word_is_nearer_than_another_word(tmp_path):
    text = "How many {} has a binary tree of depth two?"
    corrected = question(7, text=text.format("nodes")) + question(4, text=text.format("leaves"))
    desk = edited(tmp_path, question(5, text=text.format("laeves")), corrected)
    assert desk.grade("roll,Q1\n1,4", edition=1) == "1=1"


def test_of_two_generated_questions_the_one_that_stays_is_known_by_its_marks(tmp_path):
    light, heavy = (f'[[question]]\nkind = "root-value"\nmarks = {marks}\n' for marks in (1, 4))
    desk = edited(tmp_path, light + heavy)
    answers = own_answers(desk, lambda one: one.key.split()[0])
    desk.rebuild(light, "")
    assert desk.grade(answers, edition=1) == "1=5"


@pytest.mark.parametrize(("marks", "total"), [((4, 1), "1=1"), ((4, 5), "1=4")])
def test_like_questions_that_swap_marks_have_moved_but_new_marks_are_corrections(
    tmp_path, marks, total
):
    pair = '[[question]]\nkind = "root-value"\nmarks = {}\n' * 2
    desk = edited(tmp_path, pair.format(1, 4))
    first, _ = keys(desk.exam)
    desk.rebuild(pair.format(1, 4), pair.format(*marks))
    assert desk.grade(f"roll,Q1,Q2\n1,{first},", edition=1) == total


def test_a_sibling_that_takes_a_questions_order_of_options_does_not_take_its_class(tmp_path):
    bfs, dfs = "Which structure does BFS use?", "Which structure does DFS use?"
    desk = edited(tmp_path, mcq(bfs, "A"), mcq(bfs, "C", STRUCTURES[::-1]) + mcq(dfs, "B"))
    assert desk.grade("roll,Q1\n1,A", edition=1) == "1=1"


def test_a_banks_question_keeps_its_name_when_a_sibling_takes_its_order_of_options(tmp_path):
    def bank(*questions):
        return as_bank(*questions).replace("penalty = 0\n", "")

    bfs, dfs = "Which structure does BFS use?", "Which structure does DFS use?"
    write_spec(tmp_path / "made", bank(mcq(bfs, "A")), "bank.toml")
    desk = edited(tmp_path, BANK)
    write_spec(desk.home, bank(mcq(dfs, "B"), mcq(bfs, "C", STRUCTURES[::-1])), "bank.toml")
    desk.rebuild("", "")
    assert desk.grade("roll,Q1\n1,A", edition=1) == "1=1"


def test_a_rewritten_formula_is_new_even_where_it_gives_the_same_key(tmp_path):
    def spec(text, formula):
        return question(f'"{{{{ {formula} }}}}"', more='variables = { a = "2..2" }', text=text)

    double = "Take the number {{ a }}, and add it to itself."
    desk = edited(
        tmp_path,
        spec("Square {{ a }}.", "a * a"),
        *(spec(double, formula) for formula in ("a + a", "a + a + 1")),
    )
    assert desk.grade("roll,Q1\n1,4\n2,3", edition=1) == "1=1 2=0"


def test_shuffled_options_that_are_respelt_and_swapped_keep_their_printed_letters(tmp_path):
    def spec(answer, *options):
        return mcq("Which uses a queue?", answer, [*options, "Beam"], "shuffle_options = true")

    first = spec("B", "Depth first search", "Breadth first search")
    desk = edited(tmp_path, first, sets=3)
    answers = own_answers(desk, lambda one: letter_of(one, "Breadth first search"))
    desk.rebuild(first, spec("A", "Breadth-first search", "Depth-first search"))
    assert desk.grade(answers) == "1=1 2=1 3=1"


# A key that the correction does not reach


@pytest.mark.parametrize("added", ["", mcq("Who moves first?", "A", ["MAX", "MIN"])])
def test_a_second_right_option_holds_the_class_whatever_else_changes(tmp_path, added):
    text = "Which of these can hold a frontier?"
    desk = edited(tmp_path, DRAW + mcq(text, "A"), mcq(text, ["A", "B"]) + added)
    assert (desk.grade("roll,Q1,Q2\n1,1,B", edition=1), desk.open) == ("1=held", ["key"])


@pytest.mark.parametrize(("key", "marks"), [(0, "1=held"), (1, "1=1")])
def test_a_question_that_comes_back_elsewhere_holds_only_with_a_new_key(tmp_path, key, marks):
    desk = edited(
        tmp_path, PLIES + DRAW, PLIES, DRAW.replace("answer = 1", f"answer = {key}") + PLIES
    )
    assert desk.grade("roll,Q1,Q2\n1,6,7", edition=1) == marks


@pytest.mark.parametrize(("key", "marks"), [(0, "1=held"), (1, "1=0")])
def test_so_does_one_that_moves_to_another_bank(tmp_path, key, marks):
    write_spec(tmp_path / "made", as_bank(DRAW), "bank.toml")
    write_spec(
        tmp_path / "made", as_bank(DRAW.replace("answer = 1", f"answer = {key}")), "new.toml"
    )
    desk = edited(tmp_path, BANK, BANK.replace("bank.toml", "new.toml") + PLIES)
    assert desk.grade("roll,Q1\n1,7", edition=1) == marks


def test_deleting_a_question_does_not_hide_that_its_key_was_corrected(tmp_path):
    corrected = DRAW.replace("answer = 1", "answer = 0\nredraw = 1")
    desk = edited(tmp_path, PLIES + DRAW, PLIES + corrected, PLIES)
    assert (desk.grade("roll,Q1,Q2\n1,6,7", edition=1), desk.open) == ("1=held", ["key"])


def test_an_answer_that_names_a_filled_in_option_can_be_compared(tmp_path):
    spec = mcq("Halve 10.", "5", ["{{ a }}", "{{ a + 1 }}"], 'variables = { a = "4..5" }')
    desk = edited(tmp_path, spec, spec.replace('"{{ a + 1 }}"', '"{{ a + 1 }}", "9"'))
    assert desk.grade(own_answers(desk, lambda one: "-"), edition=1) == "1=0"


def test_a_key_may_be_corrected_in_a_variables_formula(tmp_path):
    def spec(values, formula):
        variables = f'variables = {{ a = "{values}", n = "{{{{ {formula} }}}}" }}'
        return question('"{{ n }}"', more=variables, text="Square {{ a }}.")

    desk = edited(tmp_path, spec("3..3", "a + a"), spec("4..4", "a * a"))
    assert (desk.grade("roll,Q1\n1,9", edition=1), desk.open) == ("1=held", ["key"])


@pytest.mark.parametrize(
    ("options", "answer", "marks"),
    [
        (["Breadth-first search", "Depth-first search", "Beam", "Greedy"], "A", "1=0"),
        (["Breadth-first search", "Depth-first search", "Beam", "Greedy"], "B", "1=held"),
        (["Depth-first search", "Breadth-first search", "Beam"], "B", "1=0"),
        (["Depth-first search", "Breadth-first search", "Beam"], "A", "1=held"),
    ],
)
@pytest.mark.parametrize("is_in_bank", [False, True])
def test_a_key_is_compared_by_its_option(tmp_path, options, answer, marks, is_in_bank):
    old = mcq("Which uses a queue?", "A", ["Bredth-first search", "Depth-first search", "Beam"])
    new = mcq("Which uses a queue?", answer, options)
    if is_in_bank:
        write_spec(tmp_path / "made", as_bank(old).replace("penalty = 0", ""), "bank.toml")
        desk = edited(tmp_path, BANK + "penalty = 0\n")
        write_spec(desk.home, as_bank(new).replace("penalty = 0", ""), "bank.toml")
        desk.rebuild("", "")
    else:
        desk = edited(tmp_path, old, new)
    assert desk.grade("roll,Q1\n1,C", edition=1) == marks


# One class is marked by one scheme


@pytest.mark.parametrize(
    "builds", [["redraw = 1\nmarks = 5"], ["redraw = 1", "redraw = 1\nmarks = 5"]]
)
def test_a_replaced_questions_marks_stay_though_a_paper_draws_it_again(tmp_path, builds):
    copying = (question(n, text=f"Copy {n}.") for n in range(1, 5))
    write_spec(tmp_path / "made", as_bank(*copying), "bank.toml")
    desk = edited(tmp_path, BANK, sets=12)
    sat = [keys(desk.exam, at) for at in range(12)]
    answers = own_answers(desk, lambda one: one.key.split()[0])
    for more in builds:
        write_spec(desk.home, BANK + more)
        desk.rebuild("", "")
    assert 0 < sum(keys(desk.exam, at) == sat[at] for at in range(12)) < 12
    assert totals(desk.grade(answers, edition=1)) == {"1"}


def test_a_new_number_to_attempt_reaches_none_of_an_earlier_edition(tmp_path):
    write_spec(tmp_path / "made", as_bank(DRAW, PLIES), "bank.toml")
    choice = question(7, more='section = "B"\nattempt = 1') + question(8)
    desk = edited(tmp_path, BANK + choice, sets=4)
    answers = own_answers(desk, lambda one: one.key.split()[0])
    write_spec(desk.home, as_bank(DRAW), "bank.toml")
    assert "on 2 of the 4 papers" in " ".join(desk.rebuild("", "").notices)
    assert "its own number to attempt" in " ".join(
        desk.rebuild("attempt = 1", "attempt = 2").notices
    )
    assert totals(desk.grade(answers, edition=1)) == {"2"}


def test_a_build_says_that_new_marks_reach_the_edition_that_it_keeps(tmp_path):
    desk = edited(tmp_path, DRAW + PLIES, DRAW.replace("marks = 1", "marks = 2"))
    assert "new marks of question 1 also count on papers that were already sat" in desk.said
    assert desk.grade("roll,Q1,Q2\n1,1,6", edition=1) == "1=3"


def test_or_that_they_do_not(tmp_path):
    reordered = mcq("Which?", "C", STRUCTURES[::-1]).replace("marks = 1", "marks = 2")
    desk = edited(tmp_path, mcq("Which?", "A"), reordered)
    assert "new marks of question 1 do not count on papers that were already sat" in desk.said
    assert desk.grade("roll,Q1\n1,A", edition=1) == "1=1"


# Accepted answers


def test_an_accepted_answer_stays_where_a_corrected_spelling_does_not_reach(tmp_path):
    even = mcq("Which is even?", "A", ["two", "zfour", "nine"], "shuffle_options = true")
    others = [mcq(f"Which is {name}?", "A", [name, "other"]) for name in ("one", "six")]
    bank = as_bank(even, *others).replace("penalty = 0\n", "").replace("shuffle_options = true", "")
    write_spec(tmp_path / "made", bank, "bank.toml")
    desk = edited(tmp_path, BANK + "count = 2\nshuffle_options = true\n", sets=9)
    answers = own_answers(
        desk, lambda one: letter_of(one, "zfour") if "even" in one.text else one.key
    )
    paper = next(one for one in load_exam(desk.exam).papers if "even" in one.questions[0].text)
    desk.amend("accept", "1", letter_of(paper.questions[0], "zfour"), paper=paper.code)
    assert totals(desk.grade(answers)) == {"2"}
    write_spec(desk.home, bank.replace("zfour", "four"), "bank.toml")
    desk.rebuild("count = 2", "count = 2\nredraw = [0, 1]")
    assert totals(desk.grade(edition=1)) == {"2"}


@pytest.fixture
def accepted(tmp_path):
    """Heap was accepted for roll 1. Rolls 2 and 3 were absent."""
    desk = edited(tmp_path, mcq("Which can hold a frontier?", "A"), roster="roll\n1\n2\n3\n")
    desk.grade("roll,Q1\n1,C")
    desk.amend("accept", "1", "C")
    return desk


def sit_the_makeup(desk):
    desk.said = " ".join(makeup(desk.exam, ["2", "3"]).notices)
    return desk.add("makeup.csv", "roll,Q1\n2,C\n3,B", makeup=True)


def test_an_accepted_answer_reaches_a_makeup_in_the_same_words(accepted):
    assert sit_the_makeup(accepted) == "1=1 2=1 3=0"
    assert "question 1 also has the answer that you accepted" in accepted.said


@pytest.mark.parametrize(("old", "new"), [("Heap", "Integer"), ("a frontier", "the BFS frontier")])
def test_after_a_rewording_it_holds_the_makeups_that_give_it(accepted, old, new):
    accepted.rebuild(old, new)
    assert (sit_the_makeup(accepted), accepted.open) == ("1=1 2=held 3=0", ["key"])
    assert accepted.decide("key", "accept") == "1=1 2=0 3=0"


def test_so_it_does_if_the_options_were_moved_too(accepted):
    accepted.rebuild("hold a", "keep a")
    accepted.rebuild('"Stack", "Heap"', '"Heap", "Stack"')
    accepted.grade(edition=1)
    assert (sit_the_makeup(accepted), accepted.open) == ("1=1 2=0 3=held", ["key"])


def test_or_it_can_be_accepted_again_for_the_makeup(accepted):
    accepted.rebuild("hold a", "keep a")
    assert sit_the_makeup(accepted) == "1=1 2=held 3=0"
    accepted.amend("accept", "1", "C", roll="2")
    assert accepted.grade() == "1=1 2=1 3=0"


def test_a_makeup_does_not_call_a_question_old_that_the_class_never_sat(tmp_path):
    desk = edited(tmp_path, DRAW + PLIES, roster="roll\n1\n2\n")
    desk.rebuild(DRAW, question(9, text="How many squares has noughts and crosses?"))
    desk.grade("roll,Q1,Q2\n1,1,6", edition=1)
    assert "Question 2 has no fresh version" in " ".join(makeup(desk.exam).notices)
