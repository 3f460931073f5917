"""Firefall's virtual texture."""

from __future__ import annotations

import json
from typing import TYPE_CHECKING

from . import _native
from ._report import Progress, warn_of
from ._values import rgba_of

if TYPE_CHECKING:
    import numpy
    from numpy.typing import NDArray


class Textures:
    """A virtual texture, from `Document.textures`. Only what is asked for is read. Pictures are RGBA, by `[y, x]`."""

    levels: list[int]
    """Those whose files lie beside the index. 0 is the sharpest."""
    assets: list[int]

    def __init__(self, native: _native.Document, options: str | None) -> None:
        known = json.loads(native.describe("textures", options))
        self._native, self.levels, self.assets = native, known["levels"], known["assets"]

    def asset(
        self, asset: int | str, level: int | None = None, *, progress: Progress | None = None
    ) -> NDArray[numpy.uint8]:
        """A texture by its id or path, from the sharpest level at hand. Damaged tiles are clear, and warned of."""
        pixels, findings = self._native.asset(str(asset), level, progress)
        warn_of(findings)
        return rgba_of(pixels)

    def tile(self, level: int, x: int, y: int, layer: int = 0) -> NDArray[numpy.uint8]:
        """One layer of one tile, with its border."""
        return rgba_of(self._native.tile(level, x, y, layer))
