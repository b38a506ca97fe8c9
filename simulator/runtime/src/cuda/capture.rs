//! Stream capture: recording work into a graph, and what may not be done meanwhile.

use warpsim_text::Text;

use super::errors::{Error, Failure, Status, require};
use super::graph::Graph;
use super::streams::DEFAULT;
use super::work::Work;
use crate::Runtime;
use crate::external::{External, externals};
use crate::messages::causes;

const RELAXED_MODE: i32 = 2;

/// The nodes that a stream's next piece of work will depend on.
#[derive(Clone, Debug)]
pub(super) struct Frontier {
    graph: u64,
    nodes: Vec<usize>,
}

pub(super) struct Capture {
    graph: u64,
    origin: usize,
    relaxed: bool,
    invalidated: bool,
}

pub(super) const EXTERNALS: &[External] = externals! { runtime;
    Cuda cudaStreamBeginCapture(stream: u64, mode: i32) => runtime.begin_capture(stream, mode == RELAXED_MODE);
    Cuda cudaStreamEndCapture(stream: u64, out: u64) => runtime.end_capture(stream, out);
    Cuda __ws_uncapturable(_call: u64, stream: u64, valid: bool) => {
        require(valid)?;
        runtime.forbid_capturing(stream)
    };
    Cuda cudaStreamIsCapturing(stream: u64, out: u64) => {
        let stream = runtime.stream(stream)?;
        let status = runtime.capture_of(stream).map_or(0, |capture| 1 + u64::from(capture.invalidated));
        runtime.give(out, 4, status)
    };
};

fn invalidated() -> Failure {
    Error::StreamCaptureInvalidated.because(causes::capture_invalidated())
}

impl Runtime<'_> {
    fn capture_of(&mut self, stream: usize) -> Option<&mut Capture> {
        let graph = self.cuda.streams.all[stream].capture.as_ref()?.graph;
        self.cuda.graphs.captures.iter_mut().find(|capture| capture.graph == graph)
    }

    pub(super) fn is_capturing(&mut self, handle: u64) -> Status<bool> {
        self.stream(handle).map(|stream| self.capture_of(stream).is_some())
    }

    fn begin_capture(&mut self, stream: u64, relaxed: bool) -> Status {
        let origin = self.stream(stream)?;
        if origin == DEFAULT {
            return Err(Error::StreamCaptureUnsupported.because(causes::capturing_default_stream()));
        }
        if self.capture_of(origin).is_some() {
            return Err(Error::IllegalState.because(causes::already_capturing()));
        }
        let graph = self.add_graph(Graph::default());
        self.cuda.graphs.captures.push(Capture { graph, origin, relaxed, invalidated: false });
        self.cuda.streams.all[origin].capture = Some(Frontier { graph, nodes: Vec::new() });
        Ok(())
    }

    fn end_capture(&mut self, stream: u64, out: u64) -> Status {
        let stream = self.stream(stream)?;
        let Some(&mut Capture { graph, origin, invalidated: was_invalidated, .. }) = self.capture_of(stream)
        else {
            return Err(Error::IllegalState.because(causes::not_capturing()));
        };
        if origin != stream {
            return Err(Error::StreamCaptureUnmatched.because(causes::capture_unmatched()));
        }
        let last =
            self.cuda.streams.all[stream].capture.take().map(|frontier| frontier.nodes).unwrap_or_default();
        for other in &mut self.cuda.streams.all {
            other.capture.take_if(|frontier| frontier.graph == graph);
        }
        self.cuda.graphs.captures.retain(|capture| capture.graph != graph);
        self.give(out, 8, 0)?;
        if was_invalidated {
            return Err(invalidated());
        }
        if !self.graph(graph)?.leads_to(&last) {
            return Err(Error::StreamCaptureUnjoined.because(causes::capture_unjoined()));
        }
        self.give(out, 8, graph)
    }

    pub(super) fn capture(&mut self, stream: usize, work: Work) -> Status {
        if self.capture_of(stream).is_some_and(|capture| capture.invalidated) {
            return Err(invalidated());
        }
        let Some(Frontier { graph, nodes }) = self.cuda.streams.all[stream].capture.clone() else {
            return Ok(());
        };
        let (node, _) = self.add_node(graph, nodes, work)?;
        self.cuda.streams.all[stream].capture = Some(Frontier { graph, nodes: vec![node] });
        Ok(())
    }

    /// The stream that began the capture, unless that has ended.
    fn origin_of(&self, event: &Frontier) -> Option<usize> {
        self.cuda
            .graphs
            .captures
            .iter()
            .find(|capture| capture.graph == event.graph)
            .map(|capture| capture.origin)
    }

    /// The failure of a call that asks about a captured event. One that `waits` also invalidates the capture.
    pub(super) fn refuse_captured(&mut self, event: &Frontier, waits: bool) -> Failure {
        let Some(origin) = self.origin_of(event) else {
            return Error::InvalidValue.because(causes::captured_event());
        };
        if waits {
            self.invalidate_capture(origin);
        }
        Error::CapturedEvent.because(causes::captured_event())
    }

    /// Invalidates the stream's capture, and says whether it has one.
    pub(super) fn invalidate_capture(&mut self, stream: usize) -> bool {
        self.capture_of(stream).map(|capture| capture.invalidated = true).is_some()
    }

    /// Makes the stream wait for an event that was recorded during a capture.
    pub(super) fn join_capture(&mut self, stream: usize, event: Frontier) -> Status {
        require(self.origin_of(&event).is_some() && stream != DEFAULT)?;
        let frontier = self.cuda.streams.all[stream].capture.get_or_insert_with(|| event.clone());
        if frontier.graph != event.graph {
            let cause = causes::other_capture();
            return self.invalidate(stream, Error::StreamCaptureMerge, cause);
        }
        frontier.nodes.extend(event.nodes);
        tiny_sort::unstable::sort(&mut frontier.nodes);
        frontier.nodes.dedup();
        Ok(())
    }

    /// Fails, and invalidates the capture, if the stream is being captured.
    fn invalidate(&mut self, stream: usize, error: Error, cause: Text) -> Status {
        if self.invalidate_capture(stream) { Err(error.because(cause)) } else { Ok(()) }
    }

    /// For work that a graph cannot hold.
    pub(super) fn forbid_capturing(&mut self, handle: u64) -> Status {
        let stream = self.stream(handle)?;
        self.invalidate(stream, Error::StreamCaptureUnsupported, causes::not_while_capturing())
    }

    pub(super) fn forbid_waiting_for(&mut self, stream: usize) -> Status {
        if self.cuda.graphs.captures.is_empty() {
            return Ok(());
        }
        self.invalidate(stream, Error::StreamCaptureUnsupported, causes::not_while_capturing())?;
        self.forbid_implicit_capture(stream)?;
        self.forbid_during_capture(false)
    }

    pub(super) fn forbid_uncaptured_dependency(&mut self, stream: usize) -> Status {
        let cause = causes::uncaptured_event();
        self.invalidate(stream, Error::StreamCaptureIsolation, cause)
    }

    /// For calls that are unsafe during any capture; a relaxed one allows those that do not wait for it.
    pub(super) fn forbid_during_capture(&mut self, waits: bool) -> Status {
        match self.cuda.graphs.captures.iter().find(|capture| waits || !capture.relaxed) {
            Some(capture) => self.invalidate(
                capture.origin,
                Error::StreamCaptureUnsupported,
                causes::not_while_capturing(),
            ),
            None => Ok(()),
        }
    }

    pub(super) fn forbid_implicit_capture(&mut self, stream: usize) -> Status {
        if self.cuda.graphs.captures.is_empty() {
            return Ok(());
        }
        let mut streams = self.cuda.streams.all.iter();
        let blocked = streams.position(|other| other.capture.is_some() && other.is_blocking());
        let Some(captured) = blocked.filter(|_| stream == DEFAULT) else { return Ok(()) };
        let cause = causes::default_stream_during_capture();
        self.invalidate(captured, Error::StreamCaptureImplicit, cause)
    }
}
