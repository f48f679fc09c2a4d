"""How often simulated classes are held for having sat another build: rightly, and needlessly."""

from pathlib import Path
from random import Random
from shutil import rmtree

from tests.benchmarks.harness import Row
from tests.benchmarks.sittings import HABITS, spec

PAPERS, CLASSES, SIZES = 180, 50, (5, 30, 180)
# The least and the most of the questions on which a student of such a class slips.
SLIPS = {"strong": (0, 0.4), "middling": (0.2, 0.7), "weak": (0.6, 0.9)}
SETS = {"one set": 1, "four sets": 4, "a paper each": PAPERS}
FIXED = "".join(
    f'[[question]]\nkind = "custom"\ntext = "What is {number} + 1?"\nanswer = {number + 1}\n'
    for number in range(5)
)
SPECS = {
    "ten drawn questions": spec(),
    "five drawn and five fixed": "[[question]]".join(spec().split("[[question]]")[:6]) + FIXED,
}


def is_held(marker, papers, sat, slips, size, rng):
    """Whether a class is held, that sat `sat` and is marked on `papers`."""
    from qgen.grading.decisions import Decisions
    from qgen.grading.intake import GivenFile, Intake
    from qgen.grading.markbook import mark_class
    from qgen.grading.reading import Answers, Place
    from qgen.grading.reading import Row as AnswerRow
    from qgen.grading.reading.model import Questions
    from qgen.grading.simulation import simulated_answers

    questions, rows = Questions(marker.papers.exam.labels), []
    for number in range(size):
        at = number % len(papers)
        answers = simulated_answers(sat[at], rng, rng.choice(HABITS), rng.uniform(*slips))
        place = Place("a.csv", "", number)
        rows.append(
            AnswerRow(place, str(number), Answers(questions, tuple(answers)), papers[at].code)
        )
    book = mark_class(marker, Intake([GivenFile("a.csv", rows)]), (), Decisions())
    return any(doubt.about == "exam" for doubt in book.doubts)


def survey(name, classes=CLASSES):
    """Each class gets a few of one build's papers as its sets, and as many of the other's."""
    from qgen.exam.record import load_exam
    from qgen.grading.papers import Papers
    from qgen.grading.scoring.cells import Marker

    rng, (exam, other) = Random(1), (load_exam(Path(folder)) for folder in ("one", "two"))
    for dealing, sets in SETS.items():
        for ability, slips in SLIPS.items():
            held = {(size, is_honest): 0 for size in SIZES for is_honest in (False, True)}
            for _ in range(classes):
                for size in SIZES:
                    count = min(sets, size)
                    papers = [
                        paper._replace(seat=paper.seat._replace(student=None))
                        for paper in rng.sample(exam.papers, count)
                    ]
                    marker = Marker(Papers(exam._replace(papers=papers, from_roster=False)))
                    for is_honest in (False, True):
                        sat = papers if is_honest else rng.sample(other.papers, count)
                        held[size, is_honest] += is_held(marker, papers, sat, slips, size, rng)
            shares = [
                f"of {size}, {held[size, False] / classes:.0%} ({held[size, True] / classes:.0%})"
                for size in SIZES
            ]
            print(f"{name}, {dealing}, a {ability} class: {'; '.join(shares)}", flush=True)


def run(bench):
    rolls = "".join(f"{roll}\n" for roll in range(1, PAPERS + 1))
    (bench.folder / "class.csv").write_text(f"roll\n{rolls}", encoding="utf-8")
    for name, text in SPECS.items():
        (bench.folder / "exam.toml").write_text(text, encoding="utf-8")
        for seed, folder in enumerate(("one", "two"), start=1):
            rmtree(bench.folder / folder, ignore_errors=True)
            options = ("--roster", "class.csv", "--seed", seed, "--no-solutions")
            bench.qgen("build", "exam.toml", "-o", folder, *options)
        bench.python("-c", f"from tests.benchmarks.other_papers import survey; survey({name!r})")
        for line in bench.output.read_text(encoding="utf-8").splitlines():
            yield Row(line, None)
