//! The findings about a map, its models and its materials.

crate::codes! {
    STATIC_PROPS_LEFT_OUT = "static-props-left-out", Warning, "static props lack their model, or their records cannot be used; `props` counts them";
    MISSING_MODEL = "missing-model", Warning, "`models` were found in none of the places `searched`";
    UNREADABLE_MODEL = "unreadable-model", Warning, "the model at `path` is empty, damaged or of another version, and is left out";
    UNREADABLE_VMT = "unreadable-vmt", Warning, "the `.vmt` at `path` is taken to be opaque and without textures";
    UNREADABLE_ARCHIVE = "unreadable-archive", Warning, "an archive cannot be opened, so it is not searched";
    UNREADABLE_BRUSHES = "unreadable-brushes", Warning, "the clip brushes are damaged, so they give no floors";
    MISSING_ENTITY_FILE = "missing-entity-file", Warning, "the map lists `.ent` `files` that are not beside it";
    MISPLACED_ENTITY = "misplaced-entity", Warning, "entities are left out because their `origin` or `angles` are not three numbers";
    UNPLACED_BRUSH_MODEL = "unplaced-brush-model", Warning, "no entity places a brush model, so it is left out";
    NO_MATERIAL = "no-material", Warning, "the level has only sky and tool surfaces";
    NO_UV_AREA = "no-uv-area", Warning, "no triangle has any UV area, so mips cannot be told";
    OVER_MATERIAL_LIMIT = "over-material-limit", Warning, "the level has more `materials` than a `.stbsp` of version 8.0 holds";
    PICTURE_INCOMPLETE = "picture-incomplete", Warning, "not from `check`: the level has more than one picture can show";
    UNLISTED_ENTITY_FILE = "unlisted-entity-file", Note, "`.ent` `files` beside the map are not listed in it, so they are not read";
    MISSING_BRUSH_MODEL = "missing-brush-model", Note, "an entity names a brush model that the map does not have";
    ANIMATED_MODEL = "animated-model", Note, "static props have `models` that are not static, so which way is up is a guess";
    BORROWED_ARCHIVE = "borrowed-archive", Note, "files come from `archives` of other levels, which the game is reported not to load";
    NO_GAME_FOLDER = "no-game-folder", Note, "some `materials` are taken to be in rpaks, though the game's files were not searched for their `.vmt`";
    NO_SPAWN_POINT = "no-spawn-point", Note, "without a spawn point a bake cannot tell where pilots go from scenery";
}

/// Where else to look for a level's files.
pub(super) const GAME: crate::Remedy = crate::Remedy::option("game").with_value("DIR");
