//! What a bake can find, besides what the readers of a map do.

crate::codes! {
    OUT_OF_REACH = "out-of-reach", Warning,
        "Triangles, props or spawn points are left out: a coordinate is not a number, or is past 4,000,000.";
    NO_FLOOR = "no-floor", Warning, "Only spawn points are baked. Without those either, the bake fails.";
    NO_UV_AREA = "no-uv-area", Warning, "No triangle has any UV area. The bake goes on.";
    UNUSED_VMT = "unused-vmt", Warning, "A material that is listed as a `.vmt` is not in the level.";
    NOTHING_SEEN = "nothing-seen", Warning, "The probes of some cells (`cells`) see only sky or the void.";
    REACH_UNKNOWN = "reach-unknown", Warning,
        "Only what can be reached was asked for, but there is no spawn point to tell from. All is baked.";
    UNNAMED_MATERIAL = "unnamed-material", Warning,
        "Part of a glTF mesh has no named material, and is baked as `unnamed`.";
    NO_DEFAULT_SCENE = "no-default-scene", Warning,
        "A glTF file has several scenes and no default. The first with any nodes (`scene`) is baked.";
    NEWER_GLTF = "newer-gltf", Warning, "A glTF file asks for a reader of a later version, and is read as 2.0.";
    UNKNOWN_EXTENSION = "unknown-extension", Warning,
        "A glTF file requires an extension that is not known, and is read without it.";
}
