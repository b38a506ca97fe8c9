//! Drafts: the reader's edits to a listing or an exercise, and the playground's programs.
//!
//! Nothing here discards text except [`Store::erase_draft`]. What Reset replaces becomes an earlier version in the same
//! stored value, so one write either keeps both texts or changes nothing.

use std::collections::BTreeMap;

use labs_program::{Edits, Program};
use serde::{Deserialize, Serialize};

use crate::{DRAFT_PREFIX, Storage, Store};

/// The name of the playground's first program, which was its only one in version 1.
pub const FIRST_PROGRAM: &str = "playground";

/// What parts a draft's name from the number of its imported copy: `playground~2`.
const COPY_MARK: char = '~';

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Draft {
    /// What the reader calls a playground program.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub title: String,
    /// The example, file or link that a playground program began as. A listing's original is in its page.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub original: Option<Edits>,
    pub edits: Edits,
    /// Oldest first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub earlier: Vec<Version>,
    /// When the reader last chose or edited it, in milliseconds since 1970.
    #[serde(default)]
    pub used: u64,
    /// A deleted program stays until the reader erases it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub deleted: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Version {
    /// When it was replaced, in milliseconds since 1970; 0 if that is unknown.
    pub time: u64,
    pub edits: Edits,
}

pub struct NamedDraft {
    pub name: String,
    pub draft: Draft,
}

/// What became of an imported draft.
pub(crate) enum Arrival {
    AlreadyHere,
    Added,
    /// It differs from the browser's, and is now the playground program of this name.
    Copied(String),
}

impl Draft {
    /// Version 1 held only the text.
    pub(crate) fn from_source(source: String) -> Self {
        Self { edits: Edits { source: Some(source), ..Edits::default() }, ..Self::default() }
    }

    /// What a playground program began as; empty if that is unknown.
    pub fn original_program(&self) -> Program {
        self.original.as_ref().map(Edits::program).unwrap_or_default()
    }

    /// A playground program as it is now.
    pub fn program(&self) -> Program {
        self.edits.applied_to(&self.original_program())
    }

    /// Copies the present edits to the earlier versions.
    pub fn keep_version(&mut self, time: u64) {
        if !self.edits.is_empty() {
            self.earlier.retain(|version| version.edits != self.edits);
            self.earlier.push(Version { time, edits: self.edits.clone() });
        }
    }

    /// Adds the versions that this draft lacks, as its oldest. Says whether there were any.
    fn adopt(&mut self, versions: &[Version]) -> bool {
        let is_new = |version: &&Version| {
            let is_kept = self.earlier.iter().any(|kept| kept.edits == version.edits);
            !is_kept && !version.edits.is_empty() && version.edits != self.edits
        };
        let new: Vec<Version> = versions.iter().filter(is_new).cloned().collect();
        let any = !new.is_empty();
        self.earlier.splice(0..0, new);
        any
    }

    /// Becomes whichever of the two was used last, with the other's text among its earlier versions.
    fn merge(&mut self, mut other: Self) {
        if other.used > self.used {
            std::mem::swap(self, &mut other);
        }
        self.adopt(&[Version { time: other.used, edits: other.edits }]);
        self.adopt(&other.earlier);
    }

    fn holds_nothing(&self) -> bool {
        self.title.is_empty() && self.original.is_none() && self.edits.is_empty() && self.earlier.is_empty()
    }
}

/// Whether the playground lists this draft. The others belong to a listing or an exercise.
pub fn is_program(name: &str) -> bool {
    name == FIRST_PROGRAM
        || name.starts_with("program/")
        || name.starts_with("shared/")
        || name.contains(COPY_MARK)
}

impl<S: Storage> Store<S> {
    /// Whether storage has anything under this name, readable or not.
    pub fn has_draft(&self, name: &str) -> bool {
        self.unsaved_drafts.contains_key(name) || matches!(self.storage.get(&draft_key(name)), Ok(Some(_)))
    }

    pub fn draft(&self, name: &str) -> Option<Draft> {
        let stored = || self.read(&draft_key(name)).ok().flatten();
        self.unsaved_drafts.get(name).cloned().or_else(stored)
    }

    pub fn drafts(&self) -> BTreeMap<String, Draft> {
        let keys = self.storage.keys();
        let stored = keys.iter().filter_map(|key| key.strip_prefix(DRAFT_PREFIX));
        let mut drafts = BTreeMap::new();
        for name in stored.chain(self.unsaved_drafts.keys().map(String::as_str)) {
            drafts.extend(self.draft(name).map(|draft| (name.to_owned(), draft)));
        }
        drafts
    }

    /// The playground's programs, deleted ones included.
    pub fn programs(&self) -> Vec<NamedDraft> {
        let programs = self.drafts().into_iter().filter(|(name, _)| is_program(name));
        programs.map(|(name, draft)| NamedDraft { name, draft }).collect()
    }

    /// Writes this draft, and any that could not be written before.
    pub fn save_draft(&mut self, name: &str, draft: Draft) {
        self.unsaved_drafts.insert(name.to_owned(), draft);
        self.flush_drafts();
    }

    /// Whether a draft's last change is only in memory.
    pub fn is_unsaved(&self, name: &str) -> bool {
        self.unsaved_drafts.contains_key(name)
    }

    /// Whether leaving the page would lose a change to any draft.
    pub fn has_unsaved_drafts(&self) -> bool {
        !self.unsaved_drafts.is_empty()
    }

    /// Removes a draft for good, with its earlier versions.
    pub fn erase_draft(&mut self, name: &str) {
        self.stored_when_refused.remove(name);
        self.save_draft(name, Draft::default());
    }

    fn flush_drafts(&mut self) {
        self.write_problem = None;
        let (mut removals, mut writes) = (Vec::new(), Vec::new());
        for (name, mut draft) in std::mem::take(&mut self.unsaved_drafts) {
            if let Some(seen) = self.stored_when_refused.remove(&name)
                && let now = self.stored_draft(&name)
                && now != seen
            {
                // Another tab saved this draft while ours waited.
                draft.merge(now);
            }
            if draft.holds_nothing() { removals.push(name) } else { writes.push((name, draft)) }
        }
        // Removals go first, since they may make room for the rest.
        for key in removals.iter().map(|name| draft_key(name)) {
            if self.read::<Draft>(&key).is_ok() {
                self.write_problem = self.storage.remove(&key).err();
            }
        }
        for (name, draft) in writes {
            if let Err(problem) = self.write(&draft_key(&name), &draft) {
                self.write_problem = Some(problem);
                self.stored_when_refused.insert(name.clone(), self.stored_draft(&name));
                self.unsaved_drafts.insert(name, draft);
            }
        }
    }

    fn stored_draft(&self, name: &str) -> Draft {
        self.read(&draft_key(name)).ok().flatten().unwrap_or_default()
    }

    /// Adds an imported draft, and replaces nothing. One that clashes becomes the playground program `name~2`,
    /// `name~3` and so on. If it belongs to a listing or an exercise, it is also an earlier version there.
    pub(crate) fn import_draft(&mut self, name: &str, incoming: &Draft) -> Arrival {
        let mut gave_versions = false;
        if let Some(mut held) = self.draft(name).filter(|_| !is_program(name)) {
            if held.edits.is_empty() && held.earlier.iter().all(|version| version.edits != incoming.edits) {
                held.edits = incoming.edits.clone();
                gave_versions = !held.edits.is_empty();
            }
            let is_known =
                held.edits == incoming.edits || held.earlier.iter().any(|old| old.edits == incoming.edits);
            gave_versions |= held.adopt(&[Version { time: incoming.used, edits: incoming.edits.clone() }]);
            gave_versions |= held.adopt(&incoming.earlier);
            self.save_draft(name, held);
            if is_known || incoming.edits.source.is_none() {
                return if gave_versions { Arrival::Added } else { Arrival::AlreadyHere };
            }
        }
        let mut candidate = name.to_owned();
        let mut copy = 1;
        while self.has_draft(&candidate) {
            let is_same = |held: &Draft| held.original == incoming.original && held.edits == incoming.edits;
            if let Some(mut held) = self.draft(&candidate).filter(is_same) {
                gave_versions |= held.adopt(&incoming.earlier);
                self.save_draft(&candidate, held);
                return if gave_versions { Arrival::Added } else { Arrival::AlreadyHere };
            }
            copy += 1;
            candidate = format!("{name}{COPY_MARK}{copy}");
        }
        if copy == 1 {
            self.save_draft(name, incoming.clone());
            return Arrival::Added;
        }
        // The playground goes on opening the program that this browser last used.
        self.save_draft(&candidate, Draft { used: 0, ..incoming.clone() });
        Arrival::Copied(candidate)
    }
}

fn draft_key(name: &str) -> String {
    format!("{DRAFT_PREFIX}{name}")
}
