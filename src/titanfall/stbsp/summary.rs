//! What a file is, and what it shows about the format.

use std::collections::BTreeSet;

use super::codes;
use super::{MaterialKind, Options, StbspFile};
use crate::evidence::Convention;
use crate::report::{Summary, Value, byte_size, count, grouped, list};
use crate::{Context, Finding, Result};

/// An open point, the answer in use, and what the file says.
struct Point<'a> {
    key: &'static str,
    evidence_key: &'static str,
    convention: Convention<&'static str>,
    reason: &'a str,
}

impl Point<'_> {
    fn basis(&self) -> &'static str {
        match self.convention {
            Convention { is_given: true, .. } => "given",
            Convention { shown: Some(_), .. } => "shown",
            _ => "assumed",
        }
    }

    fn text(&self) -> String {
        let Self { convention: Convention { used, shown, is_given }, reason, .. } = self;
        match (is_given, shown) {
            (false, Some(_)) => format!("{used}, as the file shows: {reason}"),
            (false, None) => format!("{used} is assumed, as the file cannot show it: {reason}"),
            (true, Some(shown)) if shown != used => format!("{used} was given, but the file shows {shown}: {reason}"),
            (true, _) => format!("{used} was given: {reason}"),
        }
    }

    fn assumption(&self) -> Option<Finding> {
        let message = format!("{}: {}", self.key.replace('_', " "), self.text());
        let finding = match self.convention.contradiction() {
            Some(_) => codes::CONVENTION_CONTRADICTED.finding(message),
            None if self.convention.is_guess() => codes::CONVENTION_ASSUMED.finding(message),
            None => return None,
        };
        Some(finding.with("convention", self.key))
    }
}

impl StbspFile {
    /// The first three decide what the cells hold.
    fn points(&self) -> [Point<'_>; 6] {
        macro_rules! points {
            ($($point:ident),*) => {[$(Point {
                key: stringify!($point),
                evidence_key: concat!("evidence_", stringify!($point)),
                convention: self.evidence.$point.convention,
                reason: &self.evidence.$point.reason,
            }),*]};
        }
        points!(pair_order, cell_order, end_cell, column_order, coverage_unit, extent_form)
    }

    /// A note for each of the [`Self::conventions`] that the file cannot show, and a warning for each that it contradicts.
    pub fn assumptions(&self) -> Vec<Finding> {
        self.points().iter().filter_map(Point::assumption).collect()
    }

    /// Those assumptions on which the cells' values rest.
    pub(super) fn assumptions_in_reading(&self) -> Vec<Finding> {
        let points = if self.cells().next().is_some() { 3 } else { 0 };
        self.points().iter().take(points).filter_map(Point::assumption).collect()
    }

    /// The grid, the materials and the columns, and the evidence on each open point of the format.
    pub fn summary(&self, _context: &Context<'_>, _options: &Options) -> Result<Summary> {
        let mut summary =
            Summary::new(format!("texture-streaming data, version {} ({})", self.version, self.version.game()));
        summary.say("stbsp_version", self.version.name(), "");
        summary.say("size", self.size(), byte_size(self.size()));
        self.summarise_grid(&mut summary);
        let contents = self.summarise_contents(&mut summary);
        let points = self.points();
        summary.say(
            "conventions",
            Value::Map(points.iter().map(|point| (point.key, point.convention.used.into())).collect()),
            "",
        );
        for point in points {
            let value = Value::Map(vec![
                ("used", point.convention.used.into()),
                ("basis", point.basis().into()),
                ("shown", point.convention.shown.into()),
                ("reason", point.reason.into()),
            ]);
            summary.say(point.evidence_key, value, point.text());
        }
        self.summarise_layout(&mut summary);
        summary.say("evidence_contents", contents, "");
        Ok(summary)
    }

    fn summarise_grid(&self, summary: &mut Summary) {
        let grid = self.grid();
        let ([x, y], [width, height], [across, up]) = (grid.lowest, grid.size, self.cell_size());
        let [[left, bottom], [right, top]] = self.bounds_of(grid);
        let text =
            format!("{} x {} cells of {across} x {up} units, from cell {x},{y}", grouped(width), grouped(height));
        let value =
            vec![("lowest", grid.lowest.into()), ("size", grid.size.into()), ("cell_size", self.cell_size().into())];
        summary.say("grid", Value::Map(value), if grid.area() > 0 { text } else { "no cells".into() });
        let text = if grid.area() > 0 { format!("x {left} to {right}, y {bottom} to {top}") } else { String::new() };
        summary.say("bounds", self.bounds_of(grid), text);
        let empty = self.columns().filter(|column| column.is_empty()).count();
        let unreadable = self.columns().filter(|column| !column.is_readable()).count();
        let kept = if unreadable > 0 { format!(", {} unreadable", grouped(unreadable)) } else { String::new() };
        let columns = self.column_records.len();
        summary.say("columns", columns, format!("{}: {} empty{kept}", grouped(columns), grouped(empty)));
        summary.say("empty_columns", empty, "");
        summary.say("unreadable_columns", unreadable, "");
    }

    /// Gives the figures that bear on the format.
    fn summarise_contents(&self, summary: &mut Summary) -> Value {
        let (mut cells, mut entries, mut fullest) = (0_usize, 0, 0);
        let (mut seen, mut last_bin) = (vec![false; self.version.most_materials()], None);
        for cell in self.cells() {
            (cells, entries, fullest) = (cells + 1, entries + cell.pairs.len(), fullest.max(cell.pairs.len()));
            for entry in cell.stored() {
                seen[usize::from(entry.material)] = true;
                last_bin = last_bin.max(Some(entry.bin));
            }
        }
        summary.add("cells_with_data", cells);
        summary.say("entries", entries, format!("{}, at most {fullest} in a cell", grouped(entries)));
        let kinds: Vec<MaterialKind> = self.materials().iter().map(|material| material.kind()).collect();
        let by_kind = [MaterialKind::World, MaterialKind::Prop, MaterialKind::Vmt, MaterialKind::Other]
            .map(|wanted| (wanted.name(), kinds.iter().filter(|&&kind| kind == wanted).count()));
        let unseen = (0..kinds.len()).filter(|&index| seen.get(index) != Some(&true)).count();
        let present =
            by_kind.iter().filter(|(_, found)| *found > 0).map(|(kind, found)| format!("{} {kind}", grouped(found)));
        let text = format!("{}: {}; {} never seen", grouped(kinds.len()), list(present, usize::MAX), grouped(unseen));
        summary.say("materials", kinds.len(), if kinds.is_empty() { "0".into() } else { text });
        summary.say("unseen_materials", unseen, "");
        summary.add("textures", self.textures.len());
        let suffixes = self.suffix_counts();
        let unknown: BTreeSet<u32> = self.material_records.iter().map(|record| record.unknown).collect();
        Value::Map(vec![
            ("materials_by_guid", Value::Map(by_kind.map(|(kind, found)| (kind, found.into())).into())),
            (
                "materials_by_suffix",
                Value::Map(suffixes.iter().map(|&(suffix, found)| (suffix.name(), found.into())).collect()),
            ),
            ("unknown_material_values", unknown.into_iter().take(16).collect()),
            ("most_entries", fullest.into()),
            ("last_bin", last_bin.into()),
            ("unreadable_columns", self.columns().filter(|column| !column.is_readable()).count().into()),
        ])
    }

    fn summarise_layout(&self, summary: &mut Summary) {
        let order: Vec<u8> = self.layout.blocks.iter().map(|placement| placement.block as u8).collect();
        let (gaps, junk) = (self.layout.gap_bytes(), self.has_junk_in_header());
        let text = format!(
            "blocks {}{}; {} between them; reserved bytes {}",
            Value::from(order.clone()),
            if self.layout.has_retail_order() { " (the retail order)" } else { "" },
            count(gaps, "byte"),
            if junk { "not zero" } else { "zero" }
        );
        let value = Value::Map(vec![
            ("version", self.version.name().into()),
            ("block_order", order.into()),
            ("gap_bytes", gaps.into()),
            ("reserved_is_zero", (!junk).into()),
            ("lowest_cell", self.header.lowest_cell.into()),
            ("extent", self.header.extent.into()),
            ("grid_size", self.grid().size.into()),
            ("column_side", self.header.column_side.into()),
        ]);
        summary.say("evidence_layout", value, text);
    }
}
