"""A small exam with every kind and every awkward figure, for the formats that hold pictures."""

from PIL import Image

from qgen.exam.record import load_exam
from qgen.render.printer import Printer
from tests.helpers import TEXTBOOK_TREE, build
from tests.questions.helpers import GENERATED

HOSTILE = r"<b>&{{7*7}} $x_1$ 100% \input{a} #"
RED = (200, 30, 30)
# Question 1 is worth 3, and 2 prunes two leaves; 4 has the picture; 5 is too wide for a page.
OWN_QUESTIONS = f"""
title = "Games & search"
logo = "red.png"

[[question]]
kind = ["root-value", "pruned-count"]
tree = "{TEXTBOOK_TREE}"

[[question]]
kind = "custom"
text = '=1+1 {HOSTILE}'
answer = "-7.25"

[[question]]
kind = "custom"
text = "Which colour is this?"
image = "red.png"
options = ["-3", "=red", '{HOSTILE}']
answer = "B"
shuffle_options = false

[[question]]
kind = "root-value"
tree = {{ branching = 7, depth = 2, values = "10..99" }}

[[question]]
kind = "custom"
text = "Explain why pruning never changes the value."
solution = "A pruned branch cannot be on the line of best play."
"""
EVERY_KIND = OWN_QUESTIONS + "".join(f'[[question]]\nkind = "{one.name}"\n' for one in GENERATED)


def built(folder, spec, sets):
    """The exam's folder and its printer. The picture is red, with a transparent right half."""
    picture = Image.new("RGBA", (200, 100))
    picture.paste((*RED, 255), (0, 0, 100, 100))
    picture.save(folder / "red.png")
    exam = build(folder, spec, "--sets", sets, "--no-solutions")
    return exam, Printer(load_exam(exam), exam / "assets")
