//! The model against recorded figures: `occupancy.csv` comes from CUDA 13.0's `cuda_occupancy.h`,
//! and the wavefront counts from Nsight Compute on an H200 and (`wide_shared.csv`) an H100.

use std::collections::BTreeSet;

use warpsim_model::Direction::{Load, Store};
use warpsim_model::banks::{self, Tile};
use warpsim_model::indexing::{Launch, flatten, unflatten};
use warpsim_model::occupancy::{Kernel, Occupancy, PtxasReport, Resource};
use warpsim_model::{Architecture, FULL_MASK, lanes, sectors};

fn elements(width: u32, index: impl Fn(u64) -> u64) -> [u64; 32] {
    std::array::from_fn(|lane| index(lane as u64) * u64::from(width))
}

fn occupancy(sm: u32, threads: u32, registers: u32, shared_bytes: u32) -> Occupancy {
    Occupancy::of(Architecture::find(sm).unwrap(), Kernel { threads, registers, shared_bytes })
}

#[test]
fn occupancy_agrees_with_every_reference_row() {
    let rows: Vec<&str> = include_str!("occupancy.csv").lines().skip(1).collect();
    assert_eq!(rows.len(), 11_880);
    for row in rows {
        let cells: Vec<Option<u32>> = row.split(',').map(|cell| cell.parse().ok()).collect();
        let [sm, threads, registers, shared, blocks] = std::array::from_fn(|index| cells[index].unwrap());
        let found = occupancy(sm, threads, registers, shared);
        assert_eq!(found.blocks, blocks, "{row}");
        assert_eq!(Resource::ALL.map(|resource| found.limit(resource)), cells[5..], "{row}");
    }
}

#[test]
fn every_limiter_is_named() {
    let limiters: Vec<_> = occupancy(80, 256, 32, 8192).limiters().collect();
    assert_eq!(limiters, [Resource::Warps, Resource::Registers]);
}

#[test]
fn impossible_kernels_get_no_blocks() {
    let most = u32::MAX;
    for [threads, registers, shared] in [[0, 32, 0], [1025, 16, 0], [32, 256, 0], [32, 32, most], [most; 3]] {
        assert_eq!(occupancy(90, threads, registers, shared).blocks, 0);
    }
}

#[test]
fn ptxas_lines_are_read() {
    let log = "ptxas info : Compiling entry function '_Z1kPf' for 'sm_90a'\n\
               ptxas info : Used 40 registers, used 1 barriers, 8192 bytes smem, 372 bytes cmem[0]";
    let expected = Some(PtxasReport { registers: 40, shared_bytes: 8192, sm: Some(90) });
    assert_eq!(PtxasReport::parse(log), expected);
    assert_eq!(PtxasReport::parse(&log.replace('\n', "")), expected);
    let two = "Used 8 registers ptxas info : Used 9 registers, 64 bytes smem";
    assert_eq!(PtxasReport::parse(two), Some(PtxasReport { registers: 8, shared_bytes: 0, sm: None }));
    assert_eq!(PtxasReport::parse("Used many registers"), None);
}

#[test]
fn strides_waste_sectors() {
    for (stride, offset, width, count, efficiency) in
        [(1, 0, 4, 4, 1.0), (8, 0, 4, 32, 0.125), (1, 1, 4, 5, 0.8), (0, 0, 4, 1, 0.125), (1, 0, 16, 16, 1.0)]
    {
        let addresses = sectors::strided(stride, offset, width);
        assert_eq!(sectors::count(&addresses, FULL_MASK), count);
        assert_eq!(sectors::efficiency(&addresses, FULL_MASK, width), efficiency);
    }
}

#[test]
fn fast_paths_agree_with_sets() {
    let mut state = 1u64;
    let mut random = move || {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        state >> 32
    };
    for round in 0..4000 {
        let mut addresses: [u64; 32] = std::array::from_fn(|_| random() % (8 << (round % 9)) * 4);
        if round % 5 == 0 {
            addresses.sort_unstable();
        }
        let mask = if round % 2 == 0 { FULL_MASK } else { random() as u32 };
        let words: BTreeSet<u64> = lanes(mask).map(|lane| addresses[lane] / 4).collect();
        let touched: BTreeSet<u64> = words.iter().map(|word| word / 8).collect();
        let busiest = (0..32).map(|bank| words.iter().filter(|&word| word % 32 == bank).count()).max();
        assert_eq!(sectors::count(&addresses, mask) as usize, touched.len());
        assert_eq!(Some(banks::wavefronts(&addresses, mask, 4, Load) as usize), busiest);
    }
}

#[test]
fn wide_accesses_match_the_hardware() {
    type Index = fn(u64) -> u64;
    let cases: [(u32, Index, _, u32); 10] = [
        (1, |lane| lane * 8, Load, 2),
        (8, |lane| lane * 3, Store, 2),
        (8, |lane| lane * 2, Load, 4),
        (8, |lane| lane * 16 % 256, Load, 32),
        (8, |lane| lane / 2, Load, 1),
        (8, |lane| lane % 16, Load, 2),
        (16, |lane| lane, Store, 4),
        (16, |lane| lane / 2, Load, 2),
        (16, |lane| lane % 8, Load, 4),
        (16, |lane| lane * 2, Load, 8),
    ];
    for (width, index, direction, expected) in cases {
        let addresses = elements(width, index);
        assert_eq!(banks::wavefronts(&addresses, FULL_MASK, width, direction), expected, "{addresses:?}");
        let last = banks::schedule(&addresses, FULL_MASK, width, direction).into_iter().max().flatten();
        assert_eq!(last, Some(expected - 1));
    }
}

#[test]
fn wide_accesses_match_an_h100() {
    for row in include_str!("wide_shared.csv").lines().skip(1) {
        let cells: Vec<&str> = row.split(',').collect();
        let [width, loads] = [0, 2].map(|column| cells[column].parse::<u32>().unwrap());
        let indices: Vec<Option<u64>> = cells[1].split(' ').map(|index| index.parse().ok()).collect();
        let mask = (0..32).filter(|&lane| indices[lane].is_some()).fold(0, |mask, lane| mask | 1 << lane);
        let addresses = elements(width, |lane| indices[lane as usize].unwrap_or(0));
        assert_eq!(banks::wavefronts(&addresses, mask, width, Load), loads, "{row}");
        if let Ok(stores) = cells[3].parse() {
            assert_eq!(banks::wavefronts(&addresses, mask, width, Store), stores, "{row}");
        }
    }
}

#[test]
fn padding_and_swizzling_free_a_column() {
    for (padding, swizzle, expected) in [(0, false, 32), (1, false, 1), (2, false, 2), (0, true, 1)] {
        let tile = Tile { padding, swizzle, width: 4 };
        let column = std::array::from_fn(|lane| tile.address(lane as u32, 5));
        assert_eq!(banks::wavefronts(&column, FULL_MASK, 4, Load), expected);
    }
}

#[test]
fn threads_past_the_end_are_idle() {
    let size = [200, 1, 1];
    let launch = Launch::covering(size, [64, 1, 1]);
    assert_eq!((launch.grid, launch.idle(size), launch.missed(size)), ([4, 1, 1], 56, 0));
    let thread = launch.thread([3, 0, 0], [20, 0, 0]);
    assert_eq!((thread.global[0], thread.warp, thread.lane, thread.element(size)), (212, 0, 20, None));
    assert_eq!(Launch { grid: [3, 1, 1], ..launch }.missed(size), 8);
}

#[test]
fn x_varies_fastest() {
    let thread = Launch { grid: [2; 3], block: [8, 4, 2] }.thread([1, 0, 1], [3, 2, 1]);
    assert_eq!((thread.rank, thread.warp, thread.lane), (51, 1, 19));
    assert_eq!(thread.element([12, 5, 4]), Some(11 + 12 * (2 + 5 * 3)));
    assert_eq!(unflatten(flatten([3, 2, 1], [8, 4, 2]), [8, 4, 2]), [3, 2, 1]);
}
