//! Sharing a bake between threads and machines.

use crate::level::field;
use crate::*;

fn level() -> Level {
    let level = field().solid("world/rock", [-900.0, 100.0, -20.0], [-300.0, 1400.0, 300.0]);
    level.face("world/island", [3000.0, -700.0, 50.0], [3100.0, -600.0, 50.0], 1)
}

fn bake_part(scratch: &Scratch, name: &str, shard: &str, flags: &[&str]) {
    scratch.expect(0, &[&["stbsp", "bake", "map.bsp", name, "--force", "--shard", shard], flags].concat());
}

#[test]
fn merged_shards_and_any_number_of_jobs_give_the_same_bytes() {
    let scratch = scratch_with(&level());
    scratch.write("vmt.txt", "world/rock world/rock_col");
    scratch.write("eyes.txt", "5 5 64\n900 40 80\n-2000 3000 500");
    // With 12 shards, some have no probe at all.
    for (shards, flags) in
        [(1, &[][..]), (3, &["--vmt", "vmt.txt", "--stbsp-version", "8.1"]), (12, &["--probes", "eyes.txt"])]
    {
        for jobs in ["1", "5"] {
            scratch.expect(0, &[&["stbsp", "bake", "map.bsp", jobs, "--force", "--jobs", jobs], flags].concat());
        }
        assert_eq!(scratch.read("1"), scratch.read("5"));
        for shard in 1..=shards {
            bake_part(&scratch, &format!("of{shards}-{shard}.stbsp"), &format!("{shard}/{shards}"), flags);
        }
        scratch.expect(0, &["stbsp", "merge", &format!("of{shards}-*.stbsp"), "--output", "merged", "--force"]);
        assert_eq!(scratch.read("merged"), scratch.read("1"), "{shards} shards");
    }
}

#[test]
fn a_missing_repeated_foreign_or_damaged_part_is_refused() {
    let scratch = scratch_with(&level());
    for (name, shard) in [("a", "1/3"), ("b", "2/3"), ("c", "3/3"), ("half", "2/2")] {
        bake_part(&scratch, name, shard, &[]);
    }
    bake_part(&scratch, "draft", "3/3", &["--quality", "draft"]);
    scratch.expect(0, &["stbsp", "bake", "map.bsp", "whole"]);
    scratch.write("map.bsp", level().with_last(1, |face| face.uv[0][0] += 0.5).to_bsp());
    bake_part(&scratch, "edited", "3/3", &[]);
    let mut damaged = scratch.read("c");
    *damaged.last_mut().unwrap() ^= 1;
    scratch.write("damaged", damaged);

    for (parts, cause) in [
        (&["a", "c"][..], "2/3 is missing"),
        (&["a", "b", "c", "b"], "both shard 2/3"),
        (&["a", "b", "draft"], "another bake"),
        (&["a", "b", "edited"], "another bake"),
        (&["a", "half", "c"], "another bake"),
        (&["a", "b", "whole"], "whole is not a part"),
        (&["a", "b", "map.bsp"], "map.bsp is not a part"),
        (&["a", "b", "damaged"], "damaged has changed"),
    ] {
        assert_says(&scratch.expect(1, &[&["stbsp", "merge", "--output", "never"], parts].concat()).stderr, cause);
        assert!(!scratch.path("never").exists());
    }
    for shard in ["0/3", "4/3", "3", "a/b"] {
        scratch.expect(2, &["stbsp", "bake", "map.bsp", "never", "--shard", shard]);
    }
}
