//! Copies and fills: their directions, and how long the host waits for them.

use warpsim_machine::{Actor, Order, Space};

use super::errors::{Call, Error, Failure, Status, refusable, require};
use super::memory::{MemoryType, holds};
use super::work::Work;
use crate::call::Arguments;
use crate::{ActivityKind, Finding, Kind, Runtime, text};

/// The pitch of a plain run of bytes.
const NO_PITCH: u64 = u64::MAX;
/// `cudaMemcpyKind`, whose low bit says that the destination is on the device and the next the source.
const DIRECTIONS: [&str; 4] =
    ["cudaMemcpyHostToHost", "cudaMemcpyHostToDevice", "cudaMemcpyDeviceToHost", "cudaMemcpyDeviceToDevice"];
const INFER_DIRECTION: usize = 4;
/// Each row is charged for this many bytes more, so that a box of countless tiny rows meets the work limit.
const ROW_OVERHEAD_BYTES: u64 = 32;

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

#[derive(Clone, Debug)]
pub(super) struct Fill {
    to: Rows,
    /// One element.
    pattern: Vec<u8>,
    /// Bytes in a row.
    width: u64,
    height: u64,
}

impl Fill {
    pub fn bytes(&self) -> u64 {
        self.width.saturating_mul(self.height)
    }
}

pub(super) fn call(name: &str) -> Option<Call> {
    Some(Call::new(match name {
        "__ws_copy" => |runtime, arguments| {
            runtime.copy(
                arguments.int(0) != 0,
                arguments.get(1),
                arguments.get(2) as usize,
                arguments.skip(3),
            )
        },
        "__ws_fill" => {
            |runtime, arguments| runtime.fill(arguments.int(0) != 0, arguments.get(1), arguments.skip(2))
        }
        _ => return None,
    }))
}

fn check_pitch(width: u64, pitch: u64) -> Status {
    if pitch == NO_PITCH || width <= pitch {
        return Ok(());
    }
    Err(Error::InvalidPitchValue.because(text!(
        "a row of {width} bytes is wider than its pitch of {pitch}; both count bytes",
        "一行有 {width} 字节，超过了 {pitch} 字节的 pitch；两者都以字节计",
    )))
}

fn check_not_null(pointers: &[u64]) -> Status {
    if !pointers.contains(&0) {
        return Ok(());
    }
    Err(Error::InvalidValue.because(text!(
        "a pointer is null; was its memory allocated?",
        "有一个指针是空指针；它的内存分配了吗？"
    )))
}

impl Runtime<'_> {
    fn copy(&mut self, blocking: bool, stream: u64, direction: usize, arguments: Arguments<'_>) -> Status {
        let to = Rows { start: arguments.get(0), pitch: arguments.get(4), slice: arguments.get(7) };
        let from = Rows { start: arguments.get(1), pitch: arguments.get(5), slice: arguments.get(8) };
        let extent = [arguments.get(2), arguments.get(3), arguments.get(6)];
        if direction > INFER_DIRECTION {
            return Err(Error::InvalidMemcpyDirection.because(text!(
                "its direction is not one that this call accepts",
                "这个调用不接受所给的方向"
            )));
        }
        if extent.contains(&0) {
            return Ok(());
        }
        let ends = [to.start, from.start];
        check_not_null(&ends)?;
        // Naming a device variable is right only in the calls that are made for it.
        if !self.cuda.errors.call.contains("Symbol") {
            ends.into_iter().try_for_each(|end| self.forbid_stand_in(end))?;
        }
        check_pitch(extent[0], to.pitch.min(from.pitch))?;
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
        let copy = Copy { kind, pageable: types.contains(&MemoryType::Pageable), to, from, extent };
        let Some(end) = self.submit(stream, Work::Copy(copy))? else { return Ok(()) };
        if blocking && types != [MemoryType::Device; 2] {
            self.synchronize(&end)
        } else if types[0] == MemoryType::Pageable || on_device == [false; 2] {
            self.wait(&end)
        } else {
            Ok(())
        }
    }

    /// Pinned and managed memory may stand at either end. A card refuses pageable memory in the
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
        let [(to_en, to_zh), (from_en, from_zh)] =
            is_device.map(|device| if device { ("device", "设备") } else { ("host", "主机") });
        let message = text!(
            "`{call}` is told `{given}`, but its source is {from_en} memory and its destination is {to_en} memory",
            "`{call}` 的方向写的是 `{given}`，但源是{from_zh}内存，目标是{to_zh}内存",
        );
        let finding = Finding::new(Kind::Api, "wrong_copy_direction", self.machine.location(), message);
        if is_device == [false; 2] {
            return finding.help(text!(
                "pass the pointer that `cudaMalloc` gave, with no `&` before it",
                "应当传入 `cudaMalloc` 得到的指针，前面不加 `&`"
            ));
        }
        finding.help(text!(
            "the destination comes first and the source second; if they are right, the direction is `{right}`",
            "第一个参数是目标，第二个是源；如果它们没有写反，方向应当是 `{right}`",
        ))
    }

    fn fill(&mut self, blocking: bool, stream: u64, arguments: Arguments<'_>) -> Status {
        let to = Rows { start: arguments.get(0), pitch: arguments.get(4), slice: 0 };
        let element_size = arguments.get(5);
        require(matches!(element_size, 1 | 2 | 4))?;
        let pattern = arguments.get(1).to_le_bytes()[..element_size as usize].to_vec();
        let fill = Fill {
            to,
            pattern,
            width: arguments.get(2).saturating_mul(element_size),
            height: arguments.get(3),
        };
        if fill.bytes() == 0 {
            return Ok(());
        }
        check_not_null(&[to.start])?;
        self.forbid_stand_in(to.start)?;
        check_pitch(fill.width, to.pitch)?;
        let memory = self.memory_type(to.start);
        if memory == MemoryType::Pageable && self.live_region(to.start).is_some() {
            return Err(Error::InvalidValue.because(text!(
                "the pointer is to ordinary host memory, which `memset` fills",
                "这个指针指向普通的主机内存，应当用 `memset` 填充",
            )));
        }
        match self.submit(stream, Work::Fill(fill))? {
            Some(end) if blocking && memory != MemoryType::Device => self.wait(&end),
            _ => Ok(()),
        }
    }

    pub(super) fn perform_copy(&mut self, copy: &Copy, order: &Order) -> Status {
        let [width, height, depth] = copy.extent;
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

    pub(super) fn perform_fill(&mut self, fill: &Fill, order: &Order) -> Status {
        let actor = Actor::Stream(order);
        for row in (0..fill.height).map(|y| fill.to.row(y, 0)) {
            refusable(self.machine.fill(row, fill.pattern[0], fill.width, actor))?;
            if fill.pattern.iter().any(|&byte| byte != fill.pattern[0]) {
                let bytes = fill.pattern.repeat(fill.width as usize / fill.pattern.len());
                self.upload(row, &bytes, order)?;
            }
            self.charge_bytes(fill.width + ROW_OVERHEAD_BYTES)?;
        }
        Ok(())
    }

    /// Copies bytes from outside the program into its memory.
    pub(super) fn upload(&mut self, to: u64, bytes: &[u8], order: &Order) -> Status {
        if bytes.is_empty() {
            return Ok(());
        }
        let staging = self.machine.allocate(Space::Heap, bytes.len() as u64, "")?;
        self.machine.write(staging, bytes)?;
        let copied = self.machine.copy(to, staging, bytes.len() as u64, Actor::Stream(order));
        self.machine.free(staging, &[Space::Heap])?;
        refusable(copied)
    }
}
