"""Variables: exact arithmetic, fair versions, and values that outlast corrections."""

import math
import re
from collections import Counter
from fractions import Fraction
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from qgen.errors import InputError
from qgen.subjects.own.arithmetic import evaluate
from qgen.subjects.own.reals import Real, UndefinedError
from tests.helpers import build, pdf_text, record, run, write_spec
from tests.questions.helpers import ask, versions

VALUES = {"b": Real(Fraction(3)), "n": Real(Fraction(-2)), "name": "BFS"}


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("-b ** 2", -9),
        ("n ** 2", 4),
        ("2 ** 3 ** 2", 512),
        ("2 ** -2", Fraction(1, 4)),
        ("1/3 + 1/6", Fraction(1, 2)),
        ("0.1 + 0.2", Fraction(3, 10)),
        ("-7 // 2 + -7 % 2", -3),
        ("min(b, n, 1) + max(b, n) + abs(n)", 3),
        ("floor(-5/2) + ceil(5/2)", 0),
        ("round(2.5) + round(-0.125, 2)", Fraction(287, 100)),
        ("log2(1024) + log2(1/8) + log10(1000) + log(27, 9)", Fraction(23, 2)),
        ("ceil(ln(125) / ln(5))", 3),
        ("floor(log2(2 ** 100 - 1))", 99),
        ("sqrt(9/4) + 8 ** (1/3) + sqrt(2) ** 2", Fraction(11, 2)),
        ("sqrt(2) * sqrt(3) - sqrt(6)", 0),
        ("comb(52, 5) + perm(5, 2) + gcd(12, 18) + lcm(4, 6)", 2_598_998),
        ("factorial(100) / factorial(98)", 9900),
        ("0 ** 0 + (-1) ** 1001 + 1 ** (10 ** 20)", 1),
        ("1 if n < 0 < b and name == 'BFS' else 1/0", 1),
        ("2 × b − 1", 5),
    ],
)
def test_arithmetic_is_exact_with_pythons_precedence(expression, expected):
    assert evaluate(expression, VALUES) == Real(expected, is_exact=True)


@pytest.mark.parametrize(
    ("expression", "expected"),
    [("sqrt(2)", 2**0.5), ("log2(10)", math.log2(10)), ("exp(1)", math.e), ("pi / 2", math.pi / 2)],
)
def test_an_irrational_number_is_known_to_be_one(expression, expected):
    result = evaluate(expression, {})
    assert (float(result.value), result.is_exact) == (pytest.approx(expected, abs=1e-14), False)


EXPRESSIONS = st.recursive(
    st.sampled_from(["b", "n", "1", "2", "7"]),
    lambda inner: st.one_of(
        st.tuples(inner, st.sampled_from(["+", "-", "*", "/", "//", "%"]), inner).map(" ".join),
        inner.map("({})".format),
        inner.map("-{}".format),
        inner.map("({}) ** 2".format),
    ),
    max_leaves=8,
)


@given(EXPRESSIONS)
def test_arithmetic_agrees_with_python_over_fractions(expression):
    source = re.sub(r"[0-9]+", r"F(\g<0>)", expression)
    try:
        expected = eval(source, {"F": Fraction, "b": Fraction(3), "n": Fraction(-2)})
    except ZeroDivisionError:
        with pytest.raises(UndefinedError):
            evaluate(expression, VALUES)
    else:
        if not isinstance(expected, float):  # as when Python divides two results of //
            assert evaluate(expression, VALUES).value == expected


@pytest.mark.parametrize(
    ("expression", "words"),
    [
        ("9 ** 9 ** 9", "too large"),
        ("2 ** 10.5 ** 9", "too large"),
        ("factorial(10 ** 9)", "too large"),
        ("comb(10 ** 9, 10 ** 8)", "too large"),
        ("1e999", "not a number"),
        ("b ^ 2", r"with \*\*"),
        ("2b", "cannot be read"),
        ("b # 2", "would hide"),
        ("c + 1", 'no variable "c"'),
        ("sqr(4)", 'Did you mean "sqrt"'),
        ("min(1)", "takes from 2"),
        ("name + 1", "is text"),
        ("b.real", "not arithmetic"),
        ("open('x')", 'no function "open"'),
        ("[1] * 9", "not arithmetic"),
        ("1 if b else 2", "must compare"),
        ("(" * 150 + "1" + ")" * 150, "over 200 characters"),
    ],
    ids=lambda text: text[:24],
)
def test_anything_else_is_refused(expression, words):
    with pytest.raises(InputError, match=words):
        evaluate(expression, VALUES)


def filled(text, markdown=True, **keys):
    variables = {"a": [12], "n": [-3], "p": ["1/3"], "who": ["MAX"], "twice": "{{ 2 * a }}"}
    return ask("custom", text=text, variables=variables, markdown=markdown, **keys).params["text"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("$2^{{ a }} - {{ n }}^2$", "$2^{12} - {(-3)}^2$"),
        (r"$\frac{{ a }}{{{ twice }}}$", r"$\frac{12}{{24}}$"),
        ("${{ p }} + {{ p }}^2$", r"${\frac{1}{3}} + {\left(\frac{1}{3}\right)}^2$"),
        ("{{ who }} has {{ n }}, {{ p }} and {{ a / 8 }}", "MAX has −3, 1/3 and 1.5"),
        ("`f({{ n }})`", "`f(-3)`"),
        ("${{ a }} and ${{ twice }}", "$12 and $24"),
    ],
)
def test_a_value_is_written_as_suits_its_place(text, expected):
    assert filled(text) == expected


def test_only_a_question_with_variables_is_filled_in():
    assert ask("custom", text="{{ 1 + 1 }}").params["text"] == "{{ 1 + 1 }}"
    assert filled("${{ n }}$", markdown=False) == "$−3$"


LEAVES = {
    "variables": {"b": "2..5", "d": "3..6"},
    "require": "b != d",
    "text": "b={{ b }} d={{ d }}",
    "answer": "{{ b ** d }}",
}


def numbers_in(question):
    return [int(number) for number in re.findall(r"=(\d+)", question.text)]


def test_each_key_is_its_own_papers_and_answers_are_spread_evenly():
    papers = [question for (question,) in versions("custom", 48, **LEAVES)]
    for question in papers:
        b, d = numbers_in(question)
        assert b != d
        assert question.key == f"{b**d} to {b**d}"
    answers = {b**d for b in range(2, 6) for d in range(3, 7) if b != d}
    assert len(answers) == 12
    assert Counter(int(one.key.split()[0]) for one in papers) == dict.fromkeys(answers, 4)
    assert all(one.key != other.key for one, other in pairwise(papers))


def test_a_large_class_gets_a_different_question_each():
    keys = {"variables": {"a": "10..999", "b": "10..999"}, "text": "{{ a }}+{{ b }}"}
    papers = versions("custom", 180, answer="{{ a + b }}", **keys)
    assert len({question.text for (question,) in papers}) == 180


def test_equal_options_and_division_by_zero_are_drawn_again():
    options = ["${{ a * a }}$", "{{ 2 * a }}", "$9$", "{{ 60 / (a - 5) }}"]
    keys = {"variables": {"a": "1..6"}, "text": "a={{ a }}", "markdown": True}
    papers = versions("custom", 12, options=options, answer="${{ a * a }}$", **keys)
    assert {numbers_in(question)[0] for (question,) in papers} == {1, 4, 6}
    assert {question.key for (question,) in papers} == {"A"}


def test_the_right_option_may_depend_on_the_values():
    keys = {"variables": {"a": "1..20"}, "text": "a={{ a }}", "options": ["even", "odd"]}
    papers = versions("custom", 6, answer="{{ 'odd' if a % 2 == 1 else 'even' }}", **keys)
    assert all(question.key == "AB"[numbers_in(question)[0] % 2] for (question,) in papers)
    assert Counter(question.key for (question,) in papers) == {"A": 3, "B": 3}


def test_every_version_asks_for_the_same_places():
    papers = versions("custom", 4, variables={"a": "1..4"}, text="{{ a }}", answer="{{ 1 / a }}")
    assert {(question.key, question.places) for (question,) in papers} == {
        (key, 2) for key in ("1 to 1", "0.5 to 0.5", "0.33 to 0.34", "0.25 to 0.25")
    }


def test_an_irrational_answer_and_a_list_are_keyed_to_their_decimals():
    keys = {"variables": {"a": [2]}, "text": "{{ sqrt(a) }}", "decimals": 3}
    question = ask("custom", answer="{{ -sqrt(a) }}", **keys)
    assert (question.text, question.key) == ("<p>1.414</p>", "-1.415 to -1.414")
    assert ask("custom", type="SEQ", answer="{{ a }}, {{ 1 / a }}", **keys).key == "2,0.5"


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"answer": "{{ sqrt(b) }}"}, "is irrational.*decimals = 2"),
        ({"answer": "{{ 1 / 3000 / b }}"}, "0 would be marked right"),
        ({"answer": "{{ b ** 90 }}"}, "over 30 digits"),
        ({"answer": "{{ b ** 10 ** 9 }}"}, "with b = .*too large"),
        ({"answer": "{{ 1 / (b - b) }}"}, "no usable version.*divides by zero"),
        ({"require": "b > 5"}, 'no values meet "require"'),
        ({"require": "b < 0", "variables": {"b": "1..999999", "d": "1..99"}}, "no values meet"),
        ({"require": "b = d"}, "compare with =="),
        ({"text": "{{ b }"}, "needs }} to close"),
        ({"text": r"{{ b }} $x_{{ d }} \foo$", "markdown": True}, r"character 20, .*x_{{ d }}"),
        ({"variables": {"b": "5..2"}}, "lower end first"),
        ({"variables": {"b": "0.1..0.9"}}, "give the step"),
        ({"variables": {"b": []}}, "at least one value"),
        ({"variables": {"b": "two"}}, "a range, a list or a formula"),
        ({"variables": {"b": "1..99999999999"}}, "at most 1,000,000,000 values"),
        ({"variables": {"lambda": [1]}}, "cannot name a variable"),
        ({"variables": {"b": "{{ d }}", "d": [1]}}, 'no variable "d"'),
        ({"variables": {f"v{number}": [1] for number in range(21)}}, "1 to 20 variables"),
    ],
)
def test_refusals(keys, words):
    with pytest.raises(InputError, match=words):
        ask("custom", **LEAVES | keys)


SPEC = """
    shuffle_options = true
    [[question]]
    kind = "custom"
    variables = { b = "2..9", d = "3..6", p = "0.1..0.9 step 0.2" }
    text = "Leafs, for b={{ b }} and d={{ d }}?"
    answer = "{{ b * d }}"
    [[question]]
    kind = "custom"
    count = 2
    variables = { a = "3..9" }
    text = "Square a={{ a }}."
    options = ["{{ a * a }}", "{{ 2 * a }}", "{{ a }}"]
    answer = "B"
"""


def on_every_paper(exam):
    return [paper["questions"] for paper in record(exam)["papers"]]


def test_a_correction_keeps_each_students_values_and_order(tmp_path):
    exam = build(tmp_path, SPEC, "--sets", 6, "--no-solutions")
    before = on_every_paper(exam)
    assert all(second["text"] != third["text"] for _, second, third in before)
    corrected = SPEC.replace("Leafs", "Leaves").replace("b * d", "b ** d").replace('"B"', '"A"')
    spec = write_spec(tmp_path, corrected.replace("2..9", "2..12"))
    said = run("build", spec, "-o", exam, "--force", "--no-solutions").stderr
    assert "Corrected without drawing again: the key of questions 1, 2, 3." in said
    assert record(exam)["edition"] == 1
    for old, new in zip(before, on_every_paper(exam), strict=True):
        b, d = map(int, re.findall(r"=(\d+)", old[0]["text"]))
        assert (new[0]["text"], new[0]["key"].split()[0]) == (
            old[0]["text"].replace("Leafs", "Leaves"),
            str(b**d),
        )
        for was, now in zip(old[1:], new[1:], strict=True):
            a = int(re.search(r"=(\d+)", was["text"])[1])
            assert now["options"] == was["options"]
            assert now["options"]["ABC".index(now["key"])] == str(a * a)


def test_only_values_that_are_no_longer_allowed_are_drawn_again(tmp_path):
    exam = build(tmp_path, SPEC, "--sets", 8, "--no-solutions")
    before = [paper[0]["params"]["values"] for paper in on_every_paper(exam)]
    build(tmp_path, SPEC.replace('"3..6"', '"3..4"'), "--force", "--no-solutions")
    for was, (now, *_) in zip(before, on_every_paper(exam), strict=True):
        assert int(now["params"]["values"]["d"]) <= 4
        assert (now["params"]["values"] == was) == (int(was["d"]) <= 4) == (now["edition"] == 1)
    assert record(exam)["edition"] == 2


def test_the_moderator_sees_the_formula_with_true_samples(tmp_path):
    text = pdf_text(build(tmp_path, SPEC, "--no-solutions") / "teacher" / "moderator.pdf")
    assert "Answer: {{ b * d }}" in text
    samples = re.findall(r"b = (\d+), d = (\d+), p = 0\.\d (\d+)", text)
    assert len(samples) == 5
    assert all(int(b) * int(d) == int(answer) for b, d, answer in samples)
