//! The `warpsim` command.

mod allocator;

use std::process::ExitCode;

#[global_allocator]
static ALLOCATOR: allocator::BySize = allocator::BySize;

fn main() -> ExitCode {
    ExitCode::from(warpsim::command::main(std::env::args_os()))
}
