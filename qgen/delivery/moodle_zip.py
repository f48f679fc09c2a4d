"""The zip for a Moodle assignment's "Upload multiple feedback files in a zip"."""

import re
import unicodedata
from collections.abc import Iterable
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from qgen.delivery.model import Parcel

# Moodle replaces a student's file that has the same name, so this must not change with a regrade.
_FILE = "feedback.pdf"
_LONGEST_NAME = 60  # characters
_READABLE = 0o644 << 16  # a zip entry's permissions


def write_zip(parcels: Iterable[Parcel], target: Path) -> None:
    """Write the zip.

    The same parcels always give the same bytes, since no entry has today's date.
    """
    with ZipFile(target, "w") as archive:
        for parcel in parcels:
            entry = ZipInfo(_entry_name(parcel))
            entry.external_attr = _READABLE
            archive.writestr(entry, parcel.file.read_bytes(), ZIP_DEFLATED)


def _entry_name(parcel: Parcel) -> str:
    """A parcel's name in the zip.

    Moodle takes what follows the first underscore for the participant, and ignores the name.
    """
    name_and_roll = f"{parcel.student.name} {parcel.student.roll}"
    letters = unicodedata.normalize("NFKD", name_and_roll).encode("ascii", "ignore").decode()
    label = " ".join(re.findall("[A-Za-z0-9]+", letters))[:_LONGEST_NAME] or "Student"
    return f"{label}_{parcel.destination}_assignsubmission_file_{_FILE}"
