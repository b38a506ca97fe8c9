//! A program's input, and its files under the working folder.

use std::fs;

use crate::cases::{Folder, Ran, codes, run};

/// Tries to read, write, rename and remove its argument, and prints which worked.
const PROBE: &str = r#"int main(int, char **arguments) {
    const char *path = arguments[1];
    printf("%d", fopen(path, "r") != NULL);
    printf("%d", fopen(path, "a") != NULL);
    printf("%d", rename(path, "moved") == 0 && rename("moved", path) == 0);
    printf("%d", remove(path) == 0);
}"#;

#[test]
fn standard_input_reaches_scanf_getline_and_fgets() {
    let folder = Folder::with(
        r#"int main() {
            int n; float x; char line[8];
            scanf("%d %f ", &n, &x);
            printf("%d %g", n, x);
            char *whole = NULL; size_t room;
            printf("<%zd", getline(&whole, &room, stdin));
            printf(" %s>", whole);
            while (fgets(line, sizeof line, stdin)) printf("[%s]", line);
            printf("%d %d", feof(stdin), scanf("%d", &n));
        }"#,
    );
    folder.write("input", "3\n 2.5\nfirst\na long line\nend");
    let input = fs::File::open(folder.path("input")).unwrap();
    let ran = Ran::from(folder.command("run a.cu").stdin(input).output().unwrap());
    assert_eq!(ran.stdout, "3 2.5<6 first\n>[a long ][line\n][end]1 -1");
}

#[test]
fn files_are_written_read_and_sought() {
    let folder = Folder::with(
        r#"int main() {
            FILE *file = fopen("data/../数据.txt", "w+");
            fprintf(file, "%d apples", 12);
            rewind(file);
            int n; char rest[9] = "";
            fscanf(file, "%d", &n);
            printf("%d at %ld", n, ftell(file));
            fputc('-', file);
            fseek(file, -4, SEEK_END);
            size_t count = fread(rest, 1, 8, file);
            printf(" %zu %s %d", count, rest, feof(file));
            fclose(file);
            if (!fopen("absent", "r")) perror("absent");
        }"#,
    );
    fs::create_dir(folder.path("data")).unwrap();
    let ran = folder.warpsim("run a.cu");
    assert_eq!(
        (&ran.stdout[..], &ran.stderr[..]),
        ("12 at 2 4 ples 1", "absent: No such file or directory\n")
    );
    assert_eq!(folder.read("数据.txt"), "12-apples");
}

#[test]
fn paths_that_leave_the_working_folder_are_refused() {
    let folder = Folder::with(PROBE);
    folder.write("../outside.txt", "kept");
    folder.write("../work-2/outside.txt", "kept");
    folder.write("sub/inside.txt", "");
    let probe = |path: &str| Ran::from(folder.command("run a.cu --").arg(path).output().unwrap());
    let absolute = folder.path("../outside.txt");
    for path in [
        "../outside.txt",
        "sub/../../outside.txt",
        "../work-2/outside.txt",
        "../new",
        absolute.to_str().unwrap(),
    ] {
        let ran = probe(path);
        assert!(
            ran.stdout == "0000" && ran.stderr.contains("only under its working folder"),
            "{path}: {ran:?}"
        );
    }
    assert_eq!(folder.read("../outside.txt"), "kept");
    assert!(!folder.path("../new").exists());
    assert!(probe("../work/sub/inside.txt").stdout.starts_with("11"));
}

#[cfg(unix)]
#[test]
fn links_do_not_lead_out_of_the_working_folder() {
    let folder = Folder::with(PROBE);
    folder.write("../outside.txt", "kept");
    folder.write("inside.txt", "");
    for (link, target, path, worked) in [
        ("up", "..", "up/outside.txt", "0000"),
        // The link itself is inside, and may be moved or removed.
        ("file", "../outside.txt", "file", "0011"),
        ("dangling", "../new", "dangling", "0011"),
        ("near", "inside.txt", "near", "1111"),
    ] {
        std::os::unix::fs::symlink(target, folder.path(link)).unwrap();
        assert_eq!(folder.warpsim(&format!("run a.cu -- {path}")).stdout, worked, "{path}");
    }
    assert_eq!(folder.read("../outside.txt"), "kept");
    assert!(!folder.path("../new").exists());
}

#[test]
fn system_starts_no_process() {
    let folder = Folder::with(r#"int main() { printf("%d", system("echo > made")); }"#);
    let ran = folder.warpsim("run a.cu");
    assert!((ran.code, &ran.stdout[..]) == (0, "-1") && ran.stderr.contains("starts no process"), "{ran:?}");
    assert!(!folder.path("made").exists());
}

#[test]
fn a_captured_run_has_no_files() {
    let report = run("int main() { FILE *file = fopen(\"Cargo.toml\", \"r\");\nreturn fgetc(file); }").report;
    assert_eq!(codes(&report), [("null_file", 2)]);
}
