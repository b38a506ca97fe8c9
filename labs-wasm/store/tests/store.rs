//! The store, over a stand-in for a browser's storage.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;

use labs_store::{Change, Imported, Problem, Storage, Store, Unreadable};

const PROGRESS: &str = "kernel-slow.progress";
const DRAFT: &str = "kernel-slow.draft.playground";
const EXPORT: &str = include_str!("../../fixtures/export-v1.json");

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

#[test]
fn version_1_opens() {
    let browser = Browser::with_fixtures();
    let store = Store::new(&browser);
    let record = store.record();
    assert_eq!(store.problem(), None);
    assert!(record.done.contains("lessons/01-first-kernel") && record.solved.contains("01-three-blocks"));
    assert!(record.answers["lessons/01-first-kernel#hello-lines"].correct);
    assert_eq!(record.last.as_deref(), Some("lessons/02-threads-and-indices"));
    assert_eq!(store.draft("playground").as_deref(), Some("// 你好\nint main() {}\n"));
}

#[test]
fn an_export_is_written_as_its_fixture_is() {
    let browser = Browser::default();
    let mut store = Store::new(&browser);
    store.import(EXPORT).unwrap();
    assert_eq!(store.export(), EXPORT.trim_end());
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
        assert!(!store.save_draft("playground", "text"));
        assert_eq!((store.problem(), store.record().done.len(), store.drafts().len()), (Some(problem), 1, 1));

        browser.problem.set(None);
        Store::new(&browser).change(done("other tab"));
        store.change(done("b"));
        let reopened = Store::new(&browser);
        assert_eq!((store.problem(), reopened.record().done.len(), reopened.drafts().len()), (None, 3, 1));
    }
}

#[test]
fn what_cannot_be_read_is_never_overwritten() {
    for (text, problem) in [
        ("{\"version\":1,\"do", Problem::Corrupt),
        ("", Problem::Corrupt),
        ("null", Problem::Corrupt),
        ("{\"version\":1,\"done\":7}", Problem::Corrupt),
        ("{\"version\":2,\"done\":7}", Problem::Newer),
    ] {
        let browser = Browser::holding(&[(PROGRESS, text), (DRAFT, text)]);
        let before = browser.items.borrow().clone();
        let mut store = Store::new(&browser);
        store.change(done("a"));
        store.save_draft("playground", "text");
        store.remove_draft("playground");
        store.import(EXPORT).unwrap();
        assert_eq!(store.problem(), Some(problem));
        assert!(store.record().done.contains("a"));
        assert_eq!(*browser.items.borrow(), before);
        let export: serde_json::Value = serde_json::from_str(&store.export()).unwrap();
        assert_eq!(export["unreadable"], serde_json::json!(before));
    }
}

#[test]
fn import_merges_and_replaces_nothing() {
    let browser = Browser::with_fixtures();
    let mut store = Store::new(&browser);
    assert_eq!(store.import(EXPORT), Ok(Imported { lessons: 1, answers: 1, exercises: 0, drafts: 1 }));
    assert!(store.record().answers["lessons/01-first-kernel#hello-lines"].correct);
    assert!(store.draft("playground").unwrap().contains("你好"));
    assert!(store.draft("playground~2").unwrap().contains("return 1"));
    assert_eq!(store.import(EXPORT), Ok(Imported { lessons: 0, answers: 0, exercises: 0, drafts: 0 }));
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
