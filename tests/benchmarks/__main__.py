"""Prints a Markdown table for each benchmark module, and exits with 1 if a target is missed."""

import pkgutil
import sys
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.benchmarks.harness import HEADER, Bench


def main(wanted):
    modules = pkgutil.iter_modules([str(Path(__file__).parent)])
    known = [one.name for one in modules if one.name != "harness" and one.name[0] != "_"]
    if unknown := [name for name in wanted if name not in known]:
        return f"There is no benchmark {unknown[0]}. Choose from: {', '.join(known)}."
    missed = False
    for name in wanted or known:
        print(f"## {name}\n\n{HEADER}")
        with TemporaryDirectory() as folder:
            for row in import_module(f"tests.benchmarks.{name}").run(Bench(Path(folder))):
                print(row, flush=True)
                missed |= row.met is False
        print()
    return int(missed)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
