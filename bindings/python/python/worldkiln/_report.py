"""What the library says: errors, findings, changes and summaries."""

from __future__ import annotations

import json
import warnings
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

Progress = Callable[[int, int], object]
"""Called during long work with the units done and the units in all. An exception that it raises stops the work."""


class Error(Exception):
    """What went wrong, where, and what to do about it."""

    code: str
    """Such as `truncated`, `malformed`, `would-lose` or `io`."""
    message: str
    details: list[str]
    fix: str | None
    path: Path | None
    field: str | None
    """The path of the field in the file that could not be read."""
    offset: int | None
    line: int | None

    def __init__(self, text: str, described: str = "{}", path: Path | None = None) -> None:
        super().__init__(text, described, path)
        known = json.loads(described)
        self.code, self.message = known.get("code", "refused"), known.get("message", text)
        self.details, self.fix, self.path = known.get("details", []), known.get("fix"), path
        self.field, self.offset, self.line = known.get("field"), known.get("offset"), known.get("line")

    def __str__(self) -> str:
        return str(self.args[0])

    def __repr__(self) -> str:
        return f"Error({self.code}: {self.message})"


@dataclass(frozen=True)
class Finding:
    """Something that is wrong with a file, or worth knowing about it."""

    code: str
    severity: Literal["error", "warning", "note"]
    message: str
    fix: str | None = None
    details: dict[str, Any] = field(default_factory=dict, hash=False)
    """Its place and its figures, under the keys of the command line's JSON."""

    def __str__(self) -> str:
        return f"{self.severity}[{self.code}]: {self.message}"


class FindingWarning(UserWarning):
    """Tells of a loss or a doubt, where a call gives something else than its findings."""

    @property
    def finding(self) -> Finding:
        """What was found."""
        found: Finding = self.args[0]
        return found


# Python shows a text once for each line of a script, which would hide the same loss in a loop's later files.
warnings.simplefilter("always", FindingWarning, append=True)


@dataclass(frozen=True)
class Change:
    """One difference between two files, or one thing that a repair did."""

    code: str
    message: str
    details: dict[str, Any] = field(default_factory=dict, hash=False)

    def __str__(self) -> str:
        return self.message


class Info(dict[str, Any]):
    """Facts under the keys of the command line's JSON. It prints as that command's text."""

    text = ""

    def __str__(self) -> str:
        return self.text


def info_of(described: str, text: str) -> Info:
    info = Info(json.loads(described))
    info.text = text.rstrip()
    return info


def findings_of(described: str | list[dict[str, Any]] | None) -> list[Finding]:
    rows = json.loads(described) if isinstance(described, str) else described or []
    return [
        Finding(row.pop("code"), row.pop("severity"), row.pop("message"), row.pop("fix", None), row) for row in rows
    ]


def changes_of(described: str) -> list[Change]:
    return [Change(row.pop("code"), row.pop("message"), row) for row in json.loads(described)]


def warn_of(described: str | list[dict[str, Any]] | None) -> None:
    """Nothing is dropped in silence. The warning names the line of the user's own call."""
    for finding in findings_of(described):
        if finding.severity != "note" or "dropped" in finding.details:
            warnings.warn(FindingWarning(finding), stacklevel=3)
