"""Papers of ten questions, each on its own 27-leaf tree.

To compare with release 1.0.0, name a folder that holds its source in QGEN_RELEASE_1.
"""

import shutil

from tests.benchmarks.harness import Row

KINDS = ("root-value", "best-move", "pruned-count", "examined-count", "pruned-leaves")
ROUNDS = 3
TREE = "tree = { branching = 3, depth = 3 }"
SPEC = "".join(f'[[question]]\nkind = "{kind}"\ncount = 2\n{TREE}\n' for kind in KINDS)


def write_roster(folder, students):
    rows = (f"R{number:05},Student {number}\n" for number in range(students))
    (folder / "roster.csv").write_text("roll,name\n" + "".join(rows), encoding="utf-8")


def build(bench, students, *options, repeats=1):
    (bench.folder / "exam.toml").write_text(SPEC, encoding="utf-8")
    write_roster(bench.folder, students)
    shutil.rmtree(bench.folder / "exam", ignore_errors=True)
    given = ("exam.toml", "-o", "exam", "--roster", "roster.csv", "--seed", 1, "--force")
    return bench.qgen("build", *given, *options, repeats=repeats)


def run(bench):
    one = build(bench, 1, repeats=4)
    yield Row("One paper with key and solutions, from a cold start", one, "1 s", one.seconds <= 1)
    releases = list(filter(None, (bench, bench.release_1())))
    for own in releases:
        build(own, 51)  # fills the bytecode cache, also for the workers and for merging
    for name, options in (("keys", ["--no-solutions"]), ("keys and worked solutions", [])):
        # The releases take turns, so that a slow minute of the machine's spoils only one run.
        rounds = [[build(own, 1000, *options) for own in releases] for _ in range(ROUNDS)]
        today, *earlier = map(min, zip(*rounds, strict=True))
        yield Row(f"1,000 papers with {name}", today, "500 MB", (today.megabytes or 0) <= 500)
        for old in earlier:
            ratio = old.seconds / today.seconds
            comparison = f"Release 1.0.0 on those: today's is {ratio:.2f} times as fast"
            if old.cpu_seconds and today.cpu_seconds:
                comparison += f" ({old.cpu_seconds / today.cpu_seconds:.2f} by CPU time)"
            yield Row(comparison, old, "1.5 times", ratio >= 1.5)
