//! Which of a class's special members are deleted or trivial, by the standard's rules. The type traits and
//! substitution ask. Whether a member needs any code is a separate matter, which `NonTrivial` records.

use super::{Callable, Checker, Field, Function, Member, Source, Special, SpecialFacts};
use crate::syntax::{Access, CONSTRUCTOR};
use crate::tree::FunctionId;
use crate::types::{ClassId, Kind};

impl Special {
    pub const ALL: [Self; 6] = [
        Self::DefaultConstructor,
        Self::Destructor,
        Self::CopyConstructor,
        Self::CopyAssignment,
        Self::MoveConstructor,
        Self::MoveAssignment,
    ];

    fn is_assignment(self) -> bool {
        matches!(self, Self::CopyAssignment | Self::MoveAssignment)
    }

    /// What stands in for a move that a class does not have.
    fn as_copy(self) -> Self {
        match self {
            Self::MoveConstructor => Self::CopyConstructor,
            Self::MoveAssignment => Self::CopyAssignment,
            other => other,
        }
    }
}

fn has_default(field: &Field) -> bool {
    field.syntax.is_some_and(|written| written.initializer.is_some())
}

impl Checker<'_> {
    pub(super) fn special_member(&self, id: ClassId, kind: Special) -> Option<FunctionId> {
        let class = &self.classes[id.0];
        if kind == Special::Destructor {
            return class.destructor;
        }
        let name = if kind.is_assignment() { "operator=" } else { CONSTRUCTOR };
        let mut functions = self.overloads_in(class.scope, name).into_iter().filter_map(Callable::function);
        functions.find(|&function| self.special_kind(function) == Some(kind))
    }

    pub(super) fn facts(&self, class: ClassId, kind: Special) -> SpecialFacts {
        self.classes[class.0].special_facts[kind as usize]
    }

    /// Runs once the implicit members are declared. Copies come before the moves that fall back on them.
    pub(super) fn settle_special_facts(&mut self, id: ClassId) {
        let parts = self.subobjects(id);
        for kind in Special::ALL {
            let class = &self.classes[id.0];
            let member = self.special_member(id, kind);
            let mut facts = match member.map(|function| self.functions[function.0].source) {
                Some(Source::Implicit(_)) => self.facts_from_parts(id, &parts, kind),
                Some(Source::Deleted) => {
                    SpecialFacts { is_deleted: true, is_trivial: true, is_private: false }
                }
                None if kind != kind.as_copy() => self.facts(id, kind.as_copy()),
                // A constructor template may still take no arguments.
                None => SpecialFacts {
                    is_deleted: class.constructors.iter().all(|known| known.function().is_some()),
                    ..SpecialFacts::default()
                },
                Some(_) => SpecialFacts::default(),
            };
            let access =
                member.and_then(|own| class.restricted.get(&Member::Function(Callable::Function(own))));
            facts.is_private |= access == Some(&Access::Private) && class.friends.is_empty();
            self.classes[id.0].special_facts[kind as usize] = facts;
        }
    }

    fn facts_from_parts(&self, id: ClassId, parts: &[Field], kind: Special) -> SpecialFacts {
        let class = &self.classes[id.0];
        let is_default = kind == Special::DefaultConstructor;
        let has_defaults = is_default && parts.iter().any(has_default);
        let is_stateless = self.program.flags.standard > 17 && parts.is_empty() && !class.has_default_capture;
        let mut is_deleted = class.is_closure && (is_default || kind.is_assignment()) && !is_stateless;
        let mut is_trivial = !has_defaults
            && match (kind, class.destructor) {
                (Special::Destructor, Some(own)) => self.functions[own.0].virtual_slot.is_none(),
                _ => class.virtuals.is_empty(),
            };
        for part in parts {
            let (inner, is_const) = (part.ty.innermost().class(), part.ty.qualifiers.is_const);
            is_deleted |= match kind {
                Special::DefaultConstructor => {
                    (part.ty.is_reference() || (is_const && inner.is_none()))
                        && !has_default(part)
                        && !class.is_union
                }
                Special::CopyConstructor => matches!(part.ty.kind, Kind::RvalueReference(_)),
                _ => kind.is_assignment() && (part.ty.is_reference() || is_const),
            };
            let Some(inner) = inner else { continue };
            let lacks = |kind| self.facts(inner, kind).is_deleted || self.facts(inner, kind).is_private;
            let is_plain = self.facts(inner, kind).is_trivial;
            is_trivial &= is_plain;
            is_deleted |= (lacks(kind) && !(is_default && has_default(part)))
                || (!kind.is_assignment() && lacks(Special::Destructor))
                || (class.is_union && !is_plain && !has_defaults);
        }
        SpecialFacts { is_deleted, is_trivial, is_private: false }
    }

    /// Whether a function is a special member that does no more than copy bytes.
    pub(super) fn is_trivial_member(&self, id: FunctionId) -> bool {
        match (self.functions[id.0].source, self.functions[id.0].class) {
            (Source::Implicit(kind), Some(class)) => self.facts(class, kind).is_trivial,
            _ => false,
        }
    }

    /// A `pair` of references has no assignment of its own, so that its template assigns through them.
    pub(super) fn gives_way(&self, id: FunctionId) -> bool {
        let Function { source: Source::Implicit(kind), class: Some(class), span, .. } = self.functions[id.0]
        else {
            return false;
        };
        kind.is_assignment()
            && self.facts(class, kind).is_deleted
            && self.classes[class.0].name == "pair"
            && self.is_bundled(span)
    }

    /// Outside a question, a member with code that the compiler cannot write fails in its body, which names the cause.
    pub(super) fn is_deleted(&self, id: FunctionId) -> bool {
        match (self.functions[id.0].source, self.functions[id.0].class) {
            (Source::Implicit(kind), Some(class)) => {
                let facts = self.facts(class, kind);
                let is_readers =
                    self.context.function.is_some_and(|user| !self.is_bundled(self.functions[user.0].span));
                let assigns_bytes =
                    kind.is_assignment() && facts.is_trivial && !self.is_bundled(self.classes[class.0].span);
                facts.is_deleted && (self.context.unevaluated || (assigns_bytes && is_readers))
            }
            (source, _) => matches!(source, Source::Deleted),
        }
    }
}
