//! Follows a recorded warp through the compiled code.

use std::ops::{Index, Range};

use rustc_hash::FxHashMap;
use warpsim_ir::recording::{RecordedWarp, Request, RequestKind, RequestSpace};
use warpsim_ir::{FunctionId, Location, Program};

use crate::code::{Access, BlockId, Code, NodeId, Root, Style, Work, block_starts};

/// A function's code, with the tables that following a warp needs.
pub struct Compiled {
    pub code: Code,
    starts_block: Vec<bool>,
    /// The copies of each basic block, by its first instruction.
    copies: Vec<Vec<BlockId>>,
    /// The accesses that take their addresses from each instruction of each block.
    accesses: FxHashMap<(BlockId, u32), Vec<NodeId>>,
    /// The instructions in each block.
    pub sizes: Vec<u32>,
    /// For each region, about how many requests a warp makes before it has to wait.
    pub loads_together: Vec<u8>,
    /// [`Code::watches`].
    pub watches: FxHashMap<u32, Location>,
}

/// The functions that have been compiled. Every visit looks one up, so they are not hashed.
pub struct Functions(Vec<Option<Box<Compiled>>>);

impl Functions {
    pub fn new(program: &Program) -> Self {
        Self(program.functions.iter().map(|_| None).collect())
    }

    pub fn compiled(&self) -> impl Iterator<Item = &Compiled> {
        self.0.iter().flatten().map(Box::as_ref)
    }

    pub fn get_or_compile(&mut self, function: FunctionId, compile: impl FnOnce() -> Compiled) -> &Compiled {
        self.0[function.index()].get_or_insert_with(|| Box::new(compile()))
    }
}

impl Index<FunctionId> for Functions {
    type Output = Compiled;

    #[inline(always)]
    fn index(&self, function: FunctionId) -> &Compiled {
        self.0[function.index()].as_ref().expect("a function that ran has been compiled")
    }
}

/// A warp's pass through one block.
#[derive(Clone)]
pub struct Visit {
    pub function: FunctionId,
    pub block: BlockId,
    pub mask: u32,
    /// Indexes the warp's requests.
    pub requests: Range<usize>,
}

impl Compiled {
    pub fn new(
        program: &Program,
        function: FunctionId,
        register_limit: u32,
        spilled_bytes: Option<u32>,
    ) -> Self {
        let code = Code::compile(program, function, register_limit, spilled_bytes);
        let mut copies =
            vec![Vec::new(); code.blocks.iter().map(|block| block.pc as usize + 1).max().unwrap_or(0)];
        code.blocks.iter().enumerate().for_each(|(id, block)| copies[block.pc as usize].push(id));
        let mut accesses = FxHashMap::<_, Vec<_>>::default();
        let mut sizes = vec![0; code.blocks.len()];
        for (id, node) in code.nodes.iter().enumerate() {
            sizes[node.block] += u32::from(node.work.instructions() > 0);
            if let Work::Access(access) = node.work
                && access.style != Style::Spill
            {
                accesses.entry((access.source.block, access.source.pc)).or_default().push(id);
            }
        }
        let is_global_load = |id: &&NodeId| matches!(code.nodes[**id].work, Work::Access(access) if access.kind == RequestKind::Load && !matches!(access.root, Some(Root::Shared(_))));
        let loads = code.regions.iter().map(|region| region.nodes.iter().filter(is_global_load).count());
        Self {
            loads_together: loads.map(|loads| loads.clamp(4, 16) as u8).collect(),
            watches: code.watches(),
            code,
            starts_block: block_starts(&program.functions[function.index()]),
            copies,
            accesses,
            sizes,
        }
    }

    /// The copy of the basic block at `pc` that a warp reaches next after `from`.
    fn next(&self, from: Option<BlockId>, pc: u32) -> Option<BlockId> {
        let copies = self.copies.get(pc as usize)?;
        let first_from = |block: BlockId| copies.get(copies.partition_point(|&copy| copy < block)).copied();
        let Some(from) = from else { return first_from(0) };
        let ahead = first_from(from + 1);
        let loops =
            std::iter::successors(self.code.blocks[from].inside, |&inner| self.code.loops[inner].inside);
        match loops.map(|index| &self.code.loops[index]).find(|around| around.code.contains(&pc)) {
            Some(around) if ahead.is_none_or(|ahead| ahead >= around.blocks.end) => {
                first_from(around.blocks.start)
            }
            _ => ahead.or(copies.last().copied()),
        }
    }

    /// The access that a request of the visit belongs to, if the GPU would make that request.
    pub fn access_of(&self, visit: &Visit, requests: &[Request], index: usize) -> Option<NodeId> {
        let request = &requests[index];
        // A WMMA fragment's own words are registers.
        let is_fragment = |access: Access| {
            request.space == RequestSpace::Local && !matches!(access.root, Some(Root::Slot(_)))
        };
        let candidates = self.accesses.get(&(visit.block, request.pc))?;
        let earlier =
            requests[visit.requests.start..index].iter().rev().take_while(|other| other.pc == request.pc);
        let nth = || earlier.clone().filter(|other| other.kind == request.kind).count() as u16;
        candidates.iter().copied().find(|&id| match self.code.nodes[id].work {
            Work::Access(access) => match access.source.nth {
                Some(own) => access.kind == request.kind && own == nth(),
                None => !is_fragment(access),
            },
            _ => false,
        })
    }
}

pub fn follow(warp: &RecordedWarp, functions: &Functions) -> Vec<Visit> {
    let (mut visits, mut request) = (Vec::<Visit>::new(), 0);
    let mut positions: FxHashMap<FunctionId, BlockId> = FxHashMap::default();
    for run in &warp.runs {
        let (function, mask, compiled) = (run.function, run.mask, &functions[run.function]);
        for pc in run.code.clone() {
            if compiled.starts_block[pc as usize] {
                let position = positions.get(&function).copied();
                let mut next =
                    compiled.next(position.filter(|_| pc != 0 || compiled.code.blocks[1].is_preheader), pc);
                while let Some(block) = next {
                    visits.push(Visit { function, block, mask, requests: request..request });
                    positions.insert(function, block);
                    next = compiled.code.blocks[block].is_preheader.then_some(block + 1);
                }
            }
            let made =
                warp.requests[request..run.requests as usize].iter().take_while(|made| made.pc == pc).count();
            request += made;
            // What follows a call in its block was issued with the block, and is left without addresses.
            if let Some(visit) = visits.last_mut().filter(|visit| visit.function == function) {
                visit.requests.end = request;
            }
        }
        request = run.requests as usize;
    }
    visits
}
