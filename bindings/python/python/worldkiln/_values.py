"""What crosses to and from the native module: paths, options and arrays."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, TypeAlias

if TYPE_CHECKING:
    from numpy.typing import NDArray

AnyPath: TypeAlias = "str | os.PathLike[str]"


def paths_of(given: AnyPath | Iterable[AnyPath]) -> list[AnyPath]:
    return [given] if isinstance(given, str | os.PathLike) else list(given)


def to_json(value: object) -> str:
    return json.dumps(value, default=_plain, allow_nan=False)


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
