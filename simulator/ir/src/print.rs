//! The code as text, for `warpsim check --emit ir` and for tests. `docs/simulator-compiler.md` explains the notation.

use std::fmt::{self, Debug, Display, Formatter};

use crate::{
    Access, Address, Base, Cache, Callee, Function, Global, GlobalId, Home, Kernel, Op, Operand, Program,
    Reg, Side, Type,
};

/// A function, with the program that gives names to what it mentions.
pub struct Listing<'p> {
    program: &'p Program,
    function: &'p Function,
}

impl Program {
    pub fn listing<'p>(&'p self, function: &'p Function) -> Listing<'p> {
        Listing { program: self, function }
    }
}

impl Display for Program {
    /// Shows the reader's own variables and functions. The library's are named where they are used.
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let mut gap = "";
        for (id, global) in (0..).map(GlobalId).zip(&self.globals) {
            let Global { space, size, align, location, .. } = *global;
            if self.is_readers(location) {
                writeln!(
                    out,
                    "{} {}: {size} bytes, align {align}",
                    lower_case(space),
                    global_name(self, id)
                )?;
                gap = "\n";
            }
        }
        let is_readers =
            |function: &&Function| self.is_readers(function.location) && !function.name.starts_with('<');
        for function in self.functions.iter().filter(is_readers) {
            write!(out, "{gap}{}", self.listing(function))?;
            gap = "\n";
        }
        Ok(())
    }
}

impl Display for Reg {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        write!(out, "%{}", self.0)
    }
}

impl Display for Operand {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match *self {
            Self::Reg(reg) => write!(out, "{reg}"),
            Self::Const(Type::I32, bits) => write!(out, "{}", bits as i32),
            Self::Const(Type::I64, bits) => write!(out, "{}", bits as i64),
            Self::Const(Type::F32, bits) => write!(out, "{:?}", f32::from_bits(bits as u32)),
            Self::Const(Type::F64, bits) => write!(out, "{:?}", f64::from_bits(bits)),
        }
    }
}

/// `ShiftLeft` as `shift_left`.
fn lower_case(variant: impl Debug) -> String {
    let mut text = String::new();
    for letter in format!("{variant:?}").chars() {
        if letter.is_uppercase() && !text.is_empty() {
            text.push('_');
        }
        text.push(letter.to_ascii_lowercase());
    }
    text
}

fn list(items: impl IntoIterator<Item = impl Display>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

/// A string literal is shown by its text.
fn global_name(program: &Program, id: GlobalId) -> String {
    match &program.globals[id.index()] {
        Global { name, .. } if !name.is_empty() => format!("@{name}"),
        Global { bytes, .. } if bytes.ends_with(&[0]) => {
            format!("\"{}\"", bytes[..bytes.len() - 1].escape_ascii())
        }
        _ => format!("@{}", id.0),
    }
}

impl Display for Listing<'_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let function = self.function;
        self.write_head(out)?;
        let mut line = 0;
        for (pc, instruction) in function.code.iter().enumerate() {
            let text = self.instruction(&instruction.op);
            let is_new_line = self.program.is_readers(instruction.location)
                && std::mem::replace(&mut line, instruction.location.line) != line;
            if is_new_line {
                writeln!(out, "{pc:5}  {text:52} ; line {line}")?;
            } else {
                writeln!(out, "{pc:5}  {text}")?;
            }
        }
        Ok(())
    }
}

impl Listing<'_> {
    fn write_head(&self, out: &mut Formatter) -> fmt::Result {
        let function = self.function;
        let kind = match (&function.kernel, function.side) {
            (Some(_), _) => "kernel",
            (None, Side::Device) => "device function",
            (None, Side::Host) => "host function",
        };
        let parameters = list((0..function.parameters).map(|reg| self.parameter(Reg(reg))));
        let returns = function.returns.map_or(String::new(), |ty| format!(" -> {}", lower_case(ty)));
        writeln!(out, "{kind} {}({parameters}){returns}", function.name)?;
        if let Some(Kernel { max_threads, min_blocks, max_registers, .. }) = function.kernel {
            for (name, limit) in
                [("max_threads", max_threads), ("min_blocks", min_blocks), ("max_registers", max_registers)]
            {
                limit.map_or(Ok(()), |limit| writeln!(out, "  {name} {limit}"))?;
            }
        }
        for (index, slot) in function.slots.iter().enumerate() {
            let name = if slot.name.is_empty() { "a temporary" } else { &slot.name };
            writeln!(out, "  slot{index} holds {name}: {} bytes, align {}", slot.size, slot.align)?;
        }
        for variable in &function.variables {
            if let Home::Register(reg) = variable.home {
                writeln!(out, "  {reg} holds {}", variable.name)?;
            }
        }
        for hint in &function.unroll_hints {
            let factor = hint.factor.map_or("fully".to_owned(), |factor| format!("by {factor}"));
            writeln!(out, "  unroll {}..={} {factor}", hint.code.start, hint.code.end - 1)?;
        }
        Ok(())
    }

    fn parameter(&self, reg: Reg) -> String {
        let mut text = format!("{reg}: {}", lower_case(self.function.registers[reg.index()]));
        if let Some(parameter) =
            self.function.kernel.as_ref().and_then(|kernel| kernel.parameters.get(reg.index()))
        {
            text += if parameter.points_to_const { " const" } else { "" };
            text += if parameter.is_restrict { " restrict" } else { "" };
        }
        text
    }

    pub fn instruction(&self, op: &Op) -> String {
        match op.results() {
            [] => self.operation(op),
            results => format!("{} = {}", list(results), self.operation(op)),
        }
    }

    fn operation(&self, op: &Op) -> String {
        match op {
            Op::Move { from, .. } => from.to_string(),
            Op::Undefined { .. } => "undefined".to_owned(),
            Op::Forget { slot } => format!("forget slot{}", slot.0),
            Op::Unary { op, scalar, value, .. } => {
                format!("{}.{} {value}", lower_case(op), lower_case(scalar))
            }
            Op::Binary { op, scalar, left, right, .. } => {
                format!("{}.{} {left}, {right}", lower_case(op), lower_case(scalar))
            }
            Op::Compare { op, scalar, left, right, .. } => {
                format!("{}.{} {left}, {right}", lower_case(op), lower_case(scalar))
            }
            Op::MultiplyAdd { scalar, a, b, c, .. } => {
                format!("multiply_add.{} {a}, {b}, {c}", lower_case(scalar))
            }
            Op::Convert { source, target, value, .. } => {
                format!("convert.{}.{} {value}", lower_case(target), lower_case(source))
            }
            Op::Reinterpret { to, value } => {
                format!("reinterpret.{} {value}", lower_case(self.function.registers[to.index()]))
            }
            Op::BuiltIn { variable, axis, .. } => {
                format!("{}.{}", lower_case(variable), ["x", "y", "z"][usize::from(*axis)])
            }
            Op::AddressOf { address, inner: Some(inner), .. } => {
                format!("address {} in {} elements", self.address(address), inner.extent)
            }
            Op::AddressOf { address, .. } => format!("address {}", self.address(address)),
            Op::FunctionAddress { function, .. } => {
                format!("address {}", self.program.functions[function.index()].name)
            }
            Op::Load { scalar, from, .. } => format!("load.{} {}", lower_case(scalar), self.access(from)),
            Op::Store { scalar, to, value } => {
                format!("store.{} {}, {value}", lower_case(scalar), self.access(to))
            }
            Op::Copy { to, from, size, align } => {
                format!("copy {}, {}, {size} bytes, align {align}", self.access(to), self.access(from))
            }
            Op::Zero { to, size, align } => format!("zero {}, {size} bytes, align {align}", self.access(to)),
            Op::Call { callee, arguments, .. } => {
                format!("call {}({})", self.callee(*callee), list(arguments))
            }
            Op::Intrinsic { intrinsic, arguments, .. } => {
                format!("intrinsic {}({})", intrinsic.entry().name, list(arguments))
            }
            Op::Jump { target } => format!("jump {target}"),
            Op::Branch { condition, then, otherwise } => format!("branch {condition} ? {then} : {otherwise}"),
            Op::Return { value: Some(value) } => format!("return {value}"),
            Op::Return { value: None } => "return".to_owned(),
        }
    }

    fn callee(&self, callee: Callee) -> String {
        match callee {
            Callee::Function(function) => self.program.functions[function.index()].name.clone(),
            Callee::External(external) => {
                format!("external {}", self.program.externals[external.index()].name)
            }
            Callee::Pointer(pointer) => pointer.to_string(),
        }
    }

    fn access(&self, access: &Access) -> String {
        let volatile = if access.volatile { "volatile " } else { "" };
        let cache =
            if access.cache == Cache::Normal { String::new() } else { format!("{} ", access.cache.name()) };
        format!("{volatile}{cache}{}", self.address(&access.address))
    }

    fn address(&self, address: &Address) -> String {
        let mut text = match address.base {
            Base::Pointer(pointer) => pointer.to_string(),
            Base::Slot(slot) => format!("slot{}", slot.0),
            Base::Global(global) => global_name(self.program, global),
        };
        if let Some(index) = address.index {
            text += &format!(" + {} * {}", index.reg, index.scale);
        }
        if address.offset != 0 {
            text +=
                &format!(" {} {}", if address.offset < 0 { '-' } else { '+' }, address.offset.unsigned_abs());
        }
        format!("[{text}]")
    }
}
