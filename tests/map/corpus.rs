//! Real maps and a real save, against a separate implementation of the format.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use worldkiln::stronghold::map::{CastleSet, Footprint, MapFile};
use worldkiln::stronghold::{CastleFile, Edition, Loss};
use worldkiln::{Document, Format, Options};

use crate::common::{corpus, corpus_files};
use crate::support::{check, convert};

fn expected(name: &str) -> Vec<Vec<String>> {
    let text = fs::read_to_string(corpus("stronghold-maps/expected").join(name)).unwrap();
    text.lines().skip(1).map(|line| line.split(',').map(str::to_owned).collect()).collect()
}

fn map(name: &str) -> MapFile {
    MapFile::read(&fs::read(corpus(name)).unwrap()).unwrap()
}

fn footprint(name: &str) -> Footprint {
    Footprint::of_file(&CastleFile::read(&fs::read(corpus(name)).unwrap()).unwrap()).unwrap()
}

#[test]
#[ignore = "needs the corpus"]
fn every_file_is_sound_and_comes_back_from_a_compact_document() {
    for path in ["map", "msv"].into_iter().flat_map(|extension| corpus_files("stronghold-maps", extension)) {
        let bytes = fs::read(&path).unwrap();
        assert_eq!(check(&bytes), [], "{path:?}");
        assert_eq!(Document::inspect(&bytes, &Options::default()).unwrap().unexplained, [], "{path:?}");
        let json = String::from_utf8(convert(&bytes, Format::Json).unwrap()).unwrap();
        assert!(json.len() < bytes.len() * 3 / 2, "{path:?}");
        // A layer is written as rows only if our compressor makes the game's very stream of it.
        assert_eq!(json.matches("\"rows\"").count(), 7, "{path:?}");
        assert!(convert(json.as_bytes(), Format::Map).unwrap() == bytes, "{path:?}");
    }
}

#[test]
#[ignore = "needs the corpus"]
fn the_keeps_and_the_fits_are_those_expected() {
    let (keeps, fits) = (expected("keeps.csv"), expected("fit.csv"));
    let mut set = CastleSet::default();
    fits.iter().take_while(|row| row[..2] == fits[0][..2]).for_each(|row| _ = set.add(&row[2], footprint(&row[2])));
    let (mut our_keeps, mut our_fits) = (Vec::new(), Vec::new());
    for name in keeps.iter().map(|row| &row[0]).collect::<BTreeSet<_>>() {
        let terrain = map(name).terrain().unwrap();
        let starts = terrain.starts().iter();
        our_keeps.extend(
            starts.map(|start| format!("{name},{},{},{},{}", start.player, start.tile.x, start.tile.y, start.turn)),
        );
        let report = set.fit(name, &terrain, None).unwrap();
        assert_eq!(report.findings(), []);
        assert!(
            report.rows().all(|row| row.buildings.iter().map(|blocked| blocked.tiles).sum::<usize>() == row.blocked)
        );
        our_fits.extend(report.table().to_csv().lines().skip(1).map(str::to_owned));
    }
    assert_eq!(our_keeps, keeps.iter().map(|row| row.join(",")).collect::<Vec<_>>());
    assert_eq!(our_fits, fits.iter().map(|row| row.join(",")).collect::<Vec<_>>());
}

#[test]
#[ignore = "needs the corpus"]
fn a_castle_fits_alike_in_both_editions() {
    let terrain = map("stronghold-maps/marshland.map").terrain().unwrap();
    let sites: Vec<_> = (1..=8).map(|player| terrain.site(player).unwrap()).collect();
    let differing = corpus_files("castles/pairs", "aiv").into_iter().filter(|path| {
        let [old, new] =
            ["aiv", "aivjson"].map(|extension| footprint(path.with_extension(extension).to_str().unwrap()));
        sites.iter().any(|site| site.fit(&old) != site.fit(&new))
    });
    // The official conversion drops a stair from two castles.
    assert_eq!(differing.count(), 2);
}

#[test]
#[ignore = "needs the corpus"]
fn the_plans_of_the_save_are_those_expected() {
    let left_out = [("4", "82"), ("4", "83"), ("5", "112")];
    let rows = expected("plans.csv");
    let kept = rows.iter().filter(|row| !left_out.contains(&(&row[0], &row[2])));
    let (mut wanted, mut ours) = (kept.map(|row| row[..6].join(",")).collect::<Vec<_>>(), Vec::new());
    let mut facts = BTreeMap::new();
    for plan in map("stronghold-maps/three-lords.msv").saved_plans().unwrap() {
        let written = plan.castle.to_file(Edition::Classic, Loss::Refuse).unwrap().bytes;
        let (castle, player) = (CastleFile::read(&written).unwrap().castle().unwrap(), plan.player);
        wanted.push(format!("{player},item,1,38,43,43"));
        ours.extend(castle.placements().map(|(step, placed)| {
            format!("{player},item,{step},{},{},{}", placed.item.aiv_id().unwrap(), placed.tile.x, placed.tile.y)
        }));
        let markers = castle.markers.iter();
        ours.extend(
            markers.map(|marker| format!("{player},marker,,{},{},{}", marker.kind.row(), marker.tile.x, marker.tile.y)),
        );
        let waiting: Vec<usize> =
            (2..).zip(&castle.steps).filter(|(_, step)| step.pause).map(|(next, _)| next).collect();
        facts.insert(
            player,
            (plan.lord.unwrap(), plan.castle_number, plan.turn, plan.is_full_fit, waiting, castle.pause_length),
        );
    }
    let [wanted, ours] = [wanted, ours].map(BTreeSet::from_iter);
    assert_eq!(wanted.symmetric_difference(&ours).collect::<Vec<_>>(), [""; 0]);
    assert_eq!(facts[&3], ("Frederick", 1, 1, true, vec![], 100));
    assert_eq!(facts[&4], ("Marshal", 5, 3, false, vec![37, 77], 100));
    assert_eq!(facts[&5], ("Wolf", 3, 0, false, vec![109, 192], 30));
}
