//! Explains a call that no function takes, with the likely fix where there is one.

use warpsim_lexer::{Diagnostic, Span};

use super::overloads::{Call, Resolution};
use super::{Callable, Checker, Execution, Source};
use crate::tree::{Category, Expr, FunctionId};
use crate::types::Type;
use crate::{Result, problems};

/// With more overloads than this, a list of them helps nobody.
const MOST_LISTED: usize = 8;

impl Checker<'_> {
    pub(super) fn explain_mismatch(&mut self, name: &str, call: &Call) -> Result<Box<Diagnostic>> {
        let (object, arguments) = call.arguments.split_at(usize::from(!call.members.is_empty()));
        if let Some(problem) = self.missing_ampersand(name, call, object.len())? {
            return Ok(problem);
        }
        let all = [call.members, call.free].concat();
        let is_written =
            |function: &FunctionId| !matches!(self.functions[function.0].source, Source::Implicit(_));
        let functions: Vec<_> =
            all.iter().filter_map(|callable| callable.function()).filter(is_written).collect();
        let fitting: Vec<_> =
            functions.iter().copied().filter(|&function| self.takes(function, arguments.len())).collect();
        let is_template = |callable: &Callable| callable.function().is_none();
        let given = self.show_types_of(arguments);
        Ok(match (&fitting[..], &functions[..]) {
            ([], &[only]) if all.len() <= 2 => {
                let wanted =
                    self.functions[only.0].defaults.iter().filter(|default| default.is_none()).count();
                let span = self.miscounted(arguments, self.functions[only.0].defaults.len(), call.span);
                problems::argument_count(span, name, wanted, arguments.len(), self.show_signature(only))
            }
            (&[only], _) if object.iter().any(|object| self.rank_object(object, only).is_none()) => {
                problems::method_on_const(call.span, name)
            }
            (&[only], _) => match self.wrong_argument(name, only, arguments)? {
                Some(problem) => problem,
                None => problems::no_matching_overload(call.span, name, given),
            },
            _ if all.len() == 1 && is_template(&all[0]) && call.explicit.is_none() => {
                problems::template_not_deduced(call.span, name, given)
            }
            ([], []) if !all.is_empty() && !all.iter().any(is_template) => {
                problems::no_constructor(call.span, name)
            }
            _ if functions.is_empty() || functions.len() > MOST_LISTED => {
                problems::no_matching_overload(call.span, name, given)
            }
            _ => {
                let parameters = |function: &FunctionId| {
                    format!("`({})`", self.show_list(&self.functions[function.0].signature.parameters))
                };
                let listed = functions.iter().map(parameters).collect::<Vec<_>>().join(", ");
                problems::no_listed_overload(call.span, name, given, listed)
            }
        })
    }

    /// Where nvcc reports a call of several lines: at the first argument too many, or else at the end.
    pub(super) fn miscounted(&self, arguments: &[Expr], most: usize, call: Span) -> Span {
        match arguments.get(most) {
            _ if !self.sources.snippet(call).contains('\n') => call,
            Some(extra) => extra.span,
            None => Span { start: call.end - 1, ..call },
        }
    }

    /// Tries the call again with `&` before each variable in turn. A kernel would get a host address that way.
    fn missing_ampersand(
        &mut self,
        name: &str,
        call: &Call,
        first: usize,
    ) -> Result<Option<Box<Diagnostic>>> {
        for (index, argument) in call.arguments.iter().enumerate().skip(first) {
            // Any address converts to `void *` or `bool`, but a container's is never what was meant.
            if argument.category != Category::Lvalue
                || self.non_trivial(argument.ty).copy
                || argument.ty.is_array()
            {
                continue;
            }
            let mut arguments = call.arguments.to_vec();
            arguments[index] = argument.clone().address();
            if let Resolution::Chosen(chosen) =
                self.resolve(&Call { arguments: &arguments, allow_user: false, ..*call })?
                && let Some(wanted) =
                    self.functions[chosen.function.0].signature.parameters.get(index - first)
                && wanted.pointee().is_some_and(|target| !target.is_void() || !argument.ty.is_pointer())
                && self.functions[chosen.function.0].execution != Execution::Kernel
            {
                let text = self.sources.snippet(argument.span);
                return Ok(Some(problems::argument_needs_address(
                    argument.span,
                    name,
                    index - first + 1,
                    text,
                )));
            }
        }
        Ok(None)
    }

    fn wrong_argument(
        &mut self,
        name: &str,
        function: FunctionId,
        arguments: &[Expr],
    ) -> Result<Option<Box<Diagnostic>>> {
        let parameters = &self.functions[function.0].signature.parameters;
        for ((position, argument), &ty) in (1..).zip(arguments).zip(parameters) {
            if self.rank(argument, ty, true)?.is_none() {
                let problem = if self.is_container_for(argument, ty) {
                    problems::container_as_pointer
                } else {
                    problems::argument_type
                };
                return Ok(Some(problem(
                    argument.span,
                    name,
                    position,
                    self.show(ty),
                    self.show_type_of(argument),
                )));
            }
        }
        Ok(None)
    }

    fn is_container_for(&self, argument: &Expr, wanted: Type) -> bool {
        wanted.is_pointer() && self.methods(argument, "data").is_some()
    }
}
