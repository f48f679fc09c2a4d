import json
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image

from tests.helpers import build, pdf_text, questions, refusal, run
from tests.subjects.graphs.examples import BERKELEY, ROMANIA, SMALL

MANUAL = (Path(__file__).parents[3] / "docs" / "graphs.md").read_text(encoding="utf-8")


def test_the_manuals_first_example_is_what_is_printed():
    example = re.search(r"```\nqgen (.*?)\n```\n\n```text output\n(.*?)```", MANUAL, re.DOTALL)
    command, printed = example.groups()
    assert run(*shlex.split(command)).stdout == printed


@pytest.mark.thorough
def test_the_manuals_spec_builds(tmp_path):
    (spec,) = re.findall(r"```toml\n(.*?)```", MANUAL, re.DOTALL)
    _, closed, reopening, path, _, _ = questions(build(tmp_path, spec))
    assert closed["graph"] == reopening["graph"]
    assert int(closed["key"].split()[0]) > int(reopening["key"].split()[0])
    assert path["key"] == "S,B,A,G"


def test_the_report_says_what_went_wrong():
    said = run("search", BERKELEY, "-a", "astar").stdout
    assert "Cost: 6, but the least is 5" in said
    assert "admissible, but not consistent on A->C" in said
    assert "Steps decided by a tie: 2" in run("search", BERKELEY, "-a", "ucs").stdout


def test_json_is_exact_and_can_hold_the_trace():
    graph = "S->A 1.5, A->G 1; start S; goal G"
    found = json.loads(run("search", graph, "-a", "ucs", "--json", "--trace").stdout)
    assert (found["expanded"], found["cost"]) == (["S", "A", "G"], "5/2")
    assert found["trace"][0]["frontier"] == [
        {"state": "A", "from": "S", "g": "3/2", "value": "3/2"}
    ]


def test_graphs_pass_through_a_pipe():
    made = run("graph", "--count", 3, "--seed", 1, "--heuristic", "admissible").stdout
    lines = run("search", "-", "-a", "astar", "--json", stdin=made).stdout.splitlines()
    assert [json.loads(line)["consistent"] for line in lines] == [False] * 3


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_may_hold_one_graph_over_several_lines(tmp_path, encoding):
    file = tmp_path / "road--map.txt"
    file.write_text(ROMANIA, encoding=encoding, newline="\r\n")
    assert "Cost: 418" in run("search", file, "-a", "astar").stdout


def test_a_fault_in_a_file_is_given_its_line(tmp_path):
    (tmp_path / "two.txt").write_text(f"{SMALL}\n\nS->A -1; start S\n")
    assert "two.txt, line 3." in refusal("search", tmp_path / "two.txt", "-a", "bfs")


def test_a_graph_that_lost_its_arrows_to_the_shell_is_told_to_be_quoted():
    assert "double quotes" in refusal("search", "S-", "4,", "A-", "2", "-a", "bfs")


def test_a_guess_at_the_h_of_the_start_is_told():
    graph = "S--A 1, A--G 5; h A=1; start S; goal G"
    assert "so 0 was used" in run("search", graph, "-a", "astar", "--repeats", "none").stderr
    assert run("search", graph, "-a", "astar").stderr == ""


def test_figures_are_written_in_three_formats(tmp_path):
    for name in ("map.svg", "map.png", "map.pdf"):
        run("search", SMALL, "-a", "astar", "--figure", tmp_path / name)
    assert ">h=6<" in (tmp_path / "map.svg").read_text(encoding="utf-8")
    assert "h=6" in pdf_text(tmp_path / "map.pdf")
    with Image.open(tmp_path / "map.png") as picture:
        assert picture.width > 300
    said = refusal("search", "S->S; start S", "-a", "bfs", "--figure", tmp_path / "loop.png")
    assert "No figure was written" in said


def test_searching_imports_neither_templates_nor_fonts():
    program = (
        "import sys; from qgen.cli import main\n"
        f"main(['search', '{SMALL}', '-a', 'astar', '--trace'], standalone_mode=False)\n"
        "assert not {'jinja2', 'reportlab', 'qgen.questions'} & sys.modules.keys()"
    )
    subprocess.run([sys.executable, "-c", program], check=True, capture_output=True)


def practised(folder, *options):
    run("practice", "-o", folder, "--seed", 1, "--spares", 0, *options)
    return questions(folder)


def test_practice_on_ones_own_graph_goes_round_the_algorithms(tmp_path):
    asked = practised(tmp_path, "--graph", SMALL, "-n", 5, "--ties", "oldest")
    assert {question["graph"] for question in asked} == {
        SMALL.replace("S=5, ", "").replace("C=6", "C=6, S=5")
    }
    assert len({question["params"]["algorithm"] for question in asked}) > 2
    assert {question["params"]["ties"] for question in asked} == {"oldest"}
    assert "Practice: state-space search" in pdf_text(tmp_path / "practice.pdf")


def test_practice_refuses_a_flag_that_no_question_would_use(tmp_path):
    said = refusal("practice", "-o", tmp_path, "--kind", "root-value", "--goal-test", "generation")
    assert "None of these questions can use --goal-test" in said
