//! Checks that would get in an author's way on every rebuild, and so run on request and in CI.

mod lint;
mod listings;
mod parity;
mod shape;
mod translations;

pub use lint::lint;
pub use listings::verify;
pub use translations::translations;
