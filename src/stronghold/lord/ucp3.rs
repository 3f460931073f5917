//! A lord for the Unofficial Crusader Patch 3: a folder with a `meta.json`.

use super::codes;
use super::kinds::Kind;
use super::listing::{Listing, join, stem};
use super::model::{Layout, Lord, LordCastle};
use super::personality::Personality;
use super::source::{JsonFile, Node};
use crate::binary::Folder;
use crate::report::{count, list};
use crate::stronghold::slots::split_path;

/// The lord in the folder `home`, or `None` if the `meta.json` there is another program's.
pub(super) fn read(folder: &dyn Folder, listing: &Listing<'_>, home: &str, name: &str) -> Option<Lord> {
    let [meta, character, mapping] =
        ["meta.json", "character.json", "aiv/mapping.json"].map(|file| listing.find(home, file));
    let meta = JsonFile::open(folder, meta?);
    let switches = meta.as_ref().ok().and_then(|meta| meta.root().get("switched"));
    if switches.is_none() && character.is_none() && mapping.is_none() {
        return None;
    }
    let mut reader = Reader { lord: Lord::new(name, Layout::Ucp3, home), folder, listing, switches };
    reader.lord.faults.extend(meta.as_ref().err().cloned());
    if let Some(file) = character.and_then(|path| reader.open(path)) {
        reader.read_character(file.root());
    }
    if let Some(file) = mapping.filter(|_| reader.is_on("aiv", "the castles")).and_then(|path| reader.open(path)) {
        reader.read_mapping(file.root());
    }
    let portrait = listing.find(home, "portrait.png").filter(|_| reader.is_on("portrait", "the portrait"));
    reader.lord.portrait = portrait.map(str::to_owned);
    reader.note_the_rest();
    Some(reader.lord)
}

struct Reader<'a> {
    lord: Lord,
    folder: &'a dyn Folder,
    listing: &'a Listing<'a>,
    switches: Option<Node<'a>>,
}

impl Reader<'_> {
    fn open(&mut self, path: &str) -> Option<JsonFile> {
        JsonFile::open(self.folder, path).map_err(|finding| self.lord.faults.push(finding)).ok()
    }

    /// Whether a part that the folder has is loaded.
    fn is_on(&mut self, switch: &str, part: &str) -> bool {
        let Some(switches) = self.switches else { return true };
        let value = switches.get(switch).map(|value| value.value(Kind::Flag, false)).transpose();
        let is_on = value.map_err(|finding| self.lord.faults.push(finding)) == Ok(Some(1));
        if !is_on {
            self.lord.left_behind.push(format!("{part}, as meta.json does not switch \"{switch}\" on"));
        }
        is_on
    }

    fn read_character(&mut self, character: Node<'_>) {
        if let Some(aic) = character.get("aic").filter(|_| self.is_on("aic", "the personality")) {
            self.lord.personalities.push(Personality::read(aic, &mut self.lord.faults));
        }
        if let Some(figure) = character.get("lord").filter(|_| self.is_on("lord", "the figure")) {
            self.lord.figure.read_lord(figure, &mut self.lord.faults);
        }
        if let Some(troops) = character.get("startTroops").filter(|_| self.is_on("startTroops", "the starting troops"))
        {
            self.lord.figure.read_troops(troops, &mut self.lord.faults);
        }
        let is_known = |name: &str| ["aic", "lord", "startTroops"].iter().any(|known| known.eq_ignore_ascii_case(name));
        let others = character.members().into_iter().filter(|member| !is_known(member.name));
        self.lord.figure.left_over.extend(others.map(|member| member.name.to_owned()));
    }

    fn read_mapping(&mut self, mapping: Node<'_>) {
        let mut slots = [None; 8];
        for entry in mapping.members().into_iter().filter(|entry| !entry.is_null()) {
            match self.mapped(entry) {
                Ok(Some((slot, path))) => slots[usize::from(slot) - 1] = Some((slot, path)),
                Ok(None) => {}
                Err((fault, fix)) => {
                    let finding = codes::MISSING_CASTLE.finding(format!("{} {fault}", entry.name)).with_fix(fix);
                    self.lord.faults.push(entry.locate(finding).with("field", entry.name));
                }
            }
        }
        for (slot, path) in slots.into_iter().flatten() {
            match self.lord.castles.iter_mut().find(|castle| castle.path == path) {
                Some(castle) => castle.slots.push(slot),
                None => self.lord.castles.push(LordCastle { path: path.to_owned(), slots: vec![slot] }),
            }
        }
    }

    fn note_the_rest(&mut self) {
        let (lord, listing) = (&mut self.lord, self.listing);
        let castles = listing.under(&join(&lord.path, "aiv")).filter(|path| stem(path, ".aiv").is_some());
        let unused: Vec<&str> = castles.filter(|path| lord.castles.iter().all(|castle| castle.path != *path)).collect();
        if !unused.is_empty() {
            let names = list(unused.iter().map(|path| split_path(path).1), 10);
            lord.left_behind.push(format!("{} in no slot ({names})", count(unused.len(), "castle")));
        }
        let files =
            ["portrait_small.png", "lines.json"].into_iter().filter(|name| listing.find(&lord.path, name).is_some());
        let folders = ["speech", "binks", "lang"].into_iter();
        let folders = folders.filter(|name| listing.under(&join(&lord.path, name)).next().is_some());
        let media: Vec<String> = files.map(str::to_owned).chain(folders.map(|name| format!("{name}/"))).collect();
        if !media.is_empty() {
            lord.left_behind.push(format!("{}, which have no known place in the new folder", list(media, 5)));
        }
    }
}

impl<'a> Reader<'a> {
    /// The slot and the file of an entry of the mapping, or its fault and what to do about it.
    fn mapped(&self, entry: Node<'_>) -> Result<Option<(u8, &'a str)>, (String, &'static str)> {
        let slot = (1..=8).find(|slot| entry.name.eq_ignore_ascii_case(&format!("castle_{slot}")));
        let slot = slot.ok_or(("is no slot, so its castle is not used".to_owned(), "use castle_1 to castle_8"))?;
        let name = entry.string().ok_or(("names no file".to_owned(), "put the file's name in quotes"))?;
        if name.trim().is_empty() {
            return Ok(None);
        }
        let outside = || (format!("names {name}, which is outside the lord's folder"), "copy the castle into aiv/");
        let inside = within_lord(&name).ok_or_else(outside)?;
        let fix = match name.contains(char::REPLACEMENT_CHARACTER) {
            true => "save mapping.json as UTF-8",
            false => "add the file to aiv/, or correct the name",
        };
        let path = self.listing.find(&self.lord.path, &inside);
        Ok(Some((slot, path.ok_or_else(|| (format!("names {name}, which is not there"), fix))?)))
    }
}

/// A name in the mapping as a path from the lord's folder, unless it leaves that.
fn within_lord(name: &str) -> Option<String> {
    if name.starts_with(['/', '\\']) || name.contains(':') {
        return None;
    }
    let mut parts = vec!["aiv"];
    for part in name.split(['/', '\\']) {
        match part {
            "" | "." => {}
            ".." => _ = parts.pop()?,
            part => parts.push(part),
        }
    }
    Some(parts.join("/"))
}
