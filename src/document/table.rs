//! The one table of formats. `Format`, `Document`, `Options` and every dispatch are made from it.

/// Hands the table to the macro `$define`.
///
/// A group has a field in `Options`. In it, each type of file has a variant of `Document`, and lists its formats: a
/// number that is never changed, the name, the extensions and the role. Content is tried in this order.
macro_rules! formats {
    ($define:ident) => {
        $define! {
            games {
                /// For `.aiv` and `.aivjson`.
                castle: crate::stronghold::Options {
                    /// A castle plan of either edition.
                    Castle(crate::stronghold::CastleFile) {
                        /// A castle plan of the classic Stronghold Crusader.
                        Aiv = 0, "aiv", ["aiv"], Game;
                        /// A castle plan of the Definitive Edition.
                        AivJson = 1, "aivjson", ["aivjson", "aiv.json"], Game;
                    }
                }
                /// For `.map`, `.sav`, `.msv` and `.trail`.
                map: crate::stronghold::map::Options {
                    /// A map or a saved game of either edition.
                    Map(crate::stronghold::map::MapFile) {
                        /// A map, a saved game or a trail mission of Stronghold Crusader.
                        Map = 10, "map", ["map", "sav", "msv", "trail"], GameByContent;
                    }
                }
                /// For `.worldDir` and `.worldMap`.
                minimap: crate::firefall::minimap::Options {
                    /// The tile list of a mini-map.
                    WorldDir(crate::firefall::minimap::WorldDir) {
                        /// The tile list of a Firefall mini-map.
                        WorldDir = 3, "worlddir", ["worldDir"], Game;
                    }
                    /// A mini-map tile.
                    WorldMap(crate::firefall::minimap::WorldMap) {
                        /// One tile of a Firefall mini-map.
                        WorldMap = 4, "worldmap", ["worldMap"], Game;
                    }
                }
                /// For `.stbsp`.
                stbsp: crate::titanfall::stbsp::Options {
                    /// Texture-streaming data.
                    Stbsp(crate::titanfall::stbsp::StbspFile) {
                        /// Texture-streaming data of Titanfall 2 and Apex Legends.
                        Stbsp = 5, "stbsp", ["stbsp"], Game;
                    }
                }
                /// For `.bsp`.
                bsp: crate::titanfall::bsp::Options {
                    /// A Titanfall 2 map.
                    Bsp(crate::titanfall::bsp::BspFile) {
                        /// A map of Titanfall 2.
                        Bsp = 11, "bsp", ["bsp"], GameByContent;
                    }
                }
                /// For `.vtex_idx`.
                vtex: crate::firefall::vtex::Options {
                    /// The index of a virtual texture.
                    VtexIndex(crate::firefall::vtex::Index) {
                        /// The index of Firefall's virtual texture.
                        VtexIndex = 2, "vtex-index", ["vtex_idx"], Game;
                    }
                }
            }
            others {
                /// worldkiln's own document of a game's file.
                Json = 6, "json", ["json"], Document;
                /// An export for spreadsheets.
                Csv = 7, "csv", ["csv"], Export;
                /// An export for modelling tools, with a `.mtl` beside it.
                Obj = 8, "obj", ["obj"], Export;
                /// An export for modelling tools, as binary glTF.
                Glb = 9, "glb", ["glb"], Export;
            }
        }
    };
}
pub(super) use formats;
