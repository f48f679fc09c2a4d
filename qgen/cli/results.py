"""qgen grade, qgen show, qgen amend and qgen makeup."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from qgen.cli.console import WAITING, counted, progress_bar, warn
from qgen.cli.options import encoding_option, expand_wildcards, results_option, workers_option
from qgen.cli.usage import Whole
from qgen.exact import rounded
from qgen.workflows.files import FEEDBACK, MARKS, REPORT, grade_command

if TYPE_CHECKING:
    from qgen.workflows.appeals import Line
    from qgen.workflows.grade import Graded

_MOST_LISTED = 10


def _echo_list(title: str, lines: Sequence[str]) -> None:
    if lines:
        click.echo(title)
        for line in lines[:_MOST_LISTED]:
            click.echo(f"  {line}")
    if len(lines) > _MOST_LISTED:
        click.echo(f"  ... and {len(lines) - _MOST_LISTED:,} more")


def announce_grades(graded: "Graded") -> None:
    from qgen.grading.decisions import REVIEW
    from qgen.wording.templates import Wording

    for line in graded.recognised:
        click.echo(f"Read {line}")
    warn(graded.notices)
    done, held, absent = map(len, (graded.totals, graded.held, graded.absent))
    counts = f"{done:,} graded, {held:,} held, {absent:,} absent."
    if graded.mean is not None:
        counts += f" Mean {rounded(graded.mean)} of {rounded(graded.maximum)}."
    click.echo(counts)
    for name, students in graded.mistakes[:1]:
        click.echo(f"Commonest mistake: {name} ({counted(students, 'student')}).")
        click.echo(f"  It is what you get if {Wording().say('mistakes', 'described', name)}.")
    _echo_list(
        f"{counted(len(graded.changes), 'total')} changed since the last run:", graded.changes
    )
    _echo_list("Absent, since no script has their roll:", graded.absent)
    _echo_list(f"Not held, but worth a look in {REVIEW}:", graded.notes)
    _echo_list("Held for your decision:", graded.doubts)
    click.echo(f"Marks: {graded.folder / MARKS}")
    if (graded.folder / REPORT).exists():
        has_feedback = any((graded.folder / FEEDBACK).glob("*.pdf"))
        ending = "; each student's PDF is in the feedback folder." if has_feedback else ""
        click.echo(f"Open {graded.folder / REPORT}{ending}")
    if graded.held:
        _say_what_is_next(graded)


def _say_what_is_next(graded: "Graded") -> None:
    from qgen.grading.decisions import REVIEW
    from qgen.grading.doubts import About

    again = grade_command(graded.marking.folder, graded.folder)
    if any(doubt.about is About.EXAM for doubt in graded.marking.doubts()):
        click.echo("If they sat other papers, name the folder that those were printed from.")
    if any(doubt.about is About.EDITION for doubt in graded.marking.doubts()):
        _say_how_to_give_an_edition(graded, again)
    click.echo(
        f'Next: fill in the "decision" column of {graded.folder / REVIEW}. Its "readings" column '
        f"says what you may write. Then run:\n  {again}"
    )


def _say_how_to_give_an_edition(graded: "Graded", again: str) -> None:
    book = graded.marking.book
    latest = book.papers.exam.edition
    stated = {file.sitting.edition for file in book.intake.files}
    # The example is never the very command that led to these holds.
    untried = [edition for edition in range(1, latest) if stated != {edition}]
    example = max(untried, default=latest)
    if None in stated:
        click.echo(f"If the whole class sat one edition, say which, from 1 to {latest}. Like:")
    else:
        click.echo(
            "If the edition that you gave is right, write its number as the decision of each held "
            "script. If not, give another. Like:"
        )
    click.echo(f"  {again} --edition {example}")
    if len(book.intake.files) > 1:
        click.echo(f"Or, for just one file:\n  {again} --add FILE --edition {example}")


@click.command()
@click.argument("folder", metavar="DIR", type=Path)
@click.argument("files", metavar="[FILE]...", nargs=-1)
@click.option("--add", is_flag=True, help="Grade these files together with the last run's.")
@click.option(
    "--forget", type=Path, multiple=True, metavar="FILE", help="Stop remembering this file."
)
@click.option(
    "-o", "--out", type=Path, metavar="OUT", help="The folder for the results. [DIR/results]"
)
@click.option(
    "--roster",
    type=Path,
    metavar="FILE",
    help="Your class list, so that wrong rolls and absent students show.",
)
@click.option(
    "--attempt",
    type=click.Choice(["first", "last"]),
    help="Which to grade, if a student submitted twice.",
)
@click.option("--edition", type=Whole(1), help="The edition that was sat, if the files do not say.")
@click.option("--makeup", is_flag=True, help="The files named hold the make-up's answers.")
@click.option("--out-of", metavar="MARKS", help="Also give each total scaled to this, or none.")
@click.option("--round-to", metavar="STEP", help="Round the final total: 1, 0.5 or none.")
@click.option(
    "--target",
    metavar="PERCENT",
    help="The share of a tag's marks that counts as attaining it. [60]",
)
@click.option("--marks-only", is_flag=True, help="Leave out the report, workbook and feedback.")
@click.option("--roll-column", metavar="NAME", help="The column of rolls, by heading or letter.")
@click.option("--paper-column", metavar="NAME", help="The column of sets or paper codes.")
@click.option(
    "--answer-columns",
    metavar="F:O",
    help="The columns of answers: a range, or a list with commas.",
)
@click.option("--header-row", type=Whole(1), help="The row that holds the headings.")
@click.option("--decimal-comma", is_flag=True, help="Read 2,5 as 2.5.")
@encoding_option
@click.option("--roster-roll-column", metavar="NAME", help="The roster's column of rolls.")
@click.option("--roster-name-column", metavar="NAME", help="The roster's column of names.")
@click.option(
    "--roster-header-row", type=Whole(0), help="The roster's row of headings; 0 for none."
)
@click.option(
    "--roster-skip-rows", metavar="ROWS", help="Rows of the roster to leave out, like 7,12-14."
)
@workers_option
def grade(folder: Path, files: tuple[str, ...], **options: Any) -> None:
    """Grade the students' answers.

    DIR is the exam's folder. A FILE is CSV, Excel, ODS or JSON, as Google Forms, Moodle and others
    download it, or a folder of text files. The exam remembers them, with their flags and
    roster: with no FILE, it grades the last run's again.

    An answer whose mark depends on how it is read holds that student, and the exit status is 3.
    Decide in review.csv, then grade again.

    \b
    Examples:
      qgen grade midterm answers.csv
      qgen grade midterm
      qgen grade midterm --add late.csv
      qgen grade midterm form.csv late.xlsx --roster class.xlsx --out-of 20
    """
    from qgen.exam.record import RECORD
    from qgen.workflows.grade import grade as grade_exam

    if files and folder.is_file() and (Path(files[-1]) / RECORD).is_file():
        raise click.UsageError("Name the exam's folder first, and then the answer files.")
    with progress_bar("Feedback") as progress:
        graded = grade_exam(folder, expand_wildcards(files), progress=progress, **options)
    announce_grades(graded)
    if graded.held:
        raise SystemExit(WAITING)


@click.command()
@click.argument("folder", metavar="DIR", type=Path)
@click.argument("roll")
@results_option
def show(folder: Path, roll: str, out: Path | None) -> None:
    """Show a student's answers, keys and marks, for an appeal.

    DIR is the exam's folder. Run "qgen grade" first.

    \b
    Example:
      qgen show midterm 27CS007
    """
    from qgen.workflows.appeals import earlier_results, marked_paper
    from qgen.workflows.marking import open_marking

    marking = open_marking(folder, out)
    result, total, maximum, lines, doubts = marked_paper(marking, roll)
    heading = [result.student.roll_and_name]
    if result.paper:
        heading.append(f"paper {result.paper.code}")
        if len(marking.book.papers.editions) > 1:
            heading.append(f"edition {marking.book.edition_of(result.paper)}")
        if result.paper.is_makeup:
            heading.append("make-up")
    click.echo(", ".join(heading))
    places = [str(part.row.place) for part in result.script.parts]
    if places:
        click.echo(f"From {'; '.join(places)}")
    elif earlier := next(earlier_results(marking, roll), None):
        click.echo(f"Note: the last run left out a script in {earlier.script.row.place}.")
    rows = [["", "In spec", "Kind", "Typed", "Read as", "Key", "Mark", ""]] if lines else []
    rows += map(_shown_line, lines)
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        click.echo("  ".join(map(str.ljust, row, widths)).rstrip())
    for doubt in doubts:
        decided = f" (decided: {doubt.decided})" if doubt.decided else ""
        click.echo(f"Note: {doubt.problem}{decided}")
    standing = result.status if total is None else f"{rounded(total)} of {rounded(maximum)}"
    click.echo(f"Total: {standing}")


def _shown_line(line: "Line") -> list[str]:
    question, notes = line.question, []
    if line.state == "not counted":
        notes.append(line.state)
    if line.doubt:
        notes.append(f"decided: {line.doubt.decided}" if line.doubt.decided else line.doubt.problem)
    notes += [f"{action}: {reason}" for action, reason in line.amendments]
    if line.comment:
        notes.append(f"comment: {line.comment}")
    mark = line.state if line.mark is None else rounded(line.mark)
    return [
        f"Q{question.label}",
        line.spec_label,
        question.kind,
        " ".join(line.typed.raw.split())[:30],
        line.read_as,
        line.key,
        f"{mark} / {rounded(question.scheme.marks)}",
        " ".join("; ".join(notes).split()),
    ]


@click.command()
@click.argument("folder", metavar="DIR", type=Path)
@click.option(
    "-q",
    "--question",
    "questions",
    required=True,
    multiple=True,
    metavar="N",
    help="The question's number, like 3 or 3a; or several, like 11,12.",
)
@click.option("--roll", default="", help="Number the question as on this student's paper.")
@click.option(
    "--paper", default="", metavar="CODE", help="Number the question as on this set or paper."
)
@click.option("--marks-to-all", is_flag=True, help="Everyone gets full marks for it.")
@click.option("--drop", is_flag=True, help="Take it out of every total and the maximum.")
@click.option(
    "--accept",
    metavar="ANSWER",
    help="Count this answer as right too, on every paper with the same question.",
)
@click.option("--set-mark", metavar="MARK", help="Give this mark to the student named by --roll.")
@click.option(
    "--only-this-version",
    is_flag=True,
    help="Give --marks-to-all only on papers with the same question.",
)
@click.option("--edition", type=Whole(1), help="The edition to amend. [the one that was sat]")
@click.option("--reason", required=True, help="Why. It is kept with the amendment.")
@click.option("--dry-run", is_flag=True, help="Only say which totals it would change.")
@results_option
def amend(
    folder: Path,
    questions: tuple[str, ...],
    out: Path | None,
    dry_run: bool,
    marks_to_all: bool,
    drop: bool,
    accept: str | None,
    set_mark: str | None,
    **options: Any,
) -> None:
    """Amend the marking of a question. Then run grade again.

    DIR is the exam's folder. Without --roll or --paper, the question is named by its number in
    the table of teacher/moderator.pdf.

    \b
    Examples:
      qgen amend midterm -q 3 --marks-to-all --reason "outside the syllabus"
      qgen amend midterm -q 3a --drop --reason "misprinted" --dry-run
      qgen amend midterm --roll 007 -q 7 --accept "B" --reason "also right"
      qgen amend midterm --roll 007 -q 7 --set-mark 1.5 --reason "appeal upheld"
    """
    from qgen.exam.record import exam_folder
    from qgen.workflows.amend import Proposal
    from qgen.workflows.amend import amend as record

    flags = {"marks-to-all": marks_to_all, "drop": drop}
    values = {"accept": accept, "set-mark": set_mark}
    actions = {name: "" for name, is_given in flags.items() if is_given}
    actions |= {name: value for name, value in values.items() if value is not None}
    if len(actions) != 1:
        raise click.UsageError("Give one of --marks-to-all, --drop, --accept and --set-mark.")
    ((action, value),) = actions.items()
    proposal = Proposal(action, ",".join(questions), value=value, **options)
    preview = record(exam_folder(folder), proposal, out=out, dry_run=dry_run)
    warn(preview.notices)
    if not preview.amendments:
        click.echo(
            f"Nothing to do, since this is already recorded, or in the key: {preview.summary}."
        )
        return
    click.echo(f"{'Would record' if dry_run else 'Recorded'} {preview.summary}.")
    before, after = preview.maximum
    if before != after:
        click.echo(f"The maximum goes from {rounded(before)} to {rounded(after)}.")
    _echo_list(
        f"It changes {counted(len(preview.changes), 'total')}:", list(map(str, preview.changes))
    )
    if not dry_run:
        click.echo(f"To bring the results up to date: {grade_command(exam_folder(folder), out)}")


@click.command()
@click.argument("folder", metavar="DIR", type=Path)
@click.argument("rolls", metavar="[ROLL]...", nargs=-1)
@click.option("--date", default="", metavar="TEXT", help="The date to print on the make-up papers.")
@results_option
@workers_option
def makeup(folder: Path, rolls: tuple[str, ...], date: str, out: Path | None, workers: int) -> None:
    """Set fresh papers for the absent, inside the same exam.

    DIR is the exam's folder. With no ROLL, they are for all who were absent in the last results.

    \b
    Examples:
      qgen makeup midterm --date "19 March 2027"
      qgen makeup midterm 27CS007 27CS012 --date "19 March 2027"
    """
    from qgen.exam.record import exam_folder
    from qgen.workflows.makeup import makeup as set_makeup

    home = exam_folder(folder)
    with progress_bar("Papers") as progress:
        made = set_makeup(home, rolls, date, out=out, workers=workers, progress=progress)
    warn(made.notices)
    owners = [(paper.seat.student, paper.code) for paper in made.papers]
    lines = [f"{one.roll_and_name}: paper {code}" for one, code in owners if one]
    _echo_list(
        f"Set {counted(len(lines), 'make-up paper')}, and brought the key up to date:", lines
    )
    click.echo(f"To print: {made.file}")
    click.echo(f"Afterwards: {grade_command(home, out)} --makeup --add makeup.csv")
