"""Files are written aside, and put in place only when every one of them is complete."""

import os
import shutil
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from qgen.errors import InputError
from qgen.files import write_error


class Stage:
    def __init__(self, folder: Path, scratch: Path) -> None:
        self.folder = folder
        self.new, self.old, self.work = scratch / "new", scratch / "old", scratch / "work"

    def path(self, name: str) -> Path:
        (self.new / name).parent.mkdir(parents=True, exist_ok=True)
        return self.new / name

    def write(self, name: str, data: bytes | Iterable[bytes]) -> None:
        with self.path(name).open("wb") as file:
            file.writelines([data] if isinstance(data, bytes) else data)

    def publish(self, stale: Sequence[str], last: str) -> None:
        """`last` leaves first and arrives last, so it never vouches for a mixture of files."""
        fresh = [path.relative_to(self.new) for path in self.new.rglob("*") if path.is_file()]
        outdated = {
            path.relative_to(self.folder) for pattern in stale for path in self.folder.glob(pattern)
        }
        leaving = [name for name in outdated.union(fresh) if (self.folder / name).is_file()]
        leaving.sort(key=lambda name: name != Path(last))
        fresh.sort(key=lambda name: name == Path(last))
        moves = [(self.folder / name, self.old / name) for name in leaving]
        moves += [(self.new / name, self.folder / name) for name in fresh]
        done = 0
        try:
            for source, target in moves:
                target.parent.mkdir(parents=True, exist_ok=True)
                source.replace(target)
                done += 1
        except BaseException as error:
            for source, target in reversed(moves[:done]):
                target.replace(source)
            if isinstance(error, PermissionError) and done < len(leaving):
                raise InputError(
                    f"{moves[done][0]} cannot be replaced, so nothing was changed. If it is open "
                    "in Excel or another program, close it and run the command again."
                ) from None
            raise


@contextmanager
def staged(folder: Path, stale: Sequence[str] = (), last: str = "") -> Iterator[Stage]:
    """Files that match a `stale` pattern and are not written again are removed."""
    made = [path for path in (folder, *folder.parents) if not path.exists()]
    scratch = folder / f".qgen-{os.urandom(6).hex()}"
    try:
        stage = Stage(folder, scratch)
        stage.work.mkdir(parents=True)
        yield stage
        stage.publish(stale, last)
    except OSError as error:
        raise write_error(folder, error) from None
    finally:
        shutil.rmtree(scratch, ignore_errors=True)
        for path in made:
            with suppress(OSError):
                path.rmdir()  # only if it is still empty
