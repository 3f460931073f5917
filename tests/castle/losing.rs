//! Nothing is dropped or changed in silence.

use serde_json::json;
use worldkiln::stronghold::{Castle, CastleFile, Edition, Loss, Options, Step, Tile, Transform};
use worldkiln::{Converted, ErrorKind, Result};

use crate::support::*;

fn joined(steps: impl IntoIterator<Item = Step>) -> Step {
    let mut joined = Step::default();
    joined.placements.extend(steps.into_iter().flat_map(|step| step.placements));
    joined
}

fn to_definitive(castle: &Castle, choose: impl FnOnce(&mut Options)) -> Result<Converted> {
    let mut options = Options::default();
    choose(&mut options);
    CastleFile::read(&aiv(castle)).unwrap().convert_with(Edition::Definitive, &options)
}

#[test]
fn a_keep_that_shares_its_step_gets_the_first_frame() {
    let (keep, crenels) = (step("keep", &[[43, 43]]), step("high crenel", &[[10, 10], [11, 10]]));
    let mut shared = Castle::default();
    shared.steps.push(joined([crenels.clone(), keep.clone()]));
    for split_steps in [false, true] {
        let converted = to_definitive(&shared, |options| options.split_steps = split_steps).unwrap();
        assert_eq!(read(&converted.bytes).steps, [keep.clone(), crenels.clone()]);
    }
}

#[test]
fn a_building_in_a_wall_step_is_a_loss_and_never_wall() {
    let (wall, gallows) = (step("high wall", &[[10, 10], [11, 10]]), step("gallows", &[[20, 20]]));
    let crowded = castle([joined([wall.clone(), gallows.clone()])]);
    let refusal = to_definitive(&crowded, |_| {}).unwrap_err();
    assert_eq!(refusal.kind(), ErrorKind::Loss);
    assert!(refusal.details()[0].contains("gallows at (20, 20) in step 2"), "{refusal}");
    let allowed = to_definitive(&crowded, |options| options.loss = Loss::Allow).unwrap();
    assert_eq!(read(&allowed.bytes), castle([wall.clone()]));
    assert_eq!(dropped(&allowed.findings), [(2, gallows.placements[0])]);
    let split = to_definitive(&crowded, |options| options.split_steps = true).unwrap();
    assert_eq!((read(&split.bytes), dropped(&split.findings)), (castle([wall, gallows]), vec![]));
}

#[test]
fn spare_hovels_are_a_loss_and_spare_stairs_are_all_named() {
    let tiles = [[10, 10], [20, 10], [30, 10], [40, 10], [50, 10], [60, 10]];
    assert_eq!(to_definitive(&castle([step("hovel", &tiles)]), |_| {}).unwrap_err().details().len(), 5);
    let stairs = to_definitive(&castle([step("stairs 1", &tiles)]), |_| {}).unwrap();
    assert_eq!(read(&stairs.bytes), castle([step("stairs 1", &tiles[..1])]));
    assert!(tiles.iter().all(|&tile| stairs.findings[0].message.contains(&Tile::from(tile).to_string())));
}

#[test]
fn steps_of_reserved_ground_are_counted_or_kept_as_dummy_steps() {
    let waiting = |name| castle([step(name, &[[5, 5]]), step(name, &[[6, 5]]), step("hovel", &[[10, 10]])]);
    let plain = to_definitive(&waiting("reserved ground"), |_| {}).unwrap();
    assert_eq!((read(&plain.bytes).steps.len(), plain.findings[0].detail("steps")), (2, Some(&2.into())));
    let kept = to_definitive(&waiting("reserved ground"), |options| options.keep_delays = true).unwrap();
    assert_eq!(read(&kept.bytes), waiting("aivjson:200"));

    let kept = CastleFile::read(&kept.bytes).unwrap();
    let back = CastleFile::read(&kept.convert(Edition::Classic, Loss::Refuse).unwrap().bytes).unwrap();
    assert_eq!((back.castle().unwrap(), back.diff(&kept).unwrap()), (waiting("reserved ground"), vec![]));
}

#[test]
fn the_keep_survives_what_is_built_over_it_and_step_0() {
    let covered = CastleFile::read(&aivjson(&castle([step("cathedral", &[[40, 40]])]))).unwrap();
    assert_eq!(covered.convert(Edition::Classic, Loss::Refuse).unwrap_err().kind(), ErrorKind::Loss);
    assert_eq!(read(&covered.convert(Edition::Classic, Loss::Allow).unwrap().bytes), Castle::with_keep());

    let hovel = castle([step("hovel", &[[10, 10]])]);
    let stepless = CastleFile::read(&into_step_0(&aiv(&hovel), 1)).unwrap();
    assert_eq!(read(&stepless.convert(Edition::Definitive, Loss::Refuse).unwrap().bytes), hovel);
}

#[test]
fn a_building_wholly_under_another_is_a_loss() {
    let hidden = aivjson(&castle([step("well", &[[11, 11]]), step("market", &[[10, 10]])]));
    let refusal = CastleFile::read(&hidden).unwrap().convert(Edition::Classic, Loss::Refuse).unwrap_err();
    assert!(refusal.details()[0].contains("well at (11, 11)"), "{refusal}");
}

#[test]
fn what_other_editors_write_is_kept_by_repair() {
    for (id, findings, is_loss) in [(178, 0, true), (179, 0, true), (53, 0, true), (200, 0, false), (0, 1, true)] {
        // A dummy step and item 0 take no ground, so they may lie under the keep.
        let tile = if [0, 200].contains(&id) { [44, 44] } else { [10, 10] };
        let bytes = aivjson(&castle([step(&format!("aivjson:{id}"), &[tile])]));
        let file = CastleFile::read(&bytes).unwrap();
        assert_eq!(codes(&check(&bytes)), ["item-zero"][..findings], "item {id}");
        assert!(file.repair(Edition::Definitive, &Options::default()).unwrap().bytes == bytes, "item {id}");
        assert_eq!(file.convert(Edition::Classic, Loss::Refuse).is_err(), is_loss, "item {id}");
    }
}

#[test]
fn what_lies_in_step_0_moves_with_the_rest() {
    let at = |x| castle([step("granary", &[[x, 10]]), step("market", &[[x + 10, 10]])]);
    let file = CastleFile::read(&into_step_0(&aiv(&at(20)), 2)).unwrap();
    let moved = file.transform(&[Transform::Shift(-10, 0)], Edition::Classic, &Options::default()).unwrap();
    let granary = 10 * 100 + 10;
    assert_eq!((section_data(&moved.bytes, 2007)[2 * granary], section_data(&moved.bytes, 2008)[4 * granary]), (70, 0));

    // An edit of the castle alone cannot move it, so it must not bury it either.
    let buried = file.save(&castle([step("market", &[[20, 10]])]), Edition::Classic, Loss::Refuse).unwrap_err();
    assert!(buried.details()[0].contains("granary at (20, 10) in step 0"), "{buried}");
}

#[test]
fn markers_with_wrong_numbers_are_found_and_numbered_anew() {
    let with = |markers: &[(i32, i32)]| {
        let marker = |(at, &(kind, number)): (usize, _)| json!({ "positionOfset": 505 + at, "itemType": kind, "number": number });
        let markers: Vec<_> = markers.iter().enumerate().map(marker).collect();
        json!({ "frames": [{ "itemType": 61, "tilePositionOfsets": [5643] }], "miscItems": markers })
            .to_string()
            .into_bytes()
    };
    for (faulty, wanted, mended) in [
        ([(6, 10), (8, -1)], &["marker-number-out-of-range"; 2][..], [(6, 0), (8, 0)]),
        ([(6, 0), (6, 0)], &["marker-number-twice"], [(6, 0), (6, 1)]),
        ([(23, 3), (9023, 3)], &["marker-number-twice"], [(23, 0), (9023, 1)]),
        ([(6, 9), (6, 2)], &[], [(6, 9), (6, 2)]),
    ] {
        assert_eq!(codes(&check(&with(&faulty))), wanted);
        let repaired =
            CastleFile::read(&with(&faulty)).unwrap().repair(Edition::Definitive, &Options::default()).unwrap();
        assert_eq!(String::from_utf8(repaired.bytes), String::from_utf8(with(&mended)));
    }
}

#[test]
fn a_pause_that_has_no_step_to_pass_to_is_named() {
    use worldkiln::stronghold::{Castle, CastleFile, Edition, Loss, Step, Tile};
    let mut castle = Castle::with_keep();
    let built = |item: &str, x| Step::new(item.parse().unwrap(), [Tile::new(x, 10)]);
    castle.steps.extend([built("hovel", 10), Step::default(), built("well", 20)]);
    (castle.steps[1].pause, castle.steps[2].pause) = (true, true);
    let classic = CastleFile::read(&castle.to_file(Edition::Classic, Loss::Refuse).unwrap().bytes).unwrap();
    let findings = classic.convert(Edition::Definitive, Loss::Refuse).unwrap().findings;
    assert!(matches!(&findings[..], [finding] if finding.code == "idle-pauses" && finding.is_loss()), "{findings:?}");
}
