"""Which paper each row answers, for a student who was given a make-up.

Such a student had two papers, and a paper column proves little: an entry sheet comes with one of
the two codes already filled in. So a row is placed only on evidence, and otherwise held.
"""

from math import log

from qgen.exam.model import Paper
from qgen.grading.doubts import About, Doubt, Evidence, Option, Standing, settle
from qgen.grading.matching.fit import cells_on, fit_on, score_on
from qgen.grading.matching.model import Says, Script, ScriptPart, SetAside, work_in
from qgen.grading.matching.parts import on_paper
from qgen.grading.papers import PrintedPaper
from qgen.grading.scoring.cells import Marker

# How much likelier one paper must be. A single answer is never enough, since it may be luck.
_CLEARLY, _CLEARLY_IF_PERFECT, _SOMEWHAT = log(100), log(10), log(3)


def place_in_sittings(script: Script, marker: Marker) -> Script:
    """The script, with a paper code for each part that has answers."""
    own = marker.papers.own(script.student.roll)
    makeup = own if own and own.seat.makeup is not None else None
    parts, doubts = [], []
    for part in script.parts:
        if makeup or part.sitting.is_makeup:
            part, doubt = _place(script, part, makeup, marker)
            if doubt:
                doubts.append(doubt)
        parts.append(part)
    return _without_missed_sitting(script._replace(parts=tuple(parts))).raising(*doubts)


def _without_missed_sitting(script: Script) -> Script:
    """Being absent from the first sitting, or leaving it blank, is no conflict with a make-up."""
    sat = {part.paper.code for part in script.parts if part.has_work and part.paper.is_makeup}
    if not sat:
        return script
    kept, aside = [], []
    for part in script.parts:
        is_markers_dashes = bool(part.code) and part.is_script and not part.has_answers
        is_missed = part.says is Says.ABSENT or part.is_blank_script or is_markers_dashes
        if is_missed and not part.has_work and part.code not in sat:
            aside.append(SetAside(part.row, "the student sat the make-up instead"))
        else:
            kept.append(part)
    return script._replace(parts=tuple(kept), set_aside=(*script.set_aside, *aside))


def sitting_doubt(script: Script, part: ScriptPart, problem: str, options: list[Option]) -> Doubt:
    scores = [f"{option.decision} {option.meaning}" for option in options]
    return script.doubt(
        About.SITTING,
        problem,
        [Evidence.whole_row(part.row)],
        options,
        "; ".join([*scores, "write the paper's code"]),
        subject=f"{part.code} {work_in([part])}",
        free_text="the paper's code",
    )


def _place(
    script: Script, part: ScriptPart, makeup: Paper | None, marker: Marker
) -> tuple[ScriptPart, Doubt | None]:
    papers, roll = marker.papers, script.student.roll
    named = papers.by_code.get(part.code)
    if makeup:
        first = [one for one in papers.before_makeup(roll) if one.code != makeup.code]
        candidates = [_likeliest(part, one.code, marker) for one in (makeup, *first)]
        code, problem = _weigh(part, candidates, marker)
    else:
        candidates = [
            _likeliest(part, one.code, marker) for one in (named or papers.own(roll),) if one
        ]
        code, problem = None, "it is in the make-up's file, but the student has no make-up"
    if not part.has_answers or (part.code and not named):
        code, problem = part.code, ""
    options = [Option(one.code, _described(part, one, marker)) for one in candidates]
    doubt = sitting_doubt(script, part, problem or "the student had two papers", options)
    if code is not None:
        doubt = doubt._replace(standing=Standing.NOTE)
    decided, doubt = settle(doubt, script.decisions, papers.named)
    code = decided.code if decided else code
    if code and code != part.code:
        part = on_paper(part._replace(code=code), papers.latest(code))
    return part, doubt if problem or doubt.decision else None


def _likeliest(part: ScriptPart, code: str, marker: Marker) -> PrintedPaper:
    """The edition of a paper that the answers fit best. Which one was sat is settled later."""
    printings = marker.papers.printings(code)
    return max(printings, key=lambda paper: fit_on([part], paper, marker).likelihood)


def _weigh(
    part: ScriptPart, candidates: list[PrintedPaper], marker: Marker
) -> tuple[str | None, str]:
    """The code that the evidence gives, if any, and what the teacher should be told."""
    makeup, *first = candidates
    named = marker.papers.by_code.get(part.code)
    if named and part.row.scan:
        return part.code, ""
    if named and part.code != makeup.code:
        paper = _likeliest(part, part.code, marker)
        if not part.sitting.is_makeup and is_shown(part, paper, [makeup], marker):
            return part.code, ""
        return None, f"it names paper {part.code}, but the student has a make-up, {makeup.code}"
    if named or part.sitting.is_makeup:
        likelihood = fit_on([part], makeup, marker).likelihood
        for other in first:
            if fit_on([part], other, marker).likelihood >= likelihood + _SOMEWHAT:
                return None, f"it is given as the make-up, but fits paper {other.code} better"
        return makeup.code, ""
    if is_shown(part, makeup, first, marker):
        return makeup.code, "no paper is named; graded on the make-up, which its answers fit"
    return None, (
        "no paper is named, and the student has a make-up. If the whole file is the make-up's, "
        "grade it with --makeup"
    )


def is_shown(
    part: ScriptPart, paper: PrintedPaper, others: list[PrintedPaper], marker: Marker
) -> bool:
    """Whether the answers fit this paper clearly better than each other, or it cannot matter."""
    fit = fit_on([part], paper, marker)
    for other in others:
        rival = fit_on([part], other, marker)
        needed = _CLEARLY_IF_PERFECT if fit.is_perfect else _CLEARLY
        is_clear = fit.likelihood >= rival.likelihood + needed and fit.right > rival.right + 1
        if not (is_clear or _is_marked_alike(part, paper, other, marker)):
            return False
    return True


def _is_marked_alike(
    part: ScriptPart, one: PrintedPaper, other: PrintedPaper, marker: Marker
) -> bool:
    def marks(paper: PrintedPaper) -> list[object]:
        cells = cells_on([part], paper, marker)
        asked = [(question.slot, question.key) for question in paper.questions]
        return [*asked, *(cell.shown for cell in cells)]

    return marks(one) == marks(other)


def _described(part: ScriptPart, paper: PrintedPaper, marker: Marker) -> str:
    score = f"scores {score_on([part], paper, marker)}"
    return f"(the make-up) {score}" if paper.is_makeup else score
