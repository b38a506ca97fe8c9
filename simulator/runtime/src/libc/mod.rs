//! The C library, behaving as glibc does on 64-bit Linux.

mod calendar;
mod clocks;
mod environment;
mod files;
mod format;
mod heap;
mod number;
mod print;
mod process;
mod random;
mod scan;

use warpsim_ir::{FunctionId, Location};

pub(crate) use heap::HOST_MEMORY;

use crate::External;

#[derive(Default)]
pub(crate) struct State {
    environment: environment::Environment,
    files: files::Files,
    random: random::Additive,
    random48: random::Congruential48,
    exit_handlers: Vec<FunctionId>,
    throwing_lines: Vec<Location>,
    /// Allocated when first used.
    errno: Option<u64>,
}

pub(crate) const EXTERNALS: &[&[External]] = &[
    calendar::EXTERNALS,
    clocks::EXTERNALS,
    environment::EXTERNALS,
    files::EXTERNALS,
    heap::EXTERNALS,
    print::EXTERNALS,
    process::EXTERNALS,
    random::EXTERNALS,
    scan::EXTERNALS,
];
