//! Warnings about legal code that almost certainly does not do what was meant.
//!
//! A false alarm is worse than a miss, so each rule leaves out the idioms that look like its mistake, and
//! whatever a macro assembled.

use warpsim_ir::Space;
use warpsim_lexer::{Diagnostic, Span};

use super::Checker;
use crate::problems;
use crate::syntax::{self, ExprKind as Written, StatementKind};
use crate::tree::{Expr, ExprKind, GlobalId, LocalId, Statement};

fn is_ordering(operator: &str) -> bool {
    matches!(operator, "<" | "<=" | ">" | ">=")
}

/// Made only of names, literals and arithmetic, so evaluating it does nothing.
fn is_inert(written: &syntax::Expr) -> bool {
    match &written.kind {
        Written::Integer(..) | Written::Float(..) | Written::Name(_) => true,
        Written::Parenthesized(inner)
        | Written::Prefix("-", inner)
        | Written::Member { object: inner, .. } => is_inert(inner),
        Written::Binary("+" | "-" | "*" | "/" | "%" | ",", left, right) | Written::Index(left, right) => {
            is_inert(left) && is_inert(right)
        }
        _ => false,
    }
}

/// The assignment that a condition tests. Parentheses usually say that it is meant, but not if it assigns a number.
fn tested_assignment(condition: &syntax::Expr) -> Option<&syntax::Expr> {
    let of_a_number = |part| {
        tested_assignment(part).filter(|found| matches!(&found.kind, Written::Binary(_, _, right) if matches!(right.kind, Written::Integer(..))))
    };
    match &condition.kind {
        Written::Binary("=", ..) => Some(condition),
        Written::Parenthesized(inner) | Written::Prefix("!", inner) => of_a_number(inner),
        Written::Binary("&&" | "||", left, right) => of_a_number(left).or_else(|| of_a_number(right)),
        _ => None,
    }
}

/// The variable that a pointer surely points into.
fn local_behind(pointer: &Expr) -> Option<LocalId> {
    let mut place = match &pointer.kind {
        ExprKind::Offset { pointer, .. } => return local_behind(pointer),
        ExprKind::AddressOf(place) => place,
        _ => return None,
    };
    while let ExprKind::Member { object, .. } = &place.kind {
        place = object;
    }
    match &place.kind {
        ExprKind::Local(local) => Some(*local),
        ExprKind::Deref(pointer) => local_behind(pointer),
        _ => None,
    }
}

impl Checker<'_> {
    fn suspect(&mut self, warning: Diagnostic) {
        if !self.is_bundled(warning.span) && !self.context.unevaluated {
            self.report(warning);
        }
    }

    /// Whether the source between two pieces is just `text`, and so not part of a macro's use.
    fn has_between(&self, first: Span, second: Span, text: &str) -> bool {
        let between = self.sources.snippet(Span { start: first.end, end: second.start, ..first });
        first.file == second.file && between.split_whitespace().collect::<String>() == text
    }

    /// `a == b;` and `__syncthreads;`
    pub(super) fn check_unused(&mut self, written: &syntax::Expr, statement: Span, value: &Expr) {
        let semicolon = Span { start: statement.end.saturating_sub(1), ..statement };
        if !self.has_between(written.span, semicolon, "") {
            return;
        }
        match (&written.kind, &value.kind) {
            (Written::Binary("==", left, right), _) if self.has_between(left.span, right.span, "==") => {
                self.suspect(*problems::comparison_unused(written.span));
            }
            (Written::Name(_), ExprKind::Overloads(set)) => {
                self.suspect(*problems::function_not_called(written.span, set.name))
            }
            _ => {}
        }
    }

    /// `if (i = 0)`. Testing what a call returned, walking a list, or copying up to a zero is an idiom.
    pub(super) fn check_condition(&mut self, written: &syntax::Expr, value: &Expr, repeats: bool) {
        if let Some(assignment @ syntax::Expr { kind: Written::Binary("=", left, right), .. }) =
            tested_assignment(written)
            && value.ty.is_arithmetic()
            && is_inert(right)
            && !(matches!(right.kind, Written::Index(..))
                && (repeats || matches!(left.kind, Written::Name(_))))
            && self.has_between(left.span, right.span, "=")
        {
            self.suspect(*problems::assignment_as_condition(
                assignment.span,
                self.sources.snippet(left.span),
            ));
        }
    }

    /// `(i = 0) ? a : b`, and `assert(i = n)`, whose parentheses are the macro's.
    pub(super) fn check_choice(&mut self, condition: &syntax::Expr, value: &Expr, otherwise: &syntax::Expr) {
        let is_assert = matches!(&otherwise.kind, Written::Call(callee, _)
            if callee.as_path().is_some_and(|path| path.name() == "__assert_fail"));
        match &condition.kind {
            Written::Parenthesized(inner) if is_assert => self.check_condition(inner, value, false),
            _ => self.check_condition(condition, value, false),
        }
    }

    /// `if (i < n);`
    pub(super) fn check_empty_branch(&mut self, condition: &syntax::Expr, then: &syntax::Statement) {
        let is_comparison =
            matches!(&condition.kind, Written::Binary(_, left, right) if is_inert(left) && is_inert(right));
        if matches!(then.kind, StatementKind::Empty)
            && is_comparison
            && self.has_between(condition.span, then.span, ")")
        {
            self.suspect(*problems::empty_if(then.span));
        }
    }

    /// `0 < i < n`, `i & 1 == 0` and `tile[y, x]`
    pub(super) fn check_operands(&mut self, operator: &str, left: &syntax::Expr, right: &syntax::Expr) {
        match (&left.kind, &right.kind) {
            (Written::Binary(inner, ..), _)
                if is_ordering(operator)
                    && is_ordering(inner)
                    && self.has_between(left.span, right.span, operator) =>
            {
                self.suspect(*problems::chained_comparison(left.span.to(right.span)));
            }
            (_, Written::Binary(inner @ ("==" | "!="), mask, _))
                if operator == "&"
                    && matches!(mask.kind, Written::Integer(..))
                    && self.has_between(left.span, right.span, "&") =>
            {
                self.suspect(*problems::comparison_before_mask(left.span.to(right.span), inner));
            }
            (_, Written::Binary(",", first, _)) if operator == "[]" && is_inert(first) => {
                self.suspect(*problems::comma_in_subscript(right.span))
            }
            _ => {}
        }
    }

    /// `(16, 16)` where a `dim3` is wanted.
    pub(super) fn check_dimensions(&mut self, written: &syntax::Expr) {
        if let Written::Parenthesized(inner) = &written.kind
            && matches!(inner.kind, Written::Binary(",", ..))
            && is_inert(inner)
        {
            self.suspect(*problems::comma_as_dimensions(written.span, self.sources.snippet(written.span)));
        }
    }

    /// `return &total;` or `return buffer;` for a variable of this function, and the same with a reference.
    pub(super) fn check_returned(&mut self, value: &Expr) {
        let Some(local) = local_behind(value).map(|local| &self.locals[local.0]) else { return };
        let is_address = value.ty.pointee().is_some();
        if is_address
            && local.owner == self.context.function
            && !local.name.is_empty()
            && !local.declared.is_reference()
        {
            self.suspect(*problems::returns_local(value.span, local.name));
        }
    }

    /// Finds one `extern __shared__` array being read after another has overwritten it. Arrays that are used in
    /// turn, or at offsets, share the memory on purpose.
    pub(super) fn check_dynamic_shared(&mut self, body: &Statement) {
        if self.dynamic_shared.len() < 2 {
            return;
        }
        let (mut last_writes, mut warning) = (Vec::<Element>::new(), None);
        body.walk(&mut |part| match &part.kind {
            ExprKind::Assign(place, _) => {
                if let Some(written) = self.dynamic_element(place) {
                    last_writes.retain(|earlier| earlier.array != written.array);
                    last_writes.push(Element { span: part.span, ..written });
                }
            }
            ExprKind::Load(place) | ExprKind::Modify { place, .. } => {
                let Some(read) = self.dynamic_element(place) else { return };
                let mut writes = last_writes.iter().skip_while(|write| write.array != read.array);
                let Some(own) = writes.next() else { return };
                if let Some(other) =
                    writes.find(|other| other.index == own.index && other.span.end <= read.span.start)
                {
                    let [first, second] = [own, other].map(|write| self.globals[write.array.0].name);
                    warning
                        .get_or_insert_with(|| problems::dynamic_shared_overlap(other.span, first, second));
                }
            }
            _ => {}
        });
        if let Some(warning) = warning {
            self.suspect(*warning);
        }
    }

    fn dynamic_element(&self, place: &Expr) -> Option<Element<'_>> {
        let ExprKind::Deref(address) = &place.kind else { return None };
        let ExprKind::Offset { pointer, index, .. } = &address.kind else { return None };
        let ExprKind::AddressOf(whole) = &pointer.kind else { return None };
        let ExprKind::Global(array) = whole.kind else { return None };
        // Indices with no offset start at the same place, whatever they are called.
        let index = Some(self.sources.snippet(index.span)).filter(|text| text.contains(['+', '-']));
        (self.globals[array.0].space == Space::DynamicShared).then_some(Element {
            array,
            index,
            span: place.span,
        })
    }
}

/// An access to an `extern __shared__` array.
struct Element<'s> {
    array: GlobalId,
    index: Option<&'s str>,
    span: Span,
}
