//! The verdict: which cause comes first, on the ladders in cuda/ and on programs with one known fault.

use warpsim::ComplaintKind::{self, *};
use warpsim::{Complaint, Options, Report};

use crate::cases::{codes, path, run, run_file};

/// The first complaint, unless it is only the remark that a test's small launch cannot fill a GPU.
fn first_fault(complaints: &[Complaint]) -> Option<ComplaintKind> {
    complaints.first().filter(|first| first.speedup > 1.0).map(|first| first.kind)
}

fn ladder(sample: &str, rungs: &[(&str, Option<ComplaintKind>)]) {
    let report = run_file(&path(&format!("../../cuda/{sample}.cu")), &Options::default()).report;
    assert_eq!((report.exit_code, report.findings.len()), (0, 0), "{}", report.render_findings(false));
    let verdict = |kernel: &str| report.verdicts.iter().find(|verdict| verdict.kernel == kernel).unwrap();
    let got: Vec<_> =
        rungs.iter().map(|(kernel, _)| (*kernel, first_fault(&verdict(kernel).complaints))).collect();
    assert_eq!(got, rungs);
}

#[test]
fn each_step_of_a_ladder_removes_the_first_complaint() {
    ladder("02_vector_add", &[("add_plain", None), ("add_wide", None)]);
    ladder(
        "04_matmul_naive",
        &[("matmul_uncoalesced", Some(Uncoalesced)), ("matmul_coalesced", Some(LowReuse))],
    );
    let blocked = [
        ("matmul_tiled", Some(SharedTraffic)),
        ("matmul_spilled", Some(LocalMemory)),
        ("matmul_double_buffered", None),
    ];
    ladder("05_matmul_tiled", &blocked);
    ladder(
        "06_reduction",
        &[
            ("reduce_interleaved", Some(SlowMaths)),
            ("reduce_sequential", Some(Barriers)),
            ("reduce_shuffle", None),
        ],
    );
    ladder(
        "07_transpose",
        &[
            ("transpose_naive", Some(Uncoalesced)),
            ("transpose_tiled", Some(BankConflicts)),
            ("transpose_padded", None),
        ],
    );
    ladder(
        "09_warp_shuffle",
        &[
            ("sum_atomic", Some(ContendedAtomics)),
            ("histogram_global", Some(ContendedAtomics)),
            ("histogram_tuned", None),
        ],
    );
}

fn slow(name: &str) -> Report {
    run_file(&path(&format!("tests/slow/{name}.cu")), &Options::default()).report
}

#[test]
fn barriers_are_not_blamed_for_the_work_between_them() {
    let report = slow("tiled_pairs");
    let complaints = &report.verdicts[0].complaints;
    assert!(complaints.iter().all(|complaint| complaint.kind != Barriers), "{complaints:?}");
}

#[test]
fn a_kernel_with_one_fault_has_it_named_first() {
    for (name, kind, line) in [
        ("falling_drops", DoublePrecision, 7),
        ("weighted_scores", ConstantMemory, 8),
        ("word_vectors", Occupancy, 21),
    ] {
        let first = slow(name).verdicts.remove(0).complaints.remove(0);
        assert_eq!((first.kind, first.line), (kind, line), "{name}");
        assert!(first.speedup > 1.5 && first.gain.contains("× faster"), "{first:?}");
    }
    let report = slow("many_accumulators");
    assert_eq!(codes(&report), [("too_many_registers", 17)]);
    assert!(report.verdicts[0].complaints[0].message.contains("too many resources requested for launch"));
}

#[test]
fn the_whole_program_has_a_verdict() {
    let kinds = |name| {
        slow(name)
            .program
            .unwrap()
            .complaints
            .iter()
            .map(|found| (found.kind, found.line))
            .collect::<Vec<_>>()
    };
    assert_eq!(kinds("one_launch_per_row"), [(LaunchOverhead, 9)]);
    assert_eq!(kinds("encode_each_batch"), [(Allocations, 10), (Transfers, 11)]);
    assert_eq!(kinds("chunked_pipeline"), [(PageableMemory, 12)]);
    assert_eq!(kinds("falling_drops"), []);
}

fn copying(index: &str, launch: &str) -> String {
    format!(
        "__global__ void copy(const float *in, float *out, int n) {{
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        out[i] = in[{index}];
}}
int main() {{
    float *in, *out;
    const int n = 1 << 15;
    cudaMalloc(&in, 8 * n * sizeof(float)); cudaMalloc(&out, n * sizeof(float));
    cudaMemset(in, 0, 8 * n * sizeof(float));
    copy<<<{launch}>>>(in, out, n);
}}"
    )
}

#[test]
fn the_shape_of_a_launch_can_be_the_bottleneck() {
    for (launch, wanted) in [
        ("1, 256", Some(LittleParallelism)),
        ("1, 1", Some(LittleParallelism)),
        ("n, 1", Some(LittleParallelism)),
        ("n / 32, 32", Some(Occupancy)),
        ("n / 256, 256", None),
    ] {
        assert_eq!(
            first_fault(&run(&copying("i", launch)).report.verdicts[0].complaints),
            wanted,
            "{launch}"
        );
    }
}

/// The first complaint of a kernel whose `body` starts on line 3, where `i` is the thread's index.
fn first_complaint(body: &str) -> Complaint {
    let mut report = run(&format!(
        "__global__ void k(float *in, float *out, int n) {{
            int i = blockIdx.x * blockDim.x + threadIdx.x; float sum = 0;
            {body}
        }}
        int main() {{
            float *in, *out; const int n = 140 * 64;
            cudaMalloc(&in, n * sizeof(float)); cudaMalloc(&out, n * sizeof(float));
            cudaMemset(in, 0, n * sizeof(float)); cudaMemset(out, 0, n * sizeof(float));
            k<<<140, 64>>>(in, out, n);
        }}"
    ))
    .report;
    assert!(report.findings.is_empty(), "{}", report.render_findings(false));
    report.verdicts.remove(0).complaints.remove(0)
}

#[test]
fn a_loop_that_few_lanes_run_is_divergence() {
    let complaint = first_complaint(
        "sum = in[i];\nfor (int j = 0; j < 2000 * !(i % 32); j++) sum = sum * sum + 1;\nout[i] = sum;",
    );
    assert_eq!((complaint.kind, complaint.line, complaint.ideal), (Divergence, 4, 32.0));
    assert!(complaint.actual < 2.0, "{complaint:?}");
}

#[test]
fn what_nvcc_or_the_cache_absorbs_is_no_fault() {
    for body in [
        "if (i < n - 20) out[i] = in[i];",
        "for (int j = 0; j < 3; j++) out[i] += in[i];",
        "out[i] = in[i] * in[i] * in[i] + in[i] * in[i];",
        "float own[4]; for (int j = 0; j < 4; j++) own[j] = in[i] * j; out[i] = own[1] + own[3];",
        "out[i] = in[i] / 4 + i / 7;",
    ] {
        let kind = first_complaint(body).kind;
        assert!(matches!(kind, LittleParallelism | Occupancy), "{body}: {kind:?}");
    }
}

#[test]
fn slow_operations_are_named() {
    for (body, words) in [
        (
            "size_t v = i; for (int j = 0; j < 64; j++) v = v * v % (size_t)(n + j); out[i] = v;",
            "64-bit division",
        ),
        ("sum = in[i]; for (int j = 0; j < 64; j++) sum = powf(sum, 0.3f); out[i] = sum;", "`powf`"),
        (
            "float own[16] = {}; for (int j = 0; j < 64; j++) own[(i + j * j) % 16] += 1; out[i] = own[i % 16];",
            "local memory",
        ),
    ] {
        let message = first_complaint(body).message;
        assert!(message.contains(words), "{body}: {message}");
    }
}

/// The verdict on a kernel `k(int *x, int *flags)`, which runs in 2,048 blocks on zeros.
fn verdict_of(head: &str, body: &str) -> warpsim::Verdict {
    let run = run(&format!(
        "{head}\n__global__ void k(int *x, int *flags) {{\nint i = blockIdx.x * 128 + threadIdx.x;\n{body}\n}}
int main() {{
    int *x, *flags; cudaMalloc(&x, 1 << 22); cudaMalloc(&flags, 1 << 14); cudaMemset(x, 0, 1 << 22); cudaMemset(flags, 0, 1 << 14);
    k<<<2048, 128>>>(x, flags); cudaDeviceSynchronize();
}}"
    ));
    assert!(run.report.findings.is_empty(), "{}", run.report.render_findings(false));
    run.report.verdicts[0].clone()
}

#[test]
fn blocks_that_take_turns_are_named_at_the_wait() {
    let wait = "if (blockIdx.x > 0) while (atomicAdd(flags + blockIdx.x - 1, 0) == 0) {}";
    let signal = "atomicExch(flags + blockIdx.x, 1);";
    let [chained, decoupled] = [[wait, signal], [signal, wait]].map(|[first, second]| {
        verdict_of("", &format!("x[i] = i;\nif (threadIdx.x == 0) {{ {first} {second} }}"))
    });
    let first = &chained.complaints[0];
    assert_eq!((first.kind, first.line, first.actual), (SerialBlocks, 5, 2048.0));
    assert!(chained.estimate.unwrap().seconds > 50.0 * decoupled.estimate.unwrap().seconds);

    let locked = "if (threadIdx.x == 0) { while (atomicCAS(flags, 0, 1)) {} __threadfence();
        ++*(volatile int *)x; __threadfence(); atomicExch(flags, 0); }";
    assert!(verdict_of("", locked).complaints[0].message.contains("wait here for one another"));
}

#[test]
fn one_long_row_is_load_imbalance() {
    let body = "int sum = 0, length = i / 32 == 5 ? 1 << 19 : 64;
        for (int j = i % 32; j < length; j += 32) sum += x[(1 << 19) + j];\nx[i] = sum;";
    assert_eq!(verdict_of("", body).complaints[0].kind, LoadImbalance);
}

#[test]
fn a_librarys_lines_are_marked_and_not_blamed() {
    let body = "__shared__ cub::BlockScan<int, 128>::TempStorage room;
        cub::BlockScan<int, 128>(room).InclusiveSum(x[i], x[i]);";
    let complaints = verdict_of("#include <cub/cub.cuh>", body).complaints;
    let faults = complaints.iter().filter(|complaint| complaint.line == 5 && complaint.speedup > 1.0);
    assert_eq!(faults.count(), 0);
    assert!(complaints.iter().any(|complaint| (complaint.kind, complaint.line) == (StandIn, 5)));

    let sum = "#include <thrust/device_vector.h>\n#include <thrust/reduce.h>
        int main() { thrust::device_vector<int> x(4096, 1); return thrust::reduce(x.begin(), x.end()) != 4096; }";
    let verdicts = run(sum).report.verdicts;
    assert!(!verdicts.is_empty());
    assert!(verdicts.iter().all(|verdict| verdict.complaints.iter().map(|one| one.kind).eq([StandIn])));
}

#[test]
fn each_word_of_a_wide_load_is_worked_on() {
    let chain = |words: &str| {
        let body = format!(
            "float4 v = ((float4 *)x)[i];\nfor (int j = 0; j < 64; ++j) {{ {words} }}\n((float4 *)x)[i] = v;"
        );
        verdict_of("", &body).estimate.unwrap().warp_instructions
    };
    let all = ["x", "y", "z", "w"].map(|word| format!("v.{word} = v.{word} * v.{word} + 0.1f;"));
    assert!(chain(&all.concat()) > 3.0 * chain(&all[0]));
}

#[test]
fn fragments_and_chosen_structs_are_registers() {
    for sample in ["10_tensor_core", "15_softmax_norm"] {
        let report = run_file(&path(&format!("../../cuda/{sample}.cu")), &Options::default()).report;
        let mut complaints = report.verdicts.iter().flat_map(|verdict| &verdict.complaints);
        assert_eq!(complaints.find(|complaint| complaint.kind == LocalMemory), None);
    }
}

#[test]
fn a_short_insertion_sort_stays_in_registers() {
    let body = "int v[5]; for (int k = 0; k < 5; k++) { int next = x[i + k * 128], at = k;
        for (; at > 0 && v[at - 1] > next; at--) v[at] = v[at - 1];\nv[at] = next; }\nx[i + (1 << 19)] = v[2];";
    assert_eq!(verdict_of("", body).complaints.iter().find(|complaint| complaint.kind == LocalMemory), None);
}

#[test]
fn fields_that_did_not_change_are_not_stored() {
    let seconds = |body| verdict_of("struct S { int a, b, c; }; ", body).estimate.unwrap().seconds;
    assert_eq!(seconds("S s = ((S *)x)[i]; s.b += 1; ((S *)x)[i] = s;"), seconds("((S *)x)[i].b += 1;"));
}
