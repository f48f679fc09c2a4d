import pytest

from tests.grading.exams import HEADER, decide, grade, small_exam, totals
from tests.helpers import build, record, refusal, run, write_spec

CLASS = HEADER + "1,3,2,B,AC,4\n2,4,2,C,A,1\n3,,?,,,0\n"


@pytest.fixture
def exam(tmp_path):
    exam = small_exam(tmp_path)
    grade(exam, CLASS, "--marks-only", status=3)
    assert totals(exam) == {"1": "10", "2": "1.33", "3": "held"}
    return exam


@pytest.mark.parametrize(
    ("words", "expected", "maximum"),
    [
        ("-q 2 --marks-to-all", ["10", "1.33", "1"], 10),
        ("-q Q3 --marks-to-all", ["10", "4", "held"], 10),
        ("-q 2 --drop", ["9", "0.33", "0"], 9),
        ("-q 1 --accept 4", ["10", "2.33", "held"], 10),
        ("-q 4 --roll 2 --accept A", ["10", "3.33", "held"], 10),
        ("-q 2 --roll 3 --set-mark 1/2", ["10", "1.33", "0.5"], 10),
    ],
)
def test_each_amendment(exam, words, expected, maximum):
    before = (exam / "exam.json").read_bytes()
    run("amend", exam, *words.split(), "--reason", 'a "why"\n\\ é')
    said = grade(exam, CLASS, "--marks-only", status=3 * ("held" in expected)).stdout
    assert list(totals(exam).values()) == expected
    assert f"of {maximum}." in said
    assert ("2: 1.33 -> " in said) == (expected[1] != "1.33")
    assert (exam / "exam.json").read_bytes() == before


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("-q 9 --drop", "from 1 to 5"),
        ("-q 3 --accept E", "options are A to D"),
        ("-q 1 --accept B", "not a key"),
        ("-q 5 --accept 3", "no key"),
        ("-q 1 --set-mark 1", "--roll"),
        ("-q 1 --roll 1 --set-mark 2", "from 0 to 1"),
        ("-q 1 --roll 99 --set-mark 1", "not in the results"),
        ("-q 1 --paper Z --drop", 'no paper "Z"'),
    ],
)
def test_a_wrong_amendment_is_refused_and_not_stored(exam, words, message):
    assert message in refusal("amend", exam, *words.split(), "--reason", "x")
    assert not (exam / "amendments.toml").exists()


def test_an_amendment_follows_its_question_through_shuffled_papers_and_options(tmp_path):
    exam = small_exam(tmp_path, "--sets", 6, top="shuffle_questions = true\nshuffle_options = true")
    rows, cyan = ["roll,paper,Q1,Q2,Q3,Q4,Q5"], {}
    for paper in record(exam)["papers"]:
        (one,) = [question for question in paper["questions"] if question["slot"] == 3]
        cyan[paper["code"]] = (one["number"], "ABCD"[one["options"].index("cyan")])
        answers = [
            {3: cyan[paper["code"]][1], 5: "0"}.get(q["slot"], "") for q in paper["questions"]
        ]
        rows.append(",".join([f"r{paper['code']}", paper["code"], *answers]))
    assert len({number for number, _ in cyan.values()}) > 1 < len({at for _, at in cyan.values()})
    grade(exam, "\n".join(rows), "--marks-only")
    assert set(totals(exam).values()) == {"-0.67"}
    assert "Say whose" in refusal("amend", exam, "-q", 3, "--accept", "A", "--reason", "x")
    run(
        "amend", exam, "--roll", "rC", "-q", cyan["C"][0], "--accept", cyan["C"][1], "--reason", "x"
    )
    grade(exam, "\n".join(rows), "--marks-only")
    assert set(totals(exam).values()) == {"2"}


def test_an_accepted_answer_counts_only_on_the_same_tree(tmp_path):
    exam = build(tmp_path, '[[question]]\nkind = "root-value"', "--sets", 2, "--no-solutions")
    run("amend", exam, "--paper", "A", "-q", 1, "--accept", 99, "--reason", "x")
    grade(exam, "roll,paper,Q1\n1,A,99\n2,B,99\n", "--marks-only")
    assert totals(exam) == {"1": "1", "2": "0"}


def test_an_amendment_moves_with_its_question_and_never_reaches_a_redrawn_one(tmp_path):
    first, second = ('[[question]]\nkind = "concepts"\n', '[[question]]\nkind = "root-value"\n')
    exam = build(tmp_path, first + second, "--no-solutions")
    run("amend", exam, "-q", 2, "--marks-to-all", "--reason", "smudged")
    run("build", write_spec(tmp_path, second + first), "-o", exam, "--force")
    grade(exam, "roll,Q1,Q2\n1,99,\n", "--marks-only")
    assert totals(exam) == {"1": "1"}
    assert "1 / 1  marks-to-all: smudged" in run("show", exam, 1).stdout.splitlines()[3]
    run("build", write_spec(tmp_path, second + "redraw = 1\n" + first), "-o", exam, "--force")
    said = grade(exam, "roll,Q1,Q2\n1,98,\n", "--marks-only").stderr
    assert '("smudged") was made for edition 1' in said
    assert totals(exam) == {"1": "0"}
    grade(exam, "roll,Q1,Q2\n1,,98\n", "--marks-only", "--edition", 1)
    assert totals(exam) == {"1": "1"}


def test_show_answers_an_appeal_without_the_answer_file(exam, tmp_path):
    (tmp_path / "answers.csv").unlink()
    lines = [line.split() for line in run("show", exam, "002").stdout.splitlines()]
    assert " ".join(lines[3]) == "Q1 1 root-value 4 4 3 0 / 1"
    assert " ".join(lines[5]) == "Q3 3 custom C C B -0.67 / 2"
    assert " ".join(lines[-1]) == "Total: 1.33 of 10"
    assert "Total: held" in run("show", exam, 3).stdout


def amend(exam, words):
    run("amend", exam, *words.split(), "--reason", "x")


def test_marks_to_all_reach_an_answer_that_was_decided_wrong(exam):
    decide(exam, {("3", "Q2"): "wrong"})
    grade(exam, CLASS, "--marks-only")
    assert totals(exam)["3"] == "0"
    amend(exam, "-q 2 --marks-to-all")
    grade(exam, CLASS, "--marks-only")
    assert totals(exam)["3"] == "1"


@pytest.mark.parametrize(("step", "total"), [(1, "4"), (-1, "3")])
def test_of_marks_to_all_and_one_students_mark_the_later_prevails(exam, step, total):
    for words in ["-q 3 --roll 2 --set-mark 1", "-q 3 --marks-to-all"][::step]:
        amend(exam, words)
    grade(exam, CLASS, "--marks-only", status=3)
    assert totals(exam)["2"] == total


def test_a_blank_script_decided_absent_stays_so_when_everyone_gets_marks(exam):
    blank = HEADER + "1,-,-,-,-,\n"
    grade(exam, blank, "--marks-only", status=3)
    decide(exam, {("1", "fit"): "absent"})
    for number in range(1, 6):
        amend(exam, f"-q {number} --marks-to-all")
        grade(exam, blank, "--marks-only")
        assert totals(exam) == {"1": "absent"}


def test_a_script_moved_to_another_set_stays_there_whatever_is_amended(tmp_path):
    spec = '[[question]]\nkind = "root-value"\ncount = 6'
    exam = build(tmp_path, spec, "--sets", 2, "--no-solutions")
    keys = [question["key"].split()[0] for question in record(exam)["papers"][1]["questions"]]
    rows = f"roll,paper,Q1,Q2,Q3,Q4,Q5,Q6\n1,A,{','.join(keys)}\n"
    grade(exam, rows, "--marks-only", status=3)
    decide(exam, {("1", "fit"): "B"})
    for number in range(1, 6):
        amend(exam, f"-q {number} --marks-to-all")
        grade(exam, rows, "--marks-only")
        assert totals(exam) == {"1": "6"}


def test_a_mark_set_for_a_roll_with_no_script_is_told(exam):
    amend(exam, "-q 1 --paper A --roll 77 --set-mark 1")
    said = grade(exam, CLASS, "--marks-only", status=3).stderr
    assert "A mark is set for roll 77, who has no script" in said
