"""The virtual texture: check beside liblzma, memory, and look-ups in a full index.

No real set is public. Encoding 2 GB would take a quarter of an hour, so a block of 16 x 16 varied tiles is packed and
its stored bytes are repeated. Every copy has its own place in the file and is unpacked anew. Tiles average 14 kB; the
9.6 GB of a real level 0 in at most a million tiles make 9 kB or more. Which modes real sets favour is not known, so
half of the tiles are in mode 16 and half in mode 1.
"""

from __future__ import annotations

import json
import lzma
import shutil
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from harness import Bench, Row, at_most, ratio, seconds

GRID = 1024
INNER = 120
MATERIAL_TILES = 4
MODES = (16, 1)


@dataclass(frozen=True)
class Tile:
    stored: bytes
    crc: int


def run(bench: Bench) -> Iterator[Row]:
    side = 8 if bench.quick else 16
    blocks = [pack_block(bench, side, mode) for mode in MODES]
    block_bytes = sum(len(tile.stored) for block in blocks for tile in block) / len(blocks)
    copies = 4 if bench.quick else int(2e9 / block_bytes) + 2
    folder = write_set(bench, "large", blocks, side, copies)
    size = (folder / "static.vtex0").stat().st_size
    tiles = copies * side * side
    yield Row("the set", f"{size / 1e9:.2f} GB in {tiles:,} tiles of {size / tiles / 1e3:.1f} kB")

    one = bench.run("check", folder, "--jobs", "1")
    yield ratio("check, one core", one.wall, "liblzma", liblzma_seconds(blocks, copies), 1.8, 2.5)
    for mode in MODES:
        smooth, times = [pack_block(bench, side, mode, smooth=True)], max(copies // 16, 2)
        cost = bench.run("check", write_set(bench, f"smooth-{mode}", smooth, side, times), "--jobs", "1", repeat=2)
        name = f"check of smooth tiles in mode {mode}, of {np.mean([len(t.stored) for t in smooth[0]]) / 1e3:.1f} kB"
        yield ratio(name, cost.wall, "liblzma", liblzma_seconds(smooth, times), 1.8, 2.5)
    two = bench.run("check", folder, "--jobs", "2")
    yield ratio("check, two cores", two.wall, "one core", one.wall, 1.8)
    yield at_most("check, memory", two.megabytes, 200, "MB")
    # Level 0 would be 10 GB of PNG. Memory does not grow with the images done, so an eighth of them is exported.
    part = write_set(bench, "part", blocks, side, max(copies // 8, 2), folder)
    export = bench.run("vtex", "export", part, "--all", "--out-dir", bench.scratch / "out")
    shutil.rmtree(bench.scratch / "out")
    yield Row("export --all, an eighth of the set", seconds(export.wall))
    yield at_most("export --all, memory", export.megabytes, 200, "MB")

    full = write_full_index(bench, blocks, side, copies, folder)
    for name, place in [("row", ["--row", "1000000"]), ("x and y", ["--x", "1000", "--y", "1000"])]:
        cost = bench.run("vtex", "tile", full, "--level", "0", *place, "--output", "-", "--to", "png", repeat=5)
        yield at_most(f"one tile of a full index, by {name}", cost.wall * 1000, 100, "ms")
    cost = bench.run("vtex", "export", full, "--asset", "1000", "--out-dir", bench.scratch / "out")
    yield at_most("export with a full index, memory", cost.megabytes, 200, "MB")
    hashes = [str(path_hash(asset)) for asset in range(0, 10**8, 3334)]
    cost = bench.run("vtex", "unhash", *hashes, *hashes[:6], repeat=3)
    yield at_most("30,000 hashes reversed", cost.wall * 1000, 1000, "ms")


def path_hash(asset: int) -> int:
    state = 0
    for byte in f"{asset // 1000 * 1000:08}\\{asset:08}".encode():
        state = ((state << 7 | state >> 25) + byte) & 0xFFFFFFFF
    return state


def material(random: np.random.Generator, smooth: bool) -> list[NDArray[np.float64]]:
    """Colour, a normal map and gloss, some with flat areas, some with alpha. Smooth ones have no grain."""
    side = MATERIAL_TILES * INNER
    frequency = np.hypot(*np.meshgrid(np.fft.fftfreq(side), np.fft.fftfreq(side))) + 0.004

    def noise(smoothness: float) -> NDArray[np.float64]:
        field = np.fft.ifft2(np.fft.fft2(random.normal(size=(side, side))) / frequency**smoothness).real
        return np.asarray((field - field.mean()) / field.std())

    smoothness, contrast, flat = random.uniform(1, 2.4), random.choice([6, 15, 35]), np.full((side, side), 255.0)
    smoothness += 1.6 if smooth else 0
    height = noise(smoothness) * (noise(3) > random.choice([-9, -9, -0.5, 0.3]))
    colour = [random.uniform(70, 180) + contrast * (height + 0.3 * noise(2.5)) for _ in range(3)]
    alpha = 128 + 400 * noise(2.5) if random.random() < 0.25 else flat
    slope_x, slope_y = (128 + 60 * slope for slope in np.gradient(height))
    normal = [flat, slope_y, flat, slope_x] if random.random() < 0.5 else [slope_x, slope_y, flat, flat]
    gloss = 100 + contrast * height * random.choice([0, 1, 1])
    return [np.dstack([*colour, alpha]), np.dstack(normal), np.dstack([gloss, gloss, gloss, flat])]


def pack_block(bench: Bench, side: int, mode: int, smooth: bool = False) -> list[Tile]:
    """The level-0 tiles of `side` x `side` tiles of materials, line by line."""
    folder, random = bench.scratch / f"block-{mode}-{smooth}", np.random.default_rng(mode)
    folder.mkdir()
    images = []
    for number in range((side // MATERIAL_TILES) ** 2):
        layers = []
        for asset, pixels in enumerate(material(random, smooth), 3 * number):
            Image.fromarray(pixels.clip(0, 255).astype(np.uint8)).save(folder / f"{asset}.png", compress_level=1)
            layers.append({"asset": asset, "file": f"{asset}.png"})
        y, x = divmod(number, side // MATERIAL_TILES)
        images.append({"x": x * MATERIAL_TILES, "y": y * MATERIAL_TILES, "layers": layers})
    (folder / "manifest.json").write_text(json.dumps({"mode": mode, "images": images}))
    bench.run("vtex", "pack", folder / "manifest.json", "--out-dir", folder)
    bench.run("convert", folder / "static.vtex_idx", folder / "index.json")
    data = (folder / "static.vtex0").read_bytes()
    rows = json.loads((folder / "index.json").read_text())["levels"][0]["tiles"]
    return [Tile(data[row["offset"] : row["offset"] + row["size"]], row["crc"]) for row in rows]


def write_set(
    bench: Bench, name: str, blocks: list[list[Tile]], side: int, copies: int, tiles_from: Path | None = None
) -> Path:
    """A set in which each copy of a block is one image."""
    rows, offset = [], 0
    for copy in range(copies):
        top, left = (side * at for at in divmod(copy, GRID // side))
        for number, tile in enumerate(blocks[copy % len(blocks)]):
            rows.append(((top + number // side) * GRID + left + number % side, offset, tile.crc, len(tile.stored)))
            offset += len(tile.stored)
    folder = write_index(bench, name, side, copies, [rows])
    if tiles_from:
        (folder / "static.vtex0").hardlink_to(tiles_from / "static.vtex0")
        return folder
    with (folder / "static.vtex0").open("wb") as file:
        for copy in range(copies):
            file.writelines(tile.stored for tile in blocks[copy % len(blocks)])
    return folder


def write_full_index(bench: Bench, blocks: list[list[Tile]], side: int, copies: int, tiles_from: Path) -> Path:
    """An index with a tile in all 1,398,016 rows. The coarser levels have random checksums and no files."""
    tiles = [tile for block in blocks for tile in block]
    offsets = np.cumsum([0] + [len(tile.stored) for tile in tiles]).tolist()
    random = np.random.default_rng(1)
    rows = []
    # Random copies keep the table from packing better than a real one, whose rows all differ.
    for row, copy in enumerate(random.integers(copies // len(blocks), size=GRID * GRID).tolist()):
        number = row // GRID % side * side + row % side
        rows.append((row, copy * offsets[-1] + offsets[number], tiles[number].crc, len(tiles[number].stored)))
    levels = [rows]
    for level in range(1, 7):
        crcs = random.integers(1 << 32, size=(GRID >> level) ** 2).tolist()
        levels.append([(row, row * 18_001, crc, 17_000 + crc % 1000) for row, crc in enumerate(crcs)])
    folder = write_index(bench, "full", side, (GRID // side) ** 2, levels)
    (folder / "static.vtex0").hardlink_to(tiles_from / "static.vtex0")
    return folder


def write_index(bench: Bench, name: str, side: int, images: int, levels: list[list[tuple[int, int, int, int]]]) -> Path:
    records = [
        {
            "hashes": [path_hash(1000 + 3 * number + layer) for layer in range(3)],
            "transform": [1, 0, 0, 0, 1, 0, 0, 0, 1],
            "bounds": [0, 0, side * INNER, side * INNER],
            "offset": [number % (GRID // side) * side, number // (GRID // side) * side, side, side],
            "crc": 0,
        }
        for number in range(images)
    ]
    tables = [
        {
            "rows": (GRID >> level) ** 2,
            "unlisted": {"crc": 0xFFFFFFFF, "size": 0xFFFFFFFF},
            "tiles": [{"row": row, "offset": offset, "crc": crc, "size": size} for row, offset, crc, size in rows],
        }
        for level, rows in enumerate(levels + [[]] * (7 - len(levels)))
    ]
    document = bench.scratch / f"{name}.json"
    document.write_text(json.dumps({"format": "vtex-index", "version": 1, "images": records, "levels": tables}))
    bench.run("convert", document, bench.scratch / name / "static.vtex_idx")
    return bench.scratch / name


def liblzma_seconds(blocks: list[list[Tile]], copies: int) -> float:
    """liblzma only unpacking the streams from memory: its median pass over each block, times the copies."""
    total = 0.0
    for number, block in enumerate(blocks):
        streams = [stream for tile in block for stream in split_streams(tile.stored)]
        passes = []
        for _ in range(9):
            start = time.process_time()
            for stream in streams:
                lzma.decompress(stream, lzma.FORMAT_ALONE)
            passes.append(time.process_time() - start)
        total += float(np.median(passes)) * len(range(number, copies, len(blocks)))
    return total


def split_streams(stored: bytes) -> Iterator[bytes]:
    """A tile's streams, each as a `.lzma` file."""
    sizes, rest = ((0x3000, 0x4800, 0x4800), stored[12:]) if stored[8] == 16 else ((0xC000,), stored[9:])
    for size in sizes:
        stream = stored[:5] + size.to_bytes(8, "little") + rest
        decoder = lzma.LZMADecompressor(lzma.FORMAT_ALONE)
        decoder.decompress(stream)
        rest = decoder.unused_data
        yield stream[: len(stream) - len(rest)]
