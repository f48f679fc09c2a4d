"""The screen Print, through its requests. test_browser.py goes through it in a browser."""

import re
from io import BytesIO
from zipfile import ZipFile

import pytest

from tests.app.helpers import COMMAND_WORDS, OWN, file, post, words
from tests.helpers import pdf_text, record, snapshot, write_spec

PRINT = "/exams/quiz/print"
TREE = '[[question]]\nkind = "root-value"\nlevel = "easy"\n'
ROSTER = "roll,name,locker\n007,Alpha Pawn,L1\n008,Beta Rook,L2\n"


@pytest.fixture
def folder(workspace):
    return write_spec(workspace / "quiz", OWN + TREE).parent


@pytest.fixture
def built(client, folder):
    post(client, f"{PRINT}/roster", dropped=file("class.csv", ROSTER))
    post(client, f"{PRINT}/build", who="roster", roster="class.csv", per_student="on")
    return folder


def students(folder):
    return [(paper["roll"], paper["name"]) for paper in record(folder)["papers"]]


def taken(html):
    return re.findall(r'data-column="(\w)" data-was="(\w+)"', html)


def test_the_columns_that_are_chosen_are_those_that_are_built(client, folder):
    found = post(client, f"{PRINT}/roster", dropped=file("class.csv", ROSTER)).text
    assert taken(found) == [("A", "roll_column"), ("B", "name_column")]
    assert "2 students in class.csv, from 007 (Alpha Pawn) to 008 (Beta Rook)." in words(found)
    assert taken(client.get(PRINT).text) == taken(found)
    chosen = {"roster": "class.csv", "roll_column": "C", "skip_rows": "2"}
    corrected = post(client, f"{PRINT}/columns", **chosen).text
    assert taken(corrected) == [("B", "name_column"), ("C", "roll_column")]
    assert (
        "Built 2 papers" in post(client, f"{PRINT}/build", who="roster", spares="1", **chosen).text
    )
    assert students(folder) == [("L2", "Beta Rook"), (None, "")]


@pytest.mark.parametrize(
    ("roster", "said"),
    [
        ("colour,size\nred,big\nblue,big\n", "choose the column of roll numbers"),
        ("roll,name\n1,A B\n1,C D\n", "type 3 under “Rows to leave out”"),
        ("roll,x\n101,7\n102,8\n", "choose it above the rows"),
        ("roll,name\n", "lists no students"),
        ("%PDF-1.4", "class.csv"),
        ("roll,name\n1,<b>A</b>\n", "<b>A</b>"),
    ],
)
def test_what_is_wrong_with_a_roster_is_said_without_flags(client, folder, roster, said):
    shown = words(post(client, f"{PRINT}/roster", dropped=file("class.csv", roster)).text)
    assert said in shown
    assert not COMMAND_WORDS.search(shown)
    assert str(folder) not in shown


def test_every_file_opens_by_what_it_is_for(client, built):
    links = re.findall(r'(?s)<li><a href="([^"]*)".*?<b>(.*?)</b>', client.get(PRINT).text)
    opened = {}
    for url, title in links:
        with client.get(url) as response:
            opened[title] = response.data
    assert opened["Question papers"] == (built / "print" / "papers.pdf").read_bytes()
    assert opened["Answer key"] == (built / "teacher" / "key.pdf").read_bytes()
    assert ZipFile(BytesIO(opened["Each paper as its own file"])).namelist() == [
        "007.pdf",
        "008.pdf",
    ]
    listed = {path.read_bytes() for path in built.glob("*/*.*") if path.suffix in (".pdf", ".xlsx")}
    assert listed <= set(opened.values())


def rehearse(client, **form):
    html = post(client, f"{PRINT}/build", **{"who": "same", **form}).text
    return words(html), re.search(r'name="approval" value="(\w+)"', html)[1]


def test_a_rebuild_says_what_it_would_change_and_waits(client, built):
    edited = 'date = "May"\n' + OWN.replace("= 2", "= 3") + TREE + "redraw = 1"
    write_spec(built, edited)
    assert "do not have your changes yet" in client.get(PRINT).text
    before = snapshot(built)
    said, approval = rehearse(client)
    assert "Question 2 is new on every paper. A correction to the key of question 1." in said
    assert "a change to “Date”" in said
    assert "Build edition 2" in said
    assert snapshot(built) == before
    done = words(post(client, f"{PRINT}/build", who="same", approval=approval).text)
    assert record(built)["edition"] == 2
    assert "your changes yet" not in done
    assert not COMMAND_WORDS.search(done)


def test_an_approval_does_not_cover_an_edit_that_was_made_after_it(client, built):
    said, approval = rehearse(client)
    assert "Everybody keeps the same questions" in said
    write_spec(built, OWN + TREE + "redraw = 1")
    said, _ = rehearse(client, approval=approval)
    assert "nothing was built" in said
    assert record(built)["edition"] == 1


def test_a_question_that_is_typed_over_is_not_called_the_same_question(client, built):
    write_spec(built, OWN.replace("One plus one", "Two plus two").replace("= 2", "= 4") + TREE)
    said, _ = rehearse(client)
    assert "Question 1 is new on every paper" in said
    assert "already sat keep the old key" in said


def test_a_correction_of_both_words_and_key_is_said_to_reach_papers_that_were_sat(client, built):
    write_spec(built, OWN.replace("plus", "times").replace("= 2", "= 1") + TREE)
    said, _ = rehearse(client)
    assert "would apply to every paper, even one already sat" in said
    assert "already sat are marked by the new key" in said
    assert "redraw" not in said


def test_a_late_student_a_reprint_and_a_corrected_roll(client, built):
    late = post(client, f"{PRINT}/late", roll="009", name="Gamma Knight").text
    assert "Late paper for 009" in late
    assert "Gamma Knight" in pdf_text(built / "print" / "late-009.pdf")
    post(client, f"{PRINT}/rename", roll="008", new_roll="080")
    assert students(built) == [("007", "Alpha Pawn"), ("080", "Beta Rook"), ("009", "Gamma Knight")]
    assert "/print/reprint.pdf" in post(client, f"{PRINT}/again", wanted="007").text
    assert "Alpha Pawn" in pdf_text(built / "print" / "reprint.pdf")
    for action, form, said in (
        ("late", {"roll": "007"}, "already has paper"),
        ("late", {"roll": "Delta", "name": "010"}, "changed places"),
        ("again", {"wanted": "999"}, "“Who gets which paper”"),
        ("build", {"who": "sets", "sets": "x"}, "Under “Number of sets”"),
        ("build", {"who": "roster"}, "Drop your roster first"),
    ):
        shown = words(post(client, f"{PRINT}/{action}", **form).text)
        assert said in shown
        assert not COMMAND_WORDS.search(shown)


def test_a_paper_with_a_problem_leads_back_to_it(client, workspace):
    write_spec(workspace / "quiz", OWN + TREE + "marks = 'lots'")
    html = client.get(PRINT).text
    assert 'href="/exams/quiz/compose?at=2"' in html
    assert re.search(r'id="go" disabled', html)


@pytest.mark.parametrize("sides", ["false", "true"])
def test_a_long_paper_on_one_side_is_told_how_to_use_both(client, workspace, sides):
    long = '[[question]]\nkind = "custom"\ntext = "Why?"\nspace = 20\n' * 3
    write_spec(workspace / "quiz", f'title = "Quiz"\ndouble_sided = {sides}\n{long}')
    said = words(post(client, f"{PRINT}/build", who="sets", sets="1").text)
    assert "Built 1 paper" in said
    assert ("To use fewer sheets" in said) == (sides == "false")


def test_a_roll_with_a_letter_for_a_digit_is_pointed_out_before_the_build(client, folder):
    found = post(client, f"{PRINT}/roster", dropped=file("class.csv", ROSTER + "0O9,Gamma,L3\n"))
    assert "class.csv, row 4: roll 0O9 has the letter O" in words(found.text)
    assert "3 students" in words(found.text)
