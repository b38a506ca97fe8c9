//! The blocks that run together. A launch without clusters has one block in each.
//!
//! The running block holds the shared memory of the whole cluster, with its own arrays first, and hands it on
//! to the next. So an access to a block's own memory is the same with clusters as without.

use super::Outcome;
use super::block::{Block, Turn};
use super::plan::Plan;
use super::ptx;
use super::worker::Worker;
use crate::Finding;

pub struct Cluster {
    /// By rank.
    pub blocks: Vec<Block>,
    /// The rank of the block that has the shared memory.
    holder: usize,
}

impl Cluster {
    pub fn new(plan: &Plan) -> Self {
        Self { blocks: (0..plan.cluster_blocks).map(|rank| Block::new(plan, rank)).collect(), holder: 0 }
    }

    /// Makes it ready to run the cluster whose first block has this index.
    #[inline]
    pub fn restart(&mut self, first: u64, worker: &mut Worker) {
        self.hand_to(0, worker);
        for (rank, block) in (0..).zip(&mut self.blocks) {
            block.restart(worker.plan.block_in_cluster(first, rank), worker);
        }
    }

    #[inline]
    fn hand_to(&mut self, rank: usize, worker: &mut Worker) {
        let count = self.blocks.len();
        if let Ok([from, to]) = self.blocks.get_disjoint_mut([self.holder, rank]) {
            from.hand_over(to, (rank + count - self.holder) % count * worker.plan.own_shared().len());
            self.holder = rank;
            worker.forget_arrays();
        }
    }

    /// Runs the blocks by turns until all have finished, or none can do anything more.
    pub fn run(&mut self, worker: &mut Worker) -> Outcome<Turn> {
        let mut progressed = false;
        loop {
            let (changes, mut is_waiting, mut all_stuck) = (worker.changes, false, true);
            for rank in 0..self.blocks.len() {
                if self.blocks[rank].is_finished {
                    continue;
                }
                self.hand_to(rank, worker);
                let turn = self.blocks[rank].run(worker);
                if !matches!(turn, Ok(Turn::Waiting { .. })) {
                    self.blocks[rank].end_measuring(worker);
                }
                match turn? {
                    Turn::Waiting { stuck } => (is_waiting, all_stuck) = (true, all_stuck && stuck),
                    Turn::Finished => self.blocks[rank].finish(worker)?,
                }
            }
            if !is_waiting {
                return Ok(Turn::Finished);
            } else if worker.changes == changes || self.blocks.len() == 1 {
                return Ok(Turn::Waiting { stuck: all_stuck && !progressed });
            }
            progressed = true;
        }
    }

    /// Who waits for what, if the cluster is stuck at mbarriers or other barriers of PTX.
    pub fn explain_deadlock(&mut self, worker: &mut Worker) -> Option<Finding> {
        let mut waiters = Vec::new();
        for rank in 0..self.blocks.len() {
            self.hand_to(rank, worker);
            self.blocks[rank].for_each_warp(worker, |executor| executor.list_waiters(&mut waiters));
        }
        ptx::explain_deadlock(waiters)
    }
}
