//! The language: whole programs, and refused ones.

use std::fmt::Write as _;

use crate::cases::{Folder, codes, judge_all, path, prints_cleanly, run};

#[test]
fn programs_print_what_gcc_prints() {
    judge_all("language", prints_cleanly);
}

#[test]
fn each_mistake_is_named_at_its_line() {
    let cases = std::fs::read_to_string(path("tests/language/mistakes.txt")).unwrap();
    let mut faults = String::new();
    for case in cases.split("--- ").skip(1) {
        let (code, source) = case.split_once('\n').unwrap();
        let report = run(source).report;
        if codes(&report).first() != Some(&(code.trim(), source.lines().count() as u32)) {
            writeln!(faults, "want {code}, got {:?} for\n{source}", codes(&report)).unwrap();
        }
    }
    assert!(faults.is_empty(), "{faults}");
}

#[test]
fn an_error_in_a_macros_arguments_is_at_the_line_where_its_use_starts() {
    let report = run("#define CHECK(call) (void)(call)\nint main() { CHECK(cudaFree(\nmissing)); }").report;
    assert_eq!(codes(&report), [("undeclared", 2)]);
}

#[test]
fn a_syntax_error_from_a_macro_names_it() {
    let report = run("#define N 256;\nfloat table[N];").report;
    let shown = report.render_findings(false);
    assert!(shown.contains("`N` is a macro"), "{shown}");
}

#[test]
fn a_finding_names_the_vector_that_is_indexed() {
    let report = run("#include <vector>\nint main() { std::vector<int> counts(4); counts[4] = 1; }").report;
    let message = &report.findings[0].message;
    assert!(message.starts_with("`counts[4]` is written"), "{message}");
}

#[test]
fn idioms_that_look_like_mistakes_pass() {
    let source = r#"#include <cstdio>
        #define CHECK(condition) condition
        #define LOG(...)
        struct Node { Node *next; };
        __global__ void in_turn(float *out, int n) {
            extern __shared__ float values[];
            extern __shared__ int counts[];
            values[threadIdx.x] = 1;
            counts[n + threadIdx.x] = 2;
            *out = values[0];
            counts[threadIdx.x] = values[threadIdx.x];
            *out = counts[0];
        }
        int main(int count, char **, char **unused_environment) {
            int status, odd = 0;
            Node last{nullptr}, *node = &last;
            if (status = cudaFree(0)) return status;
            if ((status = count)) CHECK(status == 1);
            while (node = node->next) {}
            char from[] = "ab", to[3];
            for (int i = 0; to[i] = from[i]; i++) if (status = from[i]) continue;
            if (count < 0) LOG("never");
            odd += (0 < count) < 2 & count == 1;
            long double exact = 0.5L;
            return odd - 1 + (exact > 1);
        }"#;
    assert_eq!(codes(&run(source).report), []);
}

#[test]
fn pasted_line_numbers_are_named_once() {
    assert_eq!(
        codes(&run("  1\t#include <stdio.h>\n  2\tint main() {\n  3\t}").report),
        [("line_numbers", 1)]
    );
}

#[test]
fn the_command_names_an_include_that_nvcc_may_need() {
    let folder = Folder::with("");
    folder
        .write("bare.cu", "#include <cstdio>\nint main() { uint32_t n = 1; assert(n); printf(\"%u\", n); }");
    let ran = folder.warpsim("run bare.cu");
    let named = ["<cstdint>", "<cassert>", "<cstdio>"]
        .map(|header| ran.stderr.contains(&format!("add `#include {header}`")));
    assert_eq!((ran.code, &ran.stdout[..], named), (0, "1", [true, true, false]), "{ran:?}");
}

#[test]
fn a_long_chain_of_else_if_is_not_nesting() {
    let chain: String = (0..1250).map(|n| format!("if (n == {n}) return {}; else ", n % 7)).collect();
    let report =
        run(&format!("int pick(int n) {{ {chain} return -1; }} int main() {{ return pick(1249); }}")).report;
    assert_eq!((codes(&report), report.exit_code), (vec![], 1249 % 7));
}

#[test]
fn wmma_refuses_the_types_that_nvcc_refuses() {
    let fragment = |role, k, element| {
        let layout = if role == "accumulator" { "" } else { ", row_major" };
        format!("fragment<{role}, 16, 16, {k}, {element}{layout}>")
    };
    let [a, b] = ["matrix_a", "matrix_b"].map(|role| fragment(role, 16, "signed char"));
    for body in [
        fragment("accumulator", 16, "__nv_bfloat16") + " c;",
        fragment("matrix_a", 8, "half") + " a;",
        fragment("matrix_a", 16, "precision::tf32") + " a;",
        format!("{a} a; {b} b; {} c; mma_sync(c, a, b, c);", fragment("accumulator", 16, "float")),
    ] {
        let source =
            format!("#include <mma.h>\nusing namespace nvcuda::wmma;\n__global__ void k() {{ {body} }}");
        let report = run(&source).report;
        assert_eq!((report.status, report.findings[0].line), (warpsim::Status::CompileError, 3), "{body}");
    }
}

#[test]
fn a_large_table_and_many_instances_compile() {
    let numbers = "7,".repeat(265_000);
    let calls: String = (0..2000).map(|n| format!("sum += pick<{n}>();")).collect();
    let source = format!(
        "int table[] = {{{numbers}}};\ntemplate <int N> int pick() {{ return table[N]; }}
        int main() {{ int sum = 0; {calls} return sum / 2000; }}"
    );
    let report = run(&source).report;
    assert_eq!((codes(&report), report.exit_code), (vec![], 7));
}

#[test]
fn what_is_unsupported_or_misspelt_does_no_harm_unused() {
    let source = "typedef struct { cudaArray_t array; } Image; Image unused;
        int main() { struct Local {}; return typeid(Local) == typeid(int) || !typeid(int).name(); }";
    let report = run(source).report;
    assert_eq!((codes(&report), report.exit_code), (vec![], 0));
}

#[test]
fn an_exception_that_leaves_a_noexcept_function_ends_the_program() {
    let ran =
        run("void f() noexcept { throw 1; } int main() { try { f(); } catch (int) { puts(\"caught\"); } }");
    assert_eq!((ran.report.findings.len(), ran.stdout.len()), (1, 0));
}

#[test]
fn the_flag_for_cpp20_rewrites_equality_and_fills_aggregates_from_parentheses() {
    let folder = Folder::with("");
    folder.write(
        "later.cu",
        "struct P { int x, y; bool operator==(int n) const { return x == n; } };
        int main() { P p(1, 2); return (p != 1) + 2 * (1 == p) + 4 * p.y; }",
    );
    let codes = ["run later.cu -std=c++20", "run later.cu"].map(|line| folder.warpsim(line).code);
    assert_eq!(codes, [10, 65]);
}

#[test]
fn atomics_may_be_volatile_and_a_float_may_use_a_wide_register() {
    let source = r#"#include <atomic>
        #include <cuda/atomic>
        __device__ volatile cuda::atomic<int, cuda::thread_scope_device> count;
        __device__ float two = 2;
        __managed__ float result;
        __global__ void k() {
            count = 1;
            count.fetch_add(2);
            unsigned long long bits;
            asm("ld.global.f32 %0, [%1];" : "=l"(bits) : "l"(&two));
            asm("cvt.rni.f32.f32 %0, %1;" : "=f"(result) : "l"(bits));
            result *= count.load();
        }
        int main() {
            volatile std::atomic<int> host{1};
            host += 10;
            k<<<1, 1>>>();
            cudaDeviceSynchronize();
            return host.load() + result;
        }"#;
    let report = run(source).report;
    assert_eq!((codes(&report), report.exit_code), (vec![], 17));
}

#[test]
fn nvccs_atomic_built_ins_publish_data_only_with_release_and_acquire() {
    let publish = |release: &str, acquire: &str| {
        run(&format!(
            "__device__ int flag, data; __managed__ int total = 10;
            __global__ void k() {{
                if (blockIdx.x == 0) {{
                    data = 5;
                    __nv_atomic_store_n(&flag, 1, __NV_ATOMIC_{release}, __NV_THREAD_SCOPE_DEVICE);
                }} else {{
                    while (!__nv_atomic_load_n(&flag, __NV_ATOMIC_{acquire}, __NV_THREAD_SCOPE_DEVICE)) {{}}
                    __nv_atomic_fetch_sub(&total, data, __NV_ATOMIC_RELAXED, __NV_THREAD_SCOPE_DEVICE);
                    __nv_atomic_or(&total, 16, __NV_ATOMIC_ACQ_REL, __NV_THREAD_SCOPE_SYSTEM);
                }}
            }}
            int main() {{ k<<<2, 1>>>(); cudaDeviceSynchronize(); return total; }}"
        ))
        .report
    };
    let ordered = publish("RELEASE", "ACQUIRE");
    assert_eq!((codes(&ordered), ordered.exit_code), (vec![], 21));
    let relaxed = publish("RELAXED", "RELAXED").render_findings(false);
    assert!(relaxed.contains("[race]"), "{relaxed}");
}
