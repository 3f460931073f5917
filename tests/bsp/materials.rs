//! `.vmt` files, and what is taken to be translucent.

use serde_json::{Value, json};

use crate::common::Scratch;
use crate::level::{TRANSLUCENT, cube};
use crate::raw::{RawProp, game_lump, map_with, prop, square_model};
use crate::{assert_findings, findings, rows};

fn room_with(vmt: impl AsRef<[u8]>) -> Scratch {
    let scratch = Scratch::new();
    scratch.write("maps/a.bsp", cube().spawn("9 9 0").to_bsp());
    scratch.write("Materials/World/Wall.vmt", vmt);
    scratch
}

/// Whether the wall is translucent and has two sides, and its textures.
fn wall(scratch: &Scratch) -> Value {
    let row = &rows(scratch, "materials", &["maps/a.bsp"])[0];
    assert_eq!(row["kind"], "vmt");
    json!([row["translucent"], row["two_sided"], row["textures"]])
}

#[test]
fn keys_mean_what_the_description_says() {
    for (vmt, wanted) in [
        ("A { $basetexture Brick $translucent \"0\" }", json!([false, false, ["brick"]])),
        ("A{\"$Translucent\" 8 $nocull 1}", json!([true, true, []])),
        ("A { $additive 1 }", json!([true, false, []])),
        ("A { $alphatest .5 }", json!([true, false, []])),
        ("\"refract\" { }", json!([true, false, []])),
        ("A { Proxies { B { $translucent 1 $c d/e } } srgb?$f g/h $nocull 1 }", json!([false, true, []])),
        ("A { $color [1 .5 1] $b \"c/d\" [$WIN32] $nocull 1// $additive 1\n}", json!([false, true, ["c/d"]])),
        (
            "A { $basetexture \"a\\b.vtf\" $bumpmap a/b $c \"a//{c}.tga\" $envmap env_cubemap $d _rt_a/b $material a/m %e a/e }",
            json!([false, false, ["a/b", "a//{c}"]]),
        ),
    ] {
        assert_eq!(wall(&room_with(vmt)), wanted, "{vmt}");
    }
}

#[test]
fn a_vmt_reads_the_same_however_it_is_saved() {
    let text = "// a {\n\"A\"\n{\n\t\"$basetexture\" \"a/b\" // c\n\t$translucent 1\n}\n";
    let wide: Vec<u8> = format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let remark = [b"// caf\xE9\n", text.as_bytes()].concat();
    let others =
        [text.replace('\n', "\r\n"), text.replace('\n', "\r"), format!("\u{FEFF}{text}\0"), text.replace("}\n", "")];
    for bytes in others.map(String::into_bytes).into_iter().chain([wide, remark]) {
        assert_eq!(wall(&room_with(&bytes)), json!([true, false, ["a/b"]]), "{bytes:?}");
    }
}

#[test]
fn a_patch_changes_the_material_that_it_includes() {
    let patch = "patch { include materials\\base.vmt insert { $nocull 1 } replace { $basetexture c/d $additive 1 } }";
    let scratch = room_with(patch);
    scratch.write("Materials/base.vmt", "A { $basetexture a/b $bumpmap a/n }");
    assert_eq!(wall(&scratch), json!([false, true, ["a/n", "c/d"]]));
    scratch.write("Materials/base.vmt", patch);
    assert_findings(&findings(&scratch, &["maps/a.bsp"]), &[("unreadable-vmt", "include each other")]);
}

#[test]
fn an_unreadable_vmt_is_still_one_and_says_why() {
    for (bytes, words) in [(&b"\n$basetexture a"[..], "on line 2"), (b"A {\n\n$basetexture caf\xE9 }", "on line 3")] {
        let scratch = room_with(bytes);
        assert_findings(&findings(&scratch, &["maps/a.bsp"]), &[("unreadable-vmt", words)]);
        assert_eq!(wall(&scratch), json!([false, false, []]));
    }
}

#[test]
fn a_prop_s_rpak_material_is_translucent_only_on_evidence() {
    let level = cube().face("world/glass", [0.0; 3], [9.0, 9.0, 0.0], 1).with_last(1, |face| face.flags = TRANSLUCENT);
    let (scratch, props) = (Scratch::new(), [0, 1, 2, 3].map(|skin| RawProp { skin, ..prop(0) }));
    scratch.write("a.bsp", map_with(&level, &[(0x23, game_lump(&["a.mdl"], &props))]));
    scratch.write("a.mdl", square_model(&["models/a", "world/atmosphere/rays", "world/glass", "tools/toolsnodraw"]));
    let on_props = rows(&scratch, "materials", &["a.bsp"]).into_iter().filter(|row| row["kind"] == "prop");
    let found: Value = on_props.map(|row| json!([row["material"], row["translucent"]])).collect();
    assert_eq!(found, json!([["models/a", false], ["world/atmosphere/rays", true], ["world/glass", true]]));
}
