//! From a classic lord to the files of its folder in the Definitive Edition.

use std::collections::HashSet;

use super::codes;
use super::fields::FIELDS;
use super::lordjson::{self, NEW_KEYS};
use super::model::{Layout, Lord, LordCastle};
use super::names::unique_file_name;
use super::personality::Personality;
use super::rules::Rules;
use super::source::{self, about, unreadable};
use crate::binary::Limit;
use crate::picture::Image;
use crate::report::list;
use crate::stronghold::slots::{SLOTS, split_path};
use crate::stronghold::{Edition, Options};
use crate::{Context, Error, Finding, Format, Result, Severity};

const PORTRAIT_BYTES: Limit = Limit::new("bytes in a lord's portrait", 16 << 20);
/// The Definitive Edition is reported to take only a picture of this side, and of fewer bytes than this.
const AVATAR_SIDE: u32 = 144;
const AVATAR_BYTES: usize = 80_000;

/// What a port makes of one lord.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Ported {
    /// The name and the bytes of each file for the folder [`Lord::folder_name`]. There are none after an error.
    pub files: Vec<(String, Vec<u8>)>,
    /// What stopped the port, what was dropped or got a default, and what will go wrong in the game; worst first.
    pub findings: Vec<Finding>,
}

impl Ported {
    /// Whether an error stopped the port.
    pub fn has_failed(&self) -> bool {
        self.findings.iter().any(|finding| finding.severity == Severity::Error)
    }
}

impl Lord {
    /// The lord for the Definitive Edition: all of its files, or none. The context's folder is the pack's.
    ///
    /// Castles convert as in [`CastleFile::convert_with`](crate::stronghold::CastleFile::convert_with).
    /// It fails only if it is cancelled; what is wrong with the lord is in the findings.
    pub fn port(&self, context: &Context<'_>, options: &Options) -> Result<Ported> {
        if self.layout == Layout::Definitive {
            let message = format!("{} is passed over: it is a lord of the Definitive Edition already", self.name);
            return Ok(Ported {
                files: Vec::new(),
                findings: vec![about(&self.path, codes::NOT_PORTED.finding(message))],
            });
        }
        let rules = self.rules();
        let mut ported = Ported { files: Vec::new(), findings: self.own_findings(&rules) };
        if let Some(personality) = self.personalities.first() {
            self.port_personality(personality, &mut ported);
        }
        let mut taken = HashSet::new();
        for castle in &self.castles {
            context.check_cancelled()?;
            match self.port_castle(castle, &rules, context, options) {
                Ok((bytes, findings)) => {
                    let name = split_path(&castle.path).1;
                    let stem = Format::split_name(name).map_or(name, |(stem, _)| stem);
                    ported.files.push((format!("{}.aivjson", unique_file_name(stem, &mut taken)), bytes));
                    ported.findings.extend(findings.into_iter().map(|finding| about(&castle.path, finding)));
                }
                Err(error) => ported.findings.push(unreadable(&castle.path, &error)),
            }
        }
        self.port_portrait(context, &mut ported);
        ported.findings.extend(self.remarks().into_iter().map(|finding| about(&self.path, finding)));
        if ported.has_failed() {
            // Nothing is dropped from a lord that is not written.
            ported.files.clear();
            ported.findings.retain(|finding| finding.severity == Severity::Error);
        }
        ported.findings.sort_by_key(|finding| std::cmp::Reverse(finding.severity));
        Ok(ported)
    }

    fn port_personality(&self, personality: &Personality, ported: &mut Ported) {
        let figure = self.figure.whole(self.slot);
        ported.files.push((format!("{}.lordjson", self.folder_name), lordjson::write(personality, &figure, self.slot)));
        let mut report = |finding| ported.findings.push(about(&personality.path, finding));

        // Every lord has a value in Unknown011, and nobody knows of an effect.
        let keyless = FIELDS
            .iter()
            .zip(&personality.values)
            .filter(|(field, _)| field.key.is_empty() && field.name != "Unknown011");
        let keyless = keyless
            .filter_map(|(field, value)| Some(format!("{} ({})", field.name, value.filter(|&value| value != 0)?)));
        let dropped: Vec<String> =
            keyless.chain(personality.other_keys.clone()).chain(self.figure.left_over.clone()).collect();
        if !dropped.is_empty() {
            let message = format!("dropped what the Definitive Edition has no key for: {}", list(&dropped, 40));
            report(codes::NO_COUNTERPART.finding(message).with("dropped", dropped));
        }
        if !figure.defaults.is_empty() {
            let values = list(&figure.defaults, usize::MAX);
            let finding = match self.slot {
                Some(slot) => codes::DEFAULT_VALUE
                    .finding(format!(
                        "the pack does not set them, so {} has {values} of the game's {}",
                        self.name, SLOTS[slot]
                    ))
                    .with_severity(Severity::Note),
                None => {
                    codes::DEFAULT_VALUE.finding(format!("the pack does not set them, so {} gets {values}", self.name))
                }
            };
            report(finding.with("defaults", figure.defaults));
        }
        let opponent = self.slot.is_none().then_some(("opponent_type", 1));
        let new: Vec<String> =
            opponent.into_iter().chain(NEW_KEYS).map(|(key, value)| format!("{key} {value}")).collect();
        let message =
            format!("keys that a classic lord has no value for got the usual ones: {}", list(&new, usize::MAX));
        report(codes::NEW_KEYS.finding(message).with("defaults", new));
    }

    fn port_castle(
        &self,
        castle: &LordCastle,
        rules: &[Rules<'_>],
        context: &Context<'_>,
        options: &Options,
    ) -> Result<(Vec<u8>, Vec<Finding>)> {
        let file = castle.open(context)?;
        let plan = file.sound_plan()?;
        let warnings =
            self.against(rules, &plan.castle).into_iter().filter(|finding| finding.severity > Severity::Note);
        let converted = file.convert_plan(plan, Edition::Definitive, options)?;
        Ok((converted.bytes, converted.findings.into_iter().chain(warnings).collect()))
    }

    /// A lord does without a portrait that cannot be made.
    fn port_portrait(&self, context: &Context<'_>, ported: &mut Ported) {
        let Some(path) = self.portrait.as_ref().filter(|_| !ported.files.is_empty()) else { return };
        match source::read(context.folder, path, PORTRAIT_BYTES).and_then(|bytes| avatar(&bytes)) {
            Ok(bytes) => ported.files.push(("avatar.png".to_owned(), bytes)),
            Err(error) => {
                let finding = codes::BAD_PORTRAIT.finding(format!("the portrait is dropped: {}", error.message()));
                ported
                    .findings
                    .push(about(path, finding.with_fix("save it as a PNG of 72 x 72").with("dropped", ["portrait"])));
            }
        }
    }

    fn remarks(&self) -> Vec<Finding> {
        let mut remarks = Vec::new();
        if self.folder_name != self.name {
            let message =
                format!("the folder of \"{}\", and so its name in the game, is \"{}\"", self.name, self.folder_name);
            remarks.push(codes::RENAMED_LORD.finding(message));
        }
        let repeated = self.castles.iter().filter(|castle| castle.slots.len() > 1);
        let repeated =
            repeated.map(|castle| format!("that {} fills {} slots", split_path(&castle.path).1, castle.slots.len()));
        let left: Vec<String> = self.left_behind.iter().cloned().chain(repeated).collect();
        if !left.is_empty() {
            remarks.push(codes::NOT_PORTED.finding(format!("left behind: {}", left.join("; "))));
        }
        remarks
    }
}

fn avatar(portrait: &[u8]) -> Result<Vec<u8>> {
    let image = Image::from_png(portrait)?;
    if (image.width(), image.height()) == (AVATAR_SIDE, AVATAR_SIDE) && portrait.len() < AVATAR_BYTES {
        return Ok(portrait.to_vec());
    }
    let bytes = image.resized(AVATAR_SIDE, AVATAR_SIDE)?.to_png()?;
    match bytes.len() < AVATAR_BYTES {
        true => Ok(bytes),
        false => {
            Err(Error::refused("at 144 x 144 it takes 80,000 bytes or more, which the game is reported to ignore"))
        }
    }
}
