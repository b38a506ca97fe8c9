//! Events.

use rustc_hash::FxHashMap;

use super::capture::Frontier;
use super::errors::{Error, Failure, Status, require};
use super::streams::Point;
use super::time::{self, HostCall};
use crate::Runtime;
use crate::external::{External, externals};
use crate::messages::causes;

const DISABLE_TIMING: u32 = 2;
const WAIT_EXTERNAL: u32 = 1;
const ALL_FLAGS: u32 = 0b111;
/// The steps charged for an event, so that an endless supply meets the work limit before memory runs out.
const EVENT_STEPS: u64 = 10_000;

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

pub(super) const EXTERNALS: &[External] = externals! { runtime;
    Cuda __ws_create_event(_call: u64, out: u64, flags: u32) =>
        runtime.create_event(out, flags);
    Cuda __ws_destroy_event(_call: u64, event: u64) =>
        runtime.cuda.events.remove(&event).map(drop).ok_or_else(unknown_event);
    Cuda __ws_record_event(_call: u64, event: u64, stream: u64) =>
        runtime.record_event(event, stream);
    Cuda __ws_wait_for_event(_call: u64, stream: u64, event: u64, flags: u32) =>
        runtime.wait_for_event(stream, event, flags);
    Cuda cudaEventSynchronize(event: u64) => {
        let point = runtime.event_point(event, true)?;
        runtime.forbid_during_capture(false)?;
        runtime.synchronize(&point.unwrap_or_default())
    };
    Cuda cudaEventQuery(event: u64) => {
        let point = runtime.event_point(event, true)?;
        runtime.forbid_during_capture(false)?;
        runtime.poll(&point.unwrap_or_default())
    };
    Cuda cudaEventElapsedTime(out: u64, start: u64, end: u64) => runtime.elapsed(out, start, end);
};

fn unknown_event() -> Failure {
    Error::InvalidResourceHandle.because(causes::unknown_event())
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

    fn event_point(&mut self, handle: u64, waits: bool) -> Status<Option<Point>> {
        match self.event(handle)?.mark.clone() {
            Mark::Unrecorded => Ok(None),
            Mark::Recorded(point) => Ok(Some(point)),
            Mark::Captured(frontier) => Err(self.refuse_captured(&frontier, waits)),
        }
    }

    fn record_event(&mut self, event: u64, stream: u64) -> Status {
        self.event(event)?;
        let stream = self.stream(stream)?;
        self.event(event)?.mark = match self.cuda.streams.all[stream].capture.clone() {
            Some(frontier) => Mark::Captured(frontier),
            None => {
                self.spend_on(HostCall::RecordEvent);
                self.catch_up(stream)?;
                Mark::Recorded(self.cuda.streams.all[stream].tail.clone())
            }
        };
        Ok(())
    }

    fn wait_for_event(&mut self, stream: u64, event: u64, flags: u32) -> Status {
        require(flags <= WAIT_EXTERNAL)?;
        let stream = self.stream(stream)?;
        if flags == WAIT_EXTERNAL && self.cuda.streams.all[stream].capture.is_none() {
            return Err(Error::IllegalState.because(causes::not_capturing()));
        }
        match self.event(event)?.mark.clone() {
            Mark::Unrecorded => Ok(()),
            Mark::Captured(frontier) => self.join_capture(stream, frontier),
            Mark::Recorded(point) => {
                self.forbid_uncaptured_dependency(stream)?;
                self.cuda.streams.all[stream].tail.join(&point);
                self.cuda.streams.publish(stream);
                Ok(())
            }
        }
    }

    fn timed_point(&mut self, event: u64) -> Status<Point> {
        let cause = match self.event_point(event, false)? {
            Some(point) if self.event(event)?.timed => return Ok(point),
            Some(_) => causes::untimed_event(),
            None => causes::unrecorded_event(),
        };
        Err(Error::InvalidResourceHandle.because(cause))
    }

    fn elapsed(&mut self, out: u64, first: u64, second: u64) -> Status {
        let (start, end) = (self.timed_point(first)?, self.timed_point(second)?);
        if start.time.max(end.time) > self.now() {
            return Err(Error::NotReady.because(causes::event_not_reached()));
        }
        self.read_timer();
        self.expect_unfinished_work();
        let milliseconds =
            if first == second { 0.0 } else { time::elapsed_milliseconds(start.time, end.time) };
        self.give(out, 4, milliseconds.to_bits().into())
    }
}
