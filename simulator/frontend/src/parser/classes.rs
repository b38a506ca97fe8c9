//! Class and enum definitions.

use super::declarations::Place;
use super::names::{Meaning, NameKind, Table};
use super::paths::Expect;
use super::specifiers::{Leading, is_type_word};
use super::{Parser, Position};
use crate::intern::{self, Name};
use crate::syntax::{Access, Base, Class, Declaration, Enum, Path, Specifiers, Type, TypeKind, UNNAMED};
use crate::{Result, problems};

impl Parser<'_> {
    /// class: `('struct' | 'class' | 'union') attribute* path? 'final'? (':' base,*)? '{' member* '}'`
    pub(super) fn class_specifier(
        &mut self,
        leading: &mut Leading,
        defined: &mut Vec<Declaration>,
    ) -> Result<TypeKind> {
        let packing = self.token().packing;
        let key = self.advance();
        let mut specifiers = Specifiers::default();
        self.attributes(&mut specifiers)?;
        let (start, is_named) = (self.position, self.at_path());
        let (path, known) = if is_named {
            let parsed = self.path(Expect::Type)?;
            (parsed.path, parsed.meaning)
        } else {
            (Path::plain(self.made_up_name(), self.previous_span()), Meaning::UNKNOWN)
        };
        let is_final = self.eat("final");
        let has_body = self.at("{") || self.at(":");
        if is_named && !has_body && (!self.at(";") || leading.specifiers.is_friend) {
            if known.kind == NameKind::Unknown {
                self.names.declare(path.name(), Meaning::of(NameKind::Type));
            }
            leading.members = known.members;
            return Ok(TypeKind::Elaborated(path));
        }
        let table = self.names.new_table();
        let is_new = self.names.find_own(self.names.home(), path.name()).is_none();
        if path.last().arguments.is_none() && (has_body || is_new) {
            self.names.declare(path.name(), Meaning { kind: NameKind::Type, members: Some(table) });
        }
        if let (Some(_), Some(template)) = (&path.last().arguments, known.members) {
            self.names.add_specialization(template, table);
        }
        let (bases, members) = if has_body || !is_named {
            let (bases, members) = self.class_body(path.name(), table)?;
            self.attributes(&mut specifiers)?;
            (bases, Some(members))
        } else {
            (Vec::new(), None)
        };
        leading.members = Some(table);
        let reference =
            if path.is_qualified() { self.path_again(start)? } else { Path::plain(path.name(), path.span) };
        let is_union = key == "union";
        let default_access = if key == "class" { Access::Private } else { Access::Public };
        let is_transparent = !is_named && self.at(";");
        defined.push(Declaration::Class(Class {
            path,
            is_union,
            is_final,
            default_access,
            is_transparent,
            specifiers,
            packing,
            bases,
            members,
        }));
        Ok(TypeKind::Elaborated(reference))
    }

    fn path_again(&mut self, start: Position) -> Result<Path> {
        let after = std::mem::replace(&mut self.position, start);
        let path = self.path(Expect::Type)?.path;
        self.position = after;
        Ok(path)
    }

    pub(super) fn made_up_name(&mut self) -> Name {
        self.unnamed += 1;
        intern::name(&format!("{UNNAMED} {}>", self.unnamed))
    }

    fn class_body(&mut self, name: Name, table: Table) -> Result<(Vec<Base>, Vec<Declaration>)> {
        let outer = self.names.current();
        self.names.switch_to(table);
        let bases = if self.eat(":") { self.separated(Self::base)? } else { Vec::new() };
        let opened = self.span();
        self.expect("{")?;
        self.prescan_members(name);
        let mut members = Vec::new();
        while !self.closes_brace(opened)? {
            if let Some(access) = self.access() {
                members.push(Declaration::Access(access));
                self.expect(":")?;
            } else {
                self.with_angles(false, |parser| parser.declaration(Place::Class(name), &mut members))?;
            }
        }
        self.names.switch_to(outer);
        Ok((bases, members))
    }

    fn access(&mut self) -> Option<Access> {
        let access = match self.peek() {
            "public" => Access::Public,
            "protected" => Access::Protected,
            "private" => Access::Private,
            _ => return None,
        };
        self.advance();
        Some(access)
    }

    /// base: `('public' | 'protected' | 'private')? (path | decltype) '...'?`
    fn base(&mut self) -> Result<Base> {
        let access = self.access();
        let (start, span) = (self.position, self.span());
        let kind = match self.peek() {
            "virtual" => return Err(problems::virtual_bases(span)),
            "decltype" => self.decltype()?,
            _ => {
                let parsed = self.path(Expect::Type)?;
                self.names.import(parsed.meaning.members);
                TypeKind::Named(parsed.path)
            }
        };
        Ok(Base { ty: Type::new(kind, span), access, expansion: self.expansion_since(start) })
    }

    /// enum: `'enum' ('class' | 'struct')? name? (':' type)? ('{' (name ('=' value)?),* '}')?`
    pub(super) fn enum_specifier(&mut self, defined: &mut Vec<Declaration>) -> Result<TypeKind> {
        self.expect("enum")?;
        let scoped = self.eat("class") || self.eat("struct");
        let mut specifiers = Specifiers::default();
        self.attributes(&mut specifiers)?;
        let span = self.span();
        if self.at_path() && !matches!(self.ahead(1), "{" | ":" | ";") {
            let path = self.path(Expect::Type)?.path;
            if self.at("{") || (self.at(":") && is_type_word(self.ahead(1))) || scoped {
                return Err(problems::rare_form(path.span, "enum Outer::Name {...}"));
            }
            return Ok(TypeKind::Named(path));
        }
        let name = if self.at_name() { self.advance() } else { self.made_up_name() };
        let underlying = if self.eat(":") { Some(self.type_specifiers()?) } else { None };
        self.names.declare(name, Meaning::of(NameKind::Type));
        let mut enumerators = Vec::new();
        if self.eat("{") {
            while !self.at("}") {
                let enumerator = self.name()?;
                self.attributes(&mut Specifiers::default())?;
                enumerators.push((enumerator, if self.eat("=") { Some(self.conditional()?) } else { None }));
                self.constants.push(enumerator);
                if !scoped {
                    self.names.declare(enumerator, Meaning::of(NameKind::Value));
                }
                if !self.eat(",") {
                    break;
                }
            }
            self.expect("}")?;
            self.attributes(&mut specifiers)?;
        }
        defined.push(Declaration::Enum(Enum {
            name,
            scoped,
            packed: specifiers.packed,
            underlying,
            enumerators,
        }));
        Ok(TypeKind::Named(Path::plain(name, span)))
    }
}
