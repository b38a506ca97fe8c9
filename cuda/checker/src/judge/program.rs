//! Judges a whole program by what it prints, and by who prints it.

use super::messages;
use std::collections::BTreeMap;

use warpsim::{Captured, DeviceLine, Report, volume};

use super::device::require_launch;
use crate::Text;
use crate::exercise::Output;

pub fn judge(wanted: &Output, run: &Captured) -> Result<(), Text> {
    let report = &run.report;
    require_launch(report)?;
    launch_shape(wanted, report)?;
    let mut by_thread: BTreeMap<u64, String> = BTreeMap::new();
    for print in &report.device_output {
        *by_thread.entry(index_in_grid(print, report)).or_default() += &print.text;
    }
    device_lines(wanted, &by_thread)?;
    printers(wanted, &by_thread)?;
    let mut printed = run.stdout.lines().map(str::trim_end);
    if let Some(line) = wanted.host.iter().find(|line| !printed.any(|printed| printed == *line)) {
        return Err(messages::host_line_missing(line));
    }
    let is_reported = |kind: &str| report.findings.iter().any(|finding| finding.kind.name() == kind);
    if let Some(kind) = wanted.findings.iter().find(|kind| !is_reported(kind)) {
        return Err(messages::finding_missing(kind));
    }
    match report.exit_code {
        0 => Ok(()),
        code => Err(messages::exit_status(code)),
    }
}

fn launch_shape(wanted: &Output, report: &Report) -> Result<(), Text> {
    for launch in &report.launches {
        let (has_blocks, has_threads) = (volume(launch.grid), volume(launch.block));
        let (blocks, threads) = (wanted.blocks.unwrap_or(has_blocks), wanted.threads.unwrap_or(has_threads));
        if (blocks, threads) != (has_blocks, has_threads) {
            return Err(messages::wrong_launch(blocks, threads, has_blocks, has_threads));
        }
    }
    Ok(())
}

/// Threads print in no promised order, so the lines are compared as a set.
fn device_lines(wanted: &Output, by_thread: &BTreeMap<u64, String>) -> Result<(), Text> {
    let mut missing: Vec<&str> = wanted.device.iter().map(String::as_str).collect();
    for line in by_thread.values().flat_map(|text| text.lines()).map(str::trim_end) {
        match missing.iter().position(|wanted| *wanted == line) {
            Some(index) => _ = missing.remove(index),
            None if wanted.device.iter().any(|wanted| wanted == line) => {
                return Err(messages::printed_too_often(line));
            }
            None => return Err(messages::printed_unwanted(line)),
        }
    }
    if let Some(line) = missing.first() {
        return Err(messages::device_line_missing(line));
    }
    if by_thread.values().any(|text| text.lines().count() > 1) {
        return Err(messages::one_thread_printed());
    }
    if by_thread.len() > 1 && by_thread.values().any(|text| !text.ends_with('\n')) {
        return Err(messages::newline_missing());
    }
    Ok(())
}

/// Each line must come from the thread that the task names.
fn printers(wanted: &Output, by_thread: &BTreeMap<u64, String>) -> Result<(), Text> {
    for (line, thread) in wanted.device.iter().zip(&wanted.printers) {
        if by_thread.get(thread).is_none_or(|printed| printed.trim_end() != line) {
            return Err(messages::wrong_printer(line, thread));
        }
    }
    Ok(())
}

fn index_in_grid(print: &DeviceLine, report: &Report) -> u64 {
    let Some(launch) = report.launches.get(print.launch) else { return u64::MAX };
    let flatten = |index: [u32; 3], shape: [u32; 3]| {
        let ([x, y, z], [width, height, _]) = (index.map(u64::from), shape.map(u64::from));
        (z * height + y) * width + x
    };
    flatten(print.block, launch.grid) * volume(launch.block) + flatten(print.thread, launch.block)
}
