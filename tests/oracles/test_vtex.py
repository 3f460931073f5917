"""What worldkiln writes into a virtual texture, read back with liblzma, zlib and Pillow."""

import json
import lzma
import zlib

import numpy as np
import pytest
from PIL import Image


def unpack_stream(properties, data, size):
    """The stream's content and what follows it. liblzma accepts a stream of known size only if it ends cleanly."""
    decoder = lzma.LZMADecompressor(lzma.FORMAT_ALONE)
    content = decoder.decompress(properties + size.to_bytes(8, "little") + data)
    assert decoder.eof
    return content, decoder.unused_data


def unpack_tile(stored):
    assert stored[5:8] == b"\x00\xc0\x00"
    if stored[8] == 13:
        return stored[9:]
    if stored[8] in (1, 15):
        blocks, rest = unpack_stream(stored[:5], stored[9:], 0xC000)
    else:
        planes, rest = b"", stored[12:]
        for byte, size in zip(stored[9:12], (0x3000, 0x4800, 0x4800), strict=True):
            plane, rest = unpack_stream(bytes([byte]) + stored[1:5], rest, size)
            planes += plane
        parts = np.split(np.frombuffer(planes, np.uint8), [0x3000, 0x7800, 0xA800])
        blocks = np.hstack([parts[number].reshape(3072, -1) for number in (3, 1, 2, 0)]).tobytes()
    assert rest == b""
    return blocks


@pytest.mark.parametrize("mode", [1, 13, 15, 16])
def test_packed_and_replaced_tiles_unpack_with_liblzma(worldkiln, corpus, tmp_path, mode):
    expected = corpus / "synthetic/vtex-row-major-border-4/expected"
    for name in ("113473.png", "113475.png"):
        (tmp_path / name).write_bytes((expected / name).read_bytes())
    manifest = {"mode": mode, "images": [{"layers": [None, {"asset": 5, "file": "113473.png"}]}]}
    (tmp_path / "manifest.json").write_text(json.dumps(manifest))
    worldkiln("vtex", "pack", "manifest.json", "--out-dir", "vt")
    assert_set_shows(worldkiln, tmp_path, mode, "113473.png")
    worldkiln("vtex", "replace", "vt", "--asset", 5, "113475.png")
    assert_set_shows(worldkiln, tmp_path, mode, "113475.png")


def assert_set_shows(worldkiln, folder, mode, picture):
    stitched = Image.new("RGB", (360, 240))
    levels = json.loads(worldkiln("convert", "vt", "-", "--to", "json"))["levels"]
    assert [len(level["tiles"]) for level in levels] == [6, 2, 1, 1, 1, 1, 1]
    for number, level in enumerate(levels):
        data = (folder / f"vt/static.vtex{number}").read_bytes()
        for tile in level["tiles"]:
            stored = data[tile["offset"] :][: tile["size"]]
            assert stored[8] == mode
            blocks = unpack_tile(stored)
            first, second, third = (blocks[start : start + 0x4000] for start in range(0, 0xC000, 0x4000))
            assert zlib.crc32(first) ^ zlib.crc32(second) ^ zlib.crc32(third) == tile["crc"]
            if number == 0:
                y, x = divmod(tile["row"], 1024)
                texels = Image.frombytes("RGBA", (128, 128), second, "bcn", 3)
                stitched.paste(texels.crop((4, 4, 124, 124)), (x * 120, y * 120))
    error = np.asarray(stitched, float) - np.asarray(Image.open(folder / picture), float)
    assert 10 * np.log10(255**2 / np.mean(error**2)) > 30


def test_pillow_reads_the_dds_as_we_read_the_tile(worldkiln, corpus, tmp_path):
    folder = corpus / "synthetic/vtex-column-major-border-2"
    for name in ("tile.dds", "tile.png"):
        worldkiln("vtex", "tile", folder, "--level", 0, "--x", 2, "--y", 1, "--layer", 2, "--output", name)
    dds, png = (np.asarray(Image.open(tmp_path / name), int) for name in ("tile.dds", "tile.png"))
    assert dds.shape == (128, 128, 4)
    assert np.abs(dds - png).max() <= 1
