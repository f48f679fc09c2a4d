"""Opening zip files and workbooks. Imported late, since a plain CSV needs none of it."""

import io
import struct
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from xml.etree.ElementTree import ParseError
from xml.parsers.expat import ExpatError
from zipfile import BadZipFile, ZipFile

from qgen.errors import InputError
from qgen.tables import ods, xls, xlsx
from qgen.tables.excel import read_excel
from qgen.tables.table import Allowance, Table

_TABLE_SUFFIXES = (".csv", ".tsv", ".txt", ".json", ".xlsx", ".xlsm", ".xls", ".ods", ".zip")
_ENCRYPTED_FLAG = 1
_DAMAGE = (
    BadZipFile,
    EOFError,
    ExpatError,
    LookupError,
    NotImplementedError,
    OSError,
    OverflowError,
    ParseError,
    ValueError,
    struct.error,
    zlib.error,
)


@contextmanager
def reporting_damage(name: str) -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        raise InputError(
            f"{name} is damaged, or in a form that cannot be read. "
            "Download it again, or open it and save it as CSV."
        ) from error


def open_zip(data: bytes, name: str, allowance: Allowance) -> ZipFile:
    archive = ZipFile(io.BytesIO(data))
    members = archive.infolist()
    if any(member.flag_bits & _ENCRYPTED_FLAG for member in members):
        raise InputError(f"{name} has a password. Unzip it first.")
    allowance.claim_unzipped(name, sum(member.file_size for member in members))
    # This also proves the declared sizes, on which the limit relies.
    if damaged := archive.testzip():
        raise BadZipFile(damaged)
    return archive


def read_xls(data: bytes, name: str, allowance: Allowance) -> list[Table]:
    return read_excel(data, name, xls.survey_xls(data, name), allowance)


def read_zipped_workbook(
    archive: ZipFile, data: bytes, name: str, allowance: Allowance
) -> list[Table] | None:
    """The sheets of an XLSX or ODS file; None for any other zip file."""
    parts = archive.namelist()
    if xlsx.WORKBOOK_PART in parts:
        return read_excel(data, name, xlsx.survey_xlsx(archive, name), allowance)
    if "mimetype" in parts and archive.read("mimetype").startswith(ods.MEDIA_TYPE):
        return ods.read_ods(archive, name, allowance)
    return None


def table_members(archive: ZipFile, name: str) -> tuple[list[tuple[str, bytes]], list[str]]:
    """The name and content of each member that may be a table, and a notice for each other."""
    members, notices = [], []
    for member in archive.infolist():
        is_clutter = member.filename.rpartition("/")[2].startswith((".", "~$"))
        if member.is_dir() or is_clutter:
            continue
        if member.filename.lower().endswith(_TABLE_SUFFIXES):
            members.append((member.filename, archive.read(member)))
        else:
            notices.append(f"{name}, {member.filename} is not a table and was left out.")
    if not members:
        raise InputError(f"{name} holds no table. Save the sheet as CSV, XLSX, XLS or ODS.")
    return members, notices
