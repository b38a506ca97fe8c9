//! The service worker that saves the course for reading offline.

use super::assets::Assets;
use crate::Project;
use crate::digest::digest;
use crate::files::{self, Tree};
use anyhow::Result;
use serde_json::json;

/// The worker names every file and their joint hash, so it changes with each release and browsers replace it.
pub(super) fn add_worker(project: &Project, assets: &Assets, site: &mut Tree) -> Result<()> {
    let asset_paths = assets.files.keys().map(|path| format!("{}{path}", assets.folder));
    let paths = site.keys().cloned().chain(asset_paths);
    let release = json!({
        "version": digest(site.values()),
        "assets": assets.folder,
        "files": paths.collect::<Vec<_>>(),
    });
    let worker = files::read_text(&project.root, "theme/offline/worker.js")?;
    site.insert("offline-worker.js".to_owned(), format!("const RELEASE = {release};\n{worker}").into_bytes());
    Ok(())
}
