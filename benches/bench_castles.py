"""Castles: whole conversions beside dclimplode's codec alone, and `check`."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

from aiv import pack, streams, unpack
from harness import Bench, Cost, Row, at_most, in_turns, measure_call, ratio


def run(bench: Bench) -> Iterator[Row]:
    castles = sorted((bench.corpus / "castles/pairs").glob("*.aiv"))
    copies, repeat = (1, 1) if bench.quick else (10, 9)
    classic = folder_of(bench, "classic", castles, copies)
    definitive = folder_of(bench, "definitive", [path.with_suffix(".aivjson") for path in castles], copies)
    files = len(castles) * copies

    packed = [stream for path in castles for stream in streams(path.read_bytes())]
    plain = [unpack(stream) for stream in packed]
    unpacking, there = in_turns(
        lambda: measure_call(lambda: all(map(unpack, packed)), 3), lambda: convert(bench, classic, "aivjson"), repeat
    )
    packing, back = in_turns(
        lambda: measure_call(lambda: all(map(pack, plain))), lambda: convert(bench, definitive, "aiv"), repeat
    )
    yield ratio(
        "`.aiv` to `.aivjson`, CPU time a castle",
        there.cpu / files,
        "dclimplode unpacking",
        unpacking.cpu / len(castles),
        3,
        4,
    )
    yield ratio(
        "`.aivjson` to `.aiv`, CPU time a castle",
        back.cpu / files,
        "dclimplode packing",
        packing.cpu / len(castles),
        5,
        20,
    )

    rate = files / bench.run("check", classic, "--jobs", "1", repeat=repeat).wall
    yield Row("`check` on one core", f"{rate:,.0f} castles a second", "1,000", rate >= 1000)
    yield at_most(f"memory for {files:,} castles", max(there.megabytes, back.megabytes), 50, "MB")
    many = convert(bench, folder_of(bench, "many", sorted(classic.glob("0/*")), 10 * copies), "aivjson")
    yield at_most(f"memory for {10 * files:,} castles", many.megabytes, 50, "MB")


def folder_of(bench: Bench, name: str, files: list[Path], copies: int) -> Path:
    for copy in range(copies):
        folder = bench.scratch / name / str(copy)
        folder.mkdir(parents=True)
        for path in files:
            (os.link if path.is_relative_to(bench.scratch) else shutil.copyfile)(path, folder / path.name)
    return bench.scratch / name


def convert(bench: Bench, folder: Path, to: str) -> Cost:
    # Each run gets a new folder: ext4 is slow to make files where many were just deleted.
    return bench.run("convert", folder, "--to", to, "--out-dir", tempfile.mkdtemp(dir=bench.scratch), "--jobs", "1")
