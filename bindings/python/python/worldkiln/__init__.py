"""Opens, checks, draws, converts and rebuilds the world data of Stronghold Crusader, Firefall and Titanfall 2.

    import worldkiln

    castle = worldkiln.open("wolf1.aiv")
    print(castle.info(), *castle.check(), sep="\\n")
    castle.save("wolf1.aivjson")

Bad input raises `Error`. Long calls let other threads run, take `progress=`, and stop on Ctrl-C.
"""

from ._archive import Archive
from ._bake import Baked, bake
from ._castle import Castle, Grids, Marker, Placement, Step, items, marker_kinds
from ._document import Document, find, installs, open
from ._lords import Lord, Pack, PortedLord
from ._map import Fit, Map, Start
from ._native import VERSION as __version__
from ._picture import Picture
from ._report import Change, Error, Finding, FindingWarning, Info, Progress
from ._streaming import Streaming
from ._textures import Textures

__all__ = [
    "Archive",
    "Baked",
    "Castle",
    "Change",
    "Document",
    "Error",
    "Finding",
    "FindingWarning",
    "Fit",
    "Grids",
    "Info",
    "Lord",
    "Map",
    "Marker",
    "Pack",
    "Picture",
    "Placement",
    "PortedLord",
    "Progress",
    "Start",
    "Step",
    "Streaming",
    "Textures",
    "__version__",
    "bake",
    "find",
    "installs",
    "items",
    "marker_kinds",
    "open",
]
