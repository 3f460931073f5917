"""Maps that worldkiln writes and draws, against dclimplode and against the game's own previews."""

import base64
import json
import struct
import zlib

import numpy as np
import pytest
from PIL import Image

from aiv import pack, unpack
from mapfile import sections


def test_a_document_holds_what_dclimplode_unpacks_and_an_edit_is_packed_as_it_would(worldkiln, tmp_path, corpus):
    original = corpus / "stronghold-maps/crossroads.map"
    stored = {
        number: unpack(body[12:]) if is_packed else body
        for number, (is_packed, body) in sections(original.read_bytes()).items()
    }
    document = json.loads(worldkiln("convert", original, "-", "--to", "json"))
    contents = {section["id"]: section["content"] for section in document["directory"]["sections"]}
    streams = {number: content["stream"] for number, content in contents.items() if "stream" in content}
    assert len(streams) > 30
    assert all(unpack(base64.b64decode(stream)) == stored[number] for number, stream in streams.items())
    runs = [[*word.split("*"), "1"] for row in contents[1045]["rows"] for word in row.split()]
    assert b"".join(bytes([int(run[0])]) * int(run[1]) for run in runs) == stored[1045]

    contents[1045]["rows"][0] = "77*2"
    (tmp_path / "edited.json").write_text(json.dumps(document))
    heights = b"MM" + stored[1045][2:]
    stream = pack(heights)
    wanted = struct.pack("<3I", len(heights), len(stream), zlib.crc32(heights)) + stream
    assert sections(worldkiln("convert", "edited.json", "-", "--to", "map"))[1045] == (True, wanted)


# Crossroads looks the same after half a turn.
@pytest.mark.parametrize(("name", "wrong_turns"), [("agreement", (1, 2, 3)), ("crossroads", (1, 3))])
def test_water_lies_where_the_games_preview_has_it(worldkiln, tmp_path, corpus, name, wrong_turns):
    path = corpus / f"stronghold-maps/{name}.map"
    data = path.read_bytes()
    preview = unpack(data[20 : 8 + struct.unpack_from("<I", data, 4)[0]])
    colours = np.frombuffer(preview[:512], "<u2")[np.frombuffer(preview[512:], np.uint8)].reshape(200, 200)
    theirs = ((colours & 31) > (colours >> 10 & 31) + 2)[1:-1, 1:-1]

    worldkiln("render", path, "map.png", "--bare")
    pixels = np.asarray(Image.open(tmp_path / "map.png").convert("RGB").resize((198, 198)), int)
    ours = pixels[..., 2] > pixels[..., 0] + 30
    overlaps = [(np.rot90(ours, turns) & theirs).sum() / ours.sum() for turns in range(4)]
    assert overlaps[0] > 0.6 and overlaps[0] > max(overlaps[turns] for turns in wrong_turns) + 0.1, overlaps
