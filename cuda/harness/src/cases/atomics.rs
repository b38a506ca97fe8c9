//! Sums, filters and histograms whose threads meet in atomics.

use super::*;

const BINS: usize = 256;
const BYTE_COUNTS: &[Size] = &[Size(&[1]), Size(&[31]), Size(&[200]), Size(&[4096]), Size(&[70_001])];
const HISTOGRAM_SIZE: Size = Size(&[1 << 30]);
const FLOATS: Option<Benchmark> =
    Some(Benchmark { size: Size(&[1 << 26]), work: Work::Bytes(4), libraries: &[], target: None });

pub const SUM: Ladder = Ladder {
    problem: sum,
    sizes: LENGTHS,
    rungs: &[
        Rung { name: "sum_atomic", kernel: "sum_atomic", plan: sum_plan },
        Rung { name: "sum_shuffle", kernel: "sum_shuffle", plan: sum_plan },
    ],
    benchmark: FLOATS,
};

pub const FILTER: Ladder = Ladder {
    problem: filter,
    sizes: LENGTHS,
    rungs: &[
        Rung { name: "filter_atomic", kernel: "filter_atomic", plan: filter_plan },
        Rung { name: "filter_aggregated", kernel: "filter_aggregated", plan: filter_plan },
    ],
    benchmark: FLOATS,
};

const CUB: Library = Library {
    name: "cub",
    function: "histogram",
    arguments: |size| arguments(&["bytes", "bins"], size.0),
    other_work: None,
};

pub const HISTOGRAM: Ladder = Ladder {
    problem: |stage, size| histogram(stage, size, |random| random.u8(..)),
    sizes: BYTE_COUNTS,
    rungs: &[
        Rung { name: "histogram_global", kernel: "histogram_global", plan: histogram_plan },
        Rung { name: "histogram_shared", kernel: "histogram_shared", plan: histogram_plan },
        Rung { name: "histogram_tuned", kernel: "histogram_tuned", plan: histogram_plan },
    ],
    benchmark: Some(Benchmark {
        size: HISTOGRAM_SIZE,
        work: Work::Bytes(1),
        libraries: &[CUB],
        target: Some(1.0),
    }),
};

/// Nine bytes in ten are zero.
pub const SKEWED_HISTOGRAM: Ladder = Ladder {
    problem: |stage, size| histogram(stage, size, |random| random.u8(..) * u8::from(random.u8(..10) == 0)),
    sizes: &[Size(&[4099])],
    rungs: &[
        Rung { name: "histogram_global_skewed", kernel: "histogram_global", plan: histogram_plan },
        Rung { name: "histogram_shared_skewed", kernel: "histogram_shared", plan: histogram_plan },
        Rung { name: "histogram_tuned_skewed", kernel: "histogram_tuned", plan: histogram_plan },
    ],
    benchmark: Some(Benchmark {
        size: HISTOGRAM_SIZE,
        work: Work::Bytes(1),
        libraries: &[Library { name: "cub_skewed", ..CUB }],
        target: None,
    }),
};

fn sum_plan(constants: &Constants, size: Size) -> Plan {
    thread_per_element(constants, size, &["in", "total"])
}

fn filter_plan(constants: &Constants, size: Size) -> Plan {
    thread_per_element(constants, size, &["in", "kept", "count"])
}

fn histogram_plan(constants: &Constants, size: Size) -> Plan {
    let [block, most] = constants.get(["HISTOGRAM_BLOCK", "HISTOGRAM_BLOCKS"])?;
    one_launch(line(size.0[0].div_ceil(64 * block).min(most), block), &["bytes", "bins"], size.0)
}

fn sum(stage: &mut Stage, size: Size) -> Result<Judge> {
    // Small whole numbers, whose sum is exact in whatever order the atomics land.
    let values: Vec<f32> = random_floats(size.elements(), -8.0, 8.0).into_iter().map(f32::round).collect();
    let expected: f64 = values.iter().copied().map(f64::from).sum();
    stage.input("in", &values)?;
    stage.accumulator("total", 1)?;
    Ok(Box::new(move |stage| compare("total", &stage.read::<f32>("total")?, [(0, expected)], 0.0)))
}

fn filter(stage: &mut Stage, size: Size) -> Result<Judge> {
    let mut values = random_floats(size.elements(), -1.0, 1.0);
    stage.input("in", &values)?;
    stage.output("kept", values.len())?;
    stage.accumulator("count", 1)?;
    values.retain(|&value| value > 0.0);
    values.sort_unstable_by_key(|value| value.to_bits());
    Ok(Box::new(move |stage| {
        compare("count", &stage.read::<i32>("count")?, [(0, values.len() as f64)], 0.0)?;
        let mut kept = stage.read::<f32>("kept")?;
        kept[..values.len()].sort_unstable_by_key(|value| value.to_bits());
        compare("sorted(kept)", &kept, values.iter().copied().map(f64::from).enumerate(), 0.0)
    }))
}

fn histogram(stage: &mut Stage, size: Size, draw: impl Fn(&mut fastrand::Rng) -> u8) -> Result<Judge> {
    let mut random = fastrand::Rng::new();
    let bytes: Vec<u8> = (0..size.elements()).map(|_| draw(&mut random)).collect();
    let mut counts = [0u32; BINS];
    bytes.iter().for_each(|&byte| counts[usize::from(byte)] += 1);
    stage.input("bytes", &bytes)?;
    stage.accumulator("bins", BINS)?;
    Ok(Box::new(move |stage| {
        compare("bins", &stage.read::<u32>("bins")?, counts.map(f64::from).into_iter().enumerate(), 0.0)
    }))
}
