"""Taking a stream out of a compound file, the container of XLS and of locked workbooks."""

from collections.abc import Sequence
from struct import unpack, unpack_from

SIGNATURE = bytes.fromhex("d0cf11e0a1b11ae1")

_LAST_SECTOR = 0xFFFFFFFA
_ENTRY_SIZE = 128
_MINI_SECTOR_SIZE = 64
_MINI_STREAM_CUTOFF = 4096


def read_stream(data: bytes, *names: str) -> bytes | None:
    """The first stream that exists among `names`. ValueError or LookupError means damage."""
    (shift,) = unpack_from("<H", data, 30)
    if shift not in (9, 12):
        raise ValueError("unknown sector size")
    directory_start, _, _, mini_table_start, _, index_start = unpack_from("<6I", data, 48)
    sectors = _cut(data, 1 << shift)[1:]
    table = _allocation_table(data, sectors, index_start)
    entries = _cut(_follow(sectors, table, directory_start), _ENTRY_SIZE)
    places = {_entry_name(entry): unpack_from("<II", entry, 116) for entry in reversed(entries)}
    name = next((name for name in names if name in places), None)
    if name is None:
        return None
    start, size = places[name]
    if size < _MINI_STREAM_CUTOFF:
        (root_start,) = unpack_from("<I", entries[0], 116)
        mini_sectors = _cut(_follow(sectors, table, root_start), _MINI_SECTOR_SIZE)
        sectors, table = mini_sectors, _numbers(_follow(sectors, table, mini_table_start))
    return _follow(sectors, table, start)[:size]


def _allocation_table(data: bytes, sectors: list[bytes], index_sector: int) -> Sequence[int]:
    """For each sector, the one that follows it. The header lists the table's first sectors."""
    places = list(_numbers(data[76:512]))
    while index_sector <= _LAST_SECTOR and len(places) <= len(sectors):
        *more, index_sector = _numbers(sectors[index_sector])
        places += more
    (count,) = unpack_from("<I", data, 44)
    return _numbers(b"".join(sectors[at] for at in places[:count] if at <= _LAST_SECTOR))


def _follow(sectors: list[bytes], table: Sequence[int], sector: int) -> bytes:
    chain = []
    while sector <= _LAST_SECTOR:
        chain.append(sectors[sector])
        if len(chain) > len(sectors):
            raise ValueError("a chain of sectors never ends")
        sector = table[sector]
    return b"".join(chain)


def _entry_name(entry: bytes) -> str:
    return entry[:64].decode("utf-16-le", "replace").partition("\0")[0]


def _cut(data: bytes, size: int) -> list[bytes]:
    return [data[start : start + size] for start in range(0, len(data), size)]


def _numbers(data: bytes) -> Sequence[int]:
    return unpack(f"<{len(data) // 4}I", data)
