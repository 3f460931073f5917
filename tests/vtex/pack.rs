use crate::common::Scratch;
use crate::support::*;

fn with_pictures() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("art/Odd size.png", waves(256, 130, 1).to_png().unwrap());
    scratch.write("art/small.png", waves(120, 120, 2).to_png().unwrap());
    scratch.write("art/text.png", "not a picture");
    scratch
}

#[test]
fn images_are_placed_and_padded_without_being_told() {
    let scratch = with_pictures();
    let manifest = r#"{"images": [{"layers": [null, {"asset": "00000000\\00000005", "file": ".\\art\\odd size.PNG"}]},
                                  {"x": 1023, "y": 1023, "layers": [{"asset": 6, "file": "art/small.png"}]}]}"#;
    scratch.write(
        "set.json",
        [0xFEFF].into_iter().chain(manifest.encode_utf16()).flat_map(u16::to_le_bytes).collect::<Vec<_>>(),
    );
    assert!(scratch.expect(0, &words("vtex pack set.json --out-dir vt")).stderr.contains("picture-padded"));
    assert!(scratch.expect(0, &words("check vt")).stderr.contains("0 errors, 0 warnings, 0 notes"));
    scratch.expect(0, &words("vtex export vt --all --out-dir out"));
    let source = waves(256, 130, 1);
    let padded = picture(360, 240, |x, y| source.rgba().as_chunks().0[(y.min(129) * 256 + x.min(255)) as usize]);
    assert!(psnr(&read_png(&scratch, "out/5.png"), &padded) > 30.0);
    assert!(psnr(&read_png(&scratch, "out/6.png"), &waves(120, 120, 2)) > 30.0);
    assert!(
        scratch.expect(0, &["vtex", "replace", "vt", "--asset", "5", "art/Odd size.png"]).stdout.contains("asset 5")
    );
}

#[test]
fn a_bad_manifest_is_explained_and_writes_nothing() {
    let scratch = with_pictures();
    let cases = [
        (r#"{"border": 9, "images": [{"layers": [SMALL]}]}"#, "no border 9"),
        (r#"{"mode": 0, "images": [{"layers": [SMALL]}]}"#, "mode 0"),
        (r#"{"images": []}"#, "no image"),
        (r#"{"images": [{"layers": [SMALL, SMALL, SMALL, SMALL]}]}"#, "1 to 3 layers"),
        (r#"{"images": [{"x": 1024, "y": 0, "layers": [SMALL]}]}"#, "leave the atlas"),
        (
            r#"{"images": [{"x": 2, "y": 0, "layers": [SMALL]}, {"x": 2, "y": 0, "layers": [SMALL]}]}"#,
            "overlaps image 0",
        ),
        (r#"{"images": [{"layers": [SMALL, {"asset": 2, "file": "art/Odd size.png"}]}]}"#, "one size"),
        (r#"{"images": [{"layers": [{"asset": 2, "file": "art/text.png"}]}]}"#, "not a PNG"),
        (r#"{"images": [{"layers": [{"asset": 2, "file": "art/gone.png"}]}]}"#, "no picture art/gone.png"),
    ];
    for (manifest, cause) in cases {
        scratch.write("set.json", manifest.replace("SMALL", r#"{"asset": 1, "file": "art/small.png"}"#));
        let stderr = scratch.expect(1, &words("vtex pack set.json --out-dir vt")).stderr;
        assert!(stderr.contains(cause), "{stderr}");
        assert_eq!(std::fs::read_dir(scratch.path("vt")).map_or(0, Iterator::count), 0);
    }
}
