//! Events.

use rustc_hash::FxHashMap;

use super::capture::Frontier;
use super::errors::{Call, Error, Failure, Status, require};
use super::streams::{POLL_TICKS, Point};
use crate::call::Arguments;
use crate::{Runtime, text};

const DISABLE_TIMING: u32 = 2;
const ALL_FLAGS: u32 = 0b111;
/// The steps charged for an event, so that an endless supply meets the work limit before memory runs out.
const EVENT_STEPS: u64 = 10_000;
const TICKS_A_MILLISECOND: f32 = 1e6;

#[derive(Clone)]
enum Mark {
    Unrecorded,
    Recorded(Point),
    Captured(Frontier),
}

#[derive(Clone)]
pub(super) struct Event {
    mark: Mark,
    timed: bool,
}

pub(super) type Events = FxHashMap<u64, Event>;

pub(super) fn call(name: &str) -> Option<Call> {
    Some(Call::new(match name {
        "cudaEventCreateWithFlags" => {
            |runtime, arguments| runtime.create_event(arguments.get(0), arguments.get(1) as u32)
        }
        "cudaEventDestroy" => |runtime, arguments| {
            runtime.cuda.events.remove(&arguments.get(0)).map(drop).ok_or_else(unknown_event)
        },
        "cudaEventRecord" => |runtime, arguments| runtime.record_event(arguments.get(0), arguments.get(1)),
        "cudaStreamWaitEvent" => {
            |runtime, arguments| runtime.wait_for_event(arguments.get(0), arguments.get(1))
        }
        "cudaEventSynchronize" => |runtime, arguments| {
            let point = runtime.event_point(arguments.get(0))?;
            runtime.synchronize(&point.unwrap_or_default())
        },
        "cudaEventQuery" => |runtime, arguments| {
            let point = runtime.event_point(arguments.get(0))?;
            runtime.poll(&point.unwrap_or_default())
        },
        "cudaEventElapsedTime" => |runtime, arguments| runtime.elapsed(arguments),
        _ => return None,
    }))
}

fn unknown_event() -> Failure {
    Error::InvalidResourceHandle.because(text!(
        "the event was never created, or is already destroyed",
        "这个事件从未创建，或者已经销毁"
    ))
}

impl Runtime<'_> {
    fn create_event(&mut self, out: u64, flags: u32) -> Status {
        require(flags & !ALL_FLAGS == 0)?;
        let handle = self.cuda.new_handle();
        self.give(out, 8, handle)?;
        self.machine.charge(EVENT_STEPS)?;
        self.cuda.events.insert(handle, Event { mark: Mark::Unrecorded, timed: flags & DISABLE_TIMING == 0 });
        Ok(())
    }

    fn event(&mut self, handle: u64) -> Status<&mut Event> {
        self.cuda.events.get_mut(&handle).ok_or_else(unknown_event)
    }

    fn event_point(&mut self, handle: u64) -> Status<Option<Point>> {
        match &self.event(handle)?.mark {
            Mark::Unrecorded => Ok(None),
            Mark::Recorded(point) => Ok(Some(point.clone())),
            Mark::Captured(_) => Err(Error::CapturedEvent.because(text!(
                "the event was last recorded during a capture, when nothing runs",
                "这个事件上一次是在捕获期间记录的，那时什么都不会运行",
            ))),
        }
    }

    fn record_event(&mut self, event: u64, stream: u64) -> Status {
        self.event(event)?;
        let stream = self.stream(stream)?;
        self.event(event)?.mark = match self.cuda.streams.all[stream].capture.clone() {
            Some(frontier) => Mark::Captured(frontier),
            None => {
                self.spend(POLL_TICKS);
                self.catch_up(stream)?;
                Mark::Recorded(self.cuda.streams.all[stream].tail.clone())
            }
        };
        Ok(())
    }

    fn wait_for_event(&mut self, stream: u64, event: u64) -> Status {
        let stream = self.stream(stream)?;
        match self.event(event)?.mark.clone() {
            Mark::Unrecorded => Ok(()),
            Mark::Captured(frontier) => self.join_capture(stream, frontier),
            Mark::Recorded(point) => {
                self.forbid_uncaptured_dependency(stream)?;
                self.cuda.streams.all[stream].tail.join(&point);
                Ok(())
            }
        }
    }

    fn timed_point(&mut self, event: u64) -> Status<Point> {
        let cause = match self.event_point(event)? {
            Some(point) if self.event(event)?.timed => return Ok(point),
            Some(_) => text!(
                "an event was created with `cudaEventDisableTiming`",
                "有一个事件创建时带了 `cudaEventDisableTiming`",
            ),
            None => {
                text!("an event was never given to `cudaEventRecord`", "有一个事件从未传给 `cudaEventRecord`")
            }
        };
        Err(Error::InvalidResourceHandle.because(cause))
    }

    fn elapsed(&mut self, arguments: Arguments<'_>) -> Status {
        let (start, end) = (self.timed_point(arguments.get(1))?, self.timed_point(arguments.get(2))?);
        if start.time.max(end.time) > self.now() {
            return Err(Error::NotReady.because(text!(
                "the device has not reached the event yet; call `cudaEventSynchronize` on it first",
                "设备还没有执行到这个事件；先对它调用 `cudaEventSynchronize`",
            )));
        }
        self.read_timer();
        let ticks = end.time as i64 - start.time as i64;
        let ticks =
            if ticks == 0 && arguments.get(1) != arguments.get(2) { POLL_TICKS as i64 } else { ticks };
        self.give(arguments.get(0), 4, (ticks as f32 / TICKS_A_MILLISECOND).to_bits().into())
    }
}
