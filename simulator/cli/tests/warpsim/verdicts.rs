//! The verdict. On each ladder in cuda/, the complaint that a step removes disappears at that step.

use warpsim::ComplaintKind::{self, *};
use warpsim::{Complaint, Options, Report};

use crate::cases::{Folder, path, run, run_file};

/// Leaves out the remark that a test's small launch cannot fill a card.
fn kinds(complaints: &[Complaint]) -> Vec<ComplaintKind> {
    let serious = complaints.iter().filter(|found| found.kind != LittleParallelism || found.share > 0.0);
    let mut kinds: Vec<_> = serious.map(|complaint| complaint.kind).collect();
    kinds.dedup();
    kinds
}

fn ladder(sample: &str, rungs: &[(&str, &[ComplaintKind])]) -> Report {
    let report = run_file(&path(&format!("../../cuda/{sample}.cu")), &Options::default()).report;
    assert_eq!((report.exit_code, report.findings.len()), (0, 0), "{}", report.render_findings(false));
    let verdict = |kernel: &str| report.verdicts.iter().find(|verdict| verdict.kernel == kernel).unwrap();
    let got: Vec<_> = rungs.iter().map(|(kernel, _)| (*kernel, kinds(&verdict(kernel).complaints))).collect();
    assert_eq!(got, rungs.iter().map(|(kernel, kinds)| (*kernel, kinds.to_vec())).collect::<Vec<_>>());
    report
}

#[test]
fn vector_add_has_only_bandwidth_left() {
    let rungs = ["add_plain", "add_grid_stride", "add_wide"].map(|kernel| (kernel, &[Bandwidth][..]));
    ladder("02_vector_add", &rungs);
}

#[test]
fn matmul_is_coalesced_then_tiled_then_blocked() {
    let naive: [(_, &[_]); 2] =
        [("matmul_uncoalesced", &[Uncoalesced, LowReuse]), ("matmul_coalesced", &[LowReuse])];
    ladder("04_matmul_naive", &naive);
    ladder(
        "05_matmul_tiled",
        &[
            ("matmul_tiled", &[SharedTraffic]),
            ("matmul_register_blocked", &[BankConflicts, Uncoalesced]),
            ("matmul_vectorised", &[BankConflicts, Uncoalesced]),
            ("matmul_warp_tiled", &[Compute]),
            ("matmul_double_buffered", &[Compute]),
        ],
    );
}

#[test]
fn reduction_loses_divergence_then_conflicts_then_barriers() {
    ladder(
        "06_reduction",
        &[
            ("reduce_interleaved", &[Divergence, Barriers]),
            ("reduce_strided", &[BankConflicts, Barriers]),
            ("reduce_sequential", &[Barriers]),
            ("reduce_first_add", &[Barriers]),
            ("reduce_last_warp", &[Bandwidth]),
            ("reduce_unrolled", &[Bandwidth]),
            ("reduce_shuffle", &[Bandwidth]),
        ],
    );
}

#[test]
fn transpose_is_coalesced_then_freed_of_conflicts() {
    ladder(
        "07_transpose",
        &[
            ("transpose_naive", &[Uncoalesced]),
            ("transpose_tiled", &[BankConflicts]),
            ("transpose_padded", &[Bandwidth]),
            ("transpose_swizzled", &[Bandwidth]),
            ("transpose_tuned", &[Bandwidth]),
        ],
    );
}

#[test]
fn atomics_are_combined_before_they_are_sent() {
    let report = ladder(
        "09_warp_shuffle",
        &[
            ("sum_atomic", &[ContendedAtomics]),
            ("sum_shuffle", &[Bandwidth]),
            ("filter_atomic", &[ContendedAtomics]),
            ("filter_aggregated", &[Bandwidth]),
            ("histogram_global", &[ContendedAtomics]),
            ("histogram_shared", &[Bandwidth]),
            ("histogram_tuned", &[Bandwidth]),
        ],
    );
    // The last launches are on skewed data, where one shared copy of the bins is not enough.
    let on_skewed_data = |kernel| report.launches.iter().rfind(|launch| launch.kernel == kernel).unwrap();
    assert_eq!(
        ["histogram_shared", "histogram_tuned"].map(|kernel| kinds(&on_skewed_data(kernel).complaints)),
        [[ContendedAtomics], [Bandwidth]]
    );
}

#[test]
fn tensor_cores_need_reuse_too() {
    let rungs: [(_, &[_]); 3] =
        [("wmma_naive", &[LowReuse]), ("wmma_tiled", &[Compute]), ("wmma_pipelined", &[Compute])];
    ladder("10_tensor_core", &rungs);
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
        ("1, 256", LittleParallelism),
        ("1, 1", LittleParallelism),
        ("n, 1", LittleParallelism),
        ("n / 128, 33", LittleParallelism),
        ("n / 128, 128", Bandwidth),
    ] {
        let report = run(&copying("i", launch)).report;
        assert_eq!(
            report.verdicts[0].complaints.iter().map(|found| found.kind).collect::<Vec<_>>(),
            [wanted],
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
fn a_loop_that_few_lanes_run_is_divergence_at_the_loop() {
    for body in [
        "if (i == 0)\nfor (int j = 0; j < n; j++) out[j] = in[j];",
        "sum = in[i];\nfor (int j = 0; j < 200 * !(i % 32); j++) sum = sum * sum + 1;\nout[i] = sum;",
    ] {
        let complaint = first_complaint(body);
        assert_eq!((complaint.kind, complaint.line, complaint.ideal), (Divergence, 4, 32.0), "{body}");
        assert!(complaint.actual < 2.0, "{complaint:?}");
    }
    assert_eq!(first_complaint("if (i < n - 20) out[i] = in[i];").kind, Bandwidth);
}

#[test]
fn reuse_is_measured_against_the_input_alone() {
    let window = |width: u32| {
        first_complaint(&format!("for (int j = 0; j < {width}; j++) sum += in[(i + j) % n]; out[i] = sum;"))
    };
    assert_eq!((window(7).kind, window(7).actual), (LowReuse, 7.0));
    assert_eq!(window(3).kind, Bandwidth);
    assert_eq!(first_complaint("for (int j = 0; j < 3; j++) out[i] += in[i];").kind, Bandwidth);
    assert_eq!(first_complaint("out[i] = in[i] * in[i] * in[i] + in[i] * in[i];").kind, Bandwidth);
}

#[test]
fn the_profile_names_the_line_the_count_its_ideal_and_the_lesson() {
    let folder = Folder::with(&copying("8 * i", "n / 128, 128"));
    let both = ["en", "zh"].map(|language| folder.warpsim(&format!("profile a.cu --lang {language}")).stdout);
    let complaint = "1. Uncoalesced access, line 3: the loads take 32 sectors a request; 4 would do";
    assert!(
        both[0].contains(complaint) && both[0].contains("Lesson 6: lessons/06-coalescing.html"),
        "{}",
        both[0]
    );
    assert!(
        both[0].contains("global loads: requests 1024, sectors 32768 (32 a request; ideal 4)"),
        "{}",
        both[0]
    );
    assert!(
        both[1].contains("1. 访问未合并，第 3 行：每次读取请求用了 32 个 sector；4 个就够"),
        "{}",
        both[1]
    );
}
