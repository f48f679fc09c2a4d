"""qgen deliver."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from qgen.cli.console import WAITING, counted, progress_bar, warn
from qgen.errors import first_few

if TYPE_CHECKING:
    from qgen.workflows.deliver import Delivery

_MOST_LISTED = 10
_NEXT_STEPS = {
    "moodle": "on the assignment's Submissions page, choose \"Upload multiple feedback files in a "
    'zip" under Actions. Check that Moodle then counts as many students.',
    "email": "qgen has sent nothing. Open each .eml file in your mail program and send it, or "
    "give mail-merge.csv to a mail merge.",
    "print": "print it on both sides. Each student starts a new sheet.",
}
_HOW_TO_REACH = {
    "moodle": 'If they are in the worksheet, add a column headed "roll" to it, and type each '
    "one's roll in their row.",
    "email": 'Give each an address in a roster, and run "qgen grade" again with --roster.',
}


@click.command()
@click.argument("folder", metavar="DIR", type=Path)
@click.argument("rolls", metavar="[ROLL]...", nargs=-1)
@click.option(
    "--to",
    type=click.Choice(list(_NEXT_STEPS), case_sensitive=False),
    required=True,
    help="A zip for a Moodle assignment, e-mail drafts, or one PDF.",
)
@click.option("-o", "--out", type=Path, required=True, help="A file; a folder for email.")
@click.option(
    "--worksheet", type=Path, metavar="FILE", help="The Moodle assignment's grading worksheet."
)
@click.option("--changed", is_flag=True, help="Only what has changed since the last delivery.")
@click.option("--one-sided", is_flag=True, help="Leave out the blank backs of printed sheets.")
@click.option("--results", type=Path, help="Where the results are. [DIR/results]")
@click.option("--force", is_flag=True, help="Replace an earlier delivery.")
def deliver(folder: Path, to: str, out: Path, **options: Any) -> None:
    """Hand out the feedback by Moodle, by e-mail or on paper.

    DIR is the exam's folder. Run "qgen grade" first. With no ROLL, it is for the whole class.
    qgen only writes files, and sends nothing.

    A student who is held, or whose address is missing or shared, is listed and gets nothing.
    The exit status is then 3.

    \b
    Examples:
      qgen deliver midterm --to moodle --worksheet Grades.csv -o feedback.zip
      qgen deliver midterm --to email -o drafts
      qgen deliver midterm --to email -o drafts-2 --changed
      qgen deliver midterm 27CS007 27CS012 --to print -o feedback.pdf
    """
    from qgen.workflows.deliver import deliver as pack

    with progress_bar("Feedback") as progress:
        delivery = pack(folder, to, out, progress=progress, **options)
    warn(delivery.notices)
    _announce(delivery)
    if delivery.path:
        click.echo(f"Next: {'print it on one side.' if options['one_sided'] else _NEXT_STEPS[to]}")
    if delivery.held or delivery.unreachable:
        raise SystemExit(WAITING)


def _announce(delivery: "Delivery") -> None:
    if delivery.path:
        students = counted(len(delivery.parcels), "student")
        click.echo(f"Wrote the feedback of {students}: {delivery.path}")
    else:
        click.echo("There is nothing to deliver, so nothing was written.")
    if delivery.unchanged:
        students = counted(len(delivery.unchanged), "student")
        click.echo(f"Unchanged since the last delivery: {students}.")
    if delivery.absent:
        rolls = [student.roll for student in delivery.absent]
        click.echo(f"Absent ({len(rolls):,}): {first_few(rolls, _MOST_LISTED)}")
    if delivery.held:
        click.echo("Held, so they get nothing until you decide in review.csv:")
        click.echo("\n".join(f"  {student.roll_and_name}" for student in delivery.held))
    if delivery.unreachable:
        click.echo("These get nothing, since it could reach the wrong person or nobody:")
        click.echo("\n".join(f"  {one.roll_and_name}: {why}" for one, why in delivery.unreachable))
        click.echo(_HOW_TO_REACH[delivery.channel])
        click.echo("Then deliver again with --changed. Or name their rolls, with --to print.")
