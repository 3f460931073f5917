"""Streaming data: `check` beside bsp_tool on a file of retail size, and on one ten times as large."""

from __future__ import annotations

import struct
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from bsp_tool.extensions.stbsp import StreamBsp

from harness import Bench, Cost, Row, at_most, measure_call, ratio, seconds

# The retail mp_complex3 is reported to have 3,355 columns, 2,177 of them empty.
COLUMNS_ACROSS, COLUMNS_UP, FILLED = 55, 61, 1178
MATERIALS = 600
MEAN_ENTRIES = 263


def generate(path: Path, times: int, mean_entries: int) -> float:
    """Writes a valid file with `times` the retail number of columns, and gives its size in MB."""
    random = np.random.default_rng(1)

    def column() -> bytes:
        cells = []
        for count in random.integers(mean_entries // 2, mean_entries * 3 // 2 + 1, 16):
            picks = random.choice(MATERIALS * 16, count, replace=False)
            coverage = np.sort(random.integers(1, 500, count))[::-1].copy()
            coverage[0] = 65535
            pairs = np.stack([picks % 16 << 10 | picks // 16, coverage], axis=1)
            cells.append(struct.pack("<H", count) + pairs.astype("<u2").tobytes())
        return b"".join(cells)

    columns = [column() for _ in range(FILLED)]
    records, data, offset = [], [], 0
    for index in range(times * COLUMNS_ACROSS * COLUMNS_UP):
        x, y = (4 * place - 100 for place in divmod(index, COLUMNS_UP))
        place = index % (COLUMNS_ACROSS * COLUMNS_UP)
        content, scale = (columns[place], 2 / 65535) if place < FILLED else (bytes(32), 2.0**-126)
        records.append(struct.pack("<QIf4h", offset, len(content), scale, x, y, x + 4, y + 4))
        data.append(content)
        offset += len(content)
    names = [f"world/generated/material_{index:03}\0".encode() for index in range(MATERIALS)]
    materials = b"".join(struct.pack("<I20x", index * len(names[0])) for index in range(MATERIALS))
    blocks = {1: materials, 2: b"", 3: b"", 0: b"".join(names), 4: b"".join(records), 5: b"".join(data)}
    table, offset = {}, 392
    for number, content in blocks.items():
        table[number] = struct.pack("<QQ", offset, len(content) // (24 if number in (1, 4) else 1))
        offset += len(content)
    extent = (4 * times * COLUMNS_ACROSS - 1, 4 * COLUMNS_UP - 1)
    with path.open("wb") as file:
        file.write(struct.pack("<I2H4iI2f132x", 0xCB00CBB5, 8, 0, -100, -100, *extent, 4, 128, 128))
        file.writelines([*(table[number] for number in range(6)), bytes(128), *blocks.values()])
    return offset / 1e6


def run(bench: Bench) -> Iterator[Row]:
    costs: list[Cost] = []
    for times in (1, 10):
        path = bench.scratch / f"{times}.stbsp"
        size = generate(path, times, 8 if bench.quick else MEAN_ENTRIES)
        repeat = 1 if bench.quick else 20 // times + 3
        cost = bench.run("check", "--strict", path, repeat=repeat)
        costs.append(cost)
        if times == 1:
            yield from beside_bsp_tool(path, size, cost, repeat)
        yield at_most(f"`check` of {size:.0f} MB, memory", cost.megabytes, round(2 * size + 20), "MB")
    growth = costs[1].cpu / costs[0].cpu
    yield Row("`check` of ten times the size, CPU time", f"{growth:.1f} times as much", "about 10", growth < 13)

    path, document = bench.scratch / "1.stbsp", bench.scratch / "1.json"
    jobs: dict[str, list[str | Path]] = {
        "`stbsp query`": ["stbsp", "query", path, "--at", "-12000,0"],
        "`render`": ["render", path, bench.scratch / "1.png"],
        "`convert` to csv": ["convert", path, bench.scratch / "1.csv"],
        "`convert` to json": ["convert", path, document],
        "`convert` from json": ["convert", document, bench.scratch / "back.stbsp"],
        "`diff`": ["diff", path, bench.scratch / "back.stbsp"],
    }
    for name, arguments in jobs.items():
        cost = bench.run(*arguments)
        yield Row(f"{name}, retail size", f"{seconds(cost.wall)}, {cost.megabytes:.0f} MB")


def beside_bsp_tool(path: Path, size: float, ours: Cost, repeat: int) -> Iterator[Row]:
    """Our whole process against one call of theirs, without Python's start-up."""
    theirs = measure_call(lambda: StreamBsp.from_file(str(path)), repeat)
    yield ratio(f"`check` of {size:.0f} MB", ours.wall, "bsp_tool's `from_file`", theirs.wall, 1)
    yield ratio(f"`check` of {size:.0f} MB, CPU time", ours.cpu, "bsp_tool's `from_file`", theirs.cpu, 1)
