//! Lab settings in the page's query string: `?stride=8` for its first lab, `?2.stride=8` for its second.

use labs_page::window;
use labs_views::{PRESET, Settings};
use wasm_bindgen::prelude::*;
use web_sys::Url;

fn current() -> Url {
    Url::new(&window().location().href().unwrap_throw()).unwrap_throw()
}

fn key(place: usize, name: &str) -> String {
    if place == 0 { name.to_owned() } else { format!("{}.{name}", place + 1) }
}

/// Those of `names` that the address gives the lab at `place`. Other parameters belong to others.
pub fn read<'a>(place: usize, names: impl Iterator<Item = &'a str>) -> Settings {
    let query = current().search_params();
    names.filter_map(|name| Some((name.to_owned(), query.get(&key(place, name))?))).collect()
}

/// Writes the settings that differ from those that the page starts with.
pub fn write(place: usize, settings: &[(&str, String)], initial: &[(&str, String)]) {
    let url = current();
    let query = url.search_params();
    query.delete(&key(place, PRESET));
    for (setting @ (name, value), start) in settings.iter().zip(initial) {
        if setting == start { query.delete(&key(place, name)) } else { query.set(&key(place, name), value) }
    }
    // Browsers refuse a burst of these, and sandboxed frames refuse all; the lab works regardless.
    let _ = window()
        .history()
        .and_then(|history| history.replace_state_with_url(&JsValue::NULL, "", Some(&url.href())));
}
