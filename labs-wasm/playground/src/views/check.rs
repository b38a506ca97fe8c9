//! An exercise's verdict: its cases, the smallest that fails, and its budgets.

use exercise_checker::{Spent, Verdict};
use labs_views::text::{choose, grouped};
use labs_views::tr;
use maud::{Markup, html};

use super::parts::prose;

pub fn view(verdict: &Verdict) -> Markup {
    html! {
        @if let Some(failure) = &verdict.failure {
            div.run-card.error data-failure {
                @if !failure.case.is_empty() {
                    p.run-card-title { strong { (choose("Smallest failing case", "最小的失败用例")) } code { (failure.case) } }
                }
                p.run-message { (prose(choose(&failure.message.en, &failure.message.zh))) }
            }
        }
        ul.check-cases {
            @for case in verdict.cases.iter().filter(|case| !case.sizes.is_empty()) {
                li.met[case.passed] { (mark(case.passed)) " " code { (case.sizes) } }
            }
        }
        ul.check-budgets { @for spent in &verdict.budgets { (budget(spent)) } }
    }
}

fn mark(met: bool) -> Markup {
    let label = if met { choose("Passed", "通过") } else { choose("Failed", "未通过") };
    html! { b role="img" aria-label=(label) { (if met { "✓" } else { "✗" }) } }
}

fn budget(spent: &Spent) -> Markup {
    let allowed = match (spent.min.map(grouped), spent.max.map(grouped)) {
        (Some(least), Some(most)) => tr!("budget: {least} to {most}", "预算：{least} 到 {most}"),
        (Some(least), None) => tr!("needs at least {least}", "至少需要 {least}"),
        (None, Some(most)) => tr!("budget: at most {most}", "预算：不超过 {most}"),
        (None, None) => String::new(),
    };
    html! {
        li.met[spent.met] {
            (mark(spent.met)) " " code { (spent.counter) } " " strong { (grouped(spent.used)) } " · " (allowed)
            @if !spent.case.is_empty() { " · " code { (spent.case) } }
        }
    }
}
