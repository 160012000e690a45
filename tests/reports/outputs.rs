//! No command writes over what it reads, or leaves a draft behind.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::symlink;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use cxtm::harness::{Check, Engine, Failure, Input, Response};

use super::{MENDED, record, sample};
use crate::support::{CXTM, EMPTY_MAP, Folder, Run, files};

impl Folder {
    fn contents(&self) -> BTreeMap<PathBuf, Vec<u8>> {
        files(&self.path(""))
            .map(|path| (path.clone(), fs::read(path).unwrap()))
            .collect()
    }

    /// Runs a script in which `cxtm` is the command.
    fn shell(&self, script: &str) -> Run {
        let script = format!("cxtm() {{ \"$0\" \"$@\"; }}; {script}");
        self.run(
            Command::new("sh")
                .args(["-c", &script, CXTM])
                .current_dir(self.path("")),
        )
    }

    #[track_caller]
    fn refuses(&self, script: &str, words: &str) {
        let before = self.contents();
        self.shell(script).fails(2, words);
        assert!(self.contents() == before, "{script}");
    }

    /// Asserts that `command`, followed by any name of `file`, is refused.
    #[track_caller]
    fn spares(&self, file: &str, command: &str, words: &str) {
        symlink(file, self.path("soft")).unwrap();
        fs::hard_link(self.path(file), self.path("hard")).unwrap();
        for name in [file, "soft", "hard"] {
            self.refuses(&format!("{command}{name}"), words);
        }
        self.remove("soft").remove("hard");
    }
}

#[test]
fn a_document_and_what_it_includes_are_spared() {
    let folder = Folder::with(&[
        ("a.ctm", "%include <b.ctm>"),
        ("b.ctm", "%include <c.ctm>"),
        ("c.ctm", "t ."),
        ("v.json", "[1.0]"),
        ("engine.sh", "exit 1"),
    ]);
    let shrink = "cxtm shrink a.ctm --cmd 'sh engine.sh' -o ";
    for command in [
        "cxtm canon a.ctm -o ",
        "cxtm convert a.ctm --to ctm -o ",
        shrink,
    ] {
        folder.spares("a.ctm", command, "it is the input");
        folder.spares("c.ctm", command, "the input includes");
    }
    folder.spares("engine.sh", shrink, "the engine's command names");
    folder.spares("v.json", "cxtm canon v.json -o ", "it is the input");
    folder.refuses(
        "cxtm canon - --syntax ctm -o c.ctm <c.ctm",
        "it is the input",
    );
    folder.refuses("cxtm canon c.ctm >>c.ctm", "it is the input");
    folder
        .shell("cxtm canon /dev/null --syntax ctm -o /dev/null")
        .exits(0);
}

#[test]
fn the_suites_and_the_engines_files_are_spared() {
    let folder = sample();
    folder.write("engine.known-failures.toml", "");
    let check = "cxtm check --root . other --engine engine.toml";
    let report = format!("{check} --report csv=");
    for (file, words) in [
        ("suites/toy.csv", "a file of the suites"),
        ("suites/toy.toml", "a file of the suites"),
        ("in/toy/plain.toy", "a file of the suites"),
        ("baseline/toy/plain.toy.cxtm", "a file of the suites"),
        ("engine.toml", "an engine file"),
        ("engine.sh", "the engine's command names"),
        ("engine.known-failures.toml", "a list of known failures"),
    ] {
        folder.spares(file, &report, words);
    }
    symlink("in/toy", folder.path("cases")).unwrap();
    symlink("in/toy/new.toy", folder.path("dangling")).unwrap();
    for path in [
        "in/toy/new.toy",
        "baseline/toy/new",
        "cases/new",
        "dangling",
    ] {
        folder.refuses(&format!("{report}{path}"), "a folder of a suite's cases");
    }
    folder.refuses(
        "cxtm export in/toy/copy --root .",
        "a folder of a suite's cases",
    );
    folder.refuses(
        "cxtm check --root . --cmd \"sh -c '. ./engine.sh'\" --report markdown+=engine.sh",
        "the engine's command names",
    );
    let write = format!("{check} --write-known-failures --known-failures");
    folder.refuses(
        &format!("{write} list --report json=./list"),
        "goes there too",
    );
    folder.refuses(
        &format!("{write} in/toy/list"),
        "a folder of a suite's cases",
    );

    folder.write("suites/toy.toml", "broken");
    folder.refuses(&format!("{report}suites/toy.toml"), "a file of the suites");
}

#[test]
fn a_report_may_lie_in_the_roots_own_folder() {
    let folder = sample();
    folder.cxtm("export public --root .").exits(0);
    for root in [".", "public", "public/toy"] {
        let path = format!("{root}/record.json");
        folder.write(&path, "old");
        let options = format!("{MENDED} --case plain.toy --report json={path}");
        folder
            .cxtm(&format!("check --root {root} {options}"))
            .exits(0);
        assert!(folder.read(&path).contains("cxtm-report"));
    }
}

#[test]
fn bless_does_not_follow_a_baseline_to_an_input() {
    let folder = sample();
    let baseline = "baseline/toy/plain.toy.cxtm";
    symlink(
        "../../in/toy/plain.toy",
        folder.remove(baseline).path(baseline),
    )
    .unwrap();
    folder.refuses(
        &format!("CI= cxtm bless --root . --case plain.toy {MENDED}"),
        "it is an input",
    );
}

#[test]
fn the_harness_spares_the_suites() {
    struct Unasked;
    impl Engine for Unasked {
        fn name(&self) -> &str {
            "unasked"
        }

        fn read(&self, _: &Input<'_>) -> Result<Response, Failure> {
            Ok(Response::rejected("it was asked"))
        }
    }
    let folder = sample();
    let check = Check::new()
        .root(folder.path(""))
        .report("csv", folder.path("suites/toy.csv"));
    let error = check.run(&Unasked).unwrap_err();
    assert!(
        error.to_string().contains("a file of the suites"),
        "{error}"
    );
}

#[test]
fn an_open_file_is_added_to() {
    let folder = Folder::with(&[("a.ctm", "")]);
    symlink("/dev/stdout", folder.path("link")).unwrap();
    for script in [
        "cxtm canon a.ctm -o /dev/stdout >>log; echo after >>log",
        "cxtm canon a.ctm -o link >>log; echo after >>log",
        "cxtm canon a.ctm -o /dev/stderr 2>>log; echo after >>log",
        "cxtm canon a.ctm -o /dev/fd/7 7>>log; echo after >>log",
        "{ echo before; cxtm canon a.ctm -o /dev/stdout; echo after; } >log",
    ] {
        folder.write("log", "before\n").shell(script).exits(0);
        assert_eq!(
            folder.read("log"),
            format!("before\n{EMPTY_MAP}after\n"),
            "{script}"
        );
    }
}

#[test]
fn markdown_can_be_appended() {
    let folder = sample();
    let markdown = folder.render(&record(), "markdown");
    folder.write("summary", "before");
    for path in ["summary", "new"] {
        folder
            .cxtm(&format!("report rendered.json --report markdown+={path}"))
            .exits(0);
    }
    assert_eq!(folder.read("summary"), format!("before\n\n{markdown}"));
    assert_eq!(folder.read("new"), markdown);
}

/// The command is signalled while it has a draft in `out`, and must leave nothing there.
#[track_caller]
fn assert_stops_cleanly(folder: &Folder, line: &str, signal: &str) {
    fs::create_dir_all(folder.path("out")).unwrap();
    let mut kit = folder.command(line).stdout(Stdio::null()).spawn().unwrap();
    let entries = || fs::read_dir(folder.path("out")).unwrap().count();
    while entries() == 0 && kit.try_wait().unwrap().is_none() {
        std::thread::yield_now();
    }
    folder
        .shell(&format!("kill -{signal} {}", kit.id()))
        .exits(0);
    assert_eq!((kit.wait().unwrap().code(), entries()), (Some(130), 0));
}

#[test]
fn a_signal_leaves_no_draft() {
    // Each name repeats the scope, so the output is far larger than the input.
    let themes = Vec::from_iter((0..300).map(|n| format!("s{n}"))).join(", ");
    let variants = String::from_iter((0..5000).map(|n| format!("(\"{n}\" @v)")));
    let folder = Folder::with(&[("a.ctm", &format!("t - \"n\" @{themes} {variants} ."))]);
    for signal in ["INT", "TERM"]
        .into_iter()
        .filter(crate::support::is_heeded)
    {
        assert_stops_cleanly(&folder, "generate out --seed 1 --count 1000000", signal);
        assert_stops_cleanly(
            &folder,
            "canon a.ctm --max-expansion 10000 -o out/a.cxtm",
            signal,
        );
    }
}

#[test]
fn a_draft_that_a_kill_left_blocks_no_retry() {
    let folder = Folder::with(&[("fresh/.cxtm-a/in/x", ""), ("copy/ltm/in/.cxtm-b", "")]);
    folder
        .cxtm("generate fresh --seed 1 --count 1 ltm")
        .exits(0);
    folder.cxtm("export copy ltm").exits(0);
    for root in ["fresh", "copy"] {
        folder
            .cxtm(&format!("check --root {root}"))
            .exits(0)
            .omits("warning");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_depth_that_memory_does_not_allow_is_an_error() {
    let folder = Folder::with(&[("a.ctm", "")]);
    let capped = |depth| {
        folder.shell(&format!(
            "ulimit -v 1000000; cxtm canon a.ctm --max-depth {depth}"
        ))
    };
    capped(200_000).fails(2, "--max-depth lowers the limit");
    assert_eq!(capped(20_000).output(), EMPTY_MAP);
}
