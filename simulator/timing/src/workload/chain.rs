//! Finds blocks that must take turns: those of a chained scan, or those that share one lock.
//!
//! A block *watches* an address if it reads it in a loop, going around L1. If the next block watches an address
//! that this one writes only after its own watching, then each block waits for the one before it.

use rustc_hash::{FxHashMap, FxHashSet};
use warpsim_ir::Location;
use warpsim_ir::recording::{RecordedBlock, Recording, RequestKind, RequestSpace};

use super::Functions;

#[derive(Clone, Copy, Debug)]
pub struct Chain {
    /// How many times one block hands over to another, or to itself.
    pub turns_per_block: f64,
    /// Where it waits.
    pub location: Location,
}

#[derive(Default)]
struct Signals {
    watched: Vec<(u64, Location)>,
    written_before: FxHashSet<u64>,
    /// With the times that each is written.
    written_after: FxHashMap<u64, u32>,
}

pub fn find(recording: &Recording, functions: &Functions) -> Option<Chain> {
    if functions.compiled().all(|compiled| compiled.watches.is_empty()) {
        return None;
    }
    let mut neighbours = recording.blocks.windows(2).filter(|pair| pair[0].index + 1 == pair[1].index);
    let pair = neighbours.next_back()?;
    let (first, next) = (signals(&pair[0], functions), signals(&pair[1], functions));
    let is_late =
        |address: &u64| !first.written_before.contains(address) && first.written_after.contains_key(address);
    let &(address, location) = next.watched.iter().find(|(address, _)| is_late(address))?;
    Some(Chain { turns_per_block: first.written_after[&address].into(), location })
}

/// Only each request's first lane is looked at, since one thread does the signalling.
fn signals(block: &RecordedBlock, functions: &Functions) -> Signals {
    let mut signals = Signals::default();
    for warp in &block.warps {
        let (mut start, mut has_watched) = (0, false);
        for run in &warp.runs {
            let requests =
                &warp.requests[std::mem::replace(&mut start, run.requests as usize)..run.requests as usize];
            for request in requests.iter().filter(|request| request.space == RequestSpace::Global) {
                let address = warp.addresses(request)[request.mask.trailing_zeros() as usize % 32];
                match functions[run.function].watches.get(&request.pc) {
                    Some(&location) => {
                        has_watched = true;
                        signals.watched.push((address, location));
                    }
                    None if request.kind == RequestKind::Load => {}
                    None if has_watched => *signals.written_after.entry(address).or_default() += 1,
                    None => drop(signals.written_before.insert(address)),
                }
            }
        }
    }
    signals
}
