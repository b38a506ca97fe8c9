//! The calls that build, change, instantiate and launch graphs.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::capture::Capture;
use super::errors::{Error, Failure, Status, invalid_argument, require};
use super::graph::{Graph, Node, node_type};
use super::streams::Point;
use super::work::Work;
use crate::Runtime;
use crate::call::Answer;
use crate::external::{External, externals};
use crate::messages::causes;

/// The stream that `__ws_adding` and `__ws_replacing` give.
const EDITOR: u64 = 0x100;
const DEEPEST_NESTING: u32 = 32;
/// The steps charged for a node, so that an endless graph meets the work limit before memory runs out.
const NODE_STEPS: u64 = 10_000;

enum Edit {
    Add { out: u64, graph: u64, after: Vec<u64> },
    Replace { node: u64, executable: u64 },
}

#[derive(Default)]
pub(super) struct Graphs {
    pub captures: Vec<Capture>,
    /// An executable graph is a snapshot, and lives here too.
    all: FxHashMap<u64, Rc<Graph>>,
    /// Each node's graph and its index there.
    nodes: FxHashMap<u64, (u64, usize)>,
    /// The end of each executable graph's latest launch.
    ends: FxHashMap<u64, Point>,
    edit: Option<Edit>,
}

pub(super) const EXTERNALS: &[External] = externals! { runtime;
    Cuda cudaGraphCreate(out: u64, flags: u32) => {
        require(flags == 0)?;
        let graph = runtime.add_graph(Graph::default());
        runtime.give(out, 8, graph)
    };
    Cuda cudaGraphClone(out: u64, graph: u64) => runtime.clone_graph(out, graph);
    Cuda cudaGraphInstantiateWithFlags(out: u64, graph: u64, _flags: u64) => runtime.clone_graph(out, graph);
    Cuda cudaGraphDestroy(graph: u64) => runtime.destroy_graph(graph);
    Cuda cudaGraphExecDestroy(graph: u64) => runtime.destroy_graph(graph);
    Cuda cudaGraphGetNodes(graph: u64, out: u64, count: u64) => runtime.list_nodes(graph, out, count, false);
    Cuda cudaGraphGetRootNodes(graph: u64, out: u64, count: u64) => runtime.list_nodes(graph, out, count, true);
    Cuda cudaGraphGetEdges(graph: u64, from: u64, to: u64, _data: u64, count: u64) =>
        runtime.list_edges(graph, from, to, count);
    Cuda cudaGraphAddDependencies(graph: u64, from: u64, to: u64, _data: u64, count: u64) =>
        runtime.add_edges(graph, from, to, count);
    Cuda cudaGraphNodeGetType(node: u64, out: u64) => {
        let (graph, index) = runtime.node(node)?;
        let kind = node_type(&runtime.graph(graph)?.nodes[index].work);
        runtime.give(out, 4, kind)
    };
    Cuda __ws_launch_graph(_call: u64, graph: u64, stream: u64) => runtime.launch_graph(graph, stream);
    Cuda __ws_update_graph(_call: u64, executable: u64, graph: u64) => runtime.update_graph(executable, graph);
    Cuda __ws_empty_work(_call: u64, stream: u64) => runtime.submit(stream, Work::Empty).map(drop);
    Plain __ws_adding(out: u64, graph: u64, after: u64, count: u64) =>
        runtime.start_adding(out, graph, after, count);
    Plain __ws_replacing(node: u64, executable: u64) => {
        runtime.cuda.graphs.edit = Some(Edit::Replace { node, executable });
        Ok(EDITOR)
    };
};

fn unknown_graph() -> Failure {
    Error::InvalidValue.because(causes::unknown_graph())
}

impl Runtime<'_> {
    pub(super) fn add_graph(&mut self, graph: Graph) -> u64 {
        let handle = self.cuda.new_handle();
        self.cuda.graphs.all.insert(handle, Rc::new(graph));
        handle
    }

    pub(super) fn graph(&mut self, handle: u64) -> Status<&mut Graph> {
        self.cuda.graphs.all.get_mut(&handle).map(Rc::make_mut).ok_or_else(unknown_graph)
    }

    fn snapshot(&mut self, handle: u64) -> Status<Rc<Graph>> {
        let graph = self.cuda.graphs.all.get(&handle).ok_or_else(unknown_graph)?;
        let cycle = || Error::InvalidValue.because(causes::graph_cycle());
        graph.order().map(|_| Rc::clone(graph)).ok_or_else(cycle)
    }

    fn clone_graph(&mut self, out: u64, graph: u64) -> Status {
        let (graph, handle) = (self.snapshot(graph)?, self.cuda.new_handle());
        self.cuda.graphs.all.insert(handle, graph);
        self.give(out, 8, handle)
    }

    fn destroy_graph(&mut self, graph: u64) -> Status {
        self.cuda.graphs.ends.remove(&graph);
        self.cuda.graphs.all.remove(&graph).map(drop).ok_or_else(unknown_graph)
    }

    fn node(&self, handle: u64) -> Status<(u64, usize)> {
        self.cuda.graphs.nodes.get(&handle).copied().ok_or_else(invalid_argument)
    }

    fn node_in(&self, graph: u64, handle: u64) -> Status<usize> {
        let (owner, index) = self.node(handle)?;
        require(owner == graph).and(Ok(index))
    }

    /// Gives the node's index and handle.
    pub(super) fn add_node(&mut self, graph: u64, after: Vec<usize>, work: Work) -> Status<(usize, u64)> {
        let depth = if let Work::Graph(child) = &work { child.depth + 1 } else { 0 };
        require(depth <= DEEPEST_NESTING)?;
        self.machine.charge(NODE_STEPS)?;
        let handle = self.cuda.new_handle();
        let owner = self.graph(graph)?;
        let index = owner.nodes.len();
        owner.depth = owner.depth.max(depth);
        owner.nodes.push(Node { handle, work, after });
        self.cuda.graphs.nodes.insert(handle, (graph, index));
        self.check_bookkeeping(index)?;
        Ok((index, handle))
    }

    pub(super) fn start_adding(&mut self, out: u64, graph: u64, after: u64, count: u64) -> Answer {
        let after = (0..count).map(|index| self.load(after.wrapping_add(8 * index), 8));
        let after = after.collect::<Result<_, _>>()?;
        self.cuda.graphs.edit = Some(Edit::Add { out, graph, after });
        Ok(EDITOR)
    }

    pub(super) fn is_graph_editor(&self, stream: u64) -> bool {
        stream == EDITOR && self.cuda.graphs.edit.is_some()
    }

    pub(super) fn edit_graph(&mut self, work: Work) -> Status {
        match self.cuda.graphs.edit.take().ok_or_else(invalid_argument)? {
            Edit::Add { out, graph, after } => {
                let mut after =
                    after.into_iter().map(|node| self.node_in(graph, node)).collect::<Status<Vec<_>>>()?;
                tiny_sort::unstable::sort(&mut after);
                require(after.windows(2).all(|pair| pair[0] != pair[1]))?;
                let (_, handle) = self.add_node(graph, after, work)?;
                self.give(out, 8, handle)
            }
            Edit::Replace { node, executable } => {
                let (graph, index) = self.node(node)?;
                let nodes = &mut self.graph(if executable == 0 { graph } else { executable })?.nodes;
                let node = nodes.get_mut(index).filter(|node| node_type(&node.work) == node_type(&work));
                node.ok_or_else(invalid_argument)?.work = work;
                Ok(())
            }
        }
    }

    fn add_edges(&mut self, graph: u64, sources: u64, targets: u64, count: u64) -> Status {
        for offset in (0..count).map(|index| index * 8) {
            let from = self.load(sources.wrapping_add(offset), 8)?;
            let to = self.load(targets.wrapping_add(offset), 8)?;
            let (from, to) = (self.node_in(graph, from)?, self.node_in(graph, to)?);
            let after = &mut self.graph(graph)?.nodes[to].after;
            require(from != to && !after.contains(&from))?;
            after.push(from);
        }
        Ok(())
    }

    /// An executable graph follows its own earlier launches, whichever streams they were in.
    fn launch_graph(&mut self, executable: u64, stream: u64) -> Status {
        let graph = self.snapshot(executable)?;
        if !self.is_graph_editor(stream) {
            self.forbid_capturing(stream)?;
        }
        if let Some(end) = self.cuda.graphs.ends.get(&executable).cloned()
            && !self.is_graph_editor(stream)
        {
            let stream = self.stream(stream)?;
            self.cuda.streams.all[stream].tail.join(&end);
        }
        let end = self.submit(stream, Work::Graph(graph))?;
        self.cuda.graphs.ends.extend(end.map(|span| (executable, span.end)));
        Ok(())
    }

    fn update_graph(&mut self, executable: u64, graph: u64) -> Status {
        let newer = self.snapshot(graph)?;
        if !self.snapshot(executable)?.has_shape_of(&newer) {
            return Err(Error::GraphExecUpdateFailure.because(causes::graphs_differ()));
        }
        self.cuda.graphs.all.insert(executable, newer);
        Ok(())
    }

    /// Fills each array that is not null with its handles, up to `*count`, and sets `*count`.
    fn list(&mut self, arrays: &[(u64, Vec<u64>)], count: u64) -> Status {
        let mut length = arrays[0].1.len() as u64;
        if arrays[0].0 != 0 {
            length = length.min(self.load(count, 8)?);
            for (array, handles) in arrays {
                for (index, &handle) in (0..length).zip(handles) {
                    self.give(array.wrapping_add(8 * index), 8, handle)?;
                }
            }
        }
        self.give(count, 8, length)
    }

    fn list_nodes(&mut self, graph: u64, out: u64, count: u64, roots_only: bool) -> Status {
        let nodes = self.graph(graph)?.nodes.iter();
        let handles =
            nodes.filter(|node| !roots_only || node.after.is_empty()).map(|node| node.handle).collect();
        self.list(&[(out, handles)], count)
    }

    fn list_edges(&mut self, graph: u64, sources: u64, targets: u64, count: u64) -> Status {
        let nodes = &self.graph(graph)?.nodes;
        let edges = nodes.iter().flat_map(|to| to.after.iter().map(|&from| (nodes[from].handle, to.handle)));
        let (from, to) = edges.unzip();
        self.list(&[(sources, from), (targets, to)], count)
    }
}
