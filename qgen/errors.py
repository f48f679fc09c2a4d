"""The errors that reach a user as a message, never as a traceback."""

from collections.abc import Iterable


class QgenError(Exception):
    """Something that the user can act on: the message names the place and the fix."""


class InputError(QgenError):
    """A tree, spec, table or folder that cannot be used as it stands."""


class KeyCheckError(QgenError):
    """Two independent methods disagree about a key, so nothing may be printed."""


def suggest(word: str, allowed: Iterable[str]) -> str:
    """A sentence offering the nearest allowed word, or else all of them."""
    from difflib import get_close_matches

    choices = list(allowed)
    by_folded = {choice.casefold(): choice for choice in choices}
    near = get_close_matches(word.casefold(), by_folded, n=1, cutoff=0.7)
    if near:
        return f'Did you mean "{by_folded[near[0]]}"?'
    return f"Allowed: {', '.join(choices)}."
