//! New files.

use worldkiln::titanfall::stbsp::{Builder, Conventions, EncodedColumn, Entry, Material, Version};

use crate::raw::{CONCRETE, Raw, codes, read};

fn entry(material: u16, bin: u8, coverage: f32) -> Entry {
    Entry { material, bin, coverage }
}

fn builder() -> Builder {
    let water = Material::vmt("Dev\\Water", ["dev/ripples"]);
    let materials = [Material::world(CONCRETE), Material::prop("code_private/depth_vsm"), water];
    Builder::new(Version::Titanfall2, Conventions::default(), &materials).unwrap()
}

#[test]
fn a_built_file_is_the_described_bytes() {
    let mut cells = vec![Vec::new(); 16];
    cells[1] = vec![entry(0, 4, 0.125), entry(0, 3, 0.5), entry(1, 0, 0.0), entry(2, 5, 0.25), entry(0, 3, 0.5)];
    cells[4] = vec![entry(2, 1, 0.5)];
    let builder = builder();
    let columns = [builder.encode([0, 2], &[[]; 16]).unwrap(), builder.encode([-4, 2], &cells).unwrap()];
    assert_eq!(builder.finish(columns).unwrap().to_bytes().unwrap(), Raw::small().bytes());
}

#[test]
fn columns_that_are_read_back_join_to_the_same_bytes() {
    let file = Raw::small().read();
    let builder = Builder::new(file.version(), file.conventions(), &file.materials()).unwrap();
    let joined = builder.finish(file.columns().map(EncodedColumn::from)).unwrap();
    assert_eq!(joined.to_bytes().unwrap(), Raw::small().bytes());
}

#[test]
fn holes_are_filled_and_misplaced_columns_refused() {
    let finish = |corners: &[[i32; 2]]| builder().finish(corners.iter().copied().map(EncodedColumn::empty));
    assert_eq!(finish(&[[-3, 1], [5, 5]]).unwrap().columns().len(), 6);
    for (corners, cause) in [
        ([[0, 0], [0, 0]], "two columns"),
        ([[0, 0], [5, 0]], "out of line"),
        ([[0, 0], [32764, 0]], "too far out"),
        ([[-32768, -32768], [32760, 32760]], "too many columns"),
    ] {
        assert!(finish(&corners).unwrap_err().message().contains(cause), "{cause}");
    }
}

#[test]
fn a_cell_keeps_its_strongest_512_entries_and_a_version_its_materials() {
    let materials: Vec<_> = (0..1025).map(|index| Material::world(&format!("m{index}"))).collect();
    let error = Builder::new(Version::Titanfall2, Conventions::default(), &materials).unwrap_err();
    assert_eq!(error.message(), "there are 1,025 materials, and version 8.0 holds at most 1,024");
    let builder = Builder::new(Version::Apex, Conventions::default(), &materials).unwrap();
    let cell: Vec<_> = (0..1025).map(|index| entry(index, 15, f32::from(index) / 1000.0)).collect();
    let column = builder.encode([0, 0], &vec![cell; 16]).unwrap();
    for bad in [entry(1025, 0, 1.0), entry(0, 16, 1.0), entry(0, 0, f32::NAN), entry(0, 0, -1.0)] {
        assert!(builder.encode([0, 0], &[[bad]; 16]).is_err(), "{bad:?}");
    }
    let file = read(&builder.finish([column]).unwrap().to_bytes().unwrap());
    assert!(file.cell([3, 3]).unwrap().entries().map(|entry| entry.material).eq((513..1025).rev()));
    assert_eq!(codes(&file), [""; 0]);
}

#[test]
fn a_name_that_comes_once_more_is_a_difference() {
    use worldkiln::titanfall::stbsp::{Builder, Conventions, Material, Version};
    let file = |materials: &[Material]| {
        let built = Builder::new(Version::Titanfall2, Conventions::default(), materials).unwrap().finish(Vec::new());
        worldkiln::Document::Stbsp(built.unwrap())
    };
    let (old, new) = (file(&[Material::world("a")]), file(&[Material::world("a"), Material::prop("a")]));
    let changes = old.diff(&new, [&Default::default(); 2]).unwrap();
    assert_eq!(changes.iter().map(|change| change.code).collect::<Vec<_>>(), ["material-added"]);
}
