"""100 papers of ten questions, each on its own 27-leaf tree and with its worked solution."""

from tests.benchmarks.harness import Row
from tests.benchmarks.papers import build


def run(bench):
    build(bench, 100, "--no-solutions")
    moodle = bench.qgen("export", "exam", "--to", "moodle", "-o", "quiz.xml")
    written = (bench.folder / "quiz.xml").read_bytes()
    items = written.count(b"<questiontext")
    name = f"{items:,} items to Moodle, {len(written) / 10**6:.0f} MB"
    yield Row(name, moodle, "1,000 in 10 s", items >= 1000 and moodle.seconds <= 10)
    canvas = bench.qgen("export", "exam", "--to", "canvas", "-o", "quiz.zip")
    yield Row("The same to Canvas", canvas)
