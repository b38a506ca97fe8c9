//! The rules that hold for `main` alone.

use super::{Checker, Execution};
use crate::tree::{ExprKind, FunctionId, LocalId, Statement};
use crate::types::Type;
use crate::{Result, problems};

impl Checker<'_> {
    pub(super) fn check_main(
        &self,
        id: FunctionId,
        parameters: &[LocalId],
        body: &[Statement],
    ) -> Result<()> {
        let function = &self.functions[id.0];
        let (span, specifiers) = (function.span, &function.specifiers);
        let forbidden = [
            (function.execution == Execution::Kernel, "__global__"),
            (specifiers.device, "__device__"),
            (specifiers.is_static, "static"),
            (specifiers.is_constexpr, "constexpr"),
            (specifiers.is_inline, "inline"),
        ];
        if let Some((_, word)) = forbidden.into_iter().find(|(is_written, _)| *is_written) {
            return Err(problems::main_cannot_be(span, word));
        }
        if function.signature.returns != Type::INT {
            return Err(problems::main_must_return_int(span));
        }
        for (position, local) in parameters.iter().enumerate() {
            let ty = self.locals[local.0].declared;
            let is_usual = match position {
                0 => ty.is_integer() && self.size(ty) == self.size(Type::INT),
                _ => ty.is_pointer(),
            };
            // The environment, which comes third, may be declared but is not supplied.
            if !is_usual || (position > 1 && mentions(body, *local)) {
                return Err(problems::parameter_of_main(self.locals[local.0].span));
            }
        }
        Ok(())
    }
}

fn mentions(body: &[Statement], local: LocalId) -> bool {
    let mut found = false;
    for statement in body {
        statement.walk(&mut |expr| found |= matches!(expr.kind, ExprKind::Local(named) if named == local));
    }
    found
}
