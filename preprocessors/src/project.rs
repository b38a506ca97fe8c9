//! Where the book's inputs are, and the sources of facts that both editions share.

use crate::evidence::Evidence;
use crate::files;
use crate::simulator::Simulator;
use anyhow::Result;
use std::path::PathBuf;

const CACHE: &str = "target/book";

/// A checkout of the course.
pub struct Project {
    /// Holds the templates, the theme and the Cargo workspace.
    pub(crate) root: PathBuf,
    /// Holds the editions, `cuda/` and `figures/`.
    pub(crate) content: PathBuf,
    pub(crate) evidence: Evidence,
    pub(crate) simulator: Simulator,
}

impl Project {
    pub fn at(root: PathBuf) -> Self {
        Self::with_content(root.clone(), root)
    }

    /// A book in `content`, built with the templates and simulator of the checkout in `root`.
    pub fn with_content(root: PathBuf, content: PathBuf) -> Self {
        let evidence = Evidence::new(content.clone());
        let simulator = Simulator::new(root.clone(), content.join(CACHE).join("runs"));
        Self { root, content, evidence, simulator }
    }

    pub(crate) fn read(&self, path: &str) -> Result<String> {
        files::read_text(&self.content, path)
    }

    pub(crate) fn cache(&self) -> PathBuf {
        self.content.join(CACHE)
    }
}
