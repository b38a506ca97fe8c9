//! `new` and `delete`, over `malloc` and `free` or a class's own operators.

use warpsim_ir::{Binary, Compare};
use warpsim_lexer::Span;

use super::initialization::build;
use super::{Checker, Entity, Execution};
use crate::intern::Name;
use crate::syntax::{self, TypeKind};
use crate::tree::{Expr, ExprKind};
use crate::types::{Kind, Type};
use crate::{Result, problems};

/// An array whose elements need destroying keeps its length this far before them.
const LENGTH_BYTES: i64 = 16;

fn length_cell(first: &Expr) -> Expr {
    first.clone().cast(Type::SIZE.pointer()).offset(Expr::integer(-LENGTH_BYTES, Type::LONG, first.span), 1)
}

impl<'a> Checker<'a> {
    fn own_allocator(&self, ty: Type, operator: Name, is_global: bool) -> Option<Entity> {
        self.find_in(self.classes[ty.class().filter(|_| !is_global)?.0].scope, operator)
    }

    fn call_allocator(
        &mut self,
        own: Option<Entity>,
        operator: Name,
        usual: Name,
        mut arguments: Vec<Expr>,
        span: Span,
    ) -> Result<Expr> {
        let Some(own) = own else {
            arguments.truncate(1);
            return self.call_support(usual, arguments, span);
        };
        if usual == "free"
            && let Entity::Functions(callables) = &own
            && callables
                .iter()
                .filter_map(|callable| callable.function())
                .all(|function| self.functions[function.0].signature.parameters.len() > 1)
        {
            return Err(problems::sized_delete(span));
        }
        let callee = self.entity_value(own, operator, span)?;
        self.call_value(callee, arguments, span)
    }

    pub(super) fn new_expression(&mut self, written: &'a syntax::New, span: Span) -> Result<Expr> {
        let (mut element, mut count) = (&written.ty, written.count.as_ref());
        // `new (T[n])`
        if let (TypeKind::Array(inner, Some(extent)), None) = (&element.kind, count) {
            (element, count) = (inner, Some(&**extent));
        }
        let (mut ty, mut count) =
            (self.resolve_type(element)?, count.map(|count| self.integer_expression(count)).transpose()?);
        if let (Kind::Array(inner, Some(extent)), None) = (ty.kind, &count) {
            (ty, count) = (*inner, Some(Expr::integer(extent, Type::SIZE, span)));
        }
        let size = Expr::integer(self.size_of(ty, span)?, Type::SIZE, span);
        self.check_concrete(ty, span)?;
        let mut setup = Vec::new();

        let count = count.map(|count| self.keep_in_expression(count.cast(Type::SIZE), &mut setup));
        let operator = if count.is_some() { "operator new[]" } else { "operator new" };
        // Unless the class has its own operator, the only placement that is not an address is `std::nothrow`.
        let mut arguments = self.expressions(&written.placement)?;
        let is_address = |place: &&Expr| place.ty.decayed().is_pointer();
        // The library builds its elements in place with the global operator.
        let is_global = written.is_global || (self.is_bundled(span) && !arguments.is_empty());
        let own = self.own_allocator(ty, operator, is_global);
        let placement = arguments.last().filter(is_address).filter(|_| own.is_none()).cloned();
        let keeps_length = count.is_some() && placement.is_none() && self.non_trivial(ty).destroy;
        let extra = Expr::integer(if keeps_length { LENGTH_BYTES } else { 0 }, Type::SIZE, span);
        let mut nullable = None;
        let memory = match placement {
            Some(place) => self.decay(place)?,
            None => {
                let bytes = count.clone().map_or(size.clone(), |count| count.binary(Binary::Multiply, size));
                arguments.insert(0, bytes.binary(Binary::Add, extra.clone()));
                let may_give_null = own.is_some() || !written.placement.is_empty();
                let memory = self.call_allocator(own, operator, "malloc", arguments, span)?;
                let memory = self.keep_in_expression(memory, &mut setup);
                if may_give_null {
                    nullable = Some((std::mem::take(&mut setup), memory.clone()));
                } else {
                    setup.extend(self.throw_if_null(&memory)?);
                }
                memory.offset(extra, 1)
            }
        };
        let first = self.keep_in_expression(memory.cast(ty.pointer()), &mut setup);
        let mut step = match (&count, &written.initializer) {
            (Some(count), initializer) => {
                let listed = initializer
                    .as_ref()
                    .map(|initializer| self.initializer_arguments(initializer))
                    .transpose()?;
                if let Some([Expr { kind: ExprKind::String(_), .. }]) =
                    listed.as_deref().filter(|_| ty.is_integer())
                {
                    return Err(problems::rare_form(span, "new char[n]{\"text\"}"));
                }
                Some(self.construct_elements(&first, count, listed)?)
            }
            (None, Some(initializer)) => Some(
                first.clone().pointed_at().initialize(self.written_initializer(ty, initializer, span)?),
            ),
            (None, None) => {
                self.default_initialize(ty, span)?.map(|value| first.clone().pointed_at().initialize(value))
            }
        };
        let record =
            count.filter(|_| keeps_length).map(|count| length_cell(&first).pointed_at().initialize(count));
        // The class's own `operator delete` gets the memory back if the constructor throws.
        let own_delete = self.own_allocator(ty, "operator delete", is_global);
        if self.program.catches
            && own_delete.is_some()
            && written.placement.is_empty()
            && operator == "operator new"
        {
            let memory = vec![first.clone().cast(Type::VOID.pointer())];
            let free = self.call_allocator(own_delete, "operator delete", "free", memory, span)?;
            let steps =
                [Expr::effect(ExprKind::Undo(Box::new(free)), span)].into_iter().chain(step).collect();
            step = Some(first.clone().pointed_at().initialize(build(ty, steps, span)));
        }
        setup.extend(record.into_iter().chain(step));
        let built = Expr::sequence(setup, first).at(span);
        let Some((allocation, memory)) = nullable else { return Ok(built) };
        let null = Expr::integer(0, built.ty, span);
        let result = Expr::conditional(memory.compare_with_zero(Compare::NotEqual), built, null);
        Ok(Expr::sequence(allocation, result).at(span))
    }

    /// On the device a `new` that fails gives null, and on the host it throws.
    fn throw_if_null(&mut self, memory: &Expr) -> Result<Option<Expr>> {
        if self.execution().is_some_and(|execution| execution != Execution::Host) {
            return Ok(None);
        }
        let throw = self.call_support("__ws_out_of_memory", Vec::new(), memory.span)?;
        let is_null = memory.clone().compare_with_zero(Compare::Equal);
        Ok(Some(Expr::conditional(is_null, throw, Expr::nothing(memory.span))))
    }

    pub(super) fn delete_expression(
        &mut self,
        written: &'a syntax::Expr,
        array: bool,
        is_global: bool,
        span: Span,
    ) -> Result<Expr> {
        let pointer = self
            .expression(written)
            .and_then(|pointer| self.scalar_preferring(pointer, Type::is_pointer))?
            .at(span);
        let ty = pointer
            .ty
            .pointee()
            .ok_or_else(|| problems::not_a_pointer(written.span, self.show(pointer.ty)))?;
        if ty.is_compound() {
            self.complete(ty, span)?;
        }
        let mut setup = Vec::new();
        let pointer = self.keep_in_expression(pointer, &mut setup);
        let (end, memory) = if array && self.non_trivial(ty).destroy {
            (
                self.destroy_elements(pointer.clone(), length_cell(&pointer).pointed_at().load())?,
                length_cell(&pointer),
            )
        } else {
            (self.destroy_as(pointer.clone().pointed_at(), true)?, pointer.clone())
        };
        let operator = if array { "operator delete[]" } else { "operator delete" };
        let own = self.own_allocator(ty, operator, is_global);
        let free =
            self.call_allocator(own, operator, "free", vec![memory.cast(Type::VOID.pointer())], span)?;
        let release = Expr::conditional(
            pointer.compare_with_zero(Compare::NotEqual),
            Expr::sequence(end.into_iter().collect(), free),
            Expr::nothing(span),
        );
        Ok(Expr::sequence(setup, release.with_type(Type::VOID)).at(span))
    }
}
