//! The C library, behaving as glibc does on 64-bit Linux.

mod files;
mod format;
mod heap;
mod number;
mod print;
mod process;
mod random;
mod scan;

use warpsim_ir::FunctionId;

pub(crate) use heap::HOST_MEMORY;

use crate::call::Function;

#[derive(Default)]
pub(crate) struct State {
    files: files::Files,
    random: random::Additive,
    random48: random::Congruential48,
    exit_handlers: Vec<FunctionId>,
    /// Allocated when first used.
    errno: Option<u64>,
}

pub(crate) fn function(name: &str) -> Option<Function> {
    let tables = [
        files::function,
        heap::function,
        print::function,
        process::function,
        random::function,
        scan::function,
    ];
    tables.iter().find_map(|table| table(name))
}
