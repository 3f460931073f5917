//! Checking a lord: its personality, its castles, and the two against each other.

use super::codes;
use super::model::{Layout, Lord, LordCastle};
use super::rules::Rules;
use super::source::{self, about, unreadable};
use crate::stronghold::codes::TOO_FEW_HOVELS;
use crate::stronghold::slots::split_path;
use crate::stronghold::{Castle, CastleFile, Edition, Options, limits};
use crate::{Context, Finding, Result};

impl LordCastle {
    /// Reads the castle's file from the pack's folder, which is the context's.
    pub fn open(&self, context: &Context<'_>) -> Result<CastleFile> {
        CastleFile::read(&source::read(context.folder, &self.path, limits::FILE_BYTES)?)
    }
}

impl Lord {
    /// Everything that is wrong with the lord or worth knowing, worst first. The context's folder is the pack's.
    ///
    /// The detail `file` is the path within the pack that a finding is about. A castle that cannot be read is a finding.
    pub fn check(&self, context: &Context<'_>, options: &Options) -> Result<Vec<Finding>> {
        let rules = self.rules();
        let mut findings = self.own_findings(&rules);
        findings.extend(self.personalities.iter().filter_map(|personality| personality.unknown_fields()));
        for entry in &self.castles {
            context.check_cancelled()?;
            match entry.open(context).and_then(|file| file.checked_castle(options)) {
                Ok((castle, mut own)) => {
                    if let ([rules], Some(finding)) =
                        (&rules[..], own.iter_mut().find(|own| own.code == TOO_FEW_HOVELS.name))
                    {
                        rules.count_outside_workers(finding, &options.costs);
                    }
                    own.extend(castle.iter().flat_map(|castle| self.against(&rules, castle)));
                    findings.extend(own.into_iter().map(|finding| about(&entry.path, finding)));
                }
                Err(error) => findings.push(unreadable(&entry.path, &error)),
            }
        }
        findings.sort_by_key(|finding| std::cmp::Reverse(finding.severity));
        Ok(findings)
    }

    pub(super) fn rules(&self) -> Vec<Rules<'_>> {
        let edition = if self.layout == Layout::Definitive { Edition::Definitive } else { Edition::Classic };
        self.personalities.iter().map(|personality| Rules::new(personality, edition)).collect()
    }

    /// What needs no castle to be opened.
    pub(super) fn own_findings(&self, rules: &[Rules<'_>]) -> Vec<Finding> {
        let personalities = rules.iter().flat_map(Rules::check_personality);
        self.faults.iter().cloned().chain(self.incompleteness()).chain(personalities).collect()
    }

    /// What each personality has against a castle.
    pub(super) fn against(&self, rules: &[Rules<'_>], castle: &Castle) -> Vec<Finding> {
        let mut findings = Vec::new();
        for (rules, personality) in rules.iter().zip(&self.personalities) {
            findings.extend(rules.check_castle(castle).into_iter().map(|mut finding| {
                if self.personalities.len() > 1 {
                    finding.message = format!("with {}: {}", split_path(&personality.path).1, finding.message);
                }
                finding
            }));
        }
        findings
    }

    fn incompleteness(&self) -> Option<Finding> {
        let (lack, fix) = match (self.has_personality(), self.castles.is_empty()) {
            _ if self.is_addition => return None,
            (true, false) => return None,
            (true, true) => ("no castle", "put an .aivjson of any lord into its folder there"),
            (false, false) => ("no personality", "put the .lordjson of any lord into its folder there"),
            (false, true) => ("neither a personality nor a castle", "see what its meta.json switches on"),
        };
        let message =
            format!("{} has {lack}, and the Definitive Edition is reported to list only a lord with both", self.name);
        Some(about(&self.path, codes::INCOMPLETE_LORD.finding(message).with_fix(fix)))
    }
}
