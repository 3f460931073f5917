//! Archives, written from the description of the format.
#![allow(dead_code, reason = "each test program uses a part of this")]

use crate::common::Scratch;

#[derive(Clone)]
pub struct RawFile {
    pub path: String,
    pub crc32: u32,
    pub data_file: u16,
    /// The bytes of each as they are in the data file, and its unpacked size.
    pub chunks: Vec<(Vec<u8>, u64)>,
}

pub fn stored(path: &str, bytes: impl AsRef<[u8]>) -> RawFile {
    let bytes = bytes.as_ref();
    let mut chunks: Vec<_> = bytes.chunks(1 << 20).map(|chunk| (chunk.to_vec(), chunk.len() as u64)).collect();
    chunks.resize(chunks.len().max(1), Default::default());
    RawFile { path: path.to_owned(), crc32: crc32fast::hash(bytes), data_file: 0, chunks }
}

/// The directory, and each data file that is used.
pub fn archive(files: &[RawFile]) -> (Vec<u8>, std::collections::BTreeMap<u16, Vec<u8>>) {
    let (mut tree, mut data) = (Vec::new(), std::collections::BTreeMap::<u16, Vec<u8>>::new());
    for file in files {
        let (folder, name) = file.path.rsplit_once('/').unwrap_or((" ", &file.path));
        let (stem, extension) = name.rsplit_once('.').unwrap_or((name, " "));
        tree.extend(format!("{extension}\0{folder}\0{stem}\0").bytes().chain(file.crc32.to_le_bytes()).chain([0, 0]));
        for (bytes, size) in &file.chunks {
            let data = data.entry(file.data_file).or_default();
            tree.extend(file.data_file.to_le_bytes().into_iter().chain([1, 1, 0, 0, 0, 0]));
            tree.extend([data.len() as u64, bytes.len() as u64, *size].into_iter().flat_map(u64::to_le_bytes));
            data.extend(bytes);
        }
        tree.extend([0xFF, 0xFF, 0, 0]);
    }
    tree.push(0);
    let header = [0x55AA_1234, 0x0003_0002, tree.len() as u32, 0].map(u32::to_le_bytes).concat();
    ([header, tree, data.remove(&0x7FFF).unwrap_or_default()].concat(), data)
}

/// Writes the archive of a level into `folder`, as the game names it, and gives the path of its directory.
pub fn write_archive(scratch: &Scratch, folder: &str, level: &str, files: &[RawFile]) -> String {
    let ((directory, data), path) = (archive(files), format!("{folder}/englishclient_{level}.bsp.pak000_dir.vpk"));
    scratch.write(&path, directory);
    for (number, bytes) in data {
        scratch.write(&format!("{folder}/client_{level}.bsp.pak000_{number:03}.vpk"), bytes);
    }
    path
}
