//! The findings of the mini-map.

crate::codes! {
    MISSING_TILE = "missing-tile", Error, "The tile is nowhere to be found. A warning in `render`";
    UNSAFE_NAME = "unsafe-name", Error, "The name is empty or has a path in it, so no file is looked for";
    WRONG_LENGTH = "wrong-length", Error, "The tile's length is not the entry's";
    NAME_MISMATCH = "name-mismatch", Error,
        "The name gives another face, zoom or entry id than the fields. A warning in `minimap build`";
    ENTRY_MISMATCH = "entry-mismatch", Error, "The tile's header differs from its entry in `fields`";
    DUPLICATE_TILE = "duplicate-tile", Error,
        "An earlier entry has the same name or place. A warning in `minimap build` and `extract`";
    OVERLAPPING_TILES = "overlapping-tiles", Error, "Two embedded tiles share bytes";
    WRONG_COUNT = "wrong-count", Error, "There are more entries than the header counts";
    BAD_ZOOM = "bad-zoom", Error, "The zoom is past 16, the most that an entry id can place";
    DAMAGED_TILE = "damaged-tile", Error, "The tile cannot be read, or a layer is cut off";
    DAMAGED_STREAM = "damaged-stream", Error,
        "The zlib stream is broken, fails its checksum, is not of its stated size, or holds a cut layer";
    WRONG_SIZE = "wrong-size", Warning, "The header's size of the directory is wrong";
    NO_TILES = "no-tiles", Warning, "The directory is empty";
    NOT_EMBEDDED = "not-embedded", Warning, "The directory says embedded, but the tile is only a loose file";
    ODD_NAME = "odd-name", Warning, "The name does not start with face, zoom and entry id";
    ODD_SIZE = "odd-size", Warning, "The size is not that of the zoom";
    BAD_ENTRY_ID = "bad-entry-id", Warning, "The entry id has more bits than its zoom uses";
    BAD_FACE = "bad-face", Warning, "The face is past 5";
    UNREADABLE_TEXTURE = "unreadable-texture", Warning, "A texture has none of the known forms";
    NO_TEXTURE = "no-texture", Note, "The tile has no diffuse texture";
    UNREADABLE_ROADS = "unreadable-roads", Note, "Layer 61 is not a mesh of the reported form";
    ZONE_FILE_UNUSED = "zone-file-unused", Note,
        "The `.zone` beside the directory does not give the game's coordinates, and why";
    OFFSET_READING = "offset-reading", Note, "Embedded offsets do not count from the file's start";
    UNKNOWN_LAYER = "unknown-layer", Note, "There is an unknown layer outside a payload";
    EXTRA_BYTES = "extra-bytes", Note, "There are bytes that nothing explains";
    OUTLINES_ONLY = "outlines-only", Warning, "`render`: no texture could be drawn, and why";
    TILE_LEFT_OUT = "tile-left-out", Warning, "`render`: a tile or its texture cannot be read";
    ROADS_LEFT_OUT = "roads-left-out", Warning, "A tile's roads are missing from the picture or the export, and why";
    TILES_NOT_PLACED = "tiles-not-placed", Warning,
        "Tiles are left out, since they have a bad zoom, their face lacks the zoom asked for, or the roads are of another face";
    PICTURE_SPLIT = "picture-split", Warning, "`render`: the picture has several `parts`";
    PICTURE_SCALED = "picture-scaled", Warning, "`render`: the picture is scaled down by `divisor`";
    ROW_ORDER = "row-order", Note,
        "`render` and `minimap extract`: the edge that textures have their `rows_from`, and whether that is a `guess`";
    POOR_SEAMS = "poor-seams", Warning, "`render`: the seams contradict the order of rows that was given";
    HOLES_FILLED = "holes-filled", Note, "`render`: coarser tiles fill holes";
    TEXTURE_READING = "texture-reading", Note, "`render` and `minimap extract`: how textures were read";
    TILE_RENAMED = "tile-renamed", Warning, "`minimap extract`: a name is unsafe, taken or not a tile's, and was replaced";
    TILES_DROPPED = "tiles-dropped", Warning, "`minimap build`: tiles of the original were left out, as was allowed";
}
