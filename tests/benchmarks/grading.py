"""A very large class, in four sets of twenty questions."""

from tests.benchmarks.harness import Row, linear

KINDS = ("root-value", "best-move", "pruned-count", "pruned-leaves", "concepts")
SPEC = "".join(f'[[question]]\nkind = "{kind}"\ncount = 4\n' for kind in KINDS)
COPY = """import csv
with open("answers.csv", newline="") as old, open("copy.csv", "w", newline="") as new:
    csv.writer(new).writerows(csv.reader(old))"""


def write_answers(students):
    """Run in a subprocess, so that the harness itself stays small."""
    from pathlib import Path
    from random import Random

    from qgen.exam.record import load_exam
    from qgen.grading.simulation import simulated_answers

    rng, papers = Random(1), load_exam(Path("exam")).papers
    header = ["roll", "paper", *(f"Q{at + 1}" for at in range(len(papers[0].questions)))]
    scripts = [
        ",".join([paper.code, *simulated_answers(paper, rng, None, rng.random() * 0.8)])
        for paper in papers * 2_500
    ]
    with Path("answers.csv").open("w", encoding="utf-8") as file:
        file.write(",".join(header) + "\n")
        file.writelines(f"R{at:07},{rng.choice(scripts)}\n" for at in range(students))


def grade(bench, students, repeats=1):
    bench.python("-c", f"from tests.benchmarks.grading import *; write_answers({students})")
    command = ("grade", "exam", "answers.csv", "--marks-only", "-o")
    return min(bench.qgen(*command, f"marks{students}-{run}") for run in range(repeats))


def run(bench):
    (bench.folder / "exam.toml").write_text(SPEC, encoding="utf-8")
    bench.qgen("build", "exam.toml", "-o", "exam", "--sets", 4, "--seed", 1, "--no-solutions")
    grade(bench, 10)  # fills the bytecode cache
    usual = grade(bench, 100_000, repeats=3)
    yield Row("The csv module copies 100,000 rows of 20 answers", bench.python("-c", COPY))
    is_met = usual.seconds <= 5 and (usual.megabytes or 0) <= 400
    yield Row("`grade --marks-only` on those", usual, "5 s; 400 MB", is_met)
    yield linear("1,000,000 rows", usual, grade(bench, 1_000_000))
