//! Styles, scripts, fonts, the editor and the WASM, in one folder named by their content.
//!
//! They refer to each other by relative path, so a page can never load parts of two releases.

use super::{Settings, wasm};
use crate::Project;
use crate::digest::digest;
use crate::files::{self, Tree};
use anyhow::{Context, Result, ensure};
use std::path::Path;
use std::process::Command;

const BUNDLER: &str = "theme/tools/bundle-editor.js";

pub(super) struct Assets {
    /// The folder's path in the site, ending in `/`.
    pub folder: String,
    pub files: Tree,
    pub has_editor: bool,
}

impl Assets {
    pub fn build(project: &Project, settings: &Settings) -> Result<Self> {
        let theme = project.root.join("theme");
        let scripts = files::read_tree(&theme.join("scripts"))?;
        let mut assets: Tree =
            scripts.into_iter().map(|(path, bytes)| (format!("scripts/{path}"), bytes)).collect();
        let mut styles: Vec<u8> = files::read_tree(&theme.join("styles"))?.into_values().flatten().collect();
        let has_editor = has_node_packages(project);
        if has_editor {
            assets.insert("editor.js".to_owned(), editor(project, &assets)?);
            styles.extend(files::read(&theme.join("fonts.css"))?);
            for font in &settings.fonts {
                assets.insert(
                    format!("fonts/{font}"),
                    files::read(&project.root.join("node_modules/@fontsource").join(font))?,
                );
            }
        } else {
            eprintln!(
                "note: without Node's packages (`npm ci`), the site has a plain text area for an editor, and the system's fonts"
            );
        }
        assets.insert("site.css".to_owned(), styles);
        assets.insert("icon.svg".to_owned(), files::read(&theme.join("icon.svg"))?);
        assets.extend(wasm::build(project, &settings.wasm)?);
        Ok(Self {
            folder: format!(
                "assets/{}/",
                digest(assets.iter().flat_map(|(path, bytes)| [path.as_bytes(), bytes]))
            ),
            files: assets,
            has_editor,
        })
    }

    pub fn write(&self, output: &Path) -> Result<()> {
        self.files
            .iter()
            .try_for_each(|(path, bytes)| files::write(&output.join(&self.folder).join(path), bytes))
    }
}

fn has_node_packages(project: &Project) -> bool {
    project.root.join("node_modules/esbuild").is_dir()
}

/// Bundles CodeMirror, or takes the bundle from the cache.
fn editor(project: &Project, scripts: &Tree) -> Result<Vec<u8>> {
    let sources = files::read_tree(&project.root.join("theme/editor"))?;
    let tools =
        [files::read(&project.root.join("package-lock.json"))?, files::read(&project.root.join(BUNDLER))?];
    let entry = project
        .cache()
        .join(format!("editor/{}.js", digest(sources.values().chain(scripts.values()).chain(&tools))));
    if !entry.exists() {
        let output = Command::new("node").arg(BUNDLER).current_dir(&project.root).output();
        let output = output.context(
            "cannot run node: install Node.js, or delete node_modules to build without the editor",
        )?;
        ensure!(
            output.status.success(),
            "cannot bundle the editor (try `npm ci`): {}",
            String::from_utf8_lossy(&output.stderr)
        );
        files::write_whole(&entry, &output.stdout)?;
    }
    files::read(&entry)
}
