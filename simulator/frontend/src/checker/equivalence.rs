//! Whether two declarations of a function template write the same types and conditions.
//!
//! `decltype(t.size())` and `typename T::size_type` have no value until `T` does, so C++ compares them as they are
//! written, with each parameter known by its position.

use std::hash::{Hash, Hasher};
use std::mem::discriminant;

use rustc_hash::FxHasher;

use super::instantiation::flatten;
use super::{Checker, Form, Pattern, tolerate};
use crate::Result;
use crate::intern::Name;
use crate::syntax::{self, Expr, ExprKind, Initializer, Path, Root, TypeKind, TypeOrValue};

/// A hash of what is written.
struct Spelling<'a> {
    form: Form<'a>,
    signature: &'a syntax::Signature,
    hasher: FxHasher,
    /// It has a `decltype` or an `enable_if`, so two that come out alike for one argument may not for another.
    is_condition: bool,
}

impl<'a> Spelling<'a> {
    fn new(form: Form<'a>, signature: &'a syntax::Signature) -> Self {
        Self { form, signature, hasher: FxHasher::default(), is_condition: false }
    }

    fn position(&self, name: Name) -> Option<usize> {
        let of_template = self.form.parameters.iter().map(|parameter| parameter.name);
        let of_function = self.signature.parameters.iter().map(|parameter| parameter.name);
        of_template.chain(of_function).position(|known| known == name)
    }

    fn path(&mut self, path: &Path) {
        let mut segments = &path.segments[..];
        if let Root::Type(root) = &path.root {
            self.ty(root);
        }
        // One declaration may write a namespace that the other leaves out.
        while let [first, _, ..] = segments
            && first.arguments.is_none()
            && self.position(first.name).is_none()
        {
            segments = &segments[1..];
        }
        for (index, segment) in segments.iter().enumerate() {
            // The library's `enable_if_t<C>` is `enable_if<C>::type`.
            let aliased = segment.name.strip_suffix("_t").filter(|_| segment.arguments.is_some());
            let name = aliased.unwrap_or(segment.name);
            match self.position(segment.name).filter(|_| index == 0) {
                Some(position) => position.hash(&mut self.hasher),
                None => name.hash(&mut self.hasher),
            }
            self.is_condition |= name == "enable_if";
            segment.arguments.iter().flatten().for_each(|argument| self.either(&argument.value));
            if aliased.is_some() {
                "type".hash(&mut self.hasher);
            }
        }
    }

    fn either(&mut self, written: &TypeOrValue) {
        match written {
            TypeOrValue::Type(ty) => self.ty(ty),
            TypeOrValue::Value(value) => self.value(value),
        }
    }

    fn ty(&mut self, written: &syntax::Type) {
        match &written.kind {
            TypeKind::Named(path) | TypeKind::Elaborated(path) => return self.path(path),
            TypeKind::BuiltIn(kind) => kind.hash(&mut self.hasher),
            TypeKind::Array(_, Some(extent)) => self.value(extent),
            TypeKind::Decltype(Some(value)) => {
                self.is_condition = true;
                self.value(value);
            }
            TypeKind::Function(signature) => {
                self.ty(&signature.returns);
                signature.parameters.iter().for_each(|parameter| self.ty(&parameter.ty));
            }
            _ => {}
        }
        discriminant(&written.kind).hash(&mut self.hasher);
        written.inner().into_iter().for_each(|inner| self.ty(inner));
    }

    fn values(&mut self, written: &[Expr]) {
        written.iter().for_each(|value| self.value(value));
    }

    fn value(&mut self, written: &Expr) {
        match &written.kind {
            ExprKind::Name(path) => return self.path(path),
            ExprKind::Parenthesized(inner) => return self.value(inner),
            ExprKind::Integer(value, _) => value.hash(&mut self.hasher),
            ExprKind::Prefix(operator, operand) | ExprKind::Postfix(operator, operand) => {
                operator.hash(&mut self.hasher);
                self.value(operand);
            }
            ExprKind::Binary(operator, left, right) => {
                operator.hash(&mut self.hasher);
                self.value(left);
                self.value(right);
            }
            ExprKind::Index(left, right) | ExprKind::ThroughMember(_, left, right) => {
                self.value(left);
                self.value(right);
            }
            ExprKind::Member { object, arrow, member } => {
                arrow.hash(&mut self.hasher);
                self.value(object);
                self.path(member);
            }
            ExprKind::Call(callee, arguments) => {
                self.value(callee);
                self.values(arguments);
            }
            ExprKind::Cast(_, ty, operand) => {
                self.ty(ty);
                self.value(operand);
            }
            ExprKind::Construct(ty, initializer) => {
                self.ty(ty);
                match &**initializer {
                    Initializer::Parentheses(values) => self.values(values),
                    Initializer::Braces(value) | Initializer::Copy(value) => self.value(value),
                }
            }
            ExprKind::Fold(fold) => {
                fold.operator.hash(&mut self.hasher);
                fold.first.iter().chain(&fold.second).for_each(|(operand, _)| self.value(operand));
            }
            ExprKind::Trait(question, arguments) => {
                (*question as usize).hash(&mut self.hasher);
                arguments.iter().for_each(|argument| self.either(&argument.value));
            }
            ExprKind::Requires(_, requirements) => {
                requirements.iter().for_each(|requirement| match requirement {
                    syntax::Requirement::Valid(operand) => self.either(operand),
                    syntax::Requirement::Holds(value) => self.value(value),
                })
            }
            ExprKind::Conditional(parts) => self.values(&parts[..]),
            ExprKind::Braces(elements) => self.values(elements),
            ExprKind::SizeOf(operand) | ExprKind::AlignOf(operand) => self.either(operand),
            ExprKind::Expansion(inner, _) | ExprKind::Noexcept(inner) => self.value(inner),
            _ => {}
        }
        discriminant(&written.kind).hash(&mut self.hasher);
    }
}

/// The result, the parameters, then the types of the template's value parameters.
fn written_types<'a>(form: Form<'a>, signature: &'a syntax::Signature) -> Vec<&'a syntax::Type> {
    let mut types = vec![&*signature.returns];
    types.extend(signature.parameters.iter().map(|parameter| match &parameter.ty.kind {
        TypeKind::Qualified(inner, _) => &**inner,
        _ => &*parameter.ty,
    }));
    types.extend(form.parameters.iter().filter_map(|parameter| parameter.ty.as_deref()));
    types
}

fn constraints_hash(form: Form, signature: &syntax::Signature) -> u64 {
    let mut spelling = Spelling::new(form, signature);
    form.parameters.iter().for_each(|parameter| spelling.values(&parameter.constraints));
    spelling.values(signature.requires.as_slice());
    spelling.hasher.finish()
}

impl<'a> Checker<'a> {
    /// For two declarations that [`Self::same_signature`] cannot tell apart.
    pub(super) fn are_equivalent(&mut self, first: Form<'a>, second: Form<'a>) -> Result<bool> {
        let (Pattern::Function(a), Pattern::Function(b)) = (first.pattern, second.pattern) else {
            return Ok(false);
        };
        let (a, b) = (&*a.signature, &*b.signature);
        let others = written_types(second, b);
        for (index, (own, other)) in written_types(first, a).into_iter().zip(others).enumerate() {
            let (mut left, mut right) = (Spelling::new(first, a), Spelling::new(second, b));
            left.ty(own);
            right.ty(other);
            if left.hasher.finish() == right.hasher.finish() {
                continue;
            }
            if left.is_condition || right.is_condition {
                return Ok(false);
            }
            let is_parameter = (1..=a.parameters.len()).contains(&index);
            // A pack's pattern is read for one element.
            let arguments = flatten(&self.made_up_arguments(first.parameters));
            let mut resolve = |form: Form<'a>, written| {
                let scope = self.bind_arguments(form.parameters, &arguments, form.scope);
                let ty = tolerate(self.within(scope, |checker| checker.resolve_type(written)))?;
                Result::Ok(ty.map(|ty| if is_parameter { ty.decayed() } else { ty }))
            };
            let ty = resolve(first, own)?;
            // Where neither has a value yet, one may still be an alias of the other.
            if ty != resolve(second, other)? || (ty.is_none() && may_be_alias(own) == may_be_alias(other)) {
                return Ok(false);
            }
        }
        Ok(constraints_hash(first, a) == constraints_hash(second, b))
    }
}

fn may_be_alias(written: &syntax::Type) -> bool {
    match &written.kind {
        TypeKind::Named(path) => path.last().arguments.is_some(),
        _ => written.inner().is_some_and(may_be_alias),
    }
}
