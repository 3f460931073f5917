//! dcl
