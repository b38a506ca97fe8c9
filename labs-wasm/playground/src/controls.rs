//! The names by which the markup's controls tell the workbench what they do.

use std::fmt::Display;

use strum::{Display, EnumString};

/// What a click on an element with `data-do` does. From `Tab` on, each takes a number: `line=12`.
#[derive(Clone, Copy, Display, EnumString)]
#[strum(serialize_all = "kebab-case")]
pub enum Action {
    /// Or stop, while it runs.
    Run,
    Reset,
    Undo,
    Download,
    Share,
    Options,
    Close,
    SaveOutput,
    Record,
    Tab,
    /// To a line in the editor.
    Go,
    /// To a line in the profile.
    Line,
    Kernel,
    Sample,
    Lane,
    Step,
}

impl Action {
    pub fn with(self, number: impl Display) -> String {
        format!("{self}={number}")
    }

    pub fn parse(text: &str) -> Option<(Self, usize)> {
        let (action, number) = text.split_once('=').unwrap_or((text, "0"));
        Some((action.parse().ok()?, number.parse().ok()?))
    }
}

/// What an element with `data-field` edits.
#[derive(Clone, Copy, Display, EnumString)]
#[strum(serialize_all = "kebab-case")]
pub enum Field {
    Example,
    File,
    Arguments,
    Defines,
    Input,
    Seed,
    Architecture,
    Launch,
    Block,
    Warp,
    Step,
}
