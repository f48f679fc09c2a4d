"""Which edition of its paper each script answers.

A script is marked on the edition that its rows or the teacher state, or else on the latest. If
there is evidence for another, it is held.
"""

import re
from collections.abc import Sequence

from qgen.grading.doubts import About, Evidence, Option, settle
from qgen.grading.matching.fit import score_on
from qgen.grading.matching.group_fit import clear_groups, lead_of
from qgen.grading.matching.model import Script, ScriptPart, is_typed
from qgen.grading.papers import Papers, PrintedPaper
from qgen.grading.scoring.cells import Marker

_EDITION = re.compile(r"(?:ed(?:ition|n)?\.? ?)?0*([0-9]{1,3})(?:\.0)?", re.IGNORECASE)


def with_editions(scripts: Sequence[Script], marker: Marker) -> list[Script]:
    """The scripts, each with the right printing of its paper, or held."""
    papers = marker.papers
    if len(papers.editions) == 1 and not any(
        part.row.edition for script in scripts for part in script.parts
    ):
        return list(scripts)
    open_to_doubt = [
        script
        for script in scripts
        if script.is_going_on and script.paper and len(papers.printings(script.paper.code)) > 1
    ]
    suspicions = _against_latest(open_to_doubt, marker) | _against_stated(open_to_doubt, marker)
    return [
        _with_edition(script, suspicions.get(id(script), ""), marker)
        if script.is_going_on
        else script
        for script in scripts
    ]


def edition_in(text: str) -> int | None:
    match = _EDITION.fullmatch(text.strip())
    return int(match[1]) if match else None


def _stated(part: ScriptPart) -> str:
    """A row's own edition outranks the teacher's word for its file."""
    if is_typed(part.row.edition):
        return str(part.row.edition)
    return str(part.sitting.edition or "")


def _stating(script: Script) -> list[ScriptPart]:
    return [part for part in script.parts if _stated(part) and not part.is_empty]


def is_assumed(script: Script, papers: Papers) -> bool:
    """Whether it is marked on the latest edition only because nothing says otherwise."""
    if script.paper is None or len(papers.printings(script.paper.code)) == 1:
        return False
    return not (_stating(script) or any(one.about is About.EDITION for one in script.doubts))


def _against_latest(scripts: Sequence[Script], marker: Marker) -> dict[int, str]:
    """Why each script that states no edition, by its id, may answer an earlier one."""
    unstated = {id(script) for script in scripts if not _stating(script)}
    if not unstated:
        return {}
    found: dict[int, str] = {}
    for edition in range(1, marker.papers.exam.edition):
        changed = [script for script in scripts if _instead(script, edition, marker.papers)]
        found |= _by_fit(changed, edition, marker) | _by_history(changed, edition)
    return {member: why for member, why in found.items() if member in unstated}


def _against_stated(scripts: Sequence[Script], marker: Marker) -> dict[int, str]:
    """Why each of the others may not answer the edition that it states.

    What was said of one pile or one download may have been carried on to the next.
    """
    papers, as_stated = marker.papers, dict[int, Script]()
    for script in scripts:
        assert script.paper
        stating = _stating(script)
        edition = edition_in(_stated(stating[0])) if stating else None
        if edition and (paper := papers.printed(script.paper.code, edition)):
            as_stated[id(script)] = script.on(paper)
    found: dict[int, str] = {}
    for edition in papers.editions:
        changed = [script for script in as_stated.values() if _instead(script, edition, papers)]
        found |= _by_fit(changed, edition, marker)
    return {member: found[id(one)] for member, one in as_stated.items() if id(one) in found}


def _instead(script: Script, edition: int, papers: Papers) -> list[PrintedPaper]:
    """The script's paper as that edition printed it, if it is another."""
    assert script.paper
    printed = papers.printed(script.paper.code, edition)
    return [printed] if printed and printed is not script.paper else []


def _by_fit(scripts: Sequence[Script], edition: int, marker: Marker) -> dict[int, str]:
    leads = {}
    for script in scripts:
        lead = lead_of(script, _instead(script, edition, marker.papers), marker)
        # Being perfect may rest on one letter, which is too little to set against a statement.
        leads[id(script)] = lead._replace(is_only_perfect=False) if _stating(script) else lead
    return {
        member: f"{who} fits edition {edition} clearly better"
        for member, who in clear_groups(scripts, leads).items()
    }


def _by_history(scripts: Sequence[Script], edition: int) -> dict[int, str]:
    """What is known apart from the answers."""
    found = {}
    stating = [
        script
        for script in scripts
        if any(edition_in(_stated(part)) == edition for part in _stating(script))
    ]
    is_usual = 2 * len(stating) >= len(scripts)
    for script in scripts:
        if any(part.is_script and part.sitting.graded_in == edition for part in script.parts):
            found[id(script)] = f"its file, or an earlier copy, was graded as edition {edition}"
        elif is_usual:
            found[id(script)] = f"most of the class sat edition {edition}"
    return found


def _with_edition(script: Script, suspicion: str, marker: Marker) -> Script:
    papers, stating = marker.papers, _stating(script)
    is_decided = any(decision.topic == About.EDITION for decision in script.decisions)
    if not (stating or suspicion or is_decided):
        return script
    assert script.paper
    code = script.paper.code
    printings = papers.printings(code)

    def printing(text: str) -> PrintedPaper | None:
        edition = edition_in(text)
        if edition in papers.editions and len(printings) == 1:
            return printings[0]  # such as a make-up, which the class's edition never had
        return papers.printed(code, edition) if edition else None

    stated = list(dict.fromkeys(printing(_stated(part)) for part in stating))
    problem = suspicion
    if None in stated:
        problem = "this paper has no such edition"
    elif len(stated) > 1:
        problem = "the files give different editions"
    paper = stated[0] if stated else script.paper
    if problem or is_decided:
        scores = [(one.exam.edition, score_on(script.parts, one, marker)) for one in printings]
        options = [Option(str(edition), f"scores {score}") for edition, score in scores]
        listed = [f"edition {option.decision} {option.meaning}" for option in options]
        advice = "write its number"
        if not stating:
            advice += ", or grade the whole class with --edition"
        doubt = script.doubt(
            About.EDITION,
            problem or "the edition was once in doubt",
            [Evidence.in_row(part.row, _stated(part)) for part in stating or script.parts[:1]],
            options,
            "; ".join([*listed, advice]),
        )
        decided, doubt = settle(doubt, script.decisions, printing)
        paper = decided or paper
        if problem or doubt.decision:
            script = script.raising(doubt)
    return script._replace(paper=paper if script.is_going_on else None)
