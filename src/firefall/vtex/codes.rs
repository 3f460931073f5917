//! The findings of the virtual texture.

crate::codes! {
    TABLE_DAMAGED = "table-damaged", Error, "A table does not unpack to whole rows. The other levels are still read";
    TABLE_TOO_LARGE = "table-too-large", Error,
        "A table unpacks to more than four times its usual size, and more than 1 MiB";
    TABLE_ROW_COUNT = "table-row-count", Error, "A table has an unusual number of rows. A warning if that is a square";
    LEVEL_CUT = "level-cut", Error, "A level's file ends before its last tiles";
    LEVEL_OTHER_BUILD = "level-other-build", Error,
        "Sound tiles that the index does not list lie where the listed ones should be";
    TILE_DAMAGED = "tile-damaged", Error,
        "A tile has a bad header, does not unpack, fails its checksum, or has its last bytes changed";
    TILE_OUTSIDE_FILE = "tile-outside-file", Error, "A row points outside a file that is not cut";
    TILE_MODE_UNSUPPORTED = "tile-mode-unsupported", Error, "A tile is in mode 0";
    TILE_MODE_UNKNOWN = "tile-mode-unknown", Error, "A tile is in a mode that no source names";
    TILE_STREAM_END = "tile-stream-end", Note, "Most streams of a level end unusually, but their pixels are intact";
    LEVEL_MISSING = "level-missing", Note,
        "Which levels are absent, and what they would add. A warning with a picture from the viewer";
    LEVEL_UNUSED_BYTES = "level-unused-bytes", Note,
        "A file goes on after its last tile, as after a replacement that was undone or killed";
    INDEX_TRAILING_BYTES = "index-trailing-bytes", Note, "The index goes on after its last table; the bytes are kept";
    LAYOUT_UNCLEAR = "layout-unclear", Note, "The order or the border is a guess. A warning with a picture or list";
    PLACES_MISFIT = "places-misfit", Note,
        "No reading of the rectangles fits most of the set. A warning with a picture or list";
    TILES_STRAY = "tiles-stray", Note, "Tiles lie in no image. A warning with a picture or list";
    IMAGE_EMPTY = "image-empty", Note,
        "A record is all zeros or has no area, and is passed over. A warning with a picture or list";
    IMAGE_OUTSIDE = "image-outside", Note,
        "A rectangle leaves the grid, and is passed over. A warning with a picture or list";
    IMAGE_OVERSIZED = "image-oversized", Note,
        "A rectangle of over 16,384 tiles is mostly empty or over other images, and is passed over. A warning with a picture or list";
    IMAGE_SHARED = "image-shared", Note,
        "An image has the rectangle of the `others`, and so their texels. A warning with a picture or list";
    IMAGE_OVERLAP = "image-overlap", Note,
        "An image has some tiles in common with the `others`. A warning with a picture or list";
    IMAGE_UNNAMED = "image-unnamed", Note,
        "An image has a place, but its three hashes are 0. A warning with a picture or list";
    IMAGE_COARSER = "image-coarser", Note,
        "`export`: images have no tile at the sharpest level at hand, and come from a coarser one";
    TILES_EMPTY = "tiles-empty", Note, "`export`: the index lists no tile for part of a picture";
    NORMALS_DECODED = "normals-decoded", Note, "`export`: a `picture` is decoded, on the guess that it is a normal map";
    NO_NORMALS = "no-normals", Note, "`export`: normals were asked for, but no layer looks like a normal map";
    ALPHA_DROPPED = "alpha-dropped", Note, "`export`: a `picture` is made opaque, on the guess that alpha is no opacity";
    PICTURE_SHRUNK = "picture-shrunk", Note, "`render`: the level is too large to draw texel for texel";
    PICTURE_PADDED = "picture-padded", Note, "`pack`: pictures were padded to whole tiles. A warning in `replace`";
    ALSO_REPLACED = "also-replaced", Warning, "`replace`: other `images` share tiles with the asset, and change too";
    LEVEL_NOT_REPLACED = "level-not-replaced", Warning, "`replace`: absent levels keep the old picture";
}
