//! Variables, functions, namespaces, aliases and templates.

use std::rc::Rc;

use warpsim_lexer::TokenKind;

use super::Parser;
use super::concepts::applied;
use super::declarators::Naming;
use super::lambdas::{is_abbreviated, with_auto_parameters};
use super::names::{Meaning, NameKind};
use super::paths::Expect;
use super::specifiers::Leading;
use crate::intern::Name;
use crate::syntax::{
    Bindings, Body, CONSTRUCTOR, Class, Declaration, Function, Initializer, MemberInitializer, Path,
    Signature, Specifiers, TemplateParameter, Type, TypeKind, TypeOrValue, TypeRef, Variable, guide_name,
};
use crate::types::Kind;
use crate::{Result, problems};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Place {
    Namespace,
    Class(Name),
    Block,
    /// The first clause of `for`, `if`, `while` or `switch`, which the caller ends.
    Header,
}

/// What specifiers declare when `;` follows them. `defined` is the class that they define outside any other.
fn without_declarator(
    Leading { specifiers, ty, .. }: Leading,
    defined: Option<&Declaration>,
) -> Option<Declaration> {
    match (defined, ty) {
        (_, ty) if specifiers.is_friend => ty.map(Declaration::FriendClass),
        (Some(Declaration::Class(Class { is_transparent: true, .. })), Some(ty)) => {
            let path = Path::plain("", ty.span);
            let wants_shared = specifiers.shared;
            let specifiers = Specifiers { is_static: specifiers.is_static, ..Specifiers::default() };
            let variable = Variable { path, ty, specifiers, initializer: None, bits: None };
            Some(Declaration::NamelessObject { variable, wants_shared })
        }
        _ => None,
    }
}

impl Parser<'_> {
    pub(super) fn declaration(&mut self, place: Place, out: &mut Vec<Declaration>) -> Result<()> {
        self.nested(|parser| {
            let declaration = match (parser.peek(), parser.ahead(1)) {
                (";", _) => return parser.expect(";"),
                ("}", _) if place == Place::Namespace => return Err(problems::stray_brace(parser.span())),

                ("concept", _) if parser.ahead(2) == "=" && !parser.names.find("concept").is_type() => {
                    parser.concept()?
                }
                ("namespace", _) | ("inline", "namespace") => parser.namespace()?,
                ("using", _) => return parser.using(out),
                ("static_assert", _) => parser.static_assert()?,
                ("template", _) | ("extern", "template") => return parser.template(place, out),
                ("extern", _) if parser.lexeme(1).kind == TokenKind::String => {
                    return parser.linkage(place, out);
                }
                _ if place == Place::Namespace && parser.at_deduction_guide()? => parser.deduction_guide()?,
                _ => return parser.simple_declaration(place, out),
            };
            out.push(declaration);
            Ok(())
        })
    }

    fn at_deduction_guide(&mut self) -> Result<bool> {
        let is_possible = self.at("explicit") || (self.at_name() && self.ahead(1) == "(");
        Ok(is_possible
            && self.look_ahead(|parser| {
                parser.eat("explicit");
                parser.name()?;
                parser.skip_group("(", ")").map(|()| parser.at("->"))
            })?)
    }

    /// deduction-guide: `'explicit'? name parameters '->' type-id ';'`
    fn deduction_guide(&mut self) -> Result<Declaration> {
        self.eat("explicit");
        let span = self.span();
        let path = Path::plain(guide_name(self.name()?), span);
        let signature = Rc::new(self.signature(Type::new(TypeKind::Auto, span))?);
        self.expect(";")?;
        let specifiers = Specifiers::default();
        Ok(Declaration::Function(Function {
            path,
            signature,
            specifiers,
            member_initializers: Vec::new(),
            body: Body::None,
        }))
    }

    /// linkage: `'extern' string ('{' declaration* '}' | declaration)`
    fn linkage(&mut self, place: Place, out: &mut Vec<Declaration>) -> Result<()> {
        self.advance();
        let is_c = self.string_bytes()? == b"C";
        let (first, is_block) = (out.len(), self.at("{"));
        if is_block {
            self.declaration_block(out)?
        } else {
            self.declaration(place, out)?
        }
        for declared in &mut out[first..] {
            match declared {
                Declaration::Variable(variable) => variable.specifiers.is_extern |= !is_block,
                Declaration::Function(function) => function.specifiers.has_c_linkage |= is_c,
                _ => {}
            }
        }
        Ok(())
    }

    fn declaration_block(&mut self, out: &mut Vec<Declaration>) -> Result<()> {
        let opened = self.span();
        self.expect("{")?;
        while !self.closes_brace(opened)? {
            self.declaration(Place::Namespace, out)?;
        }
        Ok(())
    }

    /// namespace: `'inline'? 'namespace' name? ('=' path ';' | namespace-body)`
    fn namespace(&mut self) -> Result<Declaration> {
        let inline = self.eat("inline");
        self.expect("namespace")?;
        self.attributes(&mut Specifiers::default())?;
        let name = self.optional_name();
        if self.eat("=") {
            let target = self.path(Expect::Type)?;
            self.names.declare(name, target.meaning);
            self.expect(";")?;
            return Ok(Declaration::NamespaceAlias { name, target: target.path });
        }
        self.namespace_body(name, inline || name.is_empty())
    }

    /// namespace-body: `'::' name namespace-body | '{' declaration* '}'`
    fn namespace_body(&mut self, name: Name, inline: bool) -> Result<Declaration> {
        let outer = self.names.current();
        let known = self.names.find_own(outer, name).and_then(|meaning| meaning.members);
        let table = known.unwrap_or_else(|| self.names.new_namespace());
        self.names.declare(name, Meaning { kind: NameKind::Namespace, members: Some(table) });
        self.names.import(inline.then_some(table));
        self.names.switch_to(table);
        let mut body = Vec::new();
        self.attributes(&mut Specifiers::default())?;
        if self.eat("::") {
            let (inline, inner) = (self.eat("inline"), self.name()?);
            body.push(self.nested(|parser| parser.namespace_body(inner, inline))?);
        } else {
            self.declaration_block(&mut body)?;
        }
        self.names.switch_to(outer);
        Ok(Declaration::Namespace { name, inline, body })
    }

    /// using: `'using' ('namespace' path | name '=' type-id | used-name,*) ';'`
    fn using(&mut self, out: &mut Vec<Declaration>) -> Result<()> {
        self.expect("using")?;
        // An enum's names can be imported as a namespace's are.
        if self.eat("namespace") || self.eat("enum") {
            let target = self.path(Expect::Type)?;
            self.names.import(target.meaning.members);
            out.push(Declaration::UsingNamespace(target.path));
        } else if self.at_name() && matches!(self.ahead(1), "=" | "[" | "__attribute__" | "__align__") {
            let name = self.advance();
            let mut specifiers = Specifiers::default();
            self.attributes(&mut specifiers)?;
            self.expect("=")?;
            let Leading { ty, members, .. } = self.leading(None, out)?;
            let base = ty.ok_or_else(|| problems::expected_type(self.blamed_span(), self.found()))?;
            out.push(Declaration::Alias {
                name,
                ty: self.abstract_declarator(base)?,
                align: specifiers.align.pop(),
            });
            self.names.declare(name, Meaning { kind: NameKind::Type, members });
        } else {
            out.extend(self.separated(Self::used_name)?);
        }
        self.expect(";")
    }

    /// used-name: `'typename'? path '...'?`
    fn used_name(&mut self) -> Result<Declaration> {
        let start = self.position;
        let is_type = self.eat("typename");
        let target = self.path(Expect::Type)?;
        self.names
            .declare(target.path.name(), if is_type { Meaning::of(NameKind::Type) } else { target.meaning });
        Ok(Declaration::Using(target.path, self.expansion_since(start)))
    }

    /// static-assert: `'static_assert' '(' expression (',' string)? ')' ';'`
    fn static_assert(&mut self) -> Result<Declaration> {
        self.advance();
        let declaration = self.enclosed("(", ")", |parser| {
            let condition = parser.assignment()?;
            let message = if parser.eat(",") { parser.string_bytes()? } else { Vec::new() };
            Ok(Declaration::StaticAssert {
                condition,
                message: String::from_utf8_lossy(&message).into_owned(),
            })
        })?;
        self.expect(";")?;
        Ok(declaration)
    }

    /// template: `'extern'? 'template' ('<' template-parameter,* '>')? declaration`
    fn template(&mut self, place: Place, out: &mut Vec<Declaration>) -> Result<()> {
        self.eat("extern");
        self.expect("template")?;
        let outer = self.names.enter_template();
        let parameters = if self.at("<") { Some(self.template_parameters()?) } else { None };
        let mut inner = Vec::new();
        self.declaration(place, &mut inner)?;
        self.names.switch_to(outer);
        out.extend(inner.pop().map(|declaration| match (parameters, declaration) {
            (Some(mut parameters), Declaration::Template { parameters: automatic, declaration })
                if is_abbreviated(&automatic) =>
            {
                parameters.extend(automatic);
                Declaration::Template { parameters, declaration }
            }
            (Some(parameters), declaration) => {
                Declaration::Template { parameters, declaration: Box::new(declaration) }
            }
            (None, declaration) => Declaration::Instantiation(Box::new(declaration)),
        }));
        Ok(())
    }

    pub(super) fn template_parameters(&mut self) -> Result<Vec<TemplateParameter>> {
        self.expect("<")?;
        let mut parameters = if self.at(">") {
            Vec::new()
        } else {
            self.with_angles(true, |parser| parser.separated(Self::template_parameter))?
        };
        self.close_angle()?;
        if let Some((constraint, last)) = self.requires_clause()?.zip(parameters.last_mut()) {
            last.constraints.push(constraint);
        }
        Ok(parameters)
    }

    /// template-parameter: `('template' template-parameters)? ('class' | 'typename') '...'? name?`
    /// `('=' type-id)? | parameter`
    fn template_parameter(&mut self) -> Result<TemplateParameter> {
        let takes_template = self.eat("template");
        if takes_template {
            let outer = self.names.enter();
            self.nested(Self::template_parameters)?;
            self.names.switch_to(outer);
        }
        let names_a_type = self.lexeme(1).is_name && matches!(self.ahead(2), "::" | "<");
        let concept = self.attempt(|parser| Ok(parser.concept_name()?.filter(|_| !parser.at("auto"))))?;
        if concept.is_none() && (!matches!(self.peek(), "class" | "typename") || names_a_type) {
            let parameter = self.parameter()?;
            self.names.declare_parameter(parameter.name, NameKind::Value);
            let is_pack = parameter.expansion.is_some();
            let default = parameter.default.map(TypeOrValue::Value);
            return Ok(TemplateParameter {
                name: parameter.name,
                ty: Some(parameter.ty),
                is_pack,
                default,
                constraints: Vec::new(),
            });
        }
        if concept.is_none() {
            self.advance();
        }
        let is_pack = self.eat("...");
        let name =
            if self.at_name() || concept.is_none() { self.optional_name() } else { self.made_up_name() };
        let constraints = Vec::from_iter(concept.map(|concept| applied(concept, name, is_pack)));
        let default = if self.eat("=") { Some(TypeOrValue::Type(self.type_id()?)) } else { None };
        self.names
            .declare_parameter(name, if takes_template { NameKind::TypeTemplate } else { NameKind::Type });
        Ok(TemplateParameter { name, ty: None, is_pack, default, constraints })
    }

    /// simple-declaration: `specifiers (init-declarator,* ';' | function-definition)`
    fn simple_declaration(&mut self, place: Place, out: &mut Vec<Declaration>) -> Result<()> {
        let class = if let Place::Class(name) = place { Some(name) } else { None };
        if place == Place::Namespace && self.at_stray_statement() {
            return Err(problems::expected_declaration(self.span(), self.found()));
        }
        let (start, defined) = (self.position, out.len());
        let leading = self.leading(class, out)?;
        if self.position == start && !self.at_path() && !matches!(self.peek(), "~" | "operator") {
            return Err(problems::expected_declaration(self.blamed_span(), self.found()));
        }
        if self.eat(";") {
            out.extend(without_declarator(leading, out[defined..].last().filter(|_| class.is_none())));
            return Ok(());
        }
        if out.len() > defined && (self.at_specifier_keyword() || self.at("template") || self.at_end()) {
            return self.expect(";");
        }

        if let Some(ty) = leading.ty.clone().filter(|_| self.at_specifier_keyword()) {
            // In `_global_ void f()`, the first word was taken for a type. The checker will explain it.
            out.push(Declaration::Alias { name: "", ty, align: None });
        }
        loop {
            let declaration = self.init_declarator(&leading, place)?;
            let has_body =
                matches!(declaration, Declaration::Function(Function { body: Body::Block(_), .. }));
            out.push(with_auto_parameters(declaration));
            if has_body {
                return Ok(());
            }
            if !self.eat(",") {
                return if place == Place::Header { Ok(()) } else { self.expect(";") };
            }
        }
    }

    fn at_stray_statement(&self) -> bool {
        let is_indexed = self.ahead(1) == "[" && self.ahead(2) != "[";
        self.at_name()
            && (is_indexed || matches!(self.ahead(1), "=" | "+=" | "++" | "." | "->" | "<<" | "<<<"))
    }

    /// init-declarator: `declarator (':' width)? initializer? | '[' name,* ']' initializer`
    fn init_declarator(&mut self, leading: &Leading, place: Place) -> Result<Declaration> {
        let mut specifiers = leading.specifiers.clone();
        // Old books write `main()` with no type, and nvcc assumes `int`.
        let is_bare_main = leading.ty.is_none() && self.at("main");
        let implied = if is_bare_main { Kind::Int } else { Kind::Void };
        let base = leading.ty.clone().unwrap_or_else(|| Type::new(TypeKind::BuiltIn(implied), self.span()));
        let in_class = matches!(place, Place::Class(_));
        if base.is_deduced() && (self.at("[") || (matches!(self.peek(), "&" | "&&") && self.ahead(1) == "["))
        {
            return self.bindings(base, specifiers);
        }
        if in_class && self.at(":") {
            return self
                .variable(Path::plain("", self.span()), base, specifiers, true)
                .map(Declaration::Variable);
        }
        let outer = self.names.current();
        let declarator =
            self.declarator(base, if in_class { Naming::Member } else { Naming::Variable }, &mut specifiers)?;
        self.attributes(&mut specifiers)?;
        let mut path =
            declarator.name.ok_or_else(|| problems::expected_name(self.span(), self.found()))?.path;
        if leading.ty.is_none() && !is_bare_main && !path.name().starts_with('<') {
            if !in_class && !path.is_qualified() {
                return Err(problems::expected_type(path.span, format!("`{}`", path.name())));
            }
            path.segments.last_mut().into_iter().for_each(|segment| segment.name = CONSTRUCTOR);
        }
        if specifiers.is_typedef {
            self.names.declare(path.name(), Meaning { kind: NameKind::Type, members: leading.members });
            return Ok(Declaration::Alias {
                name: path.name(),
                ty: declarator.ty,
                align: specifiers.align.pop(),
            });
        }
        if !path.is_qualified() && !specifiers.is_friend {
            self.names.declare(path.name(), Meaning::of(NameKind::Value));
        }
        let declaration = match &declarator.ty.kind {
            TypeKind::Function(signature) => {
                Declaration::Function(self.function(path, signature.clone(), specifiers, place)?)
            }
            _ => Declaration::Variable(self.variable(path, declarator.ty, specifiers, in_class)?),
        };
        self.names.switch_to(outer);
        Ok(declaration)
    }

    fn variable(
        &mut self,
        path: Path,
        ty: TypeRef,
        specifiers: Specifiers,
        in_class: bool,
    ) -> Result<Variable> {
        self.fields.extend(in_class.then(|| path.name()));
        self.constants.extend((in_class && specifiers.is_static).then(|| path.name()));
        let bits = if in_class && self.eat(":") { Some(self.conditional()?) } else { None };
        Ok(Variable { path, ty, specifiers, bits, initializer: self.initializer()? })
    }

    fn bindings(&mut self, base: TypeRef, specifiers: Specifiers) -> Result<Declaration> {
        let span = self.span();
        let ty = self.pointer_operators(base)?;
        let names = self.enclosed("[", "]", |parser| parser.separated(Self::name))?;
        for name in &names {
            self.names.declare(name, Meaning::of(NameKind::Value));
        }
        let whole = self.variable(Path::plain("", self.since(span)), ty, specifiers, false)?;
        Ok(Declaration::Bindings(Bindings { names, whole }))
    }

    /// initializer: `'=' initializer-value | arguments | braces`
    pub(super) fn initializer(&mut self) -> Result<Option<Initializer>> {
        Ok(Some(match self.peek() {
            "(" => Initializer::Parentheses(self.arguments()?),
            "{" => Initializer::Braces(self.braces()?),
            _ if self.eat("=") => Initializer::Copy(self.initializer_value()?),
            _ => return Ok(None),
        }))
    }

    /// function: `('override' | 'final')* ('=' ('default' | 'delete' | '0') | (':' member-initializer,*)? block)?`
    fn function(
        &mut self,
        path: Path,
        signature: Rc<Signature>,
        mut specifiers: Specifiers,
        place: Place,
    ) -> Result<Function> {
        while matches!(self.peek(), "override" | "final") {
            specifiers.is_override |= self.advance() == "override";
            specifiers.is_virtual = true;
        }
        let outer = self.names.enter();
        self.declare_parameters(&signature.parameters);
        let mut member_initializers = Vec::new();
        if path.name() == CONSTRUCTOR && self.eat(":") {
            member_initializers = self.separated(Self::member_initializer)?;
        }
        let body = if self.at("{") && place == Place::Block {
            return Err(problems::nested_function(path.span, path.name()));
        } else if self.at("try") && matches!(path.name(), CONSTRUCTOR | crate::syntax::DESTRUCTOR) {
            return Err(problems::try_around_constructor(self.span()));
        } else if self.at("{") || self.at("try") {
            Body::Block(self.function_block()?)
        } else if self.eat("=") {
            match self.advance() {
                "default" => Body::Default,
                "delete" => Body::Delete,
                _ => Body::Pure,
            }
        } else {
            Body::None
        };
        self.names.switch_to(outer);
        Ok(Function { path, signature, specifiers, member_initializers, body })
    }

    /// member-initializer: `path (arguments | braces) '...'?`
    fn member_initializer(&mut self) -> Result<MemberInitializer> {
        if self.at("decltype") {
            return Err(problems::rare_form(self.span(), ": decltype(base)(...)"));
        }
        let start = self.position;
        let path = self.path(Expect::Type)?.path;
        let initializer =
            self.initializer()?.ok_or_else(|| problems::expected_token(self.span(), "(", self.found()))?;
        Ok(MemberInitializer { path, initializer, expansion: self.expansion_since(start) })
    }
}
