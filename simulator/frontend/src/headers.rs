//! The C, C++ and CUDA headers that come with the simulator.

/// Included before every program, as nvcc includes `cuda_runtime.h`.
pub const PRELUDE: &str = "warpsim/prelude.h";

/// Sorted by name.
static HEADERS: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/headers.rs"));

pub fn find(name: &str) -> Option<&'static str> {
    HEADERS.binary_search_by_key(&name, |&(name, _)| name).ok().map(|at| HEADERS[at].1)
}

/// A header that a program could include to get `std::name`.
pub fn declaring(name: &str) -> Option<&'static str> {
    match name {
        "cout" | "cerr" | "cin" | "endl" => Some("iostream"),
        "setw" | "setprecision" | "setfill" => Some("iomanip"),
        "sort" | "fill" | "generate" | "max_element" | "min_element" => Some("algorithm"),
        "accumulate" | "iota" => Some("numeric"),
        "mt19937" | "random_device" => Some("random"),
        "numeric_limits" => Some("limits"),
        "FLT_MAX" | "FLT_MIN" | "FLT_EPSILON" | "DBL_MAX" | "DBL_MIN" | "DBL_EPSILON" => Some("cfloat"),
        "unique_ptr" | "make_unique" | "shared_ptr" | "make_shared" => Some("memory"),
        "ifstream" | "ofstream" => Some("fstream"),
        "stringstream" | "istringstream" | "ostringstream" => Some("sstream"),
        "runtime_error" => Some("stdexcept"),
        "gettimeofday" => Some("sys/time.h"),
        "__nv_bfloat16" => Some("cuda_bf16.h"),
        "half" | "__half" | "half2" | "__float2half" => Some("cuda_fp16.h"),
        "nvcuda" | "wmma" => Some("mma.h"),
        "cooperative_groups" => Some("cooperative_groups.h"),
        _ => HEADERS.iter().map(|&(header, _)| header).find(|&header| header == name),
    }
}
