//! A castle file of either edition: reading and checking it.

use super::aiv::Plan;
use super::aivjson::Lines;
use super::codes;
use super::findings::condense;
use super::{AivFile, AivJsonFile, Castle, Edition, Options};
use crate::report::list;
use crate::{Context, Error, ErrorKind, Finding, Format, Result};

/// A castle file of either edition.
#[derive(Debug, Clone)]
pub enum CastleFile {
    /// For the classic game.
    Aiv(AivFile),
    /// For the Definitive Edition.
    AivJson(AivJsonFile),
}

impl CastleFile {
    /// Reads an `.aiv` or an `.aivjson`, told apart by content.
    pub fn read(bytes: &[u8]) -> Result<Self> {
        if AivFile::recognise(bytes) {
            AivFile::read(bytes).map(Self::Aiv)
        } else if AivJsonFile::recognise(bytes) {
            AivJsonFile::read(bytes).map(Self::AivJson)
        } else {
            Err(Error::new(ErrorKind::Unrecognised, "this is neither an .aiv nor an .aivjson"))
        }
    }

    pub(crate) fn from_json(format: Format, text: &str) -> Result<Self> {
        match format {
            Format::Aiv => AivFile::from_json(text).map(Self::Aiv),
            _ => AivJsonFile::from_json(text).map(Self::AivJson),
        }
    }

    /// The edition that reads this file.
    pub fn edition(&self) -> Edition {
        match self {
            Self::Aiv(_) => Edition::Classic,
            Self::AivJson(_) => Edition::Definitive,
        }
    }

    /// The file's bytes. A file that was read gives the bytes that it was read from.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        match self {
            Self::Aiv(file) => Ok(file.to_bytes()),
            Self::AivJson(file) => file.to_bytes(),
        }
    }

    /// The file as worldkiln's JSON document. A damaged file is refused, since the document would hide the damage.
    pub fn to_json(&self) -> Result<String> {
        match self {
            Self::Aiv(file) => file.ensure_sound().and_then(|()| file.to_json()),
            Self::AivJson(file) => file.to_json(),
        }
    }

    /// The castle in the file. A wrong checksum or size is an error here.
    pub fn castle(&self) -> Result<Castle> {
        self.sound_plan().map(|plan| plan.castle)
    }

    pub(super) fn sound_plan(&self) -> Result<Plan> {
        if let Self::Aiv(file) = self {
            file.ensure_sound()?;
        }
        self.plan()
    }

    pub(super) fn plan(&self) -> Result<Plan> {
        match self {
            Self::Aiv(file) => file.plan(),
            Self::AivJson(file) => Ok(Plan { castle: file.castle(), ..Plan::default() }),
        }
    }

    pub(super) fn add_lines(&self, findings: &mut [Finding]) {
        if let (Self::AivJson(file), false) = (self, findings.is_empty()) {
            let lines = Lines::of(file);
            findings.iter_mut().for_each(|finding| lines.add_to(finding));
        }
    }

    /// Faults of the file, and what will go wrong in the game of [`Options::target`].
    pub fn check(&self, _context: &Context<'_>, options: &Options) -> Result<Vec<Finding>> {
        self.checked_castle(options).map(|(_, findings)| findings)
    }

    /// The findings, and the castle unless the file is too damaged to give it.
    pub(super) fn checked_castle(&self, options: &Options) -> Result<(Option<Castle>, Vec<Finding>)> {
        let mut findings = Vec::new();
        let plan = match self {
            Self::Aiv(file) => {
                findings = file.container_findings();
                if file.ensure_plan_sound().is_err() {
                    return Ok((None, findings));
                }
                file.plan().inspect(|plan| findings.extend(file.plan_findings(plan)))?
            }
            Self::AivJson(file) => {
                let keys = file.unknown_keys();
                if !keys.is_empty() {
                    let message = format!("official files do not have these keys: {}", list(keys, 5));
                    findings.push(codes::UNKNOWN_KEY.finding(message).with_fix("check their spelling"));
                }
                findings.extend(file.marker_number_findings());
                self.plan()?
            }
        };
        findings.extend(plan.castle.all_findings(options.target.unwrap_or(self.edition()), &options.costs));
        // A broken footprint is the cause of the overlap that its whole building would make.
        findings.retain(|finding| finding.code != codes::OVERLAP.name || plan.broken.is_empty());
        let mut findings = condense(findings);
        self.add_lines(&mut findings);
        Ok((Some(plan.castle), findings))
    }
}
