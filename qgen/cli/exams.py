"""qgen build, qgen add, qgen rename and qgen reprint."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from qgen.cli.console import counted, progress_bar, warn, working_time
from qgen.cli.options import encoding_option, workers_option
from qgen.cli.usage import Whole

if TYPE_CHECKING:
    from qgen.workflows.build import Built


def _paper_needed(built: "Built") -> str:
    """How many pages the papers have, and how many sheets they take."""
    least, most, total = min(built.pages), max(built.pages), sum(built.pages)
    each = counted(most, "page") if least == most else f"{least} to {most} pages"
    size = f"It has {each}" if built.papers == 1 else f"Each has {each}: {total:,} pages in all"
    sides = "on one side" if built.sheets == total else "on both sides"
    extra = f", and {counted(built.answer_sheets, 'answer sheet')}" if built.answer_sheets else ""
    return f"{size}. That is {counted(built.sheets, 'sheet')} printed {sides}{extra}."


def announce_build(built: "Built") -> None:
    from qgen.workflows import files

    for line in built.recognised:
        click.echo(f"Read {line}")
    warn(built.notices)
    click.echo(
        f"Built {counted(built.papers, 'paper')} of {counted(built.questions, 'question')} "
        f"({working_time(built.minutes)})."
    )
    click.echo(_paper_needed(built))
    for purpose, name in (
        ("To moderate", files.MODERATION),
        ("To print", files.PAPERS),
        ("Answer sheets", files.SHEETS),
        ("Who gets which", files.HAND_OUT),
        ("The key", files.KEY),
        ("Worked solutions", files.SOLUTIONS),
        ("Written answers", files.GUIDE),
        ("To enter answers", files.ENTRY_SHEET),
        ("For markers", files.MARKERS_SHEET),
    ):
        if (built.folder / name).exists():
            click.echo(f"  {purpose + ':':<18}{built.folder / name}")


@click.command()
@click.argument("spec", type=Path)
@click.option(
    "-o", "--out", "folder", type=Path, required=True, metavar="DIR", help="The exam's folder."
)
@click.option("--sets", type=Whole(1), help="How many sets to make: A, B, C... [1]")
@click.option(
    "--roster", type=Path, metavar="FILE", help="Your class list. Each student gets a named paper."
)
@click.option(
    "--roll-column", metavar="NAME", help="The roster's column of rolls, by heading or letter."
)
@click.option(
    "--name-column", metavar="NAME", help='The roster\'s names: "C", or "C,D" for first and last.'
)
@click.option("--header-row", type=Whole(0), help="The roster's row of headings; 0 for none.")
@click.option("--skip-rows", metavar="7,12-14", help="Rows of the roster to leave out.")
@click.option("--spares", type=Whole(0), help="How many unnamed papers to add to the roster's.")
@click.option("--seed", help="Best left out: whoever guesses it can rebuild the key.")
@click.option(
    "--avoid",
    type=Path,
    multiple=True,
    metavar="DIR",
    help="Repeat nothing from this earlier exam. Give it once for each.",
)
@click.option("--solutions/--no-solutions", default=True, help="Write worked solutions. [yes]")
@click.option("--answer-sheets", is_flag=True, help='Also write bubble sheets, for "qgen scan".')
@click.option("--per-student", is_flag=True, help="Also write each paper as a file of its own.")
@click.option(
    "--force", is_flag=True, help="Build DIR again, keeping its students and unchanged questions."
)
@encoding_option
@workers_option
def build(spec: Path, folder: Path, **options: Any) -> None:
    """Build an exam: papers to print, and the key.

    SPEC is the text file that lists the questions. "qgen init" writes one to start from.

    \b
    Examples:
      qgen build exam.toml -o midterm --sets 4
      qgen build exam.toml -o midterm --roster class.xlsx --spares 5
      qgen build exam.toml -o midterm --force
    """
    from qgen.workflows.build import build as build_exam

    if options["sets"] and options["roster"]:
        raise click.UsageError("Give --sets or --roster, not both.")
    with progress_bar("Papers") as progress:
        built = build_exam(spec, folder, progress=progress, **options)
    announce_build(built)
    click.echo(f'After the exam: qgen grade "{folder}" answers.csv')


@click.command()
@click.argument("folder", metavar="DIR", type=Path)
@click.argument("roll")
@click.argument("name", nargs=-1)
@click.option(
    "--section", default="", metavar="NAME", help="Their class section, as in the roster."
)
@workers_option
def add(folder: Path, roll: str, name: tuple[str, ...], section: str, workers: int) -> None:
    """Add a paper for a late student. Nobody else's changes.

    DIR is the exam's folder. The roll comes before the name.

    \b
    Examples:
      qgen add midterm 27CS181 "Alpha Pawn"
      qgen add midterm 27CS182 "Beta Rook" --section B
    """
    from qgen.exam.record import exam_folder
    from qgen.workflows.reissue import add_student

    with progress_bar("Papers") as progress:
        file, notices = add_student(
            exam_folder(folder), roll, " ".join(name), section, workers, progress
        )
    warn(notices)
    student = f"{roll} ({' '.join(name)})" if name else roll
    click.echo(f"Added {student}, and brought the key and the lists up to date.\nTo print: {file}")


@click.command()
@click.argument("folder", metavar="DIR", type=Path)
@click.argument("roll")
@click.argument("new_roll")
@click.argument("name", nargs=-1)
@workers_option
def rename(folder: Path, roll: str, new_roll: str, name: tuple[str, ...], workers: int) -> None:
    """Correct a student's roll or name. They keep their paper.

    DIR is the exam's folder. To correct only the name, give the same roll twice.

    \b
    Examples:
      qgen rename midterm 27CS1O2 27CS102
      qgen rename midterm 27CS007 27CS007 "Alpha Pawn"
    """
    from qgen.exam.record import exam_folder
    from qgen.workflows.reissue import rename as correct

    with progress_bar("Papers") as progress:
        paper, notices = correct(
            exam_folder(folder), roll, new_roll, " ".join(name), workers, progress
        )
    warn(notices)
    assert paper.seat.student
    student = paper.seat.student.roll_and_name
    click.echo(
        f"Paper {paper.code} now belongs to {student}. Answers, decisions and amendments under "
        "the old roll follow, and a copy that is already printed stays valid.\n"
        "Correct your roster too, before you build again."
    )


@click.command()
@click.argument("folder", metavar="DIR", type=Path)
@click.argument("wanted", metavar="[ROLL_OR_CODE]...", nargs=-1)
@click.option("--title", help="Correct the title.")
@click.option("--institution", help="Correct the institution.")
@click.option("--course", help="Correct the course.")
@click.option("--date", help="Correct the date.")
@click.option("--duration", help="Correct the time allowed.")
@click.option(
    "--spec", type=Path, metavar="FILE", help="Take the header and page settings from this spec."
)
@workers_option
def reprint(
    folder: Path, wanted: tuple[str, ...], spec: Path | None, workers: int, **header: str | None
) -> None:
    """Print the same questions again: every paper, or those named.

    DIR is the exam's folder.

    \b
    Examples:
      qgen reprint midterm 27CS007
      qgen reprint midterm --date "14 March 2027"
      qgen reprint midterm --spec exam.toml
    """
    from qgen.exam.record import exam_folder
    from qgen.workflows.reissue import reprint as print_again

    given = {key: value for key, value in header.items() if value is not None}
    with progress_bar("Papers") as progress:
        file, notices = print_again(exam_folder(folder), wanted, given, spec, workers, progress)
    warn(notices)
    click.echo(f"No question has changed.\nTo print: {file}")
