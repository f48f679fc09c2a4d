"""Generating to an exact count, starting up, and solving a very large tree."""

from tests.benchmarks.harness import Row, linear

_COUNTS = range(0, 65, 8)  # 81 leaves allow 0 to 64


def run(bench):
    yield from _start_up(bench)
    yield _exact_counts(bench)
    yield from _large_trees(bench)


def _start_up(bench):
    # In turn, so that a busy spell on the machine slows both alike.
    pairs = [
        (bench.python("-c", "import click"), bench.qgen("solve", "[[3,12,8],[2,4,6],[14,5,2]]"))
        for _ in range(20)
    ]
    click, solve = map(min, zip(*pairs, strict=True))
    ratio = solve.seconds / click.seconds
    yield Row('`python -c "import click"`', click)
    yield Row(f"`qgen solve`, 9 leaves: {ratio:.2f} times that", solve, "2 times", ratio <= 2)


def _exact_counts(bench):
    request = ("tree", "-b", 3, "-d", 4, "--count", 1000, "--seed", 1, "--pruned")
    usage, count = max((bench.qgen(*request, count), count) for count in _COUNTS)
    name = f"1,000 trees of 81 leaves, at the slowest count tried ({count} pruned)"
    return Row(name, usage, "under 3 s", usage.seconds < 3)


def _large_trees(bench):
    for name, rules in (("random", ()), ("every leaf read", ("--cutoff", "strict"))):
        # When all leaves are equal, the strict rule prunes nothing.
        values = "7..7" if rules else "-999..999"
        usages = []
        for depth in (5, 6):
            bench.qgen("tree", "-b", 10, "-d", depth, "--values", values, "--seed", 1)
            tree = bench.output.replace(bench.folder / "tree.txt")
            usages.append(bench.qgen("solve", tree, "--json", *rules))
        small, large = usages
        yield Row(f"Solve 100,000 leaves, {name}", small)
        yield linear(f"Solve 1,000,000 leaves, {name}", small, large)
