//! The checks of the CUDA code that need no GPU.

use crate::{book, cargo, tools};
use anyhow::Result;
use std::env;
use std::path::PathBuf;
use xshell::Shell;

pub const TOOL: &str = "sample-tools";

pub fn verify(shell: &Shell, sample: Option<&str>) -> Result<()> {
    cargo::run(shell, TOOL, ["verify", "--"].into_iter().chain(sample))?;
    if sample.is_none() { cargo::run(shell, book::TOOL, ["verify"]) } else { Ok(()) }
}

/// Compiles every sample with the machine's nvcc, or else with one that it installs in the checkout.
pub fn compile(shell: &Shell) -> Result<()> {
    let mut folders = search_path();
    if nvcc_on_path().is_none() {
        if !cfg!(target_os = "linux") {
            eprintln!("Skipped: to compile the samples too, install the CUDA Toolkit (Linux or Windows).");
            return Ok(());
        }
        folders.insert(0, tools::nvcc_folder(shell)?);
    }
    let _path = shell.push_env("PATH", env::join_paths(folders)?);
    cargo::run(shell, TOOL, ["compile"])
}

pub fn nvcc_on_path() -> Option<PathBuf> {
    let file = format!("nvcc{}", env::consts::EXE_SUFFIX);
    search_path().into_iter().map(|folder| folder.join(&file)).find(|path| path.is_file())
}

fn search_path() -> Vec<PathBuf> {
    env::split_paths(&env::var_os("PATH").unwrap_or_default()).collect()
}
