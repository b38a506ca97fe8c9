//! Planted bugs and correct idioms. Each program's comments say which findings it must have, and where.

use std::collections::BTreeSet;
use std::path::Path;

use warpsim::{Captured, Headers, Options, run_captured};

fn folder() -> &'static Path {
    Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/checks"))
}

fn run(source: &str, options: Options) -> Captured {
    let options = Options { headers: Headers::Disk(vec![folder().to_owned()]), ..options };
    run_captured("case.cu", source.as_bytes(), &options, b"")
}

fn read(name: &str) -> String {
    std::fs::read_to_string(folder().join(name)).unwrap()
}

fn programs() -> Vec<String> {
    let names =
        std::fs::read_dir(folder()).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    names.filter(|name| name.ends_with(".cu")).collect()
}

fn marked(source: &str) -> BTreeSet<(u32, String)> {
    let comments =
        (1..).zip(source.lines()).filter_map(|(line, text)| Some((line, text.split_once("// ")?.1)));
    let marks = comments.filter(|(_, text)| text.starts_with("error: ") || text.starts_with("warning: "));
    marks.map(|(line, text)| (line, text.to_owned())).collect()
}

fn found(run: &Captured) -> BTreeSet<(u32, String)> {
    let findings = run.report.findings.iter();
    findings
        .map(|finding| (finding.line, format!("{}: {}", finding.severity.name(), finding.kind.name())))
        .collect()
}

#[test]
fn findings_are_exactly_those_marked() {
    for name in programs() {
        let source = read(&name);
        let run = run(&source, Options::default());
        assert_eq!(found(&run), marked(&source), "{name}\n{}", run.report.render_findings(false));
    }
}

#[test]
fn correct_idioms_pass_under_any_schedule_and_without_checks() {
    for name in programs().into_iter().filter(|name| name.starts_with("correct_")) {
        for (seed, checks) in [(0, false), (1, true), (2, true), (3, true), (4, false)] {
            let report = run(&read(&name), Options { seed, checks, ..Options::default() }).report;
            assert!(report.findings.is_empty(), "{name}, seed {seed}\n{}", report.render_findings(false));
        }
    }
}

#[test]
fn races_are_found_under_any_schedule() {
    for name in ["races_in_a_block.cu", "races_across_blocks.cu"] {
        let source = read(name);
        for seed in 1..4 {
            let report = run(&source, Options { seed, ..Options::default() }).report;
            let ends = |finding: &warpsim::Finding| {
                finding.related.iter().map(|other| other.line).chain([finding.line]).collect::<Vec<_>>()
            };
            let lines: BTreeSet<u32> = report.findings.iter().flat_map(ends).collect();
            for (line, _) in marked(&source) {
                assert!(lines.contains(&line), "{name}:{line}, seed {seed}");
            }
        }
    }
}

#[test]
fn a_seed_changes_the_order_of_blocks_and_warps() {
    let source = r#"
        __global__ void say() { if (threadIdx.x % 32 == 0) printf("%d.%d\n", blockIdx.x, threadIdx.x / 32); }
        int main() { say<<<6, 128>>>(); cudaDeviceSynchronize(); }"#;
    let [plain, first, again, second] =
        [0, 1, 1, 2].map(|seed| run(source, Options { seed, ..Options::default() }).stdout);
    let set = |text: &str| text.lines().map(str::to_owned).collect::<BTreeSet<_>>();
    assert!(plain.starts_with("0.0\n0.1\n0.2\n0.3\n1.0\n"));
    assert!(first == again && first != second && first != plain);
    assert!(set(&first) == set(&plain) && set(&second) == set(&plain));
}

#[test]
fn more_jobs_change_nothing_even_in_a_racy_program() {
    for checks in [true, false] {
        let [one, four] = [1, 4]
            .map(|jobs| run(&read("large_launches.cu"), Options { jobs, checks, ..Options::default() }));
        assert_eq!(one.stdout, four.stdout);
        assert_eq!(serde_json::to_string(&one.report).unwrap(), serde_json::to_string(&four.report).unwrap());
    }
}

#[test]
fn more_jobs_change_nothing_after_a_failed_assertion() {
    let source = r#"__global__ void k(int *done) { int i = blockIdx.x * 256 + threadIdx.x; done[i] = 1; assert(i != 40000); }
        int main() {
            int n = 131072, *done, sum = 0;
            cudaMallocManaged(&done, n * 4); cudaMemset(done, 0, n * 4);
            k<<<512, 256>>>(done); cudaDeviceSynchronize();
            for (int i = 0; i < n; i++) sum += done[i];
            printf("%d", sum);
        }"#;
    assert_eq!([1, 2].map(|jobs| run(source, Options { jobs, ..Options::default() }).stdout), ["40032"; 2]);
}

#[test]
fn endless_programs_meet_a_limit_at_their_line() {
    let kernel = |body: &str| {
        format!(
            "__global__ void k(int n) {{ int i = 0;\n{body}\n}} int main() {{ k<<<1, 64>>>(5); cudaDeviceSynchronize(); }}"
        )
    };
    let host =
        |body: &str| format!("int main(int n, char **) {{ int i = 0, sum = 0;\n{body}\nreturn sum; }}");
    let recursive = "\n__host__ __device__ int down(int n) { return down(n + 1) + 1; }\n";
    for source in [
        kernel("while (i < n) {}"),
        kernel("for (unsigned u = n; u >= 0; u--) i++;"),
        kernel("for (int s = 0; s < n; s *= 2) i++;"),
        kernel("for (unsigned s = n; s + 1 > 0; s /= 2) __syncthreads();"),
        "__global__ void k() {}\nint main() { k<<<dim3(2000000000, 60000), 1024>>>(); }".to_owned(),
        host("for (unsigned char c = 0; c < 300; c++) for (int k = 0; k < 9; k++) sum += k;"),
        host("while (i < n) sum += 2;"),
        host("for (;;) sum++;"),
        format!("{recursive}int main() {{ return down(0); }}"),
        format!("{recursive}__global__ void k() {{ down(0); }} int main() {{ k<<<1, 32>>>(); }}"),
    ] {
        let report = run(&source, Options::default()).report;
        let ends: Vec<_> =
            report.findings.iter().map(|finding| (finding.kind.name(), finding.line)).collect();
        assert_eq!(ends, [("limit", 2)], "{source}");
    }
}

#[test]
fn a_wait_that_counts_its_tries_is_still_a_deadlock() {
    let source = "#include \"support.h\"
        __global__ void k(volatile int *flag, int *out) {
            int tries = 0;
            while (*flag == 0) tries++;
            *out = tries;
        }
        int main() { k<<<1, 1>>>(zeros<int>(1), zeros<int>(1)); recover(); }";
    assert_eq!(found(&run(source, Options::default())), [(4, "error: sync".to_owned())].into());
}

#[test]
fn a_kernel_that_waits_for_the_host_is_unsupported_and_no_bug() {
    let source = "
        __global__ void k(volatile int *go) { while (*go == 0) {} }
        int main() {
            int *go;
            cudaMallocHost(&go, sizeof(int));
            *go = 0;
            k<<<1, 1>>>(go);
            *(volatile int *)go = 1;
            cudaDeviceSynchronize();
        }";
    let waited = run(source, Options::default());
    assert_eq!(found(&waited), [(2, "error: unsupported".to_owned())].into());
    assert_eq!(waited.report.status, warpsim::Status::Unsupported);
    let forgotten = run(&source.replace("*(volatile int *)go = 1;", ""), Options::default());
    assert_eq!(found(&forgotten), [(2, "error: sync".to_owned())].into());
}

#[test]
fn a_pack_that_keeps_doubling_meets_a_limit() {
    let source =
        "template <int... I> struct S { using next = typename S<I..., (I + sizeof...(I))...>::next; };
        S<0>::next value;
        int main() {}";
    assert_eq!(run(source, Options::default()).report.status, warpsim::Status::Limit);
}

#[test]
fn a_choice_between_values_at_hand_is_no_branch() {
    let branches = |statement: &str| {
        let source = format!(
            "#include \"support.h\"
            __global__ void k(float *data) {{
                int t = threadIdx.x;
                float x = data[t], y = 2 * x;
                {statement}
                data[t] = x + y;
            }}
            int main() {{ k<<<1, 32>>>(ramp<float>(32, 0, 1)); finish(); }}"
        );
        let counters = run(&source, Options::default()).report.launches[0].counters;
        [counters.branches, counters.divergent_branches]
    };
    assert_eq!(branches("x *= t % 2 ? 0.9f : 1.1f;"), [0, 0]);
    assert_eq!(branches("if (x > 4 && x < 9) { x = y; y = 1; }"), [0, 0]);
    assert_eq!(branches("x = t < 8 ? x : t < 16 ? y : 0;"), [0, 0]);
    assert_eq!(branches("x = t % 2 ? x * x : y;"), [1, 1]);
    assert_eq!(branches("if (t % 2) return;"), [1, 1]);
}

#[test]
fn counters_see_divergence_atomics_barriers_and_flops() {
    let source = r#"
        __global__ void k(float *data, int *bins) {
            float x = data[threadIdx.x];
            if (threadIdx.x < 40) x = x * 2 + 1;
            __syncthreads();
            atomicAdd(&bins[threadIdx.x % 4], 1);
            data[threadIdx.x] = x + __shfl_xor_sync(FULL, x, 1);
        }
        int main() { k<<<1, 64>>>(zeros<float>(64), zeros<int>(4)); finish(); }"#;
    let report = run(&format!("#include \"support.h\"{source}"), Options::default()).report;
    let c = &report.launches[0].counters;
    assert_eq!([c.branches, c.divergent_branches, c.barriers, c.warp_operations], [2, 1, 2, 2]);
    assert_eq!([c.global_atomic_requests, c.global_atomics, c.global_atomic_conflicts], [2, 64, 56]);
    assert_eq!([c.hottest_atomic_address, c.flops, c.global_load_bytes], [16, 2 * 40 + 64, 256]);
    assert_eq!([c.working_threads, c.lane_accesses, c.busiest_warp_requests], [64, 3 * 64, 3]);
}

/// The expected counts follow the SASS that nvcc 13.0 makes of these statements for sm_90.
#[test]
fn a_trace_follows_one_warp() {
    let source = "__global__ void k() {
        __shared__ int s[64];
        int t = threadIdx.x, odd;
        if (t % 2)
            odd = -t;
        s[t] = t + 100;
    } int main() { k<<<2, 64>>>(); }";
    let trace = Some(warpsim::TraceRequest { block: 1, warp: 1, max_steps: 100 });
    let trace = run(source, Options { trace, ..Options::default() }).report.trace.unwrap();
    let at = |line| trace.steps.iter().find(|step| step.line == line).unwrap();
    let (index, values) = &at(5).variables[0];
    assert_eq!((at(5).active, at(6).active), (0xaaaa_aaaa, u32::MAX));
    assert_eq!(trace.variables[*index as usize].name, "odd");
    assert_eq!(values[..2], [None, Some("-33".to_owned())]);
    assert_eq!(at(6).shared[0], (0, 32, Some("132".to_owned())));
}

#[test]
fn a_volatile_warp_reduction_is_one_finding() {
    let source =
        std::fs::read_to_string(crate::cases::path("tests/conformance/bugs/unrolled_sum.cu")).unwrap();
    assert_eq!(found(&run(&source, Options::default())), [(6, "error: race".to_owned())].into());
}

#[test]
fn printing_a_number_as_a_string_is_explained_with_checks_off() {
    let source = "#include <cstdio>\nint main() { printf(\"%s\", 10); }";
    let unchecked = run(source, Options { checks: false, ..Options::default() });
    assert_eq!(found(&unchecked), [(2, "error: out-of-bounds".to_owned())].into());
}
