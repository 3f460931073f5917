//! The game's coordinates, and the roads.

use proptest::prelude::*;
use serde_json::json;
use worldkiln::firefall::Companion;
use worldkiln::firefall::minimap::{Options, WorldDir, WorldMap, Zone};
use worldkiln::{Context, MemoryFolder};

use crate::common::{Scratch, seeded};
use crate::files::*;

/// A road from the middle of a tile to its northern edge, 128 m wide.
fn road() -> Vec<u8> {
    let corners = [[0.0, 0.0, 5.0], [128.0, 0.0, 5.0], [0.0, 256.0, 9.0], [128.0, 256.0, 9.0_f32]];
    let positions = words(&corners.as_flattened().iter().map(|at| at.to_bits()).collect::<Vec<_>>());
    let indices = [0_u16, 1, 2, 2, 3, 1].map(u16::to_le_bytes).concat();
    [words(&[4]), positions, vec![0, 255, 0, 255], words(&[6]), indices].concat()
}

/// The south-west and the north-east tile of x 300 to 302, y 700 to 701, and the tile of zoom 10 over the first.
fn tiles(road: &[u8]) -> [Tile; 3] {
    let with_road = [layer(10, &GREEN.repeat(64)), layer(61, road)].concat();
    [
        Tile::plain([2, 11, 300, 700], RED),
        Tile::new([2, 11, 302, 701], &with_road),
        Tile::plain([2, 10, 150, 350], BLUE),
    ]
}

fn with_zone<T>(stem: &str, zone: Vec<u8>, road: &[u8], look: impl FnOnce(&Zone<'_>) -> T) -> T {
    let (folder, name) = (MemoryFolder::from_iter([(format!("{stem}.ZONE"), zone)]), format!("{stem}.worldDir"));
    look(&WorldDir::read(&embedded(&tiles(road))).unwrap().zone(&Context::new(&name, &folder)).unwrap())
}

#[test]
fn tiles_and_pixels_are_placed_from_the_middle_of_the_range() {
    with_zone("my.map", zone_file([2, 300, 302, 700, 701]), &road(), |zone| {
        assert_eq!(
            [0, 1, 2].map(|tile| zone.game_position(tile).unwrap()),
            [[-512.0, -256.0], [512.0, 256.0], [-256.0, 0.0]]
        );
        let mosaic = zone.stitch(&Options::default()).unwrap();
        assert_eq!(mosaic.game_position(0.0, 0.0), Some([-768.0, 512.0]));
        assert_eq!(mosaic.game_position(20.0, 4.0), Some([512.0, 256.0]));
        assert_eq!(mosaic.game_position(25.0, 4.0), None);
        assert_eq!(zone.stitch(&options(|o| o.y_down = true)).unwrap().game_position(0.0, 0.0), Some([-768.0, -512.0]));
    });
}

/// PIN reports this of the two zones, which share their terrain.
#[test]
fn a_spot_in_sertao_has_an_x_greater_by_2816_and_a_y_smaller_by_256_than_in_new_eden() {
    let [eden, sertao] = ["448", "1030"]
        .map(|stem| with_zone(stem, zone_file([2, 290, 310, 690, 705]), &[], |zone| zone.game_position(0).unwrap()));
    assert_eq!((eden, [sertao[0] - eden[0], sertao[1] - eden[1]]), ([-3072.0, -768.0], [2816.0, -256.0]));
}

#[test]
fn a_zone_file_that_cannot_be_used_is_a_note_and_the_map_is_still_drawn() {
    let sound = zone_file([2, 300, 302, 700, 701]);
    for (file, cause) in [
        (b"$ORIGIN example.org.".to_vec(), "does not start with ZONE"),
        (sound[..sound.len() - 3].to_vec(), "cut off"),
        (zone_file([3, 300, 302, 700, 701]), "cube face 3"),
        (zone_file([2, 302, 300, 700, 701]), "ends before it starts"),
    ] {
        let mosaic = with_zone("9", file, &[], |zone| zone.stitch(&Options::default()).unwrap());
        let note = mosaic.notes.last().unwrap();
        assert!(note.code == "zone-file-unused" && note.message.contains(cause), "{note}");
        assert!(mosaic.image.is_some() && mosaic.game_areas.is_empty());
    }
}

#[test]
fn roads_lie_north_up_in_the_picture() {
    let tiles = tiles(&road());
    let colours = |options| {
        [(20, 1), (21, 3), (19, 1), (20, 4)]
            .map(|(x, y)| pixel(&render(&tiles, &tiles, options).to_image().unwrap(), x, y))
    };
    let (plain, with_roads) = (options(|_| {}), options(|o| o.roads = Some(true)));
    assert_eq!((colours(&plain), colours(&with_roads)), ([GREEN; 4], [[255; 4], [255; 4], GREEN, GREEN]));
}

#[test]
fn the_commands_give_the_games_coordinates() {
    let scratch = Scratch::new();
    scratch.write("9.worldDir", embedded(&tiles(&road())));
    let run = |command: &str| scratch.expect(0, &command.split(' ').collect::<Vec<_>>()).stdout;
    assert!(run("minimap roads 9.worldDir -o - --to obj").contains("\nv 1280 768 5\n"));
    assert!(!run("minimap tiles 9.worldDir --csv").contains("game_x"));

    scratch.write("9.zone", zone_file([2, 300, 302, 700, 701]));
    assert!(run("minimap tiles 9.worldDir --csv").contains(",embedded,512,256"));
    run("minimap roads 9.worldDir -o roads.geojson");
    let feature: serde_json::Value = serde_json::from_slice(&scratch.read("roads.geojson")).unwrap();
    let ring = json!([[512.0, 512.0, 9.0], [640.0, 256.0, 5.0], [640.0, 512.0, 9.0], [512.0, 512.0, 9.0]]);
    assert_eq!((&feature["properties"]["origin"], &feature["geometry"]["coordinates"][1][0]), (&json!("game"), &ring));
    run("render 9.worldDir map.svg");
    assert!(String::from_utf8(scratch.read("map.svg")).unwrap().contains("the axes are the game"));
}

#[test]
fn roads_that_cannot_be_read_spoil_only_themselves() {
    let mut road = road();
    *road.last_mut().unwrap() = 9;
    let tiles = tiles(&road);
    let findings = WorldMap::read(&tiles[1].bytes).unwrap().check(&Context::default(), &Options::default()).unwrap();
    assert_eq!(codes(&findings), ["unreadable-roads"]);
    assert!(codes(render(&tiles, &tiles, &Options::default()).notes()).contains(&"roads-left-out"));
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn no_damage_to_a_zone_file_or_to_roads_keeps_the_map_from_being_drawn(
        edits in prop::collection::vec((any::<bool>(), any::<prop::sample::Index>(), any::<u8>()), 1..5),
    ) {
        let mut files = [zone_file([2, 300, 302, 700, 701]), road()];
        for (is_road, at, byte) in edits {
            *at.get_mut(&mut files[usize::from(is_road)]) = byte;
        }
        let [zone, road] = files;
        let _ = Companion::Zone.evidence(&zone, &Context::default());
        let _ = with_zone("9", zone.clone(), &road, |zone| (zone.table(), zone.roads(None).map(|(roads, _)| roads.to_geojson())));
        let folder = MemoryFolder::from_iter([("9.zone".to_owned(), zone)]);
        let directory = WorldDir::read(&embedded(&tiles(&road))).unwrap();
        prop_assert!(directory.render(&Context::new("9.worldDir", &folder), &Options::default()).is_ok());
    }
}
