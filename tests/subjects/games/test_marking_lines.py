"""What a marker ticks for a written question gives the same shares as its marking guide."""

from fractions import Fraction

import pytest

from qgen.questions.words import explain, marking_lines
from qgen.wording.markup import parse
from qgen.wording.templates import wording
from tests.helpers import TEXTBOOK_TREE
from tests.questions.helpers import ask, versions, words_of


def shares(question):
    return [Fraction(line.get("label")) for line in parse(marking_lines(question, wording()))]


@pytest.mark.parametrize("kind", ["trace", "best-reordering"])
def test_the_lines_make_full_marks(kind):
    assert sum(shares(ask(kind, type="WRITTEN", tree=TEXTBOOK_TREE))) == 1


def test_a_trace_that_does_not_ask_the_roots_value_has_no_line_for_it():
    [(_, trace)] = versions(["root-value", "trace"], 1, tree=TEXTBOOK_TREE)
    assert "value of the root" not in words_of(trace.text)
    assert "One quarter" not in explain(trace, wording()).working
    assert "root" not in words_of(marking_lines(trace, wording()))
    assert shares(trace) == [Fraction(1, 2), Fraction(1, 2)]
