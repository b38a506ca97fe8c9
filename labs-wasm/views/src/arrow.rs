//! The keys that move a pick.

/// How far Page Up and Page Down move along a row.
const PAGE: u32 = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arrow {
    Left,
    Right,
    Up,
    Down,
    PageUp,
    PageDown,
    Home,
    End,
}

impl Arrow {
    /// From a keyboard event's `key`.
    pub fn from_key(key: &str) -> Option<Self> {
        Some(match key {
            "ArrowLeft" => Self::Left,
            "ArrowRight" => Self::Right,
            "ArrowUp" => Self::Up,
            "ArrowDown" => Self::Down,
            "PageUp" => Self::PageUp,
            "PageDown" => Self::PageDown,
            "Home" => Self::Home,
            "End" => Self::End,
            _ => return None,
        })
    }

    /// The new place in a row that runs from 0 to `last`.
    pub fn along(self, place: u32, last: u32) -> u32 {
        let moved = match self {
            Self::Left | Self::Up => place.saturating_sub(1),
            Self::Right | Self::Down => place.saturating_add(1),
            Self::PageUp => place.saturating_sub(PAGE),
            Self::PageDown => place.saturating_add(PAGE),
            Self::Home => 0,
            Self::End => last,
        };
        moved.min(last)
    }
}
