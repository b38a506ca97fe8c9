//! Streams, what the host knows of their progress, and the simulated clock.

use rustc_hash::FxHashMap;
use warpsim_machine::{Clock, Order};

use super::capture::Frontier;
use super::errors::{Call, Error, Failure, Status, invalid_argument, require};
use super::work::{Engines, Work};
use crate::call::{Arguments, Halt};
use crate::{Activity, ActivityKind, Runtime, text};

pub(super) const DEFAULT: usize = 0;
const LEGACY_HANDLE: u64 = 1;
const PER_THREAD_HANDLE: u64 = 2;
const NON_BLOCKING: u32 = 1;
/// The ticks that pass on the host when it reads a timer or polls.
pub(super) const POLL_TICKS: u64 = 1000;
pub(super) const HOST_STEPS_A_TICK: u64 = 4;
/// However long a program sleeps, sums of ticks do not overflow.
const MOST_IDLE_TICKS: u64 = 1 << 62;
/// As `cudaDeviceGetStreamPriorityRange` gives it. Lower numbers come first.
const GREATEST_PRIORITY: i32 = -5;

/// A moment: everything that has finished by then, and its place on the timeline.
#[derive(Clone, Debug, Default)]
pub(super) struct Point {
    pub clock: Clock,
    pub time: u64,
}

impl Point {
    pub fn join(&mut self, other: &Self) {
        self.clock.join(&other.clock);
        self.time = self.time.max(other.time);
    }

    pub fn follows(&self, order: &Order) -> bool {
        self.clock.get(order.stream) >= order.clock.get(order.stream)
    }
}

#[derive(Default)]
pub(super) struct Stream {
    /// The end of its queued work.
    pub tail: Point,
    pub capture: Option<Frontier>,
    flags: u32,
    priority: i32,
    destroyed: bool,
}

impl Stream {
    /// Whether it takes turns with the default stream.
    pub fn is_blocking(&self) -> bool {
        self.flags & NON_BLOCKING == 0
    }
}

pub(super) struct Streams {
    pub all: Vec<Stream>,
    pub engines: Engines,
    handles: FxHashMap<u64, usize>,
    /// What the host has waited for.
    seen: Clock,
    /// The host's ticks beyond its own steps.
    idle_ticks: u64,
    /// The machine's steps that were the device's.
    pub device_steps: u64,
    /// Whether a stream is running a host function.
    pub in_callback: bool,
    /// Whether host code reads anything `volatile`, once that is known.
    pub host_polls: Option<bool>,
}

impl Default for Streams {
    fn default() -> Self {
        Self {
            all: vec![Stream::default()],
            engines: Engines::default(),
            handles: FxHashMap::default(),
            seen: Clock::default(),
            idle_ticks: 0,
            device_steps: 0,
            in_callback: false,
            host_polls: None,
        }
    }
}

impl Streams {
    /// A stream for work after `start`. Numbers are used again, which keeps the vector clocks short.
    fn open(&mut self, start: &Point, flags: u32, priority: i32) -> usize {
        let is_free = |(index, stream): (usize, &Stream)| {
            stream.destroyed && stream.tail.clock.get(index) <= start.clock.get(index)
        };
        let index = self.all.iter().enumerate().position(is_free).unwrap_or(self.all.len());
        self.all.resize_with(self.all.len().max(index + 1), Stream::default);
        self.all[index] = Stream { tail: start.clone(), flags, priority, ..Stream::default() };
        index
    }

    /// A stream for one branch of a graph.
    pub fn open_branch(&mut self, start: &Point) -> usize {
        self.open(start, NON_BLOCKING, 0)
    }

    pub fn close(&mut self, stream: usize) {
        self.all[stream].destroyed = true;
    }

    pub fn destroy_all(&mut self) {
        self.handles.clear();
        for stream in &mut self.all[1..] {
            (stream.destroyed, stream.capture) = (true, None);
        }
    }

    /// What the stream's next piece of work must follow, the default stream's rules included.
    pub fn horizon(&self, stream: usize) -> Point {
        let mut point = self.all[stream].tail.clone();
        if stream == DEFAULT {
            self.all.iter().filter(|other| other.is_blocking()).for_each(|other| point.join(&other.tail));
        } else if self.all[stream].is_blocking() {
            point.join(&self.all[DEFAULT].tail);
        }
        point
    }
}

pub(super) fn call(name: &str) -> Option<Call> {
    Some(Call::new(match name {
        "cudaStreamCreateWithPriority" => |runtime, arguments| runtime.create_stream(arguments),
        "cudaStreamDestroy" => |runtime, arguments| {
            let special = arguments.get(0) <= PER_THREAD_HANDLE;
            let stream = runtime.cuda.streams.handles.get(&arguments.get(0)).copied().filter(|_| !special);
            runtime.cuda.streams.close(stream.ok_or_else(unknown_stream)?);
            runtime.cuda.streams.handles.remove(&arguments.get(0));
            Ok(())
        },
        "cudaStreamGetFlags" => |runtime, arguments| {
            let stream = runtime.stream(arguments.get(0))?;
            runtime.give(arguments.get(1), 4, runtime.cuda.streams.all[stream].flags.into())
        },
        "cudaStreamGetPriority" => |runtime, arguments| {
            let stream = runtime.stream(arguments.get(0))?;
            runtime.give(arguments.get(1), 4, runtime.cuda.streams.all[stream].priority as u64)
        },
        "cudaStreamSynchronize" => |runtime, arguments| {
            let end = runtime.stream_end(arguments.get(0))?;
            runtime.synchronize(&end)
        },
        "cudaStreamQuery" => |runtime, arguments| {
            let end = runtime.stream_end(arguments.get(0))?;
            runtime.poll(&end)
        },
        "__ws_queue_host_function" => |runtime, arguments| {
            let function = runtime.machine.function_at(arguments.get(1));
            let function = function.ok_or_else(invalid_argument)?;
            runtime
                .submit(arguments.get(0), Work::HostFunction { function, data: arguments.get(2) })
                .map(drop)
        },
        _ => return None,
    }))
}

fn unknown_stream() -> Failure {
    Error::InvalidResourceHandle.because(text!(
        "the stream was never created, or is already destroyed",
        "这个流从未创建，或者已经销毁"
    ))
}

impl Runtime<'_> {
    /// The host's place on the timeline. A tick stands in for a nanosecond.
    pub(crate) fn now(&self) -> u64 {
        let streams = &self.cuda.streams;
        (self.machine.work().saturating_sub(streams.device_steps) / HOST_STEPS_A_TICK)
            .saturating_add(streams.idle_ticks)
    }

    pub(crate) fn spend(&mut self, ticks: u64) {
        self.cuda.streams.idle_ticks =
            self.cuda.streams.idle_ticks.saturating_add(ticks).min(MOST_IDLE_TICKS);
    }

    pub(crate) fn read_timer(&mut self) -> u64 {
        self.log.note(text!(
            "The times that this program read come from a simulated clock. They are not measurements, and say nothing of a real card.",
            "这个程序读到的时间来自模拟时钟，不是测量结果，不能说明真实显卡上的快慢。",
        ));
        self.spend(POLL_TICKS);
        self.now()
    }

    pub(super) fn host_point(&self) -> Point {
        Point { clock: self.cuda.streams.seen.clone(), time: self.now() }
    }

    pub(super) fn stream(&mut self, handle: u64) -> Status<usize> {
        if handle <= LEGACY_HANDLE {
            return Ok(DEFAULT);
        }
        if handle == PER_THREAD_HANDLE && !self.cuda.streams.handles.contains_key(&handle) {
            self.open_stream(handle, 0, 0);
        }
        self.cuda.streams.handles.get(&handle).copied().ok_or_else(unknown_stream)
    }

    fn open_stream(&mut self, handle: u64, flags: u32, priority: i32) {
        let now = self.host_point();
        let stream = self.cuda.streams.open(&now, flags, priority);
        self.cuda.streams.handles.insert(handle, stream);
    }

    fn create_stream(&mut self, arguments: Arguments<'_>) -> Status {
        let flags = arguments.get(1) as u32;
        require(flags <= NON_BLOCKING)?;
        let handle = self.cuda.new_handle();
        self.give(arguments.get(0), 8, handle)?;
        // Each stream lengthens every vector clock, so an endless supply must meet the work limit.
        self.machine.charge((self.cuda.streams.all.len() as u64).pow(2))?;
        self.open_stream(handle, flags, arguments.int(2).clamp(GREATEST_PRIORITY, 0));
        Ok(())
    }

    fn stream_end(&mut self, handle: u64) -> Status<Point> {
        let stream = self.stream(handle)?;
        self.forbid_waiting_for(stream)?;
        let streams = &self.cuda.streams;
        Ok(if stream == DEFAULT { streams.horizon(stream) } else { streams.all[stream].tail.clone() })
    }

    /// Lets the host know that everything before `point` has finished.
    pub(super) fn observe(&mut self, point: &Point) {
        self.cuda.streams.seen.join(&point.clock);
        self.machine.synchronize(&self.cuda.streams.seen);
        let errors = &mut self.cuda.errors;
        if let Some((error, _)) = errors.fault.as_ref().filter(|(_, order)| point.follows(order)) {
            errors.sticky = Some(*error);
        }
    }

    fn block_until(&mut self, point: &Point) {
        let start = self.now();
        if point.time > start {
            self.spend(point.time - start);
            self.record.add_activity(Activity {
                kind: ActivityKind::HostWait,
                name: self.cuda.errors.call.clone(),
                stream: DEFAULT,
                location: self.machine.location(),
                bytes: 0,
                start,
                end: point.time,
            });
        }
        self.observe(point);
    }

    fn sticky_status(&self) -> Status {
        self.cuda.errors.sticky.map_or(Ok(()), |error| Err(Failure::Explained(error)))
    }

    /// Blocks the host without flushing device output.
    pub(super) fn wait(&mut self, point: &Point) -> Status {
        self.block_until(point);
        self.sticky_status()
    }

    pub(super) fn synchronize(&mut self, point: &Point) -> Status {
        self.block_until(point);
        self.flush_device_output(&self.host_point())?;
        self.sticky_status()
    }

    pub(super) fn drain_device(&mut self) -> Result<(), Halt> {
        let mut end = Point::default();
        self.cuda.streams.all.iter().for_each(|stream| end.join(&stream.tail));
        self.block_until(&end);
        self.flush_device_output(&self.host_point())
    }

    pub(super) fn synchronize_device(&mut self) -> Status {
        self.drain_device()?;
        self.sticky_status()
    }

    /// Succeeds once the host's clock has reached `point`. Asking takes time, so a polling loop ends.
    pub(super) fn poll(&mut self, point: &Point) -> Status {
        self.spend(POLL_TICKS);
        if point.time > self.now() { Err(Failure::Explained(Error::NotReady)) } else { self.wait(point) }
    }
}
