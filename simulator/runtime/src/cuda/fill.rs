//! `cudaMemset` and its family.

use warpsim_machine::{Actor, Order};

use super::copy::{ROW_OVERHEAD_BYTES, check_not_null, check_pitch};
use super::errors::{Error, Status, refusable, require};
use super::memory::MemoryType;
use super::work::Work;
use crate::Runtime;
use crate::external::{External, externals};
use crate::messages::{causes, findings};

#[derive(Clone, Debug)]
pub(super) struct Fill {
    start: u64,
    pitch: u64,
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

pub(super) const EXTERNALS: &[External] = externals! { runtime;
    Cuda __ws_fill(
        _call: u64, blocking: bool, stream: u64, start: u64, value: i32, width: u64, height: u64, pitch: u64,
        element_size: u32
    ) => {
        require(matches!(element_size, 1 | 2 | 4))?;
        if element_size == 1 {
            runtime.check_fill_value(&runtime.cuda.errors.call.clone(), value);
        }
        let pattern = value.to_le_bytes()[..element_size as usize].to_vec();
        let width = width.saturating_mul(element_size.into());
        runtime.fill(blocking, stream, Fill { start, pitch, pattern, width, height })
    };
    // The header calls this when the value to fill with was a floating-point number other than zero.
    Plain __ws_fill_with_real(call: u64) => {
        let call = runtime.text(call)?;
        runtime.warn(findings::fill_with_real(runtime.machine.location(), call));
        Ok(0)
    };
};

impl Runtime<'_> {
    /// Warns of a value that is no byte. A repeated byte, such as `0x3f3f3f3f`, gives what it says.
    pub(crate) fn check_fill_value(&mut self, call: &str, value: i32) {
        let byte = value as u8;
        let filled = i32::from_le_bytes([byte; 4]);
        if !(-128..=255).contains(&value) && value != filled && value != filled & 0xffff {
            let byte = format!("{byte:#04x}");
            self.warn(findings::fill_value_not_a_byte(self.machine.location(), call, value, byte, filled));
        }
    }

    fn fill(&mut self, blocking: bool, stream: u64, fill: Fill) -> Status {
        if fill.bytes() == 0 {
            return Ok(());
        }
        check_not_null(&[fill.start])?;
        self.forbid_host_shadow(fill.start)?;
        if fill.height > 1 {
            check_pitch(fill.width, fill.pitch, Error::InvalidValue)?;
        }
        let memory = self.memory_type(fill.start);
        if let Some(region) = self.live_region(fill.start).filter(|_| memory == MemoryType::Pageable) {
            return Err(Error::InvalidValue.because(if self.is_address_of_device_pointer(fill.start) {
                causes::address_of_pointer(if region.name.is_empty() { "pointer" } else { &region.name })
            } else {
                causes::fill_of_host_memory()
            }));
        }
        match self.submit(stream, Work::Fill(fill))? {
            Some(span) if blocking && memory != MemoryType::Device => self.wait(&span.end),
            _ => Ok(()),
        }
    }

    pub(super) fn perform_fill(&mut self, fill: &Fill, order: &Order) -> Status {
        for row in (0..fill.height).map(|y| fill.start.wrapping_add(y.wrapping_mul(fill.pitch))) {
            refusable(self.machine.fill(row, fill.pattern[0], fill.width, Actor::Stream(order)))?;
            if fill.pattern.iter().any(|&byte| byte != fill.pattern[0]) {
                let bytes = fill.pattern.repeat(fill.width as usize / fill.pattern.len());
                self.upload(row, &bytes, order)?;
            }
            self.charge_bytes(fill.width + ROW_OVERHEAD_BYTES)?;
        }
        Ok(())
    }
}
