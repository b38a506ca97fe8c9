//! The words before a declarator: its base type, storage, execution space and attributes.

use std::rc::Rc;

use warpsim_lexer::Span;

use super::Parser;
use super::names::{NameKind, Table};
use super::paths::Expect;
use crate::intern::{self, Name};
use crate::syntax::{
    Class, Declaration, Expr, ExprKind, Path, Root, Segment, Specifiers, TemplateArgument, Type, TypeKind,
    TypeOrValue, TypeRef,
};
use crate::types::{Kind, Qualifiers, WIDEST_SCALAR_BYTES};
use crate::{Result, problems};

#[derive(Default)]
pub struct Leading {
    pub specifiers: Specifiers,
    /// Absent before a constructor, destructor or conversion.
    pub ty: Option<TypeRef>,
    /// The members of the named type, for an alias to inherit.
    pub members: Option<Table>,
}

pub fn is_type_word(word: &str) -> bool {
    matches!(
        word,
        "void"
            | "bool"
            | "char"
            | "short"
            | "int"
            | "long"
            | "float"
            | "double"
            | "signed"
            | "unsigned"
            | "wchar_t"
            | "char16_t"
            | "char32_t"
            | "__int128"
    )
}

fn flag<'s>(specifiers: &'s mut Specifiers, word: &str) -> Option<&'s mut bool> {
    Some(match word {
        "typedef" => &mut specifiers.is_typedef,
        "static" | "thread_local" => &mut specifiers.is_static,
        "extern" => &mut specifiers.is_extern,
        "inline" | "__forceinline__" => &mut specifiers.is_inline,
        "constexpr" => &mut specifiers.is_constexpr,
        "virtual" => &mut specifiers.is_virtual,
        "explicit" => &mut specifiers.is_explicit,
        "friend" => &mut specifiers.is_friend,
        "mutable" => &mut specifiers.is_mutable,
        "__host__" => &mut specifiers.host,
        "__device__" => &mut specifiers.device,
        "__global__" => &mut specifiers.global,
        "__shared__" => &mut specifiers.shared,
        "__constant__" => &mut specifiers.constant,
        "__managed__" => &mut specifiers.managed,
        _ => return None,
    })
}

fn is_ignored(word: &str) -> bool {
    matches!(
        word,
        "register"
            | "__noinline__"
            | "__grid_constant__"
            | "__restrict__"
            | "__extension__"
            | "__inline_hint__"
            | "__nv_pure__"
            | "constinit"
    )
}

fn built_in_type(words: &[Name], span: Span) -> Result<Kind> {
    let mut sorted: Vec<Name> =
        words.iter().copied().filter(|word| !matches!(*word, "signed" | "unsigned")).collect();
    tiny_sort::unstable::sort(&mut sorted);
    let sign = words.len() - sorted.len();
    let pick = |signed, unsigned| if words.contains(&"unsigned") { unsigned } else { signed };
    Ok(match (sorted.as_slice(), sign) {
        (["void"], 0) => Kind::Void,
        (["bool"], 0) => Kind::Bool,
        (["float"], 0) => Kind::Float,
        (["double"], 0) => Kind::Double,
        (["double", "long"], 0) => Kind::LongDouble,
        (["char"], 0) => Kind::Char,
        (["wchar_t"], 0) => Kind::WideChar,
        (["char16_t"], 0) => Kind::Char16,
        (["char32_t"], 0) => Kind::Char32,
        (["char"], 1) => pick(Kind::SignedChar, Kind::UnsignedChar),
        (["short"] | ["int", "short"], ..2) => pick(Kind::Short, Kind::UnsignedShort),
        ([] | ["int"], ..2) => pick(Kind::Int, Kind::Unsigned),
        (["long"] | ["int", "long"], ..2) => pick(Kind::Long, Kind::UnsignedLong),
        (["long", "long"] | ["int", "long", "long"], ..2) => pick(Kind::LongLong, Kind::UnsignedLongLong),
        (["__int128"], _) => return Err(problems::wide_integers(span)),
        _ => return Err(problems::conflicting_types(span, words.join(" "))),
    })
}

impl Parser<'_> {
    /// At a keyword that can only begin a declaration or a type.
    pub(super) fn at_specifier_keyword(&self) -> bool {
        let word = self.peek();
        is_type_word(word)
            || is_ignored(word)
            || flag(&mut Specifiers::default(), word).is_some()
            || matches!(
                word,
                "const"
                    | "volatile"
                    | "auto"
                    | "struct"
                    | "class"
                    | "union"
                    | "enum"
                    | "typename"
                    | "decltype"
                    | "alignas"
                    | "__align__"
                    | "__attribute__"
                    | "__underlying_type"
                    | "__launch_bounds__"
                    | "__maxnreg__"
            )
    }

    /// specifiers: `(flag | attribute | qualifier | type-word | class | enum | path)*`
    ///
    /// Classes and enums defined on the way go to `defined`.
    pub(super) fn leading(&mut self, class: Option<Name>, defined: &mut Vec<Declaration>) -> Result<Leading> {
        let mut leading = Leading::default();
        let (mut qualifiers, mut words, mut span) = (Qualifiers::NONE, Vec::new(), self.span());
        loop {
            self.attributes(&mut leading.specifiers)?;
            let word = self.peek();
            if word == "explicit" && self.ahead(1) == "(" {
                return Err(problems::later_standard(self.span(), "explicit(condition)"));
            } else if let Some(flag) = flag(&mut leading.specifiers, word) {
                *flag = true;
                self.advance();
            } else if self.qualifier(&mut qualifiers)
                || (leading.ty.is_none() && words.is_empty() && self.skip_concept()?)
            {
                // Already taken.
            } else if is_type_word(word) && leading.ty.is_none() {
                span = self.span();
                words.push(self.advance());
            } else if leading.ty.is_some() || !words.is_empty() || self.at_special_member(class)? {
                break;
            } else if leading.specifiers.global && self.at_name() && self.ahead(1) == "(" {
                // A kernel's name with no `void` before it.
                break;
            } else {
                span = self.span();
                let Some(kind) = self.named_type(&mut leading, defined)? else { break };
                leading.ty = Some(Type::new(kind, self.since(span)));
            }
        }
        if !words.is_empty() {
            leading.ty = Some(Type::new(TypeKind::BuiltIn(built_in_type(&words, span)?), span));
        }
        leading.ty = leading.ty.map(|ty| qualified(ty, qualifiers));
        Ok(leading)
    }

    fn named_type(
        &mut self,
        leading: &mut Leading,
        defined: &mut Vec<Declaration>,
    ) -> Result<Option<TypeKind>> {
        Ok(Some(match self.peek() {
            "struct" | "class" | "union" => self.class_specifier(leading, defined)?,
            "enum" => self.enum_specifier(defined)?,
            "auto" => {
                self.advance();
                TypeKind::Auto
            }
            "__underlying_type" => {
                self.advance();
                TypeKind::Underlying(self.enclosed("(", ")", Self::type_id)?)
            }
            "typename" if self.ahead(1) == "decltype" => {
                self.advance();
                self.decltype()?
            }
            "decltype" => self.decltype()?,
            _ if self.eat("typename") || self.at_path() => {
                let parsed = self.path(Expect::Type)?;
                leading.members = parsed.meaning.members;
                TypeKind::Named(parsed.path)
            }
            _ => return Ok(None),
        }))
    }

    /// decltype: `'decltype' '(' ('auto' | expression) ')' ('::' path)?`
    pub(super) fn decltype(&mut self) -> Result<TypeKind> {
        let (span, is_typeof) = (self.span(), self.token().text.contains("typeof"));
        self.expect("decltype")?;
        if is_typeof {
            return self.enclosed("(", ")", Self::type_of);
        }
        let operand = self.enclosed("(", ")", |parser| {
            if parser.eat("auto") {
                Ok(None)
            } else {
                parser.unevaluated(Self::expression).map(|value| Some(Box::new(value)))
            }
        })?;
        let kind = TypeKind::Decltype(operand);
        if !self.eat("::") {
            return Ok(kind);
        }
        Ok(TypeKind::Named(self.path_from(Root::Type(Type::new(kind, span)), Expect::Anything)?.path))
    }

    /// The operand of GCC's `typeof`, which may be a type, and never gives a reference.
    fn type_of(&mut self) -> Result<TypeKind> {
        let span = self.span();
        let ty = match self.optional_type()? {
            Some(ty) => ty,
            None => Type::new(TypeKind::Decltype(Some(Box::new(self.expression()?))), span),
        };
        let arguments = Some(vec![TemplateArgument { value: TypeOrValue::Type(ty), expansion: None }]);
        let segments = vec![
            Segment { name: "std", arguments: None, span },
            Segment { name: "remove_reference_t", arguments, span },
        ];
        Ok(TypeKind::Named(Path { root: Root::Global, segments, conversion: None, span }))
    }

    /// At a name with no type before it: a constructor, destructor or conversion, or an old-style `main`.
    fn at_special_member(&mut self, class: Option<Name>) -> Result<bool> {
        if !self.at_name() {
            return Ok(false);
        }
        if (class == Some(self.peek()) || self.at("main")) && self.ahead(1) == "(" {
            return Ok(self.ahead(2) != "*");
        }
        if !matches!(self.ahead(1), "::" | "<") || class.is_some() {
            return Ok(false);
        }
        self.look_ahead(|parser| {
            let path = parser.path(Expect::Type)?.path;
            let [.., owner, last] = path.segments.as_slice() else { return Ok(false) };
            Ok(parser.at("(") && (owner.name == last.name || last.name.starts_with('<')))
        })
    }

    pub(super) fn type_specifiers(&mut self) -> Result<TypeRef> {
        let mut defined = Vec::new();
        let ty = self.leading(None, &mut defined)?.ty;
        // `new struct Node;` only looks like a declaration.
        if defined.iter().any(|defined| !matches!(defined, Declaration::Class(Class { members: None, .. }))) {
            return Err(problems::type_defined_here(self.previous_span()));
        }
        ty.ok_or_else(|| problems::expected_type(self.blamed_span(), self.found()))
    }

    /// type-id: `specifiers abstract-declarator`
    pub(super) fn type_id(&mut self) -> Result<TypeRef> {
        self.nested(|parser| {
            let base = parser.type_specifiers()?;
            parser.abstract_declarator(base)
        })
    }

    fn qualifier(&mut self, qualifiers: &mut Qualifiers) -> bool {
        match self.peek() {
            "const" => qualifiers.is_const = true,
            "volatile" => qualifiers.is_volatile = true,
            word if is_ignored(word) => {}
            _ => return false,
        }
        self.advance();
        true
    }

    pub(super) fn qualifiers(&mut self) -> Qualifiers {
        let mut qualifiers = Qualifiers::NONE;
        while self.qualifier(&mut qualifiers) {}
        qualifiers
    }

    pub(super) fn trailing_qualifiers(&mut self, ty: TypeRef) -> TypeRef {
        qualified(ty, self.qualifiers())
    }

    /// attribute: `'[[' ... ']]' | '__attribute__' '((' ... '))' | ('alignas' | '__align__' | '__launch_bounds__') '(' ... ')'`
    pub(super) fn attributes(&mut self, specifiers: &mut Specifiers) -> Result<()> {
        loop {
            match self.peek() {
                "[" if self.ahead(1) == "[" && self.ahead(2) == "gnu" && self.ahead(3) == "::" => {
                    self.advance();
                    self.enclosed("[", "]", |parser| {
                        parser.separated(|parser| {
                            if parser.eat("gnu") {
                                parser.expect("::")?;
                            }
                            parser.gnu_attribute(specifiers)
                        })
                    })?;
                    self.expect("]")?;
                }
                "[" if self.ahead(1) == "[" => {
                    specifiers.no_unique_address |= self.ahead(2) == "no_unique_address";
                    self.skip_group("[", "]")?
                }
                "alignas" | "__align__" => {
                    self.advance();
                    specifiers.align.push(Rc::new(self.enclosed("(", ")", Self::template_argument)?));
                }
                "__launch_bounds__" => {
                    self.advance();
                    specifiers.launch_bounds = self.arguments()?.into_iter().map(Rc::new).collect();
                }
                "__maxnreg__" => {
                    self.advance();
                    specifiers.max_registers = self.arguments()?.pop().map(Rc::new);
                }
                "__cluster_dims__" => {
                    self.advance();
                    specifiers.cluster_dims = self.arguments()?.into_iter().map(Rc::new).collect();
                }
                "__attribute__" => {
                    self.advance();
                    self.expect("(")?;
                    self.enclosed("(", ")", |parser| {
                        parser.separated(|parser| parser.gnu_attribute(specifiers))
                    })?;
                    self.expect(")")?;
                }
                _ => return Ok(()),
            }
        }
    }

    /// CUDA's spaces are attributes to nvcc, so they may follow a `*` too: `float *__device__ row(int)`.
    pub(super) fn attributes_and_spaces(&mut self, specifiers: &mut Specifiers) -> Result<()> {
        loop {
            self.attributes(specifiers)?;
            let word = self.peek();
            match flag(specifiers, word) {
                Some(flag) if word.starts_with("__") => *flag = true,
                _ => return Ok(()),
            }
            self.advance();
        }
    }

    fn gnu_attribute(&mut self, specifiers: &mut Specifiers) -> Result<()> {
        if self.at(")") {
            return Ok(());
        }
        match (self.advance().trim_matches('_'), self.at("(")) {
            ("packed", _) => specifiers.packed = true,
            (space @ ("host" | "device" | "global" | "shared" | "constant" | "managed"), false) => {
                flag(specifiers, &format!("__{space}__")).into_iter().for_each(|flag| *flag = true)
            }
            ("aligned", true) => {
                specifiers.align.push(Rc::new(self.enclosed("(", ")", Self::template_argument)?))
            }
            ("aligned", false) => {
                let kind = ExprKind::Integer(WIDEST_SCALAR_BYTES, Kind::Int);
                let value = TypeOrValue::Value(Expr { kind, span: self.previous_span() });
                specifiers.align.push(Rc::new(TemplateArgument { value, expansion: None }));
            }
            ("removed", true) => {
                let replacement = self.enclosed("(", ")", Self::string_bytes)?;
                specifiers.removed = Some(intern::name(&String::from_utf8_lossy(&replacement)));
            }
            (name @ ("cleanup" | "constructor" | "destructor" | "init_priority" | "mode"), _) => {
                return Err(problems::gnu_extension(
                    self.previous_span(),
                    format!("__attribute__(({name}))"),
                ));
            }
            ("vector_size", _) => return Err(problems::vector_extension(self.previous_span())),
            (_, true) => self.skip_group("(", ")")?,
            _ => {}
        }
        Ok(())
    }

    /// Whether a parameter or declaration could begin here, counting names that nothing declares.
    pub(super) fn at_possible_type(&mut self) -> Result<bool> {
        if self.at_specifier_keyword() || (self.at("[") && self.ahead(1) == "[") {
            return Ok(true);
        }
        if !self.at_path() {
            return Ok(false);
        }
        self.look_ahead(|parser| {
            let meaning = parser.path(Expect::Anything)?.meaning;
            Ok(meaning.is_type()
                || (meaning.kind == NameKind::Unknown && parser.at_declarator_after_unknown()))
        })
    }

    /// After a name that nothing declares: does what follows make it a type?
    pub(super) fn at_declarator_after_unknown(&self) -> bool {
        let stars =
            (0..).take_while(|&at| matches!(self.ahead(at), "*" | "&" | "const" | "__restrict__")).count();
        self.lexeme(stars).is_name && (stars == 0 || matches!(self.ahead(stars + 1), "=" | ";" | "," | ":"))
    }
}

fn qualified(ty: TypeRef, qualifiers: Qualifiers) -> TypeRef {
    let span = ty.span;
    if qualifiers == Qualifiers::NONE { ty } else { Type::new(TypeKind::Qualified(ty, qualifiers), span) }
}
