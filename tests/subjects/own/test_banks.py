"""Banks: which question each paper gets, and that it keeps it."""

from collections import Counter
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

import qgen
from qgen import limits
from qgen.errors import InputError
from qgen.exam.spec.reader import read_spec
from qgen.questions.schedule import deal_hand
from tests.helpers import build, record, run, write_spec

TOPICS = [
    "What bounds the memory of breadth-first search",
    "Name the cost of iterative deepening",
    "How deep does a quiescence search go",
    "Count the plies in one full move",
    "Give the value of a drawn position",
    "Which frontier size defeats uniform cost",
    "Estimate the branching of chess openings",
    "Say how many players a solitaire has",
]


def question(number, **keys):
    keys = {"text": f'"{TOPICS[number]}?"', "answer": number} | keys
    return "[[question]]\n" + "".join(f"{key} = {value}\n" for key, value in keys.items())


def entry(**keys):
    lines = "".join(f"{key} = {value}\n" for key, value in keys.items())
    return f'[[question]]\nkind = "bank"\nfiles = ["unit1.toml"]\n{lines}'


def built(folder, bank, spec, *options, out="exam"):
    write_spec(folder, "".join(bank), "unit1.toml")
    return build(folder, spec, "--no-solutions", *options, out=out)


def drawn(exam, what=lambda question: int(question["key"].split()[0])):
    return [[what(one) for one in paper["questions"]] for paper in record(exam)["papers"]]


def sources(exam):
    return drawn(exam, lambda question: question["params"]["source"])


@given(st.integers(1, 12), st.integers(1, 12), st.sampled_from("abc"))
def test_hands_are_even_distinct_and_unlike_their_neighbours(cards, size, seed):
    size = min(size, cards)
    hands = [deal_hand(seed, cards, size, paper) for paper in range(30)]
    assert all(len(set(hand)) == size for hand in hands)
    uses = Counter(card for hand in hands for card in hand)
    assert max(uses.values()) - min(uses[card] for card in range(cards)) <= 1
    for one, other in pairwise(hands):
        assert cards == 1 or all(a != b for a, b in zip(one, other, strict=True))
        assert cards < 2 * size or set(one).isdisjoint(other)


def test_entries_share_one_deck(tmp_path):
    papers = drawn(built(tmp_path, map(question, range(6)), entry(count=2) + entry(), "--sets", 8))
    assert all(len(set(paper)) == 3 for paper in papers)
    assert all(set(one).isdisjoint(other) for one, other in pairwise(papers))
    assert Counter(number for paper in papers for number in paper) == dict.fromkeys(range(6), 4)


def test_tags_type_and_level_choose_and_the_narrowest_draws_first(tmp_path):
    bank = [
        question(0, tags='["CO1"]'),
        question(1, tags='["co2", "x"]', level='"hard"'),
        question(2, level='"easy"'),
        question(3, tags='["CO1"]', options='["3", "4"]', answer='"A"'),
    ]
    spec = entry(type='"NAT"') + entry(type='"NAT"', only='"CO1"') + entry(level='"hard"')
    assert drawn(built(tmp_path, bank, spec, "--sets", 3)) == [[2, 0, 1]] * 3


def test_a_question_written_in_the_spec_is_not_drawn_as_well(tmp_path):
    spec = entry() + question(0, kind='"custom"')
    assert drawn(built(tmp_path, map(question, range(2)), spec, "--sets", 2)) == [[1, 0]] * 2


def test_avoid_deals_the_rest_evenly_and_says_when_they_run_out(tmp_path):
    bank = [question(number, id=f'"q{number}"') for number in range(5)]
    first = built(tmp_path, bank, entry(), "--sets", 2, out="first")
    reworded = [one.replace("?", ", roughly?") for one in bank]
    second = built(tmp_path, reworded, entry(), "--sets", 6, "--avoid", first, out="second")
    left = set(range(5)) - {number for (number,) in drawn(first)}
    assert Counter(number for (number,) in drawn(second)) == dict.fromkeys(left, 2)
    third = qgen.build(tmp_path / "exam.toml", tmp_path / "third", avoid=[first, second])
    assert "has run out of new versions" in third.notices[0]


def test_a_bank_question_has_its_own_figure_image_variables_and_tolerance(tmp_path):
    (tmp_path / "banks").mkdir()
    Image.new("RGB", (20, 20)).save(tmp_path / "banks" / "a.png")
    bank = [
        "markdown = true\n",
        question(0, tree='"[[3,5],[2,9]]"', tolerance=0.5),
        question(1, image='"a.png"'),
        question(2, text='"*a*={{ a }}"', variables="{ a = [7] }", answer='"{{ a }}"'),
    ]
    write_spec(tmp_path / "banks", "".join(bank), "unit1.toml")
    exam = build(tmp_path, entry(count=3).replace("unit1", "banks/unit1"))
    asked = {one["key"]: one for one in record(exam)["papers"][0]["questions"]}
    assert asked["-0.5 to 0.5"]["tree"] == "[[3,5],[2,9]]"
    assert "<tree" in asked["-0.5 to 0.5"]["stem"]
    assert (exam / "assets" / asked["1 to 1"]["params"]["image"]).exists()
    assert (asked["7 to 7"]["text"], asked["7 to 7"]["stem"]) == ("<p><i>a</i>=7</p>", "")


def test_correcting_and_extending_a_bank_keeps_every_students_question_and_its_name(tmp_path):
    exam = built(tmp_path, map(question, range(4)), entry(count=2), "--sets", 6)
    before, names = drawn(exam), sources(exam)
    assert all(
        name == f"unit1.toml, question {number + 1}"
        for paper, its_names in zip(before, names, strict=True)
        for number, name in zip(paper, its_names, strict=True)
    )
    corrected = question(1, answer=11).replace("the cost", "a cost")
    bank = [question(4), question(3), question(0), corrected, question(2), question(5)]
    built(tmp_path, bank, entry(count=2), "--force")
    assert record(exam)["edition"] == 1
    assert drawn(exam) == [[11 if number == 1 else number for number in one] for one in before]
    assert sources(exam) == names
    built(tmp_path, bank, entry(count=2), "--force", "--sets", 12)
    pairs = {
        pair
        for one in zip(drawn(exam), sources(exam), strict=True)
        for pair in zip(*one, strict=True)
    }
    assert len(pairs) == len(dict(pairs)) == len({name for _, name in pairs}) == 6


def test_a_corrected_bank_question_keeps_its_values_and_order(tmp_path):
    keys = {"variables": '{ a = "2..90" }', "text": '"Twise {{ a }}"', "answer": '"B"'}
    bank = question(0, options='["{{ 2 * a }}", "{{ a }}", "0"]', shuffle_options="true", **keys)
    exam = built(tmp_path, [bank], entry(), "--sets", 4)
    before = drawn(exam, lambda one: one["options"])
    built(tmp_path, [bank.replace("Twise", "Twice").replace('"B"', '"A"')], entry(), "--force")
    assert drawn(exam, lambda one: one["options"]) == before
    for (one,) in drawn(exam, lambda one: one):
        assert one["options"]["ABC".index(one["key"])] == str(2 * int(one["params"]["values"]["a"]))


def test_a_deleted_question_is_replaced_only_where_it_was_and_its_name_is_not_reused(tmp_path):
    exam = built(tmp_path, map(question, range(3)), entry(), "--sets", 6)
    before = drawn(exam)
    built(tmp_path, map(question, (0, 1, 7)), entry(), "--force")
    assert record(exam)["edition"] == 2
    assert all((old == new) == (old != [2]) for old, new in zip(before, drawn(exam), strict=True))
    built(tmp_path, map(question, (0, 1, 6)), entry(), "--force", "--sets", 9)
    assert ["unit1.toml, question 3"] not in sources(exam)


def test_a_late_student_draws_from_the_stored_copy(tmp_path):
    exam = built(tmp_path, map(question, range(3)), entry(count=3))
    (tmp_path / "unit1.toml").unlink()
    run("add", exam, "007", "Alpha Pawn")
    assert sorted(drawn(exam)[-1]) == [0, 1, 2]


@pytest.mark.parametrize(
    ("bank", "spec", "words"),
    [
        (question(0), '[[question]]\nkind = "bank"', "name the files"),
        ('title = "x"', entry(), "has no questions"),
        (question(0) + question(1, answer='"x"'), entry(), 'unit1.toml, question 2: "x" is not'),
        (question(0, txt=1), entry(), 'question 1: there is no key "txt"'),
        (question(0, id='"a"') + question(1, id='"a"'), entry(), 'has the id "a" too'),
        (question(0, kind='"root-value"'), entry(), "only custom questions"),
        (question(0, penalty=1), entry(), 'move "penalty" to the spec'),
        (question(0, tree="{ depth = 2 }"), entry(), "write the tree out"),
        (question(0, tags='"CO1"'), entry(only='"CO11"'), 'Did you mean "CO1"'),
        (question(0) * 2, entry(count=2), "it needs 2, and its files have 1"),
        (question(0), entry(level='"hard"'), "its files have 0"),
        (question(0) + '[[question]]\ntext = "?"', entry(), r"several types \(1 NAT, 1 WRITTEN"),
        ("[[question]]\n" * (limits.BANK_QUESTIONS + 1), entry(), "over 5,000 questions"),
    ],
    ids=range(13),
)
def test_refusals(tmp_path, bank, spec, words):
    write_spec(tmp_path, bank, "unit1.toml")
    with pytest.raises(InputError, match=words):
        read_spec(write_spec(tmp_path, spec))


def test_the_report_and_an_amendment_follow_one_bank_question_through_a_correction(tmp_path):
    bank = [question(number, id=f'"bank-{number}"') for number in range(3)]
    exam = built(tmp_path, bank, entry(count=2), "--sets", 3)
    papers = dict(zip("ABC", drawn(exam), strict=True))
    rows = "".join(f"{code}1,{code},4000,4000\n" for code in papers)
    (tmp_path / "answers.csv").write_text(f"roll,paper,Q1,Q2\n{rows}", encoding="utf-8")
    assert set(qgen.grade(exam, tmp_path / "answers.csv").totals.values()) == {0}
    report = (exam / "results" / "report.html").read_text(encoding="utf-8")
    assert all(f"bank-{number}" in report and TOPICS[number] in report for number in range(3))
    run("amend", exam, "--paper", "A", "-q", 1, "--accept", "4e3", "--reason", "also right")
    built(
        tmp_path, [one.replace("?", ", please?") for one in bank[::-1]], entry(count=2), "--force"
    )
    expected = {f"{code}1": int(papers["A"][0] in numbers) for code, numbers in papers.items()}
    assert qgen.grade(exam, tmp_path / "answers.csv").totals == expected
    assert sum(expected.values()) == 2
