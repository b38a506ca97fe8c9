//! Removes instructions whose results nothing reads, and registers that nothing names.

use warpsim_ir::{Address, Base, Binary, Function, Home, Op, Operand, Reg};

use super::flow::{joins, retain};

/// Loads stay, for the checks and counters, and so does a division that may trap.
fn is_pure(op: &Op) -> bool {
    match op {
        Op::Load { .. } | Op::Call { .. } => false,
        Op::Intrinsic { intrinsic, .. } => intrinsic.is_pure(),
        Op::Binary { op: Binary::Divide | Binary::Remainder, right, .. } => {
            matches!(right, Operand::Const(_, 1..))
        }
        _ => true,
    }
}

pub fn prune(function: &mut Function) {
    let count = function.registers.len();
    let joins = joins(&mut function.code);
    let definitions = function.write_counts();
    let mut uses = vec![0u32; count];
    function
        .code
        .iter_mut()
        .for_each(|instruction| instruction.op.for_each_use(|reg| uses[reg.index()] += 1));
    let is_shown = shown_registers(function);

    // Walking backwards: for each register, the straight run in which it is overwritten before any read.
    let (mut overwritten, mut run) = (vec![0; count], 1);
    let mut keep = vec![true; function.code.len()];
    for index in (0..function.code.len()).rev() {
        let (before, [instruction, ..]) = function.code.split_at_mut(index) else { continue };
        let op = &mut instruction.op;
        run += usize::from(matches!(op, Op::Jump { .. } | Op::Branch { .. } | Op::Return { .. }));
        if let Op::Move { to, from: Operand::Reg(from) } = *op {
            let producer =
                before.last_mut().and_then(|previous| previous.op.result_mut()).filter(|reg| **reg == from);
            let is_only_link = !joins[index]
                && uses[from.index()] == 1
                && definitions[from.index()] == 1
                && !is_shown[from.index()];
            if let Some(reg) = producer.filter(|_| is_only_link) {
                (*reg, keep[index]) = (to, false);
                continue;
            }
        }
        if let Some(&mut to) = op.result_mut() {
            let is_unread =
                (uses[to.index()] == 0 && !is_shown[to.index()]) || overwritten[to.index()] == run;
            if (is_unread && is_pure(op)) || *op == (Op::Move { to, from: Operand::Reg(to) }) {
                keep[index] = false;
                op.for_each_use(|reg| uses[reg.index()] -= 1);
                continue;
            }
            overwritten[to.index()] = run;
        }
        op.for_each_use(|reg| overwritten[reg.index()] = 0);
    }
    retain(function, &keep);
}

/// The reader's variables are kept for the stepper, except pointers that would hold a slot in memory.
fn shown_registers(function: &mut Function) -> Vec<bool> {
    let mut points_to_slot = vec![false; function.registers.len()];
    for instruction in &function.code {
        match instruction.op {
            Op::AddressOf { to, address: Address { base: Base::Slot(_), .. }, .. } => {
                points_to_slot[to.index()] = true
            }
            Op::Move { to, from: Operand::Reg(from) } => {
                points_to_slot[to.index()] |= points_to_slot[from.index()]
            }
            _ => {}
        }
    }
    function.variables.retain(|variable| {
        variable.is_reference || !matches!(variable.home, Home::Register(reg) if points_to_slot[reg.index()])
    });
    let mut is_shown = vec![false; function.registers.len()];
    for variable in &function.variables {
        if let Home::Register(reg) = variable.home {
            is_shown[reg.index()] = true;
        }
    }
    is_shown
}

pub fn renumber(function: &mut Function) {
    let old = std::mem::take(&mut function.registers);
    let mut numbers = vec![None; old.len()];
    let mut rename = |reg: &mut Reg| {
        *reg = *numbers[reg.index()].get_or_insert_with(|| {
            function.registers.push(old[reg.index()]);
            Reg(function.registers.len() as u32 - 1)
        });
    };
    (0..function.parameters).for_each(|parameter| rename(&mut Reg(parameter)));
    function.code.iter_mut().for_each(|instruction| instruction.op.for_each_register(&mut rename));
    for variable in &mut function.variables {
        if let Home::Register(reg) = &mut variable.home {
            rename(reg);
        }
    }
}
