"""Titanfall's VPK archives."""

from __future__ import annotations

from pathlib import Path

from . import _native
from ._report import Finding, Progress, findings_of, warn_of
from ._values import AnyPath


class Archive:
    """An archive, by the path of its directory, whose name ends in `_dir.vpk`."""

    sizes: dict[str, int]
    """The path of each file in it, with its unpacked size."""

    def __init__(self, path: AnyPath) -> None:
        self._native = _native.Archive(path)
        self.sizes = dict(self._native.sizes())

    def read(self, name: str) -> bytes:
        """A file's bytes, which must have the right CRC."""
        return self._native.read(name)

    def verify(self, *patterns: str, progress: Progress | None = None) -> list[Finding]:
        """Unpacks the files that match, or all, and gives a finding for each that is damaged."""
        return findings_of(self._native.unpack(list(patterns), None, False, progress)[1])

    def extract(
        self, out_dir: AnyPath, *patterns: str, force: bool = False, progress: Progress | None = None
    ) -> list[Path]:
        """Writes the files that match, or all. One that fails gives a `FindingWarning`, and stops no other."""
        written, failures = self._native.unpack(list(patterns), out_dir, force, progress)
        warn_of(failures)
        return written
