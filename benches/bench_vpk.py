"""Archives: LZHAM on a real archive, beside liblzma on the same content."""

from __future__ import annotations

import lzma
import struct
from collections.abc import Iterator
from pathlib import Path

from harness import Bench, Row, in_turns, measure_call, seconds

NAME = "client_mp_mirror_city.bsp.pak000"
# What the original C++ decoder unpacked of this archive in a second, on one core of an AMD EPYC.
ORIGINAL_MEGABYTES = 81


def repeated(source: Path, target: Path, times: int) -> Path:
    """A directory that lists every file `times` over, so that start-up is a small part of the time."""
    original = (source / f"english{NAME}_dir.vpk").read_bytes()
    tree = original[16:-1] * times + b"\0"
    directory = target / f"english{NAME}_dir.vpk"
    directory.write_bytes(original[:8] + struct.pack("<II", len(tree), 0) + tree)
    (target / f"{NAME}_000.vpk").write_bytes((source / f"{NAME}_000.vpk").read_bytes())
    return directory


def run(bench: Bench) -> Iterator[Row]:
    source, out = bench.corpus / "titanfall/vpk", bench.scratch / "out"
    times, repeat = (1, 1) if bench.quick else (8, 9)
    whole = bench.run("vpk", "extract", source / f"english{NAME}_dir.vpk", "--out-dir", out, "--force", repeat=repeat)
    files = [path.read_bytes() for path in out.rglob("*") if path.is_file()]
    streams = [lzma.compress(data, lzma.FORMAT_ALONE) for data in files]
    megabytes = times * sum(map(len, files)) / 1e6

    directory = repeated(source, bench.scratch, times)
    ours, theirs = in_turns(
        lambda: bench.run("vpk", "verify", directory, "--jobs", "1"),
        lambda: measure_call(lambda: [len(lzma.decompress(stream)) for stream in streams * times]),
        repeat,
    )
    speed = megabytes / ours.cpu
    name = "LZHAM: `vpk verify` of mp_mirror_city on one core, CRCs and start-up included"
    yield Row(name, f"{speed:.0f} MB/s", f"{ORIGINAL_MEGABYTES} MB/s", speed >= ORIGINAL_MEGABYTES)
    packed = (source / f"{NAME}_000.vpk").stat().st_size
    size = f"{sum(map(len, streams)) / packed:.2f} times the packed size"
    yield Row("liblzma on the same files, without start-up", f"{megabytes / theirs.cpu:.0f} MB/s, {size}")
    cores = bench.run("vpk", "verify", directory, repeat=repeat)
    yield Row("`vpk verify` on all cores", f"{megabytes / cores.wall:.0f} MB/s")
    yield Row(f"`vpk extract` of its {len(files)} files", f"{seconds(whole.wall)}, {whole.megabytes:.0f} MB")
