"""A second look at a low score: is the script empty, or does it fit another paper far better?"""

from math import log

from qgen.grading.doubts import About
from qgen.grading.matching.fit import fit_on, texts_on
from qgen.grading.matching.model import Script
from qgen.grading.matching.paper_codes import is_paper_decided, paper_doubt
from qgen.grading.papers import PrintedPaper
from qgen.grading.scoring.cells import Marker

# For a note, another paper must have so many more right answers, and so large a share of them.
_LEAST_GAIN, _GAIN_SHARE, _RIGHT_SHARE = 3, 0.4, 0.6
_ODDS = 30  # for a hold, it must have the least gain, and be so much likelier for each rival


class OtherKeys:
    def __init__(self, marker: Marker) -> None:
        self.marker, self.papers = marker, marker.papers
        self._others: dict[PrintedPaper, list[PrintedPaper]] = {}

    def checked(self, script: Script) -> Script:
        """The script, with a doubt if its score is suspect. Clear evidence holds it."""
        paper = script.paper
        assert paper
        count, right = len(paper.labels), self._right(script, paper)
        needed = max(right + max(_LEAST_GAIN, _GAIN_SHARE * count), _RIGHT_SHARE * count)
        better, clear = [], []
        if not right and not any(part.has_work for part in script.parts):
            problem = "every answer is blank"
        elif needed <= count and (rivals := self._fitting(script, paper, right + _LEAST_GAIN)):
            clear = [other for other in rivals if self._is_clear(script, paper, other)]
            better = clear or self._fitting(script, paper, needed)
            if not better:
                return script
            problem = f"it fits the key of {better[0].code} far better"
        else:
            return script
        if is_paper_decided(script):
            return script
        # After a decision has lapsed, the paper as written is the one thing known to be in doubt.
        has_lapsed = any(one.topic in (About.PAPER, About.FIT) for one in script.decisions)
        holds = (
            bool(clear) or has_lapsed or any(self.papers.is_retired(other.code) for other in better)
        )
        if better and not holds:
            problem = f"graded as written, but {problem}"
        doubt = paper_doubt(script, About.FIT, problem, [paper, *better], self.marker, holds=holds)
        others = tuple(one for one in script.doubts if one.id != doubt.id)
        return script._replace(doubts=others).raising(doubt)

    def _fitting(self, script: Script, paper: PrintedPaper, needed: float) -> list[PrintedPaper]:
        if paper not in self._others:
            codes = [other.code for other in self.papers.others(paper.code)]
            printed = (self.papers.printed(code, paper.exam.edition) for code in codes)
            self._others[paper] = list(filter(None, printed))
        return [other for other in self._others[paper] if self._right(script, other) >= needed]

    def _is_clear(self, script: Script, paper: PrintedPaper, other: PrintedPaper) -> bool:
        own, rival = (fit_on(script.parts, one, self.marker).likelihood for one in (paper, other))
        return rival - own >= log(_ODDS * len(self._others[paper]))

    def _right(self, script: Script, paper: PrintedPaper) -> int:
        parts = script.parts
        return self.marker.count_right(paper, texts_on(parts, paper), parts[0].row.decimal_comma)
