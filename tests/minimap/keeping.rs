//! Nothing is lost, edits are followed, and no damage makes anything panic.

use proptest::prelude::*;
use worldkiln::firefall::minimap::{Options, WorldDir, WorldMap};
use worldkiln::{Context, Document};

use crate::common::seeded;
use crate::files::*;

fn pair() -> [Tile; 2] {
    [Tile::plain([1, 11, 4, 6], RED), Tile::plain([1, 11, 4, 7], GREEN)]
}

/// Embedded, with an odd flag, unknown layers, extra bytes everywhere, and tiles in the other order.
fn odd_directory() -> Vec<u8> {
    let [a, b] = pair();
    let directory = |[first, second]: [u32; 2]| {
        let rest =
            [layer(7, b"early"), a.entry(first, b"more"), b.entry(second, &[]), layer(8, b"late"), b"pad".into()];
        with_header(2, 2, b"head", &rest.concat())
    };
    let start = directory([0, 0]).len() as u32;
    [
        directory([start + b.bytes.len() as u32 + 3, start]),
        b.bytes.clone(),
        b"gap".into(),
        a.bytes.clone(),
        b"end".into(),
    ]
    .concat()
}

fn odd_tile() -> Vec<u8> {
    let payload = [layer(10, &RED.repeat(16)), layer(9999, b"new"), layer(60, &[]), b"not a layer".into()].concat();
    let stream = [zlib(&payload), b"after".into()].concat();
    let packed = [words(&[payload.len() as u32, stream.len() as u32]), stream, b"slack".into()].concat();
    [pair()[0].head(3, b"head"), layer(5, b"early"), layer(100, &packed), b"end".into()].concat()
}

fn through_json(bytes: &[u8], edit: impl Fn(String) -> String) -> Vec<u8> {
    WorldDir::from_json(&edit(WorldDir::read(bytes).unwrap().to_json().unwrap())).unwrap().to_bytes().unwrap()
}

#[test]
fn an_edited_document_gets_new_sizes_and_offsets() {
    type Layout = fn(&[Tile]) -> Vec<u8>;
    let layouts: [Layout; 4] =
        [loose, embedded, |tiles| embedded_with(tiles, |_, distance| distance), |tiles| embedded_with(tiles, |_, _| 0)];
    for write in layouts {
        let mut tiles = pair();
        let (old_bytes, old_name) = (write(&tiles), std::mem::replace(&mut tiles[0].name, "short.worldMap".into()));
        assert_eq!(through_json(&old_bytes, |text| text), old_bytes);
        assert_eq!(through_json(&old_bytes, |text| text.replace(&old_name, "short.worldMap")), write(&tiles));
        let without_first = |text: String| text.lines().filter(|line| !line.contains(&old_name)).collect();
        assert_eq!(through_json(&old_bytes, without_first), write(&tiles[1..]));
    }
}

#[test]
fn an_odd_directory_keeps_its_bytes_and_survives_an_edit() {
    assert_eq!(through_json(&odd_directory(), |text| text), odd_directory());
    let edited =
        WorldDir::read(&through_json(&odd_directory(), |text| text.replace("\"world\"", "\"elsewhere\""))).unwrap();
    let findings = edited.check(&Context::default(), &Options::default()).unwrap();
    assert_eq!(codes(&findings), ["unknown-layer", "extra-bytes"]);
    assert_eq!(findings[1].detail("bytes"), Some(&17.into()));
}

#[test]
fn a_tile_keeps_its_unknown_layers_and_extra_bytes() {
    let tile = WorldMap::read(&odd_tile()).unwrap();
    assert_eq!(tile.to_bytes().unwrap(), odd_tile());
    let text = tile.to_json().unwrap();
    let again = WorldMap::from_json(&text).unwrap();
    assert_eq!(again.layers().unwrap(), [(10, RED.repeat(16)), (9999, b"new".into()), (60, Vec::new())]);
    assert_eq!(again.to_json().unwrap(), text);
    for kept in ["head", "early", "after", "slack", "end"] {
        assert!(again.to_bytes().unwrap().windows(kept.len()).any(|bytes| bytes == kept.as_bytes()), "{kept}");
    }
    let stored = [pair()[0].head(0, &[]), layer(50, b"props"), b"not a layer".into()].concat();
    assert_eq!(
        WorldMap::from_json(&WorldMap::read(&stored).unwrap().to_json().unwrap()).unwrap().to_bytes().unwrap(),
        stored
    );
}

#[test]
fn inspect_explains_every_byte_of_sound_files_and_shows_the_rest() {
    for bytes in [loose(&pair()), embedded(&pair())] {
        let inspection = WorldDir::inspect(&bytes);
        assert_eq!((inspection.error, inspection.unexplained), (None, Vec::new()));
    }
    let bytes = odd_tile();
    let gaps = WorldMap::inspect(&bytes).unexplained;
    let gaps: Vec<_> = gaps.into_iter().map(|gap| &bytes[gap.start as usize..gap.end as usize]).collect();
    assert_eq!(gaps, [&b"head"[..], b"slackend"]);
}

#[test]
fn diff_goes_by_meaning() {
    let changes = |old: &[u8], new: &[u8], beside: &[Tile]| {
        let folder = folder(beside);
        let [old, new] = [old, new].map(|bytes| WorldDir::read(bytes).unwrap());
        let changes = old.diff(&new, [&Context::new("", &folder), &Context::default()]).unwrap();
        changes.iter().map(|change| change.code).collect::<Vec<_>>()
    };
    let [a, b] = pair();
    let stored = Tile { bytes: [a.head(0, &[]), layer(10, &RED.repeat(64))].concat(), ..a.clone() };
    assert_eq!(changes(&loose(&pair()), &embedded(&[b.clone(), stored]), &pair()), [""; 0]);
    assert_eq!(changes(&loose(&pair()), &loose(&pair()), &pair()), [""; 0]);
    assert_eq!(changes(&embedded(&pair()), &loose(&pair()), &[]), ["tile-lost", "tile-lost"]);
    let new = [Tile::plain([1, 11, 4, 6], BLUE), Tile::plain([2, 11, 4, 7], GREEN)];
    assert_eq!(changes(&embedded(&[a, b]), &embedded(&new), &[]), ["layer-changed", "tile-removed", "tile-added"]);
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn whatever_is_read_comes_back_and_nothing_panics(
        kind in 0..4usize,
        edits in prop::collection::vec((any::<prop::sample::Index>(), prop_oneof![0..4u8, any::<u8>()]), 1..4),
        cut in prop::option::weighted(0.2, any::<prop::sample::Index>()),
    ) {
        let mut bytes = [loose(&pair()), embedded(&pair()), odd_directory(), odd_tile()][kind].clone();
        for (at, byte) in edits {
            *at.get_mut(&mut bytes) = byte;
        }
        bytes.truncate(cut.map_or(usize::MAX, |cut| cut.index(bytes.len())));
        let (folder, mut options) = (folder(&pair()), worldkiln::Options::default());
        options.minimap.most_pixels = Some(4096);
        let context = Context::new("1.worldDir", &folder);
        let _ = Document::inspect(&bytes, &options);
        if let Ok(document) = Document::read(&bytes, &options) {
            let _ = (document.check(&context, &options), document.summary(&context, &options), document.render(&context, &options));
            if let Document::WorldDir(directory) = &document {
                prop_assert_eq!(&directory.to_bytes().unwrap(), &bytes);
                prop_assert_eq!(&through_json(&bytes, |text| text), &bytes);
                prop_assert_eq!(document.diff(&document, [&context; 2]).unwrap(), []);
            }
        }
    }
}
