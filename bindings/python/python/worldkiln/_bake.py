"""Baking streaming data from a level."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal

from . import _native
from ._document import Document, open
from ._report import Finding, Info, Progress, findings_of, info_of
from ._values import AnyPath, array_of, paths_of, to_json

if TYPE_CHECKING:
    import numpy
    from numpy.typing import NDArray


@dataclass(frozen=True, eq=False)
class Baked:
    """What a bake made. No baked file has been tried in the game."""

    document: Document
    """The streaming data, to query or to save."""
    info: Info
    findings: list[Finding]
    """What was left out, and what looks wrong."""
    probes: NDArray[numpy.float32] = field(repr=False)
    """The eye positions that were used, a row each."""


def bake(
    level: AnyPath,
    *,
    quality: Literal["draft", "normal", "reference"] = "normal",
    game: AnyPath | Iterable[AnyPath] = (),
    scale: float | None = None,
    like: AnyPath | None = None,
    progress: Progress | None = None,
    **options: Any,
) -> Baked:
    """Bakes a Titanfall 2 `.bsp` or a glTF scene on all cores, to the same bytes as the command line.

    Models are also looked for in `game`. `like` is a `.stbsp` whose conventions to write by. The further options are
    `probes` (rows of x, y and z), `bounds` (two corners), `reachable_only`, `version` and `vmt_materials`.
    """
    pattern = None if like is None else open(like)._native
    given = to_json({"quality": quality, **options})
    document, probes, info, text, findings = _native.bake(level, paths_of(game), scale, pattern, given, progress)
    return Baked(Document(document), info_of(info, text), findings_of(findings), array_of(probes, "<f4", -1, 3))
