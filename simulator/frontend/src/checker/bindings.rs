//! Structured bindings: `auto [a, b] = whole`.

use warpsim_lexer::Span;

use super::declarations::constant;
use super::{Checker, Entity, OverloadSet, tolerate};
use crate::intern::Name;
use crate::syntax;
use crate::tree::{Category, Expr, Statement};
use crate::types::{Kind, Type};
use crate::{Result, problems};

impl<'a> Checker<'a> {
    /// `given` stands in for the written initialiser, as in a range `for`.
    pub(super) fn declare_bindings(
        &mut self,
        written: &'a syntax::Bindings,
        given: Option<Expr>,
        out: &mut Vec<Statement>,
    ) -> Result<()> {
        let (span, count) = (written.whole.path.span, written.names.len());
        if self.context.function.is_none() || written.whole.specifiers.is_static {
            return Err(problems::rare_form(span, "static auto [a, b]"));
        }
        let local = self.declare_local(&written.whole, given, out)?;
        let whole = self.local_place(local, span);
        self.complete(whole.ty, span)?;
        let tuple_size = self.tuple_size(whole.ty, span)?;
        for (index, name) in written.names.iter().enumerate() {
            let part = match tuple_size {
                Some(size) if size == count as i128 => {
                    let place = self.tuple_element(&whole, index, out)?;
                    let arguments = vec![constant(index as i128, Type::SIZE), Entity::Type(whole.ty)];
                    let declared = self.tuple_trait("tuple_element", arguments, "type", span)?;
                    let declared = if let Some(Entity::Type(ty)) = declared { ty } else { place.ty };
                    Some((place, declared))
                }
                Some(_) => None,
                None => self.nth_part(whole.clone(), index, count),
            };
            let (part, declared) =
                part.ok_or_else(|| problems::bindings_mismatch(span, self.show(whole.ty), count))?;
            self.place_types.insert(self.places.len(), declared);
            self.bind_place(name, part);
        }
        Ok(())
    }

    /// `std::tuple_size<T>::value`, where that is defined. A `pair` or an `array` splits alike without it.
    fn tuple_size(&mut self, ty: Type, span: Span) -> Result<Option<i128>> {
        let Some(class) = ty.class().map(|class| &self.classes[class.0]) else { return Ok(None) };
        if self.is_bundled(class.span) && matches!(class.name, "pair" | "array") {
            return Ok(None);
        }
        let arguments = vec![Entity::Type(ty.unqualified())];
        let Some(value) = self.tuple_trait("tuple_size", arguments, "value", span)? else { return Ok(None) };
        let value = self.entity_value(value, "value", span)?;
        self.required_integer(value).map(Some)
    }

    /// `std::name<arguments>::member`, where that is defined.
    fn tuple_trait(
        &mut self,
        name: Name,
        arguments: Vec<Entity>,
        member: Name,
        span: Span,
    ) -> Result<Option<Entity>> {
        let template = self.standard_namespace().and_then(|standard| self.find_in(standard, name));
        let Some(Entity::Template(template)) = template else { return Ok(None) };
        let Entity::Type(ty) = self.instantiate(template, arguments, span)? else { return Ok(None) };
        let class = tolerate(self.complete(ty, span))?.and(ty.class());
        Ok(class.and_then(|class| self.find_in(self.classes[class.0].scope, member)))
    }

    /// `whole.get<index>()`, or else `get<index>(whole)`.
    fn tuple_element(&mut self, whole: &Expr, index: usize, out: &mut Vec<Statement>) -> Result<Expr> {
        let mut arguments = Vec::new();
        let mut set = self.methods(whole, "get").unwrap_or_else(|| {
            arguments.push(whole.clone());
            let mut set = OverloadSet::new("get", Vec::new());
            self.find_by_arguments("get", &arguments, &mut set.callables);
            set
        });
        set.explicit = Some(vec![constant(index as i128, Type::SIZE)]);
        let value = self.call_overloads(set, arguments, whole.span)?;
        let ty = if value.category == Category::Lvalue {
            value.ty.reference()
        } else {
            value.ty.rvalue_reference()
        };
        self.hold(value, ty, out)
    }

    /// An element or a field, and the type that `decltype` gives for its binding.
    fn nth_part(&self, whole: Expr, index: usize, count: usize) -> Option<(Expr, Type)> {
        if let Kind::Array(element, extent) = whole.ty.kind {
            return (extent == Some(count as u64))
                .then(|| (whole.part(index as u64 * self.size(*element), *element, ""), *element));
        }
        let lineage = self.lineage(whole.ty.class()?);
        let owner = lineage.into_iter().find(|class| !self.classes[class.0].fields.is_empty())?;
        let (class, whole) = (&self.classes[owner.0], self.to_base(whole, Kind::Class(owner).into()));
        match class.fields[..] {
            // `std::array` splits as the array inside it does.
            [only] if only.ty.is_array() && self.is_bundled(class.span) => {
                self.nth_part(self.field_place(whole, only), index, count)
            }
            ref fields => (fields.len() == count).then(|| {
                let (field, place) = (fields[index], self.field_place(whole, fields[index]));
                let declared = if field.ty.is_reference() { field.ty } else { place.ty };
                (place, declared)
            }),
        }
    }
}
