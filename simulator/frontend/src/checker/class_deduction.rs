//! `std::pair p(1, 2.0)`: a class template's arguments, from its constructors. There are no deduction guides.

use warpsim_lexer::Span;

use super::deduction::Deduction;
use super::instantiation::flatten;
use super::{Checker, Entity, Pattern, TemplateId, tolerate};
use crate::syntax::{self, CONSTRUCTOR, Declaration, Initializer, TypeKind};
use crate::tree::{Expr, ExprKind};
use crate::types::Type;
use crate::{Result, problems};

impl<'a> Checker<'a> {
    /// A declared type, which may be a bare class template that the initialiser completes.
    pub(super) fn initialized_type(
        &mut self,
        written: &'a syntax::Type,
        initializer: Option<&'a Initializer>,
    ) -> Result<Type> {
        let path = match &written.kind {
            TypeKind::Qualified(inner, qualifiers) => {
                return Ok(self.initialized_type(inner, initializer)?.qualified(*qualifiers));
            }
            TypeKind::Named(path) if path.last().arguments.is_none() => path,
            _ => return self.resolve_type(written),
        };
        let Entity::Template(template) = self.resolve_path(path)? else { return self.resolve_type(written) };
        let arguments = initializer
            .map(|initializer| self.unevaluated(|checker| checker.initializer_arguments(initializer)))
            .transpose()?;
        self.deduce_class(
            template,
            &arguments.unwrap_or_default(),
            !matches!(initializer, Some(Initializer::Parentheses(_))),
            path.span,
        )
    }

    pub(super) fn deduce_class(
        &mut self,
        template: TemplateId,
        arguments: &[Expr],
        is_list: bool,
        span: Span,
    ) -> Result<Type> {
        let (name, form) = (self.templates[template.0].name, self.templates[template.0].form);
        let failure = || problems::missing_template_arguments(span, name);
        let Pattern::Class(class) = form.pattern else { return Err(failure()) };
        if let [only] = arguments
            && self.as_template(&Entity::Type(only.ty)) == Some(template)
        {
            return Ok(only.ty.unqualified());
        }
        let types = arguments.iter().map(|argument| Entity::Type(argument.ty.decayed()));
        // These are what the standard library's own guides say.
        let mut guesses: Vec<Vec<_>> = match name {
            "array" if self.is_bundled(class.path.span) => {
                vec![types.take(1).chain([Entity::Constant(arguments.len() as u64, Type::SIZE)]).collect()]
            }
            "pair" | "tuple" if self.is_bundled(class.path.span) => vec![types.collect()],
            _ => Vec::new(),
        };
        let list = [Expr::effect(ExprKind::Braces(arguments.to_vec()), span)];
        for arguments in is_list.then_some(&list[..]).into_iter().chain([arguments]) {
            guesses.extend(self.deduce_from_constructors(template, class, arguments)?);
        }
        guesses.push(Vec::new());
        for guess in guesses {
            if let Some(Entity::Type(ty)) = tolerate(self.instantiate(template, guess, span))? {
                return Ok(ty);
            }
        }
        Err(failure())
    }

    fn deduce_from_constructors(
        &mut self,
        template: TemplateId,
        class: &'a syntax::Class,
        arguments: &[Expr],
    ) -> Result<Vec<Vec<Entity>>> {
        let (form, mut guesses) = (self.templates[template.0].form, Vec::new());
        for member in class.members.iter().flatten() {
            let Declaration::Function(function) = member else { continue };
            if function.path.name() == CONSTRUCTOR && function.signature.parameters.len() >= arguments.len() {
                let mut deduction = Deduction::new(form.parameters, form.scope);
                let patterns = function
                    .signature
                    .parameters
                    .iter()
                    .map(|pattern| (&*pattern.ty, pattern.expansion.as_ref()));
                self.deduce_list(&mut deduction, patterns, arguments, Self::deduce_argument)?;
                let known: Vec<_> = deduction.values.into_iter().map_while(|value| value).collect();
                guesses.extend((!deduction.conflicts && !known.is_empty()).then(|| flatten(&known)));
            }
        }
        Ok(guesses)
    }
}
