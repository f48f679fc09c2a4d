"""Each student's e-mail address, if they have exactly one and it is theirs alone."""

import re

from qgen.delivery.model import Destinations
from qgen.exam.identity import roll_key
from qgen.grading.markbook import Markbook
from qgen.grading.scoring.score import Result

# Narrower than the standard, whose quotes, commas and encoded words can name a second recipient.
_ADDRESS = re.compile(r"\w[\w'+%&-]*(?:\.[\w'+%&-]+)*@[a-z0-9-]+(?:\.[a-z0-9-]+)+", re.I | re.A)
_LONGEST_ADDRESS = 254  # characters
_MOST_NAMED = 3


def addresses_of(result: Result) -> list[str]:
    """The roster's address for the student, or else each different one in their answer files."""
    if result.student.email:
        return [result.student.email]
    typed = [(part.row.email or "").strip() for part in result.script.parts]
    return list({one.casefold(): one for one in typed if "@" in one}.values())


def find_addresses(book: Markbook) -> Destinations:
    """Where each graded student's e-mail goes.

    The held and the absent count too: an address that is also theirs is not safe to use.
    """
    owners: dict[str, list[str]] = {}
    for result in book.results:
        for address in addresses_of(result):
            owners.setdefault(address.casefold(), []).append(result.student.roll)
    renamed = _former_rolls(book)
    found, problems, guesses = {}, {}, {}
    for result in book.graded:
        roll = result.student.roll
        former = renamed.get(roll_key(roll), ()) if result.student.email else ()
        if problem := _problem(result, owners):
            problems[roll] = problem
        elif any(roll_key(one) in book.papers.by_roll for one in former):
            problems[roll] = "the roll was swapped with another, so the address may be the other's"
        else:
            found[roll] = addresses_of(result)[0]
            if former:
                guesses[roll] = (
                    f"the address {found[roll]} dates from when the roll was {former[0]}"
                )
            elif not result.student.email:
                guesses[roll] = "the address is from the answer file, since no roster gives one"
    return Destinations(found, problems, guesses)


def _problem(result: Result, owners: dict[str, list[str]]) -> str:
    """Why the student's address cannot be used; empty if it can."""
    addresses = addresses_of(result)
    if not addresses:
        written = result.student.detail(r".*\be ?mail\b.*")
        return _unusable(written) if written else "no e-mail address is known"
    if len(addresses) > 1:
        return "the answer files give different addresses"
    (address,) = addresses
    if len(address) > _LONGEST_ADDRESS or not _ADDRESS.fullmatch(address):
        return _unusable(address)
    sharing = owners[address.casefold()]
    if len(sharing) > 1:
        others = [roll for roll in sharing[: _MOST_NAMED + 1] if roll != result.student.roll]
        return f"{address} is also the address of {', '.join(others[:_MOST_NAMED])}"
    return ""


def _unusable(text: str) -> str:
    return f'"{" ".join(text.split())[:60]}" is not one plain e-mail address'


def _former_rolls(book: Markbook) -> dict[str, list[str]]:
    """By the roll's key, the former rolls of those whose details a rename carried over.

    A rename keeps the address with the paper, which is wrong if the paper changed hands. A roster
    that was given for grading settles it.
    """
    listed = {roll_key(student.roll) for student in book.intake.roster}
    return {
        key: [roll for roll in paper.seat.former_rolls if roll_key(roll) != key]
        for key, paper in book.papers.by_roll.items()
        if key not in listed
    }
