"""Packs of lords."""

from __future__ import annotations

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from . import _native
from ._report import Finding, Progress, findings_of, warn_of
from ._values import AnyPath, to_json


@dataclass(frozen=True)
class Lord:
    """One AI of a pack."""

    name: str
    layout: str
    """`ucp2`, `ucp3` or `definitive`."""
    has_personality: bool
    castles: list[Path]


@dataclass(frozen=True)
class PortedLord:
    """What became of a lord in a port."""

    name: str
    folder: Path | None
    """Nothing if an error among the findings stopped it."""
    findings: list[Finding]


class Pack:
    """The lords in a folder for UCP3, UCP2 or the Definitive Edition."""

    lords: list[Lord]
    alternatives: dict[str, list[str]]
    """The names among which `aic`, `aiv` or `troops` must still choose, where a UCP2 pack has several."""

    def __init__(self, path: AnyPath, *, aic: str | None = None, aiv: str | None = None, troops: str | None = None):
        self._native = _native.Pack(path, to_json({"aic": aic, "aiv": aiv, "troops": troops}))
        lords, alternatives = json.loads(self._native.describe())
        self.lords = [Lord(**lord | {"castles": [Path(path) for path in lord["castles"]]}) for lord in lords]
        self.alternatives = {among["part"]: among["names"] for among in alternatives}

    def check(self, *, progress: Progress | None = None, **options: Any) -> list[Finding]:
        """Checks each personality, each castle, and the two against each other. `details["file"]` says where."""
        own, of_lords = json.loads(self._native.check(to_json(options), progress))
        return [finding for findings in [own, *of_lords] for finding in findings_of(findings)]

    def port(
        self,
        out_dir: AnyPath,
        *,
        allow_loss: bool = False,
        force: bool = False,
        progress: Progress | None = None,
        **options: Any,
    ) -> list[PortedLord]:
        """Writes each lord for the Definitive Edition, whole or not at all. No port has been tried in the game."""
        own, lords = json.loads(self._native.port(out_dir, to_json(options), allow_loss, force, progress))
        warn_of(own)
        for lord in lords:
            warn_of([dict(finding) for finding in lord["findings"] if finding["severity"] == "error"])
        return [
            PortedLord(lord["name"], lord["folder"] and Path(lord["folder"]), findings_of(lord["findings"]))
            for lord in lords
        ]
