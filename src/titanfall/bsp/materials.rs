//! The materials of a level: which are `.vmt` files, and which can be seen through.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::codes;
use crate::Finding;
use crate::report::{count, list};
use crate::titanfall::game::Search;
use crate::titanfall::surface::Surface;
use crate::titanfall::vmt::{self, Vmt};

/// Shafts of light, thousands of units long, which would hide a level if they were taken for opaque.
const ATMOSPHERE: &str = "world/atmosphere/";

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Material {
    pub(crate) name: String,
    /// An rpak material on a prop is another asset than that of the same name on the world.
    pub(crate) on_prop: bool,
    /// The textures, if it is a `.vmt` material.
    pub(crate) vmt: Option<Vec<String>>,
}

/// How the triangles of a mesh look.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Finish {
    /// An index into the level's materials, if the surface is drawn.
    pub(crate) material: Option<u32>,
    pub(crate) surface: Surface,
    pub(crate) two_sided: bool,
}

impl Finish {
    pub(super) const fn undrawn(surface: Surface) -> Self {
        Self { material: None, surface, two_sided: false }
    }
}

/// Gathers materials, and looks for each one's `.vmt` once.
pub(super) struct Materials<'a> {
    search: &'a Search<'a>,
    pub list: Vec<Material>,
    numbers: HashMap<(String, bool), u32>,
    vmts: HashMap<String, Option<Vmt>>,
    /// The names that the map flags as translucent on some mesh.
    translucent: BTreeSet<String>,
    /// The path of each `.vmt` that cannot be read, with the reason.
    unreadable: BTreeMap<String, String>,
    /// The archives of other levels in which something was found.
    pub borrowed: BTreeSet<&'a str>,
}

impl<'a> Materials<'a> {
    pub fn new(search: &'a Search<'a>) -> Self {
        let (list, numbers, vmts, translucent, unreadable, borrowed) = Default::default();
        Self { search, list, numbers, vmts, translucent, unreadable, borrowed }
    }

    pub fn on_world(&mut self, name: &str, surface: Surface) -> Finish {
        if surface == Surface::Translucent {
            self.translucent.insert(name.to_owned());
        }
        self.finish(name, surface, false)
    }

    /// A model does not say which rpak materials are translucent, so the world's must have been added before.
    pub fn on_prop(&mut self, name: &str, folders: &[String]) -> Finish {
        let mut in_folders = folders.iter().map(|folder| format!("{folder}{name}"));
        let first = in_folders.clone().next().filter(|_| !name.contains('/'));
        let name = in_folders.find(|name| self.vmt(name).is_some()).or(first).unwrap_or_else(|| name.to_owned());
        let see_through = self.translucent.contains(&name) || name.starts_with(ATMOSPHERE);
        let flagged = if see_through { Surface::Translucent } else { Surface::Opaque };
        // On a prop any other tool is still a solid that is not seen.
        self.finish(&name, Surface::of(&name, flagged).filter(|_| !name.is_empty()).unwrap_or(Surface::Caulk), true)
    }

    fn finish(&mut self, name: &str, surface: Surface, on_prop: bool) -> Finish {
        if !surface.is_drawn() {
            return Finish::undrawn(surface);
        }
        let vmt = self.vmt(name).cloned();
        let surface = match &vmt {
            Some(vmt) if !vmt.hides => Surface::Translucent,
            Some(_) if on_prop => Surface::Opaque,
            _ => surface,
        };
        let (two_sided, on_prop) = (vmt.as_ref().is_some_and(|vmt| vmt.two_sided), on_prop && vmt.is_none());
        let number = self.numbers.entry((name.to_owned(), on_prop)).or_insert_with(|| {
            self.list.push(Material { name: name.to_owned(), on_prop, vmt: vmt.map(|vmt| vmt.textures) });
            self.list.len() as u32 - 1
        });
        Finish { material: Some(*number), surface, two_sided }
    }

    fn vmt(&mut self, name: &str) -> Option<&Vmt> {
        let look_up = || {
            let (found, vmt) = vmt::look_up(name, self.search)?;
            self.borrowed.extend(found.is_borrowed.then_some(found.place));
            // That the file is there already says that the material is in no rpak.
            Some(vmt.unwrap_or_else(|error| {
                let reason = format!("in {}: {}", found.place, Finding::from(&error).message);
                self.unreadable.insert(format!("materials/{name}.vmt"), reason);
                Vmt { hides: true, two_sided: false, textures: Vec::new() }
            }))
        };
        self.vmts.entry(name.to_owned()).or_insert_with(look_up).as_ref()
    }

    pub fn findings(&self) -> Vec<Finding> {
        let unreadable = self.unreadable.iter().map(|(path, reason)| {
            let message = format!("{path} is taken to be opaque and without textures, as it cannot be read {reason}");
            codes::UNREADABLE_VMT.finding(message).with("path", path.as_str())
        });
        let borrowed = (!self.borrowed.is_empty()).then(|| {
            let (archives, names) = (count(self.borrowed.len(), "archive"), list(&self.borrowed, 5));
            codes::BORROWED_ARCHIVE
                .finding(format!("files are taken from {archives} of other levels: {names}"))
                .with_fix("the game is reported not to load those with this level, so ship the files with the map")
                .with("archives", self.borrowed.iter().copied().collect::<Vec<_>>())
        });
        unreadable.chain(borrowed).collect()
    }
}
