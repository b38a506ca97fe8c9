//! Pictures of one warp's access, which the playground also draws, and the parts that labs share.

mod access;
mod banks;
mod parts;
mod sectors;

pub use access::{Access, LAST_LANE};
pub use parts::{Figure, Mode, figures};
pub(crate) use parts::{legend, pickable};
