//! Builds and serves the book. mdBook does the work; these tasks first get what it needs.

use crate::{cargo, tools};
use anyhow::{Context, Result};
use std::net::TcpListener;
use std::path::PathBuf;
use xshell::{Shell, cmd};

pub const TOOL: &str = "book-tools";

#[derive(clap::Args)]
pub struct Serve {
    /// The port on localhost
    #[arg(long, default_value_t = 3000)]
    port: u16,
    /// Open the book in a browser
    #[arg(long)]
    open: bool,
    /// Show a page's errors in the page, instead of failing the build
    #[arg(long)]
    draft: bool,
}

pub fn serve(shell: &Shell, Serve { port, open, draft }: &Serve) -> Result<()> {
    // mdBook would find this out only after the first build, which takes minutes.
    TcpListener::bind(("localhost", *port))
        .with_context(|| format!("cannot use port {port}: choose another with --port"))?;
    let (mdbook, port, open) = (prepare(shell)?, port.to_string(), open.then_some("--open"));
    let command = cmd!(shell, "{mdbook} serve --port {port} {open...}");
    Ok(command.envs(draft.then_some(("MDBOOK_PREPROCESSOR__COURSE__DRAFT", "true"))).quiet().run()?)
}

pub fn build(shell: &Shell) -> Result<()> {
    let mdbook = prepare(shell)?;
    Ok(cmd!(shell, "{mdbook} build").quiet().run()?)
}

/// Gets the tools, and returns mdBook's path.
pub fn prepare(shell: &Shell) -> Result<PathBuf> {
    tools::wasm_target(shell)?;
    if let Err(error) = tools::node_packages(shell) {
        eprintln!("note: {error}; the book builds without it");
    }
    tools::mdbook(shell)
}

/// Runs a command of the book's own tools.
pub fn tool(shell: &Shell, command: &[&str], arguments: &[String]) -> Result<()> {
    cargo::run(shell, TOOL, command.iter().copied().chain(arguments.iter().map(String::as_str)))
}
