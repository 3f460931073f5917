//! What the library says about a file, in forms that read well both as text and as JSON.

mod change;
mod counts;
mod digest;
mod summary;
mod table;
mod value;
mod words;

pub use change::Change;
pub use counts::Counts;
pub use digest::{Digest, Group};
pub use summary::{Fact, Summary};
pub use table::Table;
pub use value::Value;
pub(crate) use words::list;
pub use words::{byte_size, count, grouped, printable};
