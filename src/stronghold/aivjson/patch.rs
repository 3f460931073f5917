//! Saving a castle into the text of its `.aivjson`, which keeps the author's own keys, spelling and layout.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet, HashMap, VecDeque};

use super::read::{FRAMES, ITEM, MARKERS, NUMBER, PAUSE, PAUSE_LENGTH, POSITION, POSITIONS};
use super::splice::{Layout, Object, list};
use super::{AivJsonFile, Extra, MiscItem};
use crate::stronghold::codes;
use crate::stronghold::{Castle, MarkerKind, Placement, Step, Tile};
use crate::{Error, Finding, Result, report, text};

/// How a castle came from the one in its file.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(in crate::stronghold) enum Origin {
    Unchanged,
    /// Each step and marker is where it was in its list.
    Transformed,
    /// Likewise, and markers are to be numbered anew where they need it.
    Repaired,
    /// Anything may have happened.
    Edited,
}

impl AivJsonFile {
    /// The file with `castle`, which has been adapted to the Definitive Edition, in place of its own.
    pub(in crate::stronghold) fn with_castle(
        &self,
        castle: &Castle,
        origin: Origin,
        findings: &mut Vec<Finding>,
    ) -> Result<Vec<u8>> {
        let original = self.to_bytes()?;
        // With a letter for each byte, a remark in any code page comes back as it was.
        let is_wide = matches!(original[..], [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..]);
        let text = if is_wide { text::decode_lossy(&original) } else { encoding_rs::mem::decode_latin1(&original) };
        let object = text.find('{').unwrap_or(0)..text.rfind('}').map_or(0, |last| last + 1);
        let mut patch = Patch { file: self, castle, origin, lost_keys: BTreeSet::new() };
        let root =
            patch.root(&text[object.clone()]).ok_or_else(|| Error::malformed("the file's own text cannot be read"))?;
        if !patch.lost_keys.is_empty() {
            let keys: Vec<&str> = patch.lost_keys.into_iter().collect();
            let message = format!("dropped keys with the steps or markers that held them: {}", report::list(&keys, 20));
            findings.push(codes::UNKNOWN_KEY.finding(message).with("dropped", keys));
        }
        let text = [&text[..object.start], &root, &text[object.end..]].concat();
        let marked = || "\u{FEFF}".encode_utf16().chain(text.encode_utf16());
        Ok(match original.as_slice() {
            [0xFF, 0xFE, ..] => marked().flat_map(u16::to_le_bytes).collect(),
            [0xFE, 0xFF, ..] => marked().flat_map(u16::to_be_bytes).collect(),
            _ => encoding_rs::mem::encode_latin1_lossy(&text).into_owned(),
        })
    }
}

struct Patch<'a> {
    file: &'a AivJsonFile,
    castle: &'a Castle,
    origin: Origin,
    lost_keys: BTreeSet<&'a str>,
}

impl<'a> Patch<'a> {
    fn root(&mut self, text: &str) -> Option<String> {
        let (mut root, old) = (Object::read(text)?, self.file.castle());
        let (layout, frames) = list(root.get(FRAMES)?)?;
        // New records are laid out like the first frame with several positions, which shows the most.
        let positions = |index: &usize| old.steps[*index].placements.len().min(2);
        let model = (0..frames.len()).rev().max_by_key(positions).and_then(|index| Object::read(frames[index]));
        let model = model.unwrap_or_default().pattern(&[ITEM, POSITIONS, PAUSE]);

        if old.pause_length != self.castle.pause_length {
            root.set(PAUSE_LENGTH, self.castle.pause_length);
        }
        if old.markers != self.castle.markers || self.origin == Origin::Repaired {
            let own = root.get(MARKERS).and_then(list).filter(|(_, markers)| !markers.is_empty());
            let (layout, markers) = own.unwrap_or((layout.clone(), Vec::new()));
            let patched = self.markers(&markers, &model)?;
            if patched != markers {
                root.set(MARKERS, layout.write(patched));
            }
        }
        if old.steps != self.castle.steps {
            root.set(FRAMES, layout.write(self.frames(&old.steps, &frames, &model)?));
        }
        Some(root.write())
    }

    fn lose(&mut self, extras: impl Iterator<Item = &'a Extra>) {
        self.lost_keys.extend(extras.flat_map(Extra::keys).map(String::as_str));
    }

    fn frames<'t>(&mut self, old: &[Step], texts: &[&'t str], model: &Object<'t>) -> Option<Vec<Cow<'t, str>>> {
        let new = &self.castle.steps;
        let sources = match self.origin != Origin::Edited && old.len() == new.len() {
            true => (0..new.len()).map(Some).collect(),
            false => match_steps(old, new),
        };
        let kept: BTreeSet<usize> = sources.iter().flatten().copied().collect();
        let frames = &self.file.content.frames;
        self.lose((0..old.len()).filter(|index| !kept.contains(index)).map(|index| &frames[index].extra));

        let (usual, _) = model.get(POSITIONS).and_then(list).or_else(|| list("[]"))?;
        let frame = |(step, source): (&Step, Option<usize>)| match source {
            Some(index) if old[index] == *step => Some(texts[index].into()),
            Some(index) => Some(patch_frame(Object::read(texts[index])?, Some(&old[index]), step, &usual).into()),
            None => Some(patch_frame(model.clone(), None, step, &usual).into()),
        };
        new.iter().zip(sources).map(frame).collect()
    }

    fn markers<'t>(&mut self, texts: &[&'t str], frame: &Object<'t>) -> Option<Vec<Cow<'t, str>>> {
        let old = &self.file.content.markers;
        let mut new: BTreeMap<MarkerKind, Vec<Tile>> = BTreeMap::new();
        self.castle.markers.iter().for_each(|marker| new.entry(marker.kind).or_default().push(marker.tile));
        let model = texts.first().and_then(|first| Object::read(first));
        let model = model.map_or_else(|| frame.pattern(&[]), |model| model.pattern(&[POSITION, ITEM, NUMBER]));

        let (mut rows, mut kept, mut added) = (self.file.marker_rows(), BTreeMap::new(), Vec::new());
        for (kind, tiles) in new {
            let row = rows.remove(&kind).unwrap_or_default();
            let sources = match_markers(&row, old, &tiles, self.origin);
            let is_mended = self.origin == Origin::Repaired && self.file.misnumbered(&row).next().is_some();
            let keeps_numbers = !is_mended && sources.iter().copied().eq(row.iter().copied().map(Some));
            for ((place, tile), source) in (0..).zip(tiles).zip(sources) {
                let mut object = source.map_or(Some(model.clone()), |index| Object::read(texts[index]))?;
                let (before, position) = (source.map(|index| &old[index]), tile.position()?);
                if before.is_none_or(|before| before.position != position) {
                    object.set(POSITION, position);
                }
                if before.is_none() {
                    object.set(ITEM, kind.json_id());
                }
                if before.is_none_or(|before| !keeps_numbers && before.number != place) {
                    object.set(NUMBER, place);
                }
                match source {
                    Some(index) => drop(kept.insert(index, object.write())),
                    None => added.push(object.write()),
                }
            }
        }
        self.lose((0..old.len()).filter(|index| !kept.contains_key(index)).map(|index| &old[index].extra));
        Some(kept.into_values().chain(added).map(Cow::from).collect())
    }
}

/// Changes only the values that differ from `old`.
fn patch_frame(mut frame: Object<'_>, old: Option<&Step>, step: &Step, usual: &Layout<'_>) -> String {
    let item = |step: &Step| step.placements.first().and_then(|first| first.item.json_id());
    match item(step) {
        _ if old.is_some_and(|old| old.placements == step.placements) => {}
        None => [ITEM, POSITIONS].into_iter().for_each(|name| frame.remove(name)),
        Some(id) => {
            let own = frame
                .get(POSITIONS)
                .and_then(list)
                .filter(|(_, positions)| old.is_some() && positions.len() >= step.placements.len().min(2));
            let positions = step.placements.iter().filter_map(|placed| Some(placed.tile.position()?.to_string()));
            let positions = own.as_ref().map_or(usual, |(layout, _)| layout).write(positions);
            if old.and_then(item) != Some(id) {
                frame.set(ITEM, id);
            }
            frame.set(POSITIONS, positions);
        }
    }
    if old.is_none_or(|old| old.pause != step.pause) {
        frame.set(PAUSE, step.pause);
    }
    frame.write()
}

/// For each new step, the old one that it comes from: the same, else one that shares a tile, else one in its place.
fn match_steps(old: &[Step], new: &[Step]) -> Vec<Option<usize>> {
    let mut same: HashMap<&[Placement], VecDeque<usize>> = HashMap::new();
    old.iter().enumerate().for_each(|(index, step)| same.entry(&step.placements).or_default().push_back(index));
    let mut sources: Vec<Option<usize>> =
        new.iter().map(|step| same.get_mut(step.placements.as_slice())?.pop_front()).collect();
    let mut free: BTreeSet<usize> = same.into_values().flatten().collect();

    let holders: HashMap<Placement, usize> =
        free.iter().flat_map(|&index| old[index].placements.iter().map(move |&placed| (placed, index))).collect();
    for (step, source) in new.iter().zip(&mut sources).filter(|(_, source)| source.is_none()) {
        *source =
            step.placements.iter().filter_map(|placed| holders.get(placed).copied()).find(|index| free.remove(index));
    }

    let kind = |step: &Step| step.placements.first().map(|first| first.item.min(first.item.turned()));
    let mut next = 0;
    for (step, source) in new.iter().zip(&mut sources) {
        if source.is_none() {
            let mut between = (next..).take(8).take_while(|index| free.contains(index));
            *source = between.find(|&index| kind(&old[index]) == kind(step)).filter(|index| free.remove(index));
        }
        next = source.map_or(next, |index| index + 1);
    }
    sources
}

/// For each of a kind's new `tiles`, the marker of `row` that it comes from: the one on that tile, else the next left.
fn match_markers(row: &[usize], old: &[MiscItem], tiles: &[Tile], origin: Origin) -> Vec<Option<usize>> {
    if origin != Origin::Edited && row.len() == tiles.len() {
        return row.iter().copied().map(Some).collect();
    }
    let mut free = VecDeque::from(row.to_vec());
    let mut unmoved = |tile: &Tile| {
        let at = free.iter().position(|&index| Some(old[index].position) == tile.position())?;
        free.remove(at)
    };
    let sources: Vec<Option<usize>> = tiles.iter().map(&mut unmoved).collect();
    sources.into_iter().map(|source| source.or_else(|| free.pop_front())).collect()
}
