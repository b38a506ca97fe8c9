//! Declarations of namespaces, aliases and enums, and the dispatch to the other kinds.

use super::suggestions::unsupported;
use super::{Checker, Entity, Enumeration, ScopeId, ScopeKind};
use crate::intern::Name;
use crate::syntax::{self, Declaration, Path, TemplateArgument, UNNAMED};
use crate::tree::Statement;
use crate::types::{Enum, EnumId, Kind, Type};
use crate::{Result, arithmetic, problems};

impl<'a> Checker<'a> {
    pub(super) fn declare_all(&mut self, declarations: &'a [Declaration]) -> Result<()> {
        for declaration in declarations {
            if let Err(error) = self.declare(declaration, &mut Vec::new()) {
                self.leave_out(declaration, error)?;
            }
            self.advance_point();
        }
        Ok(())
    }

    /// Inside a function, what must happen at run time goes to `out`.
    pub(super) fn declare(&mut self, declaration: &'a Declaration, out: &mut Vec<Statement>) -> Result<()> {
        match declaration {
            Declaration::Variable(variable) => self.declare_variable(variable, out).map(drop),
            Declaration::NamelessObject { variable, wants_shared } => {
                if *wants_shared {
                    self.report(*problems::nameless_shared(variable.path.span));
                }
                let object = self.declare_variable(variable, out)?;
                self.expose_object(&object)
            }
            Declaration::Bindings(bindings) => self.declare_bindings(bindings, None, out),
            Declaration::Function(function) => self.declare_function(function),
            Declaration::Class(class) => self.declare_class(class),
            Declaration::Enum(enumeration) => self.declare_enum(enumeration),
            Declaration::Alias { name, ty, align } => self.declare_alias(name, ty, align.as_deref()),
            Declaration::Namespace { name, inline, body } => {
                let scope = self.open_namespace(name, *inline);
                self.within(scope, |checker| checker.declare_all(body))
            }
            Declaration::NamespaceAlias { name, target } => {
                let scope = self.namespace(target)?;
                self.bind_new(name, Entity::Namespace(scope), target.span)
            }
            Declaration::UsingNamespace(path) => {
                let scope = self.namespace(path)?;
                if self.is_namespace(scope) {
                    self.import(self.context.scope, scope);
                } else {
                    // `using enum`
                    for (name, enumerator) in self.scopes[scope.0].names.clone() {
                        self.bind(self.home(), name, enumerator);
                    }
                }
                Ok(())
            }
            Declaration::Using(path, expansion) => {
                self.expand(expansion.as_ref(), path.span, |checker| checker.declare_using(path)).map(drop)
            }
            Declaration::StaticAssert { condition, message } => self.static_assert(condition, message),
            Declaration::Template { parameters, declaration } => {
                self.declare_template(parameters, declaration)
            }
            Declaration::Instantiation(declaration) => {
                self.ignoring_access(true, |checker| checker.declare_instantiation(declaration))
            }
            Declaration::FriendClass(ty) => self.add_friend_class(ty),
            Declaration::Access(_) => Ok(()),
        }
    }

    fn static_assert(&mut self, condition: &'a syntax::Expr, message: &str) -> Result<()> {
        if self.constant_condition(condition)? {
            return Ok(());
        }
        // A bundled header names a feature that it lacks this way.
        let missing = unsupported(message, condition.span).filter(|_| self.is_bundled(condition.span));
        Err(missing.unwrap_or_else(|| problems::static_assertion(condition.span, message)))
    }

    fn open_namespace(&mut self, name: Name, inline: bool) -> ScopeId {
        let (outer, key) = (self.context.scope, if name.is_empty() { UNNAMED } else { name });
        if let Some(Entity::Namespace(scope)) = self.own(outer, key) {
            return scope;
        }
        let scope = self.new_scope(ScopeKind::Namespace(name), outer);
        self.bind(outer, key, Entity::Namespace(scope));
        self.scopes[outer.0].imports.extend(inline.then_some(scope));
        scope
    }

    fn namespace(&mut self, path: &'a Path) -> Result<ScopeId> {
        match self.resolve_path(path)? {
            Entity::Namespace(scope) => Ok(scope),
            Entity::Type(Type { kind: Kind::Enum(enumeration), .. }) => {
                Ok(self.enums[enumeration.id.0].scope)
            }
            _ => Err(problems::not_a_scope(path.span, path.name())),
        }
    }

    fn declare_alias(
        &mut self,
        name: Name,
        written: &'a syntax::Type,
        align: Option<&'a TemplateArgument>,
    ) -> Result<()> {
        let ty = self.resolve_type(written)?;
        self.note_alias_align(name, ty, written, align)?;
        let own_name = match ty.kind {
            Kind::Class(class) => Some(&mut self.classes[class.0].name),
            Kind::Enum(enumeration) => Some(&mut self.enums[enumeration.id.0].name),
            _ => None,
        };
        if let Some(own_name) = own_name.filter(|own_name| own_name.starts_with(UNNAMED)) {
            *own_name = name;
        }
        // The prelude declares more than a real header would, so the reader's own meaning wins.
        self.bind(self.home(), name, Entity::Type(ty));
        Ok(())
    }

    fn declare_using(&mut self, path: &'a Path) -> Result<()> {
        let owner = self.owner_of(path)?.and_then(|scope| self.class_of_scope(scope));
        if let (Some(base), Some(class), [.., before, last]) =
            (owner, self.class_of_scope(self.home()), &path.segments[..])
            && (before.name == last.name || last.name == self.classes[base.0].name)
        {
            self.inherit_constructors(class, base);
            return Ok(());
        }
        match self.find_path(path)? {
            Entity::Functions(callables) => self.bind_callables(self.home(), path.name(), &callables),
            entity => self.bind(self.home(), path.name(), entity),
        }
        Ok(())
    }

    fn fixed_underlying_type(&mut self, written: &'a syntax::Enum) -> Result<Option<Type>> {
        let Some(underlying) = written.underlying.as_deref() else {
            return Ok(written.scoped.then_some(Type::INT));
        };
        let ty = self.resolve_type(underlying)?;
        if ty.is_integer() {
            Ok(Some(ty.unqualified()))
        } else {
            Err(problems::invalid_type(underlying.span))
        }
    }

    fn declare_enum(&mut self, written: &'a syntax::Enum) -> Result<()> {
        let (home, scope) = (self.home(), self.new_scope(ScopeKind::Block, self.context.scope));
        let fixed = self.fixed_underlying_type(written)?;
        let mut values: Vec<i128> = Vec::new();
        for (name, value) in &written.enumerators {
            let value = match value {
                Some(value) => self.within(scope, |checker| checker.written_integer(value))?,
                None => values.last().map_or(0, |last| last + 1),
            };
            values.push(value);
            self.bind(scope, name, constant(value, fixed.unwrap_or_else(|| smallest_holding(&[value]))));
        }
        let ty = match self.scopes[home.0].tags.get(written.name) {
            Some(&ty @ Type { kind: Kind::Enum(declared), .. }) => {
                self.enums[declared.id.0].scope = scope;
                ty
            }
            _ => {
                let promoted = fixed.unwrap_or_else(|| smallest_holding(&values)).interned();
                let unsigned = [Type::UNSIGNED, Type::SIZE]
                    .into_iter()
                    .find(|&ty| fixed.is_none() && holds(ty, &values));
                let narrow =
                    [Kind::UnsignedChar, Kind::SignedChar, Kind::UnsignedShort, Kind::Short].map(Type::from);
                let narrow =
                    narrow.into_iter().find(|&ty| written.packed && fixed.is_none() && holds(ty, &values));
                let underlying = narrow.or(unsigned).unwrap_or(*promoted).interned();
                self.enums.push(Enumeration { name: written.name, scope });
                Kind::Enum(Enum {
                    id: EnumId(self.enums.len() - 1),
                    scoped: written.scoped,
                    underlying,
                    promoted,
                })
                .into()
            }
        };
        self.bind(home, written.name, Entity::Type(ty));
        self.scopes[home.0].tags.insert(written.name, ty);
        for ((name, _), value) in written.enumerators.iter().zip(values) {
            self.bind(scope, name, constant(value, ty));
            if !written.scoped {
                self.bind(home, name, constant(value, ty));
            }
        }
        Ok(())
    }
}

pub fn constant(value: i128, ty: Type) -> Entity {
    let value = if ty.kind == Kind::Bool { i128::from(value != 0) } else { value };
    Entity::Constant(
        ty.scalar().map_or(0, |scalar| arithmetic::from_integer(scalar, value)),
        ty.unqualified(),
    )
}

fn holds(ty: Type, values: &[i128]) -> bool {
    ty.scalar().is_some_and(|scalar| {
        values
            .iter()
            .all(|&value| arithmetic::integer(scalar, arithmetic::from_integer(scalar, value)) == value)
    })
}

fn smallest_holding(values: &[i128]) -> Type {
    [Type::INT, Type::UNSIGNED, Type::LONG].into_iter().find(|&ty| holds(ty, values)).unwrap_or(Type::SIZE)
}
