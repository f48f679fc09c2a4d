"""The edition that the whole class sat, if the teacher has said that there is just one."""

import json
from datetime import date
from pathlib import Path

from qgen import limits
from qgen.errors import InputError
from qgen.grading.papers import Papers
from qgen.storage.reading import read_text
from qgen.storage.writing import staged, working_in
from qgen.workflows.files import PILE_EDITIONS

_FORMAT = 1


def load_edition(folder: Path, papers: Papers) -> int | None:
    """As it was said today. Another day's pile, or one after a new edition, may be on another.

    A file that is missing or damaged also gives none, so the teacher is simply asked again.
    """
    path = folder / PILE_EDITIONS
    if not path.exists():
        return None
    try:
        data = json.loads(read_text(path, limits.PILE_EDITIONS_BYTES))
        if any(data[key] != value for key, value in _written_for(papers).items()):
            return None
        return next((number for number in papers.editions if number == data["edition"]), None)
    except (InputError, LookupError, RecursionError, TypeError, ValueError):
        return None


def save_edition(folder: Path, papers: Papers, edition: int | None) -> None:
    if edition is not None:
        papers.check_edition(edition)
    data = _written_for(papers) | {"edition": edition}
    with working_in(folder), staged(folder, stale=[], last=PILE_EDITIONS) as stage:
        stage.write(PILE_EDITIONS, json.dumps(data).encode())


def _written_for(papers: Papers) -> dict[str, object]:
    exam, today = papers.exam, date.today().isoformat()
    return {"format": _FORMAT, "exam": exam.id, "latest": exam.edition, "day": today}
