"""The mini-map against Python's zlib and Pillow's DDS decoder."""

import io
import json
import struct
import zlib

import numpy as np
from PIL import Image


def layers_of(tile):
    payload = zlib.decompress(tile[77:]) if tile[60] else tile[61:]
    layers = {}
    while payload:
        identifier, length = struct.unpack_from("<II", payload)
        layers[identifier], payload = payload[8 : 8 + length], payload[8 + length :]
    return layers


def assert_same_pixels(path, expected):
    # Decoders may round the two blended colours of a block differently.
    assert np.abs(np.asarray(Image.open(path), int) - np.asarray(expected.convert("RGBA"), int)).max() <= 1


def test_extracted_layers_and_textures_match(worldkiln, corpus, tmp_path):
    worldkiln("minimap", "extract", corpus / "synthetic/minimap/77-embedded.worldDir", "--out-dir", "out")
    tiles = list((corpus / "synthetic/minimap/worldmapchunks").iterdir())
    assert len(tiles) == 6
    for tile in tiles:
        layers, folder = layers_of(tile.read_bytes()), tmp_path / "out" / tile.stem
        assert {key: (folder / f"layer-{key}.bin").read_bytes() for key in layers} == layers
        assert_same_pixels(folder / "diffuse.png", Image.open(io.BytesIO(layers[10])))


def test_textures_without_a_header_are_told_apart(worldkiln, corpus, tmp_path):
    picture = Image.open(corpus / "synthetic/minimap/expected.png").convert("RGBA").crop((0, 0, 256, 256))
    worldkiln("convert", min((corpus / "synthetic/minimap/worldmapchunks").iterdir()), "tile.json")
    document = json.loads((tmp_path / "tile.json").read_text())
    forms = [(picture.tobytes(), picture)]
    for pixel_format in ["DXT1", "DXT5"]:
        dds = io.BytesIO()
        picture.save(dds, "DDS", pixel_format=pixel_format)
        forms.append((dds.getvalue()[128:], Image.open(dds)))
    for data, expected in forms:
        document.update(compressed=True, layers=[{"id": 10, "data": data.hex()}])
        (tmp_path / "tile.json").write_text(json.dumps(document))
        worldkiln("convert", "tile.json", "tile.worldMap", "--force")
        assert layers_of((tmp_path / "tile.worldMap").read_bytes()) == {10: data}
        worldkiln("render", "tile.worldMap", "tile.png", "--bare", "--y-down", "--force")
        assert_same_pixels(tmp_path / "tile.png", expected)
