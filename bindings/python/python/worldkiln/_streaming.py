"""Texture-streaming data."""

from __future__ import annotations

import json
from typing import TYPE_CHECKING, Any

from . import _native
from ._report import Finding, findings_of, warn_of
from ._values import array_of, to_json

if TYPE_CHECKING:
    import numpy
    from numpy.typing import NDArray

ENTRY = [("x", "<i4"), ("y", "<i4"), ("material", "<u2"), ("bin", "u1"), ("coverage", "<f4")]


class Streaming:
    """How much of each material is seen from each cell, and how finely. It comes from `Document.streaming`."""

    materials: list[str]
    cell_size: list[float]
    bounds: list[list[float]]
    """The lowest and the highest corner, in world units."""
    notes: list[Finding]
    """The open points of the format that this file does not settle, with the reading that is used."""

    def __init__(self, native: _native.Document) -> None:
        known = json.loads(native.describe("streaming", None))
        self._native, self._bins, self.materials = native, known["bins"], known["materials"]
        self.cell_size, self.bounds, self.notes = known["cell_size"], known["bounds"], findings_of(known["notes"])

    def query(self, x: float, y: float) -> list[dict[str, Any]]:
        """What is seen from a position in world units, most first: each `material` with its `coverage` and `bins`."""
        cell = json.loads(self._native.histogram(x, y))
        warn_of(cell.get("findings"))
        return list(cell["materials"])

    def histogram(self, x: float, y: float) -> NDArray[numpy.float32]:
        """The same as coverage by `[material, bin]`. Bin 0 is the finest."""
        histogram = array_of(bytearray(4 * self._bins * len(self.materials)), "<f4", len(self.materials), self._bins)
        for seen in self.query(x, y):
            for each in seen["bins"] if seen["index"] < len(self.materials) else []:
                histogram[seen["index"], each["bin"]] = each["coverage"]
        return histogram

    def entries(self) -> NDArray[numpy.void]:
        """Every entry of every cell, as records of the cell's `x` and `y`, `material`, `bin` and `coverage`."""
        return array_of(self._native.entries(), ENTRY)

    def heat(self, heat: str = "coverage", material: str | None = None) -> NDArray[numpy.float32]:
        """The numbers of a heat map, north up, with NaN where there is no data. `render` takes the same choices."""
        height, width, numbers = self._native.heat(to_json({"heat": heat, "material": material}))
        return array_of(numbers, "<f4", height, width)
