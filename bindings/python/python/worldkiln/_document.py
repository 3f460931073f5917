"""A file of any format."""

from __future__ import annotations

import json
import warnings
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from . import _native
from ._castle import Castle, castle_of
from ._map import Map
from ._picture import Picture
from ._report import Change, Finding, Info, Progress, changes_of, findings_of, info_of, warn_of
from ._streaming import Streaming
from ._textures import Textures
from ._values import AnyPath, options_json, paths_of


def open(source: AnyPath | bytes | bytearray | memoryview, **options: Any) -> Document:
    """Opens a game's file or worldkiln's JSON document of one, recognised by its content.

    A path also gives the files beside it, which a virtual texture, a mini-map and a level need. The options are those
    of the file's format, and hold for every later call on the document.
    """
    given = options_json(options)
    if isinstance(source, bytes | bytearray | memoryview):
        return Document(_native.Document.read(bytes(source), given), options)
    return Document(_native.Document.open(source, given), options)


def find(*paths: AnyPath) -> list[Path]:
    """The files that folders and wildcards mean, as on the command line. It warns of any that it passes over."""
    found, passed_over = _native.find(list(paths), False)
    for path in passed_over:
        warnings.warn(f"passed over {path}", stacklevel=2)
    return found


def installs() -> list[dict[str, str]]:
    """The games on this computer, each with its `game`, `name`, `source` and `path`."""
    found: list[dict[str, str]] = json.loads(_native.installs())
    return found


class Document:
    """A file in memory, from `open`. It never changes, and threads can share it.

    Further keywords of a method are the options of its format, such as `split_steps=True` or `step=20` for a castle.
    """

    __slots__ = ("_native", "_options")

    def __init__(self, native: _native.Document, options: dict[str, Any] | None = None) -> None:
        self._native, self._options = native, options or {}

    def _given(self, options: dict[str, Any]) -> str | None:
        return options_json(self._options | options)

    @property
    def format(self) -> str:
        """The game's format, such as `aiv`, also if it was read from a JSON document."""
        return self._native.format()

    @property
    def path(self) -> Path | None:
        """Where it came from, unless that was bytes."""
        return self._native.path()

    @property
    def targets(self) -> list[str]:
        """The formats that it converts to."""
        return self._native.targets()

    def info(self, **options: Any) -> Info:
        """What it is, in a few facts."""
        return info_of(*self._native.info(self._given(options)))

    def check(
        self, *, game: AnyPath | Iterable[AnyPath] = (), progress: Progress | None = None, **options: Any
    ) -> list[Finding]:
        """All that is wrong with it or worth knowing. A level's models are also looked for in `game`."""
        return findings_of(self._native.check(self._given(options), paths_of(game), progress))

    def convert(self, format: str, *, allow_loss: bool = False, **options: Any) -> bytes:
        """Its bytes in another format. Each thing that is dropped or changed gives a `FindingWarning`."""
        converted, findings = self._native.convert(format, self._given(options), allow_loss)
        warn_of(findings)
        return converted

    def save(
        self, path: AnyPath, format: str | None = None, *, allow_loss: bool = False, force: bool = False, **options: Any
    ) -> list[Finding]:
        """Writes it, whole or not at all, in the format of the name's extension. Only `force` replaces a file.

        It gives what was dropped or changed on the way.
        """
        return findings_of(self._native.save(path, format, self._given(options), allow_loss, force))

    def render(
        self, *, game: AnyPath | Iterable[AnyPath] = (), progress: Progress | None = None, **options: Any
    ) -> Picture:
        """A picture of it."""
        return Picture(self._native.render(self._given(options), paths_of(game), progress))

    def diff(self, other: Document | AnyPath | bytes, *, progress: Progress | None = None) -> list[Change]:
        """What changed from this file to `other`, by meaning."""
        newer = other if isinstance(other, Document) else open(other)
        return changes_of(self._native.diff(newer._native, progress))

    def repair(self, *, allow_loss: bool = False) -> tuple[Document, list[Change]]:
        """A castle file with all mended that can be, and the changes."""
        mended, changes = self._native.repair(self._given({}), allow_loss)
        return Document(mended, self._options), changes_of(changes)

    def castle(self) -> Castle:
        """A copy of the castle in an `.aiv` or an `.aivjson`, to read, edit and save."""
        return castle_of(json.loads(self._native.castle()), self._native)

    def map(self) -> Map:
        """The terrain of a Stronghold map or saved game."""
        return Map(self._native)

    def textures(self) -> Textures:
        """The pictures of a virtual texture."""
        return Textures(self._native, self._given({}))

    def streaming(self) -> Streaming:
        """The histograms of streaming data."""
        return Streaming(self._native)

    def __repr__(self) -> str:
        return f"<worldkiln.Document of {self.format}{f' from {self.path}' if self.path else ''}>"
