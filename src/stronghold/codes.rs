//! The findings about castles. In a conversion, a loss is an error until it is allowed, and then a warning.

use crate::finding::codes;

codes! {
    NO_KEEP = "no-keep", Error, "The castle has no keep";
    SECOND_KEEP = "second-keep", Error, "The castle has more than one keep";
    UNKNOWN_ITEM = "unknown-item", Error,
        "An id that no edition knows: crashes, stray crenels or halted building";
    OFF_GRID = "off-grid", Error, "An item or marker is not wholly on the grid";
    TOO_MANY_STEPS = "too-many-steps", Error, "Something is built after step 999: stray walls";
    TOO_MANY_WALL_TILES = "too-many-wall-tiles", Error, "Over 4,000 tiles of wall, crenel, moat and pitch";
    SIEGE_MARKER_CRASH = "siege-marker-crash", Warning,
        "Over 8 markers of one siege engine. One report has a crash once the engineers' guild stands, and another none";
    TOO_MANY_KILLING_PITS = "too-many-killing-pits", Warning, "Over 100 killing pits; the rest are not built";
    TOO_MANY_DOG_CAGES = "too-many-dog-cages", Warning, "Over 10 dog cages; the rest are not built";
    TOO_MANY_PAUSES = "too-many-pauses", Warning,
        "Over 19 pauses, or 49 in the Definitive Edition; the rest are ignored";
    NO_PAUSE_LENGTH = "no-pause-length", Warning,
        "The length of a pause is 0 or less; the classic game then uses 100";
    TOO_MANY_MARKERS = "too-many-markers", Warning, "Over 10 markers of a kind";
    UNKNOWN_MARKER = "unknown-marker", Warning, "A kind of marker that no edition knows";
    ITEM_ZERO = "item-zero", Warning, "Item 0 has a position; its meaning is open";
    DEFINITIVE_ONLY = "definitive-only", Warning, "An item or marker that an `.aiv` cannot hold";
    CROWDED_STEP = "crowded-step", Warning,
        "A step has different items, or several that are built singly; only the first is built";
    OVERLAP = "overlap", Warning, "Two items share a tile";
    YARD_BLOCKED = "yard-blocked", Warning, "A yard is built over, meets another or leaves the grid";
    NO_WAY_OUT = "no-way-out", Warning, "Estimate: no path leads from the keep to the grid's edge";
    DRAWBRIDGE_ONLY = "drawbridge-only", Warning,
        "Estimate: every way out crosses a drawbridge. A note if no single bridge shuts the castle in";
    UNREACHABLE = "unreachable", Warning,
        "Estimate: no path from the keep reaches a workplace, a store, the stables or a building that recruits";
    UNREACHABLE_MOAT = "unreachable-moat", Warning,
        "Estimate: no digger can walk to a stretch of moat, so the rest stays undug";
    TOO_FEW_HOVELS = "too-few-hovels", Warning,
        "Estimate: the finished castle has more `workers` than `housing`, or it recruits and has under 24 beds to spare";
    IGNORED_MARKERS = "ignored-markers", Note,
        "Markers for pikemen, swordsmen and Arabian swordsmen need a patch";
    NEVER_BUILT = "never-built", Note, "Ponds are not built";
    WRONG_CRC = "wrong-crc", Error, "A packed section fails its CRC-32";
    WRONG_SIZE = "wrong-size", Error, "A section has another size than it states, or than its kind must have";
    STREAM_DAMAGED = "stream-damaged", Error, "A packed section cannot be unpacked";
    BAD_DIRECTORY = "bad-directory", Error, "The header or the directory contradicts the sections";
    MISSING_SECTION = "missing-section", Error,
        "A section is missing. In an `.aiv` it is a warning, but for sections 2007 and 2008";
    UNKNOWN_SECTION = "unknown-section", Error,
        "A section that the game does not know, so that it skips the castle";
    BROKEN_FOOTPRINT = "broken-footprint", Warning, "A building lacks tiles";
    NO_STEP = "no-step", Warning, "An item has step 0";
    STALE_EDITOR_LAYERS = "stale-editor-layers", Warning,
        "Section 2004 or 2005 is wrong on a building, which the editor then breaks into tiles";
    WRONG_STEP_COUNT = "wrong-step-count", Warning, "Section 2009 is wrong";
    IDLE_PAUSES = "idle-pauses", Warning, "A pause is listed twice, or follows no step";
    UNUSUAL_HEADER = "unusual-header", Warning, "The header has another version or number of slots";
    UNKNOWN_KEY = "unknown-key", Warning, "An `.aivjson` has a key that official files lack";
    MARKER_NUMBER_OUT_OF_RANGE = "marker-number-out-of-range", Warning, "A marker's `number` is outside 0 to 9";
    MARKER_NUMBER_TWICE = "marker-number-twice", Warning, "Two markers of a kind have one `number`";
    UNREAD_MARKERS = "unread-markers", Note, "Markers in rows 0, 22 or 23";
    EXTRA_BYTES = "extra-bytes", Note, "Bytes outside any section";
    RESERVED_GROUND = "reserved-ground", Warning, "Only from a conversion: reserved ground is dropped";
    DUMMY_STEP = "dummy-step", Warning, "Only from a conversion: a dummy step becomes reserved ground or a gap";
    KEPT_DELAYS = "kept-delays", Note, "Only from a conversion: steps of reserved ground became dummy steps";
}
