//! The store, over a stand-in for a browser's storage.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;

use labs_program::{Edits, Program};
use labs_store::{Change, Draft, Imported, Problem, Storage, Store, Unreadable};

const PROGRESS: &str = "kernel-slow.progress";
const DRAFT: &str = "kernel-slow.draft.playground";
const EXPORT: &str = include_str!("../../fixtures/export-v1.json");
const EXPORT_2: &str = include_str!("../../fixtures/export-v2.json");

#[derive(Default)]
struct Browser {
    items: RefCell<BTreeMap<String, String>>,
    problem: Cell<Option<Problem>>,
}

impl Browser {
    fn holding(items: &[(&str, &str)]) -> Self {
        let items = items.iter().map(|&(key, value)| (key.to_owned(), value.to_owned())).collect();
        Self { items: RefCell::new(items), problem: Cell::new(None) }
    }

    fn with_fixtures() -> Self {
        Self::holding(&[
            (PROGRESS, include_str!("../../fixtures/progress-v1.json")),
            (DRAFT, include_str!("../../fixtures/draft-v1.json")),
            ("another-site", "its own"),
            ("kernel-slow.theme", "dark"),
        ])
    }
}

impl Storage for &Browser {
    fn get(&self, key: &str) -> Result<Option<String>, Problem> {
        if self.problem.get() == Some(Problem::Blocked) {
            return Err(Problem::Blocked);
        }
        Ok(self.items.borrow().get(key).cloned())
    }

    fn set(&self, key: &str, value: &str) -> Result<(), Problem> {
        self.problem.get().map_or(Ok(()), Err)?;
        self.items.borrow_mut().insert(key.to_owned(), value.to_owned());
        Ok(())
    }

    fn remove(&self, key: &str) -> Result<(), Problem> {
        self.items.borrow_mut().remove(key);
        Ok(())
    }

    fn keys(&self) -> Vec<String> {
        self.items.borrow().keys().cloned().collect()
    }
}

fn done(page: &str) -> Change {
    Change::Done { page: page.to_owned(), done: true }
}

fn draft_of(source: &str) -> Draft {
    Draft { edits: Edits::of(&Program::new(source.to_owned())), ..Draft::default() }
}

fn source(store: &Store<&Browser>, name: &str) -> String {
    store.draft(name).unwrap().program().source
}

#[test]
fn version_1_opens() {
    let browser = Browser::with_fixtures();
    let store = Store::new(&browser);
    let record = store.record();
    assert_eq!(store.problem(), None);
    assert!(record.done.contains("lessons/01-first-kernel") && record.solved.contains("01-three-blocks"));
    assert!(record.answers["lessons/01-first-kernel#hello-lines"].correct);
    assert_eq!(record.last.as_deref(), Some("lessons/02-threads-and-indices"));
    assert_eq!(source(&store, "playground"), "// 你好\nint main() {}\n");
}

#[test]
fn a_version_1_draft_keeps_its_listings_settings() {
    let listing = Program { defines: "N=4".to_owned(), ..Program::new("original".to_owned()) };
    let browser = Browser::with_fixtures();
    let edited = Store::new(&browser).draft("playground").unwrap().edits.applied_to(&listing);
    assert_eq!((edited.defines.as_str(), edited.source.contains("你好")), ("N=4", true));
}

#[test]
fn every_version_1_draft_without_a_page_is_a_program() {
    let names =
        ["cuda/listings/a.cu", "exercise/a", "exercise/a~2", "playground", "playground~2", "shared/0f"];
    let keys = names.map(|name| format!("kernel-slow.draft.{name}"));
    let browser =
        Browser::holding(&keys.each_ref().map(|key| (key.as_str(), r#"{"version":1,"source":"x"}"#)));
    let listed: Vec<String> =
        Store::new(&browser).programs().into_iter().map(|program| program.name).collect();
    assert_eq!(listed, names[2..]);
}

#[test]
fn version_2_opens_and_is_written_as_its_fixture_is() {
    let text = include_str!("../../fixtures/draft-v2.json").trim_end();
    let browser = Browser::holding(&[(DRAFT, text)]);
    let mut store = Store::new(&browser);
    let draft = store.draft("playground").unwrap();
    let program = draft.program();
    assert_eq!(Vec::from_iter(program.file_names()), ["main.cu", "size.h"]);
    assert_eq!([program.arguments, program.defines, program.gpu], ["\"two words\"", "N=4", "h200"]);
    assert_eq!(draft.earlier[0].edits.source.as_deref(), Some("// first attempt\n"));
    store.save_draft("playground", draft);
    assert_eq!(browser.items.borrow()[DRAFT], text);
}

#[test]
fn an_export_is_written_as_its_fixture_is() {
    let browser = Browser::default();
    let mut store = Store::new(&browser);
    store.import(EXPORT_2).unwrap();
    assert_eq!(store.export(), EXPORT_2.trim_end());
}

#[test]
fn two_tabs_keep_each_others_work() {
    let browser = Browser::default();
    let (mut first, mut second) = (Store::new(&browser), Store::new(&browser));
    first.change(done("a"));
    second.change(done("b"));
    first.change(Change::Done { page: "a".to_owned(), done: false });
    second.change(done("c"));
    assert_eq!(Vec::from_iter(first.record().done), ["b", "c"]);
}

#[test]
fn refused_writes_wait_in_memory() {
    for problem in [Problem::Blocked, Problem::Full] {
        let browser = Browser::default();
        let mut store = Store::new(&browser);
        browser.problem.set(Some(problem));
        store.change(done("a"));
        store.save_draft("playground", draft_of("text"));
        assert!(store.is_unsaved("playground"));
        assert_eq!((store.problem(), store.record().done.len(), store.drafts().len()), (Some(problem), 1, 1));

        browser.problem.set(None);
        Store::new(&browser).change(done("other tab"));
        store.change(done("b"));
        store.save_draft("program/other", draft_of("more"));
        let reopened = Store::new(&browser);
        assert_eq!((store.problem(), reopened.record().done.len(), reopened.drafts().len()), (None, 3, 2));
    }
}

#[test]
fn a_draft_that_waited_keeps_what_another_tab_saved_meanwhile() {
    let at = |used, text| Draft { used, ..draft_of(text) };
    let browser = Browser::default();
    let mut store = Store::new(&browser);
    let shared = ["program/older", "program/newer", "exercise/undone"];
    shared.iter().chain(&["program/alone"]).for_each(|name| store.save_draft(name, at(1, "old")));
    browser.problem.set(Some(Problem::Full));
    shared.iter().for_each(|name| store.save_draft(name, at(2, "first tab")));
    store.save_draft("program/newer", at(4, "first tab"));
    store.save_draft("program/alone", draft_of("new"));

    browser.problem.set(None);
    shared.iter().for_each(|name| Store::new(&browser).save_draft(name, at(3, "second tab")));
    store.save_draft("exercise/undone", Draft { used: 4, ..Draft::default() });
    let reopened = Store::new(&browser);
    let texts = |name| {
        let Draft { edits, earlier, .. } = reopened.draft(name).unwrap();
        let all = std::iter::once(edits).chain(earlier.into_iter().map(|old| old.edits));
        Vec::from_iter(all.map(|edits| edits.source.unwrap_or_default()))
    };
    assert_eq!(texts("program/older"), ["second tab", "first tab"]);
    assert_eq!(texts("program/newer"), ["first tab", "second tab"]);
    assert_eq!(texts("exercise/undone"), ["", "second tab"]);
    assert_eq!(reopened.draft("program/alone"), Some(draft_of("new")));
}

#[test]
fn what_cannot_be_read_is_never_overwritten() {
    for (text, problem) in [
        ("{\"version\":1,\"do", Problem::Corrupt),
        ("", Problem::Corrupt),
        ("null", Problem::Corrupt),
        ("{\"version\":1,\"done\":7}", Problem::Corrupt),
        ("{\"version\":9,\"done\":7}", Problem::Newer),
    ] {
        let browser = Browser::holding(&[(PROGRESS, text), (DRAFT, text)]);
        let before = browser.items.borrow().clone();
        let mut store = Store::new(&browser);
        store.change(done("a"));
        store.save_draft("playground", draft_of("text"));
        store.erase_draft("playground");
        store.import(EXPORT).unwrap();
        assert_eq!(store.problem(), Some(problem));
        assert!(store.record().done.contains("a"));
        assert!(before.iter().all(|(key, text)| browser.items.borrow()[key] == *text));
        let export: serde_json::Value = serde_json::from_str(&store.export()).unwrap();
        assert_eq!(export["unreadable"], serde_json::json!(before));
    }
}

#[test]
fn import_merges_and_replaces_nothing() {
    let browser = Browser::with_fixtures();
    let mut store = Store::new(&browser);
    let copies = vec!["playground~2".to_owned()];
    assert_eq!(
        store.import(EXPORT),
        Ok(Imported { lessons: 1, answers: 1, exercises: 0, drafts: 1, copies })
    );
    assert!(store.record().answers["lessons/01-first-kernel#hello-lines"].correct);
    assert!(source(&store, "playground").contains("你好"));
    assert!(source(&store, "playground~2").contains("return 1"));
    let again = store.import(EXPORT).unwrap();
    assert_eq!((again.lessons, again.answers, again.drafts), (0, 0, 0));
}

#[test]
fn an_answer_that_clashes_is_a_program_and_an_earlier_version() {
    let name = "exercise/01-three-blocks";
    let browser = Browser::default();
    let mut store = Store::new(&browser);
    store.save_draft(name, draft_of("// here"));
    assert_eq!(store.import(EXPORT_2).unwrap().copies, [format!("{name}~2")]);
    let earlier =
        store.draft(name).unwrap().earlier.into_iter().map(|version| version.edits.program().source);
    assert_eq!(Vec::from_iter(earlier), ["// older", "// there"]);
    assert_eq!([source(&store, name), source(&store, &format!("{name}~2"))], ["// here", "// there"]);
    assert_eq!(store.import(EXPORT_2).unwrap().drafts, 0);
}

#[test]
fn a_refused_import_changes_nothing() {
    let browser = Browser::with_fixtures();
    let before = browser.items.borrow().clone();
    let mut store = Store::new(&browser);
    assert_eq!(store.import(&EXPORT.replace("\"version\":1", "\"version\":3")), Err(Unreadable::Newer(3)));
    for text in
        [&EXPORT[..200], "[]", "{\"version\":1}", &EXPORT.replace("why-is", "other"), &"[".repeat(9999)]
    {
        assert!(matches!(store.import(text), Err(Unreadable::Damaged(_))), "{text}");
    }
    assert_eq!(*browser.items.borrow(), before);
}

#[test]
fn reset_removes_only_progress_and_drafts() {
    let browser = Browser::with_fixtures();
    Store::new(&browser).reset();
    assert_eq!((&browser).keys(), ["another-site", "kernel-slow.theme"]);
}
