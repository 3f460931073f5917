"""A castle as its author thinks of it, whichever edition it is for."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from . import _native
from ._picture import Picture
from ._report import Error, Finding, findings_of, warn_of
from ._values import AnyPath, array_of, names_of, to_json

if TYPE_CHECKING:
    import numpy
    from numpy.typing import NDArray

GRID = 100
Tile = tuple[int, int]
Prices = Mapping[str, Mapping[str, int]]


class Placement(NamedTuple):
    """An item, such as `hovel`, with its top left tile. Tiles count from the top left of a grid of 100."""

    item: str
    x: int
    y: int


class Marker(NamedTuple):
    """Where a troop, such as `archer`, waits. A kind that has no name is its number."""

    kind: str | int
    x: int
    y: int


@dataclass
class Step:
    """What the AI builds in one go: one building, or any number of tiles of one wall, of moat or of pitch."""

    placements: list[Placement] = field(default_factory=list)
    pause: bool = False


class Grids(NamedTuple):
    """What stands on each tile, indexed by `[y, x]`. A free tile has no name and step 0."""

    items: NDArray[numpy.str_]
    steps: NDArray[numpy.uint32]


@cache
def _catalogue() -> dict[str, Any]:
    known: dict[str, Any] = json.loads(_native.Castle.catalogue())
    return known


def items() -> dict[str, int]:
    """The name of every item, with the side of its square."""
    return dict(_catalogue()["items"])


def marker_kinds() -> list[str]:
    """The name of every kind of marker."""
    return [name for _, name in _catalogue()["markers"]]


def _row_of(kind: str | int) -> int:
    rows: dict[str, int] = {name.casefold(): row for row, name in _catalogue()["markers"]}
    if isinstance(kind, str) and kind.casefold() not in rows:
        raise Error(f'no kind of marker is called "{kind}"; `marker_kinds()` lists them')
    return rows[kind.casefold()] if isinstance(kind, str) else kind


def castle_of(described: dict[str, Any], base: _native.Document | None = None) -> Castle:
    castle = Castle(_base=base)
    castle._take(described)
    return castle


@dataclass
class Castle:
    """A build order and markers. Change its lists freely, or use the methods, which refuse what does not fit.

    One that came from a file is saved with all else that the file held, and unchanged gives the same bytes.
    """

    steps: list[Step] = field(default_factory=list)
    markers: list[Marker] = field(default_factory=list)
    pause_length: int = 100
    _base: _native.Document | None = field(default=None, repr=False, compare=False)

    @staticmethod
    def with_keep() -> Castle:
        """A castle with only its keep, in the usual place."""
        return castle_of(_catalogue()["keep"])

    def _take(self, described: dict[str, Any]) -> None:
        names = dict(_catalogue()["markers"])
        self.steps[:] = [
            Step([Placement(each["item"], *each["tile"]) for each in step["placements"]], step["pause"])
            for step in described["steps"]
        ]
        self.markers[:] = [
            Marker(names.get(each["kind"], each["kind"]), *each["tile"]) for each in described["markers"]
        ]
        self.pause_length = described["pause_length"]

    def _model(self) -> _native.Castle:
        steps = [
            {"placements": [{"item": item, "tile": [x, y]} for item, x, y in step.placements], "pause": step.pause}
            for step in self.steps
        ]
        markers = [{"kind": _row_of(kind), "tile": [x, y]} for kind, x, y in self.markers]
        return _native.Castle(to_json({"steps": steps, "markers": markers, "pause_length": self.pause_length}))

    def __deepcopy__(self, memo: dict[int, Any]) -> Castle:
        steps = [Step(list(step.placements), step.pause) for step in self.steps]
        return Castle(steps, list(self.markers), self.pause_length, self._base)

    def edit(self, op: str, **fields: Any) -> None:
        """Makes any edit of the viewer's, such as `edit("move-step", step=5, to=2)`. Its steps count from 1."""
        self._take(json.loads(self._model().apply(to_json({"op": op, **fields}))))

    def place(self, item: str, x: int, y: int) -> None:
        """Builds an item in a new last step."""
        self.draw(item, [(x, y)])

    def draw(
        self, item: str, tiles: Iterable[Tile], shape: Literal["path", "frame", "area", "ring", "disc"] = "path"
    ) -> None:
        """Builds an item wherever it fits along a shape, after the last step.

        A path goes through all its tiles. A frame and an area take two corners, and a ring and a disc their centre
        and a tile of their rim.
        """
        self.edit("place", item=item, shape={shape: list(tiles)}, after=len(self.steps))

    def erase(self, tiles: Iterable[Tile], shape: Literal["path", "frame", "area", "ring", "disc"] = "path") -> None:
        """Removes every item that a shape touches."""
        self.edit("erase", shape={shape: list(tiles)})

    def mark(self, kind: str | int, x: int, y: int) -> None:
        """Adds a marker."""
        self.edit("place-marker", kind=_row_of(kind), tile=[x, y])

    def transform(
        self, how: Literal["quarter-turn", "mirror-x", "mirror-y"] | Tile, *, allow_loss: bool = False
    ) -> list[Finding]:
        """Turns it anticlockwise, mirrors it, or shifts it right and down by a pair of numbers."""
        moved, findings = self._model().transform(to_json(how if isinstance(how, str) else {"shift": how}), allow_loss)
        self._take(json.loads(moved))
        return findings_of(findings)

    def check(self, target: Literal["classic", "definitive"] = "classic", costs: Prices | None = None) -> list[Finding]:
        """What would go wrong in the game of that edition."""
        return findings_of(self._model().check(to_json(target), to_json(costs or {})))

    def _costs(self, costs: Prices | None) -> Any:
        return json.loads(self._model().costs(to_json(costs or {})))

    def cost(self, costs: Prices | None = None) -> dict[str, int]:
        """Its goods, workers and housing. `costs` overrules prices, as in `{"hovel": {"wood": 9}}`."""
        return dict(self._costs(costs)[0])

    def item_costs(self, costs: Prices | None = None) -> list[dict[str, Any]]:
        """A row for each kind of item, as `pandas.DataFrame` takes them."""
        return list(self._costs(costs)[1])

    def step_costs(self, costs: Prices | None = None) -> list[dict[str, Any]]:
        """A row for each step that builds something, with the totals so far."""
        return list(self._costs(costs)[2])

    def grids(self) -> Grids:
        """What stands on each tile, without the yards."""
        numbers, names, steps = self._model().grids()
        return Grids(names_of(numbers, names, GRID), array_of(steps, "<u4", GRID, GRID))

    def render(self, title: str = "", **options: Any) -> Picture:
        """A picture of it. `step=N` shows it built so far, and `bare=True` only the grid."""
        return Picture(self._model().render(title, to_json(options)))

    def _file(self, format: str, allow_loss: bool, split_steps: bool) -> tuple[_native.Document, str]:
        if self._base is None:
            return self._model().new_file(format, allow_loss, split_steps)
        return self._base.with_castle(self._model(), format, allow_loss, split_steps)

    def convert(
        self, format: Literal["aiv", "aivjson"], *, allow_loss: bool = False, split_steps: bool = False
    ) -> bytes:
        """Its file for either edition. Each thing that is dropped or changed gives a `FindingWarning`."""
        file, findings = self._file(format, allow_loss, split_steps)
        warn_of(findings)
        return file.convert(format, None, False)[0]

    def save(
        self, path: AnyPath, *, allow_loss: bool = False, split_steps: bool = False, force: bool = False
    ) -> list[Finding]:
        """Writes an `.aiv` or an `.aivjson`, and gives what was dropped or changed. Only `force` replaces a file."""
        file, findings = self._file(_native.Castle.format_for(path), allow_loss, split_steps)
        file.save(path, None, None, False, force)
        return findings_of(findings)

    def _repr_png_(self) -> bytes:
        return self.render().png()

    def __repr__(self) -> str:
        return f"<worldkiln.Castle of {len(self.steps)} steps and {len(self.markers)} markers>"
