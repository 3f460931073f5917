//! What a set is, in a few lines, and the list of its images.

use super::check::levels_sentence;
use super::evidence;
use super::grid::{LAYERS, LEVELS, OffsetReading};
use super::set::TextureSet;
use super::survey::Basis;
use super::table::TileTable;
use crate::Remedy;
use crate::report::{Summary, Table, Value, byte_size, count};

const LEVEL_KEYS: [&str; LEVELS] = ["level_0", "level_1", "level_2", "level_3", "level_4", "level_5", "level_6"];

pub(super) fn summarise(set: &TextureSet) -> Summary {
    let mut summary = Summary::new("Firefall virtual texture");
    summary.add("images", set.index().images.len());
    summary.say("levels", set.levels(), levels_sentence(set));
    for (level, key) in LEVEL_KEYS.into_iter().enumerate() {
        let (value, text) = describe_level(set, level);
        summary.say(key, value, text);
    }
    let survey = set.survey();
    let layout = survey.layout;
    summary.say("order", layout.order.to_string(), format!("{} ({})", layout.order, survey.order_basis));
    summary.say("evidence_order", support(layout.order.to_string().into(), survey.order_basis), "");
    summary.say("border", layout.border, format!("{} ({})", count(layout.border, "texel"), survey.border_basis));
    summary.say("evidence_border", support(layout.border.into(), survey.border_basis), "");
    let reading = match layout.offsets {
        OffsetReading::Size => "x, y, width, height",
        OffsetReading::Corners => "left, top, right, bottom",
    };
    let misfit = survey.misfit;
    let verdict = match (misfit.is_none(), survey.fits_most) {
        (true, _) => "fits",
        (_, true) => "fits all but",
        _ => "does not fit",
    };
    summary.say("offsets", layout.offsets.to_string(), format!("{reading} ({verdict}: {misfit})"));
    let counts = [("outside", misfit.outside), ("overlapping", misfit.overlapping), ("uncovered", misfit.uncovered)];
    let fit = [("value", layout.offsets.to_string().into()), ("fits", misfit.is_none().into())]
        .into_iter()
        .chain(counts.map(|(key, number)| (key, number.into())));
    summary.say("evidence_offsets", Value::Map(fit.collect()), "");
    summary.say("evidence_images", evidence::images(set), "");
    summary.say("evidence_levels", evidence::levels(set), "");
    let advice = if survey.allows_assets() {
        String::new()
    } else {
        let [order, border, offsets] = ["order", "border", "offsets"].map(Remedy::option);
        format!("no: use {}, or give {order}, {border} and {offsets}", Remedy::job("vtex export").with_option("region"))
    };
    summary.say("export_by_asset", survey.allows_assets(), advice);
    summary
}

fn describe_level(set: &TextureSet, level: usize) -> (Value, String) {
    let file_size = set.file(level).map(|file| file.size());
    let table = set.index().table(level);
    let tiles = table.as_ref().ok().map(|table| (table.row_count(), table.tiles().count(), table.stored_bytes()));
    let value = Value::Map(vec![
        ("rows", tiles.map(|(rows, ..)| rows).into()),
        ("tiles", tiles.map(|(_, tiles, _)| tiles).into()),
        ("tile_bytes", tiles.map(|(.., bytes)| bytes).into()),
        ("file_size", file_size.into()),
    ]);
    let text = match table {
        Err(error) => error.message().to_owned(),
        Ok(table) => {
            let state = match file_size {
                None => "not here".to_owned(),
                Some(size) if table.tiles().any(|(_, tile)| tile.end() > size) => {
                    format!("but the file of {} does not hold them all", byte_size(size))
                }
                Some(_) => "here".to_owned(),
            };
            let unusual = table.row_count() != TileTable::usual_rows(level);
            let rows =
                if unusual { format!(" in an unusual {}", count(table.row_count(), "row")) } else { String::new() };
            format!("{}{rows}, {}, {state}", count(table.tiles().count(), "tile"), byte_size(table.stored_bytes()))
        }
    };
    (value, text)
}

fn support(value: Value, basis: Basis) -> Value {
    let mut facts = vec![("value", value), ("basis", basis.code().into())];
    if let Basis::Pixels { agreeing, seams } = basis {
        facts.extend([("agreeing", agreeing.into()), ("seams", seams.into())]);
    }
    Value::Map(facts)
}

impl TextureSet {
    /// One row an image: its place in level-0 tiles, and each layer's asset id, path and hash.
    pub fn image_table(&self, with_hashes: bool) -> Table {
        const COLUMNS: [&str; 14] = [
            "image", "x", "y", "width", "height", "asset_0", "asset_1", "asset_2", "path_0", "path_1", "path_2",
            "hash_0", "hash_1", "hash_2",
        ];
        let columns = &COLUMNS[..if with_hashes { COLUMNS.len() } else { COLUMNS.len() - LAYERS }];
        let mut table = Table::new(columns);
        for (image, record) in self.images().into_iter().zip(&self.index().images) {
            let region = image.region;
            let mut row = vec![Value::from(image.number)];
            row.extend([region.x, region.y, region.width, region.height].map(Value::from));
            row.extend(image.assets.map(|asset| asset.map(|asset| asset.number()).into()));
            row.extend(image.assets.map(|asset| asset.map(|asset| asset.path()).into()));
            row.extend(record.hashes.map(Value::from));
            row.truncate(columns.len());
            table.push(row);
        }
        table
    }
}
