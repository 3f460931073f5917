"""The static site, in Chromium: its size, its start, a 2 GB virtual texture and a bake. It needs `npm ci` first."""

from __future__ import annotations

import gzip
import json
import os
import statistics
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from bench_viewer import ROOT, write_set
from harness import Bench, Row, at_most, seconds


def run(bench: Bench) -> Iterator[Row]:
    site = Path(os.environ.get("WORLDKILN_SITE") or build(bench.scratch / "site"))

    def in_browser(what: str, *paths: Path) -> Any:
        command = ["node", "tests/browser/measure-site.js", what, *map(str, paths)]
        environment = {**os.environ, "WORLDKILN_SITE": str(site)}
        return json.loads(subprocess.run(command, cwd=ROOT, env=environment, stdout=subprocess.PIPE, check=True).stdout)

    size = sum(len(gzip.compress(file.read_bytes(), 6)) for file in site.rglob("*") if file.is_file())
    yield at_most("every file, with gzip", size / 1e3, 2000, "kB")
    starts = [in_browser("start")["first"] for _ in range(1 if bench.quick else 5)]
    yield at_most("the first picture of a first visit, median", statistics.median(starts), 1500, "ms")

    texture = in_browser("texture", write_set(bench))
    yield at_most("the first tile of a 2 GB texture, from the drop", texture["first"], 2000, "ms")
    yield at_most("the tab's memory, panning it", texture["megabytes"], 500, "MB")

    for name in ["mp_couloire"] if bench.quick else ["mp_hippodrome", "mp_mirror_city", "mp_sahel"]:
        level = bench.corpus / f"maps/{name}.bsp"
        native = bench.run("stbsp", "bake", level, bench.scratch / f"{name}.stbsp", "--jobs", "1").wall
        ours = in_browser("bake", *level.parent.glob(f"{name}[._]*"))["whole"] / 1000
        figure = f"{ours / native:.2f} times ({seconds(ours)}; on one core {seconds(native)})"
        yield Row(f"a bake of `{name}`, beside the program", figure, "at most 4", ours <= 4 * native)


def build(site: Path) -> Path:
    subprocess.run([ROOT / "bindings/web/build", site], check=True)
    return site
