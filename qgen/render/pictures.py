"""Paints shapes as SVG or PNG."""

from collections.abc import Iterator
from functools import cache, lru_cache
from io import BytesIO
from itertools import groupby, pairwise
from math import ceil, floor, hypot
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, tostring

from PIL import Image, ImageColor, ImageDraw, ImageFont

from qgen.errors import InputError
from qgen.figures.shapes import (
    DASH,
    DASH_GAP,
    INK,
    PAPER,
    Circle,
    Contour,
    Drawing,
    Outline,
    Pen,
    Picture,
    Point,
    Silhouette,
    SimpleShape,
    Text,
    flattened,
)
from qgen.fonts import BOLD, ITALIC, SANS, SANS_BOLD, Typefaces

_OVERSAMPLING = 2  # Pillow does not smooth lines, so they are drawn large and reduced
_GREY_PALETTE = bytes(grey for grey in range(256) for _ in "RGB")
_MOST_PIXELS = 30_000_000
_SANS_FAMILY = "'DejaVu Sans Condensed','DejaVu Sans',Verdana,sans-serif"
_pixel_value = cache(ImageColor.getcolor)


def svg_text(drawing: Drawing, description: str, faces: Typefaces) -> str:
    """The drawing as SVG, with `description` for those who cannot see it.

    It is for figures, so images and formulas are left out.
    """
    width, height = f"{drawing.width:.1f}", f"{drawing.height:.1f}"
    svg = Element(
        "svg",
        {"xmlns": "http://www.w3.org/2000/svg", "viewBox": f"0 0 {width} {height}", "role": "img"},
        width=f"{width}pt",
        height=f"{height}pt",
        style=f"font-family:{_SANS_FAMILY};stroke-linejoin:round;text-anchor:middle",
    )
    SubElement(svg, "title").text = description
    SubElement(svg, "rect", width=width, height=height, fill=PAPER)
    # Shapes that look alike and follow one another share a group, which halves the size.
    for style, alike in groupby(flattened(drawing), key=_svg_style):
        group = SubElement(svg, "g", style)
        for shape in alike:
            _add_svg_shape(group, shape, faces)
    return tostring(svg, encoding="unicode")


def _add_svg_shape(group: Element, shape: SimpleShape, faces: Typefaces) -> None:
    if isinstance(shape, Text):
        # Centred, so that a label stays in its box whichever font the viewer has.
        middle = shape.x + faces.width(shape.text, shape.style, shape.size) / 2
        label = SubElement(group, "text", x=_svg_number(middle), y=_svg_number(shape.y))
        label.text = shape.text
    elif isinstance(shape, Outline):
        points = " ".join(f"{_svg_number(x)},{_svg_number(y)}" for x, y in shape.points)
        SubElement(group, "path", d=f"M{points}z" if shape.fill else f"M{points}")
    elif isinstance(shape, Circle):
        x, y, radius = map(_svg_number, (shape.x, shape.y, shape.radius))
        SubElement(group, "circle", cx=x, cy=y, r=radius)


def _svg_number(length: float) -> str:
    return f"{length:.1f}".removesuffix(".0")


def _svg_style(shape: SimpleShape) -> dict[str, str]:
    """The attributes that say how a shape is painted."""
    if isinstance(shape, Picture | Silhouette):
        return {}
    if not isinstance(shape, Text):
        return {"fill": shape.fill or "none", **svg_stroke(shape.pen)}
    style = {"font-size": f"{shape.size:g}"}
    if shape.colour != INK:
        style["fill"] = shape.colour
    if shape.style in (BOLD, SANS_BOLD):
        style["font-weight"] = "bold"
    if shape.style == ITALIC:
        style["font-style"] = "italic"
    if shape.style not in (SANS, SANS_BOLD):
        style["font-family"] = "serif"
    return style


def svg_stroke(pen: Pen | None) -> dict[str, str]:
    if pen is None:
        return {}
    stroke = {"stroke": pen.colour, "stroke-width": f"{pen.width:g}"}
    if pen.dashed:
        stroke["stroke-dasharray"] = f"{DASH} {DASH_GAP}"
    return stroke


def png_bytes(drawing: Drawing, faces: Typefaces, pixels_per_point: float = 3) -> bytes:
    """The drawing as a PNG. A very large one gets fewer pixels than were asked for."""
    affordable = (_MOST_PIXELS / (drawing.width * drawing.height)) ** 0.5
    if affordable < 1.2:
        raise InputError("The figure is too large for a PNG. Ask for an SVG or a PDF.")
    scale = min(pixels_per_point, affordable) * _OVERSAMPLING
    shapes = list(flattened(drawing))
    # Only a teacher's own picture brings colour, and grey is smaller and quicker.
    mode = "RGB" if any(isinstance(shape, Picture) for shape in shapes) else "L"
    image = Image.new(mode, (round(drawing.width * scale), round(drawing.height * scale)), PAPER)
    draw = ImageDraw.Draw(image)
    for shape in shapes:
        if isinstance(shape, Text):
            _draw_text(draw, shape, scale, faces)
        elif isinstance(shape, Outline):
            _draw_outline(draw, shape, scale)
        elif isinstance(shape, Circle):
            _draw_circle(draw, shape, scale)
        elif isinstance(shape, Silhouette):
            _draw_silhouette(draw, shape, scale)
        else:
            _draw_picture(image, shape, scale)
    output = BytesIO()
    dpi = 72 * scale / _OVERSAMPLING
    image = image.reduce(_OVERSAMPLING)
    if mode == "L":
        # With a palette Pillow tries no row filters, which are slow.
        image.putpalette(_GREY_PALETTE)
    image.save(output, "PNG", dpi=(dpi, dpi), compress_level=3)
    return output.getvalue()


def _draw_text(draw: ImageDraw.ImageDraw, shape: Text, scale: float, faces: Typefaces) -> None:
    x = shape.x
    for run in faces.runs(shape.text, shape.style):
        stencil, left, top = _stencil(run.path, shape.size * scale, run.text)
        corner = (round(x * scale) + left, round(shape.y * scale) + top)
        draw.bitmap(corner, stencil, _pixel_value(shape.colour, draw.mode))
        x += run.width * shape.size


def _draw_circle(draw: ImageDraw.ImageDraw, shape: Circle, scale: float) -> None:
    x, y, radius, pen, fill = shape
    box = [edge * scale for edge in (x - radius, y - radius, x + radius, y + radius)]
    draw.ellipse(box, fill, pen.colour, round(pen.width * scale))


def _draw_silhouette(draw: ImageDraw.ImageDraw, shape: Silhouette, scale: float) -> None:
    """The largest contour is ink, and so is every other that runs the same way."""
    polygons = [_polygon(contour, shape.scale * scale) for contour in shape.contours]
    polygons.sort(key=lambda polygon: -abs(_signed_area(polygon)))
    xs, ys = zip(*[point for polygon in polygons for point in polygon], strict=True)
    left, top = floor(min(xs)), floor(min(ys))
    stencil = Image.new("L", (ceil(max(xs)) - left + 1, ceil(max(ys)) - top + 1))
    for polygon in polygons:
        is_ink = _signed_area(polygon) * _signed_area(polygons[0]) > 0
        points = [(x - left, y - top) for x, y in polygon]
        ImageDraw.Draw(stencil).polygon(points, 255 if is_ink else 0, outline=255)
    corner = (round(shape.x * scale) + left, round(shape.y * scale) + top)
    draw.bitmap(corner, stencil, _pixel_value(shape.colour, draw.mode))


def _polygon(contour: Contour, scale: float) -> list[Point]:
    """The contour with each curve as a few straight lines."""
    points: list[Point] = []
    for *controls, (end_x, end_y) in contour:
        for control_x, control_y in controls:
            start_x, start_y = points[-1]
            for share in (0.25, 0.5, 0.75):
                first, middle, last = (1 - share) ** 2, 2 * share * (1 - share), share**2
                x = first * start_x + middle * control_x + last * end_x
                points.append((x, first * start_y + middle * control_y + last * end_y))
        points.append((end_x, end_y))
    return [(x * scale, y * scale) for x, y in points]


def _signed_area(polygon: list[Point]) -> float:
    return sum([x0 * y1 - x1 * y0 for (x0, y0), (x1, y1) in pairwise([*polygon, polygon[0]])]) / 2


def _draw_picture(image: Image.Image, shape: Picture, scale: float) -> None:
    size = (max(1, round(shape.width * scale)), max(1, round(shape.height * scale)))
    with Image.open(shape.path) as source:
        picture = source.convert("RGBA").resize(size, Image.Resampling.LANCZOS)
    image.paste(picture, (round(shape.x * scale), round(shape.y * scale)), picture)


@lru_cache(maxsize=512)
def _stencil(path: Path, size: float, text: str) -> tuple[Image.Image, int, int]:
    """The text's ink, and its offset from the start of the baseline. Labels recur often."""
    font = _font(path, size)
    left, top, right, bottom = map(int, font.getbbox(text, anchor="ls"))
    stencil = Image.new("L", (right - left, bottom - top))
    ImageDraw.Draw(stencil).text((-left, -top), text, 255, font, anchor="ls")
    return stencil, left, top


@cache
def _font(path: Path, size: float) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(BytesIO(path.read_bytes()), size)


def _draw_outline(draw: ImageDraw.ImageDraw, shape: Outline, scale: float) -> None:
    points = [(x * scale, y * scale) for x, y in shape.points]
    if shape.fill:
        draw.polygon(points, _pixel_value(shape.fill, draw.mode))
        points += points[:2]  # closes the line, and rounds its first corner too
    if shape.pen:
        ink, width = _pixel_value(shape.pen.colour, draw.mode), round(shape.pen.width * scale)
        strokes = _dashes(points, scale) if shape.pen.dashed else [points]
        for stroke in strokes:
            draw.line(stroke, ink, width, joint="curve")


def _dashes(points: list[Point], scale: float) -> Iterator[list[Point]]:
    """The two ends of each dash along a line."""
    for (x0, y0), (x1, y1) in pairwise(points):
        length, start = hypot(x1 - x0, y1 - y0), 0.0
        while start < length:
            shares = (start / length, min(1, (start + DASH * scale) / length))
            yield [(x0 + (x1 - x0) * share, y0 + (y1 - y0) * share) for share in shares]
            start += (DASH + DASH_GAP) * scale
