//! Explains a name that nothing declares: a typo, a missing header, or something warpsim lacks.

use warpsim_lexer::{Diagnostic, Span};

use super::{Checker, ScopeId, ScopeKind};
use crate::intern::Name;
use crate::types::{ClassId, Kind};
use crate::{headers, problems};

/// Rows of `name-or-prefix*`, then the feature in English and in Chinese.
const UNSUPPORTED: &str = include_str!("../unsupported.txt");

/// Names that a real build declares and warpsim does not: rows of a scope, then names in it.
const MISSING_NAMES: &str = include_str!("../missing_names.txt");

/// Namespaces that lack so many real names that one close to a known name need not be a typo.
const PARTIAL_LIBRARIES: [&str; 5] = ["torch", "at", "c10", "cub", "thrust"];

const RESERVED: &str = "threadIdx blockIdx blockDim gridDim __global__ __device__ __host__ __shared__ __constant__ \
    float double unsigned return const struct void";

pub fn unsupported(name: &str, span: Span) -> Option<Box<Diagnostic>> {
    UNSUPPORTED.lines().find_map(|row| {
        let [pattern, english, chinese] = row.split('\t').collect::<Vec<_>>()[..] else { return None };
        let matches = pattern.strip_suffix('*').map_or(pattern == name, |prefix| name.starts_with(prefix));
        matches.then(|| problems::missing_feature(span, name, english, chinese))
    })
}

fn is_missing(scope: &str, name: &str) -> bool {
    let mut rows = MISSING_NAMES.lines().filter_map(|row| row.split_once("::\t"));
    rows.any(|(owner, names)| owner == scope && names.split(' ').any(|known| known == name))
}

fn closest(name: &str, known: impl Iterator<Item = Name>) -> Option<Name> {
    let simplified = |name: &str| name.trim_matches('_').to_ascii_lowercase();
    let (wanted, allowed) = (simplified(name), (name.len() / 4).min(2));
    known
        .filter(|known| *known != name && known.len().abs_diff(name.len()) <= 4 && !known.starts_with('<'))
        .map(|known| (strsim::osa_distance(&wanted, &simplified(known)), known))
        .filter(|&(distance, _)| distance <= allowed)
        .min()
        .map(|(_, known)| known)
}

impl Checker<'_> {
    fn names_in(&self, scope: ScopeId) -> impl Iterator<Item = Name> {
        let scopes = self.scopes[scope.0].imports.iter().copied().chain([scope]);
        scopes.flat_map(|scope| self.scopes[scope.0].names.keys().copied())
    }

    fn is_in_partial_library(&self, scope: ScopeId) -> bool {
        self.outwards(scope).any(|outer| {
            matches!(self.scopes[outer.0].kind, ScopeKind::Namespace(name) if PARTIAL_LIBRARIES.contains(&name))
        })
    }

    pub(super) fn undeclared(&self, scope: Option<ScopeId>, name: Name, span: Span) -> Box<Diagnostic> {
        // Failures inside headers are mostly SFINAE, and nobody reads them.
        if self.is_bundled(span) {
            return problems::undeclared(span, name);
        }
        if let Some(error) = self.left_out(name) {
            return error;
        }
        let owner = match scope.map(|scope| self.scopes[scope.0].kind) {
            Some(ScopeKind::Class(class)) => return self.no_member(class, name, span),
            Some(ScopeKind::Namespace(owner)) if !owner.is_empty() => Some(owner),
            _ => None,
        };
        let full = owner.map_or(name.to_owned(), |owner| format!("{owner}::{name}"));
        let standard = self.standard_namespace();
        let uses_std = self
            .outwards(self.context.scope)
            .any(|scope| standard.is_some_and(|std| self.scopes[scope.0].imports.contains(&std)));
        // `cuda::std` is libcu++, though its own name is `std`.
        let outer =
            scope.and_then(|scope| self.scopes[scope.0].parent).map(|outer| self.scopes[outer.0].kind);
        let full = if outer == Some(ScopeKind::Namespace("cuda")) { format!("cuda::{full}") } else { full };
        if let Some(problem) = unsupported(&full, span)
            .or_else(|| unsupported(&format!("std::{name}"), span).filter(|_| uses_std))
        {
            let suggestion = scope.filter(|&scope| self.is_in_partial_library(scope));
            let suggestion = suggestion.and_then(|scope| closest(name, self.names_in(scope)));
            return suggestion.map_or(problem, |known| problems::missing_or_misspelt(span, full, known));
        }
        let header = headers::declaring(name);
        if header.is_some()
            && scope.is_none()
            && standard.is_some_and(|standard| self.find_in(standard, name).is_some())
        {
            return problems::missing_std(span, name);
        }
        if let Some(header) = header.filter(|header| owner.is_some() || uses_std || *header != name) {
            return problems::missing_header(span, full, header);
        }
        let is_unqualified_std = scope.is_none() && uses_std && is_missing("std", name);
        // The list of missing names is C++17's.
        let is_later_std = scope.is_some() && scope == standard && self.program.flags.standard > 17;
        if is_unqualified_std || is_later_std || is_missing(owner.unwrap_or_default(), name) {
            return problems::missing_library_name(span, full);
        }
        let suggestion = match scope {
            Some(scope) => closest(name, self.names_in(scope)),
            None => closest(
                name,
                self.outwards(self.context.scope)
                    .flat_map(|scope| self.names_in(scope))
                    .chain(RESERVED.split_whitespace()),
            ),
        };
        if let Some(error) = self.blame_absent_header(&full, suggestion.is_some(), span) {
            return error;
        }
        match suggestion {
            Some(suggestion) => problems::misspelt(span, full, suggestion),
            None => problems::undeclared(span, full),
        }
    }

    pub(super) fn no_member(&self, class: ClassId, name: Name, span: Span) -> Box<Diagnostic> {
        let (info, shown) = (&self.classes[class.0], self.show(Kind::Class(class).into()));
        // The bundled C++ library has only the everyday members, so the program may well be right.
        let is_library =
            self.is_bundled(info.span) && self.enclosing_namespace(info.scope) != ScopeId::GLOBAL;
        if self.is_bundled(info.span) && is_missing(info.name, name) {
            return problems::missing_library_member(span, shown, name);
        }
        match closest(name, self.names_in(info.scope).filter(|known| !info.hides(known))) {
            Some(suggestion) if is_library && self.is_in_partial_library(info.scope) => {
                problems::missing_or_misspelt(span, format!("{shown}::{name}"), suggestion)
            }
            Some(suggestion) => problems::misspelt_member(span, shown, name, suggestion),
            None if is_library => problems::missing_library_member(span, shown, name),
            None => problems::no_member(span, shown, name),
        }
    }
}
