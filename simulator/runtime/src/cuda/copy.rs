//! Copies: their directions, and how long the host waits for them.

use warpsim_machine::{Actor, Operation, Order};

use super::errors::{Error, Failure, Status, refusable};
use super::memory::{MemoryType, holds};
use super::streams::Point;
use super::work::{Span, Work};
use crate::external::{External, externals};
use crate::messages::{advice, causes, findings, labels};
use crate::{ActivityKind, Finding, Runtime};

/// The pitch of a plain run of bytes.
const NO_PITCH: u64 = u64::MAX;
/// `cudaMemcpyKind`, whose low bit says that the destination is on the device and the next the source.
const DIRECTIONS: [&str; 4] =
    ["cudaMemcpyHostToHost", "cudaMemcpyHostToDevice", "cudaMemcpyDeviceToHost", "cudaMemcpyDeviceToDevice"];
const INFER_DIRECTION: usize = 4;
/// Each row is charged for this many bytes more, so that a box of countless tiny rows meets the work limit.
pub(super) const ROW_OVERHEAD_BYTES: u64 = 32;

/// Rows of bytes at one end of a copy.
#[derive(Clone, Copy, Debug)]
struct Rows {
    start: u64,
    pitch: u64,
    slice: u64,
}

impl Rows {
    fn row(self, y: u64, z: u64) -> u64 {
        self.start.wrapping_add(y.wrapping_mul(self.pitch)).wrapping_add(z.wrapping_mul(self.slice))
    }
}

#[derive(Clone, Debug)]
pub(super) struct Copy {
    pub kind: ActivityKind,
    pub pageable: bool,
    pub operation: Operation,
    to: Rows,
    from: Rows,
    /// Bytes in a row, rows in a slice, and slices.
    extent: [u64; 3],
}

impl Copy {
    pub fn bytes(&self) -> u64 {
        self.extent.into_iter().fold(1, u64::saturating_mul)
    }
}

pub(super) const EXTERNALS: &[External] = externals! { runtime;
    Cuda __ws_copy(
        _call: u64, blocking: bool, stream: u64, direction: u32, to: u64, from: u64, width: u64, height: u64,
        to_pitch: u64, from_pitch: u64, depth: u64, to_slice: u64, from_slice: u64
    ) => {
        let to = Rows { start: to, pitch: to_pitch, slice: to_slice };
        let from = Rows { start: from, pitch: from_pitch, slice: from_slice };
        runtime.copy(blocking, stream, direction as usize, [to, from], [width, height, depth])
    };
};

pub(super) fn check_pitch(width: u64, pitch: u64, error: Error) -> Status {
    if pitch == NO_PITCH || width <= pitch {
        return Ok(());
    }
    Err(error.because(causes::row_wider_than_pitch(width, pitch)))
}

pub(super) fn check_not_null(pointers: &[u64]) -> Status {
    if !pointers.contains(&0) {
        return Ok(());
    }
    Err(Error::InvalidValue.because(causes::null_pointer()))
}

impl Runtime<'_> {
    fn copy(
        &mut self,
        blocking: bool,
        stream: u64,
        direction: usize,
        [to, from]: [Rows; 2],
        extent: [u64; 3],
    ) -> Status {
        if direction > INFER_DIRECTION {
            return Err(Error::InvalidMemcpyDirection.because(causes::bad_direction()));
        }
        if extent.contains(&0) {
            return Ok(());
        }
        let ends = [to.start, from.start];
        check_not_null(&ends)?;
        // Naming a device variable is right only in the calls that are made for it.
        if !self.cuda.errors.call.contains("Symbol") {
            ends.into_iter().try_for_each(|end| self.forbid_host_shadow(end))?;
        }
        for pitch in [to.pitch, from.pitch] {
            match extent {
                [_, 1, 1] if pitch == 0 => {}
                [width, 1, 1] => check_pitch(width, pitch, Error::InvalidValue)?,
                [width, ..] => check_pitch(width, pitch, Error::InvalidPitchValue)?,
            }
        }
        let types = ends.map(|end| self.memory_type(end));
        if direction != INFER_DIRECTION && ends.iter().all(|&end| self.live_region(end).is_some()) {
            self.check_direction(direction, types)?;
        }
        let on_device = types.map(|kind| matches!(kind, MemoryType::Device | MemoryType::Managed));
        let kind = match on_device {
            [true, true] => ActivityKind::CopyOnDevice,
            [true, false] => ActivityKind::CopyToDevice,
            [false, _] => ActivityKind::CopyToHost,
        };
        // The call returns once the driver has staged the bytes, which may be before they arrive.
        let staged = blocking && types == [MemoryType::Device, MemoryType::Pageable];
        let operation = if staged { Operation::PageableUpload } else { Operation::Copy };
        let copy =
            Copy { kind, pageable: types.contains(&MemoryType::Pageable), operation, to, from, extent };
        let Some(Span { start, end }) = self.submit(stream, Work::Copy(copy))? else { return Ok(()) };
        if staged {
            let returns = Point { clock: start.clock, time: end.time };
            self.cuda.streams.upload = Some(end);
            self.synchronize(&returns)
        } else if blocking && types != [MemoryType::Device; 2] {
            self.synchronize(&end)
        } else if types[0] == MemoryType::Pageable || on_device == [false; 2] {
            self.wait(&end)
        } else {
            Ok(())
        }
    }

    /// Pinned and managed memory may stand at either end. A GPU refuses pageable memory in the
    /// device's place; device memory in the host's place happens to work.
    fn check_direction(&mut self, direction: usize, types: [MemoryType; 2]) -> Status {
        let claims_device = [direction & 1 != 0, direction & 2 != 0];
        let is_device = [0, 1].map(|end| match types[end] {
            MemoryType::Device => true,
            MemoryType::Pageable => false,
            MemoryType::Pinned => claims_device[end] && claims_device[1 - end],
            MemoryType::Managed => claims_device[end],
        });
        let wrong =
            [0, 1].map(|end| types[end] != MemoryType::Pinned && is_device[end] != claims_device[end]);
        if wrong == [false; 2] {
            return Ok(());
        }
        let refused = (0..2).any(|end| wrong[end] && claims_device[end]);
        if self.config.settings.checks {
            let swapped = is_device[0] != is_device[1];
            self.report(self.wrong_direction(direction, is_device).warning_if(!refused && !swapped));
        }
        if refused { Err(Failure::Explained(Error::InvalidValue)) } else { Ok(()) }
    }

    fn wrong_direction(&self, direction: usize, is_device: [bool; 2]) -> Finding {
        let (call, given) = (&self.cuda.errors.call, DIRECTIONS[direction]);
        let right = DIRECTIONS[usize::from(is_device[0]) | usize::from(is_device[1]) << 1];
        let [to, from] = is_device.map(|device| if device { labels::device() } else { labels::host() });
        let finding = findings::wrong_copy_direction(self.machine.location(), call, given, from, to, right);
        if is_device == [false; 2] { finding.help(advice::pass_the_device_pointer()) } else { finding }
    }

    pub(super) fn perform_copy(&mut self, copy: &Copy, order: &Order) -> Status {
        let [width, height, depth] = copy.extent;
        if copy.kind == ActivityKind::CopyToHost {
            self.note_download(copy.from.start);
        }
        for (z, y) in (0..depth).flat_map(|z| (0..height).map(move |y| (z, y))) {
            let ends = [copy.to, copy.from].map(|end| end.row(y, z));
            let copied = self.machine.copy(ends[0], ends[1], width, Actor::Stream(order));
            if copied.is_err() && self.overruns_only_pageable(ends, width) {
                return Ok(copied?);
            }
            refusable(copied)?;
            self.charge_bytes(width + ROW_OVERHEAD_BYTES)?;
        }
        Ok(())
    }

    /// The driver does not know the size of ordinary host memory, so it cannot refuse such a copy.
    fn overruns_only_pageable(&self, ends: [u64; 2], bytes: u64) -> bool {
        ends.into_iter().all(|end| {
            let is_pageable = self.memory_type(end) == MemoryType::Pageable;
            self.live_region(end).is_some_and(|region| is_pageable || holds(&region, end, bytes))
        })
    }

    /// Copies bytes from outside the program into its memory.
    pub(super) fn upload(&mut self, to: u64, bytes: &[u8], order: &Order) -> Status {
        refusable(self.machine.write_as(to, bytes, Actor::Stream(order)))
    }
}
