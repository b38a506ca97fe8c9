//! Leaves out most trips of long loops, so that an estimate costs about the same at any size.
//!
//! The SM is then simulated twice: with all the trips that were kept, and with half of them. The difference
//! is the time of those trips alone, which scales to the whole loop without scaling what surrounds it.

use rustc_hash::FxHashMap;
use warpsim_ir::FunctionId;

use super::Functions;
use super::path::Visit;

/// Trips are kept in runs of this many, since one trip often leaves loads or a buffer to the next.
const RUN: u32 = 2;
const LEAST_RUNS: f64 = 4.0;

type LoopKey = (FunctionId, usize);

/// What becomes of a visit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fate {
    Dropped,
    /// It stands for `weight` visits. An `optional` one is left out of the shorter simulation.
    Kept {
        weight: u32,
        optional: bool,
    },
}

const UNTHINNED: Fate = Fate::Kept { weight: 1, optional: false };

/// For each loop that is thinned, one run of trips in how many is kept.
pub struct Thinning {
    strides: FxHashMap<LoopKey, u32>,
}

/// The loop that starts with the visit's block.
fn loop_started(visit: &Visit, functions: &Functions) -> Option<usize> {
    let code = &functions[visit.function].code;
    code.blocks[visit.block].inside.filter(|&index| code.loops[index].blocks.start == visit.block)
}

/// Whether the visit enters its loop, from the block before it, rather than going round again.
fn enters(visits: &[Visit], index: usize) -> bool {
    index == 0 || visits[index - 1].block + 1 == visits[index].block
}

impl Thinning {
    /// Aims to keep one instruction in `factor`.
    pub fn plan(paths: &[Vec<Visit>], functions: &Functions, factor: f64) -> Self {
        let mut counts: FxHashMap<LoopKey, [f64; 2]> = FxHashMap::default();
        for visits in paths.iter().filter(|_| factor > 2.0) {
            for (index, visit) in visits.iter().enumerate() {
                if let Some(started) = loop_started(visit, functions) {
                    let [entries, trips] = counts.entry((visit.function, started)).or_default();
                    (*entries, *trips) = (*entries + f64::from(enters(visits, index)), *trips + 1.0);
                }
            }
        }
        let mut loops: Vec<_> = counts.into_iter().collect();
        tiny_sort::stable::sort_by_key(&mut loops, |&(key, _)| key);
        let mut strides = FxHashMap::default();
        for ((function, index), [entries, trips]) in loops {
            let code = &functions[function].code;
            let outer = std::iter::successors(code.loops[index].inside, |&outer| code.loops[outer].inside);
            let thinned: u32 = outer.filter_map(|outer| strides.get(&(function, outer))).product();
            let most = trips / entries.max(1.0) / (LEAST_RUNS * f64::from(RUN));
            // An odd stride does not keep step with patterns that repeat in powers of two.
            let stride = ((factor / f64::from(thinned)).min(most) as u32).saturating_sub(1) | 1;
            if stride > 1 {
                strides.insert((function, index), stride);
            }
        }
        Self { strides }
    }

    pub fn fates(&self, visits: &[Visit], functions: &Functions) -> Vec<Fate> {
        if self.strides.is_empty() {
            return vec![UNTHINNED; visits.len()];
        }
        let mut trips: FxHashMap<LoopKey, (u32, Fate)> = FxHashMap::default();
        let fate_of = |(index, visit): (usize, &Visit)| {
            let code = &functions[visit.function].code;
            let inside = |index: Option<usize>, trips: &FxHashMap<LoopKey, (u32, Fate)>| {
                index
                    .and_then(|index| trips.get(&(visit.function, index)))
                    .map_or(UNTHINNED, |&(_, fate)| fate)
            };
            if let Some(started) = loop_started(visit, functions) {
                let key = (visit.function, started);
                let trip =
                    trips.get(&key).filter(|_| !enters(visits, index)).map_or(0, |&(trip, _)| trip + 1);
                let outer = inside(code.loops[started].inside, &trips);
                trips.insert(
                    key,
                    (trip, outer.narrowed(trip / RUN, self.strides.get(&key).copied().unwrap_or(1))),
                );
            }
            inside(code.blocks[visit.block].inside, &trips)
        };
        visits.iter().enumerate().map(fate_of).collect()
    }
}

impl Fate {
    /// The fate of a run of trips, in a loop whose surroundings have this fate.
    fn narrowed(self, run: u32, stride: u32) -> Self {
        match self {
            Self::Kept { weight, optional } if run.is_multiple_of(stride) => {
                // Only the outermost thinned loop is halved.
                let is_second = stride > 1 && weight == 1 && run / stride % 2 == 1;
                Self::Kept { weight: weight * stride, optional: optional || is_second }
            }
            _ => Self::Dropped,
        }
    }
}
