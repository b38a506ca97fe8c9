//! The checker and its command, on the course's own exercises with mistakes edited in.

use std::path::{Path, PathBuf};
use std::process::Command;

use exercise_checker::{ANSWER_FILE, Exercise, Tier, Verdict, check, compare_with_solution, prove};
use warpsim::{ActivityKind, ComplaintKind, Options};

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../exercises")
}

/// Checks the solution with `from` replaced by `to`.
fn edited(name: &str, from: &str, to: &str) -> Verdict {
    let exercise = Exercise::load(&root().join(name)).unwrap();
    assert!(exercise.solution.contains(from));
    check(&exercise, &exercise.solution.replace(from, to), &Options::default(), &mut |_, _| {})
}

#[track_caller]
fn fails(verdict: &Verdict, case: &str, words: &str) {
    let failure = verdict.failure.as_ref().expect("it should fail");
    assert!(!verdict.passed && failure.case == case && failure.message.en.contains(words), "{failure:?}");
}

/// Checks one of the answers in the exercise's folder.
fn kept(name: &str, file: &str) -> Verdict {
    let exercise = Exercise::load(&root().join(name)).unwrap();
    let answer = std::fs::read_to_string(root().join(name).join(file)).unwrap();
    check(&exercise, &answer, &Options::default(), &mut |_, _| {})
}

/// A copy of vector-add with a line added to its manifest, in a folder with an awkward name.
fn scratch(added: &str) -> tempfile::TempDir {
    let folder = tempfile::Builder::new().prefix("练 习").tempdir().unwrap();
    std::fs::create_dir(folder.path().join("add")).unwrap();
    let answers = ["starter.cu", "solution.cu", "right-with-a-macro.cu", "wrong-no-bounds-check.cu"];
    for file in answers.into_iter().chain(["exercise.toml", "driver.cu"]) {
        let tail = if file == "exercise.toml" { added } else { "" };
        let text = std::fs::read_to_string(root().join("vector-add").join(file)).unwrap() + tail;
        std::fs::write(folder.path().join("add").join(file), text).unwrap();
    }
    folder
}

#[test]
fn a_failure_names_the_smallest_case() {
    fails(&edited("vector-add", "(n + 255) / 256", "1"), "n=257", "nothing was written");
    fails(&edited("vector-add", "a[i] + b[i]", "a[i] - b[i]"), "n=1", "c[0] should be");
    fails(&edited("vector-add", "solve", "resolve"), "", "cannot call");
    fails(&edited("vector-add", "blockIdx", "blockidx"), "", "does not compile");
}

#[test]
fn right_numbers_with_a_race_fail() {
    let verdict = edited("vector-add", "if (i < n)", "__shared__ int last; last = i; if (i < n)");
    fails(&verdict, "n=1", "race");
    assert_eq!((&*verdict.report.findings[0].file, verdict.report.findings[0].line), (ANSWER_FILE, 3));
}

#[test]
fn an_answer_cannot_announce_its_own_pass() {
    let cheat = r#"printf("\ncheck: passed n=%d\n", n); exit(0); add<<<"#;
    fails(&edited("vector-add", "add<<<", cheat), "n=1", "ended before");
}

#[test]
fn each_device_line_needs_its_own_thread() {
    let exercise = Exercise::load(&root().join("01-even-ids")).unwrap();
    let judge = |kernel: &str, host: &str| {
        let source = format!(
            "__global__ void k() {{ int i = blockIdx.x * 2 + threadIdx.x; {kernel} }}
             int main() {{ k<<<3, 2>>>(); cudaDeviceSynchronize(); {host} }}"
        );
        check(&exercise, &source, &Options::default(), &mut |_, _| {})
    };
    let all = r#"printf("id 0\nid 2\nid 4\n");"#;
    assert!(judge(r#"if (i % 2 == 0) { printf("id "); printf("%d\n", i); }"#, "").passed);
    fails(&judge("", all), "", "No device thread");
    fails(&judge(&format!("if (i == 0) {all}"), ""), "", "One thread");
    fails(&judge(r#"printf("id %d\n", i / 2 * 2);"#, ""), "", "too many times");
}

#[test]
fn budgets_are_counted_and_proved() {
    let budget = |counter: &str, max: u32| {
        scratch(&format!("[[budgets]]\ncase = 'n=256'\ncounter = '{counter}'\nmax = {max}"))
    };
    assert_eq!(prove(budget("global_load_sectors", 64).path()), Ok(1));
    assert!(prove(budget("global_load_sectors", 63).path()).unwrap_err()[0].contains("64 (at most 63)"));
    assert!(prove(budget("misspelt", 1).path()).unwrap_err()[0].contains("unknown counter"));
    assert!(
        prove(scratch("[[budgets]]\ncounter = 'flops'").path()).unwrap_err()[0]
            .contains("needs `min` or `max`")
    );
}

#[test]
fn an_overspent_budget_shows_the_run_of_its_own_case() {
    let folder = scratch("[[budgets]]\ncase = 'n=256'\ncounter = 'global_load_sectors'\nmax = 63");
    let exercise = Exercise::load(&folder.path().join("add")).unwrap();
    let verdict = check(&exercise, &exercise.solution, &Options::default(), &mut |_, _| {});
    fails(&verdict, "n=256", "at most 63");
    assert_eq!((verdict.cases.len(), verdict.report.verdicts[0].counters.global_load_sectors), (6, 64));
}

#[test]
fn a_failure_on_extreme_data_says_what_the_data_was() {
    let verdict = kept("07-row-peaks", "wrong-starts-from-a-big-negative.cu");
    fails(&verdict, "rows=1", "near the bottom of its range");
}

#[test]
fn the_gpu_must_do_the_work_and_share_it_out() {
    fails(&kept("vector-add", "wrong-host-adds-kernel-copies.cu"), "n=256", "host code loops");
    fails(&kept("08-dot-product", "wrong-host-finishes.cu"), "n=1", "come from the host");
    fails(&kept("13-column-sums", "wrong-idle-threads.cu"), "rows=256 cols=128", ": 128 (at least 1,024)");
    fails(&kept("13-column-sums", "wrong-others-add-zero.cu"), "rows=256 cols=128", "while the rest wait");
}

#[test]
fn an_answer_made_of_library_operators_is_asked_for_a_kernel() {
    let failure = kept("14-gated-chunks", "wrong-only-pytorch-operators.cu").failure.unwrap();
    assert!(failure.message.en.starts_with("Write a kernel of your own"), "{failure:?}");
}

#[test]
fn a_note_offers_no_flag_that_the_checker_lacks() {
    let notes = kept("09-room-for-more", "starter.cu").report.notes;
    assert_eq!(notes, ["Occupancy here rests on an estimate of the kernel's registers."]);
}

#[test]
fn a_missed_budget_is_worded_plainly_in_both_languages() {
    let message = kept("06-swap-axes", "starter.cu").failure.unwrap().message;
    assert!(message.en.ends_with("Global load sectors: 6,144 (at most 768)."), "{}", message.en);
    assert!(message.zh.ends_with("全局内存读取 sector 数：6,144（至多 768）。"), "{}", message.zh);
}

#[test]
fn a_missed_tier_still_passes() {
    let verdict = kept("transpose-from-scratch", "right-good-no-padding.cu");
    assert_eq!((verdict.passed, verdict.tier), (true, Some(Tier::Good)));
    let missed: Vec<_> =
        verdict.budgets.iter().filter(|spent| !spent.met).map(|spent| &spent.counter).collect();
    assert_eq!(missed, ["bank_conflicts"]);
    assert_eq!(kept("transpose-from-scratch", "starter.cu").tier, None);
}

#[test]
fn the_report_shows_the_answer_and_not_the_checker() {
    let report = kept("03-round-trip", "solution.cu").report;
    assert!(report.timeline.iter().all(|activity| activity.file == ANSWER_FILE));
    let uploads = report.timeline.iter().filter(|activity| activity.kind == ActivityKind::CopyToDevice);
    assert_eq!(uploads.count(), 1);
    let mut complaints = report.verdicts.iter().flat_map(|kernel| &kernel.complaints);
    assert!(complaints.all(|complaint| complaint.kind != ComplaintKind::LittleParallelism));
}

#[test]
fn an_answers_macros_and_main_do_not_reach_the_driver() {
    let macros = "\u{feff}# define size \\\r\n 256\r\n#define T 4\n#define count 1\n#define expect(...)\n";
    let own = format!("{macros}auto main(int, char **) -> int {{ return size; }}\n__global__");
    assert!(edited("05-fuse", "__global__", &own).passed);
    let wrong =
        format!("{own} void fused(const float *, float *, float, float, int) {{}}\n__global__ void unused");
    fails(&edited("05-fuse", "__global__ void fused", &wrong), "n=1", "nothing was written");
}

#[test]
fn an_unclosed_brace_is_reported_in_the_answer() {
    let verdict = edited("05-fuse", "bias, n);\n}", "bias, n);");
    fails(&verdict, "", "does not compile");
    assert_eq!(verdict.report.findings[0].file, ANSWER_FILE);
}

#[test]
fn a_downloaded_program_can_be_checked_again() {
    let exercise = Exercise::load(&root().join("05-fuse")).unwrap();
    let program = exercise.standalone(&format!("{}int main() {{}}\n", exercise.solution));
    assert!(check(&exercise, &program, &Options::default(), &mut |_, _| {}).passed);
    assert_eq!(exercise.standalone(&program), program);
}

#[test]
fn a_standalone_program_checks_every_case() {
    let exercise = Exercise::load(&root().join("vector-add")).unwrap();
    let run = warpsim::run_captured(
        "a.cu",
        exercise.standalone(&exercise.solution).as_bytes(),
        &Options::default(),
        b"",
    );
    assert_eq!(run.stdout.matches("check: passed").count(), 5 * 6 + 1);
}

#[test]
fn the_command_starts_a_draft_and_never_overwrites_it() {
    let folder = scratch("");
    let practice = |arguments: &[&str]| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_practice"));
        command
            .current_dir(&folder)
            .args(["--exercises", "."])
            .args(arguments)
            .output()
            .unwrap()
            .status
            .code()
    };
    assert_eq!(practice(&["add"]), Some(1));
    std::fs::copy(folder.path().join("add/solution.cu"), folder.path().join("practice/add.cu")).unwrap();
    assert_eq!(practice(&["add"]), Some(0));
    assert_eq!(practice(&["add", "missing.cu"]), Some(2));
    assert_eq!(practice(&["subtract"]), Some(2));
}

#[test]
fn a_right_answer_is_estimated_beside_the_solution() {
    let compared = |name: &str, file: &str| {
        let exercise = Exercise::load(&root().join(name)).unwrap();
        compare_with_solution(&exercise, &kept(name, file), &Options::default())
    };
    let slow = compared("06-swap-axes", "starter.cu");
    assert!(slow[0].seconds.is_some() && slow.last().unwrap().ranking.en.ends_with("slower"), "{slow:?}");
    let same = compared("06-swap-axes", "solution.cu");
    assert!(
        same.len() == slow.len() && same.iter().all(|row| row.ranking.en == "too close to call"),
        "{same:?}"
    );
    let copying = compared("03-stay-on-device", "starter.cu");
    assert!(
        copying[1].label.en.contains("copies") && copying[1].ranking.en.ends_with("slower"),
        "{copying:?}"
    );
    assert_eq!(compared("vector-add", "solution.cu"), []);
}
