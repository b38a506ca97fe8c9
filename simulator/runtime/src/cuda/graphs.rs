//! Graphs: building, instantiating and running them.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::capture::Capture;
use super::errors::{Call, Error, Failure, Status, invalid_argument, require};
use super::streams::Point;
use super::work::Work;
use crate::call::{Answer, Arguments};
use crate::{Runtime, text};

/// The stream that `__ws_adding` and `__ws_replacing` give.
const EDITOR: u64 = 0x100;
const DEEPEST_NESTING: u32 = 32;
/// The steps charged for a node, so that an endless graph meets the work limit before memory runs out.
const NODE_STEPS: u64 = 10_000;
/// The steps charged each time a node runs, even an empty one.
const NODE_RUN_STEPS: u64 = 100;

#[derive(Clone, Debug)]
struct Node {
    handle: u64,
    work: Work,
    after: Vec<usize>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Graph {
    nodes: Vec<Node>,
    /// How deeply graphs are nested in it.
    depth: u32,
}

impl Graph {
    /// Whether every node is one of `last` or comes before another.
    pub fn leads_to(&self, last: &[usize]) -> bool {
        let mut followed = vec![false; self.nodes.len()];
        self.nodes.iter().flat_map(|node| &node.after).chain(last).for_each(|&node| followed[node] = true);
        !followed.contains(&false)
    }

    /// Every node after those that it depends on; none if there is a cycle.
    fn order(&self) -> Option<Vec<usize>> {
        let mut placed = vec![false; self.nodes.len()];
        let mut order = Vec::new();
        while order.len() < self.nodes.len() {
            let before = order.len();
            for (index, node) in self.nodes.iter().enumerate() {
                if !placed[index] && node.after.iter().all(|&earlier| placed[earlier]) {
                    placed[index] = true;
                    order.push(index);
                }
            }
            if order.len() == before {
                return None;
            }
        }
        Some(order)
    }

    fn has_shape_of(&self, other: &Self) -> bool {
        let shape = |graph: &Self| -> Vec<_> {
            graph.nodes.iter().map(|node| (node_type(&node.work), node.after.clone())).collect()
        };
        shape(self) == shape(other)
    }
}

/// `cudaGraphNodeType`.
fn node_type(work: &Work) -> u64 {
    match work {
        Work::Kernel(_) => 0,
        Work::Copy(_) => 1,
        Work::Fill(_) => 2,
        Work::HostFunction { .. } => 3,
        Work::Graph(_) => 4,
        Work::Empty => 5,
        Work::Allocate => 10,
        Work::Free(_) => 11,
    }
}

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

pub(super) fn call(name: &str) -> Option<Call> {
    Some(Call::new(match name {
        "cudaGraphCreate" => |runtime, arguments| {
            let graph = runtime.add_graph(Graph::default());
            runtime.give(arguments.get(0), 8, graph)
        },
        "cudaGraphClone" | "cudaGraphInstantiateWithFlags" => |runtime, arguments| {
            let graph = runtime.snapshot(arguments.get(1))?;
            let handle = runtime.cuda.new_handle();
            runtime.cuda.graphs.all.insert(handle, graph);
            runtime.give(arguments.get(0), 8, handle)
        },
        "cudaGraphDestroy" | "cudaGraphExecDestroy" => |runtime, arguments| {
            runtime.cuda.graphs.all.remove(&arguments.get(0)).map(drop).ok_or_else(unknown_graph)
        },
        "cudaGraphGetNodes" => |runtime, arguments| runtime.list_nodes(arguments, false),
        "cudaGraphGetRootNodes" => |runtime, arguments| runtime.list_nodes(arguments, true),
        "cudaGraphGetEdges" => |runtime, arguments| runtime.list_edges(arguments),
        "cudaGraphAddDependencies" => |runtime, arguments| runtime.add_edges(arguments),
        "cudaGraphNodeGetType" => |runtime, arguments| {
            let (graph, index) = runtime.node(arguments.get(0))?;
            let kind = node_type(&runtime.graph(graph)?.nodes[index].work);
            runtime.give(arguments.get(1), 4, kind)
        },
        "__ws_launch_graph" => |runtime, arguments| runtime.launch_graph(arguments.get(0), arguments.get(1)),
        "__ws_update_graph" => |runtime, arguments| runtime.update_graph(arguments.get(0), arguments.get(1)),
        "__ws_empty_work" => |runtime, arguments| runtime.submit(arguments.get(0), Work::Empty).map(drop),
        _ => return None,
    }))
}

fn unknown_graph() -> Failure {
    Error::InvalidValue
        .because(text!("the graph was never made, or is already destroyed", "这个图从未创建，或者已经销毁"))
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
        let cycle = || Error::InvalidValue.because(text!("the graph's edges form a cycle", "图的边构成了环"));
        graph.order().map(|_| Rc::clone(graph)).ok_or_else(cycle)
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
        Ok((index, handle))
    }

    pub(super) fn start_adding(&mut self, arguments: Arguments<'_>) -> Answer {
        let after = (0..arguments.get(3)).map(|index| self.load(arguments.get(2).wrapping_add(8 * index), 8));
        let after = after.collect::<Result<_, _>>()?;
        self.cuda.graphs.edit = Some(Edit::Add { out: arguments.get(0), graph: arguments.get(1), after });
        Ok(EDITOR)
    }

    pub(super) fn start_replacing(&mut self, arguments: Arguments<'_>) -> u64 {
        self.cuda.graphs.edit = Some(Edit::Replace { node: arguments.get(0), executable: arguments.get(1) });
        EDITOR
    }

    pub(super) fn is_graph_editor(&self, stream: u64) -> bool {
        stream == EDITOR && self.cuda.graphs.edit.is_some()
    }

    pub(super) fn edit_graph(&mut self, work: Work) -> Status {
        match self.cuda.graphs.edit.take().ok_or_else(invalid_argument)? {
            Edit::Add { out, graph, after } => {
                let after = after.into_iter().map(|node| self.node_in(graph, node)).collect::<Status<_>>()?;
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

    fn add_edges(&mut self, arguments: Arguments<'_>) -> Status {
        let graph = arguments.get(0);
        for offset in (0..arguments.get(4)).map(|index| index * 8) {
            let from = self.load(arguments.get(1).wrapping_add(offset), 8)?;
            let to = self.load(arguments.get(2).wrapping_add(offset), 8)?;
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
        if let Some(end) = self.cuda.graphs.ends.get(&executable).cloned()
            && !self.is_graph_editor(stream)
        {
            let stream = self.stream(stream)?;
            self.cuda.streams.all[stream].tail.join(&end);
        }
        let end = self.submit(stream, Work::Graph(graph))?;
        self.cuda.graphs.ends.extend(end.map(|end| (executable, end)));
        Ok(())
    }

    fn update_graph(&mut self, executable: u64, graph: u64) -> Status {
        let newer = self.snapshot(graph)?;
        if !self.snapshot(executable)?.has_shape_of(&newer) {
            return Err(Error::GraphExecUpdateFailure
                .because(text!("the two graphs differ in their nodes or edges", "两个图的节点或边不一样")));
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

    fn list_nodes(&mut self, arguments: Arguments<'_>, roots_only: bool) -> Status {
        let nodes = self.graph(arguments.get(0))?.nodes.iter();
        let handles =
            nodes.filter(|node| !roots_only || node.after.is_empty()).map(|node| node.handle).collect();
        self.list(&[(arguments.get(1), handles)], arguments.get(2))
    }

    fn list_edges(&mut self, arguments: Arguments<'_>) -> Status {
        let nodes = &self.graph(arguments.get(0))?.nodes;
        let edges = nodes.iter().flat_map(|to| to.after.iter().map(|&from| (nodes[from].handle, to.handle)));
        let (from, to) = edges.unzip();
        self.list(&[(arguments.get(1), from), (arguments.get(2), to)], arguments.get(4))
    }

    /// Each branch runs in a stream of its own, so that a missing edge shows as a race.
    pub(super) fn perform_graph(&mut self, stream: usize, graph: &Graph) -> Status {
        let start = self.cuda.streams.all[stream].tail.clone();
        let mut ends = vec![start.clone(); graph.nodes.len()];
        // Each branch's stream and its latest node.
        let mut branches: Vec<(usize, usize)> = Vec::new();
        let mut status = Ok(());
        for index in graph.order().unwrap_or_default() {
            let node = &graph.nodes[index];
            let branch =
                branches.iter().position(|(_, last)| node.after.contains(last)).unwrap_or_else(|| {
                    let own =
                        if branches.is_empty() { stream } else { self.cuda.streams.open_branch(&start) };
                    branches.push((own, index));
                    branches.len() - 1
                });
            branches[branch].1 = index;
            let own = branches[branch].0;
            node.after.iter().for_each(|&earlier| self.cuda.streams.all[own].tail.join(&ends[earlier]));
            self.machine.charge(NODE_RUN_STEPS)?;
            status = status.and_then(|()| self.perform(own, &node.work));
            ends[index] = self.cuda.streams.all[own].tail.clone();
        }
        for &(own, last) in branches.iter().skip(1) {
            self.cuda.streams.all[stream].tail.join(&ends[last]);
            self.cuda.streams.close(own);
        }
        status
    }
}
