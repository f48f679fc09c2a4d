"""Judges each bubble empty, filled or doubtful, by thresholds drawn from the sheet itself."""

from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from qgen.exam.sheet import Bubble, Field, Point
from qgen.scan.registration import PIXELS_PER_POINT, Grid

Mask = NDArray[np.bool_]
_REACH = 21  # pixels on each side of a bubble's centre
_DRIFT = 9  # pixels that a curled page may move a bubble from where the corners put it
_RUN = 12  # bubbles that are aligned together
_LEAST_RING = 0.05  # darkness of a printed circle; with less, the bubble was not seen
_LEAST_TRACE, _LEAST_STROKE, _LEAST_FILL = 0.045, 0.16, 0.3
_FILL_SHARE, _EVENNESS, _STRAY_SHARE = 0.68, 0.55, 0.05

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
    ring, outside = abs(_distance - radius) < 0.45, abs(_distance - radius - 1.7) < 0.45
    inside = abs(_distance - radius + 1.5) < 0.45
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


def judge(darkness: Grid, fields: Sequence[Field], radius: float) -> list[list[Seen]]:
    centres = [_aligned(darkness, field, radius) for field in fields]
    patches = _patches(darkness, np.concatenate(centres))
    inner = np.sort(patches[:, _distance < radius - 1.6], axis=1)
    level = inner.mean(axis=1)
    palest, darkest = inner[:, inner.shape[1] // 5], inner[:, -inner.shape[1] // 12 :].mean(axis=1)
    # Most bubbles are empty, even on a short sheet of MSQs, so the lower quarter shows the paper.
    paper, speckle = np.quantile(level, 0.25), np.quantile(darkest, 0.25)
    noise = np.quantile(level, 0.45) - np.quantile(level, 0.05)
    is_empty = (level - paper < np.clip(3 * noise, _LEAST_TRACE, 0.1)) & (
        darkest - speckle < _LEAST_STROKE
    )
    strong = level[level > _LEAST_FILL]
    ink = np.quantile(strong, 0.7) if len(strong) else 1
    is_full = (level > max(_LEAST_FILL, _FILL_SHARE * ink)) & (palest > _EVENNESS * level)
    # The gaps on the diagonals are clear of other circles and labels, and a cross runs into them.
    gaps = (
        (_distance > radius + 2.3)
        & (_distance < 9.5)
        & (np.minimum(abs(_across), abs(_down)) > 3.4)
    )
    gaps &= np.maximum(abs(_across), abs(_down)) < 7.6
    is_crossed = (patches[:, gaps] > speckle + 0.45 * min(ink, 0.6)).mean(axis=1) > _STRAY_SHARE
    around = (_distance > radius + 1.4) & (_distance < radius + 2.8)
    is_ringed = (patches[:, around] > speckle + 0.25).mean(axis=1) > 0.25
    is_visible = patches[:, abs(_distance - radius) < 0.45].mean(axis=1) > _LEAST_RING + paper
    marks = np.where(
        is_empty, Mark.EMPTY, np.where(is_full & ~is_crossed, Mark.FILLED, Mark.DOUBTFUL)
    )
    other_ink = is_empty & (is_crossed | is_ringed)
    seen, start = [], 0
    for field, points in zip(fields, centres, strict=True):
        columns, first = [], start
        for column in field.columns:
            span = slice(start, start := start + len(column.bubbles))
            is_written = False
            if column.box:
                drift = points[span.start - first] - _pixels(column.bubbles[:1])[0]
                box = _patches(darkness, _pixels([column.box]) + drift, reach=11)
                is_written = (box > speckle + 0.2).mean() > 0.04
            states = [Mark(one) for one in marks[span]]
            has_ink = bool(
                is_written
                or (other_ink[span].any() and not marks[first : first + len(points)].any())
            )
            columns.append(Seen(states, has_ink, bool(is_visible[span].all())))
        seen.append(columns)
    return seen
