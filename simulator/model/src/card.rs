//! The GPUs that a program can be run as.

use crate::{ARCHITECTURES, Architecture};

/// A GPU's nominal figures. None of them is a measurement.
#[derive(Debug, PartialEq, Eq)]
pub struct Card {
    /// What `--card` calls it.
    pub key: &'static str,
    /// What the driver calls it.
    pub name: &'static str,
    pub architecture: &'static Architecture,
    pub sm_count: u32,
    pub memory_bytes: u64,
    pub l2_bytes: u32,
    /// Boost clock.
    pub clock_khz: u32,
    pub memory_clock_khz: u32,
    pub memory_bus_bits: u32,
}

impl Card {
    /// Finds a GPU by its key, ignoring case, spaces and hyphens, so that `RTX 4090` works too.
    pub fn find(key: &str) -> Option<&'static Self> {
        let key = key.replace([' ', '-', '_'], "");
        CARDS.iter().find(|card| card.key.eq_ignore_ascii_case(&key))
    }

    /// The GPU that stands for the architecture numbered `sm` when none is chosen.
    pub fn of_architecture(sm: u32) -> Option<&'static Self> {
        CARDS.iter().find(|card| card.architecture.sm == sm)
    }

    /// The model's name alone, as in `RTX 4090`.
    pub fn short_name(&self) -> String {
        self.key.to_ascii_uppercase().replace("RTX", "RTX ")
    }

    /// Nominal FP32 operations per second, counting a fused multiply-add as two.
    pub fn peak_flops(&self) -> f64 {
        2e3 * f64::from(self.clock_khz) * f64::from(self.sm_count * self.architecture.fp32_cores_per_sm)
    }

    /// Nominal memory bandwidth in bytes per second.
    pub fn peak_bandwidth(&self) -> f64 {
        2e3 * f64::from(self.memory_clock_khz) * f64::from(self.memory_bus_bits / 8)
    }

    /// The arithmetic intensity, in FLOPs per byte, at which the roofline turns flat.
    pub fn ridge_point(&self) -> f64 {
        self.peak_flops() / self.peak_bandwidth()
    }
}

const fn card(key: &'static str, name: &'static str, sm: u32, figures: [u32; 6]) -> Card {
    let [sm_count, memory_gib, l2_mib, clock_mhz, memory_clock_mhz, memory_bus_bits] = figures;
    let mut architecture = 0;
    while ARCHITECTURES[architecture].sm != sm {
        architecture += 1;
    }
    Card {
        key,
        name,
        architecture: &ARCHITECTURES[architecture],
        sm_count,
        memory_bytes: (memory_gib as u64) << 30,
        l2_bytes: l2_mib << 20,
        clock_khz: clock_mhz * 1000,
        memory_clock_khz: memory_clock_mhz * 1000,
        memory_bus_bits,
    }
}

/// Every GPU, oldest first. Each architecture has at least one.
#[rustfmt::skip]
pub static CARDS: [Card; 9] = [
    //                                              SMs, GiB, L2 MiB, MHz, memory MHz, bus
    card("v100",    "Tesla V100-SXM2-16GB",    70,  [80,  16,  6,   1530, 877,   4096]),
    card("t4",      "Tesla T4",                75,  [40,  15,  4,   1590, 5001,  256]),
    card("a100",    "NVIDIA A100-SXM4-40GB",   80,  [108, 40,  40,  1410, 1215,  5120]),
    card("rtx3090", "NVIDIA GeForce RTX 3090", 86,  [82,  24,  6,   1695, 9751,  384]),
    card("rtx4090", "NVIDIA GeForce RTX 4090", 89,  [128, 24,  72,  2520, 10501, 384]),
    card("h100",    "NVIDIA H100 80GB HBM3",   90,  [132, 79,  50,  1980, 2619,  5120]),
    card("h200",    "NVIDIA H200",             90,  [132, 140, 60,  1980, 3201,  6016]),
    card("b200",    "NVIDIA B200",             100, [148, 179, 126, 1965, 3996,  7680]),
    card("rtx5090", "NVIDIA GeForce RTX 5090", 120, [170, 32,  96,  2407, 14001, 512]),
];
