//! Runs host code, one lane wide. Calls use frames on the heap, never the Rust stack, and a call to an
//! external that the machine lacks pauses the run for its caller to answer.

mod calls;
mod code;
mod fast;
mod memory;
mod nan;
mod overruns;
mod reachability;
mod step;

use std::rc::Rc;

use warpsim_ir::{ExternalId, Function, FunctionId, Location, Op, Program, Reg};

use self::code::{Code, Exit};
use self::fast::Interrupt;
use crate::analysis::{self};
use crate::memory::{Reach, pointer};
use crate::ops::overflow;
use crate::undefined::{Cause, Origin, Taint, Taints};
use crate::{Finding, Limit, Machine, Problem, Stop, Value};

/// Why [`Machine::run`] came back.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pause {
    /// The function given to [`Machine::start`] returned this.
    Returned(u64),
    /// The program waits for an external's result.
    Call(ExternalId),
}

struct Frame {
    function: FunctionId,
    code: Rc<Code>,
    registers: Vec<u64>,
    /// The step being run, or the call being waited for.
    pc: u32,
    /// Where that call's result goes, while it is waited for.
    waiting: Option<u32>,
    /// The runtime started it, and gets its result.
    outermost: bool,
    taints: Taints,
}

/// A function's code, and its finished frames, which keep their constants and their slots' allocations.
#[derive(Default)]
struct Routine {
    code: Option<Rc<Code>>,
    spare: Vec<usize>,
}

pub(crate) struct Host {
    routines: Vec<Routine>,
    frames: Vec<Frame>,
    /// Indexes `frames`.
    stack: Vec<usize>,
    stack_bytes: usize,
    arguments: Vec<Value>,
    /// The undefined value that the current step stores or returns.
    passed: Option<Taint>,
    pub reach: Reach,
    field: overruns::Field,
    /// Whether the reader's code tests for NaNs anywhere. Found when first wanted.
    tests_nan: Option<bool>,
    /// See [`Machine::host_steps`].
    steps: u64,
}

impl Host {
    pub fn new(program: &Program) -> Self {
        Self {
            routines: program.functions.iter().map(|_| Routine::default()).collect(),
            frames: Vec::new(),
            stack: Vec::new(),
            stack_bytes: 0,
            arguments: Vec::new(),
            passed: None,
            reach: Reach::Host,
            field: Default::default(),
            tests_nan: None,
            steps: 0,
        }
    }
}

impl<'a> Machine<'a> {
    /// Calls a host function. During a [`Pause::Call`] it nests, and that call is still waiting afterwards.
    pub fn start(&mut self, function: FunctionId, arguments: &[u64]) -> Result<(), Stop> {
        let index = self.enter(function)?;
        let parameters = self.program.functions[function.index()].parameters as usize;
        let frame = &mut self.host.frames[index];
        frame.outermost = true;
        frame
            .registers
            .iter_mut()
            .take(parameters)
            .zip(arguments)
            .for_each(|(register, bits)| *register = *bits);
        self.host.reach =
            if self.program.initialize_device == Some(function) { Reach::Initializer } else { Reach::Host };
        Ok(())
    }

    pub fn run(&mut self) -> Result<Pause, Stop> {
        while let Some(&index) = self.host.stack.last() {
            let frame = &mut self.host.frames[index];
            frame.pc += u32::from(frame.waiting.take().is_some());
            let work_before = self.budget.work;
            let interrupt = if frame.taints.is_empty() {
                let (registers, work) = (&mut frame.registers, &mut self.budget.work);
                fast::run::<false>(
                    &frame.code,
                    registers,
                    &mut self.memory.table,
                    &mut frame.pc,
                    work,
                    self.budget.due,
                )
            } else {
                self.observed_step(index)
            };
            self.host.steps += self.budget.work - work_before;
            match interrupt {
                Interrupt::Exit(exit) => {
                    let exit = self.host.frames[index].code.exits[exit as usize];
                    if let Some(pause) = self.leave_loop(index, exit)? {
                        return Ok(pause);
                    }
                }
                Interrupt::Access(address) => self.checked_access(index, address)?,
                Interrupt::DivisionByZero => return Err(self.refuse(Problem::DivisionByZero).into()),
                Interrupt::Overflow => self.wrap(index),
                Interrupt::Nan => self.make_nan(index),
                Interrupt::Paused => self.check_progress(index)?,
            }
        }
        Ok(Pause::Returned(0))
    }

    /// The part of the run's work that was host code, without the kernels and library calls that it started.
    pub fn host_steps(&self) -> u64 {
        self.host.steps
    }

    /// The arguments of the last [`Pause::Call`].
    pub fn arguments(&self) -> &[Value] {
        &self.host.arguments
    }

    /// Gives the waiting call its result.
    pub fn answer(&mut self, bits: u64) {
        let Some(&index) = self.host.stack.last() else { return };
        let frame = &mut self.host.frames[index];
        let Some(to) = frame.waiting else { return };
        let ty = self.program.functions[frame.function.index()].registers.get(to as usize);
        let narrow = ty.is_some_and(|&ty| !ty.is_wide());
        frame.registers[to as usize] = if narrow { u64::from(bits as u32) } else { bits };
    }

    /// Where the host is, in the reader's code.
    pub fn location(&self) -> Location {
        let places = self.host.stack.iter().rev().filter_map(|&index| {
            let code = &self.function_of(index).code;
            code.get(self.host.frames[index].pc as usize)
                .or(code.last())
                .map(|instruction| instruction.location)
        });
        places.into_iter().find(|&location| self.program.is_readers(location)).unwrap_or_default()
    }

    /// What the first argument of the reader's current call points into; empty if it has no name.
    pub fn subject(&self) -> &'a str {
        let calls = self
            .host
            .stack
            .iter()
            .rev()
            .filter_map(|&index| self.function_of(index).code.get(self.host.frames[index].pc as usize));
        match calls.into_iter().find(|call| self.program.is_readers(call.location)).map(|call| &call.op) {
            Some(Op::Call { subject, .. }) => {
                self.program.subjects.get(subject.index()).map_or("", |s| &s.name)
            }
            _ => "",
        }
    }

    fn function_of(&self, frame: usize) -> &'a Function {
        &self.program.functions[self.host.frames[frame].function.index()]
    }

    fn check_progress(&mut self, index: usize) -> Result<(), Stop> {
        if self.budget.work <= self.budget.due {
            return Ok(());
        }
        let (function, pc) = (self.function_of(index), self.host.frames[index].pc as usize);
        if self.host.frames[index].taints.is_empty() && self.is_endless(function, pc) {
            return Err(Stop::Limit { limit: Limit::EndlessLoop, location: self.location() });
        }
        if self.budget.may_search() {
            let registers = &self.host.frames[index].registers;
            let start = analysis::endless_cycle(function, pc, |reg| registers[reg], |_| false);
            if let Some(start) = start {
                self.host.frames[index].pc = start as u32;
                return Err(Stop::Limit { limit: Limit::EndlessLoop, location: self.location() });
            }
        }
        self.charge(0)
    }

    /// A jump that was joined with its loop's test lands just after that test.
    fn is_endless(&self, function: &Function, pc: usize) -> bool {
        let after_test =
            matches!(function.code.get(pc.wrapping_sub(1)).map(|step| &step.op), Some(Op::Branch { .. }));
        let mut starts = if after_test { pc.saturating_sub(2) } else { pc }..=pc;
        starts.find_map(|start| analysis::is_endless(function, start)) == Some(true)
    }

    /// Runs one step of a frame that holds undefined values.
    fn observed_step(&mut self, index: usize) -> Interrupt {
        let (function, here) = (self.function_of(index), self.location());
        let frame = &mut self.host.frames[index];
        let pc = frame.pc as usize;
        frame.taints.prune(function, &frame.code.liveness, pc, 1);
        if pc < function.code.len() {
            let holding = |reg: Reg, bits| u32::from(frame.registers[reg.index()] == bits);
            let mut flow = frame.taints.observe(function, pc, 1, here, holding);
            self.host.passed = flow.passed.pop();
            for mut finding in flow.used.iter().map(|taint| taint.origin.finding(here)) {
                if self.confirm_nan(index, &mut finding) {
                    self.findings.add(finding);
                }
            }
        }
        let frame = &mut self.host.frames[index];
        if self.host.passed.is_some()
            && matches!(function.code.get(pc).map(|step| &step.op), Some(Op::Store { .. }))
        {
            let place = frame.code.single_steps()[pc].place();
            return Interrupt::Access(place.address(|register| frame.registers[register as usize]));
        }
        let (registers, work) = (&mut frame.registers, &mut self.budget.work);
        fast::run::<true>(&frame.code, registers, &mut self.memory.table, &mut frame.pc, work, 0)
    }

    #[inline]
    fn leave_loop(&mut self, index: usize, exit: Exit) -> Result<Option<Pause>, Stop> {
        match exit {
            Exit::Call(target, arguments) => return self.call(index, target, arguments),
            Exit::Return(value) => return Ok(self.finish(index, value)),
            Exit::Undefined(to) => self.declare(index, to),
            Exit::Forget(slot) => {
                let frame = &self.host.frames[index];
                self.memory[pointer::id(frame.registers[frame.code.slots + slot as usize])].storage.forget();
            }
            Exit::Copy(places) | Exit::Zero(places) => self.move_object(index, places as usize)?,
        }
        self.host.frames[index].pc += 1;
        Ok(None)
    }

    /// Finishes a checked operation that wraps.
    #[cold]
    fn wrap(&mut self, index: usize) {
        let (location, frame) = (self.location(), &mut self.host.frames[index]);
        let step = frame.code.single_steps()[frame.pc as usize];
        let [left, right] =
            [step.three().a, step.three().b].map(|register| frame.registers[register as usize]);
        frame.registers[step.three().to as usize] = (step.general)(left, right, 0);
        let check = frame.code.wrap_checks[frame.pc as usize];
        frame.pc += 1;
        // An operand that has no value, or that a sampled launch did not compute, is reported for what it is.
        let check = check.filter(|_| frame.taints.of(Reg(step.three().to)).next().is_none());
        if let Some(problem) = check.and_then(|check| overflow::problem(check, left, right)) {
            self.findings.add(Finding { problem, location, thread: None });
        }
    }

    fn declare(&mut self, index: usize, to: u32) {
        let function = self.function_of(index);
        let frame = &mut self.host.frames[index];
        frame.registers[to as usize] = 0;
        if let Op::Undefined { to, subject } = function.code[frame.pc as usize].op {
            let origin = Origin::new(Cause::variable(self.program, subject), None, None);
            frame.taints.add(to, Taint { lanes: 1, origin, computed: false });
        }
    }
}
