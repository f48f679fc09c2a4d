"""Scripts that a file has, and that a corrected copy of it no longer has.

A copy that is added does not replace its original. So a row that the teacher deleted, or gave to
another roll, would still be graded.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import permutations

from qgen.errors import first_few
from qgen.grading.doubts import About
from qgen.grading.groups.model import GroupDoubt
from qgen.grading.intake import ENOUGH_ROWS, GivenFile
from qgen.grading.matching.model import Script
from qgen.grading.matching.rivals import REPEAT
from qgen.grading.reading import Place, Row
from qgen.grading.scoring.score import Result


def dropped_rows(results: Sequence[Result], files: Sequence[GivenFile]) -> Iterator[GroupDoubt]:
    """A doubt for each file of which a later one repeats most rows, and lacks others."""
    if len(files) < 2:
        return
    order = {file.name: at for at, file in enumerate(files)}
    repeated = Counter(pair for result in results for pair in _repeating_files(result.script))
    for (earlier, later), count in repeated.items():
        if count < ENOUGH_ROWS or order.get(earlier, 0) >= order.get(later, 0):
            continue
        own = [at for at, result in enumerate(results) if earlier in _files_of(result.script)]
        members = [
            at for at in own if results[at].cells and later not in _files_of(results[at].script)
        ]
        if members and 2 * count > len(own):
            rolls = [results[at].student.roll for at in members]
            yield GroupDoubt(
                About.FILE,
                subject=(earlier, later, rolls),
                members=members,
                place=Place(earlier),
                problem=(
                    f"{later} seems to be a corrected copy of {earlier}, but has nothing for "
                    f"roll {first_few(rolls)}"
                ),
                if_accepted="both files count",
                otherwise="leave the outdated one out with --forget",
            )


def _repeating_files(script: Script) -> set[tuple[str, str]]:
    """Each pair of files that have the same row for this student, both ways round."""
    if not any(aside.reason == REPEAT for aside in script.set_aside):
        return set()
    alike: dict[tuple[str | None, ...], set[str]] = {}
    for row in _rows_of(script):
        alike.setdefault(row.answers.texts, set()).add(row.place.file)
    return {pair for names in alike.values() for pair in permutations(sorted(names), 2)}


def _rows_of(script: Script) -> list[Row]:
    used = [part.row for part in script.parts if part.has_work]
    return [*used, *(aside.row for aside in script.set_aside)]


def _files_of(script: Script) -> set[str]:
    return {row.place.file for row in _rows_of(script)}
