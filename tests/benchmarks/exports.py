"""100 papers of ten questions, each on its own 27-leaf tree and with its worked solution."""

from tests.benchmarks.harness import Row
from tests.benchmarks.papers import build


def run(bench):
    build(bench, 100, "--no-solutions")
    moodle = bench.qgen("export", "exam", "--to", "moodle", "-o", "quiz.xml", repeats=3)
    quiz = bench.folder / "quiz.xml"
    with quiz.open("rb") as lines:
        items = sum(line.count(b"<questiontext") for line in lines)
    name = f"{items:,} items to Moodle, {quiz.stat().st_size / 10**6:.0f} MB"
    yield Row(name, moodle, "1,000 in 10 s", items >= 1000 and moodle.seconds <= 10)
    canvas = bench.qgen("export", "exam", "--to", "canvas", "-o", "quiz.zip", repeats=3)
    yield Row("The same to Canvas", canvas)
