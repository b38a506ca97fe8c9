//! A bug, worded in both languages.

use serde::{Deserialize, Serialize};
use warpsim_ir::Location;
use warpsim_lexer::Text;
use warpsim_machine::Thread;

/// Formats an English and a Chinese string from the same variables.
#[macro_export]
macro_rules! text {
    ($en:literal, $zh:literal $(,)?) => {
        warpsim_lexer::Text { en: format!($en), zh: format!($zh) }
    };
}

/// Declares an enum whose variants have fixed names in reports.
#[macro_export]
macro_rules! named {
    ($(#[$doc:meta])* $enum:ident { $($(#[$variant_doc:meta])* $variant:ident = $name:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
        pub enum $enum {
            $($(#[$variant_doc])* #[serde(rename = $name)] $variant,)*
        }

        impl $enum {
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }

            pub fn named(name: &str) -> Option<Self> {
                Self::ALL.iter().copied().find(|variant| variant.name() == name)
            }
        }
    };
}

named! {
    /// Each kind has a page in the book's appendix.
    Kind {
        Compile = "compile",
        Unsupported = "unsupported",
        Limit = "limit",
        OutOfBounds = "out-of-bounds",
        Misaligned = "misaligned",
        UseAfterFree = "use-after-free",
        WrongSpace = "wrong-space",
        Uninitialized = "uninitialized",
        Race = "race",
        Sync = "sync",
        Api = "api",
        Printf = "printf",
        LostOutput = "lost-output",
        Arithmetic = "arithmetic",
        Abort = "abort",
    }
}

named! {
    Severity {
        Error = "error",
        /// It works on today's cards, but nothing promises that it will.
        Warning = "warning",
    }
}

#[derive(Clone, Debug)]
pub struct Finding {
    pub kind: Kind,
    pub severity: Severity,
    /// Stable across rewordings.
    pub code: &'static str,
    pub location: Location,
    pub thread: Option<Thread>,
    pub message: Text,
    pub help: Option<Text>,
    /// Other places that take part, and how.
    pub related: Vec<(Location, Text)>,
}

impl Finding {
    pub(crate) fn new(kind: Kind, code: &'static str, location: Location, message: Text) -> Self {
        let (severity, message) = (Severity::Error, spaced(message));
        Self { kind, severity, code, location, thread: None, message, help: None, related: Vec::new() }
    }

    pub(crate) fn help(self, help: Text) -> Self {
        Self { help: Some(spaced(help)), ..self }
    }

    pub(crate) fn warning_if(self, harmless: bool) -> Self {
        Self { severity: if harmless { Severity::Warning } else { self.severity }, ..self }
    }

    pub(crate) fn by(self, thread: Option<Thread>) -> Self {
        Self { thread, ..self }
    }

    pub(crate) fn also(mut self, location: Location, role: Text) -> Self {
        if location.line != 0 {
            self.related.push((location, spaced(role)));
        }
        self
    }
}

/// Sets Chinese apart from code, Latin letters and digits with a space, wherever parts were joined.
fn spaced(Text { en, zh }: Text) -> Text {
    let is_han = |character: char| ('\u{4e00}'..='\u{9fff}').contains(&character);
    let mut out = String::new();
    let mut in_code = false;
    for character in zh.chars() {
        let meet = |han, other: char| is_han(han) && other.is_ascii_graphic();
        if !in_code && out.chars().last().is_some_and(|last| meet(last, character) || meet(character, last)) {
            out.push(' ');
        }
        in_code ^= character == '`';
        out.push(character);
    }
    Text { en, zh: out }
}

/// Orders findings: how many the machine had made, and then a count of the runtime's own.
pub(crate) type Moment = (usize, usize);

/// The runtime's own findings and notes, one for each mistake on a line.
#[derive(Default)]
pub(crate) struct Log {
    pub findings: Vec<(Moment, Finding)>,
    pub notes: Vec<Text>,
    moments: usize,
}

impl Log {
    const MOST_NOTES: usize = 12;

    pub fn moment(&mut self, machine_findings: usize) -> Moment {
        self.moments += 1;
        (machine_findings, self.moments)
    }

    pub fn add(&mut self, machine_findings: usize, finding: Finding) {
        let key = |finding: &Finding| (finding.code, finding.location.file, finding.location.line);
        if self.findings.iter().all(|(_, known)| key(known) != key(&finding)) {
            let moment = self.moment(machine_findings);
            self.findings.push((moment, finding));
        }
    }

    pub fn note(&mut self, note: Text) {
        let note = spaced(note);
        if self.notes.len() < Self::MOST_NOTES && !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }
}
