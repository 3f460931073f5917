//! LZHAM alpha with a dictionary of 1 MiB, as in Titanfall's archives. `docs/formats/lzham.md` describes it.
//!
//! Matches are coded as in LZMA, but only yes-or-no decisions go through the range coder. Symbols go through prefix
//! codes that both sides rebuild from running counts. LZHAM 1.0 is another format.

mod bits;
mod block;
mod lengths;
mod symbols;

use self::bits::Bits;
use self::block::Models;
use self::lengths::Method;
use self::symbols::Form;
use crate::{Error, Result};

/// The most that one stream of an archive holds.
pub(crate) const DICTIONARY_BYTES: usize = 1 << 20;

#[derive(Debug, Clone, Copy)]
enum Fault {
    CutOff,
    TooLong,
    TooShort,
    FarMatch,
    BadBlock,
    BadChecksum,
}

/// Unpacks one stream, which must fill `output` exactly.
pub(crate) fn decompress(input: &[u8], output: &mut [u8]) -> Result<()> {
    let mut bits = Bits::new(input);
    let outcome = read_blocks(&mut bits, output);
    // The zeros past the end decode to something, and whatever fault they cause is not the real one.
    let outcome = if bits.is_overrun() { Err(Fault::CutOff) } else { outcome };
    outcome.map_err(|fault| {
        let what = match fault {
            Fault::CutOff => "it ends before its last block",
            Fault::TooLong => "it holds more than the stated size",
            Fault::TooShort => "it holds less than the stated size",
            Fault::FarMatch => "a match reaches back past the start",
            Fault::BadBlock => "a block's header fails its check",
            Fault::BadChecksum => "what it holds fails its Adler-32",
        };
        Error::malformed(format!("the LZHAM stream is damaged: {what}"))
    })
}

fn read_blocks(bits: &mut Bits<'_>, output: &mut [u8]) -> Result<(), Fault> {
    let fast = bits.read(1) == 1;
    let method = if bits.read(1) == 1 { Method::Polar } else { Method::Huffman };
    let mut models = Models::new(Form { fast, method });
    let mut at = 0;
    while !bits.is_overrun() {
        match bits.read(2) {
            0 => {
                models.flush(bits);
                bits.align();
                if bits.read(32) != 0xFFFF {
                    return Err(Fault::BadBlock);
                }
            }
            1 => at = models.unpack(bits, output, at)?,
            2 => at += copy_raw_block(bits, &mut output[at..])?,
            _ if at < output.len() => return Err(Fault::TooShort),
            _ => {
                bits.align();
                let is_sound = bits.read(32) == simd_adler32::adler32(&&*output);
                return if is_sound { Ok(()) } else { Err(Fault::BadChecksum) };
            }
        }
    }
    Err(Fault::CutOff)
}

fn copy_raw_block(bits: &mut Bits<'_>, output: &mut [u8]) -> Result<usize, Fault> {
    let header = bits.read(32);
    if header.to_be_bytes().into_iter().fold(0, |check, byte| check ^ byte) != 0 {
        return Err(Fault::BadBlock);
    }
    let length = (header >> 8) as usize + 1;
    let bytes = bits.bytes(length).ok_or(Fault::CutOff)?;
    output.get_mut(..length).ok_or(Fault::TooLong)?.copy_from_slice(bytes);
    Ok(length)
}
