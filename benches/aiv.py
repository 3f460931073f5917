"""The packed sections of an .aiv, read without worldkiln, and dclimplode's codec."""

import struct

import dclimplode


def streams(data: bytes) -> list[bytes]:
    """The PKWARE DCL stream of each packed section."""
    (count,) = struct.unpack_from("<I", data, 8)
    _, stored, _, packed, offsets = (struct.unpack_from(f"<{count}I", data, 32 + 400 * column) for column in range(5))
    places = zip(offsets, stored, packed, strict=True)
    return [data[2036 + offset + 12 : 2036 + offset + size] for offset, size, is_packed in places if is_packed]


def unpack(stream: bytes) -> bytes:
    return bytes(dclimplode.decompressobj_blast().decompress(stream))


def pack(data: bytes, mode: int = 0, dictionary: int = 4096) -> bytes:
    packer = dclimplode.compressobj(mode, dictionary)
    return bytes(packer.compress(data) + packer.flush())
