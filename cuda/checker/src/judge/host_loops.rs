//! Tells host loops that only copy or fill arrays from those that compute.
//!
//! In a loop, a load whose address changes from turn to turn reads an *element*. The loop computes if it does
//! arithmetic on an element or decides anything by one, or if it fills an array with values that it works out.

use warpsim_ir::{Access, Base, Callee, Function, Op, Operand, Program, Reg, Role, Side, Type};

use super::ANSWER_FILE;

/// Whether the answer's host code computes in a loop, or calls something that does.
/// Unless `may_copy`, a loop that copies elements counts too, since the result may be the input in another order.
pub fn computes(program: &Program, may_copy: bool) -> bool {
    let mut search = Search { program, may_copy, visits: vec![Visit::default(); program.functions.len()] };
    (0..program.functions.len()).any(|id| is_own(program, id) && search.computes(id, false))
}

/// Whether it is a host function of the answer or the driver.
fn is_own(program: &Program, id: usize) -> bool {
    let function = &program.functions[id];
    function.side == Side::Host && program.is_readers(function.location)
}

/// What a register may hold in a loop.
#[derive(Clone, Copy, Default, PartialEq)]
struct Value {
    varies: bool,
    is_element: bool,
    is_computed: bool,
}

struct Search<'a> {
    program: &'a Program,
    may_copy: bool,
    visits: Vec<Visit>,
}

/// How far the search has gone with a function.
#[derive(Clone, Copy, Default)]
struct Visit {
    /// As a function that is called once, and as one that is called in a loop.
    has_begun: [bool; 2],
    is_open: bool,
}

impl Search<'_> {
    fn computes(&mut self, id: usize, is_repeated: bool) -> bool {
        if std::mem::replace(&mut self.visits[id].has_begun[usize::from(is_repeated)], true) {
            return false;
        }
        let was_open = std::mem::replace(&mut self.visits[id].is_open, true);
        let (program, function) = (self.program, &self.program.functions[id]);
        // Small functions are inlined, so the answer's code may lie among the driver's.
        let is_answers = |pc: usize| {
            let file = program.files.get(function.code[pc].location.file as usize);
            file.is_some_and(|file| file.bundled || file.name == ANSWER_FILE)
        };
        let mut repeats = vec![is_repeated; function.code.len()];
        for pc in (0..repeats.len()).filter(|&pc| is_answers(pc)) {
            function
                .successors(pc)
                .filter(|&next| next <= pc)
                .for_each(|start| repeats[start..=pc].fill(true));
        }
        let values = values(function, &repeats, is_repeated);
        for pc in (0..repeats.len()).filter(|&pc| is_answers(pc)) {
            let op = &function.code[pc].op;
            if repeats[pc] && self.works_on_data(op, function, &values) {
                return true;
            }
            let (callee, is_repeated) = match *op {
                // Recursion is a loop too.
                Op::Call { callee: Callee::Function(callee), .. } if is_own(program, callee.index()) => {
                    (callee.index(), repeats[pc] || self.visits[callee.index()].is_open)
                }
                // A library function is judged by its own loops. Called in a loop, it may copy, as `push_back` does.
                Op::Call { callee: Callee::Function(callee), .. } => {
                    (callee.index(), repeats[pc] && !self.may_copy)
                }
                // A callback may be called any number of times.
                Op::FunctionAddress { function, .. } if is_own(program, function.index()) => {
                    (function.index(), true)
                }
                _ => continue,
            };
            if self.computes(callee, is_repeated) {
                return true;
            }
        }
        self.visits[id].is_open = was_open;
        false
    }

    fn works_on_data(&self, op: &Op, function: &Function, values: &[Value]) -> bool {
        let is_refused_copy = |to_moves: bool, from_moves: bool| from_moves && !(self.may_copy && to_moves);
        let mut works = match op {
            Op::Store { to, value: Operand::Reg(reg), .. } => {
                let Value { is_element, is_computed, .. } = values[reg.index()];
                if moves(to, values) {
                    is_computed || is_element && !self.may_copy
                } else {
                    // A launch stores its arguments, which may come from a table of pointers.
                    is_element && !may_be_pointer(function, *reg)
                }
            }
            Op::Copy { to, from, .. } => is_refused_copy(moves(to, values), moves(from, values)),
            Op::Call { callee: Callee::External(callee), arguments, .. } => {
                let varies = |at: usize| matches!(arguments.get(at), Some(Operand::Reg(reg)) if values[reg.index()].varies);
                matches!(&*self.program.externals[callee.index()].name, "memcpy" | "memmove")
                    && is_refused_copy(varies(0), varies(1))
            }
            Op::Call { callee: Callee::Pointer(_), .. } => true,
            _ => false,
        };
        op.for_each_read(|reg, role| {
            let is_harmless = match op {
                Op::Convert { .. } | Op::Call { callee: Callee::External(_), .. } => true,
                Op::Load { .. }
                | Op::Store { .. }
                | Op::Copy { .. }
                | Op::Zero { .. }
                | Op::AddressOf { .. } => role == Role::Copied || may_be_pointer(function, reg),
                _ => role == Role::Copied,
            };
            works |= values[reg.index()].is_element && !is_harmless;
        });
        works
    }
}

/// `repeats` says which instructions are in a loop.
fn values(function: &Function, repeats: &[bool], parameters_vary: bool) -> Vec<Value> {
    let mut values = vec![Value::default(); function.registers.len()];
    values[..function.parameters as usize].fill(Value { varies: parameters_vary, ..Value::default() });
    let repeated = || function.code.iter().zip(repeats).filter(|pair| *pair.1).map(|pair| &pair.0.op);
    let mut has_changed = true;
    while std::mem::take(&mut has_changed) {
        for op in repeated() {
            // A pointer whose address was given to `cudaMalloc` is loaded anew in each turn, and stays the same.
            if let Op::Load { from, to, .. } = op
                && may_be_pointer(function, *to)
                && !moves(from, &values)
                && !repeated()
                    .any(|other| matches!(other, Op::Store { to, .. } if to.address == from.address))
            {
                continue;
            }
            let Value { varies, is_element, is_computed } = result(op, function, &values);
            for reg in op.results() {
                let old = values[reg.index()];
                let value = &mut values[reg.index()];
                value.varies |= varies;
                value.is_element |= is_element;
                value.is_computed |= is_computed;
                has_changed |= *value != old;
            }
        }
    }
    values
}

fn result(op: &Op, function: &Function, values: &[Value]) -> Value {
    let mut result = Value { varies: true, ..Value::default() };
    match op {
        Op::Move { from: Operand::Reg(reg), .. } => result = values[reg.index()],
        Op::Load { from, .. } if moves(from, values) => result.is_element = true,
        // A variable in memory may be a counter.
        Op::Load { from, .. } => result.is_computed = !matches!(from.address.base, Base::Pointer(_)),
        // `std::min` chooses between the addresses of two variables, and neither is an element.
        Op::AddressOf { address, .. } => {
            result.varies = address.index.is_some() || matches!(address.base, Base::Pointer(_));
        }
        _ => op.for_each_read(|reg, role| {
            let read = values[reg.index()];
            // The status of a call on `streams[i]` is no data.
            result.is_element |=
                read.is_element && !(role == Role::Argument && may_be_pointer(function, reg));
            result.is_computed |= read.varies;
        }),
    }
    result
}

/// Whether the address may differ from one turn of a loop to the next.
fn moves(access: &Access, values: &[Value]) -> bool {
    let varies = |reg: Reg| values[reg.index()].varies;
    matches!(access.address.base, Base::Pointer(Operand::Reg(base)) if varies(base))
        || access.address.index.is_some_and(|index| varies(index.reg))
}

fn may_be_pointer(function: &Function, reg: Reg) -> bool {
    function.registers[reg.index()] == Type::I64
}
