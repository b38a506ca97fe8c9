//! What any picture may have: headline numbers, a legend, and a part that can be picked.

use maud::{Markup, html};

/// Whether a picture answers to the pointer and the keyboard.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    Live,
    Still,
}

/// A headline number.
pub struct Figure {
    name: &'static str,
    label: &'static str,
    value: String,
}

impl Figure {
    pub fn new(name: &'static str, label: &'static str, value: String) -> Self {
        Self { name, label, value }
    }
}

/// Headline numbers, and what they mean.
pub fn figures(figures: &[Figure], conclusion: &str) -> Markup {
    html! {
        div aria-live="polite" aria-atomic="true" {
            dl.lab-figures {
                @for figure in figures { div { dt { (figure.label) } dd data-figure=(figure.name) { (figure.value) } } }
            }
            p.lab-sentence data-figure="conclusion" { (conclusion) }
        }
    }
}

/// A picture that takes the arrow keys. Its numbers are also in the text, so it is hidden from
/// screen readers.
pub(crate) fn pickable(mode: Mode, label: &str, hint: &str, picture: Markup) -> Markup {
    html! {
        @if mode == Mode::Live {
            div.lab-pickable tabindex="0" role="application" aria-label={ (label) ". " (hint) } data-arrows {
                div aria-hidden="true" { (picture) }
            }
            p.lab-hint { (hint) }
        } @else {
            div role="img" aria-label=(label) { (picture) }
        }
    }
}

/// Each entry is the class of a swatch and its meaning.
pub(crate) fn legend(entries: &[(&str, String)]) -> Markup {
    html! {
        p.lab-legend { @for (class, meaning) in entries { span { i class=(class) {} (meaning) } } }
    }
}
