"""Paper codes: a letter for a set, else five characters of which the last checks the rest."""

from hashlib import sha256
from string import ascii_uppercase

# No vowels and no look-alikes. Two letters come first, so that a spreadsheet sees no number or
# date. 23 symbols is a prime, so the check catches any one wrong character and any swap.
_LETTERS = "CDFGHJKMNPQRTVWXY"
_SYMBOLS = _LETTERS + "234679"
_PLACES = (_LETTERS, _LETTERS, _SYMBOLS, _SYMBOLS)
_CODES = len(_LETTERS) ** 2 * len(_SYMBOLS) ** 2
_STRIDE = 94_483  # shares no factor with _CODES, so every paper has a code of its own


def exam_id(seed: str, title: str) -> str:
    return sha256(f"id/{seed}/{title}".encode()).hexdigest()[:12]


def paper_code(exam: str, draw: int) -> str:
    """The code of the paper with this draw. `exam` is the exam's id."""
    number = (int(sha256(exam.encode()).hexdigest(), 16) + draw * _STRIDE) % _CODES
    code = ""
    for symbols in _PLACES:
        number, digit = divmod(number, len(symbols))
        code += symbols[digit]
    check = sum(weight * _SYMBOLS.index(symbol) for weight, symbol in enumerate(code, start=1))
    return code + _SYMBOLS[check % len(_SYMBOLS)]


def set_code(exam: str, draw: int) -> str:
    """The code of a set: a letter, for as long as those last."""
    return ascii_uppercase[draw] if draw < len(ascii_uppercase) else paper_code(exam, draw)


def is_set_code(code: str) -> bool:
    """Only a set's code is one letter."""
    return len(code) == 1
