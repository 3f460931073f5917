//! The kinds of finding about maps, fits and saved plans. Those about a damaged file are the container's.

crate::codes! {
    BLANK_STREAM = "blank-stream", Note, "Section 1190 has zeros for a stream, as is reported of the Definitive Edition's own maps";
    UNKNOWN_LAYOUT = "unknown-layout", Note, "A section of the terrain is missing or has another size than in known files. The file converts, but cannot be drawn or fitted on";
    SAVED_GAME = "saved-game", Warning, "A fit was tried on a saved game, whose keeps have moved and whose castles stand";
    UNKNOWN_RULE = "unknown-rule", Warning, "The placement test is not known for this size, version or start. The known one was applied";
    NO_KEEPS = "no-keeps", Warning, "A fit was tried on a map without keeps";
    BLOCKED = "blocked", Warning, "In the editor, the chosen map blocks a building or what a step paints";
    PARTIAL_FIT = "partial-fit", Warning, "A saved castle had fitted only in part, so it has holes";
    KEEP_LOST = "keep-lost", Warning, "A saved castle has lost its keep, which is put at (43, 43)";
    LEFT_OUT = "left-out", Warning, "A saved item or marker is unknown, leaves the grid or overlaps another, and is left out";
}
