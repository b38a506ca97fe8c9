//! A warp's loads and stores. Each request is checked and counted once, not once for each lane.

mod address;
mod area;
mod atomic;
mod gaps;
mod local;
mod piece;
mod shortcut;
mod span;
mod tally;
mod transfer;
mod values;

pub use self::address::Addresses;
pub use self::area::{Area, View};
pub use self::atomic::combine;
pub use self::local::Locals;
pub use self::piece::{Gaps, Piece};
pub use self::span::Span;
pub use self::tally::SiteState;
