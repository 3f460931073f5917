"""Our PKWARE DCL codec against dclimplode, and our pictures against independent readers."""

import json
import random
import struct
import zlib
from xml.etree import ElementTree

import pytest
from PIL import Image

from aiv import pack, streams, unpack


def with_section(castle, data, stream):
    """The castle with a fifteenth section."""
    body = struct.pack("<3I", len(data), len(stream), zlib.crc32(data)) + stream
    file = bytearray(castle + body)
    struct.pack_into("<2I", file, 4, len(file) - 2036, 15)
    for column, value in enumerate([len(data), len(body), 2099, 1, len(castle) - 2036]):
        struct.pack_into("<I", file, 32 + 400 * column + 4 * 14, value)
    return bytes(file)


@pytest.fixture
def castle(corpus):
    return (corpus / "castles/pairs/Community_Abbot1.aiv").read_bytes()


@pytest.mark.parametrize("dictionary", [1024, 2048, 4096])
@pytest.mark.parametrize("mode", [0, 1])
def test_we_unpack_every_mode_and_dictionary_size(worldkiln, tmp_path, castle, mode, dictionary):
    chance = random.Random(1)
    words = [chance.randbytes(chance.randrange(1, 30)) for _ in range(200)]
    data = bytes(range(256)) + b"".join(chance.choices(words, k=3000))
    file = with_section(castle, data, pack(data, mode, dictionary))
    (tmp_path / "in.aiv").write_bytes(file)
    worldkiln("convert", "in.aiv", "in.json")
    assert bytes.fromhex("".join(json.loads((tmp_path / "in.json").read_text())["sections"][14]["bytes"])) == data
    assert worldkiln("convert", "in.json", "-", "--to", "aiv") == file


def test_new_castles_have_the_streams_that_dclimplode_would_make(worldkiln, tmp_path, corpus):
    worldkiln(
        "convert", corpus / "castles/seraphine", corpus / "castles/ucp2-tatha", "--to", "aivjson", "--out-dir", "a"
    )
    worldkiln("convert", "a", "--to", "aiv", "--out-dir", "b")
    ours = [stream for path in (tmp_path / "b").rglob("*.aiv") for stream in streams(path.read_bytes())]
    assert len(ours) > 500
    assert sum(pack(unpack(stream)) != stream for stream in ours) == 0


def test_pictures_open_elsewhere(worldkiln, tmp_path, castle):
    (tmp_path / "in.aiv").write_bytes(castle)
    for arguments in (["still.png"], ["still.svg"], ["moving.png", "--animate"]):
        worldkiln("render", "in.aiv", *arguments)
    assert "keep" in "".join(ElementTree.parse(tmp_path / "still.svg").getroot().itertext()).lower()
    moving = Image.open(tmp_path / "moving.png")
    first = moving.convert("RGB")
    moving.seek(moving.n_frames // 2)
    assert moving.n_frames > 20 and moving.convert("RGB").tobytes() != first.tobytes()
    assert moving.size == Image.open(tmp_path / "still.png").size
