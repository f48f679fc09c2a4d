"""The read stage by itself. A "|" in these texts ends a row."""

import json
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from qgen.answers import ANSWER_TYPES
from qgen.errors import InputError
from qgen.exam.model import Student
from qgen.exam.record import load_exam
from qgen.grading.reading import (
    Answers,
    Attendance,
    ExamFacts,
    Nth,
    Place,
    ReadOptions,
    exam_facts,
    read_answers,
)
from qgen.grading.reading.labels import label_in_cell
from qgen.tables import Sheet, workbook_bytes
from qgen.tables.columns import ColumnError, Role
from tests.helpers import build

OPTIONS = frozenset(["red", "green", "blue", "cyan"])
CLASS = [
    Student("311", "Alpha Pawn", {"Email": "a@x.org", "Username": "ap"}),
    Student("312", "Beta Rook", {"Email": "b@x.org", "Username": "br"}),
]
NUMBERED = [Student("1", "Alpha Pawn"), Student("2", "Beta Rook")]


def facts_of(types):
    """The facts of an exam in sets A and B, from each label's type."""
    names = [*types, *(Nth(number) for number in range(1, len(types) + 1))]
    by_name = {
        name: frozenset(ANSWER_TYPES[one] for one in text.split())
        for name, text in zip(names, [*types.values()] * 2, strict=True)
    }
    options = dict.fromkeys(names, OPTIONS)
    return ExamFacts(tuple(types), len(types), frozenset("AB"), (), by_name, options)


PLAIN = facts_of({"1": "NAT", "2": "MSQ", "3": "MCQ"})
PARTS = facts_of({"1": "NAT", "2a": "MCQ", "2b-i": "NAT", "2b-ii": "WRITTEN", "3": "WRITTEN"})


@pytest.fixture
def read(tmp_path):
    def read(text, facts=PLAIN, roster=(), name="a.csv", **options):
        content = text if isinstance(text, bytes) else text.replace("|", "\n").encode()
        (tmp_path / name).write_bytes(content)
        known = replace(facts, students=roster)
        return read_answers(tmp_path / name, ReadOptions(**options), known)

    return read


def rolls(file):
    return [row.roll for row in file.rows]


def answers(file, facts=PLAIN):
    return [row.answers.on(facts.labels) for row in file.rows]


def letters(columns):
    return "".join(column.letter for column in columns)


# Labels


@pytest.mark.parametrize(
    ("label", "spellings"),
    [
        (
            "3",
            [
                "3",
                "Q3",
                "q.03",
                "Q #3",
                "Question No. 3",
                "Ans 3",
                "Q3. A tree has",
                "Q3 (2 marks)",
            ],
        ),
        (
            "2a",
            ["2a", "Q2a", "Q2 (a)", "Question 2.a", "2-A", "Q2_a", "Q2 a) Why?", "Q2 a tree has"],
        ),
        ("2a", ["Q2a I think", "Q2(a): v or x?"]),
        (
            "2b-ii",
            ["Q2b-ii", "2(b)(ii)", "Q2 (b) (ii)", "2.b.ii", "Q2bii", "2 b ii", "2b(ii) Why?"],
        ),
        ("3a", ["Q3a", "3 (a)"]),
        (
            None,
            ["1.0", "1st attempt", "Quiz 3", "Q3 max", "Q3 [Score]", "Points - Q3", "12/03/2027"],
        ),
    ],
)
def test_spellings_of_a_label(label, spellings):
    assert {text: label_in_cell(text, PARTS.labels) for text in spellings} == dict.fromkeys(
        spellings, label
    )


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", "roll,3,2(b)(ii),Q2 (b) i,Question 2.a,Q1|7,4,2,-1,B,5"),
        ("a.csv", "roll,question,answer|7,1,5|7,Q2a,B|7,2(b)(i),-1|7,2b-ii,2|7,3.0,4"),
        ("7.txt", "1. 5|2(a) B|Q2b-i: -1|2 (b) (ii) = 2|3) 4"),
        ("7.txt", "Q1 5|2.a) B|2b.i. -1|2bii: 2|3: 4"),
    ],
)
def test_parts_in_every_shape_of_file(read, name, text):
    file = read(text, PARTS, name=name)
    assert answers(file, PARTS) == [("5", "B", "-1", "2", "4")]
    assert file.rows[0].damage == ""


@pytest.mark.parametrize("line", ["3 (a)", "3.a", "3. a", "Q3 a"])
def test_a_letter_is_the_answer_where_the_question_has_no_parts(read, line):
    (row,) = read(f"1. 5|Q{line.lstrip('Q')}", name="7.txt").rows
    assert row.answers["3"].strip("()") == "a"


def test_a_text_file_with_commas_is_no_table(read):
    file = read("Q2: A, C|Q1: 1,000", name="7.txt")
    assert (rolls(file), answers(file)) == (["7"], [("1,000", "A, C", None)])


def test_papers_with_different_labels_each_take_their_own(read):
    union = facts_of({"1": "NAT", "1a": "NAT", "1b": "NAT", "2": "NAT", "2a": "NAT", "2b": "NAT"})
    (row,) = read("roll,Q1,Q1a,Q1b,Q2,Q2a,Q2b|7,5,,,9,6,7", union).rows
    assert row.answers.on(("1", "2a", "2b")) == ("5", "6", "7")
    assert row.answers.beyond(("1", "2a", "2b")) == {"2": "9"}


def test_answers_by_place_follow_each_papers_order(read):
    (row,) = read("who,x,y|7,5,6", PARTS, roll_column="who", answer_columns="B:C").rows
    assert row.answers == Answers.of({Nth(1): "5", Nth(2): "6"})
    assert row.answers.on(("1a", "1b", "2")) == ("5", "6", None)


def test_a_whole_question_is_refused_where_the_paper_has_parts(read):
    with pytest.raises(ColumnError, match=r"question 2 .* only 2a, 2b-i, 2b-ii") as error:
        read("roll,Q1,Q2|7,5,B", PARTS)
    assert error.value.option == "answer_columns"
    (sheet,) = read("roll,Q2b-i,Q2b-ii,Q2|7,1,2,3", PARTS).sheets
    assert "columns of their own" in sheet.columns_left_out[0].reason


def test_the_facts_of_a_shuffled_exam(tmp_path):
    spec = """
        shuffle_questions = true
        [[question]]
        kind = "custom"
        text = "How many?"
        answer = 3
        [[question]]
        tree = { depth = 2 }
        [[question.part]]
        kind = "root-value"
        [[question.part]]
        kind = "best-move"
        type = "MCQ"
    """
    facts = exam_facts(load_exam(build(tmp_path, spec, "--sets", 6, "--no-solutions")))
    assert (facts.labels, facts.questions) == (("1", "1a", "1b", "2", "2a", "2b"), 3)
    assert (facts.types["2b"], facts.types[Nth(3)]) == ({"MCQ"}, {"MCQ", "NAT"})


def test_the_facts_cover_a_question_that_only_an_earlier_edition_has(tmp_path):
    question = '[[question]]\nkind = "root-value"\n'
    earlier = load_exam(build(tmp_path / "a", question + "count = 2", "--no-solutions"))
    latest = load_exam(build(tmp_path / "b", question, "--no-solutions"))
    assert exam_facts(latest).labels == ("1",)
    assert exam_facts(latest, editions=[earlier]).labels == ("1", "2")


# Markers' marks


def test_a_markers_workbook(read):
    first = [["roll", "Q2b-ii mark", "Q2b-ii max", "Q2b-ii comment"], ["7", "2", "3", "Why?"]]
    second = [["roll", "Q3", "Q3 max", "Q3 comment"], ["7", "4", "5", ""], ["8", "", "5", ""]]
    file = read(workbook_bytes([Sheet("One", first), Sheet("Two", second)]), PARTS, name="m.xlsx")
    assert [(dict(row.answers), dict(row.comments)) for row in file.rows] == [
        ({"2b-ii": "2"}, {"2b-ii": "Why?"}),
        ({"3": "4"}, {}),
        ({}, {}),
    ]
    assert file.rows[2].place == Place("m.xlsx", "Two", 3)
    assert not any([*file.notices, *(sheet.columns_left_out for sheet in file.sheets)])


def test_written_marks_may_have_a_total_an_essay_or_a_row_each(read):
    summed = read("roll,Q2b-ii,Q3,Total|7,1,2,3|8,2,2,4|9,0,1,1", PARTS)
    assert dict(summed.rows[0].answers) == {"2b-ii": "1", "3": "2"}
    essay = read("roll,Q3,Q3 marks|7,It prunes.,4", PARTS)
    assert dict(essay.rows[0].answers) == {"3": "4"}
    (row,) = read("roll,question,mark,comment|7,3,4,Good|7,2b-ii,1,", PARTS).rows
    assert (dict(row.answers), row.comments["3"]) == ({"2b-ii": "1", "3": "4"}, "Good")
    assert not row.omits_blanks


@pytest.mark.parametrize("text", ["roll,Q1 mark,Q2 mark|7,1,0", "roll,question,score|7,1,1"])
def test_marks_for_questions_that_qgen_marks_are_refused(read, text):
    with pytest.raises(InputError, match="holds marks, not answers"):
        read(text)


# Which column is the roll

TIMES = "3/12/27 10:00:00,3/12/27 10:20:00"


@pytest.mark.parametrize(
    ("header", "first", "second"),
    [
        ("ID,Hora de inicio,Hora de finalización,Matrícula", f"1,{TIMES},2", f"2,{TIMES},1"),
        ("ID,Alku,Loppu,Nimi,Numero", f"1,{TIMES},Beta Rook,2", f"2,{TIMES},Alpha Pawn,1"),
        ("ID,Name,Legajo", "1,Beta Rook,2", "2,Alpha Pawn,1"),
        ("ID,Name", "1,Beta Rook", "2,Alpha Pawn"),
        ("S.No,Roll", "1,2", "2,1"),
        ("Student ID,ID number,Name", "2,1,Beta Rook", "1,2,Alpha Pawn"),
    ],
)
def test_a_counter_never_swaps_two_students(read, header, first, second):
    assert rolls(read(f"{header},Q1|{first},5|{second},6", roster=NUMBERED)) == ["2", "1"]


@pytest.mark.parametrize("roster", [(), NUMBERED])
@pytest.mark.parametrize(
    "text",
    [
        f"ID,Alku,Loppu,Numero,Q1|1,{TIMES},2,5|2,{TIMES},1,6",
        f"ID,Alku,Loppu,Q1|1,{TIMES},5|2,{TIMES},6",
        f"ID,Start time,Completion time,Email,Q1|1,{TIMES},anonymous,5|2,{TIMES},anonymous,6",
        "ID,Numero,Q1|1,2,5|2,1,6",
        "Nr,Q1|1,5|2,6",
    ],
)
def test_a_counter_that_nothing_bears_out_is_refused(read, text, roster):
    with pytest.raises(ColumnError, match="--roll-column") as error:
        read(text, roster=roster)
    assert error.value.option == "roll_column"


@pytest.mark.parametrize(
    ("header", "first", "second"),
    [
        ("Roll No,Reg No", "11,311", "12,312"),
        ("Reg No,Enrollment No", "911,311", "912,312"),
        ("ID,Legajo", "1,311", "2,312"),
        ("ID,External Ref", "312,311", "905,312"),
        ("Username", "ap", "br"),
        ("Name", '"Pawn, Alpha"', "beta rook"),
        ("Email,Enter your student ID", "a@x.org,311", "b@x.org,312"),
        ("Roll,Email", "311,b@x.org", "312,a@x.org"),
    ],
)
def test_the_roster_settles_the_column(read, header, first, second):
    assert rolls(read(f"{header},Q1|{first},5|{second},6", roster=CLASS)) == ["311", "312"]


def test_a_mistyped_roll_is_left_as_typed_and_an_unknown_name_is_no_roll(read):
    assert rolls(read("Roll,Email,Q1|331,a@x.org,5", roster=CLASS)) == ["331"]
    assert rolls(read("Roll,Name,Q1|331,Alpha Pawn,5|332,Beta Rook,6", roster=CLASS)) == [
        "331",
        "332",
    ]
    named = read("Name,Q1|Alpha Pawn,5|Beta Rook,6|311,7", roster=CLASS)
    assert rolls(named) == ["311", "312", "?311"]
    assert "found by name" in named.notices[0]


def test_another_classs_serial_numbers_are_not_taken_for_this_ones_rolls(read):
    assert rolls(read("Lfd,Roll,Q1|1,911,5|2,912,6", roster=NUMBERED)) == ["911", "912"]


def test_an_email_may_be_headed_username(read):
    file = read("Timestamp,Username,Q1|2027/03/12 10:00,a@x.org,5")
    assert (file.rows[0].roll, file.rows[0].email) == ("a@x.org", "a@x.org")
    assert read("Username,Roll,Q1|a@x.org,311,5").rows[0].email == "a@x.org"


def test_repeats_are_seen_however_far_apart(read):
    rows = [f"{n % 200 + 1},R{n},5" for n in range(2000)]
    assert rolls(read("|".join(["Roll,Reg No,Q1", *rows])))[-1] == "R1999"


# The paper, and the tools' layouts


def test_the_column_of_papers(read):
    def papers(text):
        return [row.paper for row in read(text).rows]

    assert papers("roll,Paper,Version,Q1|7,CS101,B,5") == ["B"]
    assert papers("roll,Modelo,Q1|7,Set B,5") == ["Set B"]
    assert papers("roll,Modelo,Q1|7,B,5") == [None]
    assert "--paper-column B" in read("roll,Modelo,Q1|7,B,5").notices[0]
    with pytest.raises(ColumnError, match='"Set" and "Booklet" could each') as error:
        read("roll,Set,Booklet,Q1|7,A,B,5")
    assert error.value.option == "paper_column"


def each(pattern):
    return ",".join(pattern.format(n=n) for n in (1, 2, 3))


MOODLE_JSON = {"lastname": "Pawn", "firstname": "Alpha", "idnumber": "311", "state": "Finished"}
MOODLE_JSON |= {"response1": "5", "response2": "AC", "response3": "B"}
LAYOUTS = [
    (
        "Canvas",
        f"name,id,sis_id,7: Set,0.0,{each('1{n}: What now?,1.0')},n correct,n incorrect|"
        "Alpha Pawn,90,311,B,0,5,1,AC,1,B,1,3,0",
    ),
    (
        "Canvas",
        "name,id,13: Q3,1.0,11: Q1,1.0,7: Roll number,0.0,12: Q2,1.0,8: Set,0,n correct,"
        "n incorrect|Alpha Pawn,90,B,1,5,1,311,0,AC,1,B,0,3,0",
    ),
    (
        "Canvas",
        f"Name,ID,SISID,Set,{each('ItemID,ItemType,What now?,EarnedPoints,Status')}|Alpha Pawn,"
        "312,311,B,1,numeric,5,1,Graded,2,choice,AC,1,Graded,3,choice,B,1,Not Attempted",
    ),
    (
        "ZipGrade",
        "Student ID,Paper Timestamp,Key Version,"
        f"{each('#{n} Student Response,#{n} Primary Answer')}"
        "|311,2027/03/12 10:00 AM,2,5,4,AC,A,B,C",
    ),
    ("ZipGrade", f"StudentID,Key Version,{each('Stu{n},Mark{n}')}|311,2,5,C,AC,C,B,C"),
    ("Moodle", json.dumps([[MOODLE_JSON | {"set": "B"}]])),
    (
        "Moodle",
        f"Apellido(s),Nombre,Número de ID,Finalizado,Set,{each('Pregunta {n},Respuesta {n}')}|"
        "Pawn,Alpha,311,12 de marzo de 2027 10:20,B,x,5,y,AC,z,B",
    ),
]


@pytest.mark.parametrize(("layout", "text"), LAYOUTS)
@pytest.mark.parametrize("roster", [(), CLASS])
def test_a_tools_layout(read, layout, text, roster):
    file = read(text, roster=roster)
    (row,) = file.rows
    assert (file.sheets[0].layout, row.roll, row.paper) == (layout, "311", "B")
    assert (answers(file), row.is_submitted, row.damage) == ([("5", "AC", "B")], True, "")


def test_canvas_without_the_rolls(read):
    text = "name,id,11: Q1,1.0,n correct,n incorrect|Alpha Pawn,312,5,1,1,0"
    assert rolls(read(text, roster=CLASS)) == ["311"]
    assert "the site's own number" in read(text).notices[0]


def test_a_quizs_items_go_by_order_without_those_that_ask_who(read):
    items = "1: Enter your roll number,2: Name,3: Roll a die,4: Which?,5: Why?"
    file = read(f"id,{items},n correct,n incorrect|90,311,Alpha Pawn,5,AC,B,3,0")
    assert (rolls(file), answers(file)) == (["311"], [("5", "AC", "B")])


def test_a_rule_below_the_headings_is_no_student(read):
    assert rolls(read("roll,Q1|---,---|7,5")) == ["7"]


def test_a_header_in_two_rows(read):
    file = read("Roll No,Name,Answers,,|,,1,2,3|311,Alpha Pawn,5,AC,B")
    assert (rolls(file), answers(file)) == (["311"], [("5", "AC", "B")])


def test_a_students_row_is_never_the_header(read):
    with pytest.raises(ColumnError):
        read("311,Alpha Pawn,3,1|312,Beta Rook,2,2", roster=CLASS)


# Not supplied, blank, and who came


def test_a_field_is_not_supplied_blank_or_text(read):
    first, second = read("roll,name,edition,Q1,Q3|7,,2,, B|8,Beta Rook,,0,").rows
    assert (first.name, first.email, first.paper, first.edition) == ("", None, None, "2")
    assert first.answers.on(PLAIN.labels) == ("", None, " B")
    assert (second.answers.on(PLAIN.labels), second.edition) == (("0", None, ""), "")
    (long,) = read("roll,question,answer|7,1,5|7,3,").rows
    assert (long.answers.on(PLAIN.labels), long.omits_blanks) == (("5", None, ""), True)


def test_an_untouched_row_supplies_nothing_but_a_submitted_one_is_blank(read):
    text = "roll,paper,Date,Q1|7,A,,|8,A,12/03/2027, |9,A,12/03/2027 10:00,"
    assert [(row.is_submitted, dict(row.answers)) for row in read(text).rows] == [
        (False, {}),
        (False, {}),
        (True, {"1": ""}),
    ]


@pytest.mark.parametrize(
    ("titles", "cells", "attendance"),
    [
        ("absent", "", Attendance.NOT_STATED),
        ("absent", "AB", Attendance.ABSENT),
        ("absent", "no", Attendance.PRESENT),
        ("absent", "late", Attendance.UNCLEAR),
        ("absent", "?", Attendance.UNCLEAR),
        ("Present", "no", Attendance.ABSENT),
        ("Attendance", "85%", Attendance.NOT_STATED),
        ("Status,Remarks", "Enrolled,absent", Attendance.ABSENT),
        ("absent,Remarks", "no,absent", Attendance.UNCLEAR),
        ("Status", "Not yet started", Attendance.NEVER_BEGAN),
    ],
)
def test_attendance(read, titles, cells, attendance):
    assert read(f"roll,{titles},Q1|7,{cells},").rows[0].attendance is attendance


@pytest.mark.parametrize(
    ("cells", "attendance", "is_submitted", "is_damaged"),
    [
        ("-,-,-,-", Attendance.NEVER_BEGAN, False, False),
        ("'-,'-,'-,'-", Attendance.NEVER_BEGAN, False, False),
        ("Finished,12 March 2027 10:20 AM,-,-", Attendance.NOT_STATED, True, False),
        ("In progress,-,-,-", Attendance.NOT_STATED, False, True),
        ("En curso,-,5,-", Attendance.NOT_STATED, False, True),
        ("-,-,5,-", Attendance.NOT_STATED, False, True),
    ],
)
def test_moodles_states(read, cells, attendance, is_submitted, is_damaged):
    (row,) = read(f"ID number,Status,Completed,Response 1,Response 2|7,{cells}").rows
    assert (row.attendance, row.is_submitted) == (attendance, is_submitted)
    assert bool(row.damage) == is_damaged
    assert bool(row.answers) == (is_submitted or is_damaged)


# Ticks


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ("roll,Q1,Q2,,,Q3|7,5,A,,C,B", "A;C"),
        ("roll,Q1,Q2,,,,Q3|7,5,,green,blue,,B", "green;blue"),
        ("roll,Q1,Q2,Q2,Q3|7,5,A,C,B", "A;C"),
        ("roll,Q1,Q2_1,Q2_2,Q2_3,Q3|7,5,red,,blue,B", "red;blue"),
        ("roll,Q1,Q2A,Q2B,Q2C,Q3|7,5,1,0,1,B", "A;C"),
        ("roll,Q1,Q2 [A],Q2 [B],Q2 [C],Q3|7,5,x,,x,B", "A;C"),
        ("roll,question,answer|7,1,5|7,2,A|7,2,|7,2,C|7,3,B", "A;C"),
        ("roll,question,answer|7,2,red|7,1,5|7,3,B|7,2,blue", "red;blue"),
    ],
)
def test_ticks_in_cells_and_rows_are_one_answer(read, text, answer):
    file = read(text)
    assert answers(file) == [("5", answer, "B")]
    assert "question 2" in file.notices[0]


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ("roll,question,answer|7,2,A|7,2,C|7,1,5|7,1,6", "?A|C|A;C"),
        ("roll,try,question,answer|7,1,2,A|7,2,2,C", "?A|C|A;C"),
        ("roll,question,answer,chosen|7,2,A,yes|7,2,C,no", "?A|C|A;C"),
        ("roll,question,answer|7,2,B|7,2,AC", "?AC|B|B;AC"),
        ("roll,question,answer|7,2,A|7,2,A", "A"),
    ],
)
def test_rows_that_may_be_two_attempts_are_a_doubt(read, text, answer):
    assert read(text).rows[0].answers["2"] == answer


def test_ticks_are_a_doubt_where_another_paper_has_one_answer_there(read):
    shuffled = facts_of({"1": "MSQ MCQ"})
    assert read("roll,question,answer|7,1,A|7,1,C", shuffled).rows[0].answers["1"] == "?A|C|A;C"


@pytest.mark.parametrize(
    ("cells", "is_damaged"),
    [
        ("5,,A,see me,B", True),
        ("5,,AB,C,B", True),
        ("5,,A,1,B", True),
        (",5,A,,B", True),
        ("5,see me,A,,B", False),
    ],
)
def test_a_cell_without_a_heading_is_never_dropped_in_silence(read, cells, is_damaged):
    file = read(f"roll,Q1,,Q2,,Q3|8,5,,A,,B|7,{cells}")
    assert [bool(row.damage) for row in file.rows] == [False, is_damaged]
    assert "no heading" in file.notices[0]


def test_a_mark_beside_every_answer_is_only_left_out(read):
    file = read("roll,Q1,,Q2,,Q3,,Total|7,5,1,A,0,B,1,2")
    assert (answers(file), file.rows[0].damage) == ([("5", "A", "B")], "")
    assert "columns C, E, G have text but no heading" in file.notices[0]


def test_two_columns_of_whole_answers_are_refused(read):
    with pytest.raises(ColumnError, match="two columns for question 2: B and C"):
        read("roll,Q2,Q2|7,A;C,B")


# What is said


def test_what_was_recognised(read):
    text = "Quiz|S.No,Roll No,Name,Reg No,Q1,Note,Q2|1,311,Alpha Pawn,911,5,,A|2,312,,912,6,,B|"
    file = read(text + ",Max marks,,,1,,2|,Signature of the head")
    (sheet,) = file.sheets
    assert sheet.summary == (
        'a.csv: plain layout, roll in "Roll No", name in "Name", answers in "Q1" to "Q2"; '
        '2 scripts, from 311 (Alpha Pawn) to 312; left out row 1, row 5, row 6, "S.No", "Reg No"'
    )
    assert (sheet.header_row, letters(sheet.candidates[Role.ROLL])) == (2, "BD")
    assert sheet.first_rows[2][1] == "311"
    assert [notice[:12] for notice in file.notices] == ["a.csv, row 5", "a.csv, row 6"]


@pytest.mark.parametrize("text", ["roll,Q1,Q2", "roll,Q1|Total,0", "roll,question,answer"])
def test_a_header_without_rows_is_refused(read, text):
    with pytest.raises(InputError, match="no student's row"):
        read(text)


def test_a_folder_accounts_for_each_file(tmp_path):
    for name, text in [("7.txt", "Edition: 2\n1. 5"), ("b.csv", "roll,Q1\n8,6"), ("c.pdf", "")]:
        (tmp_path / name).write_text(text)
    file = read_answers(tmp_path, ReadOptions(), PLAIN, "late")
    assert [str(row.place) for row in file.rows] == ["7.txt", "late/b.csv, row 2"]
    assert file.rows[0].edition == "2"
    assert "c.pdf is not a text file or a table" in file.notices[0]


HEADINGS = ["", "roll", "ID", "Name", "Email", "Set", "Q1", "Q2", "Q2", "Q2a", "3", "Q3 mark", "x"]
HEADINGS += ["Q3 comment", "Status", "Response 1", "absent"]
CELLS = [
    "",
    "",
    "311",
    "312",
    "1",
    "2",
    "A",
    "C",
    "Alpha Pawn",
    "a@x.org",
    "-",
    "Total",
    "roll",
    " ",
]


@pytest.mark.thorough
@settings(max_examples=400, derandomize=True, deadline=None)
@given(
    st.lists(st.sampled_from(HEADINGS), max_size=4).flatmap(
        lambda more: st.permutations(["Reg No", "Question 1", *more])
    ),
    st.lists(st.lists(st.sampled_from(CELLS), max_size=7), max_size=5),
    st.sampled_from([(), CLASS]),
)
def test_every_row_and_filled_column_is_accounted_for(tmp_path_factory, header, body, roster):
    path = tmp_path_factory.getbasetemp() / "any.csv"
    path.write_text("\n".join(map(",".join, [header, *body])))
    try:
        file = read_answers(path, ReadOptions(), replace(PLAIN, students=roster))
    except InputError:
        return
    (sheet,) = file.sheets
    accounted = [row.place.row for row in file.rows] + [one.row for one in sheet.rows_left_out]
    filled = [number for number, row in enumerate(body, start=2) if "".join(row).strip()]
    assert sorted(accounted) == filled
    named = list(sheet.answer_columns.values())
    named += [column for column in sheet.columns if column.heading.endswith(" comment")]
    named += [column for columns in sheet.chosen.values() for column in columns]
    named += [one.column for one in sheet.columns_left_out]
    unnamed = {at for row in body for at, cell in enumerate(row) if cell.strip()}
    unnamed -= {column.at for column in named}
    assert not unnamed or "the ticks in columns" in " ".join(file.notices)
