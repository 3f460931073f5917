"""The Python package beside the command line. It measures the `worldkiln` that is installed: `pip install .` first."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import worldkiln
from bench_castles import convert, folder_of
from harness import Bench, Cost, Row, in_turns, measure_call, seconds


def run(bench: Bench) -> Iterator[Row]:
    castles = sorted((bench.corpus / "castles/pairs").glob("*.aiv"))
    copies, repeat = (1, 1) if bench.quick else (10, 9)
    for source, target in [("aiv", "aivjson"), ("aivjson", "aiv")]:
        folder = folder_of(bench, source, [path.with_suffix(f".{source}") for path in castles], copies)
        yield compare(bench, folder, target, repeat)


def compare(bench: Bench, folder: Path, target: str, repeat: int) -> Row:
    def loop() -> Cost:
        out = Path(tempfile.mkdtemp(dir=bench.scratch))
        pairs = [(str(path), f"{out / path.relative_to(folder).with_suffix('')}.{target}") for path in files]
        return measure_call(lambda: [worldkiln.open(source).save(output) for source, output in pairs])

    files = sorted(folder.glob("*/*"))
    ours, program = in_turns(loop, lambda: convert(bench, folder, target), repeat)
    each, times = [seconds(cost.cpu / len(files)) for cost in (ours, program)], ours.cpu / program.cpu
    figure = f"{times:.2f} times ({each[0]}; the program {each[1]})"
    return Row(f"`open` and `save` to {target} in a loop, CPU time a castle", figure, "at most 1.2", times <= 1.2)
