//! Each mistake is refused at its line and column, in words that name the cause.

use crate::{Book, assert_has};
use book_tools::Language;

#[rustfmt::skip]
const CASES: &[(&str, &str, &str)] = &[
    ("text\n\n{{#lisitng a.cu}}", "3:1", "unknown directive `lisitng`"),
    ("::: caution\nx\n:::", "1:1", "unknown directive `caution`"),
    ("中文 {{#value 1", "1:4", "no `}}`"),
    ("::: tip\nx", "1:1", "no closing `:::`"),
    ("x\n\n:::", "3:1", "closes no block"),
    ("{{#tip}}", "1:1", "is a block"),
    ("see {{#listing cuda/kernels.cu}}", "1:5", "a line of its own"),
    ("::: tip\n{{#listing cuda/none.cu}}\n:::", "2:1", "cannot read cuda/none.cu"),
    ("{{#listing cuda/kernels.cu region=head}}", "1:28", "no region `head`: choose from body"),
    ("{{#listing cuda/kernels.cu item=thrice}}", "1:28", "does not define `thrice`"),
    ("{{#listing cuda/kernels.cu region=body mark=3}}", "1:40", "`3` is out of the range 1-2"),
    ("{{#listing cuda/kernels.cu mark=0}}", "1:28", "out of the range"),
    ("{{#listing cuda/kernels.cu mark-text=\"y[i]\"}}", "1:28", "no line shown contains `y[i]`"),
    ("{{#listing cuda/kernels.cu titel=x}}", "1:28", "unexpected argument `titel`"),
    ("{{#listing cuda/kernels.cu expect=race}}", "1:1", "only on a program that runs"),
    ("```rsut\nx\n```", "1:1", "unknown language `rsut`"),
    ("```bash mark=2\nx\n```", "1:9", "out of the range 1-1"),
    ("::: check\nWhy?\n:::", "1:1", "a line of `---`"),
    ("::: predict a\nQ\n\n- [x] 1\n- [ ] 2\n  > no\n:::", "4:1", "needs an explanation"),
    ("::: predict a\nQ\n\n- [ ] 1\n  > no\n- [ ] 2\n  > no\n:::", "1:1", "exactly one option"),
    ("::: predict a\nQ\n:::", "1:1", "needs `answer=NUMBER`"),
    ("::: predict a answer=4\nQ\n:::", "1:1", "and an explanation"),
    ("::: predict a answer=4 key=\"sectors(8, 0, 4)\"\nQ\n---\nA\n:::", "1:24", "the key is 32, but the quiz says 4"),
    ("::: predict a key=conflicts(32)\nQ\n\n- [x] 16-way\n  > y\n- [ ] 32-way\n  > n\n:::", "1:15", "the key is 32"),
    ("::: predict a answer=1\nQ\n---\nA\n:::\n::: predict a answer=1\nQ\n---\nA\n:::", "6:1", "already has a prediction"),
    ("a [b](gone.md)", "1:3", "gone.md is not a page"),
    ("# T\n\n::: tip\n[b](#nowhere)\n:::", "4:1", "no anchor `nowhere`"),
    ("![b](gone.png)", "1:1", "no file gone.png"),
    ("<a href=\"/page.md\">b</a>", "1:10", "make it relative"),
    ("{{#value measured(sum, fast, rate)}}", "1:1", "sum has no `fast`: choose from slow, cub"),
    ("{{#ladder sum against=copy}}", "1:15", "sum has no `copy`"),
    ("{{#value 1 / 0}}", "1:1", "not a finite number"),
    ("{{#value sqrt(2)}}", "1:1", "unknown function `sqrt`"),
    ("{{#assert measured(sum, slow, rate) > 501}}", "1:1", "no longer true"),
    ("::: chart bars\nA = 1\nB 2\n:::", "3:1", "label = expression"),
    ("::: figure host\n:::", "1:1", "needs alt="),
    ("{{#lab coalescing stride=many}}", "1:1", "stride"),
    ("{{#exercise none}}", "1:1", "none"),
    ("a {{value 1}}", "1:3", "starts with `{{#`"),
    ("> [!NOTE]\n> x", "1:1", "would stay English"),
    ("Pass --arch to it", "1:6", "would start with a dash"),
    ("A vector<float> here", "1:9", "would vanish"),
    ("**注意：**这是", "1:1", "would show"),
    ("+++\nsummary = \"x\"\ngaols = []\n+++\n# T", "3:1", "unknown field `gaols`"),
    ("+++\ngoals = [\"x\"]\nsamples = [\"none\"]\n+++\n# T", "1:1", "the sample `none`"),
    ("\u{feff}a\r\n\r\n{{#nope}}\r\n", "3:1", "unknown directive"),
];

#[test]
fn each_mistake_is_placed_and_named() {
    let book = Book::new("");
    for (page, place, cause) in CASES {
        let (_, problems) = book.both("page.md", page).expand(Language::English);
        let first = problems.first().unwrap_or_else(|| panic!("accepted: {page}"));
        assert_has(first, &[&format!("book-en/page.md:{place}: error: "), cause]);
    }
}

#[test]
fn all_errors_come_at_once_from_both_editions() {
    let book = Book::new("{{#one}}\n\n{{#two}}\n");
    book.both("SUMMARY.md", "[Page](page.md)\n[Gone](gone.md)\n");
    let error = book_tools::checks::lint(&book.project(), &[]).unwrap_err().to_string();
    assert_has(
        &error,
        &["book-en/SUMMARY.md:2:8:", "book-en/page.md:1:1:", "book-zh/page.md:3:1:", "has 6 errors"],
    );
}

#[test]
fn a_figure_must_be_translated_and_follow_the_theme() {
    let book = Book::new("::: figure bad alt=x\n:::");
    for (element, cause) in
        [("<text>Device</text>", "`Device` needs data-zh"), ("<rect fill='#fff'/>", "dark theme")]
    {
        book.file("figures/bad.svg", &format!("<svg viewBox='0 0 9 9'>\n{element}</svg>"));
        assert_has(&book.expand(Language::English).1[0], &["figures/bad.svg:2:", cause]);
    }
}

#[test]
fn evidence_of_a_newer_version_is_refused() {
    let book = Book::new("{{#timings sum}}");
    book.file("cuda/evidence/sum.json", r#"{"version": 2}"#);
    assert_has(&book.expand(Language::English).1[0], &["has version 2"]);
}

#[test]
fn another_mdbook_is_refused_before_its_book_is_parsed() {
    let input = r#"[{"mdbook_version": "0.4.52"}, {"sections": []}]"#;
    assert_has(
        &book_tools::preprocess::run(input).unwrap_err().to_string(),
        &["needs mdBook 0.5", "not 0.4.52"],
    );
}

#[test]
fn no_cut_of_a_page_panics() {
    let page: String = CASES.iter().map(|(page, ..)| format!("{page}\n")).collect();
    let book = Book::new("");
    for (cut, _) in page.char_indices().step_by(23) {
        let (pages, _) = book.both("page.md", &page[..cut]).expand(Language::English);
        assert_eq!(pages.len(), 1);
    }
}
