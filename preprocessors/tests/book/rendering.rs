//! What each directive puts in the page.

use crate::{Book, assert_has, repository};
use book_tools::Language::{Chinese, English};

fn english(page: &str) -> String {
    Book::new(page).page(English)
}

#[test]
fn directives_in_code_are_shown_and_not_run() {
    let page = english("`{{#value 1}}`\n\n::: tip\n````markdown\n{{#nope}}\n:::\n```\n````\n:::\n");
    assert_has(&page, &["`{{#value 1}}`", ">{{#nope}}&#10;<", ">:::&#10;<", "callout-tip"]);
}

#[test]
fn crlf_and_a_byte_order_mark_change_nothing() {
    let page = "+++\ngoals = [\"a\"]\n+++\n# T\n\n::: check\nQ\n---\nA\n:::\n\n{{#listing cuda/kernels.cu region=body}}\n";
    let windows = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let book = Book::new(&windows(page));
    book.file("cuda/kernels.cu", &windows(crate::KERNELS));
    assert_eq!(book.page(English), english(page));
}

#[test]
fn a_region_is_unindented_numbered_as_the_reader_sees_it_and_marked() {
    let page = english("{{#listing cuda/kernels.cu region=body mark=2 title=\"The `x` loop\"}}");
    assert_has(
        &page,
        &["counter-reset: line 6", "<mark class=\"code-line\">x[i] *= ", "The <code>x</code> loop"],
    );
    assert!(!page.contains("ANCHOR") && !page.contains("data-runnable") && !page.trim_end().contains('\n'));
}

#[test]
fn an_item_brings_its_comment_and_template_line() {
    let page = english("{{#listing cuda/kernels.cu item=twice}}");
    assert_has(&page, &["// Doubles a value.", "typename", "counter-reset: line 3"]);
    assert_eq!(page.matches("code-line").count(), 6);
}

#[test]
fn a_runnable_excerpt_carries_the_whole_program() {
    let page = english("{{#listing cuda/kernels.cu region=body run args=\"3 4\" define=N=2}}");
    assert_has(&page, &["data-runnable data-args=\"3 4\"", "int main()", "\\u003cb>%d\\u003c/b>"]);
}

#[test]
fn each_language_is_coloured() {
    #[rustfmt::skip]
    let cases: [(&str, &str, &[&str]); 6] = [
        ("cuda", "__global__ void f() { threadIdx.x; __syncthreads(); g<<<1, 2>>>(); }",
            &["qualifier\">__global__", "builtin\">threadIdx", "intrinsic\">__syncthreads", "launch\">&lt;&lt;&lt;"]),
        ("ptx", "mov.u32 %r1, %tid.x; // c", &["keyword\">mov.u32", "type\">%r1", "builtin\">%tid.x", "comment\">// c"]),
        ("sass", "@!P0 LDG.E.128 R4, [R2.64] ;", &["qualifier\">@!P0", "intrinsic\">LDG.E.128", "type\">R4"]),
        ("python", "@triton.jit\ndef f(): return '#' # c", &["qualifier\">@triton.jit", "keyword\">def", "string\">'#'", "comment\"># c"]),
        ("bash", "nvcc -arch=$A a.cu # c", &["function\">nvcc", "type\">-arch", "builtin\">$A", "comment\"># c"]),
        ("makefile", "all: a\n\t$(NVCC) $<", &["function\">all", "builtin\">$(NVCC)"]),
    ];
    for (language, code, spans) in cases {
        assert_has(&english(&format!("```{language}\n{code}\n```")), spans);
    }
}

#[test]
fn numbers_are_computed_and_written_plainly() {
    for (directive, written) in [
        ("value measured(sum, cub, rate)", "4,000"),
        ("ratio measured(sum, cub, rate) / measured(sum, slow, rate) digits=1", "8.0×"),
        ("value measured(sum, slow, ratio) percent", "12.5%"),
        ("value measured(sum, slow, size)", "4,096"),
        ("value nsight(sum, twice, dram_percent)", "91.3"),
        ("value evidence(sum, run.toolkit)", "13.0"),
        ("value 2 ^ 3 ^ 2 - -1 * (2 + 2) / 8", "513"),
        ("value 1 / 300", "0.00333"),
        ("value 0", "0"),
        ("value -1234.5 digits=1", "−1,234.5"),
        ("value -0.001 percent digits=0", "0%"),
        ("value 2.5 digits=0", "3"),
        ("value ceil(200 / 64) * 64 - 200", "56"),
        ("value occupancy(80, 256, 32, 8192, blocks)", "8"),
        ("value conflicts(33)", "1"),
        ("assert sectors(1, 1, 4) == 5", ""),
    ] {
        assert_eq!(english(&format!("{{{{#{directive}}}}}")), written, "{directive}");
    }
}

#[test]
fn measured_results_name_their_run() {
    let book = Book::new("");
    book.file("cuda/evidence/text/twice.sass", "S2R R0, SR_TID.X ;\nSTG.E [R2], R0 ;\nEXIT ;\n");
    for (directive, shown) in [
        ("{{#transcript sum lines=2}}", "<kbd>./sum</kbd><samp>…&#10;two&#10;…</samp>"),
        ("{{#timings sum}}", "7.5–9"),
        ("{{#ladder sum title=\"{{#ratio 16 / 2}} to go\"}}", "--length: 12.5%"),
        ("{{#timings sum against=slow}}", "Of slow</th>"),
        ("{{#ladder sum against=slow}}", "GB/s · 800%"),
        ("{{#ptxas sum twice}}", "Used 12 registers"),
        ("{{#nsight sum}}", "DRAM throughput, % of peak</th><td>91.3"),
        (
            "{{#excerpt twice.sass from=STG count=1}}",
            "<code><span class=\"code-line\"><span class=\"hl-intrinsic\">STG.E",
        ),
        ("::: chart bars\n* CUB = measured(sum, cub, rate)\n:::", "<div class=\"reference\"><dt>CUB"),
    ] {
        let page = book.both("page.md", directive).page(English);
        assert_has(&page, &[shown, "badge measured", "Test Card · driver 1.2 · CUDA 13.0 · 2000-01-02"]);
    }
}

#[test]
fn a_point_at_the_ridge_is_drawn_on_the_roofs_corner() {
    let page = english("::: chart roofline bandwidth=100 peak=1000\nRidge = 10 ; 1000\n:::");
    assert_has(&page, &["points=\"66,270 283,152 500,152 \"", "cx=\"283\" cy=\"152\"", "ridge 10"]);
}

#[test]
fn the_chinese_edition_has_its_own_labels_and_no_stray_spaces() {
    let book =
        Book::new("::: warning\n第一行，\n第二行\nwarp\n:::\n\n::: figure host alt=图\n:::\n\n{{#ratio 3}}");
    assert_has(
        &book.page(Chinese),
        &[">注意<", "第一行，第二行&#10;warp", "<text>主机</text>", "3\u{a0}倍", "cudaFree"],
    );
    assert_has(&book.page(English), &[">Warning<", "<text>Host</text>"]);
}

#[test]
fn the_header_and_syllabus_come_from_metadata() {
    let book = Book::new("{{#syllabus}}\n\n[b](lessons/02-b.md#same-1)");
    book.both(
        "SUMMARY.md",
        "[Page](page.md)\n\n# Stage one\n\n- [A](lessons/01-a.md)\n- [B](lessons/02-b.md)\n",
    );
    book.both("lessons/01-a.md", "+++\ngoals = [\"x\"]\n+++\n# A\n");
    let body = "word ".repeat(700);
    let head = "+++\nsummary = \"In brief\"\ngoals = [\"Use `x`\"]\nsamples = [\"kernels\"]\n+++";
    book.both(
        "lessons/02-b.md",
        &format!("{head}\n# {{{{#ratio 9 / 3}}}} faster\n\n## Same\n\n## Same\n\n{body}"),
    );
    assert_has(
        &book.page(English),
        &["Stage one", "href=\"lessons/02-b.html\"", "3× faster", "In brief", "4 min"],
    );
    let lesson = &book.expand(English).0[2];
    assert_has(
        lesson,
        &["Lesson 2 of 2", "4 min read", "<code>cuda/kernels.cu</code>", "<li>Use <code>x</code></li>"],
    );
}

#[test]
fn both_languages_have_every_interface_string() {
    let keys = |code: &str| -> Vec<String> {
        let text = std::fs::read_to_string(repository().join(format!("theme/strings/{code}.toml"))).unwrap();
        text.lines().map(|line| line.split(" = ").next().unwrap().to_owned()).collect()
    };
    assert_eq!(keys("en"), keys("zh"));
}
