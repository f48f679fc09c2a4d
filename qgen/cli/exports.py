"""qgen export."""

from pathlib import Path

import click

from qgen.cli.console import counted, progress_bar
from qgen.cli.exams import workers_option
from qgen.export import FORMATS, Options

_MOST_LISTED = 4


@click.command()
@click.argument("folder", metavar="DIR", type=Path)
@click.option("--to", "name", type=click.Choice(list(FORMATS), False), required=True)
@click.option(
    "-o", "--out", type=Path, required=True, help="A file; a folder for docx, latex, images."
)
@click.option("--msq", metavar="MODE", help="combinations, partial, or Moodle's plugin.")
@click.option("--force", is_flag=True, help="Replace an earlier export.")
@workers_option
def export(folder: Path, name: str, out: Path, msq: str | None, force: bool, workers: int) -> None:
    """Export to Word, LaTeX, images, Moodle, Canvas or Google Forms.

    Where the marking there cannot be the exam's, it says exactly what differs.

    \b
    Examples:
      qgen export midterm --to moodle -o quiz.xml
      qgen export midterm --to docx -o word
    """
    from qgen.exam.record import exam_folder
    from qgen.workflows.export import export as write

    with progress_bar("Exporting") as progress:
        options = Options(msq, workers, progress)
        files, differences = write(exam_folder(folder), name, out, options, force=force)
    if len(files) > _MOST_LISTED:
        click.echo(f"Wrote {counted(len(files), 'file')} into {out}")
    else:
        click.echo("\n".join(f"Wrote {file}" for file in files))
    if differences:
        click.echo("\n- ".join(["What differs from the printed exam:", *differences]))
