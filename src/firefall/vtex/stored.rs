//! A tile as a level's file stores it: a header, then its blocks in one of four modes.

use std::fmt;
use std::ops::Range;

use super::tile::{BLOCK_LEN, TILE_LEN, Tile};
use crate::codec::lzma::{self, Job, LzmaError, Properties};
use crate::report::grouped;
use crate::{Error, ErrorKind, Result};

pub(super) const HEADER_LEN: usize = 9;
/// No tile needs more bytes than this to unpack. Whatever follows them is not read.
pub(super) const LONGEST_TILE: usize = 2 * TILE_LEN;
const BLOCKS: usize = TILE_LEN / BLOCK_LEN;
/// The bytes of a block that go to each plane: colour indices, alpha indices, colours, alphas.
const PLANES: [Range<usize>; 4] = [12..16, 2..8, 8..12, 0..2];
/// The planes' bytes in each stream of mode 16. The last stream holds two planes.
const PLANE_STREAMS: [Range<usize>; 3] = [0..4 * BLOCKS, 4 * BLOCKS..10 * BLOCKS, 10 * BLOCKS..TILE_LEN];

/// How a tile is stored. The number is the header's last byte.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
#[non_exhaustive]
pub enum TileMode {
    /// 1: one LZMA stream.
    Lzma = 1,
    /// 13: not compressed.
    Plain = 13,
    /// 15: one LZMA stream, read exactly like mode 1.
    LzmaAlternate = 15,
    /// 16: the fields of the blocks in planes, in three LZMA streams. Usually the smallest.
    #[default]
    Planes = 16,
}

impl TileMode {
    /// The mode with this number.
    pub fn from_number(number: u8) -> Option<Self> {
        [Self::Lzma, Self::Plain, Self::LzmaAlternate, Self::Planes].into_iter().find(|&mode| mode as u8 == number)
    }

    /// The part of the unpacked bytes that each stream holds.
    fn streams(self) -> &'static [Range<usize>] {
        match self {
            Self::Plain => &[],
            Self::Lzma | Self::LzmaAlternate => std::slice::from_ref(&(0..TILE_LEN)),
            Self::Planes => &PLANE_STREAMS,
        }
    }
}

/// Why a tile cannot be used. It displays as the end of a sentence about the tile.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum TileFault {
    /// Its row points past the end of the file.
    OutsideFile,
    /// The system could not read its bytes.
    Unreadable(std::io::ErrorKind),
    /// Its header is all zeros, as in a download that was never finished.
    Zeroed,
    /// Its header claims this unpacked size, which no tile has.
    UnpackedSize(u32),
    /// It is in mode 0, which nobody has described.
    BitCoded,
    /// Its header names this mode, which is not known.
    UnknownMode(u8),
    /// Its bytes end before it is unpacked.
    CutOff,
    /// Its compressed data makes no sense.
    Corrupt,
    /// It unpacks, but not to what its row's checksum says.
    Checksum,
    /// Its pixels match the checksum, but its last bytes are not what an encoder writes. Only a check reports this.
    LooseEnd,
}

impl fmt::Display for TileFault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::OutsideFile => f.write_str("it lies past the end of its file"),
            Self::Unreadable(kind) => write!(f, "its bytes cannot be read ({kind})"),
            Self::Zeroed => f.write_str("it is filled with zeros, as an unfinished download leaves it"),
            Self::UnpackedSize(size) => {
                write!(f, "it claims an unpacked size of {} bytes, not {}", grouped(size), grouped(TILE_LEN))
            }
            Self::BitCoded => f.write_str("it is in mode 0, a bit coding that nobody has described"),
            Self::UnknownMode(mode) => write!(f, "it is in the unknown mode {mode}"),
            Self::CutOff => f.write_str("its data ends before it is unpacked"),
            Self::Corrupt => f.write_str("its compressed data is corrupt"),
            Self::Checksum => f.write_str("its pixels do not match the checksum in the index"),
            Self::LooseEnd => f.write_str("its pixels are intact, but the last bytes of its data are changed"),
        }
    }
}

impl From<LzmaError> for TileFault {
    fn from(error: LzmaError) -> Self {
        match error {
            LzmaError::Corrupt => Self::Corrupt,
            LzmaError::CutOff => Self::CutOff,
        }
    }
}

impl TileFault {
    /// The error for a tile that `subject` names.
    pub(super) fn to_error(self, subject: impl fmt::Display) -> Error {
        let kind = match self {
            Self::OutsideFile | Self::CutOff => ErrorKind::Truncated,
            Self::Unreadable(_) => ErrorKind::Io,
            Self::BitCoded | Self::UnknownMode(_) => ErrorKind::Unsupported,
            _ => ErrorKind::Malformed,
        };
        Error::new(kind, format!("{subject} cannot be used: {self}"))
    }
}

/// A tile, and how it was stored.
#[derive(Clone)]
pub(super) struct Unpacked {
    pub(super) tile: Tile,
    pub(super) mode: TileMode,
    /// Whether every stream ended as an encoder ends one.
    pub(super) clean: bool,
}

/// The mode in a tile's header.
pub(super) fn read_header(stored: &[u8]) -> Result<TileMode, TileFault> {
    let header @ [.., low, middle, high, mode] = *stored.first_chunk::<HEADER_LEN>().ok_or(TileFault::CutOff)?;
    match u32::from_le_bytes([low, middle, high, 0]) {
        _ if header == [0; HEADER_LEN] => Err(TileFault::Zeroed),
        size if size as usize != TILE_LEN => Err(TileFault::UnpackedSize(size)),
        _ if mode == 0 => Err(TileFault::BitCoded),
        _ => TileMode::from_number(mode).ok_or(TileFault::UnknownMode(mode)),
    }
}

/// The mode of a stored tile, and the job of unpacking it into `output`.
fn start<'a>(stored: &'a [u8], mut output: &'a mut [u8]) -> Result<(TileMode, Job<'a>), TileFault> {
    let mode = read_header(stored)?;
    let body = &stored[HEADER_LEN..];
    let (properties, input) = match mode {
        TileMode::Plain => {
            output.copy_from_slice(body.get(..TILE_LEN).ok_or(TileFault::CutOff)?);
            (&[][..], &[][..])
        }
        TileMode::Lzma | TileMode::LzmaAlternate => (&stored[..1], body),
        TileMode::Planes => body.split_at_checked(PLANE_STREAMS.len()).ok_or(TileFault::CutOff)?,
    };
    let streams = properties.iter().zip(mode.streams()).map(|(&byte, part)| {
        Properties::from_byte(byte).zip(output.split_off_mut(..part.len())).ok_or(TileFault::Corrupt)
    });
    Ok((mode, Job::new(input, streams.collect::<Result<_, _>>()?)))
}

/// Unpacks batches of tiles. It keeps its memory, since fresh pages cost a tenth as much as the decoding.
#[derive(Default)]
pub(super) struct Unpacker {
    streams: Vec<[u8; TILE_LEN]>,
}

impl Unpacker {
    /// Calls `visit` with the number and the outcome of each tile, in order. Many at once go faster than one at a time.
    pub(super) fn unpack_each(
        &mut self,
        stored: &[Result<&[u8], TileFault>],
        mut visit: impl FnMut(usize, Result<&Unpacked, TileFault>),
    ) {
        if self.streams.len() < stored.len() {
            self.streams.resize(stored.len(), [0; TILE_LEN]);
        }
        let mut jobs = Vec::new();
        let started = stored.iter().zip(&mut self.streams).map(|(&stored, output)| {
            let (mode, job) = start(stored?, output)?;
            jobs.push(job);
            Ok((mode, jobs.len() - 1))
        });
        let started: Vec<Result<_, TileFault>> = started.collect();
        let outcomes = lzma::decompress_many(jobs);
        let mut unpacked = Unpacked { tile: Tile::blank(), mode: TileMode::Plain, clean: true };
        for (number, (started, streams)) in started.into_iter().zip(&self.streams).enumerate() {
            let finished = started.and_then(|(mode, job)| {
                (unpacked.mode, unpacked.clean) = (mode, outcomes[job]?.clean);
                match mode {
                    TileMode::Planes => join_planes(streams, &mut unpacked.tile.0),
                    _ => unpacked.tile.0.copy_from_slice(streams),
                }
                Ok(())
            });
            visit(number, finished.map(|()| &unpacked));
        }
    }
}

pub(super) fn unpack(stored: &[u8]) -> Result<Unpacked, TileFault> {
    let mut result = Err(TileFault::CutOff);
    Unpacker::default().unpack_each(&[Ok(stored)], |_, unpacked| result = unpacked.cloned());
    result
}

fn join_planes(mut planes: &[u8], blocks: &mut [u8]) {
    /// The constant length turns each copy into a move or two.
    fn scatter<const FIELD: usize>(planes: &mut &[u8], blocks: &mut [u8]) {
        let (plane, rest) = planes.split_at(PLANES[FIELD].len() * BLOCKS);
        for (block, field) in blocks.chunks_exact_mut(BLOCK_LEN).zip(plane.chunks_exact(PLANES[FIELD].len())) {
            block[PLANES[FIELD].clone()].copy_from_slice(field);
        }
        *planes = rest;
    }
    for scatter in [scatter::<0>, scatter::<1>, scatter::<2>, scatter::<3>] {
        scatter(&mut planes, blocks);
    }
}

fn split_planes(blocks: &[u8]) -> Vec<u8> {
    PLANES
        .iter()
        .flat_map(|field| blocks.chunks_exact(BLOCK_LEN).flat_map(|block| &block[field.clone()]))
        .copied()
        .collect()
}

impl Tile {
    /// Unpacks the stored bytes of a tile. Bytes after its data are ignored.
    pub fn from_stored(stored: &[u8]) -> Result<Self> {
        unpack(stored).map(|unpacked| unpacked.tile).map_err(|fault| fault.to_error("the tile"))
    }

    /// The bytes to store: in `mode`, or in [`TileMode::Plain`] where compression gains nothing.
    pub fn to_stored(&self, mode: TileMode) -> Vec<u8> {
        let properties = Properties::USUAL;
        let size = &(TILE_LEN as u32).to_le_bytes()[..3];
        let mut stored =
            [&[properties.to_byte()][..], &lzma::DICTIONARY_SIZE.to_le_bytes(), size, &[mode as u8]].concat();
        match mode {
            TileMode::Plain => stored.extend(&self.0),
            TileMode::Lzma | TileMode::LzmaAlternate => lzma::compress(properties, &self.0, &mut stored),
            TileMode::Planes => {
                stored.extend([properties.to_byte(); PLANE_STREAMS.len()]);
                let planes = split_planes(&self.0);
                PLANE_STREAMS.into_iter().for_each(|stream| lzma::compress(properties, &planes[stream], &mut stored));
            }
        }
        if stored.len() > HEADER_LEN + TILE_LEN { self.to_stored(TileMode::Plain) } else { stored }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn patterned() -> Tile {
        Tile((0..TILE_LEN).map(|at| (at % 16 + at / 4096 * 16) as u8).collect())
    }

    #[test]
    fn planes_hold_the_fields_that_the_format_says() {
        let planes = split_planes(&patterned().0);
        assert_eq!(planes[..5], [12, 13, 14, 15, 12]);
        assert_eq!(planes[0x3000..][..7], [2, 3, 4, 5, 6, 7, 2]);
        assert_eq!(planes[0x7800..][..5], [8, 9, 10, 11, 8]);
        assert_eq!(planes[0xA800..][..3], [0, 1, 0]);
    }

    #[test]
    fn every_mode_unpacks_with_bytes_after_it_and_not_when_cut() {
        for number in [1, 13, 15, 16] {
            let stored = patterned().to_stored(TileMode::from_number(number).unwrap());
            assert_eq!(stored[..HEADER_LEN], [0x5D, 0, 0, 1, 0, 0, 0xC0, 0, number]);
            assert_eq!(Tile::from_stored(&[&stored[..], b"more"].concat()), Ok(patterned()));
            assert_eq!(unpack(&stored[..stored.len() - 1]).err(), Some(TileFault::CutOff));
        }
    }

    #[test]
    fn a_bad_header_is_named() {
        let fault = |header: [u8; HEADER_LEN]| unpack(&header).err().unwrap();
        assert_eq!(fault([0x5D, 0, 0, 1, 0, 0xFF, 0xFF, 0xFF, 1]), TileFault::UnpackedSize(0xFF_FFFF));
        assert_eq!(fault([0x5D, 0, 0, 1, 0, 0, 0xC0, 0, 0]), TileFault::BitCoded);
        assert_eq!(fault([0x5D, 0, 0, 1, 0, 0, 0xC0, 0, 99]), TileFault::UnknownMode(99));
        assert_eq!(fault([0xFF, 0, 0, 1, 0, 0, 0xC0, 0, 1]), TileFault::Corrupt);
        assert_eq!(fault([0; HEADER_LEN]), TileFault::Zeroed);
    }
}
