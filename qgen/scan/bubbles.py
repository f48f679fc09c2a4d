"""Judges each bubble empty, filled or doubtful, by thresholds drawn from the sheet itself.

Darkness runs from 0 for the paper to 1 for black. A *patch* is the square of darkness round one
bubble, and most functions here take a stack of patches and give a value for each. Radii and
distances are in points.
"""

from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from qgen.exam.sheet import Field, Point
from qgen.scan.pages import UnreadableError
from qgen.scan.registration import PIXELS_PER_POINT, Grid

Mask = NDArray[np.bool_]
Pixels = NDArray[np.int_]  # x and y, or a row of them for each of several places

# Finding the bubbles
_PATCH_REACH = 21  # pixels on each side of a bubble's centre
_MOST_DRIFT = 9  # pixels that a curled page may move a bubble from where the corners put it
_BLOCK_SIDE = round(12 * 14 * PIXELS_PER_POINT)  # twelve bubbles, which are aligned together
_LEAST_RING = 0.05  # darkness of a printed circle; with less, the bubble was not seen
_MOST_BLUR = 0.28  # darkness just inside a printed circle, as a share of the circle's own
_MOST_MISSING = 0.12  # share of the bubbles whose circles are not where they should be

# Telling a bubble from an empty one, by how much darker it is
_LEAST_TRACE = 0.045  # on average
_LEAST_STROKE = 0.16  # in its darkest part
_LEAST_OUTLINE = 0.025  # round its rim

# Telling a plain fill from a doubtful mark
_LEAST_FILL = 0.3  # darkness on average
_FILL_SHARE = 0.68  # of the darkness of this student's other fills
_EVENNESS = 0.55  # darkness of its paler parts, as a share of its average
_STRIKE_SHARE = 0.2  # darkness of a line that sticks out, as a share of the bubble's average
_LEAST_LONG_STRIKE = 0.09  # darkness of a line that sticks far out, however dark the bubble
_STRAY_SHARE = 0.05  # of the diagonal gaps beside it that may have ink
_LEAST_CROSS = 0.05  # darkness of a cross that shows in all four of those gaps

# Telling that a box was written in, with as little as a minus sign in pencil
_BOX_REACH = 11  # pixels on each side of its centre
_LEAST_WRITING = 0.08  # darkness
_WRITTEN_SHARE = 0.025  # of the box

# Where each pixel of a patch lies, from its centre
_offsets = np.arange(-_PATCH_REACH, _PATCH_REACH + 1) / PIXELS_PER_POINT
_across, _down = np.meshgrid(_offsets, _offsets)
_distance = np.hypot(_across, _down)


class Mark(IntEnum):
    EMPTY = 0
    DOUBTFUL = 1
    FILLED = 2


class Seen(NamedTuple):
    """What was seen in one column of a field."""

    marks: list[Mark]
    has_other_ink: bool  # in its box, or round an empty bubble
    is_visible: bool


class _Inks(NamedTuple):
    """What is in and round every bubble of a sheet."""

    marks: NDArray[np.int_]
    has_ink_around: Mask  # only for those that are empty
    speckle: float  # how dark the darkest part of an empty bubble usually is


def judge(darkness: Grid, fields: Sequence[Field], radius: float) -> list[list[Seen]]:
    """What is seen in each column of each field, on a sheet that has been straightened."""
    centres = np.concatenate([_bubble_centres(darkness, field, radius) for field in fields])
    patches = _patches(darkness, centres)
    is_visible = _are_visible(patches, radius)
    inks = _inks(patches, radius)
    seen = []
    start = 0  # the index of the next column's first bubble
    for field in fields:
        field_end = start + sum(len(column.bubbles) for column in field.columns)
        is_marked = (inks.marks[start:field_end] != Mark.EMPTY).any()
        columns = []
        for column in field.columns:
            end = start + len(column.bubbles)
            # Ink beside a marked bubble is that mark's own overflow.
            has_other_ink = not is_marked and bool(inks.has_ink_around[start:end].any())
            if column.box:
                first = column.bubbles[0]
                drift = centres[start] - _pixels([(first.x, first.y)])
                if _is_written_in(darkness, _pixels([column.box]) + drift, inks.speckle):
                    has_other_ink = True
            marks = [Mark(mark) for mark in inks.marks[start:end]]
            columns.append(Seen(marks, has_other_ink, bool(is_visible[start:end].all())))
            start = end
        seen.append(columns)
    return seen


def _bubble_centres(darkness: Grid, field: Field, radius: float) -> Pixels:
    """Where a field's bubbles really are, column after column. Neighbours drift alike."""
    centres = _pixels([(one.x, one.y) for column in field.columns for one in column.bubbles])
    blocks = (centres - centres.min(axis=0)) // _BLOCK_SIDE
    for block in np.unique(blocks, axis=0):
        members = np.flatnonzero((blocks == block).all(axis=1))
        # About sixteen are enough. An odd step does not keep landing on the same few symbols.
        step = len(members) // 16
        if step % 2 == 0:
            step += 1
        centres[members] += _drift(darkness, centres[members[::step]], radius)
    return centres


def _drift(darkness: Grid, centres: Pixels, radius: float) -> Pixels:
    """The shift at which the printed circles stand out most from the paper beside them."""
    ring = _circle(radius)
    outside = _circle(radius + 1.7)
    inside = _circle(radius - 1.5)
    kernel = ring / ring.sum() - 0.6 * outside / outside.sum() - 0.4 * inside / inside.sum()
    # The lighter bubbles are the empty ones, whose circles no student has drawn over.
    patches = _patches(darkness, centres, _PATCH_REACH + _MOST_DRIFT)
    typical = np.sort(patches, axis=0)[(len(centres) - 1) // 3]
    windows = np.lib.stride_tricks.sliding_window_view(typical, ring.shape)
    fit = np.einsum("abij,ij->ab", windows, kernel.astype(np.float32))
    down, across = np.unravel_index(fit.argmax(), fit.shape)
    return np.array([across - _MOST_DRIFT, down - _MOST_DRIFT])


def _are_visible(patches: Grid, radius: float) -> Mask:
    """Where the printed circle, or ink over it, is found. A sheet that lacks many is refused."""
    ring = patches[:, _circle(radius)].mean(axis=1)
    inside = patches[:, _circle(radius - 1.5)].mean(axis=1)
    has_clear_centre = patches[:, _distance < 2.2].mean(axis=1) < 0.15
    contrast = ring - inside
    usual_contrast = np.quantile(contrast, 0.75)
    if usual_contrast < _LEAST_RING or np.quantile(inside, 0.25) > _MOST_BLUR * np.median(ring):
        raise UnreadableError("it is too blurred or pale to read safely; scan it again")
    if (has_clear_centre & (contrast < usual_contrast / 2)).mean() > _MOST_MISSING:
        raise UnreadableError("many of its bubbles cannot be found; flatten it, and avoid glare")
    is_found = np.where(has_clear_centre, contrast > usual_contrast / 10, ring > _LEAST_RING)
    return np.asarray(is_found)


def _inks(patches: Grid, radius: float) -> _Inks:
    """Each bubble's mark. One that is neither empty nor plainly filled is doubtful."""
    inside = np.sort(patches[:, _interior(radius)], axis=1)
    average = inside.mean(axis=1)
    darkest = inside[:, -inside.shape[1] // 12 :].mean(axis=1)

    # Most bubbles are empty, even on a short sheet of MSQs, so the lower quarter shows the paper.
    paper = np.quantile(average, 0.25)
    speckle = float(np.quantile(darkest, 0.25))
    least_trace = np.clip(6 * (paper - np.quantile(average, 0.05)), _LEAST_TRACE, 0.1)
    is_empty = (average - paper < least_trace) & (darkest - speckle < _LEAST_STROKE)
    if is_empty.any():
        is_empty[np.flatnonzero(is_empty)] = ~_are_outlined(patches[is_empty], radius)

    fills = average[average > _LEAST_FILL]
    usual_fill = np.quantile(fills, 0.7) if len(fills) else 1
    is_filled = average > max(_LEAST_FILL, _FILL_SHARE * usual_fill)
    dark = np.flatnonzero(is_filled)
    is_even = _paler_parts(patches[dark], radius) > _EVENNESS * average[dark]
    is_filled[dark] = is_even & ~_are_struck(patches[dark], radius, average[dark])
    is_filled[dark] &= ~_are_lightly_crossed(patches[dark], radius, speckle + _LEAST_CROSS)

    is_crossed = _are_crossed(patches, radius, speckle + 0.45 * min(usual_fill, 0.6))
    is_circled = _are_circled(patches, radius, speckle + 0.25)
    marks = np.where(is_filled & ~is_crossed, Mark.FILLED, Mark.DOUBTFUL)
    marks[is_empty] = Mark.EMPTY
    return _Inks(marks, is_empty & (is_crossed | is_circled), speckle)


def _are_outlined(patches: Grid, radius: float) -> Mask:
    """Which have more ink than the printed circle, most of the way round.

    The bubble was circled, or a black-and-white scan has kept only the rim of a pale mark. A
    neighbour's ink is on one side only.
    """
    rim = np.median(_sectors(patches, radius - 1.7, radius + 3.2, 12), axis=1)
    least, usual = np.quantile(rim, (0.1, 0.5))
    return np.asarray(rim - usual > max(_LEAST_OUTLINE, 3 * (usual - least)))


def _are_struck(patches: Grid, radius: float, average: Grid) -> Mask:
    """Which have a line through them.

    A line sticks out at both ends with paper beside it, which a generous fill does not. One that
    barely sticks out must be dark to be told from the fill's own edge. A long one may be faint.
    """
    near = _strike_darkness(_sectors(patches, radius + 1.2, radius + 2.4, 32), beside=4)
    far = _strike_darkness(_sectors(patches, radius + 1.8, radius + 3.6, 32), beside=3)
    return np.asarray((near > _STRIKE_SHARE * average) | (far > _LEAST_LONG_STRIKE))


def _strike_darkness(sectors: Grid, beside: int) -> Grid:
    """By how much two opposite sectors are darker than the sectors `beside` places from them."""
    neighbours = np.maximum(np.roll(sectors, beside, axis=1), np.roll(sectors, -beside, axis=1))
    spike = sectors - neighbours
    opposite = np.max([np.roll(spike, turn, axis=1) for turn in range(14, 19)], axis=0)
    return np.asarray(np.minimum(spike, opposite).max(axis=1))


def _are_crossed(patches: Grid, radius: float, least_ink: float) -> Mask:
    """Which have ink in the gaps on their diagonals."""
    return np.asarray((patches[:, _gaps(radius)] > least_ink).mean(axis=1) > _STRAY_SHARE)


def _are_lightly_crossed(patches: Grid, radius: float, least_ink: float) -> Mask:
    """Which have ink in all four gaps. It may be faint, since no fill spills into them all."""
    left, top = _across < 0, _down < 0
    corners = [left & top, left & ~top, ~left & top, ~left & ~top]
    darkest = [np.quantile(patches[:, _gaps(radius) & corner], 0.9, axis=1) for corner in corners]
    return np.asarray(np.min(darkest, axis=0) > least_ink)


def _are_circled(patches: Grid, radius: float, least_ink: float) -> Mask:
    """Which have ink on over a quarter of a ring just outside them."""
    ring = abs(_distance - radius - 2.1) < 0.7
    return np.asarray((patches[:, ring] > least_ink).mean(axis=1) > 0.25)


def _paler_parts(patches: Grid, radius: float) -> Grid:
    """How dark each bubble's paler parts are, smoothed so that a copier's dithering is no gap."""
    rows, columns = np.nonzero(_interior(radius))
    near = [patches[:, rows + down, columns + across] for down in (0, 1) for across in (0, 1)]
    return np.asarray(np.quantile(np.mean(near, axis=0), 0.2, axis=1))


def _is_written_in(darkness: Grid, box: Pixels, speckle: float) -> bool:
    """Whether a box has writing. Smoothing keeps a thin stroke, and loses the dots of dithering."""
    (patch,) = _patches(darkness, box, _BOX_REACH)
    rows = patch[:-2] + patch[1:-1] + patch[2:]
    smooth = (rows[:, :-2] + rows[:, 1:-1] + rows[:, 2:]) / 9
    return bool((smooth > speckle + _LEAST_WRITING).mean() > _WRITTEN_SHARE)


def _pixels(points: Sequence[Point]) -> Pixels:
    return np.asarray(np.array(points) * PIXELS_PER_POINT, int)


def _patches(darkness: Grid, centres: Pixels, reach: int = _PATCH_REACH) -> Grid:
    """The square round each centre, with the page's edge repeated where it runs out."""
    height, width = darkness.shape
    steps = np.arange(-reach, reach + 1)
    rows = np.clip(centres[:, 1, None, None] + steps[:, None], 0, height - 1)
    columns = np.clip(centres[:, 0, None, None] + steps, 0, width - 1)
    return np.asarray(darkness[rows, columns])


def _circle(radius: float) -> Mask:
    """The pixels of a patch that a thin circle covers."""
    return np.asarray(abs(_distance - radius) < 0.45)


def _interior(radius: float) -> Mask:
    """The pixels of a patch that are well inside the printed circle."""
    return np.asarray(_distance < radius - 1.6)


def _gaps(radius: float) -> Mask:
    """The pixels of a patch on the bubble's diagonals, where no circle or label is printed."""
    nearer_axis = np.minimum(abs(_across), abs(_down))
    farther_axis = np.maximum(abs(_across), abs(_down))
    is_outside = (_distance > radius + 2.3) & (_distance < 9.5)
    return np.asarray(is_outside & (nearer_axis > 3.4) & (farther_axis < 7.6))


def _sectors(patches: Grid, inner: float, outer: float, count: int) -> Grid:
    """The mean darkness between two radii, in each of `count` directions."""
    within = (_distance > inner) & (_distance < outer)
    direction = (np.arctan2(_down, _across)[within] / (2 * np.pi) * count).round() % count
    weights = (direction == np.arange(count)[:, None]) / _distance[within]
    weights /= weights.sum(axis=1, keepdims=True)
    return np.asarray(np.einsum("bp,sp->bs", patches[:, within], weights.astype(np.float32)))
