//! The wording of every kind of finding, and the rules for those that the runtime makes.

use std::collections::HashSet;

use warpsim::{Kind, Language, Options, Severity, Status};

use crate::cases::{codes, run, sources, stem};

#[test]
fn every_kind_has_a_snapshot_in_both_languages() {
    let mut seen = HashSet::new();
    for file in sources("findings") {
        let (name, source) = (stem(&file), std::fs::read(&file).unwrap());
        let both = [Language::English, Language::Chinese].map(|language| {
            let options = Options { language, ..Options::default() };
            let report = warpsim::run_captured(&format!("{name}.cu"), &source, &options, b"").report;
            assert!(name.starts_with(report.findings[0].kind.name()), "{name}: {:?}", report.findings);
            seen.insert(report.findings[0].kind);
            report.render_findings(false)
        });
        let mut settings = insta::Settings::clone_current();
        settings.set_snapshot_path("../findings");
        settings.set_prepend_module_to_snapshot(false);
        settings.set_omit_expression(true);
        settings.bind(|| insta::assert_snapshot!(name, both.concat()));
    }
    assert_eq!(seen, Kind::ALL.iter().copied().collect());
}

/// Whether `body`, on line 2 after a kernel `k` and a pointer `p`, leaves an error unread.
fn leaves_unread(body: &str) -> bool {
    let report = run(&format!("__global__ void k() {{}}\nint main() {{ void *p; {body} }}")).report;
    assert_eq!(report.status, Status::Finished, "{body}");
    codes(&report) == [("error_never_read", 2)]
}

#[test]
fn an_error_is_unread_unless_its_value_is_used() {
    for (body, unread) in [
        ("cudaMalloc(&p, 1UL << 50);", true),
        ("cudaError_t e = cudaMalloc(&p, 1UL << 50);", true),
        ("cudaError_t e = cudaSetDevice(7); e = cudaSetDevice(0); if (e) return 1;", true),
        ("k<<<1, 2000>>>(); if (cudaDeviceSynchronize()) return 1;", true),
        ("k<<<1, 2000>>>(); cudaGetLastError(); if (cudaGetLastError()) return 1;", true),
        ("int x; cudaMemcpyToSymbol(x, &p, 4);", true),
        ("cudaDeviceProp card; cudaGetDeviceProperties(&card, 1);", true),
        ("cudaMemAdvise(&p, 8, cudaMemAdviseSetReadMostly, cudaMemLocation{});", true),
        ("if (cudaMalloc(&p, 1UL << 50) != cudaSuccess) return 1;", false),
        ("cudaError_t e = cudaSetDevice(7); for (int i = 0; i < 2; i++) if (i) return e;", false),
        ("k<<<1, 2000>>>(); puts(cudaGetErrorString(cudaPeekAtLastError()));", false),
        ("k<<<0, 1>>>(); k<<<1, 1>>>(); return cudaGetLastError();", false),
    ] {
        assert_eq!(leaves_unread(body), unread, "{body}");
    }
}

#[test]
fn an_error_that_is_returned_is_read_only_if_the_caller_reads_it() {
    for (body, unread) in [
        ("choose(3);", true),
        ("inlined();", true),
        ("if (choose(3)) puts(\"no\");", false),
        ("return choose(3);", false),
        ("cudaError_t (*call)() = inlined; if (call()) puts(\"no\");", false),
        ("Derived object; Base *base = &object; if (base->call()) puts(\"no\");", false),
    ] {
        let report = run(&format!(
            "cudaError_t inlined() {{ return cudaSetDevice(7); }}
            cudaError_t choose(int depth) {{ return depth ? choose(depth - 1) : inlined(); }}
            struct Base {{ virtual cudaError_t call() = 0; }};
            struct Derived : Base {{ cudaError_t call() {{ return inlined(); }} }};
            int main() {{ {body} }}"
        ))
        .report;
        assert_eq!(codes(&report), Vec::from_iter(unread.then_some(("error_never_read", 1))), "{body}");
    }
}

#[test]
fn an_error_that_is_read_is_explained_in_a_note() {
    let report =
        run("__global__ void k() {}\nint main() { k<<<1, 1025>>>(); return cudaGetLastError(); }").report;
    assert_eq!((report.exit_code, report.findings.len()), (1, 0));
    assert!(report.notes[0].contains("1025 threads, and the most is 1024"), "{:?}", report.notes);
}

#[test]
fn a_fault_becomes_sticky_when_the_host_waits() {
    let run = run(r#"__global__ void k(int *p) { *p = 1; }
        int main() {
            int *p;
            k<<<1, 1>>>(nullptr);
            printf("%d", cudaGetLastError());
            printf(" %d", cudaDeviceSynchronize());
            printf(" %d", cudaGetLastError());
            printf(" %d", cudaMalloc(&p, 4));
            printf(" %d", cudaSetDevice(0));
        }"#);
    assert_eq!(run.stdout, "0 700 700 700 0");
    assert_eq!((run.report.status, codes(&run.report)), (Status::Fault, vec![("wild_pointer", 1)]));
}

#[test]
fn a_device_assertion_prints_each_thread_and_fails_the_launch() {
    let run = run("__global__ void k() { assert(threadIdx.x == 1); }
        int main() { k<<<1, 3>>>(); return cudaDeviceSynchronize() == cudaErrorAssert; }");
    assert_eq!((run.report.exit_code, codes(&run.report)), (1, vec![("device_assertion_failed", 1)]));
    assert_eq!(run.stderr.lines().count(), 2);
    assert!(run.stderr.ends_with("thread: [2,0,0] Assertion `threadIdx.x == 1` failed.\n"), "{}", run.stderr);
}

/// Each row was tried on a card.
#[test]
fn device_output_appears_only_at_a_flush_point() {
    for (call, flushes) in [
        ("cudaFree(d)", true),
        ("cudaMemcpy(d, &h, 4, cudaMemcpyHostToDevice)", true),
        ("cudaEventRecord(e); cudaEventSynchronize(e)", true),
        ("cudaFree(0)", false),
        ("cudaMemset(d, 0, 4)", false),
        ("cudaMemcpy(d, d + 1, 4, cudaMemcpyDeviceToDevice)", false),
        ("cudaMemcpyAsync(&h, d, 4, cudaMemcpyDeviceToHost)", false),
        ("while (cudaStreamQuery(0)) {}", false),
    ] {
        let run = run(&format!(
            r#"__global__ void k() {{ printf("device "); }}
            int main() {{ int *d, h = 0; cudaEvent_t e; cudaEventCreate(&e); cudaMalloc(&d, 8);
                k<<<1, 1>>>(); printf("before "); {call}; printf("after"); }}"#
        ));
        assert_eq!(run.stdout, if flushes { "before device after" } else { "before after" }, "{call}");
        assert_eq!(codes(&run.report) == [("lost_output", 3)], !flushes, "{call}");
    }
}

#[test]
fn a_format_that_only_happens_to_work_is_a_warning() {
    for (call, on_host, on_device) in [
        (r#""%d", sizeof(int)"#, Some(Severity::Warning), Some(Severity::Error)),
        (r#""%d", 1, 2"#, Some(Severity::Warning), Some(Severity::Warning)),
        (r#""%.*f", 2, 1.5"#, None, Some(Severity::Error)),
        (r#""%zu", sizeof(int)"#, None, Some(Severity::Error)),
        (r#""%td %jd", 1L, 2L"#, None, Some(Severity::Error)),
        (r#""%'d", 1000"#, None, Some(Severity::Error)),
        (r#""%f", 1"#, Some(Severity::Error), Some(Severity::Error)),
        (r#""%d %d", 1"#, Some(Severity::Error), Some(Severity::Error)),
        (r#""100%\n""#, Some(Severity::Warning), Some(Severity::Warning)),
        (r#""100%""#, Some(Severity::Warning), Some(Severity::Warning)),
        (r#""%s", 5"#, Some(Severity::Error), Some(Severity::Error)),
        (r#""%c %hd %u %lf %lu %s 5%%", 'a', (short)1, -1, 1.0f, sizeof 1, "s""#, None, None),
    ] {
        let host = format!("int main() {{ printf({call}); }}");
        let device = format!(
            "__global__ void k() {{ printf({call}); }} int main() {{ k<<<1, 40>>>(); cudaDeviceReset(); }}"
        );
        for (source, wanted) in [(host, on_host), (device, on_device)] {
            let found: Vec<_> =
                run(&source).report.findings.iter().map(|found| (found.kind, found.severity)).collect();
            assert_eq!(found, Vec::from_iter(wanted.map(|severity| (Kind::Printf, severity))), "{source}");
        }
    }
}

#[test]
fn a_copy_may_not_misname_either_end() {
    for (copy, wrong) in [
        ("h, d, 4, cudaMemcpyHostToDevice", true),
        ("d, h, 4, cudaMemcpyDeviceToHost", true),
        ("d, h, 4, cudaMemcpyDeviceToDevice", true),
        ("pinned, d, 4, cudaMemcpyHostToDevice", true),
        ("d, d + 1, 4, cudaMemcpyHostToDevice", true),
        ("d, pinned, 4, cudaMemcpyDeviceToDevice", false),
        ("managed, h, 4, cudaMemcpyHostToDevice", false),
        ("h, managed, 4, cudaMemcpyHostToHost", false),
        ("h, d, 4, cudaMemcpyDefault", false),
    ] {
        let report = run(&format!(
            "int main() {{ int h[1], *d, *pinned, *managed;
                cudaMalloc(&d, 8); cudaMallocHost(&pinned, 4); cudaMallocManaged(&managed, 4); cudaMemcpy({copy}); }}"
        ))
        .report;
        assert_eq!(codes(&report), Vec::from_iter(wrong.then_some(("wrong_copy_direction", 2))), "{copy}");
    }
}

#[test]
fn a_device_variable_has_no_address_on_the_host() {
    for (call, wrong) in [
        ("cudaMemcpy(table, h, 4, cudaMemcpyHostToDevice)", true),
        ("cudaMemset(&table[1], 0, 4)", true),
        ("k<<<1, 1>>>(table)", true),
        ("k<<<1, 1>>>(managed)", false),
        ("cudaMemcpyToSymbol(table, h, 4)", false),
        ("cudaGetSymbolAddress((void **)&p, table); k<<<1, 1>>>(p)", false),
        ("cudaMemcpyFromSymbol(&p, first, 8); k<<<1, 1>>>(p)", false),
    ] {
        let report = run(&format!(
            "__device__ int table[2], *first = table; __managed__ int managed[2];
            __global__ void k(int *p) {{ *p = 1; }}
            int main() {{ int h[1] = {{}}, *p; {call}; }}"
        ))
        .report;
        assert_eq!(codes(&report), Vec::from_iter(wrong.then_some(("symbol_address_on_host", 3))), "{call}");
    }
}

#[test]
fn scanf_needs_addresses() {
    assert_eq!(
        codes(&run(r#"int main() { int n = 0; sscanf("5", "%d", n); }"#).report),
        [("scanf_needs_address", 1)]
    );
}

#[test]
fn a_launch_from_a_kernel_has_the_limits_of_one_from_the_host() {
    for (shape, fails) in [("1, 64", false), ("0, 1", true), ("1, 65", true), ("1, 1, 1 << 20", true)] {
        let report = run(&format!(
            "__global__ void __launch_bounds__(64) child() {{}} // -rdc=true
            __global__ void parent() {{ child<<<{shape}>>>(); }}
            int main() {{ parent<<<1, 1>>>(); }}"
        ))
        .report;
        assert_eq!(codes(&report), Vec::from_iter(fails.then_some(("child_launch_failed", 2))), "{shape}");
    }
}

#[test]
fn a_finding_counts_whole_structs_and_not_their_fields() {
    let report = run("struct Point { float x, y, z; };
        __global__ void lift(Point *p) { p[threadIdx.x].y = 1; }
        int main() { Point *p; cudaMalloc(&p, 4 * sizeof *p); lift<<<1, 5>>>(p); cudaDeviceSynchronize(); }")
    .report;
    let message = &report.findings[0].message;
    assert!(message.starts_with("`p[4]` is written, but `p` has 4 elements"), "{message}");
}

#[test]
fn a_kernel_cannot_print_a_string_that_is_on_the_host() {
    for (text, wrong) in [("host", true), ("managed", false)] {
        let report = run(&format!(
            r#"__global__ void k(const char *text) {{ printf("%s", text); }} __managed__ char managed[] = "a";
            int main() {{ char host[] = "a"; k<<<1, 1>>>({text}); cudaDeviceSynchronize(); }}"#
        ))
        .report;
        assert_eq!(codes(&report), Vec::from_iter(wrong.then_some(("printf_unreachable_string", 1))));
    }
}

#[test]
fn memory_with_no_name_is_described_by_its_elements() {
    let report = run("#include <vector>\nint main() { std::vector<int> v(10); return v.data()[10]; }").report;
    let message = &report.findings[0].message;
    assert!(
        message.starts_with("element 10 of an allocation is read, but the allocation has 10 elements"),
        "{message}"
    );
}

#[test]
fn a_copy_fails_past_device_memory_but_ends_the_run_past_host_memory() {
    for (sizes, status, wanted) in [
        ([4, 8], Status::Fault, &["out_of_bounds"][..]),
        ([8, 4], Status::Finished, &["out_of_bounds", "error_never_read"]),
    ] {
        let [host, device] = sizes;
        let report = run(&format!(
            "int main() {{ void *d, *h = malloc({host}); cudaMalloc(&d, {device}); cudaMemcpy(h, d, 8, cudaMemcpyDeviceToHost); }}"
        ))
        .report;
        assert_eq!((report.status, codes(&report)), (status, wanted.iter().map(|code| (*code, 1)).collect()));
    }
}

#[test]
fn freeing_registered_memory_is_only_a_warning() {
    let report =
        run("int main() { int *p = new int[4]; cudaHostRegister(p + 1, 4, 0);\ndelete[] p; }").report;
    assert_eq!((report.has_errors(), codes(&report)), (false, vec![("freed_while_registered", 2)]));
}

#[test]
fn the_wording_fits_the_mistake() {
    for (kernel, words) in [
        ("if (threadIdx.x < 3) p[threadIdx.x] = 1;", "byte 12 of `d` is used"),
        (
            "__shared__ int t[3][5]; t[threadIdx.x][2] = 1;",
            "`t[3][2]` is written, but `t` has 3 × 5 elements",
        ),
        ("__shared__ int t[3][5]; t[1][2] = threadIdx.x;", "`t[1][2]` (of 3 × 5 elements) in shared memory"),
        ("int t[3][5]; t[threadIdx.x][4] = 1; *p = t[0][4];", "`t[3][4]` is written"),
        ("p[threadIdx.x - 1] = 1;", "went below zero"),
        ("int own = 0; atomicAdd(&own, 1);", "atomics work only on global and shared memory"),
    ] {
        let report = run(&format!(
            r#"__global__ void k(int *p) {{ {kernel} }}
            int main() {{ int *d, h[4]; cudaMalloc(&d, 16); k<<<1, 4>>>(d);
                if (!cudaMemcpy(h, d, 16, cudaMemcpyDeviceToHost)) printf("%d", h[3]); }}"#
        ))
        .report;
        let shown = report.render_findings(false);
        assert!(shown.contains(words), "{shown}");
    }
}
