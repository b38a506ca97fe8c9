//! Reading `name=value` settings.

use std::ops::RangeInclusive;

use crate::text::{choose, grouped};
use crate::tr;

/// Names and values, in the order in which they apply.
pub type Settings = Vec<(String, String)>;

/// Reads `a=1&b=2`. No lab's value needs escaping.
pub fn parse_settings(text: &str) -> Settings {
    let pairs = text.split('&').filter(|pair| !pair.is_empty());
    let split = pairs.map(|pair| pair.split_once('=').unwrap_or((pair, "")));
    split.map(|(name, value)| (name.to_owned(), value.to_owned())).collect()
}

pub(crate) fn number(name: &str, value: &str, range: RangeInclusive<u32>) -> Result<u32, String> {
    value.parse().ok().filter(|number| range.contains(number)).ok_or_else(|| {
        let (least, most) = (grouped(*range.start()), grouped(*range.end()));
        tr!(
            "{name} must be a whole number from {least} to {most}, not “{value}”.",
            "{name} 必须是 {least} 到 {most} 之间的整数，不能是“{value}”。"
        )
    })
}

pub(crate) fn listed_number(name: &str, value: &str, allowed: &[u32]) -> Result<u32, String> {
    let found = value.parse().ok().filter(|number| allowed.contains(number));
    found.ok_or_else(|| not_one_of(name, value, allowed))
}

pub(crate) fn not_one_of(
    name: &str,
    value: &str,
    allowed: impl IntoIterator<Item = impl ToString>,
) -> String {
    let allowed =
        allowed.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(choose(", ", "、"));
    tr!("{name} must be one of {allowed}, not “{value}”.", "{name} 只能是 {allowed} 之一，不能是“{value}”。")
}
