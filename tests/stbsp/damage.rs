//! Faulty files: each gets its finding or its error, and loses nothing.

use proptest::prelude::*;
use worldkiln::titanfall::stbsp::{Heat, Options, StbspFile};
use worldkiln::{Context, ErrorKind, Format};

use crate::common::seeded;
use crate::raw::{Raw, RawColumn, assert_kept, codes, findings, key, read};

fn with_entries(raw: &mut Raw, entries: &[[u16; 2]]) {
    *raw = Raw::small_with(entries.to_vec());
}

#[test]
fn each_fault_has_its_code_and_survives_the_document() {
    type Damage = fn(&mut Raw);
    let cases: &[(&str, Damage)] = &[
        ("bad-cell-size", |raw| raw.cell_size = f32::NAN),
        ("bad-column-side", |raw| raw.side = 0),
        ("reserved-bytes", |raw| raw.junk = (0xCD, 3)),
        ("no-coverage", |raw| raw.columns.clear()),
        ("too-many-materials", |raw| raw.materials.resize(1025, raw.materials[0])),
        ("bad-texture-range", |raw| raw.materials[2].2 = [1, 9]),
        ("bad-name-offset", |raw| raw.materials[0].0 = u32::MAX),
        ("bad-name-offset", |raw| _ = raw.names.pop()),
        ("texture-out-of-range", |raw| raw.uses[0] = 1),
        ("guid-mismatch", |raw| raw.materials[0].1 ^= 1),
        ("unusual-name", |raw| raw.names[0] = b'W'),
        ("unusual-name", |raw| raw.names[68] = 0xFF),
        ("repeated-material", |raw| raw.materials.push(raw.materials[0])),
        ("header-mismatch", |raw| raw.grid[3] = 99),
        ("unsorted-columns", |raw| raw.columns.reverse()),
        ("repeated-column", |raw| raw.columns.push(raw.columns[1].clone())),
        ("column-off-grid", |raw| raw.columns[1].corners = [-1, 2, 3, 6]),
        ("missing-columns", |raw| raw.columns[1].corners = [8, 2, 12, 6]),
        ("unreadable-column", |raw| raw.data[2] = 200),
        ("unreadable-column", |raw| raw.columns[1].size -= 2),
        ("unreadable-column", |raw| raw.columns[1].corners[2] = -9),
        ("bad-scale", |raw| raw.columns[0].scale = f32::from_bits(0x7FC0_0123)),
        ("bad-scale", |raw| raw.columns[0].scale = 0.0),
        ("bad-scale", |raw| raw.columns[0].scale = -1.0),
        ("empty-column-scale", |raw| raw.columns[1].scale = 0.0),
        ("coverage-too-large", |raw| raw.columns[0].scale = 0.01),
        ("scale-mismatch", |raw| with_entries(raw, &[[key(0, 0), 9]])),
        ("material-out-of-range", |raw| with_entries(raw, &[[key(3, 0), 65535]])),
        ("bin-out-of-range", |raw| with_entries(raw, &[[key(0, 16), 65535]])),
        ("too-many-entries", |raw| with_entries(raw, &[[key(0, 0), 65535]; 513])),
        ("unsorted-entries", |raw| with_entries(raw, &[[key(0, 0), 65534], [key(1, 0), 65535]])),
        ("repeated-entry", |raw| with_entries(raw, &[[key(0, 0), 65535], [key(0, 0), 5]])),
    ];
    assert_eq!(codes(&Raw::small().read()), [""; 0]);
    let reference = include_str!("../../docs/formats/stbsp.md");
    for (code, damage) in cases {
        let mut raw = Raw::small();
        damage(&mut raw);
        let found = findings(&raw.read());
        let finding = found.iter().find(|finding| finding.code == *code).unwrap_or_else(|| panic!("{code}: {found:?}"));
        assert!(reference.contains(&format!("| `{code}` | {} |", finding.severity)), "{code} lacks its row");
        assert_kept(&raw.bytes());
    }
}

#[test]
fn counts_and_offsets_outside_the_file_name_their_block() {
    let names = ["names", "materials", "textures", "texture uses", "columns", "column data"];
    for (field, value) in (0..12).flat_map(|field| [1 << 20, u64::MAX].map(|value| (field, value))) {
        let mut bytes = Raw::small().bytes();
        bytes[168 + 8 * field..][..8].copy_from_slice(&value.to_le_bytes());
        let error = StbspFile::read(&bytes, &Options::default()).unwrap_err();
        // A block that is moved away leaves the others readable, so the error is its own.
        assert_eq!((error.kind(), error.field()), (ErrorKind::Truncated, Some(names[field / 2])), "{error}");
    }
}

#[test]
fn other_unreadable_files_are_explained() {
    let message = |bytes: &[u8]| StbspFile::read(bytes, &Options::default()).unwrap_err().to_string();
    let mut raw = Raw::small();
    raw.columns[1].offset = u64::MAX;
    assert!(message(&raw.bytes()).starts_with("a column points outside the column data\n  in columns > column 1"));
    assert!(message(&Raw { minor: 2, ..Raw::small() }.bytes()).starts_with("this is a .stbsp of version 8.2"));
    let mut bytes = Raw::small().bytes();
    bytes[168..170].copy_from_slice(&[100, 0]);
    assert!(message(&bytes).starts_with("the block of names overlaps the header"));
    let mut raw = Raw { data: vec![0; 1 << 16], ..Raw::bare() };
    raw.columns = vec![RawColumn { offset: 0, size: 1 << 16, scale: 1.0, corners: [0, 0, 4, 4] }; 1000];
    assert!(message(&raw.bytes()).starts_with("too many bytes that the columns of a .stbsp share"));
}

#[test]
fn every_cut_is_an_error_and_inspect_shows_what_is_left() {
    let (bytes, options) = (Raw::small().bytes(), Options::default());
    for length in 0..bytes.len() {
        assert_eq!(StbspFile::read(&bytes[..length], &options).unwrap_err().kind(), ErrorKind::Truncated);
    }
    let cut = StbspFile::inspect(&bytes[..bytes.len() - 1], &options);
    assert!(cut.error.is_some() && cut.to_string().contains("end cell: [4, 6]"));
    let whole = StbspFile::inspect(&bytes, &options);
    assert!(whole.unexplained.is_empty() && whole.to_string().contains("cell -3,2: 1 entry: material 2 bin 1 = 32768"));
    assert_eq!(StbspFile::inspect(&Raw { junk: (9, 2), ..Raw::small() }.bytes(), &options).unexplained.len(), 7);
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn whatever_reads_is_kept_and_can_be_used(
        order in Just([0, 1, 2, 3, 4, 5]).prop_shuffle(),
        padding in 0..3_usize,
        edits in prop::collection::vec((any::<prop::sample::Index>(), prop_oneof![Just(0), Just(255), any::<u8>()]), 0..6),
    ) {
        let mut bytes = Raw { order, junk: (7, padding), ..Raw::small() }.bytes();
        for (at, value) in edits {
            *at.get_mut(&mut bytes) = value;
        }
        let mut options = Options::default();
        let inspection = StbspFile::inspect(&bytes, &options);
        prop_assert_eq!(&inspection.error, &StbspFile::read(&bytes, &options).err());
        if inspection.error.is_none() {
            assert_kept(&bytes);
            let file = read(&bytes);
            prop_assert_eq!(file.diff(&file).unwrap(), []);
            options.heat = Heat::ALL[padding + 1];
            file.summary(&Context::default(), &options).unwrap();
            file.material_ranking();
            prop_assert!(file.render(&Context::default(), &options).unwrap().height() < 1500);
            for format in [Format::Csv, Format::Obj] {
                prop_assert!(file.export(format, "x", &options).is_ok() || file.columns().len() == 0);
            }
        }
    }
}
