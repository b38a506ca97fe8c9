//! The reader's progress and drafts, over any key-value storage.
//!
//! Every change is applied to what storage holds at that moment, so two tabs keep each other's
//! work. A change that cannot be written waits in memory and goes with the next one that can.
//! What cannot be read is never overwritten.

mod formats;
mod local;

use std::collections::BTreeMap;

pub use formats::{Answer, Record, Unreadable};
use formats::{Draft, EXPORT_FORMAT, Export, decode, encode};
pub use local::LocalStorage;
use serde::Serialize;
use serde::de::DeserializeOwned;

/// Keys start with the course's name, since other sites may share the origin.
const PROGRESS_KEY: &str = "kernel-slow.progress";
const DRAFT_PREFIX: &str = "kernel-slow.draft.";

/// Why changes are only in memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Problem {
    Blocked,
    Full,
    Corrupt,
    Newer,
}

pub trait Storage {
    fn get(&self, key: &str) -> Result<Option<String>, Problem>;
    fn set(&self, key: &str, value: &str) -> Result<(), Problem>;
    fn remove(&self, key: &str) -> Result<(), Problem>;
    fn keys(&self) -> Vec<String>;
}

pub enum Change {
    Done { page: String, done: bool },
    Answer { quiz: String, answer: Answer },
    Solve { exercise: String },
    Visit { page: String },
    Merge(Record),
}

impl Change {
    fn apply(&self, record: &mut Record) {
        match self {
            Self::Done { page, done: true } => _ = record.done.insert(page.clone()),
            Self::Done { page, done: false } => _ = record.done.remove(page),
            Self::Answer { quiz, answer } => _ = record.answers.insert(quiz.clone(), answer.clone()),
            Self::Solve { exercise } => _ = record.solved.insert(exercise.clone()),
            Self::Visit { page } => record.last = Some(page.clone()),
            Self::Merge(other) => record.merge(other),
        }
    }
}

/// What an import added.
#[derive(Debug, PartialEq, Eq)]
pub struct Imported {
    pub lessons: usize,
    pub answers: usize,
    pub exercises: usize,
    pub drafts: usize,
}

pub struct Store<S> {
    storage: S,
    unsaved_changes: Vec<Change>,
    unsaved_drafts: BTreeMap<String, String>,
    write_problem: Option<Problem>,
}

impl<S: Storage> Store<S> {
    pub fn new(storage: S) -> Self {
        Self { storage, unsaved_changes: Vec::new(), unsaved_drafts: BTreeMap::new(), write_problem: None }
    }

    pub fn record(&self) -> Record {
        let mut record = self.read(PROGRESS_KEY).ok().flatten().unwrap_or_default();
        self.unsaved_changes.iter().for_each(|change| change.apply(&mut record));
        record
    }

    pub fn problem(&self) -> Option<Problem> {
        self.read::<Record>(PROGRESS_KEY).err().or(self.write_problem)
    }

    pub fn change(&mut self, change: Change) {
        self.unsaved_changes.push(change);
        self.flush();
    }

    pub fn draft(&self, name: &str) -> Option<String> {
        let stored = || Some(self.read::<Draft>(&draft_key(name)).ok()??.source);
        self.unsaved_drafts.get(name).cloned().or_else(stored)
    }

    pub fn drafts(&self) -> BTreeMap<String, String> {
        let keys = self.storage.keys();
        let stored = keys.iter().filter_map(|key| key.strip_prefix(DRAFT_PREFIX));
        let mut drafts = BTreeMap::new();
        for name in stored.chain(self.unsaved_drafts.keys().map(String::as_str)) {
            drafts.extend(self.draft(name).map(|source| (name.to_owned(), source)));
        }
        drafts
    }

    /// Says whether the draft reached storage.
    pub fn save_draft(&mut self, name: &str, source: &str) -> bool {
        self.unsaved_drafts.insert(name.to_owned(), source.to_owned());
        self.flush();
        !self.unsaved_drafts.contains_key(name)
    }

    pub fn remove_draft(&mut self, name: &str) {
        self.unsaved_drafts.remove(name);
        let key = draft_key(name);
        let removed = self.read::<Draft>(&key).and_then(|_| self.storage.remove(&key));
        self.flush();
        self.write_problem = self.write_problem.or(removed.err());
    }

    pub fn export(&self) -> String {
        let mut unreadable = BTreeMap::new();
        for key in self.storage.keys() {
            let is_unreadable = (key == PROGRESS_KEY && self.read::<Record>(&key).is_err())
                || (key.starts_with(DRAFT_PREFIX) && self.read::<Draft>(&key).is_err());
            if is_unreadable && let Ok(Some(text)) = self.storage.get(&key) {
                unreadable.insert(key, text);
            }
        }
        encode(&Export {
            format: EXPORT_FORMAT.to_owned(),
            progress: self.record(),
            drafts: self.drafts(),
            unreadable,
        })
    }

    /// Merges an export. Nothing that is here is replaced, and a refused file changes nothing.
    pub fn import(&mut self, text: &str) -> Result<Imported, Unreadable> {
        let export: Export = decode(text.trim_start_matches('\u{feff}'))?;
        if export.format != EXPORT_FORMAT {
            return Err(Unreadable::Damaged(format!("format is not `{EXPORT_FORMAT}`")));
        }
        let before = self.record();
        self.change(Change::Merge(export.progress));
        let after = self.record();
        Ok(Imported {
            lessons: after.done.len().saturating_sub(before.done.len()),
            answers: after.answers.len().saturating_sub(before.answers.len()),
            exercises: after.solved.len().saturating_sub(before.solved.len()),
            drafts: export.drafts.iter().filter(|(name, source)| self.import_draft(name, source)).count(),
        })
    }

    /// Removes the progress and the drafts, unreadable ones included.
    pub fn reset(&mut self) {
        self.unsaved_changes.clear();
        self.unsaved_drafts.clear();
        let keys = self.storage.keys();
        let mut ours = keys.iter().filter(|key| *key == PROGRESS_KEY || key.starts_with(DRAFT_PREFIX));
        self.write_problem = ours.try_for_each(|key| self.storage.remove(key)).err();
    }

    /// Keeps a draft that clashes as `name~2`, `name~3` and so on. Says whether it was new.
    fn import_draft(&mut self, name: &str, source: &str) -> bool {
        let mut candidate = name.to_owned();
        for copy in 2.. {
            match self.draft(&candidate) {
                Some(held) if held == source => return false,
                Some(_) => candidate = format!("{name}~{copy}"),
                None => break,
            }
        }
        self.save_draft(&candidate, source);
        true
    }

    fn read<T: DeserializeOwned>(&self, key: &str) -> Result<Option<T>, Problem> {
        self.storage.get(key)?.map(|text| decode(&text)).transpose().map_err(|unreadable| match unreadable {
            Unreadable::Damaged(_) => Problem::Corrupt,
            Unreadable::Newer(_) => Problem::Newer,
        })
    }

    fn write<T: Serialize + DeserializeOwned>(&self, key: &str, value: &T) -> Result<(), Problem> {
        self.read::<T>(key)?;
        self.storage.set(key, &encode(value))
    }

    fn flush(&mut self) {
        self.write_problem = None;
        if !self.unsaved_changes.is_empty() {
            match self.write(PROGRESS_KEY, &self.record()) {
                Ok(()) => self.unsaved_changes.clear(),
                Err(problem) => self.write_problem = Some(problem),
            }
        }
        for (name, source) in std::mem::take(&mut self.unsaved_drafts) {
            let draft = Draft { source };
            if let Err(problem) = self.write(&draft_key(&name), &draft) {
                self.write_problem = Some(problem);
                self.unsaved_drafts.insert(name, draft.source);
            }
        }
    }
}

fn draft_key(name: &str) -> String {
    format!("{DRAFT_PREFIX}{name}")
}
