"""Merges a script's rows question by question.

A blank gives way to an answer, unless it may be a correction: see `_denies`.
"""

from collections.abc import Sequence

from qgen.answers.spelling import is_blank
from qgen.exam.counting import expected_slots
from qgen.grading.doubts import Evidence
from qgen.grading.matching.attendance import accept_or_absent, damage_doubt
from qgen.grading.matching.model import Script, ScriptPart, Submission, Texts, is_typed
from qgen.grading.matching.parts import on_paper
from qgen.grading.matching.rivals import meaning_of
from qgen.grading.papers import PrintedPaper
from qgen.grading.scoring.cells import Marker
from qgen.tables import restore_text


def merge_fields(script: Script, marker: Marker) -> Submission:
    """One text for each question of the script's paper."""
    paper = script.paper
    assert paper
    parts = [on_paper(part, paper) for part in script.parts]
    is_answered = False
    for part in parts:
        script = _with_strays_settled(script, part)
        is_answered = is_answered or part.has_answers
    if not script.is_going_on:
        return Submission(script)
    supplied = [_supplied(part, is_answered) for part in parts]
    submission = Submission(script, supplied[0], comments=_comments(parts, paper))
    if len(parts) > 1:
        submission = _merged(submission, parts, supplied, marker)
    if script.is_blank:
        answers = list(submission.answers)
        for place in paper.objective:
            answers[place] = answers[place] or ""
        submission = submission._replace(answers=tuple(answers))
    return submission


def _with_strays_settled(script: Script, part: ScriptPart) -> Script:
    """An answer to a question that the paper lacks may belong to another, or to another paper."""
    beyond = part.row.answers.beyond(part.paper.labels)
    for name, text in beyond.items():
        if not is_blank(text):
            damage = f"it answers question {name}, which paper {part.paper.code} does not have"
            return accept_or_absent(script, damage_doubt(script, part, damage))
    return script


def _supplied(part: ScriptPart, is_answered: bool) -> Texts:
    """The part's texts, with "" only where it shows that the student left a blank.

    `is_answered` says whether any of the student's rows has an objective answer.
    """
    row, paper = part.row, part.paper
    has_blanks = part.has_answers or (part.is_blank_script and not is_answered)
    if has_blanks and not (row.omits_blanks or row.scan):
        return part.texts
    texts = list(part.texts)
    for place, text in enumerate(texts):
        if is_typed(text) or paper.questions[place].type.is_written:
            continue
        if not has_blanks or (row.scan and place in paper.typed_beside):
            texts[place] = None
        elif row.omits_blanks:
            texts[place] = ""
    return tuple(texts)


def _merged(
    submission: Submission, parts: Sequence[ScriptPart], supplied: Sequence[Texts], marker: Marker
) -> Submission:
    answers, origins, clashes = [], [], {}
    fallback = parts[-1] if parts[-1].is_empty else parts[0]
    for place, texts in enumerate(zip(*supplied, strict=True)):
        given = [(part, text) for part, text in zip(parts, texts, strict=True) if text is not None]
        answering = [(part, text) for part, text in given if not is_blank(text)]
        denying = [
            (part, text)
            for part, text in given
            if is_blank(text) and any(_denies(part, place, other) for other, _ in answering)
        ]
        if denying or (len(answering) > 1 and _disagree(answering, place, marker)):
            clashes[place] = [Evidence.in_row(part.row, text) for part, text in answering + denying]
        dashes = [(part, text) for part, text in given if is_typed(text)]
        # The narrowest row comes last, and is where an empty mark should have been typed.
        part, text = (answering or dashes or given[::-1] or [(fallback, None)])[0]
        answers.append(text)
        origins.append(part.row)
    return submission._replace(answers=tuple(answers), origins=origins, clashes=clashes)


def _denies(part: ScriptPart, place: int, other: ScriptPart) -> bool:
    """Whether a part that is blank at this place contradicts another, which has an entry there.

    It does only in a copy of the same row, from which the entry may have been erased.
    """
    paper = part.paper
    question = paper.questions[place]
    if not _are_copies(part, other):
        return False
    if is_typed(part.texts[place]) or not question.type.is_written:
        return True
    # An empty mark may still be to come, unless the row has another alternative instead.
    entries = zip(paper.questions, part.texts, strict=True)
    attempted = {one.slot for one, text in entries if text and not is_blank(text)}
    return question.slot not in expected_slots(paper.choices, attempted, waived=())


def _are_copies(one: ScriptPart, other: ScriptPart) -> bool:
    """Whether two rows have the same columns, and the same entry in one of them."""
    pairs = list(zip(one.texts, other.texts, strict=True))
    has_same_columns = all((first is None) == (second is None) for first, second in pairs)
    if not (has_same_columns or (one.row.omits_blanks and other.row.omits_blanks)):
        return False
    return any(first and first == second and not is_blank(first) for first, second in pairs)


def _disagree(answering: Sequence[tuple[ScriptPart, str]], place: int, marker: Marker) -> bool:
    meanings = {
        meaning_of(marker.tables(part.paper, part.row.decimal_comma)[place][text])
        for part, text in answering
    }
    return len(meanings) > 1


def _comments(parts: Sequence[ScriptPart], paper: PrintedPaper) -> dict[int, str]:
    """Each question's different comments, one to a line."""
    found: dict[int, dict[str, None]] = {}
    for part in parts:
        if part.row.comments.texts:
            for place, text in enumerate(part.row.comments.on(paper.labels)):
                if text and text.strip():
                    found.setdefault(place, {})[restore_text(text).strip()] = None
    return {place: "\n".join(texts) for place, texts in found.items()} if found else {}
