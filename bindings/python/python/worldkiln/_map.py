"""Stronghold's maps and saved games, and where castles fit on them."""

from __future__ import annotations

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from . import _native
from ._castle import Castle, castle_of
from ._picture import Picture
from ._report import warn_of
from ._values import AnyPath, array_of, names_of, paths_of

if TYPE_CHECKING:
    from collections.abc import Iterable

    import numpy
    from numpy.typing import NDArray

    Castles = Castle | Mapping[str, Castle] | AnyPath | Iterable[AnyPath]


class Start(NamedTuple):
    """A player's keep, and the quarter turns that the game is reported to give a castle there."""

    player: int
    x: int
    y: int
    turn: int


@dataclass(frozen=True)
class Fit:
    """One castle at one keep. The placement rule is reconstructed; no score has been compared with the running game."""

    castle: str
    player: int
    turn: int
    score: int | Literal["full"]
    tested: int
    blocked: int
    buildings: list[dict[str, Any]]
    """Each blocked building, with its `item`, `step`, `x`, `y` and what it is blocked `by`."""


class Map:
    """A map's terrain, from `Document.map`. Its arrays are indexed by `[y, x]`, and the map is a diamond in them."""

    edition: str
    size: int
    """As the game's editor gives it."""
    starts: list[Start]
    layer_names: list[str]

    def __init__(self, native: _native.Document) -> None:
        known = json.loads(native.describe("map", None))
        self._native, self.edition, self.size = native, known["edition"], known["size"]
        self.starts = [Start(each["player"], each["x"], each["y"], each["turn"]) for each in known["starts"]]
        self.layer_names = known["layers"]

    def layer(self, name: str) -> NDArray[numpy.uint32]:
        """A layer as it is stored, such as `ground height`."""
        side, numbers = self._native.layer(name)
        return array_of(numbers, "<u4", side, side)

    def ground(self) -> NDArray[numpy.str_]:
        """What covers each tile, such as `river` or `iron`."""
        side, numbers, names = self._native.ground()
        return names_of(numbers, names, side)

    def saved_castles(self) -> dict[int, Castle]:
        """The plan of each AI player in a saved game."""
        castles = {}
        for plan in json.loads(self._native.saved_plans()):
            warn_of(plan["findings"])
            castles[plan["player"]] = castle_of(plan["castle"])
        return castles

    def _fit(self, castles: Castles, player: int | None, draws: bool) -> tuple[Any, _native.Picture | None]:
        plans: list[tuple[str, _native.Document | _native.Castle]]
        if isinstance(castles, Castle):
            plans = [("castle", castles._model())]
        elif isinstance(castles, Mapping):
            plans = [(name, castle._model()) for name, castle in castles.items()]
        else:
            paths, _ = _native.find(paths_of(castles), True)
            plans = [(str(path), _native.Document.open(path, None)) for path in paths]
        report, picture = _native.fit(str(self._native.path() or "map"), self._native, plans, player, draws)
        return json.loads(report), picture

    def fit(self, castles: Castles, player: int | None = None) -> list[Fit]:
        """Tries a castle, several by name, or files and folders, at one player's keep or at every keep."""
        (rows, findings), _ = self._fit(castles, player, False)
        warn_of(findings)
        return [Fit(*(row.get(name) for name in Fit.__dataclass_fields__)) for row in rows]

    def render_fit(self, castles: Castles, player: int | None = None) -> Picture:
        """The best of these castles at each keep, with its blocked tiles."""
        _, picture = self._fit(castles, player, True)
        assert picture is not None
        return Picture(picture)
