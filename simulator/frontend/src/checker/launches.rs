//! `kernel<<<grid, block>>>(arguments)`, as a call to the runtime.

use warpsim_lexer::Span;

use super::overloads::Call;
use super::{Checker, Execution};
use crate::syntax;
use crate::tree::{Expr, ExprKind};
use crate::types::{Kind, Signature, Type};
use crate::{Result, problems};

impl<'a> Checker<'a> {
    pub(super) fn launch(
        &mut self,
        kernel: &'a syntax::Expr,
        configuration: &'a [syntax::Expr],
        written: &'a [syntax::Expr],
        span: Span,
    ) -> Result<Expr> {
        let kernel = self.expression(kernel)?;
        let configuration = self.expressions(configuration)?;
        let mut arguments = self.expressions(written)?;
        if !(2..=4).contains(&configuration.len()) {
            return Err(problems::launch_configuration(span, configuration.len()));
        }
        let (pointer, signature) = self.launched_kernel(kernel, &mut arguments, span)?;
        let (dim3, any) = (self.support_type("dim3", span)?, Type::VOID.pointer());
        let mut passed = vec![pointer.cast(any)];
        let mut configuration = configuration.into_iter();
        for extent in configuration.by_ref().take(2) {
            passed.push(self.address_of_copy(extent, dim3)?);
        }
        passed.extend(configuration);
        passed.resize(5, Expr::integer(0, Type::INT, span));

        let mut addresses = Vec::new();
        for (argument, &ty) in arguments.into_iter().zip(&signature.parameters) {
            addresses.push(self.address_of_copy(argument, ty)?.cast(any));
        }
        passed.push(self.aggregate(any.array(Some(addresses.len() as u64 + 1)), addresses, span)?);
        Ok(Expr::sequence(vec![self.call_support("__ws_launch", passed, span)?], Expr::nothing(span)))
    }

    fn address_of_copy(&mut self, value: Expr, ty: Type) -> Result<Expr> {
        let copy = self.stored_value(value, ty)?;
        Ok(self.materialize(copy)?.address())
    }

    fn launched_kernel(
        &mut self,
        kernel: Expr,
        arguments: &mut Vec<Expr>,
        span: Span,
    ) -> Result<(Expr, &'static Signature)> {
        let mut kernel = kernel;
        if let ExprKind::Overloads(set) = &kernel.kind {
            let function = self
                .choose(
                    set.name,
                    &Call {
                        explicit: set.explicit.as_deref(),
                        ..Call::free(&set.callables, arguments, span)
                    },
                )?
                .function;
            if self.functions[function.0].execution != Execution::Kernel {
                return Err(problems::launch_of_ordinary_function(span, set.name));
            }
            self.add_defaults(function, arguments, span)?;
            kernel = self.function_place(function, kernel.span)?;
        }
        let pointer = self.decay(kernel)?;
        match pointer.ty.pointee().map(|function| function.kind) {
            Some(Kind::Function(signature)) => {
                self.check_count(signature, &pointer, arguments.len(), span).map(|()| (pointer, signature))
            }
            _ => Err(problems::not_callable(pointer.span, self.show(pointer.ty))),
        }
    }
}
