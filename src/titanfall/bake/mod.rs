//! Baking.

/// A sample.
pub fn sample() -> crate::Result<Vec<(String, Vec<u8>)>> {
    Ok(Vec::new())
}
