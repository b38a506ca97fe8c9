//! Reading and writing files, with errors that name them.

use anyhow::{Context, Result};
use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::path::Path;

/// Files' contents by relative path, with `/` between folders on every system.
pub(crate) type Tree = BTreeMap<String, Vec<u8>>;

/// Reads text, without a byte order mark and with `\n` line ends.
pub(crate) fn read_text(root: &Path, path: &str) -> Result<String> {
    let text = fs::read_to_string(root.join(path)).with_context(|| format!("cannot read {path}"))?;
    Ok(text.trim_start_matches('\u{feff}').replace("\r\n", "\n"))
}

pub(crate) fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).with_context(|| format!("cannot read {}", path.display()))
}

/// The relative paths of the files under a folder, sorted, without editors' hidden files.
pub(crate) fn list(folder: &Path) -> Result<Vec<String>> {
    let mut paths = Vec::new();
    for entry in fs::read_dir(folder).with_context(|| format!("cannot list {}", folder.display()))? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().into_owned();
        if name.starts_with('.') {
            continue;
        }
        if entry.path().is_dir() {
            paths.extend(list(&entry.path())?.into_iter().map(|path| format!("{name}/{path}")));
        } else {
            paths.push(name);
        }
    }
    paths.sort();
    Ok(paths)
}

pub(crate) fn read_tree(folder: &Path) -> Result<Tree> {
    list(folder)?.into_iter().map(|path| read(&folder.join(&path)).map(|bytes| (path, bytes))).collect()
}

pub(crate) fn write(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    let write = || fs::create_dir_all(parent(path)).and_then(|()| fs::write(path, contents));
    write().with_context(|| format!("cannot write {}", path.display()))
}

/// Writes a cache entry in one step, so that an interrupted or concurrent build never reads half of it.
pub(crate) fn write_whole(path: &Path, contents: &[u8]) -> Result<()> {
    let write = || {
        fs::create_dir_all(parent(path))?;
        let mut file = tempfile::NamedTempFile::new_in(parent(path))?;
        file.write_all(contents)?;
        match file.persist(path) {
            // Windows replaces no file that is being read. Its name is its content's hash, so that one will do.
            Err(refused) if !path.exists() => Err(refused.error),
            _ => Ok(()),
        }
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}

fn parent(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}

/// Resolves `target` against the folder of the file `from`. `None` if it climbs out of their root.
pub(crate) fn resolve(from: &str, target: &str) -> Option<String> {
    let mut parts: Vec<&str> = from.split('/').collect();
    parts.pop();
    for part in target.split('/') {
        match part {
            "." => {}
            ".." => drop(parts.pop()?),
            _ => parts.push(part),
        }
    }
    Some(parts.join("/"))
}

/// A relative path as pages are named: with `/` between folders, and no `./` before it.
pub(crate) fn portable(path: impl AsRef<Path>) -> String {
    path.as_ref().to_string_lossy().replace('\\', "/").trim_start_matches("./").to_owned()
}

/// The relative way from a page back to its edition's root.
pub(crate) fn path_to_root(page: &str) -> String {
    "../".repeat(page.matches('/').count())
}

pub(crate) fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}
