//! `output`, `findings` and `profile`: what the simulator says of a program.

use super::{Expander, measured, numbers};
use crate::excerpt::Excerpt;
use crate::files;
use crate::page::Arguments;
use crate::simulator::{Place, Program, Run};
use anyhow::{Result, ensure};
use serde_json::{Value, json};

/// Runs the program that a directive names, and starts its template's data.
fn simulate(page: &Expander, arguments: &mut Arguments) -> Result<(Run, Value)> {
    let path = arguments.word("a file")?;
    let run = page
        .project
        .simulator
        .run(&Program::read(&page.project.content, &path, arguments)?, page.edition.language)?;
    Ok((run, json!({ "title": page.title(arguments)?, "name": files::file_name(&path) })))
}

pub(super) fn output(page: &mut Expander, arguments: &mut Arguments) -> Result<String> {
    let (run, mut data) = simulate(page, arguments)?;
    let excerpt = Excerpt::select(&run.started()?.output, arguments)?;
    data["output"] = excerpt.lines().join("\n").into();
    page.render("output", data)
}

pub(super) fn findings(page: &mut Expander, arguments: &mut Arguments) -> Result<String> {
    let (run, mut data) = simulate(page, arguments)?;
    ensure!(!run.findings.is_empty(), "the simulator finds nothing in this program");
    let place = |place: &Place| {
        json!({
            "line": place.line,
            "message": with_code(&place.message),
            "source": place.source.as_deref().map(str::trim),
        })
    };
    let findings = run.findings.iter().map(|finding| {
        json!({
            "kind": finding.kind,
            "severity": finding.severity,
            "kernel": finding.kernel,
            "block": finding.block.map(coordinates),
            "thread": finding.thread.map(coordinates),
            "link": page.link_to(&format!("appendix/findings/{}.md", finding.kind)),
            "places": std::iter::once(&finding.place).chain(&finding.related).map(place).collect::<Value>(),
            "help": finding.help.as_deref().map(with_code),
        })
    });
    data["findings"] = findings.collect();
    page.render("findings", data)
}

fn coordinates([x, y, z]: [u32; 3]) -> String {
    format!("({x}, {y}, {z})")
}

/// A message is plain text, but for the code that it quotes in backticks.
fn with_code(message: &str) -> String {
    crate::pattern!("`([^`]+)`")
        .replace_all(&crate::templates::escape(message), "<code>$1</code>")
        .into_owned()
}

pub(super) fn profile(page: &mut Expander, arguments: &mut Arguments) -> Result<String> {
    let (run, mut data) = simulate(page, arguments)?;
    let run = run.started()?;
    let names = arguments.list("kernels").unwrap_or_else(|| run.launch_names());
    let launches = names.iter().map(|name| run.launch(name)).collect::<Result<Vec<_>>>()?;
    ensure!(!launches.is_empty(), "the program launches no kernel");
    let is_used =
        |name: &&String| launches.iter().any(|launch| launch.counter(name).is_ok_and(|count| count > 0.0));
    let counters = arguments
        .list("counters")
        .unwrap_or_else(|| launches[0].counters.keys().filter(is_used).cloned().collect());
    let row = |counter: &String| {
        let cells =
            launches.iter().map(|launch| launch.counter(counter).map(|count| numbers::format(count, None)));
        Ok(measured::counter_row(page, counter, cells.collect::<Result<_>>()?))
    };
    data["rows"] = counters.iter().map(row).collect::<Result<_>>()?;
    if arguments.flag("verdict") {
        let shown = run
            .verdicts
            .iter()
            .filter(|verdict| launches.iter().any(|launch| launch.kernel == verdict.kernel));
        let worst = shown.filter_map(|verdict| {
            let complaint = verdict.complaints.first()?;
            Some(json!({
                "kernel": verdict.kernel,
                "line": complaint.line,
                "title": complaint.title,
                "message": with_code(&complaint.message),
            }))
        });
        data["verdicts"] = worst.collect();
    }
    data["columns"] = names.into();
    page.render("counters", data)
}
