"""What crosses to and from the native module: paths, options and arrays."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, TypeAlias

if TYPE_CHECKING:
    from numpy.typing import NDArray

AnyPath: TypeAlias = "str | os.PathLike[str]"

GROUPS = {
    **dict.fromkeys(["order", "border", "offsets"], "layout"),
    **dict.fromkeys(["texture_format", "texture_size", "texture_offset", "texture_flip", "texture_rows"], "texture"),
    **dict.fromkeys(
        ["pair_order", "column_order", "end_cell", "cell_order", "coverage_unit", "extent_form"], "overrides"
    ),
}


def paths_of(given: AnyPath | Iterable[AnyPath]) -> list[AnyPath]:
    return [given] if isinstance(given, str | os.PathLike) else list(given)


def to_json(value: object) -> str:
    return json.dumps(value, default=_plain, allow_nan=False)


def options_json(options: dict[str, Any]) -> str | None:
    """Keywords are flat, as flags are, where the library has groups."""
    grouped: dict[str, Any] = {}
    for name, value in options.items():
        if name in GROUPS:
            grouped.setdefault(GROUPS[name], {})[name.removeprefix("texture_")] = value
        else:
            grouped[name] = value
    return to_json(grouped) if options else None


def _plain(value: Any) -> object:
    if hasattr(value, "tolist"):
        return value.tolist()
    raise TypeError(f"worldkiln cannot take a {type(value).__name__} here")


def array_of(numbers: bytearray, kind: Any, *shape: int) -> NDArray[Any]:
    # NumPy takes longer to import than a thousand castles take to convert, so it waits until it is needed.
    import numpy

    return numpy.frombuffer(numbers, kind).reshape(shape or -1)


def rgba_of(pixels: tuple[int, int, bytearray]) -> NDArray[Any]:
    height, width, numbers = pixels
    return array_of(numbers, "u1", height, width, 4)


def names_of(numbers: bytearray, names: str, side: int) -> NDArray[Any]:
    import numpy

    named: NDArray[Any] = numpy.array([name or "" for name in json.loads(names)])[array_of(numbers, "<u4", side, side)]
    return named
