//! Class definitions.

use warpsim_lexer::{DiagnosticKind, Span};

use super::locals::check_not_function;
use super::{
    Base, Checker, Class, Completion, Entity, Field, Function, NonTrivial, ScopeId, ScopeKind, Source,
};
use crate::intern::Name;
use crate::syntax::{self, Access, CONVERSION, Declaration, UNNAMED};
use crate::tree::{Expr, FunctionId};
use crate::types::{ClassId, Kind, Type};
use crate::{Result, problems};

impl<'a> Checker<'a> {
    pub(super) fn new_class(&mut self, name: Name, parent: ScopeId, span: Span) -> ClassId {
        let id = ClassId(self.classes.len());
        let scope = self.new_scope(ScopeKind::Class(id), parent);
        let ordinal = self.next_ordinal(parent, span);
        self.classes.push(Class {
            ordinal,
            symbol: Default::default(),
            name,
            span,
            scope,
            origin: None,
            waiting: None,
            definitions_applied: 0,
            completion: Completion::Declared,
            is_union: false,
            is_closure: false,
            is_host_closure: false,
            has_default_capture: false,
            captured_packs: Vec::new(),
            fixed_captures: Vec::new(),
            captured_types: Vec::new(),
            failure: None,
            packing: None,
            is_final: false,
            friends: Vec::new(),
            has_own_constructor: false,
            bases: Vec::new(),
            fields: Vec::new(),
            restricted: Default::default(),
            current_access: Access::Public,
            constructors: Vec::new(),
            conversions: Vec::new(),
            destructor: None,
            virtuals: Vec::new(),
            non_trivial: NonTrivial::default(),
            special_facts: Default::default(),
            size: 1,
            data_size: 0,
            align: 1,
            is_empty: true,
            is_plain: true,
            padding_is_reused: false,
            empty_parts: Vec::new(),
        });
        id
    }

    pub(super) fn declare_class_name(&mut self, name: Name, home: ScopeId, span: Span) -> ClassId {
        let class = self.new_class(name, home, span);
        self.scopes[home.0].tags.insert(name, Kind::Class(class).into());
        self.bind(home, name, Entity::Type(Kind::Class(class).into()));
        class
    }

    pub(super) fn declare_class(&mut self, written: &'a syntax::Class) -> Result<()> {
        let (name, span) = (written.path.name(), written.path.span);
        let home = self.owner_of(&written.path)?.unwrap_or(self.home());
        let known = self.scopes[home.0].tags.get(name).and_then(|ty| ty.class()).filter(|known| {
            let known = &self.classes[known.0];
            known.completion == Completion::Declared
                || !self.is_bundled(known.span)
                || written.members.is_none()
        });
        let class = known.unwrap_or_else(|| self.declare_class_name(name, home, span));
        if written.members.is_none() {
            return Ok(());
        }
        if self.classes[class.0].completion != Completion::Declared
            || (self.classes[class.0].waiting.take().is_some() && !written.path.is_qualified())
        {
            return Err(problems::redefinition(span, name));
        }
        let is_member = self.class_of_scope(self.context.scope).is_some() && !name.starts_with(UNNAMED);
        if is_member && !self.is_bundled(span) && self.is_in_class_template(home) {
            self.classes[class.0].waiting = Some(written);
            return Ok(());
        }
        self.define_class(class, written)?;
        if self.open_classes == 0 {
            self.check_pending(|function| function.class == Some(class) && function.origin.is_none());
        }
        if let Some(outer) = self.class_of_scope(home).filter(|_| written.is_transparent) {
            self.classes[outer.0].fields.push(Field::plain("", Kind::Class(class).into(), 0));
            let fields = self.named_fields(class);
            self.scopes[home.0].names.extend(fields);
        }
        Ok(())
    }

    /// Those of a nameless union or struct are named directly in what holds it.
    fn named_fields(&self, class: ClassId) -> Vec<(Name, Entity)> {
        let names = self.scopes[self.classes[class.0].scope.0].names.clone();
        names.into_iter().filter(|(_, entity)| matches!(entity, Entity::Field(..))).collect()
    }

    pub(super) fn expose_object(&mut self, object: &Expr) -> Result<()> {
        for (name, field) in object.ty.class().map(|class| self.named_fields(class)).unwrap_or_default() {
            let place = self.member_entity(object.clone(), field, name, object.span)?;
            self.bind_place(name, place);
        }
        Ok(())
    }

    pub(super) fn define_class(&mut self, id: ClassId, written: &'a syntax::Class) -> Result<()> {
        let class = &mut self.classes[id.0];
        (class.completion, class.is_union, class.span) =
            (Completion::Open, written.is_union, written.path.span);
        class.packing = if written.specifiers.packed { Some(1) } else { written.packing.map(u64::from) };
        class.is_final = written.is_final;
        let scope = class.scope;
        self.bind(scope, written.path.name(), Entity::Type(Kind::Class(id).into()));
        self.open_classes += 1;
        let result = self.within(scope, |checker| {
            checker.declare_bases(id, written)?;
            checker.declare_members(id, written)?;
            checker.requested_align(&written.specifiers, written.path.span)
        });
        self.open_classes -= 1;
        self.classes[id.0].current_access = Access::Public;
        self.classes[id.0].failure =
            result.clone().err().filter(|error| error.kind == DiagnosticKind::Unsupported);
        self.finish_class(id, result?);
        Ok(())
    }

    pub(super) fn finish_class(&mut self, id: ClassId, align: u64) {
        self.declare_implicit_members(id);
        self.settle_special_facts(id);
        self.lay_out(id, align);
        self.classes[id.0].completion = Completion::Complete;
    }

    fn declare_bases(&mut self, id: ClassId, written: &'a syntax::Class) -> Result<()> {
        for syntax::Base { ty: base, access, expansion } in &written.bases {
            let (access, is_dependent) = (access.unwrap_or(written.default_access), self.is_dependent(base));
            for ty in self.expand(expansion.as_ref(), base.span, |checker| checker.resolve_type(base))? {
                self.complete(ty, base.span)?;
                let class = ty.class().ok_or_else(|| problems::not_a_class(base.span, self.show(ty)))?;
                let inherited = self.classes[class.0].virtuals.clone();
                if !inherited.is_empty() && !self.classes[id.0].virtuals.is_empty() {
                    return Err(problems::several_polymorphic_bases(base.span));
                }
                self.classes[id.0].virtuals.extend(inherited);
                self.classes[id.0].bases.push(Base { class, offset: 0, access, is_dependent });
            }
        }
        Ok(())
    }

    fn declare_members(&mut self, id: ClassId, written: &'a syntax::Class) -> Result<()> {
        self.classes[id.0].current_access = written.default_access;
        for member in written.members.iter().flatten() {
            match member {
                Declaration::Access(access) => self.classes[id.0].current_access = *access,
                Declaration::Variable(variable) if !variable.specifiers.is_static => {
                    self.declare_field(id, variable, written.packing)?
                }
                _ => self.declare(member, &mut Vec::new())?,
            }
        }

        Ok(())
    }

    fn declare_field(
        &mut self,
        class: ClassId,
        written: &'a syntax::Variable,
        pragma_packing: Option<u8>,
    ) -> Result<()> {
        let (name, span) = (written.path.name(), written.path.span);
        let ty = self.resolve_type(&written.ty)?;
        check_not_function(ty, span)?;
        self.complete(if let Kind::Array(element, None) = ty.kind { *element } else { ty }, span)?;
        let bits =
            written.bits.as_ref().map(|width| self.bit_width(width, ty)).transpose()?.map(|width| (0, width));
        if bits.is_some() && self.classes[class.0].packing.is_some_and(|most| most < self.align(ty)) {
            return Err(problems::packed_bit_field(span));
        }
        if written.specifiers.no_unique_address && self.is_empty_class(ty) {
            self.report(*problems::empty_member_takes_space(span, name));
        }
        let align =
            self.requested_align(&written.specifiers, span)?.min(pragma_packing.map_or(u64::MAX, u64::from));
        let alias_align = self.alias_align(&written.ty)?;
        self.classes[class.0].fields.push(Field {
            name,
            ty,
            offset: 0,
            bits,
            align,
            alias_align,
            syntax: Some(written),
        });
        self.bind_new(name, Entity::Field(class, self.classes[class.0].fields.len() - 1), span)
    }

    fn bit_width(&mut self, written: &'a syntax::Expr, ty: Type) -> Result<u32> {
        let width = self.written_integer(written)?;
        match u32::try_from(width).ok().filter(|_| ty.is_integer() || ty.is_enum()) {
            Some(width) if u64::from(width) <= self.size(ty) * 8 => Ok(width),
            Some(_) => Err(problems::rare_form(written.span, "char wider_than_its_type : 9")),
            None => Err(problems::bad_bit_field(written.span)),
        }
    }

    /// Gives a virtual function its slot: the one it overrides, or a new one.
    pub(super) fn place_in_table(&mut self, class: ClassId, id: FunctionId) {
        let function = &self.functions[id.0];
        let overridden = self.classes[class.0].virtuals.iter().position(|other| {
            let other = &self.functions[other.0];
            (other.name, other.this, other.object, &other.signature.parameters)
                == (function.name, function.this, function.object, &function.signature.parameters)
                && (function.name != CONVERSION || other.signature.returns == function.signature.returns)
        });
        let table = &mut self.classes[class.0].virtuals;
        match overridden {
            Some(slot) => table[slot] = id,
            None if function.specifiers.is_virtual && function.this.is_some() => table.push(id),
            None => return,
        }
        self.functions[id.0].virtual_slot = Some(overridden.unwrap_or(table.len() - 1));
    }

    /// Whether a member function has the slot of one in a base.
    pub(super) fn overrides(&self, id: FunctionId) -> bool {
        let Function { class: Some(class), virtual_slot: Some(slot), .. } = self.functions[id.0] else {
            return false;
        };
        self.classes[class.0].bases.iter().any(|base| slot < self.classes[base.class.0].virtuals.len())
    }

    /// Whether an override's result would have to be moved to become that of the function that it overrides.
    pub(super) fn shifts_result(&self, id: FunctionId) -> bool {
        let Function { class: Some(class), virtual_slot: Some(slot), .. } = self.functions[id.0] else {
            return false;
        };
        let result =
            |function: FunctionId| self.functions[function.0].signature.returns.stored().pointee()?.class();
        let mut overridden = self.classes[class.0]
            .bases
            .iter()
            .filter_map(|base| self.classes[base.class.0].virtuals.get(slot));
        overridden.any(|&other| {
            matches!(
                result(id).zip(result(other)).and_then(|(own, base)| self.base_offset(own, base)),
                Some((1.., _))
            )
        })
    }

    /// An object's own class must define all its virtual functions, though its bases need not.
    pub(super) fn check_concrete(&self, ty: Type, span: Span) -> Result<()> {
        let Some(class) = ty.innermost().class() else { return Ok(()) };
        let is_pure = |function: &&FunctionId| matches!(self.functions[function.0].source, Source::Pure);
        match self.classes[class.0].virtuals.iter().find(is_pure) {
            Some(&pure) => {
                Err(problems::abstract_class(span, self.show(ty.innermost()), self.show_signature(pure)))
            }
            None => Ok(()),
        }
    }

    pub(super) fn is_aggregate(&self, ty: Type) -> bool {
        let Some(class) = ty.class().map(|class| &self.classes[class.0]) else { return ty.is_array() };
        let hides_field = class.fields.iter().any(|field| class.hides(field.name))
            || class.bases.iter().any(|base| base.access != Access::Public);
        !class.has_own_constructor && class.virtuals.is_empty() && !class.is_closure && !hides_field
    }

    pub fn non_trivial(&self, ty: Type) -> NonTrivial {
        ty.innermost().class().map(|class| self.classes[class.0].non_trivial).unwrap_or_default()
    }

    pub fn is_empty_class(&self, ty: Type) -> bool {
        ty.class().is_some_and(|class| self.classes[class.0].is_empty)
    }

    /// Bases, then fields: the order of construction.
    pub fn subobjects(&self, class: ClassId) -> Vec<Field<'a>> {
        let class = &self.classes[class.0];
        let bases =
            class.bases.iter().map(|base| Field::plain("", Kind::Class(base.class).into(), base.offset));
        bases
            .chain(
                class.fields.iter().copied().filter(|field| field.bits.is_none() || !field.name.is_empty()),
            )
            .collect()
    }
}
