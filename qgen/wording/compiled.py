"""Keeps compiled templates, since compiling is a quarter of the time of a small build."""

from contextlib import suppress
from functools import cache
from pathlib import Path
from zlib import crc32

import jinja2
from jinja2 import BytecodeCache, Environment, FileSystemBytecodeCache
from jinja2.bccache import Bucket

from qgen.wording.sandbox import OWN_PREFIX


class CompiledTemplates(BytecodeCache):
    """Holds every template for this process, and the shipped ones on disk for later processes.

    Jinja chooses the folder, a temporary one that only this user can open, and compiles again
    whenever a template's text has changed. Without a folder to write in, qgen is only slower.
    """

    def __init__(self) -> None:
        self._in_memory: dict[str, bytes] = {}
        self._shipped_keys: set[str] = set()

    def get_bucket(
        self, environment: Environment, name: str, filename: str | None, source: str
    ) -> Bucket:
        if not name.startswith(OWN_PREFIX):
            self._shipped_keys.add(self.get_cache_key(name, filename))
        return super().get_bucket(environment, name, filename, source)

    def load_bytecode(self, bucket: Bucket) -> None:
        if bucket.key in self._in_memory:
            bucket.bytecode_from_string(self._in_memory[bucket.key])
        elif bucket.key in self._shipped_keys:
            with suppress(Exception):  # no folder, or a damaged file, which can fail in any way
                _on_disk().load_bytecode(bucket)

    def dump_bytecode(self, bucket: Bucket) -> None:
        self._in_memory[bucket.key] = bucket.bytecode_to_string()
        if bucket.key in self._shipped_keys:
            with suppress(OSError, RuntimeError):
                _on_disk().dump_bytecode(bucket)


@cache
def _on_disk() -> FileSystemBytecodeCache:
    """Files whose names change with the code that compiles, so that an upgrade starts anew."""
    compilers = [Path(jinja2.__file__), *sorted(Path(__file__).parent.glob("*.py"))]
    ages = " ".join(str(file.stat().st_mtime_ns) for file in compilers)
    return FileSystemBytecodeCache(pattern=f"qgen-{crc32(ages.encode()):08x}-%s")
