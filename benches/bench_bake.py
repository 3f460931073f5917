"""The bake: its speed beside Embree, its use of cores, its accuracy, and the largest levels."""

import csv
import subprocess
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from harness import Bench, Cost, Row, at_most, measure, measure_call, ratio, seconds
from rays import cube_rays, in_embree, read_map
from town import write_town, write_yard

Histogram = dict[tuple[str, str], float]
Cells = dict[tuple[int, int], Histogram]
Probes = NDArray[np.float64]


def run(bench: Bench) -> Iterator[Row]:
    yield from among_props(bench)
    yield from beside_embree(bench)
    yield from room_accuracy(bench)
    fat, thin = (
        bake(bench, bench.corpus / f"cases/gltf/{name}-triangles.gltf", "--jobs", "1", repeat=3).cpu
        for name in ("fat", "thin")
    )
    yield at_most(f"thin triangles over fat ones ({seconds(fat)}), CPU time", thin / fat, 5, "times")
    town = bench.scratch / "town/town.bsp"
    town.parent.mkdir()
    write_town(town, *((1_000, 50_000, 500) if bench.quick else (19_000, 1_000_000, 18_000)))
    for level in [*sorted((bench.corpus / "maps").glob("*.bsp")), town]:
        area = ["--bounds", "-2000,16000,2000,20000"] if bench.quick and level.stem == "mp_sahel" else []
        cost, probes = bake_placed(bench, level, *area)
        if level.stem in ("mp_sahel", "town"):
            name = f"{level.stem}, {len(np.unique(probes[:, :2] // 128, axis=0)):,} cells, {len(probes):,} probes"
            yield at_most(f"{name}: time", cost.wall, 60, "s")
            yield at_most(f"{level.stem}: memory", cost.megabytes, 500, "MB")
        yield from accuracy(bench, level, probes, 5)


def bake(bench: Bench, level: Path, *flags: str | Path, repeat: int = 1) -> Cost:
    out = bench.scratch / "out.stbsp"
    return bench.run("stbsp", "bake", level, out, *flags, repeat=repeat, before=lambda: out.unlink(missing_ok=True))


def bake_placed(bench: Bench, level: Path, *flags: str) -> tuple[Cost, Probes]:
    placed = bench.scratch / "placed.txt"
    return bake(bench, level, "--save-probes", placed, "--force", *flags), np.loadtxt(placed, ndmin=2)


def given(bench: Bench, probes: Probes) -> list[str | Path]:
    np.savetxt(bench.scratch / "given.txt", probes, fmt="%.9g")
    return ["--probes", bench.scratch / "given.txt"]


def embree_probe(bench: Bench, corners: NDArray[np.float32], probes: Probes) -> float:
    """The CPU time of a probe's rays alone, while our time is that of the whole process."""
    scene, rays = in_embree(corners), cube_rays().astype(np.float32)
    origins = (np.tile(eye.astype(np.float32), (len(rays), 1)) for eye in probes[: 2 if bench.quick else 40])
    return float(np.mean([measure_call(partial(scene.run, eye, rays), repeat=2).cpu for eye in origins]))


def among_props(bench: Bench) -> Iterator[Row]:
    yard = bench.scratch / "yard/yard.bsp"
    yard.parent.mkdir()
    props = write_yard(yard, *((100, 10) if bench.quick else (3000, 150)))
    placed = bake_placed(bench, yard)[1]
    one = bake(bench, yard, "--jobs", "1", repeat=1 if bench.quick else 3)
    probes = np.random.default_rng(1).permutation(placed)
    embree = embree_probe(bench, np.concatenate([read_map(yard).corners, props.corners()]), probes)
    name = f"a probe of the yard's {len(probes):,} at normal, CPU time"
    yield ratio(name, one.cpu / len(probes), "Embree", embree, 100, 300)
    yield Row("the whole yard on one core", f"{seconds(one.wall)}, {one.megabytes:.0f} MB")
    few = probes[: 10 if bench.quick else 500]
    full = bake(bench, yard, *given(bench, few), "--jobs", "1", "--quality", "reference").cpu / len(few)
    yield Row("the same at reference, with as many samples as Embree", f"{embree / full:.3g}x ({seconds(full)})")
    yield from accuracy(bench, yard, placed, 3, most_missed=2)


def beside_embree(bench: Bench) -> Iterator[Row]:
    level = bench.corpus / "maps/mp_hippodrome.bsp"
    probes = np.random.default_rng(1).permutation(bake_placed(bench, level)[1])[:5000]
    flags, repeat = given(bench, probes), 1 if bench.quick else 10
    one = bake(bench, level, *flags, "--jobs", "1", repeat=repeat)

    embree = embree_probe(bench, read_map(level).corners, probes)
    yield ratio("a probe of mp_hippodrome at normal, CPU time", one.cpu / len(probes), "Embree", embree, 50, 200)
    full = bake(bench, level, *given(bench, probes[:500]), "--jobs", "1", "--quality", "reference").cpu / 500
    yield Row("the same at reference, with as many samples as Embree", f"{embree / full:.3g}x ({seconds(full)})")
    yield from on_two_cores(bench, "5,000 probes", [level, "-", *given(bench, probes)], repeat)
    yield from on_two_cores(bench, "all of mp_hippodrome", [level, "-"], repeat)


def on_two_cores(bench: Bench, name: str, arguments: list[str | Path], repeat: int) -> Iterator[Row]:
    """Medians of runs in turns. Two separate bakes at once show the most that this machine's second core gives."""
    command: list[str | Path] = [bench.worldkiln, "stbsp", "bake", *arguments, "--jobs"]
    twice: list[str | Path] = ["sh", "-c", '"$@" & "$@"; wait', "sh", *command, "1"]
    turns = [[measure(each).wall for each in ([*command, "1"], [*command, "2"], twice)] for _ in range(repeat)]
    one, two, both = np.median(turns, axis=0).tolist()
    yield ratio(f"{name} on two cores", two, "one core", one, 1.8)
    yield Row("two separate bakes at once", f"{2 * one / both:.3g}x")


def read_cells(text: str) -> Cells:
    cells: Cells = defaultdict(dict)
    for row in csv.DictReader(text.splitlines()):
        cells[int(row["cell_x"]), int(row["cell_y"])][row["material"], row["bin"]] = float(row["coverage"])
    return cells


def baked_cells(bench: Bench, level: Path, quality: str, flags: list[str | Path]) -> Cells:
    bake(bench, level, "--quality", quality, *flags)
    table = bench.scratch / "out.csv"
    command: list[str | Path] = [bench.worldkiln, "convert", "--quiet", "--force", bench.scratch / "out.stbsp", table]
    subprocess.run(command, check=True)
    return read_cells(table.read_text())


def percent_off(found: Histogram, expected: Histogram) -> float:
    """The sum of absolute differences over the total coverage."""
    differences = (abs(found.get(key, 0) - expected.get(key, 0)) for key in found.keys() | expected.keys())
    return 100 * sum(differences) / sum(expected.values())


def room_accuracy(bench: Bench) -> Iterator[Row]:
    room = bench.corpus / "synthetic/room"
    expected = read_cells((room / "expected.csv").read_text())[1, 1]
    for quality, ceiling in [("reference", 0.5), ("normal", 5)]:
        off = percent_off(
            baked_cells(bench, room / "room.bsp", quality, ["--probes", room / "probes.txt"])[1, 1], expected
        )
        yield Row(f"the room at {quality}, off brute force", f"{off:.2g}%", f"under {ceiling}%", off < ceiling)


def materials_over(histogram: Histogram, pixels: int) -> set[str]:
    """Those that cover at least so many nominal pixels, of which a cube face has 256 x 256."""
    totals: dict[str, float] = defaultdict(float)
    for (material, _), coverage in histogram.items():
        totals[material] += coverage * 256 * 256
    return {material for material, total in totals.items() if total >= pixels}


def accuracy(bench: Bench, level: Path, probes: Probes, ceiling: float, most_missed: float = 0) -> Iterator[Row]:
    cell_of = np.unique(probes[:, :2] // 128, axis=0, return_inverse=True)[1].ravel()
    sample = np.random.default_rng(1).permutation(cell_of.max() + 1)[: 10 if bench.quick else 300]
    flags = given(bench, probes[np.isin(cell_of, sample)])
    normal, reference = (baked_cells(bench, level, quality, flags) for quality in ("normal", "reference"))
    median, worst = np.percentile([percent_off(normal[cell], reference[cell]) for cell in reference], [50, 95])
    large = {cell: materials_over(histogram, 8) for cell, histogram in reference.items()}
    lost = sum(len(materials - materials_over(normal[cell], 0)) for cell, materials in large.items())
    missed = 100 * lost / sum(map(len, large.values()))
    figure = f"median {median:.1f}%, 95th percentile {worst:.1f}%; {missed:.2f}% of materials missed"
    name = f"{level.stem}: normal off reference, {len(reference)} cells"
    yield Row(name, figure, f"median under {ceiling}%", bool(median < ceiling))
    if most_missed:
        yield at_most(f"{level.stem}: materials of 8 pixels or more that are missed", missed, most_missed, "%")
