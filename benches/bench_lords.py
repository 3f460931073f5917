"""Lords: a pack of 100 lords and 800 castles, checked and ported."""

import json
import shutil
import tempfile
from collections.abc import Iterator
from itertools import cycle
from pathlib import Path

from harness import Bench, Row, at_most, seconds


def run(bench: Bench) -> Iterator[Row]:
    lords, repeat = (4, 1) if bench.quick else (100, 5)
    pack = make_pack(bench, lords)
    checked = bench.run("lord", "check", pack, repeat=repeat)
    outputs = [Path(tempfile.mkdtemp(dir=bench.scratch)) for _ in range(repeat)]
    ports = [bench.run("lord", "port", pack, "--out-dir", output) for output in outputs]
    written = len(list(outputs[0].glob("*/*")))
    if written != 10 * lords:
        raise SystemExit(f"the port wrote {written} files for {lords} lords")
    for name, cost in (("check", checked), ("port", min(ports, key=lambda cost: cost.wall))):
        figure = f"{seconds(cost.wall)} (CPU time {seconds(cost.cpu)})"
        yield Row(f"`lord {name}`, {lords} lords and {8 * lords} castles", figure, "under 1 s", cost.wall < 1)
    yield at_most("memory for either", max(cost.megabytes for cost in [checked, *ports]), 50, "MB")


def make_pack(bench: Bench, lords: int) -> Path:
    """Each lord has a real personality and portrait, and eight real castles."""
    model = bench.corpus / "lords/ucp3-seraphine/resources/ai/Seraphine"
    castles = cycle(sorted((bench.corpus / "castles/pairs").glob("*.aiv")))
    for number in range(lords):
        home = bench.scratch / "pack/resources/ai" / f"Lord {number}"
        (home / "aiv").mkdir(parents=True)
        for name in ("meta.json", "character.json", "portrait.png"):
            shutil.copyfile(model / name, home / name)
        mapping = {f"castle_{slot}": f"castle{slot}.aiv" for slot in range(1, 9)}
        for name in mapping.values():
            shutil.copyfile(next(castles), home / "aiv" / name)
        (home / "aiv/mapping.json").write_text(json.dumps(mapping))
    return bench.scratch / "pack"
