//! A kernel's counters beside those of the previous run.

use labs_views::counters::labels;
use labs_views::text::{choose, decimal, grouped};
use maud::{Markup, html};
use warpsim::Counters;

use super::parts::scrolling;

type Row = (&'static str, fn(&Counters) -> u64);

const ROWS: [Row; 15] = [
    ("global_load_requests", |counters| counters.global_load_requests),
    ("global_load_sectors", |counters| counters.global_load_sectors),
    ("global_store_requests", |counters| counters.global_store_requests),
    ("global_store_sectors", |counters| counters.global_store_sectors),
    ("shared_load_requests", |counters| counters.shared_load_requests),
    ("shared_load_wavefronts", |counters| counters.shared_load_wavefronts),
    ("shared_store_requests", |counters| counters.shared_store_requests),
    ("shared_store_wavefronts", |counters| counters.shared_store_wavefronts),
    ("global_atomics", |counters| counters.global_atomics),
    ("shared_atomics", |counters| counters.shared_atomics),
    ("branches", |counters| counters.branches),
    ("divergent_branches", |counters| counters.divergent_branches),
    ("barriers", |counters| counters.barriers),
    ("warp_operations", |counters| counters.warp_operations),
    ("flops", |counters| counters.flops),
];

pub fn view(now: &Counters, before: Option<&Counters>) -> Markup {
    let table = html! {
        table.run-counters {
            thead { tr {
                th scope="col" { (choose("Counter", "计数器")) }
                th scope="col" { (choose("This run", "本次")) }
                @if before.is_some() {
                    th scope="col" { (choose("Previous", "上次")) }
                    th scope="col" { (choose("Change", "变化")) }
                }
            } }
            tbody {
                @for (name, read) in ROWS {
                    @let (english, chinese) = labels(name).unwrap_or((name, name));
                    @let (value, earlier) = (read(now), before.map(read));
                    @if value > 0 || earlier.is_some_and(|earlier| earlier > 0) {
                        tr {
                            th scope="row" { (choose(english, chinese)) }
                            td { (grouped(value)) }
                            @if let Some(earlier) = earlier { td { (grouped(earlier)) } td { (change(earlier, value)) } }
                        }
                    }
                }
            }
        }
    };
    scrolling(choose("Counters", "计数器"), table)
}

fn change(before: u64, now: u64) -> Markup {
    let ratio = |sign: &str, larger: u64, smaller: u64| match smaller {
        0 => String::new(),
        _ => format!(" {sign}{}", decimal(larger as f64 / smaller as f64, 2)),
    };
    html! {
        @if now < before { b { "▼" (ratio("÷", before, now)) } }
        @else if now > before { b { "▲" (ratio("×", now, before)) } }
        @else { "=" }
    }
}

#[test]
fn every_row_has_its_words() {
    assert!(ROWS.iter().all(|(name, _)| labels(name).is_some()));
}
