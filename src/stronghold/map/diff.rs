//! What changed between two maps.

use std::collections::{BTreeMap, BTreeSet};

use super::blocks::{self, Block};
use super::diamond::Diamond;
use super::file::MapFile;
use super::players::{PLAYERS, Start};
use super::sections::{Known, Record, Shape, Table, Title};
use super::terrain::Terrain;
use crate::report::{Change, count};
use crate::stronghold::Tile;
use crate::stronghold::container::Slot;
use crate::{Error, Result};

impl MapFile {
    /// What changed from this file to `new`: the description, the keeps and the ground, then each block and section.
    pub fn diff(&self, new: &Self) -> Result<Vec<Change>> {
        let descriptions = [self.description()?, new.description()?];
        if self.edition() != new.edition() {
            let (old, new) = (self.edition(), new.edition());
            return Err(Error::refused(format!("a map of {old} cannot be compared with one of {new}")));
        }
        let mut changes = Vec::new();
        let is_reworded = descriptions[0] != descriptions[1];
        if is_reworded {
            let [old, new] = descriptions;
            let message = format!("the description was \"{old}\", and is \"{new}\"");
            changes.push(Change::new("description-changed", message).with("old", old).with("new", new));
        }
        if let (Ok(old), Ok(new)) = (self.terrain(), new.terrain()) {
            changes.extend(PLAYERS.filter_map(|player| keep_change(player, [old.starts(), new.starts()])));
            changes.extend(ground_changes(&old, &new));
        }
        self.diff_blocks(new, is_reworded, &mut changes);
        self.diff_sections(new, &mut changes);
        let [old_version, version] = [self, new].map(|file| file.directory().map_or(0, |all| all.frame.version));
        if old_version != version {
            let message = format!("the file's version was {old_version}, and is {version}");
            changes.push(Change::new("version-changed", message).with("old", old_version).with("new", version));
        }
        if self.tail() != new.tail() {
            let (old, new) = (self.tail().len(), new.tail().len());
            let message = format!("the tail differs: it had {}, and has {}", count(old, "byte"), count(new, "byte"));
            changes.push(Change::new("tail-changed", message).with("old", old).with("new", new));
        }
        Ok(changes)
    }

    fn diff_blocks(&self, new: &Self, is_reworded: bool, changes: &mut Vec<Change>) {
        for index in 0..self.blocks().count().max(new.blocks().count()) {
            let (title, pair) = (blocks::Title(index), [self, new].map(|file| file.blocks().nth(index)));
            let change =
                |words: String| Change::new("block-changed", format!("{title}: {words}")).with("block", index + 1);
            let [old_fields, fields] = pair.map(|block| block.into_iter().flat_map(Block::fields).collect::<Vec<_>>());
            for ((name, old), (_, new)) in old_fields.iter().zip(&fields).filter(|(old, new)| old != new) {
                let words = |values: &[i32]| if let [one] = values { one.to_string() } else { format!("{values:?}") };
                let message = format!("{} was {}, and is {}", name.replace('_', " "), words(old), words(new));
                changes.push(change(message).with("field", *name));
            }
            let [old, new] = pair.map(|block| block.map(|block| block.body().content()).unwrap_or_default());
            if (old != new || old_fields.len() != fields.len()) && !(index == blocks::DESCRIPTION && is_reworded) {
                changes.push(change(describe_bytes(&old, &new)));
            }
        }
    }

    fn diff_sections(&self, new: &Self, changes: &mut Vec<Change>) {
        let edition = self.edition();
        let (old_slots, new_slots) = (numbered(self), numbered(new));
        for key @ (id, _) in old_slots.keys().chain(new_slots.keys()).copied().collect::<BTreeSet<_>>() {
            let title = Title(edition, id);
            let change = |code, words: String| Change::new(code, format!("{title}{words}")).with("section", id);
            let (old, now) = match (old_slots.get(&key), new_slots.get(&key)) {
                (Some(old), Some(now)) if self.stored(old) == new.stored(now) => continue,
                (Some(old), Some(now)) => (self.section_body(old).content(), new.section_body(now).content()),
                (old, _) => {
                    let (code, words) =
                        if old.is_some() { ("section-removed", " is gone") } else { ("section-added", " is new") };
                    changes.push(change(code, words.to_owned()));
                    continue;
                }
            };
            let diamond = Diamond::of(edition);
            changes.push(match Known::with_id(edition, id).map(|known| known.shape) {
                _ if old == now => continue,
                Some(Shape::Layer(width)) if [old.len(), now.len()] == [width * diamond.area(); 2] => {
                    let [old, now] = [old, now].map(|data| Table { data, width });
                    let tiles =
                        diamond.tiles().zip(old.numbers().zip(now.numbers())).filter(|(_, (old, now))| old != now);
                    let area = tiles.fold(Area::NONE, |area, (tile, _)| area.with(tile));
                    area.add_to(change("layer-changed", format!(": changed on {area}")))
                }
                _ if [old.len(), now.len()] == [4; 2] => {
                    let [old, now] = [old, now].map(|data| Record(&data).i32(0));
                    change("section-changed", format!(" was {old}, and is {now}")).with("old", old).with("new", now)
                }
                _ => change("section-changed", format!(": {}", describe_bytes(&old, &now))),
            });
        }
    }
}

/// Each section under its id and the number of earlier ones with that id.
fn numbered(file: &MapFile) -> BTreeMap<(u32, usize), &Slot> {
    let earlier = |index: usize, id| file.slots()[..index].iter().filter(|slot| slot.id == id).count();
    file.slots().iter().enumerate().map(|(index, slot)| ((slot.id, earlier(index, slot.id)), slot)).collect()
}

fn describe_bytes(old: &[u8], new: &[u8]) -> String {
    if old.len() != new.len() {
        return format!("it had {}, and has {}", count(old.len(), "byte"), count(new.len(), "byte"));
    }
    let mut differing = old.iter().zip(new).enumerate().filter(|(_, (old, new))| old != new).map(|(offset, _)| offset);
    let first = differing.next().unwrap_or(0);
    format!("{} changed, from offset {first:#X}", count(differing.count() + 1, "byte"))
}

fn keep_change(player: u8, starts: [&[Start]; 2]) -> Option<Change> {
    let tiles = starts.map(|starts| starts.iter().find(|start| start.player == player).map(|start| start.tile));
    let (code, words, tile) = match tiles {
        [Some(old), Some(new)] if old != new => ("keep-moved", format!("moved from {old} to {new}"), new),
        [None, Some(new)] => ("keep-added", format!("is new, at {new}"), new),
        [Some(old), None] => ("keep-removed", format!("at {old} is gone"), old),
        _ => return None,
    };
    let change = Change::new(code, format!("the keep of player {player} {words}"));
    Some(change.with("player", player).with("x", tile.x).with("y", tile.y))
}

/// One change for each kind of ground that tiles have become.
fn ground_changes(old: &Terrain, new: &Terrain) -> impl Iterator<Item = Change> {
    let mut areas = BTreeMap::new();
    for (tile, (old, new)) in old.diamond.tiles().zip(old.cells.iter().zip(&new.cells)) {
        if old.ground() != new.ground() {
            let area = areas.entry(new.ground()).or_insert(Area::NONE);
            *area = area.with(tile);
        }
    }
    areas.into_iter().map(|(ground, area)| {
        area.add_to(
            Change::new("ground-changed", format!("{ground} is new on {area}")).with("ground", ground.to_string()),
        )
    })
}

/// A number of tiles, and the rectangle around them.
#[derive(Clone, Copy)]
struct Area {
    tiles: usize,
    low: Tile,
    high: Tile,
}

impl Area {
    const NONE: Self = Self { tiles: 0, low: Tile::new(i32::MAX, i32::MAX), high: Tile::new(0, 0) };

    fn with(self, Tile { x, y }: Tile) -> Self {
        let Self { tiles, low, high } = self;
        Self {
            tiles: tiles + 1,
            low: Tile::new(low.x.min(x), low.y.min(y)),
            high: Tile::new(high.x.max(x), high.y.max(y)),
        }
    }

    fn add_to(self, change: Change) -> Change {
        change
            .with("tiles", self.tiles)
            .with("from", <[i32; 2]>::from(self.low))
            .with("to", <[i32; 2]>::from(self.high))
    }
}

impl std::fmt::Display for Area {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.tiles {
            1 => write!(f, "1 tile, at {}", self.low),
            tiles => write!(f, "{} between {} and {}", count(tiles, "tile"), self.low, self.high),
        }
    }
}
