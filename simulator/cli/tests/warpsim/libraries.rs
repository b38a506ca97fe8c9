//! The bundled PyTorch, CUB, Thrust, cuRAND and libcu++.

use warpsim::{Options, Status};

use crate::cases::{codes, judge_all, prints_cleanly, run, run_with};

#[test]
fn programs_print_what_they_print_with_the_real_libraries() {
    judge_all("libraries", prints_cleanly);
}

/// The kinds and lines of the findings, when a kernel on line 2 adds one to `input` in `threads` threads.
fn tensor_findings(input: &str, threads: u32) -> Vec<(&'static str, u32)> {
    let source = format!(
        "#include <torch/types.h>
        __global__ void add_one(float *x) {{ x[threadIdx.x] += 1; }}
        int main() {{ auto x = {input}; add_one<<<1, {threads}>>>(x.data_ptr<float>()); x.cpu(); }}"
    );
    run(&source).report.findings.iter().map(|finding| (finding.kind.name(), finding.line)).collect()
}

#[test]
fn bugs_in_a_tensors_memory_are_found_in_the_kernel() {
    assert_eq!(tensor_findings("torch::zeros({8}, torch::kCUDA)", 8), []);
    assert_eq!(tensor_findings("torch::zeros({8}, torch::kCUDA)", 9), [("out-of-bounds", 2)]);
    assert_eq!(tensor_findings("torch::empty({8}, torch::kCUDA)", 8), [("uninitialized", 2)]);
    assert_eq!(tensor_findings("torch::zeros({8})", 8), [("wrong-space", 2)]);
}

#[test]
fn a_cuda_tensor_borrows_only_memory_that_cuda_knows() {
    let source = r#"#include <torch/types.h>
        void borrow(void *data, int64_t count) {
            try { torch::from_blob(data, {count}, torch::kCUDA); puts("borrowed"); }
            catch (const c10::Error &error) { puts(error.what_without_backtrace()); }
        }
        int main() {
            float on_host[4];
            borrow(nullptr, 0);
            borrow(on_host, 4);
            borrow(torch::zeros({4}, torch::kCUDA).data_ptr(), 4);
        }"#;
    let refusal =
        "The specified pointer resides on host memory and is not registered with any CUDA device.\n";
    assert_eq!(run(source).stdout, format!("{refusal}{refusal}borrowed\n"));
}

#[test]
fn what_a_library_lacks_is_unsupported_by_name() {
    for (header, expression, name) in [
        ("torch/types.h", "torch::softmax(torch::ones({2}), 0)", "softmax"),
        ("torch/types.h", "torch::ones({2}).cosh()", "cosh"),
        ("torch/types.h", "torch::emtpy({2})", "`empty`"),
        ("thrust/sort.h", "thrust::shuffle(0, 0, 0)", "shuffle"),
        ("curand_kernel.h", "curand_poisson(0, 1.0)", "curand_poisson"),
    ] {
        let report = run(&format!("#include <{header}>\nint main() {{ {expression}; }}")).report;
        let shown = report.render_findings(false);
        assert_eq!(report.status, Status::Unsupported, "{shown}");
        assert!(shown.contains(name), "{shown}");
    }
}

const TWO_SUMS: &str = "#include <cub/block/block_scan.cuh>
__global__ void scan_twice(int *x) {
    __shared__ cub::BlockScan<int, 64>::TempStorage storage;
    int value = x[32 * threadIdx.x];
    cub::BlockScan<int, 64>(storage).InclusiveSum(value, value);
    BETWEEN;
    cub::BlockScan<int, 64>(storage).InclusiveSum(value, value);
    x[threadIdx.x] = value;
}
#include <thrust/device_vector.h>
int main() {
    thrust::device_vector<int> x(2048, 1);
    scan_twice<<<1, 64>>>(x.data().get());
    return x[63] != 2080;
}";

#[test]
fn reusing_a_collectives_storage_without_a_barrier_is_a_race() {
    let report = run(&TWO_SUMS.replace("BETWEEN", "")).report;
    assert_eq!(report.findings[0].kind.name(), "race");
    assert!([5, 7].contains(&report.findings[0].line));
}

#[test]
fn a_missing_include_is_a_warning_that_names_the_header() {
    let mut options = Options::default();
    options.flags.checks_includes = true;
    let body = "int main() {\nassert(1);\nuint32_t x = 0;\nprintf(\"%u\", x); }";
    let report = run_with(body, &options).report;
    assert_eq!(codes(&report), [("missing_include", 2), ("missing_include", 3), ("missing_include", 4)]);
    assert!(report.render_findings(false).contains("#include <cstdint>"));
    for includes in ["#include <cstdio>\n#include <assert.h>\n#include <cstdint>", "#include <iostream>"] {
        assert_eq!(codes(&run_with(&format!("{includes}\n{body}"), &options).report), []);
    }
}

#[test]
fn cuda_13s_own_refusals_are_kept() {
    let report = run("#include <nvToolsExt.h>\nint main() { nvtxRangePushA(\"a\"); }").report;
    assert_eq!(codes(&report), [("removed_in_cuda_13", 2)]);
    for element in ["float3", "Pair"] {
        let source = format!(
            "struct Pair {{ int a, b; }};\n__global__ void k({element} *p) {{ p[1] = __ldg(p); }}\nint main() {{}}"
        );
        let report = run(&source).report;
        assert_eq!((report.findings[0].kind.name(), report.findings[0].line), ("compile", 2));
    }
}
