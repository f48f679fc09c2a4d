"""Simulated sheets through `qgen scan`, and on into `qgen grade`."""

import struct
import zlib
from random import Random

import pytest
from PIL import Image, ImageDraw, ImageOps

from qgen.exam.record import load_exam
from qgen.exam.sheet import fields_of
from qgen.scan.registration import find_sheet
from qgen.workflows import scan as workflow
from tests.grading.exams import decide, rows_of, small_exam, totals
from tests.helpers import build, pdf_pages, refusal, run, write_spec
from tests.render.test_pages import assert_tidy
from tests.scan.simulator import FLAWS, Capture, captured, filled_sheet, is_misread

RIGHT = {1: "3", 2: "2", 3: "B", 4: "A;C"}
LONG = '[[question]]\nkind = "root-value"\nlevel = "easy"\ncount = 6\n'


@pytest.fixture(scope="module")
def exam(tmp_path_factory):
    folder = tmp_path_factory.mktemp("scan")
    (folder / "class.csv").write_text("roll,name\n007,Alpha Pawn\n008,Beta Rook\n")
    return small_exam(folder, "--roster", folder / "class.csv", "--spares", 1, "--answer-sheets")


def sheet(exam, paper=0, number=1, capture=None, seed=1, page=None, **marks):
    record, rng = load_exam(exam), Random(seed)
    place = (exam / "print" / "answer-sheets.pdf", paper if page is None else page, record.sheet)
    image, meant = filled_sheet(*place, record.papers[paper], number, rng, **marks)
    return captured(image, capture or Capture(dpi=150), rng), meant


def scan(exam, folder, images, status=0, name="scans.pdf"):
    several = {"save_all": True, "append_images": images[1:]} if len(images) > 1 else {}
    images[0].save(folder / name, **several)
    out = folder / "answers.csv"
    said = run("scan", exam, folder / name, "-o", out, "--force", "--workers", 1, status=status)
    return rows_of(out), said.stdout


@pytest.mark.parametrize(
    ("name", "capture"),
    [
        ("a.pdf", Capture(150, turn=183, shrink=0.88)),
        ("a.tif", Capture(300, turn=87)),
        ("a.png", Capture(200, turn=-3, noise=5)),
        ("a.jpg", Capture(200, turn=33, perspective=0.06, shadow=0.5, curl=1.5, blur=0.4)),
    ],
)
def test_copiers_and_phones(exam, tmp_path, name, capture):
    answers = {0: "27CS009", 1: "-12.5", 2: "0", 3: "D", 4: "A;B;C;D"}
    (row,), _ = scan(
        exam, tmp_path, [sheet(exam, 2, 1, capture, name, answers=answers)[0]], name=name
    )
    assert [row[key] for key in ("roll", "Q1", "Q2", "Q3", "Q4")] == list(answers.values())
    assert row["source"] == f"{name}, page 1"


@pytest.mark.thorough
@pytest.mark.parametrize("flaw", FLAWS)
def test_a_flawed_mark_is_a_doubt_that_holds_the_true_answer(exam, tmp_path, flaw):
    flawed = {"unbubbled": (1, 2), "two marks": (1, 2, 3)}.get(flaw, tuple(RIGHT))
    image, _ = sheet(exam, seed=flaw, answers=RIGHT, flaws=dict.fromkeys(flawed, flaw))
    (row,), said = scan(exam, tmp_path, [image], status=3)
    assert [number for number in RIGHT if row[f"Q{number}"].startswith("?")] == list(flawed)
    assert not any(is_misread(row[f"Q{number}"], text) for number, text in RIGHT.items())
    assert f"{len(flawed)} doubtful marks" in said


@pytest.mark.thorough
@pytest.mark.parametrize(
    ("capture", "words"), [(Capture(blur=0.9), "too blurred"), (Capture(curl=8), "flatten it")]
)
def test_a_scan_too_poor_to_trust_is_refused(exam, tmp_path, capture, words):
    rows, said = scan(exam, tmp_path, [sheet(exam, 2, capture=capture)[0]], status=3)
    assert (rows, words in said) == ([], True)


def test_a_black_and_white_scan(exam, tmp_path):
    grey, meant = sheet(exam, capture=Capture(300, turn=1), seed=3)
    (row,), _ = scan(
        exam, tmp_path, [grey.point(lambda level: 255 * (level > 170), "1")], name="a.tif"
    )
    assert {number: row[f"Q{number}"] for number in meant} == meant


def test_a_dithered_scan_of_pencil(exam, tmp_path):
    grey, _ = sheet(exam, capture=Capture(200, turn=1), seed=3, answers=RIGHT)
    (row,), _ = scan(exam, tmp_path, [grey.convert("1")], name="a.tif")
    assert {number: row[f"Q{number}"] for number in RIGHT} == RIGHT


def test_thin_strokes_beside_good_marks_are_doubts(exam, tmp_path):
    record, rng = load_exam(exam), Random(1)
    place = (exam / "print" / "answer-sheets.pdf", 0, record.sheet, record.papers[0], 1)
    image, _ = filled_sheet(*place, rng, answers=RIGHT)
    fields = {field.number: field.columns for field in fields_of(*place[2:])}
    draw, scale = ImageDraw.Draw(image), image.width / record.sheet["page"][0]

    def around(point, across, down):
        x, y = point[:2]
        return [scale * at for at in (x - across, y - down, x + across, y + down)]

    draw.line(around(fields[1][0].box, 2, 0), 130, 2)  # a minus sign that is not bubbled
    draw.line(around(fields[2][1].bubbles[3], 8, 0), 60, 3)  # struck through
    draw.line(around(fields[3][0].bubbles[1], 5, 5), 60, 3)  # a short slash
    draw.ellipse(around(fields[4][0].bubbles[3], 6.5, 6.5), outline=60, width=3)
    (row,), _ = scan(exam, tmp_path, [captured(image, Capture(), rng)], status=3)
    assert [row[f"Q{number}"] for number in RIGHT] == ["?3", "?2|", "?B|", "?A;C;D|A;C"]


def test_a_light_cross_over_a_dark_fill_that_spills_is_a_doubt(exam, tmp_path):
    record, rng = load_exam(exam), Random(1)
    place = (exam / "print" / "answer-sheets.pdf", 0, record.sheet, record.papers[0], 1)
    image, _ = filled_sheet(*place, rng, answers=RIGHT | {4: "B"})
    x, y, _ = fields_of(*place[2:])[-1].columns[0].bubbles[0]
    draw, scale = ImageDraw.Draw(image), image.width / record.sheet["page"][0]
    for down in (-5, 5):
        draw.line([scale * at for at in (x - 7.5, y - down, x + 7.5, y + down)], 170, 3)
    draw.circle((scale * (x + 1), scale * y), scale * 6, fill=30)
    (row,), _ = scan(exam, tmp_path, [captured(image, Capture(150), rng)], status=3)
    assert row["Q4"] == "?A;B|B"


def test_a_back_that_shows_through_is_blank_if_its_front_was_read(exam, tmp_path):
    front, other = (sheet(exam, paper, capture=Capture(150, noise=0))[0] for paper in (0, 1))
    backs = [ImageOps.mirror(one).point(lambda level: 230 + level // 10) for one in (front, other)]
    pages = [front, *backs, ImageOps.mirror(other)]
    rows, said = scan(exam, tmp_path, pages, status=3, name="s.tif")
    assert [row["roll"] for row in rows] == ["007"]
    code = load_exam(exam).papers[1].code
    assert "Read 4 pages (1 blank)" in said
    assert f"page 3: it is the back of paper {code}; scan its front" in said
    assert f"page 4: it is the back of paper {code}, or a mirror image" in said


@pytest.mark.thorough
def test_a_doubt_is_pictured_and_decided_like_a_typed_one(tmp_path, visit):
    exam = small_exam(tmp_path, "--answer-sheets")
    image, _ = sheet(exam, answers={0: "007", **RIGHT}, flaws={3: "ticked"})
    (row,), _ = scan(exam, tmp_path, [image], status=3)
    assert row["Q3"] == "?B|"
    page = visit(tmp_path / "answers-doubts.html")
    assert "Roll 007, Q3" in page.inner_text("figure")
    assert page.locator("img").evaluate("image => image.naturalWidth") > 100
    (tmp_path / "written.csv").write_text("roll,Q5\n007,4\n")
    command = ("grade", exam, tmp_path / "answers.csv", tmp_path / "written.csv", "--marks-only")
    run(*command, status=3)
    assert rows_of(exam / "results" / "review.csv")[0]["file"] == "scans.pdf, page 1"
    decide(exam, {("007", "Q3"): "B"})
    run(*command)
    assert totals(exam) == {"007": "10"}


@pytest.mark.thorough
def test_every_page_is_accounted_for(exam, tmp_path):
    good, other = sheet(exam, answers=RIGHT)[0], sheet(exam, seed=2, answers=RIGHT | {1: "9"})[0]
    foreign = sheet(build(tmp_path, LONG, "--answer-sheets", "--seed", 2, "--no-solutions"))[0]
    torn, three_corners = good.copy(), sheet(exam, 1, answers=RIGHT)[0]
    ImageDraw.Draw(torn).rectangle((0, 0, torn.width, 300), fill=240)
    ImageDraw.Draw(three_corners).rectangle((0, 0, 250, 200), fill=240)
    noise = Image.frombytes("L", (60, 80), Random(1).randbytes(4800)).resize(good.size)
    pages = [good, Image.new("L", good.size, 245), good, foreign, torn, noise, other, three_corners]
    rows, said = scan(exam, tmp_path, pages, status=3, name="s.tif")
    assert [(row["roll"], row["Q1"]) for row in rows] == [("007", "3"), ("007", "9"), ("008", "3")]
    for words in (
        "Read 8 pages (1 blank)",
        "page 3: scanned twice",
        "page 4: it is another exam's",
        "only 2 of its corner codes",
        "page 6: no corner code",
        "page 7: roll 007",
    ):
        assert words in said


@pytest.mark.thorough
def test_a_second_sheet_is_joined_by_roll_or_reported_missing(tmp_path):
    exam = build(tmp_path, LONG, "--answer-sheets", "--no-solutions")
    values = dict(enumerate("123456", start=1))
    pages = [
        sheet(exam, 0, number, page=number - 1, answers={0: roll, **values})[0]
        for roll, number in (("A1", 2), ("B2", 1), ("A1", 1))
    ]
    rows, said = scan(exam, tmp_path, pages, status=3)
    assert {row["roll"]: "".join(row[f"Q{n}"] for n in values) for row in rows} == {
        "A1": "123456",
        "B2": "1234??",
    }
    assert "page 2: sheet 2 of roll B2 (paper A) is missing" in said


@pytest.mark.thorough
@pytest.mark.parametrize("edit", ["redraw = 1", '[[question]]\nkind = "concepts"'])
def test_a_sheet_is_read_on_its_own_edition(tmp_path, edit):
    spec = '[[question]]\nkind = "tic-tac-toe"\nask = "nodes"\nlevel = "easy"\n'
    exam = build(tmp_path, spec, "--answer-sheets", "--no-solutions")
    first, _ = sheet(exam, answers={0: "007", 1: "12"})
    run("build", write_spec(tmp_path, spec + edit), "-o", exam, "--force")
    second, _ = sheet(exam, answers={0: "008", 1: "13", 2: "A"})
    rows, _ = scan(exam, tmp_path, [first, second])
    assert [(row["roll"], row["edition"], row["Q1"]) for row in rows] == [
        ("007", "1", "12"),
        ("008", "2", "13"),
    ]


def test_a_sheet_of_another_build_with_the_same_seed_and_title_is_refused(tmp_path):
    spec = '[[question]]\nkind = "tic-tac-toe"\nask = "nodes"\n'
    image, _ = sheet(build(tmp_path, spec, "--answer-sheets", "--no-solutions"))
    other = build(tmp_path, spec + "redraw = 1", "--answer-sheets", "--no-solutions", out="other")
    assert "a build that this folder does not hold" in scan(other, tmp_path, [image], status=3)[1]


def test_a_huge_or_damaged_image_is_refused_undecoded_and_the_rest_go_on(exam, tmp_path):
    def chunk(name, data):
        return (
            struct.pack(">I", len(data)) + name + data + struct.pack(">I", zlib.crc32(name + data))
        )

    header = chunk(b"IHDR", struct.pack(">IIBBBBB", 10_000, 10_000, 8, 0, 0, 0, 0))
    (tmp_path / "huge.png").write_bytes(b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT", b""))
    (tmp_path / "broken.pdf").write_bytes(b"%PDF-1.4 nothing")
    sheet(exam)[0].save(tmp_path / "fine.png")
    said = run(
        "scan", exam, tmp_path, "-o", tmp_path / "out" / "a.csv", "--workers", 1, status=3
    ).stdout
    assert "huge.png, page 1: it has over 85,000,000 pixels" in said
    assert "broken.pdf: it cannot be read" in said
    assert "into 1 script" in said
    assert "No sheet was found for: 008." in said


@pytest.mark.thorough
def test_the_sheets_are_tidy_and_give_nothing_away(exam):
    assert_tidy(exam / "print" / "answer-sheets.pdf")
    named, _, spare = pdf_pages(exam / "print" / "answer-sheets.pdf")
    assert all(words in named for words in ("Alpha Pawn", "To correct a mark"))
    assert ("one character in each row" in named, "one character in each row" in spare) == (
        False,
        True,
    )
    record, stamp = load_exam(exam), find_sheet(sheet(exam)[0]).stamp
    assert (stamp.exam, stamp.code, stamp.sheet) == (record.id, record.papers[0].code, 1)


def test_a_key_too_long_for_the_grid_is_refused(tmp_path):
    spec = write_spec(tmp_path, '[[question]]\nkind = "custom"\ntext = "?"\nanswer = 1234567')
    assert "6 characters" in refusal("build", spec, "-o", tmp_path / "x", "--answer-sheets")


def test_the_refusal_of_a_long_key_names_the_part_as_the_spec_has_it(tmp_path):
    part = '[[question.part]]\nkind = "custom"\ntext = "{}?"\nanswer = {}\n'
    spec = write_spec(tmp_path, "[[question]]\n" + part.format("A", 1) + part.format("B", 1234567))
    message = refusal("build", spec, "-o", tmp_path / "x", "--answer-sheets")
    assert "Question 1(b) can need more" in message


def test_what_stops_a_scan(exam, tmp_path, monkeypatch):
    (tmp_path / "a.csv").write_text("mine")
    assert "--force" in refusal("scan", exam, tmp_path, "-o", tmp_path / "a.csv")
    assert "--answer-sheets" in refusal("scan", small_exam(tmp_path), tmp_path)
    monkeypatch.setattr(workflow, "find_spec", lambda name: None)
    assert "pip install numpy pypdfium2 zxing-cpp" in refusal("scan", exam, tmp_path)
