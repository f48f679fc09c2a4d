"""How often a simulated script is held for fitting another set: rightly, and needlessly."""

from pathlib import Path
from random import Random
from shutil import rmtree

from tests.benchmarks.harness import Row
from tests.benchmarks.other_papers import SLIPS, SPECS
from tests.benchmarks.sittings import HABITS

SETS, SCRIPTS = 4, 2000
MIDTERM = Path(__file__).parents[2] / "samples" / "midterm.toml"
FIVE_MCQS = '[[question]]\nkind = "root-value"\ntype = "MCQ"\nlevel = "easy"\ncount = 5\n'


def answers_to(paper, choices, slips, rng):
    """The student leaves alone the alternatives that they need not answer."""
    from qgen.exam.counting import counted_slots
    from qgen.grading.simulation import simulated_answers

    order = [question.slot for question in paper.questions]
    chosen = counted_slots(choices, {slot: rng.random() for slot in order}, "best", order)
    answers = simulated_answers(paper, rng, rng.choice(HABITS), rng.uniform(*slips))
    return tuple(text if slot in chosen else "" for slot, text in zip(order, answers, strict=True))


def held_share(marker, slips, is_honest, rng):
    from qgen.grading.decisions import Decisions
    from qgen.grading.intake import GivenFile, Intake
    from qgen.grading.markbook import mark_class
    from qgen.grading.reading import Answers, Place
    from qgen.grading.reading import Row as AnswerRow
    from qgen.grading.reading.model import Questions

    exam, rows = marker.papers.exam, []
    questions = Questions(exam.labels)
    for number in range(SCRIPTS):
        sat, other = rng.sample(exam.papers, 2)
        answers = Answers(questions, answers_to(sat, exam.choices, slips, rng))
        code = sat.code if is_honest else other.code
        rows.append(AnswerRow(Place("a.csv", "", number), str(number), answers, code))
    book = mark_class(marker, Intake([GivenFile("a.csv", rows)]), (), Decisions())
    return sum(doubt.is_open and doubt.about == "fit" for doubt in book.doubts) / SCRIPTS


def survey(name):
    from qgen.grading.scoring.cells import Marker
    from qgen.workflows.marking import load_papers

    marker, rng = Marker(load_papers(Path("exam"))), Random(1)
    for ability, slips in SLIPS.items():
        rightly, needlessly = (held_share(marker, slips, honest, rng) for honest in (False, True))
        print(f"{name}, a {ability} student: {rightly:.0%} ({needlessly:.2%})")


def run(bench):
    specs = {"the mid-term": MIDTERM.read_text(encoding="utf-8"), **SPECS, "five MCQs": FIVE_MCQS}
    for name, text in specs.items():
        (bench.folder / "exam.toml").write_text(text, encoding="utf-8")
        rmtree(bench.folder / "exam", ignore_errors=True)
        bench.qgen("build", "exam.toml", "-o", "exam", "--sets", SETS, "--seed", 1)
        bench.python("-c", f"from tests.benchmarks.wrong_set import survey; survey({name!r})")
        for line in bench.output.read_text(encoding="utf-8").splitlines():
            yield Row(line, None)
