"""The blocks and sections of a Stronghold map, read without worldkiln."""

import struct


def sections(data: bytes) -> dict[int, tuple[bool, bytes]]:
    """Under each section's id, whether it is packed, and its stored bytes."""
    at, sizes = 4, list[int]()
    while len(sizes) < 6 or sizes[-1]:
        sizes += struct.unpack_from("<I", data, at)
        at += 4 + sizes[-1]
    size, _, count = struct.unpack_from("<3I", data, at)
    column_bytes = (size - 36) // 5
    _, stored, ids, packed, offsets = (
        struct.unpack_from(f"<{count}I", data, at + 32 + column_bytes * column) for column in range(5)
    )
    rows = zip(ids, packed, (at + size + offset for offset in offsets), stored, strict=True)
    return {number: (bool(flag), data[start : start + length]) for number, flag, start, length in rows}


def streams(data: bytes) -> list[bytes]:
    """The PKWARE DCL stream of each packed section."""
    return [stored[12:] for is_packed, stored in sections(data).values() if is_packed]
