//! The operations of an editor.
