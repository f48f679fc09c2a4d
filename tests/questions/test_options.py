"""Options are sorted, share a format, and give nothing away."""

from fractions import Fraction

import pytest

from qgen.questions.registry import load_instance
from qgen.wording.markup import plain
from tests.questions.guessers import MOST_LEAD, WITH_OPTIONS, best_guesser
from tests.questions.helpers import ask, series, versions


def drawn(kind, count, **keys):
    return [question for (question,) in versions(kind, count, **keys)]


def texts(question):
    return [plain(option) for option in question.options]


@pytest.mark.parametrize("kind", ["root-value", "pruned-count", "evaluation", "expected-value"])
def test_numbers_rise_and_the_key_takes_every_rank(kind):
    questions = drawn(kind, 8, type="MCQ")
    for question in questions:
        numbers = list(map(Fraction, question.choices))
        assert numbers == sorted(numbers)
    assert {question.key for question in questions} == set("ABCD")


def test_on_a_teachers_tree_the_wrong_options_change_so_that_the_letter_does():
    questions = drawn("root-value", 4, type="MCQ", tree="[[7,12,8],[2,4,6],[14,5,9]]")
    assert {question.answer for question in questions} == {frozenset(["7"])}
    assert {question.key for question in questions} == set("ABCD")


def test_options_have_as_many_decimals_as_any_of_them_needs():
    question = ask("expected-value", type="MCQ", tree="[chance[1/4:1,3/4:2],chance[1,0]]")
    assert texts(question)["ABCD".index(question.key)] == "1.75"
    assert {len(text.partition(".")[2]) for text in texts(question)} == {2}


def test_options_whose_decimals_never_end_are_all_marked_as_rounded():
    question = ask("expected-value", type="MCQ", tree="[chance[1,2,2],0]")
    assert texts(question)["ABCD".index(question.key)].split() == ["≈", "1.67"]
    assert all(text.startswith("≈") for text in texts(question))


def test_a_count_is_not_offered_beside_its_complement():
    for question in drawn("pruned-count", 24, type="MCQ", tree={"branching": 3, "depth": 3}):
        (key,) = map(int, question.answer)
        assert str(27 - key) not in question.choices


def test_options_still_show_mistakes():
    questions = drawn("pruned-count", 24, type="MCQ")
    assert sum(len(set(question.mistakes.values())) for question in questions) >= 24


def test_squaring_is_the_key_on_some_papers_and_a_stretch_is_offered_on_some():
    questions = drawn("rescale", 16, type="MCQ")
    assert any("power 2 0" in question.answer for question in questions)
    assert any(one.startswith("linear") for question in questions for one in question.choices)


@pytest.mark.parametrize("kind", ["root-value", "examined-count", "best-case-count"])
def test_no_guesser_is_far_ahead_of_chance(kind):
    """With so few papers, a lead is measured only to within about ten points."""
    assert (kind, "MCQ", "medium") in WITH_OPTIONS
    _, lead = best_guesser(kind, exams=4, papers=24, type="MCQ")
    assert lead < 2 * MOST_LEAD


def test_no_key_lies_beyond_the_numbers_that_wrong_options_take():
    drawn = series("horizon", type="MCQ", level="easy")
    usual = drawn.expected[0].usual
    answers = [drawn.version(paper).drafts[0].answer for paper in range(60)]
    assert usual[0] <= min(answers) < max(answers) <= usual[-1]


@pytest.mark.parametrize("step", [1, -1])
def test_a_kind_that_needs_a_wide_tree_gets_it_in_either_place_under_a_figure(step):
    (questions,) = versions(["examined-count", "pruned-leaves"][::step], 1, level="easy")
    assert load_instance(questions[0].instance).tree.leaf_count == 12
