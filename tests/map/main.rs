//! Maps and saved games: the format, the fit of castles, and the plans in a save.

mod drawing;
mod fitting;
mod saves;
mod support;
