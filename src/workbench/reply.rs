//! What a workbench answers.

use serde::Serialize;
use serde_json::{Value, json};

use super::refusal::Refusal;
use crate::stronghold::editing::Applied;
use crate::stronghold::{Cost, Item, Marker, Placement, Tile};
use crate::{Finding, Format, Remedy};

/// The answer to a [`Request`](super::Request).
#[derive(Debug, Clone)]
#[non_exhaustive]
pub enum Reply {
    /// The files that can be opened.
    Files(Listing),
    /// What a file is.
    Opened(Opened),
    /// A castle as it is now.
    Castle(Box<CastleState>),
    /// Where a castle was written.
    Saved(Saved),
    /// What a check found.
    Findings(Vec<Finding>),
    /// The bytes of a file to hand to the user.
    File(Vec<u8>),
    /// JSON text that describes something for a page to draw.
    Json(String),
    /// Such a description, and the pictures or numbers that it describes.
    Parts(String, Vec<Vec<u8>>),
    /// Nothing was done.
    Refused(Refusal),
}

impl Reply {
    pub(super) fn json(value: &impl Serialize) -> Self {
        Self::Json(text_of(value))
    }

    pub(super) fn parts(description: &Value, parts: Vec<Vec<u8>>) -> Self {
        Self::Parts(description.to_string(), parts)
    }

    /// Whether [`Reply::into_bytes`] gives JSON text.
    pub fn is_json(&self) -> bool {
        !matches!(self, Self::File(_) | Self::Parts(..))
    }

    /// The reply as a transport sends it. Parts follow each other, each after its length as a little-endian `u32`.
    pub fn into_bytes(self) -> Vec<u8> {
        match self {
            Self::Files(listing) => text_of(&listing).into(),
            Self::Opened(opened) => text_of(&opened).into(),
            Self::Castle(state) => text_of(&state).into(),
            Self::Saved(saved) => text_of(&saved).into(),
            Self::Findings(findings) => text_of(&with_remedies(&findings)).into(),
            Self::Refused(refusal) => text_of(&json!({ "error": refusal })).into(),
            Self::Json(text) => text.into(),
            Self::File(bytes) => bytes,
            Self::Parts(description, parts) => {
                let mut bytes = Vec::new();
                for part in [description.into_bytes()].into_iter().chain(parts) {
                    bytes.extend((part.len() as u32).to_le_bytes());
                    bytes.extend(part);
                }
                bytes
            }
        }
    }
}

fn text_of(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("every key in a reply is text")
}

/// A viewer's spelling for [`Remedy::set_spelling`]: an option as the page labels it, and a job as its command.
pub fn spell_remedy(remedy: Remedy) -> String {
    if remedy.job.is_some() { format!("`worldkiln {}`", remedy.arguments()) } else { remedy.in_plain_words() }
}

/// Findings as the command line prints them, and with the remedies that a page can offer as buttons.
pub(super) fn with_remedies(findings: &[Finding]) -> Vec<impl Serialize> {
    #[derive(Serialize)]
    struct Offer<'a> {
        #[serde(flatten)]
        finding: &'a Finding,
        #[serde(skip_serializing_if = "<[_]>::is_empty")]
        remedies: &'a [Remedy],
    }
    findings.iter().map(|finding| Offer { finding, remedies: &finding.remedies }).collect()
}

fn serialize_findings<S: serde::Serializer>(findings: &[Finding], serializer: S) -> Result<S::Ok, S::Error> {
    with_remedies(findings).serialize(serializer)
}

/// The files that can be opened.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Listing {
    /// The one to show first.
    pub first: Option<String>,
    /// The most bytes that dropped files may take together.
    pub upload_limit: usize,
    /// In the order in which people count.
    pub files: Vec<ListedFile>,
    /// The folders that are packs of lords. Each name is empty or ends in `/`.
    pub packs: Vec<String>,
}

/// A file that can be opened.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct ListedFile {
    /// Its name in requests.
    pub path: String,
    /// The format that its name stands for.
    pub format: Option<Format>,
    /// `None` if only unsaved work is left of it.
    pub size: Option<u64>,
    /// Whether it has unsaved edits.
    pub unsaved: bool,
}

/// What a file is.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Opened {
    /// Its name in requests.
    pub path: String,
    /// The format of its content.
    pub format: Format,
    /// The formats that it can be exported as.
    #[serde(serialize_with = "with_extensions")]
    pub targets: Vec<Format>,
    /// Whether it can be saved where it came from, unlike a new castle or a sample.
    pub on_disk: bool,
    /// Whether there is a folder to save in.
    pub has_folder: bool,
}

fn with_extensions<S: serde::Serializer>(formats: &[Format], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(formats.iter().map(|format| json!({ "format": format, "extension": format.extension() })))
}

/// Where a castle was written.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Saved {
    /// The file's name in requests.
    pub path: String,
    /// What had to change for the file to hold it.
    pub findings: Vec<Finding>,
}

/// All that an editor shows of a castle.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct CastleState {
    /// Changes whenever anything here does.
    pub revision: u64,
    /// Whether it differs from its file.
    pub unsaved: bool,
    /// Whether there is an edit to take back.
    pub can_undo: bool,
    /// Whether there is an edit to make again.
    pub can_redo: bool,
    /// How long each pause lasts, in AI turns.
    pub pause_length: i32,
    /// How many steps at the start and at the end a brief reply leaves out, since they are as the client has them.
    pub unchanged: [usize; 2],
    /// The other steps.
    pub steps: Vec<StepState>,
    /// Every marker.
    pub markers: Vec<Marker>,
    /// The identity of each marker.
    pub marker_ids: Vec<u64>,
    /// What a check finds. A brief reply has none.
    #[serde(serialize_with = "serialize_findings")]
    pub findings: Vec<Finding>,
    /// The cost of the whole castle.
    pub costs: Cost,
    /// What each step adds to that, also in a brief reply. In JSON it is a list for each good.
    #[serde(serialize_with = "by_good")]
    pub step_costs: Vec<Cost>,
    /// Where the edit left its work.
    pub applied: Option<Applied>,
    /// The step that new work should follow now, if the request settles that.
    pub cursor: Option<usize>,
    /// Why the unsaved edits would not outlast the workbench, if the store could not keep them.
    pub draft_problem: Option<String>,
    /// What the castle uses and the catalogue does not offer.
    pub(super) other_items: Vec<Value>,
    pub(super) other_markers: Vec<Value>,
    pub(super) mirror_centres: Value,
}

fn by_good<S: serde::Serializer>(costs: &[Cost], serializer: S) -> Result<S::Ok, S::Error> {
    let amounts = |good: usize| costs.iter().map(|cost| cost.values()[good]).collect::<Vec<_>>();
    serializer.collect_map(Cost::NAMES.iter().enumerate().map(|(good, name)| (name, amounts(good))))
}

/// A step as an editor shows it.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct StepState {
    /// Stays with the step through every edit, undo and save. Nothing else in the castle ever has it.
    pub id: u64,
    /// Whether the AI pauses after it.
    pub pause: bool,
    /// What it places.
    #[serde(rename = "parts", serialize_with = "as_parts")]
    pub placements: Vec<Placement>,
    /// The identity of each placement, which stays with it when it moves.
    pub piece_ids: Vec<u64>,
}

/// Placements of one item. A wall of thousands of tiles names its item once.
#[derive(Serialize, serde::Deserialize)]
pub(super) struct Part {
    pub(super) item: Item,
    pub(super) tiles: Vec<Tile>,
}

pub(super) fn parts(placements: &[Placement]) -> Vec<Part> {
    let runs = placements.chunk_by(|a, b| a.item == b.item);
    runs.map(|run| Part { item: run[0].item, tiles: run.iter().map(|placed| placed.tile).collect() }).collect()
}

fn as_parts<S: serde::Serializer>(placements: &[Placement], serializer: S) -> Result<S::Ok, S::Error> {
    parts(placements).serialize(serializer)
}
