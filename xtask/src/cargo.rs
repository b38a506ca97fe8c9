//! Runs the workspace's other binaries.

use anyhow::Result;
use std::ffi::OsStr;
use std::fmt;
use std::process::{Command, ExitStatus};
use xshell::{Shell, cmd};

/// Builds and runs a binary of this workspace.
///
/// Naming the binary and not its package keeps features the same for all, so each crate compiles once.
pub fn run(shell: &Shell, binary: &str, arguments: impl IntoIterator<Item: AsRef<OsStr>>) -> Result<()> {
    let command = cmd!(shell, "cargo run --quiet --release --bin {binary} -- {arguments...}");
    let status = Command::from(command).status()?;
    if status.success() { Ok(()) } else { Err(Failed(status).into()) }
}

/// A binary failed and has said why, so a task need only pass its status on.
#[derive(Debug)]
pub struct Failed(pub ExitStatus);

impl fmt::Display for Failed {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

impl std::error::Error for Failed {}
