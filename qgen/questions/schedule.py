"""Deals targets to papers, so that keys are spread evenly and neighbours differ."""

from functools import lru_cache
from random import Random


def deal(seed: str, targets: int, paper: int) -> int:
    """Each block of `targets` papers gets every target once, and no two in a row are equal."""
    block, place = divmod(paper, targets)
    if targets <= 2:
        return _shuffled(seed, targets, 0)[place]
    order = _shuffled(seed, targets, block)
    if place < 2 and block and order[0] == _shuffled(seed, targets, block - 1)[-1]:
        return order[1 - place]
    return order[place]


@lru_cache(maxsize=4096)
def _shuffled(seed: str, targets: int, block: int) -> list[int]:
    return Random(f"{seed}/{block}").sample(range(targets), targets)
