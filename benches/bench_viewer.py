"""The viewer, in Chromium: how soon an edit shows, and a 2 GB virtual texture. It needs `npm ci` first.

The texture has a tile in every row of all seven levels, so its index is as large as one can be. Each level's file
holds copies of one block of 16 x 16 tiles, and the rows point into them in turn.
"""

from __future__ import annotations

import json
import os
import statistics
import subprocess
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path
from typing import Any

from bench_vtex import GRID, MODES, pack_block, write_index
from harness import Bench, Row, at_most

ROOT = Path(__file__).resolve().parent.parent
LEVELS = 7


def run(bench: Bench) -> Iterator[Row]:
    castle = largest_castle(bench)
    edits = in_browser(bench, "castle", castle, 3 if bench.quick else 40)["edits"]
    yield at_most(f"an edit of {castle.name} reaches the screen, median", statistics.median(edits), 16, "ms")
    yield Row(f"the slowest of {len(edits)} edits", f"{max(edits):.1f} ms")

    folder = write_set(bench)
    size = sum(file.stat().st_size for file in folder.glob("static.vtex?"))
    texture = in_browser(bench, "texture", folder, 3 if bench.quick else 90)
    yield at_most(f"first picture of a {size / 1e9:.1f} GB texture, from the start", texture["first"], 1000, "ms")
    yield Row("every tile in the window", f"{texture['whole']:,} ms")
    yield at_most(f"the program's memory, panning over {texture['tiles']:,} tiles", texture["megabytes"], 300, "MB")


def in_browser(bench: Bench, what: str, path: Path, rounds: int) -> Any:
    command = ["node", "tests/browser/measure.js", what, str(path), str(rounds)]
    environment = {**os.environ, "WORLDKILN_BIN": str(bench.worldkiln)}
    return json.loads(subprocess.run(command, cwd=ROOT, env=environment, stdout=subprocess.PIPE, check=True).stdout)


def largest_castle(bench: Bench) -> Path:
    """The `.aiv` that places the most. Edits stay in the viewer's memory, so the corpus is only read."""
    source, converted = bench.corpus / "castles", bench.scratch / "castles"
    castles = sorted(source.rglob("*.aiv"))
    for folder in {castle.parent for castle in castles}:
        out = converted / folder.relative_to(source)
        bench.run("convert", *folder.glob("*.aiv"), "--to", "aivjson", "--allow-loss", "--out-dir", out)

    def positions(castle: Path) -> int:
        frames = json.loads((converted / castle.relative_to(source)).with_suffix(".aivjson").read_text())["frames"]
        return sum(len(frame["tilePositionOfsets"]) for frame in frames)

    return max(castles, key=positions)


def write_set(bench: Bench) -> Path:
    side = 8 if bench.quick else 16
    block = pack_block(bench, side, MODES[0])
    stored = b"".join(tile.stored for tile in block)
    offsets = [0, *accumulate(len(tile.stored) for tile in block)]
    copies = [1 if bench.quick else int(1.5e9 / 4**level / len(stored)) + 1 for level in range(LEVELS)]
    tables = []
    for level in range(LEVELS):
        across, rows = GRID >> level, []
        for row in range(across * (side if bench.quick else across)):
            y, x = divmod(row, across)
            copy, number = (y // side * across // side + x // side) % copies[level], y % side * side + x % side
            rows.append((row, copy * len(stored) + offsets[number], block[number].crc, len(block[number].stored)))
        tables.append(rows)
    folder = write_index(bench, "texture", side, (GRID // side) ** (1 if bench.quick else 2), tables)
    for level, number in enumerate(copies):
        with (folder / f"static.vtex{level}").open("wb") as file:
            file.writelines([stored] * number)
    return folder
