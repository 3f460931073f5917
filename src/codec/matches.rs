//! The step that all LZ77 decoders share.

/// Repeats `length` bytes from `distance` before `to`. It may overwrite a few bytes after them.
#[inline(always)]
pub(super) fn copy_match(output: &mut [u8], to: usize, distance: usize, length: usize) {
    const CHUNK: usize = 16;
    let from = to - distance;
    if length <= CHUNK && length <= distance && to + CHUNK <= output.len() {
        // Copying too much is harmless, since later symbols overwrite it, and a fixed size needs no loop.
        output.copy_within(from..from + CHUNK, to);
    } else if length <= distance {
        output.copy_within(from..from + length, to);
    } else {
        // The match overlaps itself: each pass doubles the stretch that can be copied at once.
        let mut done = 0;
        while done < length {
            let count = (distance + done).min(length - done);
            output.copy_within(from..from + count, to + done);
            done += count;
        }
    }
}
