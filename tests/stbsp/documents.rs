//! The JSON document, its edits, and `diff`.

use serde_json::{Value, json};
use worldkiln::Result;
use worldkiln::titanfall::stbsp::{MaterialKind, StbspFile, Version};

use crate::raw::{CONCRETE, Raw, assert_kept, codes, key, read};

fn edited(raw: &Raw, edit: impl FnOnce(&mut Value)) -> Result<StbspFile> {
    let mut document = serde_json::from_str(&raw.read().to_json().unwrap()).unwrap();
    edit(&mut document);
    Ok(read(&StbspFile::from_json(&document.to_string())?.to_bytes()?))
}

fn changes(old: &Raw, new: &StbspFile) -> Vec<String> {
    old.read().diff(new).unwrap().iter().map(|change| format!("{}: {change}", change.code)).collect()
}

/// Names out of order with a stray one, and column data out of order, shared, and with junk between.
fn untidy() -> Raw {
    let mut raw = Raw { order: [5, 0, 4, 3, 2, 1], junk: (0xCD, 3), ..Raw::small() };
    raw.materials.swap(0, 1);
    raw.names.extend(b"stray");
    raw.data = [&[0; 32][..], b"junk", &raw.data[..48], b"more"].concat();
    (raw.columns[0].offset, raw.columns[1].offset) = (36, 0);
    raw.columns.push(raw.columns[1].clone());
    (raw.columns[2].corners, raw.grid[2]) = ([4, 2, 8, 6], 11);
    raw
}

#[test]
fn untidy_files_come_back_exactly() {
    assert_eq!(codes(&untidy().read()), ["reserved-bytes"]);
    assert_kept(&untidy().bytes());
    for offset in [0, 400, u64::MAX] {
        let mut bytes = Raw::bare().bytes();
        bytes[168 + 16 * 4..][..8].copy_from_slice(&offset.to_le_bytes());
        assert_kept(&bytes);
    }
}

#[test]
fn a_renamed_material_gets_its_guid() {
    for raw in [Raw::small(), untidy()] {
        let text = raw.read().to_json().unwrap().replace(CONCRETE, "code_private/depth_shadow");
        let file = read(&StbspFile::from_json(&text).unwrap().to_bytes().unwrap());
        assert!(file.materials().iter().any(|material| material.guid == 0x7EB9_E904_C412_E925));
        assert_eq!(codes(&file), codes(&raw.read()));
        assert_eq!(
            changes(&raw, &file),
            [format!("material-renamed: material {CONCRETE} is now called code_private/depth_shadow")]
        );
    }
    let file = edited(&untidy(), |document| document["materials"][2]["name"] = json!("dev/lava")).unwrap();
    let lava = &file.materials()[2];
    assert_eq!(
        (lava.name.as_str(), lava.kind(), &lava.textures),
        ("dev/lava", MaterialKind::Vmt, &vec!["dev/ripples".into()])
    );
}

#[test]
fn a_change_of_version_packs_the_keys_anew() {
    let file = edited(&Raw::small(), |document| document["stbsp_version"] = json!("8.1")).unwrap();
    let mut wanted = Raw { minor: 1, ..Raw::small_with(vec![[0x3000, 65535], [0x5002, 16384], [0x4000, 8192]]) };
    wanted.data[22..24].copy_from_slice(&0x1002_u16.to_le_bytes());
    assert_eq!((file.version(), file.to_bytes().unwrap()), (Version::Apex, wanted.bytes()));
    assert_eq!(changes(&Raw::small(), &file), [""; 0]);
}

#[test]
fn an_added_entry_is_sorted_in_and_offsets_follow() {
    for raw in [Raw::small(), untidy()] {
        let file = edited(&raw, |document| {
            document["columns"][0]["cells"][1]["entries"].as_array_mut().unwrap().push(json!([2, 6, 65535]));
        });
        let file = file.unwrap();
        assert_eq!(codes(&file), codes(&raw.read()));
        let wanted =
            "cell-changed: cell -3,2 differs in 1 entry; most in dev/water at bin 6, from 0.000000 to 1.000000";
        assert_eq!(changes(&raw, &file), [wanted]);
    }
}

#[test]
fn edits_that_break_the_file_are_refused() {
    let crowded = |document: &mut Value| {
        let material = |index| json!({ "name": format!("m{index}"), "kind": "world" });
        document["materials"] = (0..1025).map(material).collect();
    };
    type Edit = fn(&mut Value);
    let cases: [(&str, Edit); 10] = [
        ("version 8.0 holds at most 1,024", crowded),
        ("version 8.0 cannot hold", |document| document["columns"][0]["cells"][1]["entries"][0][0] = json!(1024)),
        ("sees material 2", |document| _ = document["materials"].as_array_mut().unwrap().pop()),
        ("stands at place 0", |document| _ = document["materials"].as_array_mut().unwrap().remove(0)),
        ("has a NUL", |document| document["materials"][0]["name"] = json!("a\0b")),
        ("do not go together", |document| document["materials"][0]["guid"] = json!("0x1")),
        ("outside its column", |document| document["columns"][0]["cells"][0]["at"] = json!([0, 2])),
        ("is there twice", |document| document["columns"][0]["cells"][0]["at"] = json!([-3, 2])),
        ("too many cells", |document| document["columns"][0]["size"] = json!([30000, 30000])),
        ("six blocks", |document| document["layout"] = json!({ "blocks": [] })),
    ];
    for (cause, edit) in cases {
        let error = edited(&Raw::small(), edit).unwrap_err().to_string();
        assert!(error.contains(cause), "{cause}: {error}");
    }
    let mut unreadable = Raw::small();
    unreadable.data[2] = 200;
    let error = edited(&unreadable, |document| document["stbsp_version"] = json!("8.1")).unwrap_err();
    assert_eq!(error.message(), "an unreadable column cannot go from version 8.0 to 8.1");
}

#[test]
fn diff_sees_each_kind_of_change() {
    type Edit = fn(&mut Raw);
    let cases: [(&[&str], Edit); 9] = [
        (&["grid-changed"], |raw| raw.cell_size = 64.0),
        (&["guid-changed"], |raw| raw.materials[0].1 = 5),
        (&["textures-changed"], |raw| raw.materials[2].2 = [0, 0]),
        (&["material-added"], |raw| raw.materials.push((77, 0, [0, 0]))),
        (&["cell-removed"], |raw| *raw = Raw::small_with(Vec::new())),
        (&["cell-changed"], |raw| raw.data[24] += 1),
        (&["cell-changed", "cell-changed"], |raw| raw.columns[0].scale *= 1.001),
        (&["column-changed"], |raw| raw.columns[1].size -= 1),
        (&[], |raw| {
            *raw = Raw::small_with(vec![[key(1, 3), 65535], [key(2, 5), 16384], [key(1, 4), 8192]]);
            raw.materials.swap(0, 1);
        }),
    ];
    for (wanted, edit) in cases {
        let mut raw = Raw::small();
        edit(&mut raw);
        let found: Vec<_> = Raw::small().read().diff(&raw.read()).unwrap().iter().map(|change| change.code).collect();
        assert_eq!(found, wanted);
    }
}
