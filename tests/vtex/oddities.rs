//! One odd record or tile is a finding about that image, and holds up no other.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use proptest::prelude::*;
use serde_json::json;
use worldkiln::firefall::AssetId;
use worldkiln::firefall::vtex::{
    ExportOptions, INDEX_NAME, ImageRecord, Index, OffsetReading, ReplaceOptions, Selection, TextureSet, TileRow,
};
use worldkiln::{Context, MemoryFolder};

use crate::common::seeded;
use crate::support::*;

const SIX_PLACES: [[u32; 4]; 6] = [[1, 0, 2, 1], [3, 0, 1, 2], [1, 1, 2, 2], [3, 2, 2, 1], [5, 1, 1, 1], [0, 4, 2, 1]];

fn asset(number: u32) -> AssetId {
    AssetId::new(number).unwrap()
}

fn as_corners(index: &mut Index) {
    for ImageRecord { offset: [x, y, width, height], .. } in &mut index.images {
        (*width, *height) = (*x + *width, *y + *height);
    }
}

/// The PNG of each image's first layer by its name, with nothing told about the set.
fn export(index: Index, levels: &MemoryFolder) -> BTreeMap<String, Vec<u8>> {
    let (set, mut options) = (TextureSet::new(index, INDEX_NAME, levels).unwrap(), ExportOptions::default());
    options.layer = Some(0);
    let cutouts = set.plan_export(&Selection::All, &options, &Context::default()).unwrap().cutouts;
    // A damaged rectangle can be huge, and its picture is not looked at.
    let pictures = cutouts.iter().filter(|cutout| cutout.width.max(cutout.height) <= 256).map(|cutout| {
        let mut png = [Vec::new()];
        set.write_cutout(cutout, &mut png, &|_, _| {}).unwrap();
        (cutout.pictures[0].1.clone(), png.concat())
    });
    pictures.collect()
}

#[derive(Debug, Clone)]
enum Harm {
    Zero,
    Remove,
    Offset([u32; 4]),
    FlipBit(usize),
    TakeRectangleOf(usize),
    Garbage(u32),
    /// A copy of the record goes to this place in the list, moved to the right by so many tiles.
    Duplicate(usize, u32),
}

impl Harm {
    fn any() -> impl Strategy<Value = Self> {
        prop_oneof![
            1 => Just(Self::Zero),
            1 => Just(Self::Remove),
            3 => prop::array::uniform4(prop_oneof![4 => 0..7_u32, 1 => 0..1100_u32]).prop_map(Self::Offset),
            2 => (0..128_usize).prop_map(Self::FlipBit),
            1 => any::<usize>().prop_map(Self::TakeRectangleOf),
            1 => any::<u32>().prop_map(Self::Garbage),
            2 => (any::<usize>(), 0..2_u32).prop_map(|(place, shift)| Self::Duplicate(place, shift)),
        ]
    }

    fn apply(&self, images: &mut Vec<ImageRecord>, victim: usize) {
        let record = images[victim];
        match *self {
            Self::Zero => images[victim] = ImageRecord::default(),
            Self::Remove => drop(images.remove(victim)),
            Self::Offset(offset) => images[victim].offset = offset,
            Self::FlipBit(bit) => images[victim].offset[bit / 32] ^= 1 << (bit % 32),
            Self::TakeRectangleOf(other) => images[victim].offset = images[other % images.len()].offset,
            Self::Garbage(word) => {
                let (transform, bounds) = ([f32::from_bits(word); 9], [word as u16; 4]);
                images[victim] = ImageRecord { hashes: [word; 3], transform, bounds, offset: [word; 4], crc: word };
            }
            Self::Duplicate(place, shift) => {
                let [x, y, third, fourth] = record.offset;
                images.insert(place % images.len(), ImageRecord { offset: [x + shift, y, third, fourth], ..record });
            }
        }
    }
}

/// A set of [`SIX_PLACES`], and its export.
struct Sound(Index, MemoryFolder, BTreeMap<String, Vec<u8>>);

static SOUND: LazyLock<[Sound; 3]> = LazyLock::new(|| {
    [("row-major", 4), ("column-major", 0), ("morton", 7)].map(|(order, border)| {
        let files = Files::pack_at(&SIX_PLACES, order, border, 13, waves);
        let (mut index, levels) = (files.index(), MemoryFolder::from_iter(files.0));
        index.images.iter_mut().for_each(|image| image.bounds = [0, 0, 2048, 2048]);
        let pictures = export(index.clone(), &levels);
        assert_eq!(pictures.len(), SIX_PLACES.len());
        Sound(index, levels, pictures)
    })
});

/// 30,000 images of 2 x 1 tiles, whose rows all point at one flat tile.
static LARGE: LazyLock<(Index, MemoryFolder)> = LazyLock::new(|| {
    let files =
        Files::pack_at(&[[0, 0, 1, 1]], "row-major", 4, 13, |width, height, _| picture(width, height, |_, _| [9; 4]));
    let (mut index, tile) = (files.index(), files.row(0, 0));
    let corners = (0..30_000).map(|number| [number % 150 * 2 + 1, number / 150]);
    index.set_tiles(0, [(0, None)]).unwrap();
    index.set_tiles(0, corners.clone().flat_map(|[x, y]| [x, x + 1].map(|x| (y * 1024 + x, Some(tile))))).unwrap();
    let record = |(number, [x, y]): (u32, [u32; 2])| ImageRecord {
        hashes: [1, 2, 3].map(|layer| asset((3 * number + layer) * 1000).path_hash()),
        bounds: [0, 0, 240, 120],
        offset: [x, y, 2, 1],
        ..ImageRecord::default()
    };
    index.images = (0..).zip(corners).map(record).collect();
    (index, MemoryFolder::from_iter(files.without_levels(1..7).0))
});

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn whatever_befalls_one_record_the_others_export_the_same_bytes(
        layout in 0..3_usize, has_corners: bool, victim in 0..SIX_PLACES.len(), harm in Harm::any(),
    ) {
        let Sound(index, levels, before) = &SOUND[layout];
        let mut index = index.clone();
        if has_corners {
            as_corners(&mut index);
        }
        harm.apply(&mut index.images, victim);
        let after = export(index, levels);
        for (name, png) in before.iter().filter(|(name, _)| **name != format!("{}0.png", victim + 1)) {
            prop_assert!(after.get(name) == Some(png), "{name} changed");
        }
    }
}

proptest! {
    #![proptest_config(seeded(6))]

    #[test]
    fn one_record_in_30_000_moves_no_other(has_corners: bool, victim in 0..30_000_usize, harm in Harm::any()) {
        let (mut index, levels) = (LARGE.0.clone(), &LARGE.1);
        if has_corners {
            as_corners(&mut index);
        }
        harm.apply(&mut index.images, victim);
        let set = TextureSet::new(index, INDEX_NAME, levels).unwrap();
        let cutouts = set.cutouts(&Selection::All, None, Some(0)).unwrap();
        let places: BTreeMap<_, _> = cutouts.iter().map(|it| (&it.pictures[0].1, [it.region.x, it.region.y, it.width, it.height])).collect();
        for (number, image) in LARGE.0.images.iter().enumerate().filter(|&(number, _)| number != victim) {
            prop_assert_eq!(places[&format!("{}.png", (3 * number + 1) * 1000)], [image.offset[0], image.offset[1], 240, 120]);
        }
    }
}

#[test]
fn all_oddities_together_are_each_named_under_every_layout() {
    for (Sound(index, levels, before), reading) in SOUND.iter().flat_map(|set| [(set, "size"), (set, "corners")]) {
        let mut index = index.clone();
        let more = [[900, 900, 0, 3], [1023, 5, 2, 2], SIX_PLACES[0], [2, 2, 2, 1], [0, 0, 900, 900]];
        let record = |(number, offset)| ImageRecord {
            hashes: [asset(number).path_hash(), 0, 0],
            offset,
            ..ImageRecord::default()
        };
        index.images.extend((100..).zip(more).map(record));
        if reading == "corners" {
            as_corners(&mut index);
        }
        index.images.push(ImageRecord::default());
        let tile = index.table(0).unwrap().tiles().next().unwrap().1;
        index.set_tiles(0, [(1024 * 1024 - 1, Some(tile))]).unwrap();

        let set = TextureSet::new(index.clone(), INDEX_NAME, levels).unwrap();
        assert_eq!(set.survey().layout.offsets, reading.parse::<OffsetReading>().unwrap());
        let caveats = set.caveats();
        let found: Vec<_> =
            caveats.iter().map(|it| json!([it.code, it.detail("image"), it.detail("others")])).collect();
        let expected = json!([
            ["tiles-stray", null, null],
            ["image-empty", 6, null],
            ["image-empty", 11, null],
            ["image-outside", 7, null],
            ["image-oversized", 10, null],
            ["image-shared", 8, [0]],
            ["image-overlap", 2, [9]],
            ["image-overlap", 9, [2, 3]],
        ]);
        assert_eq!(json!(found), expected, "{reading}");
        let of_images = [0, 3, 4, 99].map(|number| codes(&set.image_findings(number)).concat());
        assert_eq!(of_images, ["image-shared", "image-overlap", "", ""]);
        let after = export(index, levels);
        assert!(before.iter().all(|(name, png)| after[name] == *png) && after["102.png"] == before["10.png"]);
    }
}

#[test]
fn only_the_assets_of_an_unusable_image_are_refused() {
    let mut files = Files::usual();
    files.edit_index(|index| index.images[1].offset = [1023, 1, 2, 3]);
    assert_eq!(codes(&files.check(false)), ["tiles-stray", "image-outside"]);
    let scratch = files.on_disk();
    let stderr = scratch.expect(1, &words("vtex export vt --asset 10,20 --out-dir out")).stderr;
    assert!(stderr.contains("asset 20 has no usable place"), "{stderr}");
    assert!(psnr(&read_png(&scratch, "out/10.png"), &waves(360, 240, 10)) > 30.0);
    assert!(
        scratch.expect(1, &words("vtex replace vt --asset 20 out/10.png --resize")).stderr.contains("leaves the grid")
    );
    scratch.expect(0, &words("vtex replace vt --asset 11 out/10.png"));
    scratch.expect(0, &words("render vt atlas.png"));
}

#[test]
fn replacing_a_shared_rectangle_names_the_other_image() {
    let mut files = Files::usual().without_levels(0..2);
    files
        .edit_index(|index| index.images.push(ImageRecord { hashes: [asset(7).path_hash(), 0, 0], ..index.images[0] }));
    let replacement =
        files.open().replace(asset(10), &waves(90, 60, 1), ReplaceOptions::default(), &|_, _| {}).unwrap();
    let warning = &replacement.findings[0];
    assert!(warning.code == "also-replaced" && warning.message.contains("image 2 (asset 7)"), "{warning}");
}

#[test]
fn an_image_that_the_sharpest_level_lacks_comes_from_the_next_and_goes_back_there() {
    let mut files = Files::usual();
    let rows = [1028, 1029, 2052, 2053, 3076, 3077];
    files.edit_index(|index| index.set_tiles(0, rows.map(|row| (row, None::<TileRow>))).unwrap());
    let scratch = files.on_disk();
    assert!(
        scratch.expect(0, &words("vtex export vt --asset 10,20,21 --out-dir old")).stderr.contains("image-coarser")
    );
    assert_eq!(["10", "20"].map(|name| read_png(&scratch, &format!("old/{name}.png")).width()), [360, 120]);
    scratch.expect(0, &words("vtex replace vt --asset 20 old/21.png"));
    scratch.expect(0, &words("vtex export vt --asset 20,21 --out-dir new"));
    assert!(psnr(&read_png(&scratch, "new/20.png"), &read_png(&scratch, "old/21.png")) > 30.0);
    assert!(scratch.read("new/21.png") == scratch.read("old/21.png"));
}
