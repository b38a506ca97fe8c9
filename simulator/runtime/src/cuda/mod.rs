//! The CUDA runtime, behaving as CUDA 13 does with one device.

mod blas;
mod capture;
mod clusters;
mod copy;
mod coverage;
mod device;
mod direct;
mod errors;
mod estimated;
mod events;
mod fill;
mod graph;
mod graph_api;
mod kernels;
mod launch;
mod memory;
mod output;
mod results;
mod run;
mod stopwatch;
mod storages;
mod streams;
mod symbols;
mod tensor_maps;
mod time;
mod waiting;
mod work;

pub(crate) use coverage::PartialOutput;
pub use direct::DirectError;
pub(crate) use errors::Status;
pub(crate) use time::HostCall;

use crate::External;

/// Handles look like pointers, and stay clear of the special streams' small numbers.
const FIRST_HANDLE: u64 = 0x1000;
const HANDLE_SPACING: u64 = 0x10;

#[derive(Default)]
pub(crate) struct State {
    pub errors: errors::Errors,
    blas: blas::Blas,
    device: device::Settings,
    memory: memory::Memory,
    symbols: symbols::Symbols,
    shared_limits: kernels::SharedLimits,
    carveouts: kernels::Carveouts,
    pub output: output::Output,
    /// The kernels that may have clusters of more than the portable size.
    large_clusters: rustc_hash::FxHashSet<warpsim_ir::FunctionId>,
    streams: streams::Streams,
    events: events::Events,
    graphs: graph_api::Graphs,
    time: time::Time,
    stopwatch: stopwatch::Stopwatch,
    pub coverage: coverage::Coverage,
    last_handle: u64,
}

impl State {
    /// Never reused, so that a destroyed stream, event or graph stays invalid.
    fn new_handle(&mut self) -> u64 {
        self.last_handle += 1;
        FIRST_HANDLE + self.last_handle * HANDLE_SPACING
    }
}

/// Whether the external can give a program more than one stream.
pub(crate) fn forks(name: &str) -> bool {
    matches!(name, "cudaStreamCreateWithPriority" | "__ws_launch_graph")
}

pub(crate) const EXTERNALS: &[&[External]] = &[
    blas::EXTERNALS,
    capture::EXTERNALS,
    clusters::EXTERNALS,
    copy::EXTERNALS,
    device::EXTERNALS,
    errors::EXTERNALS,
    events::EXTERNALS,
    fill::EXTERNALS,
    graph_api::EXTERNALS,
    kernels::EXTERNALS,
    launch::EXTERNALS,
    memory::EXTERNALS,
    streams::EXTERNALS,
    symbols::EXTERNALS,
    tensor_maps::EXTERNALS,
];
