"""Runs the benchmarks beside their baselines and prints the ratios. See docs/performance.md."""

from __future__ import annotations

import argparse
import importlib
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from harness import Bench

ROOT = Path(__file__).resolve().parent.parent
SUITES = ["castles", "lords", "maps", "vtex", "minimap", "stbsp", "vpk", "bake", "viewer", "site", "python", "limits"]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suites", nargs="*", metavar="SUITE", help=f"any of {', '.join(SUITES)}; default: all")
    parser.add_argument("--quick", action="store_true", help="small inputs, only to show that everything runs")
    parser.add_argument("--binary", type=Path, help="the program to measure; default: a new release build")
    options = parser.parse_args()
    if unknown := set(options.suites) - set(SUITES):
        parser.error(f"no such suite: {', '.join(sorted(unknown))}")
    if "WORLDKILN_CORPUS" not in os.environ:
        parser.error("WORLDKILN_CORPUS must name the corpus folder")
    if not options.binary:
        subprocess.run(["cargo", "build", "--release", "--locked"], cwd=ROOT, check=True)
    binary = (options.binary or ROOT / "target/release/worldkiln").resolve()

    missed = 0
    for suite in options.suites or SUITES:
        print(f"\n| {suite} | Figure | Target | |\n|---|---|---|---|", flush=True)
        with tempfile.TemporaryDirectory(prefix="worldkiln-bench-") as scratch:
            bench = Bench(binary, Path(os.environ["WORLDKILN_CORPUS"]).resolve(), Path(scratch), options.quick)
            for row in importlib.import_module(f"bench_{suite}").run(bench):
                verdict = "" if row.met is None or options.quick else "met" if row.met else "MISSED"
                missed += verdict == "MISSED"
                print(f"| {row.name} | {row.figure} | {row.target} | {verdict} |", flush=True)
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
