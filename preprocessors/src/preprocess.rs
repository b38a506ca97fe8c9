//! The mdBook preprocessor.

use crate::problem::refuse;
use crate::{Edition, Expanded, Language, Project, files};
use anyhow::{Context, Result, ensure};
use mdbook_preprocessor::book::Book;
use semver::{Version, VersionReq};
use serde::Deserialize;
use std::fs;

/// Takes the JSON that mdBook gives a preprocessor, and returns the JSON that it wants back.
pub fn run(input: &str) -> Result<String> {
    check_version(input)?;
    let (context, mut book) = mdbook_preprocessor::parse_input(input.as_bytes())?;
    let project = Project::at(context.root);
    let english = Edition::read(&project, Language::English)?;
    // The Chinese pages are checked now, before mdBook wipes the site that an author is looking at.
    let ((pages, mut problems), chinese) = std::thread::scope(|scope| {
        let chinese = scope
            .spawn(|| Edition::read(&project, Language::Chinese).map(|edition| edition.expand(&project).1));
        (english.expand(&project), chinese.join().expect("expanding does not panic"))
    });
    problems.extend(chinese?);
    if context.config.get("preprocessor.course.draft")? == Some(true) {
        problems.drain(..).for_each(|problem| eprintln!("{problem}"));
    }
    refuse(problems)?;
    fill_chapters(&mut book, &english, pages);
    leave_backend(&project)?;
    Ok(serde_json::to_string(&book)?)
}

/// Reads the version alone, because another version's book would fail to parse with no word of why.
fn check_version(input: &str) -> Result<()> {
    #[derive(Deserialize)]
    struct Head {
        mdbook_version: String,
    }
    let (head, _): (Head, serde::de::IgnoredAny) =
        serde_json::from_str(input).context("this is not mdBook's input")?;
    let (found, built_for) =
        (Version::parse(&head.mdbook_version)?, Version::parse(mdbook_preprocessor::MDBOOK_VERSION)?);
    let wanted = VersionReq::parse(&format!("~{}.{}", built_for.major, built_for.minor))?;
    ensure!(
        wanted.matches(&found),
        "the book needs mdBook {built_for}, not {found}: `cargo xtask serve` installs it"
    );
    Ok(())
}

fn fill_chapters(book: &mut Book, edition: &Edition, mut pages: Vec<Expanded>) {
    book.for_each_chapter_mut(|chapter| {
        let path = chapter.source_path.as_ref().map(files::portable);
        if let Some(position) = path.and_then(|path| edition.position(&path)) {
            chapter.content = std::mem::take(&mut pages[position].markdown);
        }
    });
}

/// Copies this executable to where `book.toml` names the site backend.
///
/// mdBook runs a backend in the output folder, which `mdbook build -d` may put where `cargo run` finds no workspace.
fn leave_backend(project: &Project) -> Result<()> {
    let this = std::env::current_exe()?;
    let copy = project.cache().join(format!("book-tools{}", std::env::consts::EXE_SUFFIX));
    let stamp = project.cache().join("book-tools.stamp");
    let built = format!("{} {:?}", this.display(), fs::metadata(&this)?.modified()?);
    if !copy.exists() || fs::read_to_string(&stamp).ok().as_ref() != Some(&built) {
        fs::create_dir_all(project.cache())?;
        // macOS kills an executable that was overwritten in place after it had run.
        if copy.exists() {
            fs::remove_file(&copy).with_context(|| format!("cannot replace {}", copy.display()))?;
        }
        fs::copy(&this, &copy).with_context(|| format!("cannot write {}", copy.display()))?;
        fs::write(stamp, built)?;
    }
    Ok(())
}
