//! Reading and writing PTX registers. A register holds bits, and each instruction says what they mean.

use rustc_hash::FxHashMap;
use warpsim_ir::{self as ir, Binary, Op, Operand, Reg, Scalar};
use warpsim_lexer::Diagnostic;
use warpsim_model::float::{Format, Rounding};

use super::syntax::Argument;
use super::types::Type;
use super::values::constant;
use super::{Binding, Lowering};
use crate::{Result, problems};

/// A vector register is held as its elements, `v.x` and so on, and a `.b128` as two halves.
const AXES: [&str; 4] = ["x", "y", "z", "w"];
/// Other names for the same elements.
const COLOURS: [&str; 4] = ["r", "g", "b", "a"];

/// One narrower than 32 bits is held with zeros above it.
#[derive(Clone, Copy)]
struct Register {
    reg: Reg,
    held: ir::Type,
    bits: u32,
}

/// A function's declared registers. A block may open in one `asm` statement and close in another.
#[derive(Default)]
pub struct Scopes {
    outermost: FxHashMap<String, Register>,
    inner: Vec<FxHashMap<String, Register>>,
}

impl Scopes {
    pub(super) fn open(&mut self) {
        self.inner.push(FxHashMap::default());
    }

    pub(super) fn close(&mut self) {
        self.inner.pop();
    }
}

impl Lowering<'_> {
    pub(super) fn declare_registers(&mut self, written: &str, names: &[String]) -> Result<()> {
        let span = self.statement.span;
        let vector = if written == "b128" { Some(("v2", "b64")) } else { written.split_once('.') };
        if let Some((length @ ("v2" | "v4"), element)) = vector {
            let axes = &AXES[..if length == "v2" { 2 } else { 4 }];
            let parts = names.iter().flat_map(|name| axes.iter().map(move |axis| format!("{name}.{axis}")));
            return self.declare_registers(element, &parts.collect::<Vec<_>>());
        }
        let ty =
            Type::named(written).ok_or_else(|| problems::inline_ptx(span, format!(".reg .{written}")))?;
        for name in names {
            let (reg, subject) = (self.target.register(ty.scalar()), self.target.subject(name));
            self.target.emit(Op::Undefined { to: reg, subject });
            let scope = self.scopes.inner.last_mut().unwrap_or(&mut self.scopes.outermost);
            if scope
                .insert(name.clone(), Register { reg, held: ty.scalar().register_type(), bits: ty.bits() })
                .is_some()
            {
                return Err(problems::ptx_register_redeclared(span, name));
            }
        }
        Ok(())
    }

    fn find(&self, name: &str) -> Option<Register> {
        let number = name.strip_prefix('%').and_then(|digits| digits.parse::<usize>().ok());
        if let Some(&Binding::Register { reg, scalar }) =
            number.and_then(|number| self.statement.operands.get(number))
        {
            return Some(Register { reg, held: scalar.register_type(), bits: scalar.size() as u32 * 8 });
        }
        if let Some((vector, element)) = name.rsplit_once('.')
            && let Some(index) = COLOURS.iter().position(|colour| *colour == element)
        {
            return self.find(&format!("{vector}.{}", AXES[index]));
        }
        self.scopes
            .inner
            .iter()
            .rev()
            .chain([&self.scopes.outermost])
            .find_map(|scope| scope.get(name))
            .copied()
    }

    /// The width of the register that the argument names.
    pub(super) fn width(&self, argument: &Argument) -> Option<u32> {
        if let Argument::Name(name) = argument { self.find(name).map(|register| register.bits) } else { None }
    }

    fn register_for(&self, name: &str, ty: Type) -> Result<Register> {
        let span = self.statement.span;
        let register = self.find(name).ok_or_else(|| problems::ptx_unknown_name(span, name))?;
        // These three take a narrow number from the low bits of any register.
        let may_be_wider = matches!(self.name(), "ld" | "ldu" | "st" | "cvt")
            && ty.bits() > 1
            && (ty.format().is_none() || matches!(register.held, ir::Type::I32 | ir::Type::I64));
        match (register.bits, ty.bits()) {
            (has, needs) if has == needs || (has > needs && may_be_wider) => Ok(register),
            (_, 1) => Err(problems::ptx_needs_predicate(span, &self.opcode.text, name)),
            (has, needs) => Err(problems::ptx_operand_width(span, &self.opcode.text, name, has, needs)),
        }
    }

    pub(super) fn misplaced(&self) -> Box<Diagnostic> {
        problems::ptx_operand_kind(self.statement.span, &self.opcode.text)
    }

    /// The argument as `ty.scalar()`. A narrow integer is extended.
    pub(super) fn read(&mut self, argument: &Argument, ty: Type) -> Result<Operand> {
        let bits = match (argument, ty.format()) {
            (Argument::Name(name), _) => return self.read_name(name, ty),
            (Argument::Not(name), _) if ty == Type::PREDICATE => {
                let holds = self.read_name(name, ty)?;
                return Ok(self.binary(Binary::Xor, Scalar::U32, holds, constant(Scalar::U32, 1)));
            }
            (&Argument::Integer(value), _) if ty == Type::PREDICATE => (value != 0).into(),
            (&Argument::Integer(value), None | Some(Format::Tf32)) => ty.number.integer(value as u64) as u64,
            (&Argument::Integer(value), Some(_)) if ty.paired => value as u64,
            (&Argument::Integer(value), Some(format)) => {
                format.encode_integer(value.into(), Rounding::Nearest)
            }
            (&Argument::Single(bits), _) if ty.bits() == 32 => bits.into(),
            (&Argument::Single(bits), Some(Format::F64)) => f64::from(f32::from_bits(bits)).to_bits(),
            (&Argument::Double(value), _) if ty.bits() == 64 => value.to_bits(),
            (&Argument::Double(value), Some(Format::F32)) => (value as f32).to_bits().into(),
            _ => return Err(self.misplaced()),
        };
        Ok(constant(ty.scalar(), bits))
    }

    fn read_name(&mut self, name: &str, ty: Type) -> Result<Operand> {
        if self.find(name).is_none() && name.starts_with('%') {
            return self.special_register(name, ty);
        }
        let Register { reg, held, bits } = self.register_for(name, ty)?;
        if bits > ty.bits() && ty.scalar() == Scalar::F32 {
            let low = self.read_name(name, Type::U32)?;
            return Ok(self.reinterpret(low, ir::Type::I32, ir::Type::F32));
        }
        let mut value = Operand::Reg(reg);
        if bits > ty.bits() || (bits < 32 && ty.is_signed()) {
            let whole = if held.is_wide() { Scalar::U64 } else { Scalar::U32 };
            value = self.reinterpret(value, held, whole.register_type());
            return Ok(self.convert(whole, ty.stored(), value));
        }
        Ok(self.reinterpret(value, held, ty.scalar().register_type()))
    }

    /// `value` is a `ty.scalar()`, of which only the type's own bits count.
    pub(super) fn write(&mut self, argument: &Argument, ty: Type, mut value: Operand) -> Result<()> {
        let Argument::Name(name) = argument else { return Err(self.misplaced()) };
        if name == "_" {
            return Ok(());
        }
        let Register { reg, held, bits } = self.register_for(name, ty)?;
        if bits > ty.bits() && ty.scalar() == Scalar::F32 {
            let low = self.reinterpret(value, ir::Type::F32, ir::Type::I32);
            return self.write(argument, Type::U32, low);
        }
        let mut scalar = ty.scalar();
        if bits > ty.bits() && ty.bits() < 32 {
            value = self.convert(scalar, ty.stored(), value);
        }
        if bits != 1 && (bits < 32 || bits > ty.bits().max(32)) {
            let target = Type::unsigned(bits);
            (value, scalar) = (self.convert(scalar, target.stored(), value), target.scalar());
        }
        let from = self.reinterpret(value, scalar.register_type(), held);
        self.target.emit(Op::Move { to: reg, from });
        Ok(())
    }

    /// The two results of `d|p`. The second is `_` if there is only one.
    pub(super) fn results(argument: Argument) -> [Argument; 2] {
        match argument {
            Argument::Both(first, second) => [first, second].map(Argument::Name),
            only => [only, Argument::Name("_".into())],
        }
    }

    /// `name.x` and so on. Those of a special register, such as `%tid`, need no declaration.
    fn parts(&self, name: &str, is_special: bool) -> Vec<Argument> {
        let parts = AXES.iter().map(|axis| format!("{name}.{axis}"));
        parts.filter(|part| is_special || self.find(part).is_some()).map(Argument::Name).collect()
    }

    /// A vector register as the list of its elements. Any other argument stays as it is.
    pub(super) fn spelt_out(&self, argument: Argument) -> Argument {
        let Argument::Name(name) = &argument else { return argument };
        let parts = self.parts(name, false);
        if parts.is_empty() { argument } else { Argument::Vector(parts) }
    }

    /// The `count` elements of a vector. One may stand without braces.
    pub(super) fn elements(&self, argument: &Argument, count: usize) -> Result<Vec<Argument>> {
        let elements = match argument {
            Argument::Vector(elements) => elements.clone(),
            Argument::Name(name) if count > 1 && self.find(name).is_none() => {
                self.parts(name, name.starts_with('%')).into_iter().take(count).collect()
            }
            _ => vec![argument.clone()],
        };
        if elements.len() != count {
            return Err(problems::ptx_vector_length(
                self.statement.span,
                &self.opcode.text,
                elements.len(),
                count,
            ));
        }
        Ok(elements)
    }

    pub(super) fn read_vector(
        &mut self,
        argument: &Argument,
        ty: Type,
        count: usize,
    ) -> Result<Vec<Operand>> {
        self.elements(argument, count)?.iter().map(|element| self.read(element, ty)).collect()
    }

    pub(super) fn write_vector(&mut self, argument: &Argument, ty: Type, values: &[Operand]) -> Result<()> {
        let elements = self.elements(argument, values.len())?;
        elements.iter().zip(values).try_for_each(|(element, value)| self.write(element, ty, *value))
    }

    /// Lowers `d, a, b, ...`, given the arguments' types.
    pub(super) fn assign<const N: usize>(
        &mut self,
        result: Type,
        types: [Type; N],
        compute: impl FnOnce(&mut Self, [Operand; N]) -> Operand,
    ) -> Result<()> {
        let (to, arguments) = (self.next_argument()?, self.arguments::<N>()?);
        let mut values = [constant(Scalar::U32, 0); N];
        for ((value, argument), ty) in values.iter_mut().zip(&arguments).zip(types) {
            *value = self.read(argument, ty)?;
        }
        let value = compute(self, values);
        self.write(&to, result, value)
    }
}
