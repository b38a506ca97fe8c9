//! A warp's loads, stores and atomics.
//!
//! An access goes through four stages, each done once for the warp and not once for each lane:
//!
//! 1. `address` works out the lanes' [`Addresses`].
//! 2. `area` finds the [`Array`] that they point into, and `span` checks bounds and alignment. Together these
//!    make a [`Request`].
//! 3. `observers` shows the request to the counters, the recorder and the race detector.
//! 4. `piece` moves the bytes, and `gaps` follows those that have no value.
//!
//! `transfer` drives the stages. `shortcut` skips the first two when an instruction repeats its last pattern,
//! and `plain` then serves the requests that have nothing unusual about them. `fields` does the same for local variables.

mod address;
mod area;
mod atomic;
mod fields;
mod gaps;
mod local;
mod observers;
mod piece;
mod plain;
mod race_findings;
mod request;
mod shortcut;
mod span;
mod transfer;
mod values;

pub use self::address::Addresses;
pub use self::atomic::combine;
pub use self::local::Locals;
pub use self::piece::{Data, Gaps, Piece};
pub use self::request::{Area, Array, Request, SplitRequest, Transfer};
pub use self::shortcut::SiteState;
pub use self::span::Span;
