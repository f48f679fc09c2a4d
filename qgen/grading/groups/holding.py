"""Holds the scripts that a doubt about their group covers."""

from collections.abc import Sequence

from qgen.grading.decisions import Decisions
from qgen.grading.doubts import ACCEPT, Doubt, keyword, settle
from qgen.grading.groups.file_versions import dropped_rows
from qgen.grading.groups.maxima import other_maxima
from qgen.grading.groups.old_keys import old_keys
from qgen.grading.groups.other_papers import other_papers
from qgen.grading.groups.reworded import reworded_questions
from qgen.grading.intake import GivenFile
from qgen.grading.scoring.score import Result, Scorer


def with_groups_held(
    results: Sequence[Result], files: Sequence[GivenFile], scorer: Scorer, decisions: Decisions
) -> tuple[list[Result], list[Doubt]]:
    """The results, of which some may now be held; and the doubts, open or settled."""
    checked, doubts = list(results), []
    for group in (
        *other_papers(results, scorer),
        *other_maxima(results, files, scorer),
        *old_keys(results, scorer),
        *reworded_questions(results, scorer.amended),
        *dropped_rows(results, files),
    ):
        _, doubt = settle(group.as_doubt(), decisions.standing([""]), keyword(ACCEPT))
        doubts.append(doubt)
        if doubt.is_open:
            for at in group.members:
                checked[at] = checked[at]._replace(script=checked[at].script.raising(doubt))
    return checked, doubts
