"""Judges each bubble empty, filled or doubtful, by thresholds drawn from the sheet itself."""

from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from qgen.exam.sheet import Bubble, Field, Point
from qgen.scan.pages import UnreadableError
from qgen.scan.registration import PIXELS_PER_POINT, Grid

Mask = NDArray[np.bool_]
_REACH = 21  # pixels on each side of a bubble's centre
_DRIFT = 9  # pixels that a curled page may move a bubble from where the corners put it
_RUN = 12  # bubbles that are aligned together
_LEAST_RING = 0.05  # darkness of a printed circle; with less, the bubble was not seen
_MOST_BLUR, _MOST_ADRIFT = 0.28, 0.12
_LEAST_TRACE, _LEAST_STROKE, _LEAST_FILL = 0.045, 0.16, 0.3
_FILL_SHARE, _EVENNESS, _STRAY_SHARE = 0.68, 0.55, 0.05
_LEAST_OUTLINE, _STRIKE_SHARE = 0.025, 0.2
_LEAST_WRITING, _WRITTEN_SHARE = 0.08, 0.025  # as little as a minus sign in pencil

_down, _across = np.mgrid[-_REACH : _REACH + 1, -_REACH : _REACH + 1] / PIXELS_PER_POINT
_distance = np.hypot(_across, _down)


class Mark(IntEnum):
    EMPTY, DOUBTFUL, FILLED = range(3)


class Seen(NamedTuple):
    """One column of a field."""

    marks: list[Mark]
    has_other_ink: bool  # in its box, or round an empty bubble
    is_visible: bool


def _patches(darkness: Grid, points: NDArray[np.int_], reach: int = _REACH) -> Grid:
    steps = np.arange(-reach, reach + 1)
    rows = np.clip(points[:, 1, None, None] + steps[:, None], 0, darkness.shape[0] - 1)
    columns = np.clip(points[:, 0, None, None] + steps, 0, darkness.shape[1] - 1)
    return np.asarray(darkness[rows, columns])


def _pixels(points: Sequence[Bubble | Point]) -> NDArray[np.int_]:
    return np.asarray(np.array([point[:2] for point in points]) * PIXELS_PER_POINT, int)


def _drift(darkness: Grid, points: NDArray[np.int_], radius: float) -> NDArray[np.int_]:
    """The shift at which the printed circles stand out most from the paper just outside them."""
    ring, outside, inside = _band(radius), _band(radius + 1.7), _band(radius - 1.5)
    # The lighter bubbles are the empty ones, whose circles no student has drawn over.
    patches = _patches(darkness, points, _REACH + _DRIFT)
    typical = np.sort(patches, axis=0)[(len(points) - 1) // 3]
    windows = np.lib.stride_tricks.sliding_window_view(typical, ring.shape)
    kernel = ring / ring.sum() - 0.6 * outside / outside.sum() - 0.4 * inside / inside.sum()
    fit = np.einsum("abij,ij->ab", windows, kernel.astype(np.float32))
    down, across = np.unravel_index(fit.argmax(), fit.shape)
    return np.array([across - _DRIFT, down - _DRIFT])


def _aligned(darkness: Grid, field: Field, radius: float) -> NDArray[np.int_]:
    """The centre of every bubble, column after column. Neighbours drift alike."""
    points = _pixels([bubble for column in field.columns for bubble in column.bubbles])
    blocks = (points - points.min(axis=0)) // round(_RUN * 14 * PIXELS_PER_POINT)
    for block in np.unique(blocks, axis=0):
        members = np.flatnonzero((blocks == block).all(axis=1))
        sample = members[:: max(1, len(members) // 16) | 1]
        points[members] += _drift(darkness, points[sample], radius)
    return points


def _band(radius: float) -> Mask:
    return np.asarray(abs(_distance - radius) < 0.45)


def _visible(patches: Grid, radius: float) -> Mask:
    """Where the printed circle, or ink over it, is found. A sheet that lacks many is refused."""
    ring, inside = (patches[:, _band(at)].mean(axis=1) for at in (radius, radius - 1.5))
    is_clear = patches[:, _distance < 2.2].mean(axis=1) < 0.15
    contrast, usual = ring - inside, np.quantile(ring - inside, 0.75)
    if usual < _LEAST_RING or np.quantile(inside, 0.25) > _MOST_BLUR * np.median(ring):
        raise UnreadableError("it is too blurred or pale to read safely; scan it again")
    if (is_clear & (contrast < usual / 2)).mean() > _MOST_ADRIFT:
        raise UnreadableError("many of its bubbles cannot be found; flatten it, and avoid glare")
    return np.asarray(np.where(is_clear, contrast > usual / 10, ring > _LEAST_RING))


def _sectors(patches: Grid, inner: float, outer: float, count: int) -> Grid:
    """The mean darkness between two radii, in each of so many directions."""
    within = (_distance > inner) & (_distance < outer)
    direction = (np.arctan2(_down, _across)[within] / (2 * np.pi) * count).round() % count
    weights = (direction == np.arange(count)[:, None]) / _distance[within]
    weights /= weights.sum(axis=1, keepdims=True)
    return np.asarray(np.einsum("bp,sp->bs", patches[:, within], weights.astype(np.float32)))


def _outlined(patches: Grid, radius: float) -> Mask:
    """More ink than the printed circle, most of the way round; a neighbour's is on one side.

    The bubble was circled, or a black-and-white scan has kept only the rim of a pale mark.
    """
    ink = np.median(_sectors(patches, radius - 1.7, radius + 3.2, 12), axis=1)
    least, usual = np.quantile(ink, (0.1, 0.5))
    return np.asarray(ink - usual > max(_LEAST_OUTLINE, 3 * (usual - least)))


def _struck(patches: Grid, radius: float, level: Grid) -> Mask:
    """A line sticks out at both ends with paper beside it, which a generous fill does not."""
    halo = _sectors(patches, radius + 1.2, radius + 2.4, 32)
    spike = halo - np.maximum(np.roll(halo, 4, axis=1), np.roll(halo, -4, axis=1))
    opposite = np.max([np.roll(spike, turn, axis=1) for turn in range(14, 19)], axis=0)
    return np.asarray(np.minimum(spike, opposite).max(axis=1) > _STRIKE_SHARE * level)


def _palest(patches: Grid, radius: float) -> Grid:
    """The paler parts of each bubble, smoothed so that a copier's dithering is not a gap."""
    rows, columns = np.nonzero(_distance < radius - 1.6)
    near = [patches[:, rows + down, columns + across] for down in (0, 1) for across in (0, 1)]
    return np.asarray(np.quantile(np.mean(near, axis=0), 0.2, axis=1))


def _marks(patches: Grid, radius: float) -> tuple[NDArray[np.int_], Mask, float]:
    """Each bubble's mark, which empty ones have ink around them, and the darkness of speckle."""
    inner = np.sort(patches[:, _distance < radius - 1.6], axis=1)
    level, count = inner.mean(axis=1), inner.shape[1]
    darkest = inner[:, -count // 12 :].mean(axis=1)
    # Most bubbles are empty, even on a short sheet of MSQs, so the lower quarter shows the paper.
    paper, speckle = np.quantile(level, 0.25), float(np.quantile(darkest, 0.25))
    trace = np.clip(6 * (paper - np.quantile(level, 0.05)), _LEAST_TRACE, 0.1)
    is_empty = (level - paper < trace) & (darkest - speckle < _LEAST_STROKE)
    if is_empty.any():
        is_empty[np.flatnonzero(is_empty)] = ~_outlined(patches[is_empty], radius)
    strong = level[level > _LEAST_FILL]
    ink = np.quantile(strong, 0.7) if len(strong) else 1
    is_full = level > max(_LEAST_FILL, _FILL_SHARE * ink)
    dark, own = patches[is_full], level[is_full]
    is_plain = (_palest(dark, radius) > _EVENNESS * own) & ~_struck(dark, radius, own)
    is_full[np.flatnonzero(is_full)] = is_plain
    # The gaps on the diagonals are clear of other circles and labels, and a cross runs into them.
    near, far = np.minimum(abs(_across), abs(_down)), np.maximum(abs(_across), abs(_down))
    gaps = (_distance > radius + 2.3) & (_distance < 9.5) & (near > 3.4) & (far < 7.6)
    is_crossed = (patches[:, gaps] > speckle + 0.45 * min(ink, 0.6)).mean(axis=1) > _STRAY_SHARE
    around = abs(_distance - radius - 2.1) < 0.7
    is_ringed = (patches[:, around] > speckle + 0.25).mean(axis=1) > 0.25
    inked = np.where(is_full & ~is_crossed, Mark.FILLED, Mark.DOUBTFUL)
    return np.where(is_empty, Mark.EMPTY, inked), is_empty & (is_crossed | is_ringed), speckle


def _is_written(darkness: Grid, box: NDArray[np.int_], speckle: float) -> bool:
    """Smoothing keeps a thin stroke, and loses the lone dots of dithering."""
    patch = _patches(darkness, box, reach=11)[0]
    rows = patch[:-2] + patch[1:-1] + patch[2:]
    smooth = (rows[:, :-2] + rows[:, 1:-1] + rows[:, 2:]) / 9
    return bool((smooth > speckle + _LEAST_WRITING).mean() > _WRITTEN_SHARE)


def judge(darkness: Grid, fields: Sequence[Field], radius: float) -> list[list[Seen]]:
    centres = np.concatenate([_aligned(darkness, field, radius) for field in fields])
    patches = _patches(darkness, centres)
    is_visible = _visible(patches, radius)
    marks, is_ringed, speckle = _marks(patches, radius)
    seen, start = [], 0
    for field in fields:
        # Ink beside a marked bubble is that mark's own overflow.
        is_unmarked = not marks[start:][: sum(len(one.bubbles) for one in field.columns)].any()
        columns = []
        for bubbles, box in field.columns:
            span = slice(start, start := start + len(bubbles))
            has_ink = is_unmarked and bool(is_ringed[span].any())
            if box:
                drift = centres[span.start] - _pixels(bubbles[:1])[0]
                has_ink |= _is_written(darkness, _pixels([box]) + drift, speckle)
            columns.append(
                Seen(list(map(Mark, marks[span])), has_ink, bool(is_visible[span].all()))
            )
        seen.append(columns)
    return seen
