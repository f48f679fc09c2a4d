"""Opening a script by its code or roll, which typing and marking do alike."""

from qgen.app.desk import given_number, given_text
from qgen.errors import InputError
from qgen.workflows.entering.pile import InHand, Pile, Query, Wanted


def wanted_script(prefix: str = "") -> Wanted:
    """The script that this request names. A link names one by the fields of `Wanted`."""
    roll, paper = given_text(f"{prefix}roll"), given_text(f"{prefix}paper")
    return Wanted(roll, paper, given_number(f"{prefix}edition"))


def opened(pile: Pile, wanted: Wanted) -> tuple[InHand | None, Query | None, str]:
    """The script that was asked for; or what must be said first; and any refusal."""
    try:
        found = _find(pile, wanted)
    except InputError as error:
        # What was typed in answer to a query is asked for again.
        missing = given_text("answers")
        if missing == "roll":
            return None, Query(missing, wanted._replace(roll="")), str(error)
        student = pile.owner(wanted.roll)
        query = pile.which_paper(student, wanted) if student and missing == "paper" else None
        return None, query, str(error)
    return (found, None, "") if isinstance(found, InHand) else (None, found, "")


def _find(pile: Pile, wanted: Wanted) -> InHand | Query | None:
    if text := given_text("find"):
        return pile.look_up(text)
    if not (wanted.roll or wanted.paper):
        return None
    student, doubted = pile.owner(wanted.roll), given_text("ask")
    if student and doubted == "paper":
        return pile.which_paper(student, wanted)
    if student and doubted == "edition":
        return pile.which_edition(student, wanted)
    return pile.find(wanted)


def wanted_place() -> int:
    """The question that this request names, by its place on the script's paper."""
    place = given_number("place")
    if place is None:
        raise InputError("No question was named. Open the script again.")
    return place
