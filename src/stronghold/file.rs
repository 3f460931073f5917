//! A castle file of either edition: reading its castle, and saving one over it.

use super::aiv::Plan;
use super::aivjson::Lines;
use super::fit::fit;
use super::rules::{self, located};
use super::{AivFile, AivJsonFile, Castle, Edition, ItemKind, Options, limits};
use crate::report::{count, list};
use crate::{Context, Converted, Error, ErrorKind, Finding, Format, Result, Severity};

/// Whether a conversion may drop or replace what the source's game would have used.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Loss {
    /// Fail with [`ErrorKind::Loss`] and a list of it.
    #[default]
    Refuse,
    /// Go ahead, and report each change.
    Allow,
}

impl Loss {
    /// Takes the findings of severity error as losses: refuses them all, or turns them into warnings.
    pub(super) fn settle(self, findings: &mut [Finding], headline: impl FnOnce(String) -> String) -> Result<()> {
        const LISTED: usize = 40;
        let losses: Vec<&mut Finding> =
            findings.iter_mut().filter(|finding| finding.severity == Severity::Error).collect();
        if self == Self::Allow || losses.is_empty() {
            losses.into_iter().for_each(|loss| loss.severity = Severity::Warning);
            return Ok(());
        }
        let error = Error::new(ErrorKind::Loss, headline(count(losses.len(), "thing")));
        let more = losses.len().checked_sub(LISTED).filter(|&more| more > 0).map(|more| format!("and {more} more"));
        let lines = losses.iter().take(LISTED).map(|loss| format!("- {}", loss.message)).chain(more);
        Err(lines.fold(error, Error::with_detail).with_hint("nothing was written; --allow-loss makes these changes"))
    }
}

/// A castle file of either edition.
#[derive(Debug, Clone)]
pub enum CastleFile {
    /// For the classic game.
    Aiv(AivFile),
    /// For the Definitive Edition.
    AivJson(AivJsonFile),
}

impl Edition {
    /// The format of its castle files.
    pub fn format(self) -> Format {
        match self {
            Self::Classic => Format::Aiv,
            Self::Definitive => Format::AivJson,
        }
    }

    /// The edition that reads `format`, if that is a castle's.
    pub fn of(format: Format) -> Option<Self> {
        [Self::Classic, Self::Definitive].into_iter().find(|edition| edition.format() == format)
    }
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

    fn sound_plan(&self) -> Result<Plan> {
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

    /// The file for `edition`. For its own edition that is the same bytes.
    pub fn convert(&self, edition: Edition, loss: Loss) -> Result<Converted> {
        let plan = self.sound_plan()?;
        if edition == self.edition() {
            self.to_bytes().map(Converted::from)
        } else {
            self.rewrite(plan, edition, loss, true)
        }
    }

    /// The file for `edition` with `castle` in place of its own.
    ///
    /// In its own edition it keeps what a castle does not say, such as the editor's state; an unchanged castle gives the same bytes.
    pub fn save(&self, castle: &Castle, edition: Edition, loss: Loss) -> Result<Converted> {
        let plan = self.sound_plan()?;
        if plan.castle == *castle {
            return self.convert(edition, loss);
        }
        self.rewrite(Plan { castle: castle.clone(), ..plan }, edition, loss, false)
    }

    /// `is_unedited` says that the plan's steps are still the file's frames, so that findings can give their lines.
    pub(super) fn rewrite(&self, mut plan: Plan, edition: Edition, loss: Loss, is_unedited: bool) -> Result<Converted> {
        plan.castle.ensure_bounded()?;
        let mut findings = fit(&mut plan.castle, self.edition(), edition);
        if is_unedited {
            self.add_lines(&mut findings);
        }
        findings.extend(self.left_behind(&plan, edition));
        loss.settle(&mut findings, |things| format!("an .{} cannot hold {things} in this castle", edition.format()))?;
        if (self.edition(), edition) == (Edition::Definitive, Edition::Classic) {
            findings.extend(rules::classic_hazards(&plan.castle));
        }
        let bytes = match (self, edition) {
            (Self::Aiv(base), Edition::Classic) => AivFile::paint(&plan.castle, &plan.stepless, Some(base)).to_bytes(),
            (Self::AivJson(base), Edition::Definitive) => AivJsonFile::bytes_of(&plan.castle, Some(base)),
            _ => plan.castle.fresh_file(edition),
        };
        Ok(Converted { findings, ..bytes.into() })
    }

    /// What this file holds outside its castle that a file for `edition` will not.
    fn left_behind(&self, plan: &Plan, edition: Edition) -> Vec<Finding> {
        let mut findings = Vec::new();
        let mut dropped = |code, what: String| findings.push(Finding::warning(code, format!("dropped {what}")));
        match self {
            Self::AivJson(file) => {
                let keys = file.unknown_keys(edition == Edition::Classic);
                if !keys.is_empty() {
                    dropped("unknown-key", format!("the keys that official files do not have: {}", list(keys, 5)));
                }
            }
            Self::Aiv(_) if edition == Edition::Classic => {}
            Self::Aiv(file) => {
                file.unknown_sections()
                    .for_each(|id| dropped("unknown-section", format!("section {id}, which the game does not know")));
                if plan.unread_markers > 0 {
                    dropped(
                        "unread-markers",
                        format!("{} in rows that the game does not read", count(plan.unread_markers, "marker")),
                    );
                }
                if !plan.idle_pauses.is_empty() {
                    dropped(
                        "idle-pauses",
                        format!(
                            "{} for no step, or for a step that has a pause already",
                            count(plan.idle_pauses.len(), "pause entry")
                        ),
                    );
                }
                for placed in plan.stepless.iter().filter(|placed| placed.item.kind() != ItemKind::Reserved) {
                    let code = if placed.item.kind() == ItemKind::Unknown { "unknown-item" } else { "no-step" };
                    findings.push(located(
                        Finding::error(code, format!("the {placed} is in no step, and is dropped")),
                        0,
                        placed.tile,
                    ));
                }
            }
        }
        findings
    }

    fn add_lines(&self, findings: &mut [Finding]) {
        if let (Self::AivJson(file), false) = (self, findings.is_empty()) {
            let lines = Lines::of(file);
            findings.iter_mut().for_each(|finding| lines.add_to(finding));
        }
    }

    /// Faults of the file, and what will go wrong in the game of [`Options::target`].
    pub fn check(&self, _context: &Context<'_>, options: &Options) -> Result<Vec<Finding>> {
        let mut findings = Vec::new();
        let plan = match self {
            Self::Aiv(file) => {
                findings = file.container_findings();
                if file.ensure_plan_sound().is_err() {
                    return Ok(findings);
                }
                file.plan().inspect(|plan| findings.extend(file.plan_findings(plan)))?
            }
            Self::AivJson(file) => {
                let keys = file.unknown_keys(true);
                if !keys.is_empty() {
                    let message = format!("official files do not have these keys: {}", list(keys, 5));
                    findings.push(Finding::warning("unknown-key", message).with_fix("check their spelling"));
                }
                self.plan()?
            }
        };
        findings.extend(plan.castle.check(options.target.unwrap_or(self.edition()), &options.costs));
        // A broken footprint is the cause of the overlap that its whole building would make.
        findings.retain(|finding| finding.code != "overlap" || plan.broken.is_empty());
        let mut findings = rules::condense(findings);
        self.add_lines(&mut findings);
        Ok(findings)
    }
}

impl Castle {
    /// A new file for `edition`. An `.aiv` is whole: border, yards, the editor's layers and its random numbers.
    pub fn to_file(&self, edition: Edition, loss: Loss) -> Result<Converted> {
        self.ensure_bounded()?;
        let mut castle = self.clone();
        let mut findings = fit(&mut castle, edition, edition);
        loss.settle(&mut findings, |things| format!("an .{} cannot hold {things} in this castle", edition.format()))?;
        Ok(Converted { findings, ..castle.fresh_file(edition).into() })
    }

    fn fresh_file(&self, edition: Edition) -> Vec<u8> {
        match edition {
            Edition::Classic => AivFile::paint(self, &[], None).to_bytes(),
            Edition::Definitive => AivJsonFile::bytes_of(self, None),
        }
    }

    /// Fails if the castle is larger than any file that worldkiln would read.
    pub(super) fn ensure_bounded(&self) -> Result<()> {
        limits::STEPS.check(self.steps.len())?;
        limits::PLACEMENTS.check(self.steps.iter().map(|step| step.placements.len()).sum::<usize>())?;
        limits::MARKERS.check(self.markers.len()).map(drop)
    }
}
