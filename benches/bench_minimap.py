"""`check` on a generated install of 533 tiles and 200 MB, beside Python's zlib only unpacking the same streams."""

from __future__ import annotations

import struct
import zlib
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from harness import Bench, Row, at_most, measure_call, ratio, seconds

ZONES = 38
ZOOM = 11
SIDE = 512


def layer(identifier: int, body: bytes) -> bytes:
    return struct.pack("<II", identifier, len(body)) + body


def string(text: str) -> bytes:
    return struct.pack("<I", len(text) + 1) + text.encode() + b"\0"


def texture(random: np.random.Generator) -> bytes:
    """BC3 with the statistics of terrain: opaque, end colours that drift, and noisy indices."""
    count = (SIDE // 4) ** 2
    blocks = np.zeros((count, 8), "<u2")
    blocks[:, 0] = 0xFFFF
    blocks[:, 4] = 0x6B4D + (np.cumsum(random.integers(-1, 2, count)) % 24) * 0x0821
    blocks[:, 5] = blocks[:, 4] - random.integers(1, 4, count) * 0x0821
    blocks[:, 6:] = random.integers(0, 1 << 16, (count, 2))
    return struct.pack("<I", blocks.nbytes) + blocks.tobytes()


def payload(random: np.random.Generator) -> bytes:
    """Two textures and a mesh, which pack to about 400 kB."""
    count = 10_400
    vertices = np.cumsum(random.normal(0, 1, (count, 6)), axis=0).round(2).astype("<f4")
    mesh = struct.pack("<I", count) + vertices.tobytes() + bytes(16)
    return layer(10, texture(random)) + layer(11, texture(random)) + layer(21, mesh)


def write_install(folder: Path, tiles: int, zones: int) -> list[bytes]:
    """Writes the zones, each a block four tiles wide, and gives the tiles' zlib streams."""
    (folder / "worldmapchunks").mkdir(parents=True)
    random = np.random.default_rng(4)
    origin, bounds = struct.pack("<3f", -256, -256, 512), struct.pack("<6f", -256, -256, 0, 256, 256, 0)
    streams = []
    for zone in range(zones):
        entries = []
        for index in range(len(range(zone, tiles, zones))):
            x, y = zone * 8 + index % 4, 100 + index // 4
            entry = sum((x >> bit & 1 | (y >> bit & 1) << 1) << 2 * (ZOOM - 1 - bit) for bit in range(ZOOM))
            name, unpacked = f"1_{ZOOM}_{entry:010}_opt.worldMap", payload(random)
            streams.append(zlib.compress(unpacked, 4))
            header = layer(0, struct.pack("<II", entry, ZOOM) + origin + bounds + b"\1")
            packed = layer(100, struct.pack("<II", len(unpacked), len(streams[-1])) + streams[-1])
            length = (folder / "worldmapchunks" / name).write_bytes(b"GTNO\2\0\0\0" + header + packed)
            entries.append(layer(100, string(name) + struct.pack("<5I", 0, length, 1, ZOOM, entry) + bounds + origin))
        start = b"WMAP" + struct.pack("<IIB", 3, len(entries), 0) + string("world")
        size = struct.pack("<I", len(start) + 12 + sum(map(len, entries)))
        (folder / f"{zone}.worldDir").write_bytes(layer(0, start + size) + b"".join(entries))
    return streams


def run(bench: Bench) -> Iterator[Row]:
    maps = bench.scratch / "maps"
    streams = write_install(maps, *((12, 2) if bench.quick else (533, ZONES)))
    repeat = 1 if bench.quick else 3
    yield Row("mini-map install", f"{len(streams)} tiles, {sum(map(len, streams)) / 1e6:.0f} MB")

    baseline = measure_call(lambda: sum(len(zlib.decompress(stream)) for stream in streams), repeat)
    ours = bench.run("check", maps, "--strict", "--jobs", "1", repeat=repeat)
    yield ratio("check, one core (CPU time)", ours.cpu, "Python's zlib", baseline.cpu, 1)
    yield at_most("check, memory", ours.megabytes, 100, "MB")
    yield Row("check, all cores", seconds(bench.run("check", maps, "--strict", repeat=repeat).wall))
    drawn = bench.run("render", maps / "0.worldDir", bench.scratch / "zone.png", "--bare", "--force", repeat=repeat)
    yield Row("render one zone", f"{seconds(drawn.wall)}, {drawn.megabytes:.0f} MB")
