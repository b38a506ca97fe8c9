//! What the editor's gutters show of a run: its findings, and the heat of each line.

use std::collections::BTreeMap;

use serde_json::json;
use warpsim::{Counters, Report, Severity};

use crate::heat;
use crate::places::is_in_editor;

/// The JSON of the editor's `Annotations`.
pub fn annotations(report: Option<&Report>) -> String {
    let (findings, heat) =
        report.map(|report| (finding_marks(report), heat_marks(report))).unwrap_or_default();
    json!({ "findings": findings, "heat": heat }).to_string()
}

fn finding_marks(report: &Report) -> Vec<serde_json::Value> {
    let mut marks = Vec::new();
    for finding in &report.findings {
        let severity = if finding.severity == Severity::Error { "error" } else { "warning" };
        let own = (&finding.file, [finding.line, finding.column, finding.width], &finding.message);
        let related =
            finding.related.iter().map(|end| (&end.file, [end.line, end.column, end.width], &end.message));
        for (file, [line, column, width], message) in std::iter::once(own).chain(related) {
            if line > 0 && is_in_editor(file) {
                marks.push(json!({ "line": line, "column": column, "width": width, "severity": severity, "message": message }));
            }
        }
    }
    marks
}

fn heat_marks(report: &Report) -> Vec<serde_json::Value> {
    let mut lines: BTreeMap<u32, Counters> = BTreeMap::new();
    for line in
        report.verdicts.iter().flat_map(|verdict| &verdict.lines).filter(|line| is_in_editor(&line.file))
    {
        *lines.entry(line.line).or_default() += &line.counters;
    }
    let mark = |(line, counters): (u32, Counters)| {
        let heats = Some(heat::of(&counters)).filter(|heats| !heats.is_empty())?;
        let (text, level) = heat::summary(&heats);
        let title = heats.iter().map(|heat| heat.sentence.as_str()).collect::<Vec<_>>().join("\n");
        Some(json!({ "line": line, "text": text, "title": title, "level": level }))
    };
    lines.into_iter().filter_map(mark).collect()
}
