//! `float a[rows][columns]` with sizes that are not constants, which g++ and so nvcc allow in host code.

use warpsim_ir::Binary;
use warpsim_lexer::Span;

use super::{Checker, Entity};
use crate::Result;
use crate::syntax::{self, TypeKind};
use crate::tree::{Expr, LocalId, Statement};
use crate::types::{Kind, RUN_TIME_EXTENT, Type};

pub fn is_sized_at_run_time(ty: Type) -> bool {
    let Kind::Array(element, extent) = ty.kind else { return false };
    extent >= Some(RUN_TIME_EXTENT) || is_sized_at_run_time(*element)
}

impl<'a> Checker<'a> {
    /// Where the first extent that is not a constant is written.
    pub(super) fn run_time_extent(&mut self, written: &'a syntax::Type) -> Result<Option<Span>> {
        let TypeKind::Array(element, Some(extent)) = &written.kind else { return Ok(None) };
        let count = self.integer_expression(extent)?;
        match self.optional_integer(&count)? {
            Some(_) => self.run_time_extent(element),
            None => Ok(Some(extent.span)),
        }
    }

    fn run_time_type(&mut self, written: &'a syntax::Type, out: &mut Vec<Statement>) -> Result<Type> {
        let (Some(_), TypeKind::Array(element, Some(extent))) =
            (self.run_time_extent(written)?, &written.kind)
        else {
            return self.resolve_type(written);
        };
        let count = self.integer_expression(extent)?;
        let local = self.new_local("", Type::SIZE, extent.span);
        out.push(Statement::Declare(local, Some(count.cast(Type::SIZE))));
        Ok(self.run_time_type(element, out)?.array(Some(RUN_TIME_EXTENT + local.0 as u64)))
    }

    pub(super) fn extent_value(&self, extent: u64, span: Span) -> Expr {
        match extent.checked_sub(RUN_TIME_EXTENT) {
            Some(local) => self.local_place(LocalId(local as usize), span).load(),
            None => Expr::integer(extent, Type::SIZE, span),
        }
    }

    /// `sizeof`, which is a constant unless an extent is not.
    pub(super) fn byte_count(&mut self, ty: Type, span: Span) -> Result<Expr> {
        match ty.kind {
            Kind::Array(element, Some(extent)) if is_sized_at_run_time(ty) => {
                Ok(self.extent_value(extent, span).binary(Binary::Multiply, self.byte_count(*element, span)?))
            }
            _ => Ok(Expr::integer(self.size_of(ty, span)?, Type::SIZE, span)),
        }
    }

    /// The array lives on the heap until its block ends.
    pub(super) fn declare_sized_at_run_time(
        &mut self,
        written: &'a syntax::Variable,
        out: &mut Vec<Statement>,
    ) -> Result<LocalId> {
        let (name, span) = (written.path.name(), written.path.span);
        let array = self.run_time_type(&written.ty, out)?;
        let (element, bytes) = (array.innermost(), self.byte_count(array, span)?);
        let count = bytes.clone().binary(Binary::Divide, self.byte_count(element, span)?);
        let memory = self.call_support("malloc", vec![bytes], span)?;
        let first = self.keep(memory.cast(element.pointer()), out);
        out.push(Statement::Defer(self.call_support(
            "free",
            vec![first.clone().cast(Type::VOID.pointer())],
            span,
        )?));
        let listed = written
            .initializer
            .as_ref()
            .map(|initializer| self.initializer_arguments(initializer))
            .transpose()?;
        out.push(Statement::Expression(self.construct_elements(&first, &count, listed)?));
        out.extend(self.destroy_elements(first.clone(), count)?.map(Statement::Defer));

        let local = self.new_local(name, array.reference(), span);
        out.push(Statement::Declare(local, Some(first.cast(array.pointer()))));
        self.bind_new(name, Entity::Local(local), span)?;
        Ok(local)
    }
}
