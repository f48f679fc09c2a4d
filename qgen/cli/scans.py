"""qgen scan."""

from pathlib import Path

import click

from qgen.cli.console import WAITING, counted, progress_bar
from qgen.cli.options import expand_wildcards, workers_option
from qgen.errors import first_few


@click.command()
@click.argument("folder", metavar="DIR", type=Path)
@click.argument("files", metavar="SCAN...", nargs=-1, required=True)
@click.option(
    "-o",
    "--out",
    type=Path,
    default="answers.csv",
    metavar="FILE",
    help="The answer file to write. [answers.csv]",
)
@click.option("--force", is_flag=True, help="Replace that file.")
@workers_option
def scan(folder: Path, files: tuple[str, ...], out: Path, force: bool, workers: int) -> None:
    """Read scanned or photographed answer sheets.

    DIR is the exam's folder. A SCAN is a PDF, TIFF, JPEG or PNG, or a folder of them.

    A doubtful mark is never guessed. If there is one, or a page cannot be used, the exit status
    is 3.

    \b
    Example:
      qgen scan midterm scans.pdf -o answers.csv
    """
    from qgen.exam.record import exam_folder
    from qgen.workflows.scan import scan as read

    with progress_bar("Pages") as progress:
        done = read(
            exam_folder(folder),
            expand_wildcards(files),
            out,
            force=force,
            workers=workers,
            progress=progress,
        )
    click.echo(
        f"Read {counted(done.pages, 'page')} ({len(done.blank):,} blank) "
        f"into {counted(done.scripts, 'script')}: {out}"
    )
    for line in (*done.repeats, *done.problems):
        click.echo(f"  {line}")
    if done.unseen:
        click.echo(f"No sheet was found for: {first_few(done.unseen, 20)}.")
    if done.doubts:
        click.echo(f"{counted(done.doubts, 'doubtful mark')}, pictured in {done.doubts_page}")
    click.echo(f'Next: qgen grade "{folder}" "{out}"')
    if done.doubts or done.problems:
        raise SystemExit(WAITING)
