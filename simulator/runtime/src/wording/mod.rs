//! Chooses the messages for the machine's findings and stops. The words themselves are in `messages`.

mod memory;
mod numbers;
mod ordering;
mod ptx;
mod stops;
mod touched;

use warpsim_ir::Program;
use warpsim_machine::{Action, Problem};
use warpsim_text::Text;

pub(crate) use stops::{bytes, stop};

use self::touched::Touched;
use crate::Finding;
use crate::messages::{self as rows, phrases};

pub(crate) fn finding(program: &Program, found: &warpsim_machine::Finding) -> Finding {
    let mut finding = worded(program, found).by(found.thread).warning_if(!found.is_error());
    finding.related.retain(|(at, _)| !program.files[at.file as usize].bundled);
    finding
}

fn worded(program: &Program, found: &warpsim_machine::Finding) -> Finding {
    let (at, on_device) = (found.location, found.thread.is_some());
    let touched = |target| Touched::new(program, target);
    match &found.problem {
        Problem::NotComputed { launch } => rows::estimates::not_computed(at, launch.line),
        Problem::OutOfBounds { action, target } => {
            memory::out_of_bounds(at, *action, &touched(target), on_device)
        }
        Problem::RowOverrun { name, index, extent } => memory::row_overrun(at, name, *index, *extent),
        Problem::FieldOverrun { size, end } => rows::memory::field_overrun(at, end, size),
        Problem::SpareCapacity { size, end } => rows::memory::spare_capacity(at, end, size),
        Problem::ForeignPointer { space, owner, stored } => {
            memory::foreign_pointer(at, *space, owner).also(*stored, rows::memory::stored_by_owner_here())
        }
        Problem::WildPointer { action, name, address } => memory::wild(at, *action, name, *address),
        Problem::Misaligned { action, target, alignment } => {
            memory::misaligned(at, *action, &touched(target), *alignment)
        }
        Problem::UseAfterFree { action, target } => memory::use_after_free(at, *action, &touched(target)),
        Problem::WrongSpace { action: Action::Free, target } => memory::wrong_free(at, &touched(target)),
        Problem::WrongSpace { action, target } => {
            memory::wrong_space(at, *action, &touched(target), on_device)
        }
        Problem::ReadOnly { target } => memory::read_only(at, &touched(target)),
        Problem::FreeInside { target } => memory::free_inside(at, &touched(target)),
        Problem::Uninitialized { name, target, used } => {
            memory::uninitialized(at, name, target.as_ref().map(touched).as_ref(), *used)
        }
        Problem::BadCall { address } => rows::memory::bad_call(at, format!("{address:#x}")),

        Problem::DivisionByZero => rows::numbers::division_by_zero(at),
        &Problem::Overflow { op, scalar, left, right, wrapped, widened } => {
            numbers::overflow(at, op, scalar, [left, right, wrapped], widened)
        }
        Problem::Nan { cause, stored, infinity, .. } => numbers::nan(at, cause, *stored, *infinity),
        Problem::OddHalving { count } => rows::numbers::odd_halving(at, count, count / 2),
        Problem::DroppedPartialResult { target, cause } => {
            numbers::dropped_partial_result(at, &touched(target), *cause)
        }

        Problem::Race { scope, target, first, second, same_value } => {
            ordering::race(at, program, *scope, &touched(target), [first, second], *same_value)
        }
        Problem::AsyncCopyPending { target, copy } => {
            rows::ordering::copy_pending(at, touched(target).first_at_fault())
                .also(*copy, rows::ordering::copy_starts_here())
        }
        Problem::DivergentBarrier { arrived, threads, other } => {
            rows::ordering::divergent_barrier(at, arrived, threads)
                .also(other.unwrap_or_default(), rows::ordering::others_wait_here())
        }
        Problem::ExitBeforeBarrier { arrived, threads, returned } => {
            rows::ordering::exit_before_barrier(at, threads.saturating_sub(*arrived), threads)
                .also(*returned, rows::ordering::they_return_here())
        }
        Problem::MaskOmitsCaller { mask, lane } => ordering::mask_omits_caller(at, *mask, *lane),
        Problem::MaskNamesAbsentLanes { mask, absent, exited } => {
            ordering::absent_lanes(at, *mask, *absent, *exited)
        }
        Problem::ShuffleSource { mask, source } => {
            rows::ordering::shuffle_source(at, source, ordering::lane_mask(*mask))
        }
        Problem::ShuffleWidth { width } => rows::ordering::shuffle_width(at, width),
        Problem::Deadlock { unstarted_blocks: 0 } => rows::ordering::deadlock(at),
        Problem::Deadlock { unstarted_blocks } => {
            rows::ordering::deadlock(at).help(rows::ordering::split_the_launch(unstarted_blocks))
        }
        Problem::NotCooperative => rows::ordering::not_cooperative(at),
        Problem::Ptx(problem) => ptx::finding(problem, at),
    }
}

pub(crate) fn triple([x, y, z]: [u32; 3]) -> String {
    format!("({x}, {y}, {z})")
}

fn verb(action: Action) -> Text {
    match action {
        Action::Read => phrases::read(),
        Action::Write => phrases::written(),
        Action::Atomic => phrases::updated_atomically(),
        Action::Free => phrases::freed(),
    }
}
