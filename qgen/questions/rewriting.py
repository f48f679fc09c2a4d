"""Tells the rewriting of a teacher's text from its correction."""

import re
from difflib import SequenceMatcher

_WORD, _NUMBER = re.compile(r"[^\s<>.,;:?]+"), re.compile(r"\d+")
_KEPT_BY_A_CORRECTION = 0.6  # the least share of the words
_KEPT_BY_A_RESPELLING = 0.75  # the least share of the characters, as in "Ture" for "True"


def is_rewriting(text: str, earlier: str) -> bool:
    """Whether an edit goes beyond correcting words: it changes a number, or much of the text."""
    if text == earlier:
        return False
    words = SequenceMatcher(None, _WORD.findall(text), _WORD.findall(earlier), autojunk=False)
    return (
        _NUMBER.findall(text) != _NUMBER.findall(earlier) or words.ratio() < _KEPT_BY_A_CORRECTION
    )


def is_respelling(text: str, earlier: str) -> bool:
    """Whether a short text, such as an option, has the same numbers and nearly the same letters."""
    if text == earlier:
        return True
    letters = SequenceMatcher(None, text.casefold(), earlier.casefold())
    has_same_numbers = _NUMBER.findall(text) == _NUMBER.findall(earlier)
    return has_same_numbers and letters.ratio() >= _KEPT_BY_A_RESPELLING
