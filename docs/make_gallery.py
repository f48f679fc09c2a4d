"""Rewrites docs/kinds.md and its pictures from the registry: python docs/make_gallery.py"""

import inspect
import json
from pathlib import Path
from tempfile import TemporaryDirectory

import qgen
from qgen.exam.record import load_exam
from qgen.questions.registry import all_kinds
from qgen.render.cards import card_png
from qgen.render.printer import Printer

DOCS = Path(__file__).parent
WIDTH = 495
CUSTOM = {
    "text": "Which algorithm needs a heuristic?",
    "options": ["Breadth-first search", "A* search", "Depth-first search"],
    "answer": "B",
    "solution": "A* orders its frontier by cost so far plus a heuristic estimate.",
}
BANK = {"files": [str(DOCS.parent / "samples" / "bank.toml")], "type": "NAT", "level": "hard"}
OWN_KEYS = {"custom": CUSTOM, "bank": BANK}
INTRODUCTION = """# The question kinds

<!-- Written by: python docs/make_gallery.py -->

To ask one of these questions, put its name in [the spec](spec.md), as in `kind = "root-value"`.
Each is shown here solved, at the medium level. You get the first of its
[types](spec.md#write-a-question) unless you choose another. Some kinds have
[keys of their own](spec.md#keys-of-particular-kinds).
"""


def picture(name, scratch):
    keys = {"kind": name, **OWN_KEYS.get(name, {})}
    spec = scratch / f"{name}.toml"
    lines = (f"{key} = {json.dumps(value)}" for key, value in keys.items())
    spec.write_text("\n".join(["[[question]]", *lines]), encoding="utf-8")
    exam = load_exam(qgen.build(spec, scratch / name, seed="gallery", solutions=False).folder)
    printer = Printer(exam, scratch)
    (question,) = printer.solved(exam.papers[0]).questions
    return card_png(printer.wording.say("solutions", "question", question), printer, WIDTH, 1.6)


def contents():
    links = {}
    for name, kind in all_kinds().items():
        links.setdefault(kind.topic, []).append(f"[{name}](#{name})")
    rows = [f"| {topic} | {', '.join(kinds)} |\n" for topic, kinds in links.items()]
    return "| Topic | Kinds |\n|---|---|\n" + "".join(rows)


def section(name, kind):
    levels = " ".join(inspect.getdoc(type(kind)).split("\n\n")[0].split())
    return (
        f"## {name}\n\n- **Asks:** {kind.summary}\n- **Types:** {', '.join(kind.types)}\n"
        f"- **Levels:** {levels}\n\n![A solved {name} question](images/kinds/{name}.png)\n"
    )


def write_page():
    sections = [section(name, kind) for name, kind in all_kinds().items()]
    page = "\n".join([INTRODUCTION, contents(), *sections])
    (DOCS / "kinds.md").write_text(page, encoding="utf-8")


def main():
    (DOCS / "images" / "kinds").mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory() as scratch:
        for name in all_kinds():
            (DOCS / "images" / "kinds" / f"{name}.png").write_bytes(picture(name, Path(scratch)))
    write_page()


if __name__ == "__main__":
    main()
