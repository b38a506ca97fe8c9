//! Alignments that a program asks for, on a declaration or in a `typedef`.
//!
//! As under g++, a `typedef`'s alignment is no part of its type: it applies where the name is written, and
//! is lost in a template argument. So it is kept beside the name, under a second name that no program can spell.

use warpsim_lexer::Span;

use super::{Checker, Entity, tolerate};
use crate::intern::{self, Name};
use crate::syntax::{self, Specifiers, TemplateArgument, TypeKind, TypeOrValue};
use crate::types::Type;
use crate::{Result, problems};

const LARGEST_ALIGNMENT: u64 = 1 << 20;

fn alignment_name(alias: Name) -> Name {
    intern::name(&format!("<alignment of {alias}>"))
}

impl<'a> Checker<'a> {
    /// What `alignas` or `__align__` asks for, or 1.
    pub(super) fn requested_align(&mut self, specifiers: &'a Specifiers, span: Span) -> Result<u64> {
        let mut largest = 1;
        for operand in &specifiers.align {
            self.expand(operand.expansion.as_ref(), span, |checker| {
                largest = checker.written_align(&operand.value, span)?.max(largest);
                Ok(())
            })?;
        }
        Ok(largest)
    }

    fn written_align(&mut self, operand: &'a TypeOrValue, span: Span) -> Result<u64> {
        if self.as_type(operand)?.is_some() {
            return self.align_of(operand, span);
        }
        let value = self.as_value(operand)?;
        let align = u64::try_from(self.required_integer(value)?).ok();
        // `alignas(0)` asks for nothing.
        let align = align.map(|align| align.max(1));
        let align = align.filter(|align| align.is_power_of_two() && *align <= LARGEST_ALIGNMENT);
        align.ok_or_else(|| problems::bad_alignment(span))
    }

    pub(super) fn variable_align(&mut self, written: &'a syntax::Variable, ty: Type) -> Result<u64> {
        let requested = self.requested_align(&written.specifiers, written.path.span)?;
        Ok(requested.max(self.alias_align(&written.ty)?.unwrap_or(1)).max(self.align(ty.stored())))
    }

    /// `alignof`, of a type or of a variable.
    pub(super) fn align_of(&mut self, operand: &'a TypeOrValue, span: Span) -> Result<u64> {
        let ty = self.operand_type(operand)?.innermost();
        self.complete(ty, span)?;
        let declared = match (operand, operand.as_path()) {
            (TypeOrValue::Type(written), _) => self.alias_align(written)?,
            (_, Some(path)) => match tolerate(self.resolve_path(path))? {
                Some(Entity::Local(local)) if self.locals[local.0].stored.innermost() == ty => {
                    Some(self.locals[local.0].align)
                }
                Some(Entity::Global(global)) if self.globals[global.0].ty.innermost() == ty => {
                    Some(self.globals[global.0].align)
                }
                _ => None,
            },
            _ => None,
        };
        Ok(declared.unwrap_or(self.align(ty)))
    }

    pub(super) fn note_alias_align(
        &mut self,
        name: Name,
        ty: Type,
        written: &'a syntax::Type,
        own: Option<&'a TemplateArgument>,
    ) -> Result<()> {
        let own = own.map(|operand| self.written_align(&operand.value, written.span)).transpose()?;
        if let Some(align) = own.or(self.alias_align(written)?) {
            self.has_aligned_alias = true;
            self.bind(self.home(), alignment_name(name), Entity::Constant(align, ty));
        }
        Ok(())
    }

    /// The alignment of the `typedef` that a type, or its arrays' element, is written with.
    pub(super) fn alias_align(&mut self, written: &'a syntax::Type) -> Result<Option<u64>> {
        let path = match &written.kind {
            TypeKind::Qualified(inner, _) | TypeKind::Array(inner, _) => return self.alias_align(inner),
            TypeKind::Named(path) if self.has_aligned_alias => path,
            _ => return Ok(None),
        };
        let scope = match self.owner_of(path)? {
            Some(owner) => Some(owner),
            None => self.find_with_scope(path.name()).map(|(scope, _)| scope),
        };
        Ok(match scope.and_then(|scope| self.find_in(scope, alignment_name(path.name()))) {
            Some(Entity::Constant(align, _)) => Some(align),
            _ => None,
        })
    }
}
