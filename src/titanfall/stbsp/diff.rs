//! What changed between two files: materials by name, and cells by position.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::column::is_usable_scale;
use super::material::name_of;
use super::{Cell, Material, StbspFile};
use crate::Result;
use crate::report::{Change, count, list};

/// Two bakes may differ in every cell; past this many, the rest are only counted.
const MOST_LISTED_CELLS: usize = 200;

/// One of the two files, with a number for each material that means the same in both.
struct Side<'a> {
    file: &'a StbspFile,
    identities: Vec<usize>,
}

impl StbspFile {
    /// What changed from this file to `other`. Version, conventions, layout and the order of materials do not count,
    /// nor does a change of coverage that is within the rounding of the two columns' scales.
    pub fn diff(&self, other: &Self) -> Result<Vec<Change>> {
        let mut changes = self.diff_grid(other);
        let (old, new) = (self.materials(), other.materials());
        let renames = diff_materials(&old, &new, &mut changes);
        let mut names: Vec<String> = Vec::new();
        let mut known: HashMap<String, usize> = HashMap::new();
        let [before, after] = [(self, &old), (other, &new)].map(|(file, materials)| {
            let identity = |index: usize| {
                let name = name_of(materials, index as u16);
                let name = renames.get(name.as_str()).map_or(name, |renamed| renamed.to_string());
                *known.entry(name).or_insert_with_key(|name| {
                    names.push(name.clone());
                    names.len() - 1
                })
            };
            Side { file, identities: (0..file.version.most_materials()).map(identity).collect() }
        });
        diff_unreadable([self, other], &mut changes);
        diff_cells([&before, &after], &names, &mut changes);
        Ok(changes)
    }

    fn diff_grid(&self, other: &Self) -> Vec<Change> {
        let [old, new] = [self, other].map(|file| {
            let (grid, [across, up]) = (file.grid(), file.header.cell_size);
            let ([x, y], [width, height]) = (grid.lowest, grid.size);
            format!("{width} x {height} cells of {across} x {up} units from cell {x},{y}")
        });
        Vec::from_iter((old != new).then(|| Change::new("grid-changed", format!("the grid was {old}, and is {new}"))))
    }
}

/// Gives the new name of each material that was renamed: it has the same place, and neither name is in the other file.
fn diff_materials<'a>(
    old: &'a [Material],
    new: &'a [Material],
    changes: &mut Vec<Change>,
) -> HashMap<&'a str, &'a str> {
    let [before, after] = [old, new].map(|materials| {
        let mut by_name: HashMap<&str, Vec<&Material>> = HashMap::new();
        materials.iter().for_each(|material| by_name.entry(&material.name).or_default().push(material));
        by_name
    });
    let mut renames = HashMap::new();
    for (index, material) in old.iter().enumerate() {
        let name = material.name.as_str();
        let mut say = |code, what: String| {
            changes.push(Change::new(code, format!("material {name} {what}")).with("material", name));
        };
        let successor = new.get(index).filter(|successor| !before.contains_key(successor.name.as_str()));
        let now = match (after.get(name), successor) {
            // A name can be there once for the world and once for props.
            (Some(namesakes), _) => *namesakes.iter().find(|now| **now == material).unwrap_or(&namesakes[0]),
            (None, Some(successor)) => {
                say("material-renamed", format!("is now called {}", successor.name));
                renames.insert(name, successor.name.as_str());
                successor
            }
            (None, None) => {
                say("material-removed", "was removed".into());
                continue;
            }
        };
        if now.guid != material.guid && (now.name == name || now.kind() != material.kind()) {
            say("guid-changed", format!("had the GUID {:#018X}, and has {:#018X}", material.guid, now.guid));
        }
        if now.textures != material.textures {
            let [had, has] = [material, now].map(|material| list(&material.textures, 8));
            say("textures-changed", format!("had the textures [{had}], and has [{has}]"));
        }
    }
    let successors: BTreeSet<&str> = renames.values().copied().collect();
    let is_added = |now: &&Material| match before.get(now.name.as_str()) {
        Some(had) => had.len() < after[now.name.as_str()].len() && !had.contains(now),
        None => !successors.contains(now.name.as_str()),
    };
    for name in new.iter().filter(is_added).map(|now| now.name.as_str()) {
        changes.push(Change::new("material-added", format!("material {name} was added")).with("material", name));
    }
    renames
}

/// Columns that fit no reading can only be compared as bytes.
fn diff_unreadable(files: [&StbspFile; 2], changes: &mut Vec<Change>) {
    let [old, new] = files.map(|file| -> BTreeMap<_, _> {
        let unreadable = file.columns().filter(|column| !column.is_readable());
        unreadable
            .map(|column| (column.record.lowest, (column.record.end, column.scale().to_bits(), column.data)))
            .collect()
    });
    let corners: BTreeSet<&[i16; 2]> = old.keys().chain(new.keys()).collect();
    for &[x, y] in corners.into_iter().filter(|corner| old.get(*corner) != new.get(*corner)) {
        let message = format!("the column at cell {x},{y} differs, and is unreadable in at least one file");
        changes.push(Change::new("column-changed", message).with("cell_x", x).with("cell_y", y));
    }
}

fn diff_cells(sides: [&Side<'_>; 2], names: &[String], changes: &mut Vec<Change>) {
    let mut by_position: BTreeMap<[i32; 2], [Option<Cell<'_>>; 2]> = BTreeMap::new();
    for (index, side) in sides.iter().enumerate() {
        side.file
            .cells()
            .for_each(|cell| _ = by_position.entry(cell.position()).or_default()[index].get_or_insert(cell));
    }
    let mut changed = by_position.into_iter().filter_map(|([x, y], cells)| {
        let (code, what) = match cells {
            [Some(old), Some(new)] => ("cell-changed", compare(sides, [old, new], names)?),
            [None, _] => ("cell-added", "has data now".to_owned()),
            [_, None] => ("cell-removed", "has no data any more".to_owned()),
        };
        Some(Change::new(code, format!("cell {x},{y} {what}")).with("cell_x", x).with("cell_y", y))
    });
    changes.extend(changed.by_ref().take(MOST_LISTED_CELLS));
    let rest = changed.count();
    if rest > 0 {
        changes.push(Change::new("more-cells", format!("and {}", count(rest, "other cell"))).with("count", rest));
    }
}

/// How two histograms differ, if they do.
fn compare(sides: [&Side<'_>; 2], cells: [Cell<'_>; 2], names: &[String]) -> Option<String> {
    let [old_scale, new_scale] = cells.map(|cell| cell.scale);
    let steps = if is_usable_scale(old_scale) && is_usable_scale(new_scale) {
        [0, 1]
            .map(|at| f64::from(cells[at].scale) / f64::from(sides[at].file.conventions.coverage_unit.per_cube_face()))
    } else if old_scale.to_bits() == new_scale.to_bits() {
        [1.0; 2]
    } else {
        return Some(format!("had the coverage scale {old_scale:?}, and has {new_scale:?}"));
    };
    let mut entries: Vec<((usize, u8), usize, u16)> = Vec::new();
    for at in 0..2 {
        let key = |material: u16, bin| (sides[at].identities[usize::from(material)], bin);
        entries.extend(cells[at].stored().map(|entry| (key(entry.material, entry.bin), at, entry.coverage)));
    }
    entries.sort_unstable();
    // Just under one step of the mean scale, so that the least edit of a stored value still shows.
    let rounding = 0.4999 * (steps[0] + steps[1]);
    let differences = entries.chunk_by(|a, b| a.0 == b.0).filter_map(|same_key| {
        let [old, new] = [0, 1].map(|at| {
            let own = same_key.iter().filter(|entry| entry.1 == at);
            own.map(|entry| f64::from(entry.2) * steps[at]).reduce(|sum, more| sum + more)
        });
        let differs = old.zip(new).is_none_or(|(old, new)| (old - new).abs() > rounding);
        differs.then_some((same_key[0].0, old.unwrap_or(0.0), new.unwrap_or(0.0)))
    });
    let differences: Vec<_> = differences.collect();
    let &((material, bin), old, new) =
        differences.iter().max_by(|a, b| (a.1 - a.2).abs().total_cmp(&(b.1 - b.2).abs()))?;
    let (entries, name) = (count(differences.len(), "entry"), &names[material]);
    Some(format!("differs in {entries}; most in {name} at bin {bin}, from {old:.6} to {new:.6}"))
}
