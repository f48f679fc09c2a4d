"""The answer files that an exam remembers, with their flags and a copy of each."""

import json
import os
import re
import shutil
from collections.abc import Mapping
from hashlib import sha256
from pathlib import Path
from typing import Any, NamedTuple

from qgen import limits
from qgen.errors import InputError
from qgen.exam.roster import RosterOptions
from qgen.grading.intake import Rules, Sitting
from qgen.grading.reading import ReadOptions
from qgen.grading.reading.files import READABLE_SUFFIXES
from qgen.grading.snapshot import rules_from, rules_json
from qgen.storage.reading import is_hidden, read_bytes, read_text
from qgen.storage.writing import exists_after_recovery, staged

COPIES, INDEX = "answer-copies", "files.json"
_FORMAT = 1
_COPY_NAME = re.compile(r"[0-9a-f]{12}")

Content = Mapping[str, bytes]  # a file, or a folder's files, by path from its parent


class Source(NamedTuple):
    """A file or folder that the teacher named."""

    path: Path  # where the original is, or last was
    copy: str = ""  # a digest of its content, which names the folder of its copy
    earlier_copy: str = ""  # likewise, from before it last changed


class KnownFile(NamedTuple):
    source: Source
    options: ReadOptions = ReadOptions()
    sitting: Sitting = Sitting()
    is_used: bool = True  # by the last run


class KnownRoster(NamedTuple):
    source: Source
    options: RosterOptions = RosterOptions()


class Memory(NamedTuple):
    files: tuple[KnownFile, ...] = ()
    roster: KnownRoster | None = None
    rules: Rules = Rules()
    folder: Path = Path()  # that holds the copies

    def copy_of(self, source: Source) -> Path:
        return self.folder / source.copy / source.path.name


def read_content(path: Path) -> Content:
    """All that grading may read there. A pipe can be read only once, so nothing is kept of it."""
    if path.is_file():
        return {path.name: read_bytes(path, limits.TABLE_BYTES)}
    if not path.is_dir():
        return {}
    content, size = {}, 0
    for file in sorted(path.iterdir()):
        if file.is_file() and file.suffix.lower() in READABLE_SUFFIXES and not is_hidden(file.name):
            data = content[f"{path.name}/{file.name}"] = read_bytes(file, limits.TABLE_BYTES)
            size += len(data)
            if size > limits.TABLE_BYTES:
                raise InputError(
                    f"{path} has more than {limits.TABLE_BYTES:,} bytes of answer files. "
                    "Name the files that you mean."
                )
    return content


def content_digest(content: Content) -> str:
    if not content:
        return ""
    digest = sha256()
    for name, data in content.items():
        digest.update(os.fsencode(name) + b"\0" + sha256(data).digest())
    return digest.hexdigest()[:12]


def load_memory(home: Path, results: Path) -> Memory:
    """What the exam remembers.

    From the exam's folder, or from the results if that was read-only at the last run.
    """
    places = [folder / COPIES / INDEX for folder in (home, results)]
    indexes = [path for path in places if exists_after_recovery(path)]
    if not indexes:
        return Memory(folder=home / COPIES)
    path = max(indexes, key=lambda index: index.stat().st_mtime_ns)
    try:
        data = json.loads(read_text(path, limits.RECORD_BYTES))
        if data["format"] != _FORMAT:
            raise ValueError("its format is not known")
        files = [
            KnownFile(
                _source(file, home),
                ReadOptions(**file["options"]),
                Sitting(**file["sitting"]),
                file["is_used"],
            )
            for file in data["files"]
        ]
        roster = data["roster"]
        if roster:
            roster = KnownRoster(_source(roster, home), RosterOptions(**roster["options"]))
        return Memory(tuple(files), roster, rules_from(data["rules"]), path.parent)
    except (ArithmeticError, LookupError, RecursionError, TypeError, ValueError):
        raise InputError(
            f"{path} is damaged. Delete it, and name the answer files again. Their copies are in "
            "the folders beside it."
        ) from None


def _source(data: dict[str, Any], home: Path) -> Source:
    """A source from its stored form.

    A file that moved along with the exam is found in its new place.
    """
    beside, path = (home / data["from_exam"]).resolve(), Path(data["path"])
    copies = [data["copy"], data["earlier_copy"]]
    if not all(_COPY_NAME.fullmatch(name) for name in copies if name):
        raise ValueError("a copy is outside its folder")
    return Source(beside if beside.exists() else path, *copies)


def save_memory(keeper: Path, home: Path, memory: Memory, contents: Mapping[str, Content]) -> None:
    """Write it into the folder `keeper`. `contents` has what was just read, by its digest."""
    folder = keeper / COPIES
    sources = [one.source for one in (*memory.files, memory.roster) if one]
    wanted = {name for one in sources for name in (one.copy, one.earlier_copy) if name}
    index = {
        "format": _FORMAT,
        "files": [_file_json(file, home) for file in memory.files],
        "roster": _roster_json(memory.roster, home) if memory.roster else None,
        "rules": rules_json(memory.rules),
    }
    with staged(folder, last=INDEX) as stage:
        for name in sorted(wanted):
            if any(folder.glob(f"{name}/*")):  # a killed run may have left its folder empty
                continue
            content = contents[name] if name in contents else _kept_content(memory.folder / name)
            for file, data in content.items():
                stage.write(f"{name}/{file}", data)
        stage.write(INDEX, json.dumps(index, indent=1).encode())
    for copy in folder.iterdir():
        if _COPY_NAME.fullmatch(copy.name) and copy.name not in wanted:
            shutil.rmtree(copy, ignore_errors=True)


def _kept_content(copy: Path) -> Content:
    """What a copy holds. Copying its folder instead would make the new one read-only too."""
    files = (path for path in copy.rglob("*") if path.is_file())
    return {
        path.relative_to(copy).as_posix(): read_bytes(path, limits.TABLE_BYTES) for path in files
    }


def _file_json(file: KnownFile, home: Path) -> dict[str, object]:
    return _source_json(file.source, home) | {
        "options": file.options._asdict(),
        "sitting": file.sitting._asdict(),
        "is_used": file.is_used,
    }


def _roster_json(roster: KnownRoster, home: Path) -> dict[str, object]:
    return _source_json(roster.source, home) | {"options": roster.options._asdict()}


def _source_json(source: Source, home: Path) -> dict[str, object]:
    try:
        from_exam = Path(os.path.relpath(source.path, home.resolve())).as_posix()
    except ValueError:  # on another drive
        from_exam = str(source.path)
    return source._asdict() | {"path": str(source.path), "from_exam": from_exam}
