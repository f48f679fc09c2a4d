"""`qgen solve` and `qgen tree`, as a user meets them."""

import json
import os
import re
import shlex
import subprocess
import sys
from random import Random
from xml.etree import ElementTree

import pdfplumber
import pytest
from click.testing import CliRunner
from PIL import Image

from qgen import limits
from qgen.cli import main
from qgen.subjects.games.checkers import tree_checker
from qgen.subjects.games.rules import Rules
from qgen.subjects.games.trees import MIN, node_names, parse_tree, write_tree
from tests.strategies import ALL_RULES, random_tree

TEXTBOOK = "[[3,12,8],[2,4,6],[14,5,2]]"
NOISY = "A=[B=[[1,2]@4,[3,9]@5]@3,C=[[0,1]@2,7]@6*]"
COMMAND = [sys.executable, "-m", "qgen"]


def qgen(line, *more, stdin=None, status=0):
    arguments = [*shlex.split(line), *map(str, more)]
    result = CliRunner().invoke(main, arguments, input=stdin, catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def solved(line, *more):
    return json.loads(qgen(f"solve --json {line}", *more).stdout)


def made(line, count=20):
    lines = qgen(f"tree --seed 1 --count {count} {line}").stdout.splitlines()
    assert len(set(lines)) == count
    return [parse_tree(text) for text in lines]


def pruned(tree, rules=ALL_RULES[0]):
    return tree_checker.reach(tree, rules).pruned


def test_the_textbook_tree():
    text = qgen("solve", TEXTBOOK).stdout
    assert "S2 (MIN) ≤ 2" in text
    assert "Value: 3\nBest move: 1\nExamined: 7 of 9 leaves\n" in text
    assert "Pruned: leaf 5, value 4; leaf 6, value 6\n" in text
    expected = {"value": 3, "best_moves": [1], "leaves": 9, "examined": 7, "pruned": [5, 6]}
    assert solved(TEXTBOOK).items() >= expected.items()


def test_leaves_nodes_and_branches_are_counted_apart():
    text = qgen("solve [5,[1,[2,3],[4,6]]]").stdout
    assert "Skipped: 4 leaves, 6 nodes (leaves included), 2 branches" in text


@pytest.mark.parametrize("rules", ALL_RULES)
def test_the_outline_never_passes_a_bound_off_as_a_value(rules):
    rng, signs = Random(0), set()
    for _ in range(60):
        tree = random_tree(rng)
        truth = tree_checker.values_of(tree)
        worth = {name: truth[path] for path, name in node_names(tree).items()}
        text = qgen(f"solve --order {rules.order} --cutoff {rules.cutoff}", write_tree(tree)).stdout
        for name, sign, number in re.findall(r"(\w+) \(M..\) ([=≤≥]) (-?\d+)", text):
            gap = worth[name] - int(number)
            assert {"=": gap == 0, "≤": gap <= 0, "≥": gap >= 0}[sign], text
            signs.add(sign)
    assert signs == set("=≤≥")


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        (f"{TEXTBOOK} --root MIN --order rtl", {"value": 6, "pruned": [1, 2]}),
        ("[[10],[10,0]]", {"best_moves": [1], "pruned": [3]}),
        ("[[10],[10,0]] --cutoff strict", {"pruned": []}),
        ("--leaves 3,5,2,9 -b 2", {"value": 3, "pruned": [4]}),
        ("--leaves 3 5 2 9", {"value": 3, "pruned": [4]}),
        ("--leaves -1,-2,-3 -b 3", {"value": -1}),
        ("\"'[[3,5],[2,9]]'\"", {"value": 3}),
        ("“[[3, 5], [−2, 9]]”", {"value": 3}),
        ("[chance[1/3:1,2/3:3],2]", {"value": "7/3", "best_moves": [1]}),
        (f"{NOISY} --depth 1", {"value": 6, "best_moves": [2]}),
        (f"{NOISY} --depth 1 --quiescence", {"value": 3, "best_moves": [1]}),
        ("[[2,9],[3,5]] --reorder", {"best_order": {"examined": 3, "tree": "[[3,5],[2,9]]"}}),
    ],
)
def test_solving(line, expected):
    assert solved(line).items() >= expected.items()


def test_a_depth_limited_value_is_called_an_estimate():
    assert "only an estimate" in qgen(f"solve {NOISY} --depth 1").stdout


def test_unknown_leaves():
    assert "for x ≤ 2:  leaf 3, value 1" in qgen("solve [2,[x,1]]").stdout
    pieces = solved("[chance[x,2],5]")
    assert [(one["when"], one["value"]) for one in pieces["value"]] == [
        ("x ≤ 8", "5"),
        ("x > 8", "(1/2)x + 1"),
    ]
    assert [one["best_moves"] for one in pieces["best_moves"]] == [[2], [1, 2], [1]]


def test_a_vector_tie_is_reported_with_its_effect():
    text = qgen("solve [[(1,2,6),(4,2,3)],[(2,1,2),(7,0,1)]] --trace").stdout
    assert "A tie at S1 changes the result: the root can be worth (2, 1, 2) or (4, 2, 3)" in text
    assert "does not change" in qgen("solve [[(1,2,6),(0,2,3)],[(2,1,2),(7,0,1)]]").stdout


def test_the_trace_uses_the_names_given():
    steps = [step.strip() for step in solved("A=[B=[3,5],C=[2,9]] --trace")["trace"]]
    assert "Enter C (MIN) with α = 3, β = +∞." in steps
    assert any("(from A), so L4 is pruned." in step for step in steps)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_files_and_standard_input(tmp_path, encoding):
    data = "# week 3\r\n[[3,5],\r\n [2,9]]\r\n\r\n[1,7]\r\n".encode(encoding)
    (file := tmp_path / "trees [1].txt").write_bytes(data)
    for source in (file, f"'{file}'", "-"):
        lines = qgen("solve --json", source, stdin=data).stdout.splitlines()
        assert [json.loads(line)["value"] for line in lines] == [3, 7]


def test_a_bad_line_is_named():
    assert "line 2. In the tree" in qgen("solve -", stdin="[1,2]\n[1,,2]", status=1).stderr
    assert "line 2. A trace" in qgen("solve - --trace", stdin="[1,2]\n[x,2]", status=1).stderr


def test_input_past_a_limit_is_refused_and_never_cut_short(monkeypatch):
    monkeypatch.setattr(limits, "TREE_CHARACTERS", 11)
    assert "Split it" in qgen("solve -", stdin="[1,2]\n" * 3, status=1).stderr
    monkeypatch.setattr(limits, "TREE_LEAVES", 3)
    assert "at most 3 leaves" in qgen("solve [1,2,3,4]", status=1).stderr


@pytest.mark.parametrize(
    ("line", "status", "words"),
    [
        ("solve", 2, "Give either"),
        ("solve [1,2] --leaves 1,2", 2, "Give either"),
        ("solve [1,2] -b 3", 2, "-b goes with --leaves"),
        ("solve [1,2] --unsolved", 2, "goes with --figure"),
        ("solve ''", 1, "The tree is empty"),
        ("solve -", 1, "holds no tree"),
        ("solve missing.txt", 1, "does not exist"),
        ("solve --leaves 3,5,2,9 -b 3", 1, "you gave 4"),
        ("solve [[1,2],[]]", 1, "character 8: this node is empty"),
        ("solve A-1=[1,2]", 1, "letters and digits"),
        ("solve chance[0.3:1,0.3:2]", 1, "sum to 3/5"),
        ("solve " + "[" * 5000, 1, "at most 100 plies"),
        ("solve [[1,2],3] --depth 1", 1, "S1 is at the depth limit"),
        ("solve [1,2] --quiescence", 1, "--depth 2"),
        ("solve [x,2] --reorder", 1, "a number at every leaf"),
        ("solve [1,2] --figure tree.gif", 1, ".svg, .png or .pdf"),
        ("solve 树=[1,2] --figure tree.png", 1, "Rename the node"),
        ("tree -b x", 1, 'For branching, "x"'),
        ("tree --pruned 17", 1, "It allows 0..16"),
        ("tree -b 2..4 -d 2..4 --pruned 250", 1, "It allows 0..225"),
        ("tree -b 2..4 -d 2..4 --pruned 40 --distinct", 1, "relax distinct"),
        ("tree --shape [[a],[b,[c,d,e],[f,g]]] --pruned 4", 1, "It allows 0..3, 5"),
        ("tree --shape [1,2] -d 3", 2, "Leave out -b and -d"),
        ("tree --shape [1,2] --chance", 1, "no chance node"),
        ("tree --values 0..0 --one-best-move", 1, "Relax one-best-move"),
        ("tree -b 2 -d 1 --direction-matters", 1, "Relax direction-matters"),
        ("tree --players 3 -d 6 --values 0..2", 1, "Widen the range to 0..4"),
        ("tree --players 3 --root min", 1, "player 1 moves first"),
    ],
    ids=lambda value: str(value)[:40],
)
def test_refusals(line, status, words):
    result = qgen(line, status=status)
    assert words in result.stderr
    assert not result.stdout


def figure_words(path):
    if path.suffix == ".svg":
        return [one.text for one in ElementTree.parse(path).iterfind(".//{*}text")]
    with pdfplumber.open(path) as pdf:
        return [word["text"] for word in pdf.pages[0].extract_words(keep_blank_chars=True)]


@pytest.mark.parametrize("name", ["tree.svg", "tree.pdf"])
def test_a_figure_shows_the_working_only_when_solved(tmp_path, name):
    qgen("solve A=[B=[3,15],C=[2,19]] --figure", path := tmp_path / name)
    assert set(figure_words(path)) >= {"A", "C", "19", "≤2", "α=3"}
    qgen("solve A=[B=[3,15],C=[2,19]] --unsolved --figure", path)
    assert set(figure_words(path)) == {*"ABC23", "15", "19", "MAX", "MIN", "L1", "L2", "L3", "L4"}


def test_a_solved_png_has_more_ink_than_a_bare_one(tmp_path):
    def ink(flag):
        qgen(f"solve {TEXTBOOK} {flag} --figure", path := tmp_path / "tree.PNG")
        with Image.open(path, formats=["PNG"]) as image:
            return sum(image.histogram()[:128])

    assert ink("") > ink("--unsolved") > 1000


@pytest.mark.parametrize("rules", ALL_RULES)
@pytest.mark.parametrize(
    ("line", "counts"),
    [
        ("-d 4 --pruned 37 --root min", {37}),
        ("-d 4 --pruned 20 --values wdl", {20}),
        ("-d 4 --ordering best", {81 - 17}),
        ("-d 4 --ordering worst", {0}),
        ("-b 2..4 -d 2..4 --pruned 20", {20}),
        ("-b 2..4 -d 2..4 --pruned 6 --distinct", {6}),
        ("-b 25 -d 2 --pruned 100", {100}),
        ("--pruned 4..7", {4, 5, 6, 7}),
        ("--shape [[a,?],[b,c,_],[f,g]] --pruned 3", {3}),
    ],
)
def test_exact_counts(line, counts, rules):
    trees = made(f"{line} --order {rules.order} --cutoff {rules.cutoff}", count=4)
    assert {len(pruned(tree, rules)) for tree in trees} <= counts
    assert all((tree.role is MIN) == ("--root min" in line) for tree in trees)


def test_constraints_hold_together_with_a_count():
    wants = "--one-best-move --distinct --same-pruning --direction-matters"
    trees = made(f"--pruned 7 --values 0..40 {wants}", count=30)
    for tree in trees:
        assert len({end.value for end in tree.leaves()}) == 27
        assert len(pruned(tree)) == 7
        assert pruned(tree) == pruned(tree, Rules("ltr", "strict")) != pruned(tree, Rules("rtl"))
    assert {tuple(tree_checker.optimal_moves(tree)) for tree in trees} == {(1,), (2,), (3,)}
    assert len({tuple(pruned(tree)) for tree in trees}) > 20


def test_ragged_trees_shrink_to_fit_distinct_values():
    for tree in made("-b 2..4 -d 3..4 --distinct --values 0..15"):
        assert len({end.value for end in tree.leaves()}) == tree.leaf_count


@pytest.mark.parametrize(
    "line",
    [
        "--players 2 -d 4 --values 0..4",
        "--players 4 -b 2..3 -d 2..5",
        "--shape [[(0,0,0),(0,0,0)],(0,0,0)]",
    ],
)
def test_no_player_ever_faces_a_tie(line):
    def backed_up(node, depth):
        if not node.children:
            return node.vector
        offers = [backed_up(child, depth + 1) for child in node.children]
        by_worth = {offer[depth % len(offer)]: offer for offer in offers}
        assert len(by_worth) == len(offers)
        return by_worth[max(by_worth)]

    for tree in made(line):
        assert tree_checker.possible_vectors(tree) == {backed_up(tree, 0)}


def test_seeds_repeat_and_what_is_made_can_be_solved():
    trees = qgen("tree --chance --count 9 --seed a").stdout
    assert trees == qgen("tree --chance --count 9 --seed a").stdout
    assert trees != qgen("tree --chance --count 9 --seed b").stdout
    answers = qgen("solve - --json", stdin=trees).stdout.splitlines()
    values = [str(tree_checker.value_of(parse_tree(line))) for line in trees.splitlines()]
    assert [str(json.loads(line)["value"]) for line in answers] == values


def test_repeats_are_owned_up_to():
    assert "only 9 different" in qgen("tree -b 2 -d 1 --values wdl --count 11").stderr


def test_a_console_without_greek():
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    command = [*COMMAND, "solve", TEXTBOOK, "--trace"]
    text = subprocess.check_output(command, env=environment, encoding="cp1252")
    assert "S2 (MIN) <= 2" in text
    assert "alpha = 3, beta = +inf" in text
    assert "?" not in text


@pytest.mark.parametrize("arguments", [["tree"], ["tree", "--count", "9999"], ["solve", TEXTBOOK]])
def test_a_pipe_closed_early_is_quiet(arguments):
    reader, writer = os.pipe()
    os.close(reader)
    buffered = os.environ | {"PYTHONUNBUFFERED": ""}
    with os.fdopen(writer, "wb") as pipe:
        run = subprocess.run(
            [*COMMAND, *arguments], stdout=pipe, stderr=subprocess.PIPE, env=buffered
        )
    assert run.stderr == b""


def test_solve_imports_no_heavy_library():
    command = [sys.executable, "-X", "importtime", "-m", "qgen", "solve", TEXTBOOK]
    log = subprocess.run(command, capture_output=True, check=True).stderr.decode()
    imported = {line.rpartition("|")[2].strip().partition(".")[0] for line in log.splitlines()}
    assert "click" in imported
    assert not imported & {"jinja2", "reportlab", "PIL"}
