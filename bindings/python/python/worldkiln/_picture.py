"""Pictures."""

from __future__ import annotations

from typing import TYPE_CHECKING

from . import _native
from ._report import Finding, findings_of
from ._values import AnyPath, rgba_of

if TYPE_CHECKING:
    import numpy
    from numpy.typing import NDArray


class Picture:
    """What `render` draws. It shows by itself in Jupyter."""

    def __init__(self, native: _native.Picture) -> None:
        self._native = native

    @property
    def size(self) -> tuple[int, int]:
        """Its width and height in pixels."""
        return self._native.size()

    @property
    def notes(self) -> list[Finding]:
        """What it guesses or leaves out."""
        return findings_of(self._native.notes())

    def png(self) -> bytes:
        """As a PNG file."""
        return self._native.png()

    def svg(self) -> str:
        """As an SVG file."""
        return self._native.svg()

    def array(self) -> NDArray[numpy.uint8]:
        """Its RGBA, indexed by `[y, x]`."""
        return rgba_of(self._native.pixels())

    def save(self, path: AnyPath, *, force: bool = False) -> None:
        """Writes a `.png` or an `.svg`. Only `force` replaces a file."""
        self._native.save(path, force)

    def _repr_png_(self) -> bytes:
        return self.png()

    def __repr__(self) -> str:
        return "<worldkiln.Picture of {} x {}>".format(*self.size)
