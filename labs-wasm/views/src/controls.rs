//! Form controls. One with `data-setting` sets that setting to its value, and a click on anything
//! with `data-apply` applies the settings written there.

use std::ops::RangeInclusive;

use maud::{Markup, html};

use crate::text::choose;

pub fn number(setting: &str, label: &str, value: u32, range: &RangeInclusive<u32>) -> Markup {
    html! {
        input type="number" inputmode="numeric" data-setting=(setting) aria-label=(label)
            min=(range.start()) max=(range.end()) value=(value);
    }
}

/// A slider that moves in steps of `step`, beside a field for any exact value.
pub fn slider(setting: &str, label: &str, value: u32, range: RangeInclusive<u32>, step: u32) -> Markup {
    html! {
        div.lab-field.lab-slider {
            span.lab-label { (label) }
            input type="range" data-setting=(setting) aria-label=(label)
                min=(range.start().next_multiple_of(step)) max=(range.end()) step=(step) value=(value);
            (number(setting, label, value, &range))
        }
    }
}

/// A row of buttons, one of which is pressed. Each option is a value and its label.
pub fn choice(setting: &str, label: &str, current: &str, options: &[(&str, &str)]) -> Markup {
    html! {
        div.lab-field role="group" aria-label=(label) {
            span.lab-label { (label) }
            div.lab-choice {
                @for (value, text) in options {
                    button type="button" data-apply={ (setting) "=" (value) } aria-pressed=(*value == current) { (text) }
                }
            }
        }
    }
}

/// The bytes that each lane moves, named by a type of that size.
pub fn width(current: u32, allowed: &[u32]) -> Markup {
    let values: Vec<String> = allowed.iter().map(u32::to_string).collect();
    let options: Vec<_> =
        values.iter().zip(allowed).map(|(value, &width)| (value.as_str(), type_name(width))).collect();
    choice("width", choose("Element type", "元素类型"), &current.to_string(), &options)
}

pub fn type_name(width: u32) -> &'static str {
    match width {
        1 => "char",
        2 => "half",
        4 => "float",
        8 => "float2",
        _ => "float4",
    }
}
