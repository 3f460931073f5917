use serde_json::{Value, json};

use crate::support::Desk;

const INDEX: &str = "vtex/static.vtex_idx";

impl Desk {
    /// Takes files out of the store and drops them on `file`. Gives how many joined it.
    fn drop_on(&self, file: &str, names: &[&str]) -> Value {
        let mut folder = Value::Null;
        for name in names {
            let dropped = json!({ "name": name.rsplit('/').next(), "folder": folder, "alone": names.len() == 1 });
            folder = self.ask(json!({ "upload": [dropped, self.store.get(name)] }))["folder"].clone();
            self.store.remove(name);
        }
        self.ask(json!({ "join": { "file": file, "folder": folder } }))["joined"].clone()
    }
}

fn codes(findings: &Value) -> Vec<&str> {
    findings.as_array().unwrap().iter().map(|finding| finding["code"].as_str().unwrap()).collect()
}

fn png_size(png: &[u8]) -> [u32; 2] {
    [16, 20].map(|at| u32::from_be_bytes(png[at..at + 4].try_into().unwrap()))
}

#[test]
fn an_exported_asset_comes_with_its_damage_and_its_real_size() {
    let desk = Desk::with_samples();
    let export = json!({ "vtex/export": { "file": INDEX, "asset": "113473" } });
    let whole = desk.ask(export.clone());
    assert_eq!(whole["findings"], json!([]));

    desk.store.insert("vtex/static.vtex0", vec![0xAA; desk.store.get("vtex/static.vtex0").unwrap().len()]);
    desk.send(json!({ "open": { "file": INDEX } }));
    assert!(desk.ask(export.clone())["findings"].as_array().unwrap().iter().any(|it| it["severity"] == "error"));

    (0..3).for_each(|level| desk.store.remove(&format!("vtex/static.vtex{level}")));
    desk.send(json!({ "open": { "file": INDEX } }));
    let coarse = desk.ask(export.clone());
    assert!(codes(&coarse["findings"]).contains(&"level-missing"), "{coarse}");
    assert_eq!(json!(png_size(&desk.download(export))), json!([coarse["width"], coarse["height"]]));
    assert_eq!(coarse["width"].as_u64().unwrap() * 8, whole["width"]);
}

#[test]
fn an_id_in_two_images_is_exported_from_the_one_that_was_chosen() {
    let desk = Desk::with_samples();
    let mut index = worldkiln::firefall::vtex::Index::read(&desk.store.get(INDEX).unwrap()).unwrap();
    let images = desk.ask(json!({ "vtex": { "file": INDEX } }))["images"].clone();
    let export = |image: usize, asset: &Value| {
        desk.download(
            json!({ "vtex/export": { "file": INDEX, "asset": asset.to_string(), "image": image, "layer": 0 } }),
        )
    };
    let before = [0, 1].map(|image| export(image, &images[image]["assets"][0]));
    index.images[1].hashes[0] = index.images[0].hashes[0];
    desk.store.insert(INDEX, index.to_bytes().unwrap());
    desk.send(json!({ "open": { "file": INDEX } }));
    assert!(before[0] != before[1] && before == [0, 1].map(|image| export(image, &images[0]["assets"][0])));
}

#[test]
fn levels_tiles_and_a_map_that_are_dropped_later_join_the_open_file() {
    let desk = Desk::with_samples();
    assert_eq!(desk.drop_on(INDEX, &["castle/kilnhold.aiv"]), 0);
    assert_eq!(desk.drop_on(INDEX, &["vtex/static.vtex0"]), 1);
    assert_eq!(desk.ask(json!({ "vtex": { "file": INDEX } }))["levels"][0], true);

    assert_eq!(desk.drop_on("stbsp/mp_outpost.stbsp", &["stbsp/mp_outpost.bsp"]), 1);
    for request in ["stbsp/outline", "stbsp/spawns"] {
        assert!(!desk.ask(json!({ request: { "file": "stbsp/mp_outpost.stbsp" } })).as_array().unwrap().is_empty());
    }

    let listed = desk.listed();
    let tiles: Vec<&str> = listed.iter().map(|(name, _)| &**name).filter(|name| name.ends_with(".worldMap")).collect();
    assert_eq!(desk.drop_on("minimap/100.worldDir", &tiles[..2]), 2);
    let mosaic = desk.ask(json!({ "minimap": { "file": "minimap/100.worldDir", "layer": "diffuse" } }));
    assert!(mosaic["tiles"].as_array().unwrap().iter().all(|tile| tile["present"] == true));
    assert_eq!(desk.drop_on(INDEX, &["vtex/static.vtex1", INDEX]).as_u64().unwrap_or(0), 0);
}

#[test]
fn a_plain_picture_of_a_mini_map_is_the_map_alone() {
    let desk = Desk::with_samples();
    let mosaic = desk.ask(json!({ "minimap": { "file": "minimap/100.worldDir", "layer": "diffuse" } }));
    let plain = desk.download(json!({ "render": { "file": "minimap/100.worldDir", "bare": true } }));
    assert_eq!(json!(png_size(&plain)), json!([mosaic["width"], mosaic["height"]]));
}

#[test]
fn damaged_text_is_shown_at_the_byte_where_it_goes_wrong() {
    let one_line = r#"{"pauseDelayAmount":100,"frames":[{"itemType":61;"tilePositionOfsets":[5643]}],"miscItems":[]}"#;
    for text in [one_line.to_owned(), format!("\u{FEFF}{one_line}"), one_line.replace('{', "{\r\n  ")] {
        let desk = Desk::new([("a.aivjson", text.clone().into_bytes())]);
        assert_eq!(desk.ask(json!({ "open": { "file": "a.aivjson" } }))["error"]["offset"], json!(text.find(';')));
        assert_eq!(desk.ask(json!({ "inspect": { "file": "a.aivjson" } }))["stopped"]["offset"], json!(text.find(';')));
    }
}

#[test]
fn a_pack_is_listed_and_gives_its_lords_with_their_findings() {
    let desk = Desk::with_samples();
    assert_eq!(desk.ask(json!("files"))["packs"], json!(["lords/"]));
    let lords = &desk.ask(json!({ "lords": { "folder": "lords/" } }))["lords"];
    assert_eq!(json!([lords[0]["name"], lords[1]["name"]]), json!(["Potter", "Stoker"]));
    assert!(codes(&lords[1]["findings"]).contains(&"recruit-odds"), "{lords}");
    let castle = format!("lords/{}", lords[0]["castles"][1]["path"].as_str().unwrap());
    assert_eq!(png_size(&desk.send(json!({ "castle/thumbnail": { "file": castle } })).into_bytes()), [100, 100]);
}

#[test]
fn an_exported_picture_follows_each_choice_of_the_view() {
    let desk = Desk::with_samples();
    for (file, key, value) in [
        (INDEX, "channels", json!("g")),
        (INDEX, "hide_outlines", json!(true)),
        (INDEX, "level", json!(2)),
        ("minimap/100.worldDir", "hide_outlines", json!(true)),
        ("minimap/100.worldDir", "hide_names", json!(true)),
        ("minimap/100.worldDir", "roads", json!(false)),
        ("minimap/100.worldDir", "y_down", json!(true)),
    ] {
        let draw = |choice: Value| desk.send(json!({ "picture": choice })).into_bytes();
        let chosen = draw(json!({ "file": file, key: value }));
        assert!(chosen.starts_with(b"\x89PNG") && chosen != draw(json!({ "file": file })), "{file}: {key}");
    }
}
