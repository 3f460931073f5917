//! What a workbench can be asked.

use serde::Deserialize;

use super::job_choice::JobChoice;
use crate::firefall::vtex::Channels;
use crate::stronghold::Edition;
use crate::stronghold::editing::Edit;
use crate::titanfall::stbsp::Heat;

/// One thing to do or to tell. [`Route`](super::Route) makes one from what a page sends.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub enum Request {
    /// Lists the files anew.
    Files,
    /// Takes a file from elsewhere into memory.
    Upload(Dropped, Vec<u8>),
    /// Puts a drop's files beside an open file, if they are its levels, tiles or map.
    Join(Joining),
    /// Reads a file anew, and says what it is.
    Open(Named),
    /// What `info` says.
    Summary(Named),
    /// What `check` says.
    Check(CheckChoice),
    /// What `render` draws, as a file.
    Picture(PictureChoice),
    /// The same picture, after the findings that come with it.
    Render(PictureChoice),
    /// The names of an export's files, and what they leave out.
    Convert(Conversion),
    /// One file of an export.
    Export(Conversion),
    /// How many fields and unexplained bytes a file has.
    Inspect(Named),
    /// Some fields of a group.
    Fields(FieldPage),
    /// The field at an offset.
    Locate(Span),
    /// Some bytes.
    Bytes(Span),
    /// A castle, with its unsaved edits.
    Castle(Named),
    /// A castle's revision alone, for following other clients.
    Revision(Named),
    /// Every item and kind of marker.
    Catalogue,
    /// Starts a castle, which is in memory until it is saved.
    NewCastle(NewCastle),
    /// What an edit would do.
    Preview(Named, Edit),
    /// Carries out an edit.
    Edit(Seen, Edit),
    /// Takes back the last edit.
    Undo(Seen),
    /// Makes it again.
    Redo(Seen),
    /// Mends what `castle repair` mends, as unsaved work, and lists the changes.
    Repair(Seen),
    /// Drops the unsaved edits and their history.
    Discard(Seen),
    /// Writes a castle to the store.
    Save(Seen, SaveAs),
    /// The terrain around a player's keep on a map.
    Site(SiteChoice),
    /// How well a castle fits there.
    Fit(SiteChoice),
    /// A castle in a pixel a tile, as a PNG file.
    Thumbnail(Named),
    /// The lords of a pack, with their castles and findings.
    Lords(PackChoice),
    /// Works on a whole folder, a pack or a level, and gives a report and one file.
    Job(JobChoice),
    /// The folders in which a bake can look for a game's models.
    Games,
    /// The levels and images of a virtual texture.
    Atlas(Named),
    /// Up to 64 of its tiles.
    Tiles(Named, Vec<TileChoice>),
    /// One of its assets, as a PNG file.
    Asset(AssetChoice),
    /// The same PNG, after its name, size and findings.
    ExportAsset(AssetChoice),
    /// A stitched mini-map, or one tile.
    Minimap(MinimapChoice),
    /// The materials of streaming data.
    Materials(Named),
    /// Its heat map.
    Heat(HeatChoice),
    /// Its histogram at a position.
    Cell(Position),
    /// The lines of the level that lies beside it.
    Outline(Named),
    /// That level's spawn points.
    SpawnPoints(Named),
}

/// A file, by its listed name.
#[derive(Debug, Clone, Default, Deserialize)]
#[non_exhaustive]
pub struct Named {
    /// The name.
    pub file: String,
}

impl From<&str> for Named {
    fn from(file: &str) -> Self {
        Self { file: file.to_owned() }
    }
}

/// A castle as a client last saw it.
#[derive(Debug, Clone, Default, Deserialize)]
#[non_exhaustive]
pub struct Seen {
    /// Its listed name.
    pub file: String,
    /// Unless this is still its revision, the request is refused as `stale`. An edit, an undo and a redo need one.
    pub revision: Option<u64>,
    /// The step that the client stands at. Undoing this edit gives it back as [`CastleState::cursor`](super::CastleState::cursor).
    pub cursor: Option<usize>,
    /// Reply with only the steps that change, and no findings.
    #[serde(default)]
    pub brief: bool,
}

impl Seen {
    /// The castle `file` at `revision`.
    pub fn new(file: &str, revision: u64) -> Self {
        Self { file: file.to_owned(), revision: Some(revision), ..Self::default() }
    }
}

/// How to save. The default is in place, and asks before anything is lost.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct SaveAs {
    /// Where to. Its extension picks the edition.
    pub name: Option<String>,
    /// Replace another file of that name, or what another program has written since the castle was opened.
    pub overwrite: bool,
    /// Drop what the file cannot hold.
    pub allow_loss: bool,
}

/// A castle to start.
#[derive(Debug, Clone, Deserialize)]
#[non_exhaustive]
pub struct NewCastle {
    /// The edition that it is for.
    pub edition: Edition,
}

impl From<Edition> for NewCastle {
    fn from(edition: Edition) -> Self {
        Self { edition }
    }
}

/// A player's keep on a map.
#[derive(Debug, Clone, Default, Deserialize)]
#[non_exhaustive]
pub struct SiteChoice {
    /// The listed name of the castle to test there.
    #[serde(default)]
    pub file: String,
    /// The listed name of the map.
    pub map: String,
    /// From 1 to 8. The default is the first who has a keep.
    pub player: Option<u8>,
}

/// A pack of lords, and which of its files to use where it has several of a kind.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct PackChoice {
    /// One of [`Listing::packs`](super::Listing::packs).
    pub folder: String,
    /// The file of personalities.
    pub aic: Option<String>,
    /// The set of castles.
    pub aiv: Option<String>,
    /// The file of starting troops.
    pub troops: Option<String>,
}

/// A file from outside the store.
#[derive(Debug, Clone, Default, Deserialize)]
#[non_exhaustive]
pub struct Dropped {
    /// Its name, with the folders that were dropped.
    pub name: String,
    /// The folder that an earlier file of this drop was given.
    pub folder: Option<String>,
    /// Whether it is the only one. It is then listed whatever it is, so that opening it can say what it is.
    #[serde(default)]
    pub alone: bool,
}

/// A drop, and the file that it may belong to.
#[derive(Debug, Clone, Default, Deserialize)]
#[non_exhaustive]
pub struct Joining {
    /// The open file.
    pub file: String,
    /// The drop's folder.
    pub folder: String,
}

/// A file to check.
#[derive(Debug, Clone, Default, Deserialize)]
#[non_exhaustive]
pub struct CheckChoice {
    /// Its listed name.
    pub file: String,
    /// Also unpack every tile of a virtual texture, which can take minutes.
    #[serde(default)]
    pub thorough: bool,
}

/// What a picture shows. Each format takes the choices that are its own.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct PictureChoice {
    /// The listed name.
    pub file: String,
    /// As [`Seen::revision`].
    pub revision: Option<u64>,
    /// SVG in place of PNG.
    pub svg: bool,
    /// No heading, legend, margin or outline.
    pub bare: bool,
    /// The last step of a castle to draw.
    pub step: Option<usize>,
    /// The layer of a virtual texture or a mini-map.
    pub layer: Option<String>,
    /// The level of a virtual texture.
    pub level: Option<usize>,
    /// The zoom of a mini-map.
    pub zoom: Option<u32>,
    /// The channels of a virtual texture.
    pub channels: Option<Channels>,
    /// Draw a mini-map mirrored, with y down.
    pub y_down: bool,
    /// Whether to draw a mini-map's roads.
    pub roads: Option<bool>,
    /// Leave out the outlines of images and tiles.
    pub hide_outlines: bool,
    /// Leave out the names of tiles.
    pub hide_names: bool,
    /// What a heat map shows.
    pub heat: Heat,
    /// Its material, by name or as `#INDEX`.
    pub material: Option<String>,
    /// Draw the level over it.
    pub outline: bool,
}

/// A file in another format.
#[derive(Debug, Clone, Default, Deserialize)]
#[non_exhaustive]
pub struct Conversion {
    /// Its listed name.
    pub file: String,
    /// As [`Seen::revision`].
    pub revision: Option<u64>,
    /// The name of the format.
    pub format: String,
    /// Drop what that cannot hold.
    #[serde(default)]
    pub allow_loss: bool,
    /// 0 is the file itself, and the rest are its companions.
    #[serde(default)]
    pub part: usize,
}

/// Up to 1,000 fields of a group.
#[derive(Debug, Clone, Default, Deserialize)]
#[non_exhaustive]
pub struct FieldPage {
    /// The listed name.
    pub file: String,
    /// The group's index at each depth, with dots between.
    pub at: String,
    /// How many to pass over.
    pub first: usize,
    /// How many to give.
    pub count: usize,
}

/// Up to 65,536 bytes of a file.
#[derive(Debug, Clone, Default, Deserialize)]
#[non_exhaustive]
pub struct Span {
    /// Its listed name.
    pub file: String,
    /// Where they start.
    pub offset: u64,
    /// How many.
    #[serde(default)]
    pub length: usize,
}

/// A tile of a virtual texture.
#[derive(Debug, Clone, Default, Deserialize)]
#[non_exhaustive]
pub struct TileChoice {
    /// Its level.
    pub level: usize,
    /// Its column.
    pub x: u32,
    /// Its row.
    pub y: u32,
    /// The layer to give.
    pub layer: usize,
    /// The channels to show.
    pub channels: Channels,
}

/// An asset of a virtual texture.
#[derive(Debug, Clone, Default, Deserialize)]
#[non_exhaustive]
pub struct AssetChoice {
    /// The listed name of the index.
    pub file: String,
    /// Its id or path.
    pub asset: String,
    /// The image to take it from, if several have it. The default is the first.
    pub image: Option<usize>,
    /// The layer to take it from, if that image has it in several.
    pub layer: Option<usize>,
}

/// How a mini-map is stitched.
#[derive(Debug, Clone, Default, Deserialize)]
#[non_exhaustive]
pub struct MinimapChoice {
    /// The listed name.
    pub file: String,
    /// The default is the finest.
    pub zoom: Option<u32>,
    /// `diffuse` or `normal`.
    pub layer: String,
    /// Draw it mirrored, with y down.
    #[serde(default)]
    pub y_down: bool,
}

/// A heat map of streaming data.
#[derive(Debug, Clone, Default, Deserialize)]
#[non_exhaustive]
pub struct HeatChoice {
    /// The listed name.
    pub file: String,
    /// What it shows.
    pub heat: Heat,
    /// Its material, by name or as `#INDEX`.
    pub material: Option<String>,
}

/// A place in streaming data, in world units.
#[derive(Debug, Clone, Default, Deserialize)]
#[non_exhaustive]
pub struct Position {
    /// The listed name.
    pub file: String,
    /// To the east.
    pub x: f64,
    /// To the north.
    pub y: f64,
}
