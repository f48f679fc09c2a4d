"""Rosters as offices and learning systems write them. A "|" in these texts ends a row."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import qgen
from qgen.exam.roster import RosterOptions, read_roster
from qgen.tables import Sheet, workbook_bytes
from qgen.tables.columns import ColumnError, Role
from tests.helpers import record, refusal, run, write_spec

TWO = [("311", "Alpha Pawn"), ("312", "Beta Rook")]
ROWS = "311,Alpha Pawn|312,Beta Rook"
SPEC = '[[question]]\nkind = "custom"\ntext = "How many?"\nanswer = 3\n'


@pytest.fixture
def read(tmp_path):
    def read(text, name="class.csv", **options):
        content = text if isinstance(text, bytes) else text.replace("|", "\n").encode()
        (tmp_path / name).write_bytes(content)
        return read_roster(tmp_path / name, RosterOptions(**options))

    return read


def listed(roster):
    return [student[:2] for student in roster.students]


HEADINGS = {
    "banner": "Course,Search|Code,40112||Enrollment Counts|,Most,Now|Enrollment,60,2|"
    f"Wait List,5,0||ID,Student Name|{ROWS}",
    "details across the top": f"Course,Term,ID|Search,Spring,40112||ID,Name|{ROWS}",
    "a range of rolls": f"Roll numbers from,311,to,312|Roll No,Name|{ROWS}",
    "two header rows": "Roll No,Name,Marks|,,Test 1|311,Alpha Pawn,9|312,Beta Rook,8",
    "a register": "Roll,Name,1,2,3,4|311,Alpha Pawn,P,P,A,P|312,Beta Rook,P,A,P,P",
    "parts of names": "Student #,Student Surname,Student First Name|311,Pawn,Alpha|312,Rook,Beta",
    "name and surname": "Roll,Surname,Name|311,Pawn,Alpha|312,Rook,Beta",
    "surname twice": "Roll,Surname,Name|311,Pawn,Alpha Pawn|312,Rook,Beta Rook",
    "a parent first": "Roll,Name of Father,Name|311,Kappa Pawn,Alpha Pawn|312,Tau Rook,Beta Rook",
    "French": "Nom;Prénom;N° étudiant|Pawn;Alpha;311|Rook;Beta;312",
    "German": "Nr.;Matrikelnummer;Nachname;Vorname|1;311;Pawn;Alpha|2;312;Rook;Beta",
    "Spanish": "Nombre,Apellidos,Matrícula|Alpha,Pawn,311|Beta,Rook,312",
    "Brightspace": "OrgDefinedId,Username,First Name,Last Name,Email,End-of-Line Indicator|"
    "#311,#ap,Alpha,Pawn,a@x.org,#|#312,#br,Beta,Rook,b@x.org,#",
    "Canvas, with roll call": "Student,ID,SIS User ID,Roll Call Attendance (7)|"
    "  Points Possible,,,100|Alpha Pawn,90,311,100|Beta Rook,91,312,75",
    "Canvas, with no SIS ID": "Student,ID,SIS User ID,SIS Login ID|Alpha Pawn,90,,311|"
    'Beta Rook,91,,312|"Student, Test",92,,5f3a9',
    "a login": "Name,Email,Username|Alpha Pawn,a@x.org,311|Beta Rook,b@x.org,312",
    "marks under roll": "Roll,Student ID,Name|9.5,311,Alpha Pawn|80.00,312,Beta Rook",
    "one word under roll": "Roll,Student ID,Name|Student,311,Alpha Pawn|Student,312,Beta Rook",
    "words under a phrase": "On roll,ID,Name|yes,311,Alpha Pawn|no,312,Beta Rook",
    "dates": "Enrollment,ID,Name|12/01/2027,311,Alpha Pawn|13/01/2027,312,Beta Rook",
    "e-mails under ID": "ID,Username,Name|a@x.org,311,Alpha Pawn|b@x.org,312,Beta Rook",
    "the roll twice": "Roll No,Name,Roll No|311,Alpha Pawn,311|312,Beta Rook,312",
    "a login in words": "Roll,Username,Name|311,ap,Alpha Pawn|312,br,Beta Rook",
    "a phone": "Name,Mobile No,Reg No|Alpha Pawn,5550101,311|Beta Rook,5550102,312",
}


@pytest.mark.parametrize("name", HEADINGS)
def test_the_rolls_and_names_are_found(read, name):
    assert listed(read(HEADINGS[name])) == TWO


@pytest.mark.parametrize(
    "footer",
    [
        "|Signature of the Head,|Printed on 12/03/2027,",
        "Page 1 of 1|Prepared by,Tau Clerk",
        ",Signature of the invigilator",
        ",Total students: 2",
        "|12/03/2027",
        "|Dean,Tau Clerk",
        "Unterschrift,|Stand vom 12.03.2027,|Seite 1,",
        "|2",
        "* repeating the course",
        ",,checked",
    ],
)
def test_a_footer_is_left_out_and_named(read, footer):
    roster = read(f"Roll No,Name|{ROWS}|{footer}")
    assert listed(roster) == TWO
    numbers = [at for at, line in enumerate(footer.split("|"), start=4) if line]
    assert [one.row for one in roster.sheets[0].rows_left_out] == numbers
    assert all(f"row {number} (" in " ".join(roster.notices) for number in numbers)


@pytest.mark.parametrize(
    "rolls",
    [
        ["27 CS 001", "27 CS 002", "27 CS 003 L"],
        ["MTech 101", "MTech 102"],
        ["apawn", "brook2", "page", "gtempo"],
        ["311", "LE-4", "312", "pending"],
        ["1", "2", "3"],
        ["21.001", "21.002"],
        ["21-01-1234", "21-01-1235"],
        ["३११", "३१२"],
    ],
)
@pytest.mark.parametrize("names", [True, False])
def test_an_unusual_roll_is_still_a_students(read, rolls, names):
    rows = [f"{roll},Alpha Pawn" if names else roll for roll in rolls]
    roster = read("|".join(["Roll No,Name" if names else "Roll No", *rows]))
    assert [student.roll for student in roster.students] == rolls


def test_a_student_without_a_name_or_called_key_is_kept(read):
    roster = read("Surname,Roll|Key,311|Mean,312||,313")
    assert listed(roster) == [("311", "Key"), ("312", "Mean"), ("313", "")]


def test_sections_below_one_another(read):
    text = f"Roll No,Name|Section A|{ROWS}||Section B|Roll Number,Student Name|313,Gamma Tempo"
    assert listed(read(text)) == [*TWO, ("313", "Gamma Tempo")]
    with pytest.raises(ColumnError, match="row 5 starts a second table") as error:
        read(f"Roll No,Name|{ROWS}||Name,Roll No|Gamma Tempo,313")
    assert error.value.option == "header_row"


@pytest.mark.parametrize(
    "text",
    [
        "Roll No,Name,,Roll No,Name|311,Alpha Pawn,,313,Gamma Tempo|312,Beta Rook",
        "S.No,Roll,Name,S.No,Roll No.,Name,Remarks|1,311,Alpha Pawn,3,313,Gamma Tempo|"
        "2,312,Beta Rook,4,,",
        "Room 1,,Room 2|Name,ID,Name,ID|Alpha Pawn,311,Gamma Tempo,313|Beta Rook,312",
    ],
)
def test_lists_side_by_side(read, text):
    assert listed(read(text)) == [*TWO, ("313", "Gamma Tempo")]


def test_a_letter_names_a_column_of_one_of_the_lists(read):
    text = "Roll,Name,Roll,Name|311,Alpha Pawn,312,Beta Rook"
    assert listed(read(text, roll_column="A")) == TWO


def test_rolls_that_start_again_in_each_section_give_way(read):
    rows = [f"{number % 3 + 1},{311 + number}" for number in range(6)]
    roster = read("|".join(["Roll No,Reg No", *rows]))
    assert roster.students[-1].roll == "316"
    assert '"Roll No" was not taken for the roll, since its values repeat' in roster.notices[0]


@pytest.mark.parametrize(
    "text",
    [
        "311\tAlpha\tPawn|312\tBeta\tRook",
        "Search, spring term|1,311,Alpha Pawn|2,312,Beta Rook",
        f"Legajo,Estudiante|{ROWS}",
        "Student,Known as|311,Alpha Pawn|312,Beta Rook",
    ],
)
def test_what_is_taken_by_its_values_alone_is_said(read, text):
    roster = read(text)
    assert listed(roster) == TWO
    said = " ".join(roster.notices)
    assert "--roll-column" in said
    assert "--name-column" in said


def test_a_plain_heading_never_gives_way_to_a_guess(read):
    roster = read("Roll,Locker,Name|1.01,B10,Alpha Pawn|1.02,B11,Beta Rook")
    assert roster.students[0].roll == "1.01"
    assert "though it holds marks" in roster.notices[0]
    assert [student.roll for student in read("Roll list|ID|311|312").students] == ["311", "312"]


def test_a_roster_without_names_says_so_unless_it_has_only_rolls(read):
    assert "no column of names" in read("Roll,Group|311,A|312,B").notices[0]
    assert read("Roll list|Roll No|311|312").notices == ()


@pytest.mark.parametrize(
    ("text", "letters"),
    [
        ("Class Roll No,Name,University Roll No|11,Alpha Pawn,311|12,Beta Rook,312", "AC"),
        ("Enrollment No,Name,Reg No|911,Alpha Pawn,311|912,Beta Rook,312", "AC"),
        ("ID,Name,Legajo|1,Alpha Pawn,311|2,Beta Rook,312", "AC"),
        ("Email,Name,Legajo|a@x.org,Alpha Pawn,311|b@x.org,Beta Rook,312", "AC"),
        ("911,Alpha Pawn,311|912,Beta Rook,312", "AC"),
    ],
)
def test_equally_trusted_columns_are_refused_by_name(read, text, letters):
    with pytest.raises(ColumnError, match=r"could each be the roll.*--roll-column") as error:
        read(text)
    assert error.value.option == "roll_column"
    assert "".join(sorted(column.letter for column in error.value.candidates)) == letters
    assert error.value.first_rows[-1][1] == "Beta Rook"
    assert listed(read(text, roll_column="C")) == TWO


def test_columns_and_the_header_are_named_by_the_teacher(read):
    text = "Spring,term|Who,Family,Own|311,Pawn,Alpha|312,Rook,Beta"
    assert listed(read(text, roll_column="who", name_column="Own, Family")) == TWO
    assert listed(read(text, roll_column="A", name_column="C,B", header_row=2)) == TWO
    assert listed(read("ap,Alpha|br,Beta", roll_column="A", header_row=0))[0] == ("ap", "Alpha")
    with pytest.raises(ColumnError, match="lists no students"):
        read(text, header_row=50)
    with pytest.raises(ColumnError, match=r'no column "Nom".*--name-column') as error:
        read(text, name_column="Nom")
    assert error.value.option == "name_column"


@pytest.mark.parametrize(
    "text", ["Name|Alpha Pawn|Beta Rook", "S.No,Name|1,Alpha Pawn|2,Beta Rook"]
)
def test_a_list_without_rolls_names_the_flag(read, text):
    with pytest.raises(ColumnError, match="--roll-column"):
        read(text)


def test_a_students_own_email_may_be_under_any_heading(read):
    def email(text):
        return read(text).students[0].email

    assert email("Roll,Parent Email,Username|311,p@x.org,a@x.org") == "a@x.org"
    assert email("Roll,Username,Email|311,u@x.org,a@x.org") == "a@x.org"
    assert email("Roll,Parent Email|311,p@x.org") == ""
    assert email("Email|a@x.org") == "a@x.org"


def test_moodles_participants_as_json(read):
    people = [
        {"firstname": "Alpha", "lastname": "Pawn", "idnumber": "311", "emailaddress": "a@x.org"},
        {"firstname": "Beta", "lastname": "Rook", "idnumber": "312", "emailaddress": None},
    ]
    roster = read(json.dumps([people]), "class.json")
    assert listed(roster) == TWO
    assert [column.heading for column in roster.sheets[0].chosen[Role.EMAIL]] == ["emailaddress"]


def test_a_row_is_skipped_by_the_flag_that_the_message_gives(tmp_path):
    roster = tmp_path / "class.csv"
    roster.write_text("Name,ID number\nAlpha Pawn,311\nTau Teacher,\nBeta Rook,312\n")
    command = ("build", write_spec(tmp_path, SPEC), "-o", tmp_path / "exam", "--roster", roster)
    said = run(*command, *refusal(*command).split()[-2:]).output
    assert [paper["roll"] for paper in record(tmp_path / "exam")["papers"]] == ["311", "312"]
    assert "2 students, from 311 (Alpha Pawn) to 312 (Beta Rook); left out row 3" in said
    assert 'row 3 ("Tau Teacher") was left out' in said


def test_build_takes_the_flags_only_with_a_roster(tmp_path):
    (tmp_path / "class.csv").write_text("x,y\nAlpha Pawn,7\n")
    spec, flags = write_spec(tmp_path, SPEC), {"roll_column": "y", "name_column": "x"}
    built = qgen.build(spec, tmp_path / "a", roster=tmp_path / "class.csv", header_row=1, **flags)
    assert built.recognised[0].endswith("1 student, 7 (Alpha Pawn)")
    assert "--roster" in refusal("build", spec, "-o", tmp_path / "b", "--roll-column", "A")


def test_a_workbooks_rows_are_skipped_by_sheet_and_its_notes_are_no_list(read):
    sheets = [
        Sheet("A", [["Roll", "Name"], ["311", "Alpha Pawn"], ["", "Tau Teacher"]]),
        Sheet("B", [["Roll", "Name"], [], ["312", "Beta Rook"]]),
        Sheet("Rooms", [["401", "North"], ["402", "South"]]),
    ]
    with pytest.raises(ColumnError, match="--skip-rows 'A!3'"):
        read(workbook_bytes(sheets))
    with pytest.raises(ColumnError, match="names no row"):
        read(workbook_bytes(sheets), skip_rows="3")
    roster = read(workbook_bytes(sheets), skip_rows="A!3")
    assert listed(roster) == TWO
    assert 'sheet "Rooms" has no column of roll numbers' in roster.notices[-1]


CELLS = [
    "",
    "",
    "Roll No",
    "Name",
    "ID",
    "Email",
    "311",
    "312",
    "27CS1",
    "7",
    "Alpha Pawn",
    "a@x.org",
]
CELLS += ["Total", "Page 1", "9.5", "#", "12/03/2027", " "]


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(st.lists(st.sampled_from(CELLS), max_size=4), max_size=7))
def test_every_row_is_a_student_the_header_or_left_out(tmp_path_factory, rows):
    path = tmp_path_factory.getbasetemp() / "any.csv"
    path.write_text("\n".join(map(",".join, rows)))
    try:
        roster = read_roster(path)
    except qgen.InputError:
        return
    if len(roster.sheets) == 1:
        (sheet,) = roster.sheets
        filled = sum(any(map(str.strip, row)) for row in rows)
        assert len(roster.students) + len(sheet.rows_left_out) + bool(sheet.header_row) == filled


@pytest.mark.parametrize(
    ("rolls", "said"),
    [
        ("CS001 CS0O2 CS003", ["row 3: roll CS0O2 has the letter O", "should be CS002"]),
        ("2701 2702 2703 27o4", ["row 5: roll 27o4 has the letter o", "should be 2704"]),
        ("A11 Al2 A23 A24", ["roll Al2 has the letter l", "should be A12"]),
        ("CO1 CO2 C03", ["roll C03 has the digit 0 where other rolls have a letter", "be CO3"]),
        ("CO01 CO02 IT01 IT02", []),
        ("21001 21002 21003 21I01 21I02", []),
        ("a1@x.edu a2@x.edu al@x.edu", []),
    ],
)
def test_a_letter_that_looks_like_a_digit_is_pointed_out_and_kept(read, rolls, said):
    roster = read("roll|" + rolls.replace(" ", "|"))
    assert [student.roll for student in roster.students] == rolls.split()
    assert len(roster.notices) == (1 if said else 0)
    assert all(words in roster.notices[0] for words in said)
