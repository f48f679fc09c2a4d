"""qgen build."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from qgen.cli.console import counted, progress_bar, warn
from qgen.workflows.workers import cores

if TYPE_CHECKING:
    from qgen.workflows.build import Built

workers_option = click.option(
    "--workers", type=click.IntRange(1, 61), default=cores, help="Processes to use. [every core]"
)
encoding_option = click.option("--encoding", help="Of a CSV file, if it is not recognised.")


def announce_build(built: "Built") -> None:
    from qgen.workflows.press import ENTRY_SHEET, KEY, PAPERS, SOLUTIONS

    warn(built.notices)
    click.echo(
        f"Built {counted(built.papers, 'paper')} of {counted(built.questions, 'question')} "
        f"(about {built.minutes} minutes of work)."
    )
    for purpose, name in (
        ("To print", PAPERS),
        ("The key", KEY),
        ("Worked solutions", SOLUTIONS),
        ("To enter answers", ENTRY_SHEET),
    ):
        if (built.folder / name).exists():
            click.echo(f"  {purpose + ':':<18}{built.folder / name}")


@click.command()
@click.argument("spec", type=Path)
@click.option("-o", "--out", "folder", type=Path, required=True, metavar="DIR", help="To write.")
@click.option("--sets", type=click.IntRange(1), help="So many versions: A, B, C... [1]")
@click.option("--roster", type=Path, metavar="FILE", help="A named paper for each student.")
@click.option("--spares", type=click.IntRange(0), help="Unnamed papers, after the roster's.")
@click.option("--seed", help="Repeat a build. Whoever guesses it can rebuild the key.")
@click.option("--avoid", type=Path, multiple=True, metavar="DIR", help="Repeat nothing from DIR.")
@click.option("--solutions/--no-solutions", default=True, help="Write worked solutions.")
@click.option("--per-student", is_flag=True, help="Also write each paper as a file of its own.")
@click.option("--force", is_flag=True, help="Build DIR again, keeping its seed and students.")
@encoding_option
@workers_option
def build(spec: Path, folder: Path, **options: Any) -> None:
    """Build an exam: papers to print, and the key.

    \b
    Examples:
      qgen build exam.toml -o midterm --sets 4
      qgen build exam.toml -o midterm --roster class.xlsx --spares 5
    """
    from qgen.workflows.build import build as build_exam

    if options["sets"] and options["roster"]:
        raise click.UsageError("Give --sets or --roster, not both.")
    with progress_bar("Papers") as progress:
        built = build_exam(spec, folder, progress=progress, **options)
    announce_build(built)
