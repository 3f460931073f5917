//! Finding the lords among a folder's files.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use super::choice::{Alternatives, Choice, Part};
use super::codes;
use super::listing::{Listing, ancestors, join, stem};
use super::model::{Layout, Lord, LordCastle};
use super::names::unique_file_name;
use super::personality::Personality;
use super::source::{JsonFile, about};
use super::{lordjson, ucp2, ucp3};
use crate::binary::{Folder, Limit};
use crate::report::Table;
use crate::stronghold::slots::split_path;
use crate::{Context, Finding, Result};

const LORDS: Limit = Limit::new("lords in a pack", 10_000);

/// The lords in a folder, at any depth and in any of the three layouts.
#[derive(Debug, Clone)]
pub struct Pack {
    lords: Vec<Lord>,
    alternatives: Vec<Alternatives>,
    findings: Vec<Finding>,
}

impl Pack {
    /// Reads the lords in the context's folder, whose own name is the context's. Castles are not opened yet.
    ///
    /// A folder with no lord is an empty pack, and a broken file is a finding.
    pub fn read(context: &Context<'_>, choice: &Choice) -> Result<Self> {
        Self::read_listed(context, &context.folder.list()?, choice)
    }

    /// As [`Pack::read`], where the paths of the folder's files are known already.
    pub(crate) fn read_listed(context: &Context<'_>, paths: &[String], choice: &Choice) -> Result<Self> {
        let (folder, listing) = (context.folder, Listing::new(paths));
        let mut pack = Self { lords: Vec::new(), alternatives: Vec::new(), findings: Vec::new() };
        let name_of = |home| Some(split_path(home).1).filter(|name| !name.is_empty()).unwrap_or(context.name);

        let mut homes = BTreeSet::new();
        for (home, _) in listing.all().map(split_path).filter(|(_, name)| name.eq_ignore_ascii_case("meta.json")) {
            if let Some(lord) = ucp3::read(folder, &listing, home, name_of(home)) {
                pack.add([lord])?;
                homes.insert(home);
            }
        }
        let is_free = |path: &&str| !ancestors(split_path(path).0).any(|folder| homes.contains(folder));
        let rest: Vec<&str> = listing.all().filter(is_free).collect();

        let mut resources = ucp2::find(folder, &rest, &mut pack.findings);
        for part in Part::ALL {
            choice.ensure_among(part, &resources.values().flat_map(|own| own.names(part)).collect::<Vec<_>>())?;
        }
        for (root, own) in &mut resources {
            pack.alternatives.extend(own.narrow(choice, root));
            let lords = own.lords(folder, root, &mut pack.findings);
            pack.add(lords)?;
        }

        let mut definitive: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
        for &path in &rest {
            let (home, name) = split_path(path);
            if stem(name, ".lordjson").or(stem(name, ".aivjson")).is_some() {
                definitive.entry(home).or_default().push(path);
            } else if name.eq_ignore_ascii_case("character.json") {
                let finding = codes::NOT_A_LORD.finding("there is no meta.json beside it, so its folder is no lord");
                pack.findings.push(about(path, finding.with_fix("copy the meta.json of another lord there")));
            }
        }
        for (home, paths) in definitive {
            let mut lord = read_definitive(folder, home, name_of(home), &paths);
            lord.is_addition = name_of(split_path(home).0).eq_ignore_ascii_case("ExtendedLords");
            pack.add([lord])?;
        }

        let mut taken = HashSet::new();
        for lord in &mut pack.lords {
            lord.folder_name = match lord.layout {
                Layout::Definitive => lord.name.clone(),
                _ => unique_file_name(&lord.name, &mut taken),
            };
        }
        Ok(pack)
    }

    /// The outermost folders that look like packs by the paths of their files. Each is empty or ends in `/`.
    pub(crate) fn folders_among(paths: &[String]) -> Vec<String> {
        let is = |folder: &str, name: &str| split_path(folder).1.eq_ignore_ascii_case(name);
        let pack_of = |path: &String| {
            let (home, name) = split_path(path);
            let is_personality = name.eq_ignore_ascii_case("character.json")
                || stem(name, ".lordjson").is_some()
                || (is(home, "aic") && stem(name, ".json").is_some());
            let inner = || ancestors(home).find(|folder| is(folder, "resources")).unwrap_or(home);
            is_personality.then(|| join(split_path(inner()).0, ""))
        };
        let mut packs = Vec::from_iter(paths.iter().filter_map(pack_of).collect::<BTreeSet<_>>());
        packs.dedup_by(|inner, outer| inner.starts_with(&*outer));
        packs
    }

    fn add(&mut self, lords: impl IntoIterator<Item = Lord>) -> Result<()> {
        self.lords.extend(lords);
        LORDS.check(self.lords.len()).map(drop)
    }

    /// The lords: those of UCP3, of UCP2, then of the Definitive Edition.
    pub fn lords(&self) -> &[Lord] {
        &self.lords
    }

    /// A row for each lord: `lord`, `layout`, `personality`, `path` within the pack, and the names of its `castles`.
    pub fn table(&self) -> Table {
        let mut table = Table::new(&["lord", "layout", "personality", "path", "castles"]);
        for lord in &self.lords {
            let castles: Vec<&str> = lord.castles.iter().map(|castle| split_path(&castle.path).1).collect();
            let (name, path) = (lord.name().into(), lord.path().into());
            let (layout, castles) = (lord.layout.to_string().into(), castles.join(", ").into());
            table.push(vec![name, layout, lord.has_personality().into(), path, castles]);
        }
        table
    }

    /// What the [`Choice`] left open.
    ///
    /// While there is any, the pack has the lords of every personality file, each with the castles of every set and with no
    /// troop file. That is a list to choose from, and not what a game would load.
    pub fn alternatives(&self) -> &[Alternatives] {
        &self.alternatives
    }

    /// What is wrong with files that belong to no one lord. Each has the detail `file`.
    pub fn findings(&self) -> &[Finding] {
        &self.findings
    }

    /// Fails while there are [alternatives](Pack::alternatives), since the lords are then not what a game would load.
    pub fn ensure_chosen(&self) -> Result<()> {
        let offer = |error: crate::Error, among: &Alternatives| {
            let option = crate::Remedy::option(among.part.key()).with_value("NAME");
            error.with_detail(among.to_string()).with_remedy(option, "chooses")
        };
        match self.alternatives() {
            [] => Ok(()),
            open => Err(open.iter().fold(crate::Error::refused("the pack offers a choice"), offer)),
        }
    }
}

fn read_definitive(folder: &dyn Folder, home: &str, name: &str, paths: &[&str]) -> Lord {
    let mut lord = Lord::new(name, Layout::Definitive, home);
    for &path in paths {
        if stem(path, ".aivjson").is_some() {
            lord.castles.push(LordCastle { path: path.to_owned(), slots: Vec::new() });
            continue;
        }
        let personality = JsonFile::open(folder, path).map(|file| lordjson::read(&file, &mut lord.faults));
        lord.personalities.push(personality.unwrap_or_else(|finding| {
            lord.faults.push(finding);
            Personality::empty(path)
        }));
    }
    lord
}
