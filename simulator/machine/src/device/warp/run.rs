//! The inner loop of a kernel. It does the commonest steps in place and calls out for the rest, which keeps
//! its own values in the processor's registers.

use warpsim_model::FULL_MASK;

use super::{Executor, Group, Lanes, Status, Wait};
use crate::device::Outcome;
use crate::device::code::{Quick, opcode};
use crate::ops::rows::{Row, Rows, mask_where};

/// What a group does after a step.
pub enum Next {
    Continue,
    /// The step may have left undefined values in registers.
    Review,
    Branch {
        taken: u32,
    },
    /// It has been parked, or has returned.
    Reschedule,
    /// The warp has no other group, so it stops too.
    Stop(Status),
}

impl Next {
    #[inline(always)]
    pub fn after_load(was_plain: bool) -> Self {
        if was_plain { Self::Continue } else { Self::Review }
    }
}

impl Executor<'_, '_> {
    /// Runs the warp until it can do no more. Inline it into code with wide vectors.
    #[inline(always)]
    pub fn run(&mut self) -> Outcome<Status> {
        loop {
            let status = match self.warp.frame.take_ready() {
                // The commonest case gets a copy of the loop in which the lanes are constants. A browser is spared the download.
                Some((Group { step, mask: FULL_MASK, .. }, _))
                    if !self.warp.traced && !cfg!(target_family = "wasm") =>
                {
                    self.run_group(step, &Lanes::ALL, u32::MAX)?
                }
                Some((Group { step, mask, .. }, meeting)) => {
                    let active = Lanes::new(mask, mask == self.warp.frame.live && !self.warp.traced);
                    self.run_group(step, &active, meeting)?
                }
                None => self.settle()?,
            };
            if let Some(status) = status {
                return Ok(status);
            }
        }
    }

    /// Runs a group until it splits, waits, returns, or reaches the step where another is ready.
    #[inline(always)]
    fn run_group(&mut self, mut pc: u32, active: &Lanes, meeting: u32) -> Outcome<Option<Status>> {
        let (code, mask, mut start) = (self.plan.code, active.mask, pc);
        // A joined step may run only below this; while the warp is observed, none may.
        let limit = |this: &Self| if this.is_observed() { 0 } else { meeting };
        let (joined, mut unobserved) = (&code.joined[..], limit(self));
        let mut rows = Rows::new(&mut self.warp.frame.rows);
        loop {
            let step = if pc < unobserved {
                // SAFETY: `verify` found that every step leads to another of its routine.
                unsafe { joined.get_unchecked(pc as usize) }
            } else if pc < meeting {
                self.observe(pc, mask)?;
                unobserved = limit(self);
                &code.single[pc as usize]
            } else {
                self.count_steps(start..pc, mask);
                self.warp.frame.park(pc, mask, Wait::Ready);
                return Ok(None);
            };
            pc += u32::from(step.length);
            macro_rules! go_to {
                ($target:expr) => {{
                    let target = $target;
                    if target != pc {
                        self.count_steps(start..pc, mask);
                        if target < pc && self.lap_needs_pause() {
                            return self.pause(target, mask);
                        }
                        (start, pc) = (target, target);
                    }
                }};
            }
            macro_rules! leaf {
                ($opcode:expr) => {
                    // SAFETY: the step is one of the running frame's routine, and a change of frame ends the group's run.
                    match unsafe { self.execute::<{ $opcode }>(step, pc - 1, &mut rows, active) }? {
                        Next::Continue => {}
                        Next::Review => unobserved = limit(self),
                        Next::Branch { taken } if taken == mask => go_to!(step.then),
                        Next::Branch { taken: 0 } => go_to!(step.otherwise),
                        next => {
                            self.count_steps(start..pc, mask);
                            return Ok(self.end_run(next, step, pc - 1, mask));
                        }
                    }
                };
            }
            let opcode = step.opcode;
            bisect!(opcode, leaf, 0, [8 4 2 1]);
        }
    }

    /// `pc` is the last of the steps that `step` stands for.
    ///
    /// # Safety
    /// `rows` is the running frame, and `step` is a verified step of its routine.
    #[inline(always)]
    unsafe fn execute<const OPCODE: u8>(
        &mut self,
        step: &Quick,
        pc: u32,
        rows: &mut Rows,
        active: &Lanes,
    ) -> Outcome<Next> {
        use opcode::*;
        let (operands, select) = (&step.operands, active.partial());
        let (to, [a, b, _]) = (operands.to, operands.from);
        let branch = |holds: u32| Ok(Next::Branch { taken: holds & active.mask });
        // SAFETY: the step names only rows that the frame has.
        unsafe {
            match OPCODE {
                LESS => {
                    return branch(mask_where(|lane| (rows.get(a)[lane] as i32) < rows.get(b)[lane] as i32));
                }
                BELOW => return branch(mask_where(|lane| rows.get(a)[lane] < rows.get(b)[lane])),
                EQUAL => return branch(mask_where(|lane| rows.get(a)[lane] == rows.get(b)[lane])),
                JUMP => return branch(active.mask),
                LOAD => return self.load(to, a, rows, active),
                STORE => self.store(to, a, rows, active)?,
                BARRIER => {
                    let alone = self.warp.frame.groups.is_empty();
                    self.warp.frame.park(pc, active.mask, Wait::Barrier);
                    return Ok(if alone { Next::Stop(Status::AtBarrier) } else { Next::Reschedule });
                }
                RETURN => return Ok(self.leave(None, pc, active.mask)),
                ADD => _ = rows.compute(operands, select, |a: u32, b, _| a.wrapping_add(b)),
                MULTIPLY_ADD => {
                    _ = rows.compute(operands, select, |a: u32, b, c| a.wrapping_mul(b).wrapping_add(c))
                }
                ADD_F32 if rows.compute(operands, select, |a: f32, b, _| (a + b).to_bits()) => {}
                MULTIPLY_ADD_F32
                    if rows.compute(operands, select, |a: f32, b, c| a.mul_add(b, c).to_bits()) => {}
                ADD_F32 | MULTIPLY_ADD_F32 => self.compute_rarely(step, pc, active),
                COMPUTE => {
                    let alarms =
                        step.call_site.call(|| (step.operation)(&mut self.warp.frame.rows, operands, select));
                    if !alarms.is_empty() && self.plan.checks {
                        self.answer_alarms(pc, alarms, active);
                        return Ok(Next::Review);
                    }
                }
                BLOCK_VALUE => rows.get_mut(to).assign(&Row::splat(self.block.values[a as usize]), select),
                ADDRESS_OF => self.take_address(to, a, active)?,
                _ => return self.rare_step(pc, active),
            }
        }
        Ok(Next::Continue)
    }

    /// For results that are infinite or NaNs.
    #[inline(never)]
    fn compute_rarely(&mut self, step: &Quick, pc: u32, active: &Lanes) {
        let alarms = (step.operation)(&mut self.warp.frame.rows, &step.operands, active.partial());
        if self.plan.checks {
            self.answer_alarms(pc, alarms, active);
        }
    }

    #[inline(always)]
    fn is_observed(&self) -> bool {
        self.warp.traced | !self.warp.frame.taints.is_empty() | self.warp.ptx.accumulators.are_in_flight()
    }

    #[inline(always)]
    fn end_run(&mut self, next: Next, step: &Quick, pc: u32, mask: u32) -> Option<Status> {
        match next {
            Next::Branch { taken } => self.diverge(step, pc, taken, mask & !taken),
            Next::Stop(status) => return Some(status),
            _ => {}
        }
        None
    }

    #[inline(never)]
    fn diverge(&mut self, step: &Quick, pc: u32, taken: u32, others: u32) {
        if let Some(counting) = &mut self.worker.counting {
            counting.add_divergence(pc);
        }
        self.warp.frame.park(step.then, taken, Wait::Ready);
        self.warp.frame.park(step.otherwise, others, Wait::Ready);
    }
}
