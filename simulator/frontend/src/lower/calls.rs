//! Calls and their convention: a class result's address first, then the arguments, then the
//! address of the cells for `...`.

use warpsim_ir::{self as ir, Address, Base, Intrinsic, Op, Operand, Scalar, Side};
use warpsim_lexer::Span;

use super::builder::{Builder, Leaving, constant, scalar_of};
use super::places::{Place, at};
use super::shapes::{field_bytes, is_row, subject_name};
use super::startup::table_offset;
use crate::checker::{Execution, Function, Source};
use crate::intern::Name;
use crate::link::InUnit;
use crate::tree::{Call, Callee, Expr, ExprKind, FunctionId, VARIADIC_CELL_BYTES};
use crate::types::{Kind, Type};
use crate::{Result, problems};

const FAST_FORMS: [Name; 11] = [
    "__sinf",
    "__cosf",
    "__tanf",
    "__sincosf",
    "__logf",
    "__log2f",
    "__log10f",
    "__expf",
    "__exp10f",
    "__powf",
    "__tanhf",
];

/// What a call turns into.
#[derive(Clone, Copy)]
pub enum Target {
    Call(ir::Callee),
    Intrinsic(Intrinsic),
}

impl From<ir::Callee> for Target {
    fn from(callee: ir::Callee) -> Self {
        Self::Call(callee)
    }
}

impl Builder<'_, '_, '_> {
    /// The side whose copy of a function an address refers to.
    pub fn address_side(&self) -> Side {
        if self.acts_for_device { Side::Device } else { self.function.side }
    }

    pub fn runs_on(&self, id: FunctionId, side: Side) -> bool {
        let function = &self.checker().functions[id.0];
        let is_relaxed = function.specifiers.is_constexpr
            && (side == Side::Host
                || self.checker().relaxes_constexpr()
                || !self.checker().is_bundled(function.span));
        is_relaxed
            || function.execution != if side == Side::Host { Execution::Device } else { Execution::Host }
    }

    /// An intrinsic, an external, or else the function's copy for `side`.
    fn resolve(&mut self, id: FunctionId, side: Side, span: Span) -> Result<Target> {
        let site = self.blamed(span);
        let Function { name, signature, .. } = self.checker().functions[id.0];
        match self.linker.units.function_definition(InUnit { unit: self.unit, id }, side, site)? {
            Some(defined) => Ok(ir::Callee::Function(self.linker.function(defined, side, site)).into()),
            None => {
                let parameters: Vec<_> = signature.parameters.iter().map(|ty| scalar_of(*ty)).collect();
                Ok(match Intrinsic::resolve(name, side, &parameters, signature.returns.scalar()) {
                    Some(intrinsic) => Target::Intrinsic(intrinsic),
                    None => ir::Callee::External(self.linker.external(name, side, site)).into(),
                })
            }
        }
    }

    pub fn function_address(&mut self, id: FunctionId, span: Span) -> Result<Operand> {
        let (own, other) = match self.address_side() {
            Side::Host => (Side::Host, Side::Device),
            Side::Device => (Side::Device, Side::Host),
        };
        self.address_on(id, if self.runs_on(id, own) { own } else { other }, span)
    }

    pub fn address_on(&mut self, id: FunctionId, side: Side, span: Span) -> Result<Operand> {
        let function = match self.resolve(id, side, span)? {
            Target::Call(ir::Callee::Function(function)) => function,
            external => self.forwarder(id, external, side, span),
        };
        Ok(self.compute(span, Scalar::U64, |to| Op::FunctionAddress { to, function }))
    }

    /// An intrinsic or an external has no address, so this makes a function that calls it.
    fn forwarder(&mut self, id: FunctionId, callee: Target, side: Side, span: Span) -> ir::FunctionId {
        let name = self.checker().show_function(id);
        let signature = self.checker().functions[id.0].signature;
        let declared = self.checker().functions[id.0].span;
        let forwarder = self.linker.new_function(name, side, declared);
        let mut builder = Builder::new(self.linker, self.unit, forwarder, span);
        let arguments = signature.parameters.iter().map(|ty| builder.parameter(scalar_of(*ty))).collect();
        let value = builder.emit_call(callee, arguments, signature.returns.scalar(), None, declared);
        builder.function.returns = signature.returns.scalar().map(Scalar::register_type);
        builder.emit(declared, Op::Return { value });
        builder.finish();
        forwarder
    }

    pub fn emit_call(
        &mut self,
        target: impl Into<Target>,
        arguments: Vec<Operand>,
        returns: Option<Scalar>,
        first: Option<&Expr>,
        span: Span,
    ) -> Option<Operand> {
        // Findings name a call by what its first argument points to.
        let checker = self.checker();
        let pointed = first.and_then(|first| {
            Some((subject_name(checker, first), checker.size(first.ty.pointee()?.innermost())))
        });
        let (name, element_size) = pointed.unwrap_or_default();
        let to = returns.map(|scalar| self.register(scalar));
        let subject = self.linker.subject(name, element_size);
        let op = match target.into() {
            Target::Call(callee) => Op::Call { callee, arguments, to, subject },
            Target::Intrinsic(intrinsic) => {
                Op::Intrinsic { intrinsic, arguments, results: to.into_iter().collect(), subject }
            }
        };
        self.emit(span, op);
        to.map(Operand::Reg)
    }

    pub fn call_plain(&mut self, function: ir::FunctionId, span: Span) {
        self.emit_call(ir::Callee::Function(function), Vec::new(), None, None, span);
    }

    pub fn call(
        &mut self,
        Call { callee, arguments: written, ordered }: &Call,
        result: Option<Place>,
        call: &Expr,
    ) -> Result<Option<Operand>> {
        let span = call.span;
        let ordered = if self.is_device() { written.len() } else { *ordered };
        // What gives a function's address is evaluated before its arguments.
        let pointer =
            matches!(callee, Callee::Pointer(_)).then(|| self.target(callee, &[], span)).transpose()?;
        let mut arguments = vec![constant(Scalar::I32, 0); written.len()];
        for index in (0..ordered).chain((ordered..written.len()).rev()) {
            arguments[index] = match &written[index].kind {
                // An atomic uses the element itself, so its index must stay inside its row.
                ExprKind::AddressOf(element) if index == 0 && self.is_atomic(callee) => {
                    let address = self.place(element)?.access.address;
                    self.pointer(address, span)
                }
                // A function may be given several rows from this one on.
                _ if is_row(&written[index]) => {
                    let address = self.unchecked_address(|builder| builder.pointed_to(&written[index]))?;
                    self.pointer(address, written[index].span)
                }
                _ => self.value(&written[index])?,
            };
        }
        let target = pointer.map_or_else(|| self.target(callee, &arguments, span), Ok)?;
        self.note_field(callee, written, &arguments, span)?;
        if let Some(fixed) = self.fixed_arguments(callee) {
            let cells = self.pack(&arguments.split_off(fixed), &written[fixed..], span);
            arguments.push(cells);
        }
        if let Some(result) = result {
            arguments.insert(0, self.pointer(result.access.address, span));
        }
        let value = self.emit_call(target, arguments, call.ty.scalar(), written.first(), span);
        if matches!(target, Target::Call(ir::Callee::Function(_) | ir::Callee::Pointer(_))) {
            self.check_for_exception(span)?;
            if self.checker().program.flags.for_stepping
                && self.is_device()
                && !self.checker().is_bundled(span)
            {
                self.emit_call(Target::Intrinsic(Intrinsic::LineMarker), Vec::new(), None, None, span);
            }
        }
        Ok(value)
    }

    fn target(&mut self, callee: &Callee, arguments: &[Operand], span: Span) -> Result<Target> {
        match *callee {
            Callee::Function(id) if self.acts_for_device && self.is_ordinary_function(id) => {
                Err(problems::device_variable_needs_code(self.blamed(span), self.checker().show_function(id)))
            }
            Callee::Function(id) if self.acts_for_device || self.runs_on(id, self.function.side) => {
                self.resolve(self.fast_form(id).unwrap_or(id), self.function.side, span)
            }
            Callee::Function(id) => Err(self.checker().wrong_side(id, self.blamed(span))),
            Callee::Pointer(ref pointer) => Ok(ir::Callee::Pointer(self.value(pointer)?).into()),
            Callee::Virtual(slot) => {
                let table = self.read_pointer(arguments[0], 0, span);
                Ok(ir::Callee::Pointer(self.read_pointer(table, table_offset(slot), span)).into())
            }
        }
    }

    /// Tells the machine when a library function, such as `strcpy`, gets a struct's array as its first argument.
    fn note_field(
        &mut self,
        callee: &Callee,
        written: &[Expr],
        values: &[Operand],
        span: Span,
    ) -> Result<()> {
        let checker = self.checker();
        let is_library =
            matches!(callee, Callee::Function(id) if checker.is_bundled(checker.functions[id.0].span));
        let first = written.first().filter(|_| is_library && !self.is_device() && !self.acts_for_device);
        let Some((field, whole)) = first.and_then(|first| field_bytes(checker, first)) else { return Ok(()) };
        let [field, whole] = [field, whole.unwrap_or(0)].map(|bytes| constant(Scalar::U64, bytes));
        self.call_support("__ws_field", vec![values[0], field, whole], span)
    }

    fn is_atomic(&self, callee: &Callee) -> bool {
        let Callee::Function(id) = callee else { return false };
        let function = &self.checker().functions[id.0];
        function.name.starts_with("atomic") && self.checker().is_bundled(function.span)
    }

    /// What `--use_fast_math` puts in the place of a library function.
    fn fast_form(&self, id: FunctionId) -> Option<FunctionId> {
        let (checker, function) = (self.checker(), &self.checker().functions[id.0]);
        let applies =
            checker.program.flags.fast_math && self.is_device() && checker.is_bundled(function.span);
        let fast = FAST_FORMS.iter().filter(|_| applies).find(|fast| fast[2..] == *function.name)?;
        checker.global_function(fast).filter(|fast| checker.functions[fast.0].signature == function.signature)
    }

    /// `left / right` for `float`, where `--use_fast_math` makes it approximate.
    pub fn fast_division(&mut self, left: Operand, right: Operand, span: Span) -> Result<Option<Operand>> {
        let applies =
            self.checker().program.flags.fast_math && self.is_device() && matches!(right, Operand::Reg(_));
        let Some(function) = applies.then(|| self.checker().global_function("__fdividef")).flatten() else {
            return Ok(None);
        };
        let target = self.resolve(function, Side::Device, span)?;
        Ok(self.emit_call(target, vec![left, right], Some(Scalar::F32), None, span))
    }

    /// One of the reader's that is neither `constexpr` nor a member, which an empty constructor is.
    fn is_ordinary_function(&self, id: FunctionId) -> bool {
        let function = &self.checker().functions[id.0];
        !function.specifiers.is_constexpr
            && function.class.is_none()
            && !self.checker().is_bundled(function.span)
    }

    /// How many arguments come before those that go in cells. An external takes them all as they are.
    fn fixed_arguments(&self, callee: &Callee) -> Option<usize> {
        match callee {
            Callee::Function(id) => {
                let function = &self.checker().functions[id.0];
                let is_external = !matches!(function.source, Source::Written(_))
                    && self.checker().is_bundled(function.span);
                let has_cells = function.signature.variadic && !is_external;
                has_cells
                    .then_some(function.signature.parameters.len() + usize::from(function.this.is_some()))
            }
            Callee::Pointer(pointer) => match pointer.ty.pointee()?.kind {
                Kind::Function(signature) if signature.variadic => Some(signature.parameters.len()),
                _ => None,
            },
            Callee::Virtual(_) => None,
        }
    }

    fn read_pointer(&mut self, pointer: Operand, offset: i64, span: Span) -> Operand {
        let place =
            self.named_place(Address { offset, ..at(Base::Pointer(pointer)) }, String::new(), Type::SIZE);
        self.load(place, Scalar::U64, span)
    }

    fn pack(&mut self, values: &[Operand], written: &[Expr], span: Span) -> Operand {
        let cells = self.scratch(Type::SIZE.array(Some(values.len() as u64 + 1)), span);
        for (index, (value, written)) in (0..).zip(values.iter().zip(written)) {
            let cell = self.named_place(
                Address { offset: index * VARIADIC_CELL_BYTES, ..cells.access.address },
                String::new(),
                Type::SIZE,
            );
            self.store(cell, scalar_of(written.ty), *value, span);
        }
        self.pointer(cells.access.address, span)
    }

    /// The flag that passes an exception to the caller, in a program that can catch one.
    pub fn unwinding_flag(&mut self, span: Span) -> Result<Option<Place>> {
        let flag = self
            .checker()
            .unwinding_flag()
            .filter(|_| self.checker().program.catches && !self.is_device() && !self.acts_for_device);
        flag.map(|flag| self.global_place(flag, span)).transpose()
    }

    fn check_for_exception(&mut self, span: Span) -> Result<()> {
        if self.is_cleaning_up {
            // A second exception, while the first is leaving, ends the program.
            return if self.checker().destructors_may_throw {
                self.terminate_if_unwinding(span)
            } else {
                Ok(())
            };
        }
        let Some(flag) = self.unwinding_flag(span)? else { return Ok(()) };
        let is_set = self.load(flag, Scalar::U8, span);
        self.when(span, is_set, true, |builder| {
            builder.store(flag, Scalar::U8, constant(Scalar::U8, 0), span);
            builder.unwind(span)
        })
    }

    pub fn terminate(&mut self, span: Span) -> Result<()> {
        self.call_support("__ws_uncaught", Vec::new(), span)
    }

    /// Calls a host function that the prelude declares, and drops its result.
    pub fn call_support(&mut self, name: Name, arguments: Vec<Operand>, span: Span) -> Result<()> {
        let function =
            self.checker().global_function(name).ok_or_else(|| problems::undeclared(span, name))?;
        let callee = self.resolve(function, Side::Host, span)?;
        self.emit_call(callee, arguments, None, None, span);
        Ok(())
    }

    /// Leaves for the nearest handler, or the caller, running destructors on the way.
    pub fn unwind(&mut self, span: Span) -> Result<()> {
        if self.is_device() {
            return Err(problems::exceptions_on_device(self.blamed(span)));
        }
        let Some(flag) = self.unwinding_flag(span)? else { return self.terminate(span) };
        if let Some(&handler) = self.handlers.last() {
            self.run_cleanups(handler.cleanups, Leaving::ByException)?;
            self.jump(span, handler.mark);
            return Ok(());
        }
        if self.is_noexcept {
            return self.terminate(span);
        }
        self.run_cleanups(0, Leaving::ByException)?;
        self.store(flag, Scalar::U8, constant(Scalar::U8, 1), span);
        self.emit(span, Op::Return { value: self.function.returns.map(|ty| Operand::Const(ty, 0)) });
        Ok(())
    }
}
