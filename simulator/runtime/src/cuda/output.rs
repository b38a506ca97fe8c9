//! Holds device output until the host flushes it.

use warpsim_ir::Location;
use warpsim_machine::{Launch, Limit, Order, Thread};

use super::streams::Point;
use crate::call::Halt;
use crate::{Channel, DeviceLine, Finding, Kind, Runtime, text};

/// Output that the device has produced and the host has not yet seen.
struct Buffered {
    order: Order,
    launch: usize,
    launched_at: Location,
    channel: Channel,
    /// Each call's place, thread and text.
    lines: Vec<(Location, Thread, Vec<u8>)>,
}

#[derive(Default)]
pub(super) struct Output {
    buffered: Vec<Buffered>,
    /// All that was ever buffered.
    bytes: u64,
}

impl Runtime<'_> {
    pub(super) fn buffer(
        &mut self,
        launch: &Launch,
        order: &Order,
        channel: Channel,
        lines: Vec<(Location, Thread, Vec<u8>)>,
    ) -> Result<(), Halt> {
        if lines.is_empty() {
            return Ok(());
        }
        let output = &mut self.cuda.output;
        output.bytes += lines.iter().map(|(.., text)| text.len() as u64 + 1).sum::<u64>();
        let (order, launched_at) = (order.clone(), launch.location);
        output.buffered.push(Buffered {
            order,
            launch: self.record.launch_count,
            launched_at,
            channel,
            lines,
        });
        if output.bytes > self.config.settings.limits.output { Err(self.past(Limit::Output)) } else { Ok(()) }
    }

    /// Prints the output of the kernels that have finished by `now`.
    pub(super) fn flush_device_output(&mut self, now: &Point) -> Result<(), Halt> {
        let ready: Vec<_> =
            self.cuda.output.buffered.extract_if(.., |batch| now.follows(&batch.order)).collect();
        for Buffered { launch, channel, lines, .. } in ready {
            for (_, Thread { block, thread, .. }, text) in lines {
                self.emit(channel, &text)?;
                let line =
                    || DeviceLine { launch, block, thread, text: String::from_utf8_lossy(&text).into() };
                if channel == Channel::Stdout {
                    self.record.add_device_line(line);
                }
            }
        }
        Ok(())
    }

    pub(crate) fn report_lost_output(&mut self) {
        let lost = self.cuda.output.buffered.iter().filter(|batch| batch.channel == Channel::Stdout);
        let calls: usize = lost.clone().map(|batch| batch.lines.len()).sum();
        let Some(first) = lost.clone().next().filter(|_| self.config.settings.checks) else { return };
        let message = text!(
            "the program ended with this launch's `printf` output still in the device's buffer, so it never appeared (calls lost: {calls})",
            "程序结束时，这次启动的 `printf` 输出还留在设备的缓冲区里，所以没有显示出来（丢失 {calls} 次调用）",
        );
        let finding = Finding::new(Kind::LostOutput, "lost_output", first.launched_at, message)
            .also(first.lines[0].0, text!("printed here", "在这里打印"))
            .help(text!(
                "a launch does not wait for its kernel: call `cudaDeviceSynchronize()` before the program ends",
                "启动不会等待核函数完成：在程序结束之前调用 `cudaDeviceSynchronize()`",
            ));
        self.report(finding);
    }
}
