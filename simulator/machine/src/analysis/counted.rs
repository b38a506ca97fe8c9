//! Finds loops such as `for (int k = 0; k < 16; k++)`, whose counters need no check as indexes.

use std::ops::Range;

use rustc_hash::FxHashMap;
use warpsim_ir::{Binary, Compare, Function, Op, Operand, Reg, Type};

/// Numbers below this can be added without wrapping, and are the same signed and unsigned.
const SMALL: u64 = 1 << 30;

/// At each instruction of the body, the counter is at least zero and less than `limit`.
pub struct CountedLoop {
    pub body: Range<usize>,
    pub limit: u32,
}

/// By counter. If several loops share one, only the last is given.
pub fn counted_loops(function: &Function) -> FxHashMap<Reg, CountedLoop> {
    let mut predecessors = vec![Vec::new(); function.code.len() + 1];
    for pc in 0..function.code.len() {
        function.successors(pc).for_each(|next| predecessors[next].push(pc));
    }
    (2..function.code.len()).filter_map(|last| ending_at(function, &predecessors, last)).collect()
}

/// The front end puts a loop's step and test at its end, and the counter's first value just before it.
fn ending_at(function: &Function, predecessors: &[Vec<usize>], last: usize) -> Option<(Reg, CountedLoop)> {
    let op = |pc: usize| &function.code[pc].op;
    let small = |operand| match operand {
        Operand::Const(Type::I32, bits @ ..SMALL) => Some(bits as u32),
        _ => None,
    };
    let (
        &Op::Binary { op: Binary::Add, to: counter, left: stepped, right: step, .. },
        &Op::Compare { op: Compare::Less, to: test, left: tested, right: limit, .. },
        &Op::Branch { condition, then, otherwise },
    ) = (op(last - 2), op(last - 1), op(last))
    else {
        return None;
    };
    let (body, limit) = (then as usize..last - 2, small(limit)?);
    let before = body.start.checked_sub(1).filter(|_| !body.is_empty())?;
    let is_counted = [stepped, tested] == [Operand::Reg(counter); 2]
        && small(step).is_some()
        && condition == Operand::Reg(test)
        && otherwise as usize > last
        && matches!(*op(before), Op::Move { to, from } if to == counter && small(from).is_some_and(|first| first < limit))
        && body.clone().all(|pc| !op(pc).results().contains(&counter))
        && (body.start..=last).all(|pc| predecessors[pc].iter().all(|from| (before..=last).contains(from)))
        && predecessors[last] == [last - 1];
    is_counted.then_some((counter, CountedLoop { body, limit }))
}
