"""The pages of PDFs and pictures, as grey images of a workable size."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import pypdfium2
from PIL import Image

from qgen import limits
from qgen.errors import InputError

_FORMATS = ("JPEG", "PNG", "TIFF", "BMP", "WEBP")
_LONG_SIDE = 2400  # pixels: about 200 dpi, which is all that a bubble needs


class UnreadableError(Exception):
    """One page or file cannot be used. The rest go on."""


class Page(NamedTuple):
    path: Path
    number: int  # from 1

    def __str__(self) -> str:
        return f"{self.path.name}, page {self.number}"


@contextmanager
def _opened(path: Path) -> Iterator[Image.Image | pypdfium2.PdfDocument]:
    try:
        with path.open("rb") as file, warnings.catch_warnings(action="ignore"):
            is_pdf = b"%PDF" in file.read(1024)
            file.seek(0)
            with (
                pypdfium2.PdfDocument(file) if is_pdf else Image.open(file, formats=_FORMATS) as one
            ):
                yield one
    except UnreadableError:
        raise
    except Image.DecompressionBombError:
        raise _too_large() from None
    except Exception as error:  # decoders fail in many ways
        raise UnreadableError("it cannot be read as a PDF, TIFF, JPEG or PNG") from error


def _too_large() -> UnreadableError:
    return UnreadableError(f"it has over {limits.SCAN_PIXELS:,} pixels; scan it at 300 dpi")


def pages_of(path: Path) -> list[Page]:
    if not path.is_file():
        raise InputError(f"{path} is not a file. Check the name and the folder.")
    with _opened(path) as document:
        if isinstance(document, Image.Image):
            # A phone's JPEG may carry a depth map as a second frame.
            count = getattr(document, "n_frames", 1) if document.format == "TIFF" else 1
        else:
            count = len(document)
    if count > limits.SCAN_PAGES:
        raise InputError(f"{path} has over {limits.SCAN_PAGES:,} pages. Split it.")
    return [Page(path, number) for number in range(1, count + 1)]


def load(page: Page) -> Image.Image:
    """Sizes are checked before anything is decoded."""
    with _opened(page.path) as document:
        if not isinstance(document, Image.Image):
            return _rendered(document[page.number - 1])
        if page.number > 1:
            document.seek(page.number - 1)
        if document.width * document.height > limits.SCAN_PIXELS:
            raise _too_large()
        width, height = (side * _LONG_SIDE // max(document.size) for side in document.size)
        document.draft("L", (width or 1, height or 1))
        grey = _grey(document)
        return grey.reduce(max(1, max(grey.size) // (_LONG_SIDE * 3 // 4 + 1)))


def _grey(image: Image.Image) -> Image.Image:
    if image.mode.startswith("I"):
        return image.convert("I").point(lambda level: level / 256).convert("L")
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return image.convert("L")


def _rendered(page: pypdfium2.PdfPage) -> Image.Image:
    for picture in page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE]):
        width, height = picture.get_px_size()
        if width * height > limits.SCAN_PIXELS:
            raise _too_large()
    bitmap = page.render(scale=_LONG_SIDE / max(page.get_size()), grayscale=True)
    image: Image.Image = bitmap.to_pil().convert("L").copy()
    return image
