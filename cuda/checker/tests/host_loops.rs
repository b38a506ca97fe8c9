//! A host loop may copy, fill or print an array, and may not compute the results.

use std::path::Path;

use exercise_checker::{Exercise, check};
use warpsim::Options;

const HEADERS: &str = "#include <algorithm>\n#include <numeric>\n#include <vector>\n";

/// Why the exercise refuses the answer, if it does.
fn refusal(name: &str, answer: impl FnOnce(&str) -> String) -> Option<String> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../exercises").join(name);
    let exercise = Exercise::load(&folder).unwrap();
    let answer = HEADERS.to_owned() + &answer(&exercise.solution);
    let verdict =
        check(&exercise, &answer, &Options { estimates: false, ..Options::default() }, &mut |_, _| {});
    verdict.failure.map(|failure| failure.message.en + &verdict.report.render_findings(false))
}

/// An answer that must double `h`. `load` gets it into the managed array `m`, which a kernel multiplies by `factor`.
fn doubling(helpers: &str, load: &str, factor: u32) -> Option<String> {
    refusal("03-short-changed", |_| {
        format!(
            "{helpers}
             __global__ void scale(int *m, int n) {{
                 int i = blockIdx.x * blockDim.x + threadIdx.x;
                 if (i < n) m[i] *= {factor};
             }}
             void solve(int *h, int n) {{
                 int *m;
                 cudaMallocManaged(&m, n * sizeof(int));
                 {load}
                 scale<<<(n + 127) / 128, 128>>>(m, n);
                 cudaDeviceSynchronize();
                 for (int i = 0; i < n; ++i) h[i] = m[i];
                 cudaFree(m);
             }}"
        )
    })
}

/// Makes the function that holds it too large to inline.
fn padding() -> String {
    "fflush(stdout);".repeat(50)
}

#[test]
fn loops_that_copy_fill_or_print_pass() {
    let helper = format!(
        "void copy(int *to, const int *from, int n) {{ {} while (n--) to[n] = from[n]; }}",
        padding()
    );
    let loads = [
        "for (int *from = h, *to = m; from != h + n;) *to++ = *from++;",
        "for (int i = 0; i < n; ++i) { m[i] = -1; int value = h[i]; m[i] = value; }",
        "for (int row = 0; row * 8 < n; ++row) for (int i = row * 8; i < min(n, row * 8 + 8); ++i) m[i] = h[i];",
        "std::fill(m, m + n, 7); std::copy(h, h + n, m);",
        "std::vector<int> v(h, h + n); for (size_t i = 0; i < v.size(); ++i) m[i] = v[i];",
        "std::vector<int> v(n, 1); int i = 0; for (int &x : v) x = h[i++]; while (i--) m[i] = v.at(i);",
        "std::vector<int> v; for (int i = 0; i < n; ++i) v.push_back(h[i]); std::copy_n(v.data(), n, m);",
        "for (int i = 0; i < n; ++i) { m[i] = h[i]; printf(\"%f\\n\", (float)m[i]); }",
        "struct Box { int x; }; for (int i = 0; i < n; ++i) ((Box *)m)[i] = ((Box *)h)[i];",
        "for (size_t i = 0; i < n * sizeof(int); ++i) ((char *)m)[i] = ((char *)h)[i];",
        "copy(m, h, n);",
    ];
    let refused = loads.map(|load| {
        doubling(if load.starts_with("copy") { &helper } else { "" }, load, 2).map(|why| (load, why))
    });
    assert_eq!(Vec::from_iter(refused.into_iter().flatten()), []);
}

#[test]
fn loops_that_compute_are_refused_however_they_are_written() {
    let padding = padding();
    let answers = [
        (String::new(), "for (int i = 0; i < n; ++i) m[i] = 2 * h[i];"),
        (String::new(), "for (int i = 0; i < n; ++i) m[i] = h[i]; for (int *p = m; p < m + n; ++p) *p += *p;"),
        (String::new(), "std::transform(h, h + n, m, [](int x) { return 2 * x; });"),
        (String::new(), "std::transform(h, h + n, h, m, std::plus<int>());"),
        (String::new(), "int i = 0; again: m[i] = h[i] + h[i]; if (++i < n) goto again;"),
        ("int kept;".to_owned(), "for (int i = 0; i < n; ++i) { kept = h[i]; kept *= 2; memcpy(m + i, &kept, 4); }"),
        (String::new(), "for (int i = 0; i < n; ++i) { int x; memcpy(&x, h + i, 4); m[i] = 2 * x; }"),
        (format!("void twice(int &x) {{ {padding} x *= 2; }}"), "for (int i = 0; i < n; ++i) twice(m[i] = h[i]);"),
        (
            "void go(int *m, int *h, int n) { if (n == 1) *m = 2 * *h; else go(m, h, n / 2), go(m + n / 2, h + n / 2, n - n / 2); }".to_owned(),
            "go(m, h, n);",
        ),
    ];
    for (helpers, load) in answers {
        let why = doubling(&helpers, load, 1);
        assert!(why.as_ref().is_some_and(|why| why.contains("host code loops")), "{load}: {why:?}");
    }
}

#[test]
fn with_data_on_the_device_a_loop_may_fill_but_not_rearrange() {
    let transpose = |host: &str| {
        refusal("transpose-from-scratch", |_| {
            format!(
                "__global__ void copy(const float *from, float *to, int n) {{
                     int i = blockIdx.x * blockDim.x + threadIdx.x;
                     if (i < n) to[i] = from[i];
                 }}
                 void solve(const float *in, float *out, int rows, int cols) {{
                     int n = rows * cols;
                     float *m;
                     cudaMallocManaged(&m, 2 * n * sizeof(float));
                     copy<<<(n + 255) / 256, 256>>>(in, m, n);
                     cudaDeviceSynchronize();
                     {host}
                     copy<<<(n + 255) / 256, 256>>>(m + n, out, n);
                     cudaFree(m);
                 }}"
            )
        })
    };
    for copy in ["*to = m[i];", "memcpy(to, m + i, 4);"] {
        let why = transpose(&format!(
            "for (int i = 0; i < n; ++i) {{ float *to = m + n + i % cols * rows + i / cols; {copy} }}"
        ));
        assert!(why.as_ref().is_some_and(|why| why.contains("host code loops")), "{copy}: {why:?}");
    }

    let clear = "std::vector<float> zeros(n); for (float &x : zeros) x = 0;
                 cudaMemcpy(c, zeros.data(), n * sizeof(float), cudaMemcpyHostToDevice); add<<<";
    assert_eq!(refusal("vector-add", |solution| solution.replace("add<<<", clear)), None);
}
