"""Maps: `check` beside dclimplode's decoder alone, and a thousand castles on every keep of ten maps."""

import itertools
import shutil
from collections.abc import Iterator
from pathlib import Path

from aiv import unpack
from harness import Bench, Row, at_most, in_turns, measure_call, ratio, seconds
from mapfile import streams


def run(bench: Bench) -> Iterator[Row]:
    maps, castles, repeat = (2, 20, 1) if bench.quick else (10, 1000, 5)
    real = sorted((bench.corpus / "stronghold-maps").glob("*.map"))
    folder = folder_of(bench, "maps", real, maps)

    packed = [stream for path in folder.iterdir() for stream in streams(path.read_bytes())]
    unpacking, checking = in_turns(
        lambda: measure_call(lambda: all(map(unpack, packed))),
        lambda: bench.run("check", folder, "--jobs", "1"),
        repeat,
    )
    yield ratio("`check`, CPU time a map", checking.cpu / maps, "dclimplode unpacking", unpacking.cpu / maps, 2, 4)

    pack = folder_of(bench, "castles", sorted((bench.corpus / "castles/pairs").glob("*.aiv")), castles)
    for form, flags in [("as CSV", ["--csv"]), ("as text", []), ("as JSON", ["--json"])]:
        cost = bench.run("castle", "fit", pack, "--map", folder, "--jobs", "1", *flags, repeat=repeat)
        name = f"{castles:,} castles on every keep of {maps} maps, {form}"
        yield Row(name, seconds(cost.wall), "under 2 s", cost.wall < 2)
        yield at_most("its memory", cost.megabytes, 100, "MB")

    largest = max(real, key=lambda path: path.stat().st_size)
    document, back, picture = (bench.scratch / name for name in ["map.json", "back.map", "map.png"])
    for name, command, source, output in [
        ("the largest map to JSON", "convert", largest, document),
        ("and back", "convert", document, back),
        ("a picture of a map", "render", real[0], picture),
    ]:
        cost = bench.run(command, source, output, "--force", "--jobs", "1", repeat=repeat)
        yield Row(name, f"{seconds(cost.wall)}, {cost.megabytes:.0f} MB")


def folder_of(bench: Bench, name: str, files: list[Path], number: int) -> Path:
    """So many copies of `files`, taken in turn."""
    folder = bench.scratch / name
    folder.mkdir()
    for index, path in enumerate(itertools.islice(itertools.cycle(files), number)):
        shutil.copyfile(path, folder / f"{index}-{path.name}")
    return folder
