"""The screen Compose, through its requests. test_browser.py goes through it in a browser."""

import re
import signal
import sys
from io import BytesIO
from pathlib import Path
from urllib.request import HTTPCookieProcessor, build_opener

import pytest
from PIL import Image

from qgen.app.explaining import explained
from qgen.exam.spec.reader import check_spec
from qgen.toml_text import parse_toml
from qgen.workflows.composing import gallery, labels
from qgen.workflows.composing.entering import Typed, enter
from qgen.workflows.composing.forms import fields_of, kinds_in
from qgen.workflows.composing.preview import PREVIEW_FILES
from qgen.workflows.composing.spec_text import Block, read_blocks
from tests.app.conftest import running
from tests.app.helpers import OWN, PART, file, post, words
from tests.helpers import build, write_spec

COMPOSE = "/exams/quiz/compose"
TOML_WORDS = re.compile(r'--[a-z]|"qgen |\b[a-z_]{3,} = |\[\[question|the key "|[a-z]_[a-z]')


def question(kind, more=""):
    return f'title = "Quiz"\nlevel = "easy"\n[[question]]\nkind = "{kind}"\n{more}\n'


def version(client):
    return client.get(f"{COMPOSE}/version").text


def edit(client, action, at="1", **form):
    return post(client, f"{COMPOSE}/{action}", at=at, **{"version": version(client), **form})


def problems_by_field(html):
    found = re.findall(
        r'(?s)id="field-([^"]*)-about" class="about">\s*<p class="field-pr[^>]*>(.*?)<', html
    )
    return {name: words(message) for name, message in found}


@pytest.mark.parametrize(
    ("spec", "at", "name", "value", "expected"),
    [
        (OWN, "1", "marks", "two", "marks"),
        (OWN, "1", "answer", "", "answer"),
        (OWN, "1", "type", "MCQ", "options"),
        (OWN, "1", "image_width", "5cm", "image_width"),
        (OWN + "markdown = true", "1", "text", r"$\frak{1$", "text"),
        (OWN, "paper", "font_size", "40", "font_size"),
        (OWN, "paper", "marking.penalty.mcq", "-1", "marking.penalty.mcq"),
        (OWN + 'section = "A"', "s1", "attempt", "3", "attempt"),
        (question("pruned-count"), "1", "tree.pruned", "40", "tree.pruned"),
        (question("pruned-count"), "1", "tree", "[[1,2]", "tree"),
        (question("pruned-count"), "1", "tree.players", "3", "tree.players"),
        (question("frontier", 'type = "SET"'), "1", "ask", "size", "ask"),
    ],
)
def test_a_mistake_is_shown_at_its_field_in_the_forms_words(
    client, workspace, spec, at, name, value, expected
):
    write_spec(workspace / "quiz", spec)
    shown = problems_by_field(edit(client, "enter", at, field=name, value=value).text)
    assert list(shown) == [expected]
    assert not TOML_WORDS.search(shown[expected])


def test_a_mistake_stays_at_its_field_while_another_is_edited(client, workspace):
    write_spec(workspace / "quiz", question("pruned-count"))
    edit(client, "enter", field="tree.pruned", value="40")
    assert list(problems_by_field(edit(client, "enter", field="marks", value="2").text)) == [
        "tree.pruned"
    ]


def test_a_message_names_labels_and_choices(client):
    message = 'only A* has an f. Use algorithm = "astar", or ask = "g".'
    with client.application.app_context():
        said = explained(message, ["frontier"])
    assert said == (
        "Only A* has an f. Use “A*” under “Algorithm”, or “The g of one state” under “Ask for”."
    )


@pytest.mark.thorough
@pytest.mark.parametrize("topic", gallery.topics(), ids=lambda topic: topic.name)
def test_no_field_can_bring_a_message_about_toml(client, topic):
    messages = set()
    for offer in topic.offers:
        keys = {"kind": offer.kind, **labels.starts_of(offer.kind)[offer.start]["keys"]}
        text = Block(parts=[Block.of(keys)]).text()
        for field in fields_of(read_blocks(text), (1,)):
            for typed in [*field.choices, "", "true", "2", "x", "[[1,2],[3,4]]"]:
                top = read_blocks(text)
                enter(top, (1,), field, Typed([typed]))
                raw = parse_toml(top.text(), Path())
                with client.application.app_context():
                    messages |= {
                        explained(problem.message, kinds_in(top.at((1,))))
                        for problem in check_spec(raw, Path()).problems
                    }
    assert messages
    assert sorted(filter(TOML_WORDS.search, messages)) == []


def test_a_key_that_was_mistyped_in_the_file_can_be_removed(client, workspace):
    spec = write_spec(workspace / "quiz", OWN + "makrs = 2\n")
    assert 'data-key="makrs"' in client.get(f"{COMPOSE}?at=1").text
    assert "to correct" not in edit(client, "clear", key="makrs").text
    assert spec.read_text() == OWN


def test_a_file_that_is_not_toml_can_be_mended_in_place(client, workspace):
    spec = write_spec(workspace / "quiz", 'title = "</textarea>\n')
    html = client.get(COMPOSE).text
    assert "has a slip in it" in html
    assert html.count("</textarea>") == 1
    assert "One plus one?" in edit(client, "rewrite", text=OWN.replace("\n", "\r\n")).text
    assert spec.read_text() == OWN


def test_a_second_tab_cannot_overwrite_the_first(client, workspace):
    spec = write_spec(workspace / "quiz", OWN)
    stale = version(client)
    edit(client, "enter", field="marks", value="5")
    for action in ("remove", "undo", "rewrite"):
        response = edit(client, action, version=stale, text="")
        assert response.status_code == 409
    assert spec.read_text() == OWN + "marks = 5\n"


def test_the_teachers_text_is_shown_as_text(client, workspace):
    nasty = '</textarea></style><script>x</script><img src="x">'
    write_spec(workspace / "quiz", "markdown = true\n" + OWN)
    for at, name in (("paper", "title"), ("1", "text"), ("1", "tags"), ("1", "marks")):
        html = edit(client, "enter", at, field=name, value=f"{nasty} $x$").text
        assert "&lt;script&gt;x" in html
        assert not re.search("<script|<img", html)


def test_a_picture_is_dropped_into_the_exams_folder_and_shown_on_the_page(client, workspace):
    spec = write_spec(workspace, OWN, "quiz.toml")
    Image.new("RGB", (8, 8)).save(picture := BytesIO(), "PNG")
    html = edit(client, "attach", field="image", dropped=file("maze.png", picture.getvalue())).text
    assert 'image = "quiz/uploads/questions/maze.png"' in spec.read_text()
    with client.get(re.search(r'<image [^>]*href="([^"]*)"', html)[1]) as served:
        assert served.data == picture.getvalue()
    edit(client, "enter", field="image", value="../outside.png")
    assert spec.read_text() == OWN


def test_a_spreadsheet_of_questions_becomes_a_bank(client, workspace):
    write_spec(workspace / "quiz", 'title = "Quiz"\n')
    rows = "Question,A,B,Answer\nQueue?,BFS,DFS,A\nStack?,BFS,DFS,Z\n"
    added = edit(client, "add", "", role="next", kind="bank", dropped=file("unit.csv", rows)).text
    assert "Questions taken from unit.csv: 1." in added
    assert "Not taken: " in added
    assert ">Queue?</text>" in added


def test_the_gallery_draws_its_pictures_and_the_page_has_its_fonts(client, workspace):
    write_spec(workspace / "quiz", OWN)
    html = client.get(COMPOSE).text
    picture = client.get(re.search(r'<img data-picture="(/gallery/[^"]*)"', html)[1])
    assert Image.open(BytesIO(picture.data)).width == 520
    family = re.search(r'<text [^>]*font-family="(\w+)"', html)[1]
    with client.get(re.search(rf'{family}; src: url\("([^"]*)"', html)[1]) as font:
        assert font.data.startswith(b"\x00\x01\x00\x00")
    for missing in ("/fonts/__init__.py", "/gallery/bank/0.png", f"{COMPOSE}/assets/bank-1.json"):
        assert client.get(missing, headers=PART).status_code == 404


def test_an_exam_whose_spec_is_gone_says_so(client, workspace):
    build(workspace, OWN, out="quiz")
    (workspace / "exam.toml").unlink()
    assert "can still be printed" in client.get(COMPOSE).text
    assert "Question papers" in client.get("/exams/quiz/print").text


@pytest.mark.parametrize("start", ["0", "1"])
def test_an_examples_answer_is_pointed_out_once_its_question_is_typed_over(
    client, workspace, start
):
    write_spec(workspace / "quiz", 'title = "Quiz"\n')
    warning = "still the example’s answer"
    assert warning not in edit(client, "add", "", role="next", kind="custom", start=start).text
    assert edit(client, "enter", field="text", value="Mine?").text.count(warning) == 1
    answer = {"field": "answer", "value": "5"}
    options = {"field": "options", "value": ["Yes", "No"], "beside": "A"}
    assert warning not in edit(client, "enter", **(options if start == "0" else answer)).text


@pytest.mark.thorough
@pytest.mark.skipif(sys.platform == "win32", reason="every signal kills there")
def test_what_a_killed_app_leaves_of_its_previews_is_removed_by_the_next(workspace):
    spec = write_spec(workspace / "quiz", OWN + 'image = "maze.png"\n')
    Image.new("RGB", (8, 8)).save(spec.parent / "maze.png")
    for stop, is_left in ((signal.SIGKILL, True), (signal.SIGTERM, False)):
        with running(workspace) as (address, process):
            opener = build_opener(HTTPCookieProcessor())
            opener.open(address).close()
            opener.open(address.partition("/?")[0] + COMPOSE).close()
            process.send_signal(stop)
            process.wait()
        assert (spec.parent / PREVIEW_FILES).exists() == is_left


def test_the_list_of_questions_shows_emphasis_and_not_its_stars(client, workspace):
    own = '[[question]]\nkind = "custom"\ntext = "Is A* *optimal*?"\n'
    write_spec(workspace / "quiz", f'title = "Quiz"\nmarkdown = true\n{own}')
    assert re.search(r"Is A\* <(i|em)>optimal<", client.get(COMPOSE).text)


def test_the_list_and_the_echo_show_a_variables_value_and_never_its_braces(client, workspace):
    keys = 'markdown = true\ntext = "Square {{ b }} and $x^{{ b }}$."\nanswer = "{{ b * b }}"\n'
    write_spec(workspace / "quiz", question("custom", keys + "variables = { b = [7] }"))
    html = client.get(f"{COMPOSE}?at=1").text
    shown = [re.search(rf'(?s)class="{name}".*?</math>', html)[0] for name in ("what", "echo")]
    assert all("Square 7 and x7" in words(one) for one in shown)
    broken = edit(client, "enter", field="answer", value="{{ c }}").text
    assert "Square … and" in words(broken)
