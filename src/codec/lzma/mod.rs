//! lzma
