"""Finds a sheet by its corner codes, and straightens it into a map of how dark each point is."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import zxingcpp
from numpy.typing import NDArray
from PIL import Image, ImageFilter

from qgen.exam.sheet import Stamp, read_stamp
from qgen.scan.pages import UnreadableError
from qgen.settings import Table

PIXELS_PER_POINT = 2.5
Grid = NDArray[np.float32]
_QR = zxingcpp.barcode_formats_from_str("QRCode")
_LEAST_CORNERS = 3
_WORST_FIT = 3  # points
_COARSE = 8  # pixels to one of the paper's brightness map


class Found(NamedTuple):
    stamp: Stamp  # of any corner
    corners: dict[int, list[tuple[int, int]]]  # each code's outline, clockwise from its top left

    @property
    def is_mirrored(self) -> bool:
        """A mirrored code is decoded with its axes swapped, which shows in where another lies."""
        if len(self.corners) < 2:
            return False
        first, second = sorted(self.corners)[:2]
        origin, right, _, low = np.array(self.corners[first])
        offset = self.corners[second][0] - origin
        across, down = abs(offset @ (right - origin)), abs(offset @ (low - origin))
        # The page is taller than it is wide, so only a code in the same row lies more across.
        return bool(across > down) != (first // 2 == second // 2)


class Straight(NamedTuple):
    picture: Image.Image
    darkness: Grid  # 0 is the paper, however it is lit, and 1 is black


def _paper_brightness(image: Image.Image) -> Image.Image:
    """Closing removes anything smaller than a few bubbles, yet keeps a shadow's edge in place."""
    small = np.asarray(image.reduce(_COARSE))
    for pick in (np.maximum, np.minimum):
        for axis in (0, 1):
            edged = np.pad(small, [(4 * (axis == side),) * 2 for side in (0, 1)], mode="edge")
            length = small.shape[axis]
            small = pick.reduce([edged.take(range(at, at + length), axis) for at in range(9)])
    return Image.fromarray(small).resize(image.size, Image.Resampling.BILINEAR)


def _darkness(image: Image.Image) -> Grid:
    paper = np.maximum(np.asarray(_paper_brightness(image), np.float32), 1)
    return np.asarray(1 - np.asarray(image, np.float32) / paper, np.float32)


def is_blank(image: Image.Image) -> bool:
    dark = _darkness(image.reduce(2))
    rows, columns = (side // 20 for side in dark.shape)  # a scanner's edges are often dirty
    return bool((dark[rows:-rows, columns:-columns] > 0.15).mean() < 0.0002)


def _attempts(image: Image.Image) -> Iterator[tuple[Image.Image, float]]:
    yield image, 1
    yield image.filter(ImageFilter.GaussianBlur(1)), 1
    larger = image.resize((image.width * 3 // 2, image.height * 3 // 2), Image.Resampling.BICUBIC)
    yield larger.filter(ImageFilter.UnsharpMask(3, 120, 0)), 1.5


def find_sheet(image: Image.Image) -> Found | None:
    corners, stamps = {}, set()
    for attempt, scale in _attempts(image):
        codes = zxingcpp.read_barcodes(attempt, formats=_QR, try_rotate=False)
        for code in codes:
            if (stamp := read_stamp(code.text)) and stamp.corner not in corners:
                at = code.position
                outline = (at.top_left, at.top_right, at.bottom_right, at.bottom_left)
                corners[stamp.corner] = [(round(p.x / scale), round(p.y / scale)) for p in outline]
            stamps |= {stamp._replace(corner=0)} if stamp else set()
        if len(corners) == 4:
            break
    if len(stamps) > 1:
        raise UnreadableError("it shows more than one sheet; photograph one at a time")
    return Found(stamps.pop(), corners) if stamps else None


def straighten(image: Image.Image, found: Found, geometry: Table) -> Straight:
    if len(found.corners) < _LEAST_CORNERS:
        raise UnreadableError(f"only {len(found.corners)} of its corner codes can be read")
    side = geometry["code_size"]
    square = np.array([(0, 0), (side, 0), (side, side), (0, side)])
    printed = np.concatenate([square + geometry["codes"][corner] for corner in found.corners])
    seen = np.concatenate(list(found.corners.values())).astype(float)
    (x, y), (u, v) = (printed * PIXELS_PER_POINT).T, seen.T
    one, none = np.ones_like(x), np.zeros_like(x)
    equations = np.concatenate(
        [
            np.stack([x, y, one, none, none, none, -u * x, -u * y], axis=1),
            np.stack([none, none, none, x, y, one, -v * x, -v * y], axis=1),
        ]
    )
    mapping = np.linalg.lstsq(equations, np.concatenate([u, v]), rcond=None)[0]
    pixels_per_point = np.linalg.norm(seen[1] - seen[0]) / side
    if np.abs(equations @ mapping - np.concatenate([u, v])).max() > _WORST_FIT * pixels_per_point:
        raise UnreadableError("it is too bent or crumpled to read; flatten it")
    width, height = (round(length * PIXELS_PER_POINT) for length in geometry["page"])
    picture = image.transform(
        (width, height),
        Image.Transform.PERSPECTIVE,
        mapping.tolist(),
        Image.Resampling.BILINEAR,
        fillcolor=255,
    )
    return Straight(picture, _darkness(picture))
