//! Describes this checker's types, functions and variables as [`Symbol`]s, and says how each is linked.

use warpsim_lexer::Span;

use super::{Callable, Checker, Entity, Origin, ScopeId, ScopeKind, Source};
use crate::intern::Name;
use crate::symbol::{Description, Symbol};
use crate::syntax::CONVERSION;
use crate::tree::{FunctionId, GlobalId};
use crate::types::{ClassId, Kind, Qualifiers, Signature, Type};

impl Checker<'_> {
    fn intern(&self, description: Description) -> Symbol {
        self.program.symbols.intern(description)
    }

    /// Tells apart the entities that one piece of source declares in one scope, as a macro can.
    pub(super) fn next_ordinal(&mut self, scope: ScopeId, span: Span) -> u32 {
        let count = self.ordinals.entry((self.named_scope(scope), span)).or_default();
        std::mem::replace(count, *count + 1)
    }

    /// The nearest namespace, class or function.
    fn named_scope(&self, scope: ScopeId) -> ScopeId {
        let is_named = |scope: &ScopeId| {
            let scope = &self.scopes[scope.0];
            scope.function.is_some() || !matches!(scope.kind, ScopeKind::Template | ScopeKind::Block)
        };
        self.outwards(scope).find(is_named).unwrap_or(ScopeId::GLOBAL)
    }

    fn scope_symbol(&self, scope: ScopeId) -> Symbol {
        let scope = &self.scopes[self.named_scope(scope).0];
        match (scope.function, scope.kind, scope.parent) {
            (Some(function), ..) => self.function_symbol(function),
            (_, ScopeKind::Class(class), _) => self.class_symbol(class),
            (_, ScopeKind::Namespace(""), Some(parent)) => self.private(self.scope_symbol(parent)),
            (_, ScopeKind::Namespace(name), Some(parent)) => {
                self.member(self.scope_symbol(parent), name, None)
            }
            _ => self.intern(Description::GlobalNamespace),
        }
    }

    fn private(&self, scope: Symbol) -> Symbol {
        self.intern(Description::Private { scope, file: self.file })
    }

    fn member(&self, scope: Symbol, name: Name, origin: Option<&Origin>) -> Symbol {
        let arguments = origin.map(|origin| self.argument_symbols(&origin.arguments));
        self.intern(Description::Member { scope, name, arguments })
    }

    fn argument_symbols(&self, arguments: &[Entity]) -> Vec<Symbol> {
        let symbol = |argument: &Entity| match *argument {
            Entity::Type(ty) => self.type_symbol(ty),
            Entity::Constant(bits, ty) => {
                self.intern(Description::Constant { bits, ty: self.type_symbol(ty) })
            }
            Entity::Global(global) => self.global_symbol(global),
            Entity::Template(template) => {
                let template = &self.templates[template.0];
                self.member(self.scope_symbol(template.form.scope), template.name, None)
            }
            Entity::Functions(ref callables) => {
                let functions = callables.iter().copied().filter_map(Callable::function);
                self.intern(Description::Pack(functions.map(|id| self.function_symbol(id)).collect()))
            }
            Entity::Pack(ref elements) => self.intern(Description::Pack(self.argument_symbols(elements))),
            _ => self.type_symbol(Type::VOID),
        };
        arguments.iter().map(symbol).collect()
    }

    pub fn class_symbol(&self, id: ClassId) -> Symbol {
        let class = &self.classes[id.0];
        if let Some(symbol) = class.symbol.get() {
            return symbol;
        }
        let parent = self.scopes[class.scope.0].parent.unwrap_or(ScopeId::GLOBAL);
        let scope = self.scope_symbol(parent);
        let is_local =
            class.name.starts_with('<') || self.scopes[self.named_scope(parent).0].function.is_some();
        let symbol = if is_local {
            self.intern(Description::Local { scope, span: class.span, ordinal: class.ordinal })
        } else {
            self.member(scope, class.name, class.origin.as_ref())
        };
        class.symbol.set(Some(symbol));
        symbol
    }

    pub fn type_symbol(&self, ty: Type) -> Symbol {
        let of = |ty: &Type| self.type_symbol(*ty);
        let symbol = match ty.kind {
            Kind::Class(class) => self.class_symbol(class),
            Kind::Enum(enumeration) => {
                let enumeration = &self.enums[enumeration.id.0];
                self.member(self.scope_symbol(enumeration.scope), enumeration.name, None)
            }
            Kind::Function(signature) => self.signature_symbol(signature, signature.returns),
            Kind::Pointer(target) => self.intern(Description::Pointer(of(target))),
            Kind::Reference(target) => self.intern(Description::Reference(of(target))),
            Kind::RvalueReference(target) => self.intern(Description::RvalueReference(of(target))),
            Kind::Array(element, extent) => self.intern(Description::Array { element: of(element), extent }),
            Kind::MemberPointer(class, member) => self
                .intern(Description::MemberPointer { class: self.class_symbol(class), member: of(member) }),
            kind => self.intern(Description::BuiltIn(kind)),
        };
        if ty.qualifiers == Qualifiers::NONE {
            symbol
        } else {
            self.intern(Description::Qualified(symbol, ty.qualifiers))
        }
    }

    fn signature_symbol(&self, signature: &Signature, returns: Type) -> Symbol {
        self.intern(Description::Signature {
            returns: self.type_symbol(returns),
            parameters: signature.parameters.iter().map(|ty| self.type_symbol(*ty)).collect(),
            variadic: signature.variadic,
            is_noexcept: signature.is_noexcept,
        })
    }

    /// Only a conversion or a template's instance is known by its result, and not by an `auto` one, which may be a
    /// class inside the function itself.
    pub fn function_symbol(&self, id: FunctionId) -> Symbol {
        let function = &self.functions[id.0];
        let namespace = || self.scope_symbol(self.enclosing_namespace(function.scope));
        let scope = match function.class {
            Some(class) => self.class_symbol(class),
            None if function.specifiers.is_static && !self.is_bundled(function.span) => {
                self.private(namespace())
            }
            None if function.specifiers.has_c_linkage => self.intern(Description::CLinkage),
            None => namespace(),
        };
        let is_deduced = function.written_signature.is_some_and(|written| written.returns.is_deduced());
        let returns = if (function.name == CONVERSION || function.origin.is_some()) && !is_deduced {
            function.signature.returns
        } else {
            Type::VOID
        };
        self.intern(Description::Function {
            name: self.member(scope, function.name, function.origin.as_ref()),
            signature: self.signature_symbol(function.signature, returns),
            this: function.this.unwrap_or_default(),
            object: function.object,
        })
    }

    /// The library's variables are one for the whole program, however its headers declare them.
    pub fn global_symbol(&self, id: GlobalId) -> Symbol {
        let global = &self.globals[id.0];
        let mut scope = self.scope_symbol(global.scope);
        if global.owner.is_some() {
            scope = self.intern(Description::Local { scope, span: global.span, ordinal: global.ordinal });
        } else if global.class.is_none() && !self.is_bundled(global.span) {
            let is_private_constant = global.ty.qualifiers.is_const
                && !(global.declared_extern || global.declared_inline || global.origin.is_some());
            if global.declared_static || is_private_constant {
                scope = self.private(scope);
            }
        }
        self.member(scope, global.name, global.origin.as_ref())
    }

    /// Whether this is a definition that no other file may repeat, as an `inline` one may be repeated.
    pub fn is_sole_function(&self, id: FunctionId) -> bool {
        let function = &self.functions[id.0];
        let Source::Written(written) = function.source else { return false };
        let is_inline = [&function.specifiers, &written.specifiers]
            .into_iter()
            .any(|specifiers| specifiers.is_inline || specifiers.is_constexpr);
        let is_inside_class =
            !written.path.is_qualified() && self.enclosing_classes(function.scope).next().is_some();
        !(is_inline
            || is_inside_class
            || function.origin.is_some()
            || self.is_in_class_template(function.scope)
            || self.is_bundled(function.span))
    }

    pub fn is_sole_global(&self, id: GlobalId) -> bool {
        let global = &self.globals[id.0];
        global.is_defined
            && !(global.declared_inline
                || global.owner.is_some()
                || global.origin.is_some()
                || (global.class.is_some() && global.constant.is_some())
                || self.is_in_class_template(global.scope)
                || self.is_bundled(global.span))
    }
}
