//! `cxtm fetch`, against local repositories that git's `insteadOf` stands in with.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::{Command, Stdio};

use crate::support::{Folder, Run, checkout};

const ADDRESS: &str = "https://example.invalid/suite";
const CHECK: &str = "check --preset mine.toml --cmd 'cat {}' --report json=run.json";

/// A repository of a suite, a preset that names its first commit, and a user's settings for git.
struct Upstream {
    folder: Folder,
    commit: String,
}

impl Upstream {
    fn new() -> Self {
        let folder = Folder::with(&[("suite/a.txt", "one\n$Id$\n"), ("suite/b.txt", "two\r\n")]);
        folder
            .write("suite/a.out", "one\n$Id$\n")
            .write("suite/b.out", "two\n");
        let fence = "`".repeat(32);
        folder.write(
            "suite/spec.txt",
            format!("# Text\n{fence} example\na\n.\na\n{fence}\n"),
        );
        std::os::unix::fs::symlink("b.txt", folder.path("suite/link")).unwrap();
        let here = folder.path("").display().to_string();
        folder.write(
            "gitconfig",
            format!("[user]\nname = A\nemail = a@example.invalid\n[url \"{here}\"]\ninsteadOf = https://example.invalid/\n"),
        );
        let mut upstream = Self {
            folder,
            commit: String::new(),
        };
        upstream.git("init --quiet");
        upstream.git("add .");
        let attributes = "* text eol=crlf ident filter=mine export-ignore\n";
        upstream.folder.write("suite/.gitattributes", attributes);
        upstream.git("add .gitattributes");
        upstream.git("commit --quiet -m first");
        upstream.commit = upstream.git("rev-parse HEAD");
        upstream.git("rm --quiet --force a.txt");
        upstream.git("commit --quiet -m second");
        upstream.pin(ADDRESS, &upstream.commit);
        upstream
    }

    fn pin(&self, repository: &str, commit: &str) -> &Self {
        let cases =
            "[cases]\nvalid = '?.txt'\nexpected = '{stem}.out'\n[compare]\nline-ends = 'any'\n";
        let keys = format!("model = 'text'\nrepository = '{repository}'\ncommit = '{commit}'\n");
        self.folder.write("mine.toml", keys + cases);
        self
    }

    fn isolated(&self, mut command: Command) -> Command {
        command
            .env("GIT_CONFIG_GLOBAL", self.folder.path("gitconfig"))
            .env("GIT_CONFIG_NOSYSTEM", "1")
            .env("GIT_ALLOW_PROTOCOL", "file")
            .env("CXTM_CACHE", self.folder.path("cache"));
        command
    }

    fn git(&self, line: &str) -> String {
        let mut git = self.isolated(Command::new("git"));
        git.args(line.split(' '))
            .current_dir(self.folder.path("suite"));
        for name in ["GIT_DIR", "GIT_INDEX_FILE", "GIT_WORK_TREE"] {
            git.env_remove(name);
        }
        Run::of(git.output().unwrap()).output().trim().to_owned()
    }

    fn command(&self, line: &str) -> Command {
        self.isolated(self.folder.command(line))
    }

    fn cxtm(&self, line: &str) -> Run {
        self.folder.run(&mut self.command(line))
    }

    fn cached(&self, name: &str) -> String {
        format!("cache/suites/{}/files/{name}", self.commit)
    }
}

#[test]
fn a_fetched_suite_needs_no_root_and_the_record_names_its_commit() {
    let upstream = Upstream::new();
    upstream.cxtm(CHECK).fails(2, "run `cxtm fetch mine.toml`");
    assert!(!upstream.folder.path("cache").exists());
    upstream.cxtm("fetch mine.toml").exits(0);

    let run = upstream.cxtm(CHECK);
    run.has_outcomes("passed passed");
    let origin = run.typed_record().suites[0].origin.clone().unwrap();
    assert_eq!((origin.preset, &*origin.repository), (None, ADDRESS));
    assert_eq!(origin.commit, upstream.commit);

    upstream
        .cxtm("verify run.json")
        .fails(2, "cxtm fetch FILE.toml");
    upstream.cxtm("verify run.json --preset mine.toml").exits(0);
    upstream
        .folder
        .replace("run.json", &upstream.commit, &"0".repeat(40));
    upstream.cxtm("verify run.json --preset mine.toml").exits(1);

    // Nothing shows which commit a folder of the user's is.
    let run = upstream.cxtm(&format!("{CHECK} --root suite"));
    assert_eq!(run.typed_record().suites[0].origin, None);

    fs::remove_dir_all(upstream.folder.path("suite")).unwrap();
    upstream.cxtm("fetch mine.toml").exits(0);
}

#[test]
fn the_files_are_the_commits_bytes_whatever_the_settings_and_attributes_say() {
    let upstream = Upstream::new();
    let folder = &upstream.folder;
    for hook in ["hooks/post-index-change", "hooks/reference-transaction"] {
        folder.write(hook, "#!/bin/sh\ntouch \"$HERE/ran\"\n");
        fs::set_permissions(folder.path(hook), fs::Permissions::from_mode(0o755)).unwrap();
    }
    let hooks = folder.path("hooks").display().to_string();
    folder.append(
        "gitconfig",
        &format!("[core]\nautocrlf = true\nsymlinks = false\nhooksPath = {hooks}\n"),
    );
    folder.append("gitconfig", "[filter \"mine\"]\nsmudge = touch $HERE/ran\n");

    // As in a git hook of the user's own project.
    let mut fetch = upstream.command("fetch mine.toml");
    fetch
        .env("GIT_DIR", folder.path("own"))
        .env("GIT_INDEX_FILE", folder.path("own-index"));
    folder.run(&mut fetch).exits(0);
    assert_eq!(folder.read(&upstream.cached("a.txt")), "one\n$Id$\n");
    assert_eq!(folder.read(&upstream.cached("b.txt")), "two\r\n");
    assert_eq!(folder.read(&upstream.cached("link")), "two\r\n");
    for name in ["ran", "own", "own-index"] {
        assert!(!folder.path(name).exists(), "{name}");
    }
}

#[test]
fn files_that_have_changed_are_refused_until_they_are_fetched_again() {
    let upstream = Upstream::new();
    let changes: [fn(&Folder, &str); 3] = [
        |folder, file| _ = folder.replace(file, "one", "uno"),
        |folder, file| _ = folder.remove(file),
        |folder, file| _ = folder.write(&file.replace("a.txt", "c.txt"), ""),
    ];
    for change in changes {
        upstream.cxtm("fetch mine.toml").exits(0);
        upstream.cxtm(CHECK).has_outcomes("passed passed");
        change(&upstream.folder, &upstream.cached("a.txt"));
        upstream
            .cxtm(CHECK)
            .fails(2, "no longer those that were fetched");
    }
}

#[test]
fn fetches_may_run_at_once_and_follow_one_that_was_killed() {
    let upstream = Upstream::new();
    let draft = format!("cache/suites/{}.draft-x/new/files/a.txt", upstream.commit);
    upstream.folder.write(&draft, "on");
    upstream.cxtm(CHECK).fails(2, "has not been fetched");
    let start = |_| {
        let mut fetch = upstream.command("fetch mine.toml");
        fetch
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap()
    };
    for fetch in Vec::from_iter((0..4).map(start)) {
        Run::of(fetch.wait_with_output().unwrap()).exits(0);
    }
    upstream.cxtm(CHECK).has_outcomes("passed passed");
    assert!(!upstream.folder.path(&draft).exists());
}

#[test]
fn a_server_that_gives_out_only_branches_will_do() {
    let upstream = Upstream::new();
    upstream
        .folder
        .append("gitconfig", "[protocol]\nversion = 0\n");
    upstream.cxtm("fetch mine.toml").exits(0);
    upstream.cxtm(CHECK).has_outcomes("passed passed");
}

#[test]
fn only_a_commit_that_exists_is_fetched() {
    let upstream = Upstream::new();
    upstream.git("tag -a -m tag v1");
    let others = ["v1", "HEAD^{tree}"].map(|name| upstream.git(&format!("rev-parse {name}")));
    for commit in others.iter().chain([&"1".repeat(40)]) {
        upstream
            .pin(ADDRESS, commit)
            .cxtm("fetch mine.toml")
            .fails(2, "cannot fetch");
        upstream.cxtm(CHECK).fails(2, "has not been fetched");
    }
}

#[test]
fn a_preset_gives_git_no_option_and_no_program() {
    let upstream = Upstream::new();
    for repository in [
        "--upload-pack=true",
        "ext::true",
        "helper://example.invalid/suite",
        "ssh://-oOption/suite",
        "ssh://-oOption@example.invalid/suite",
        "ssh://git@-oOption/suite",
        "git@example.invalid:-x",
        "a@b::c",
        "suite",
        "",
    ] {
        let run = upstream
            .pin(repository, &upstream.commit)
            .cxtm("fetch mine.toml");
        run.fails(2, "line 2: `repository` must be");
    }
    for commit in [
        "main",
        "--all",
        &upstream.commit[..12],
        &"../".repeat(14)[..40],
    ] {
        let run = upstream.pin(ADDRESS, commit).cxtm("fetch mine.toml");
        run.fails(2, "line 3: `commit` must be");
    }
    assert!(!upstream.folder.path("cache").exists());
}

#[test]
fn a_claim_chooses_no_file_as_its_preset() {
    let upstream = Upstream::new();
    upstream.cxtm("fetch mine.toml").exits(0);
    let mut record = upstream.cxtm(CHECK).record;
    record["suites"][0]["origin"]["preset"] = "mine.toml".into();
    upstream.folder.write("claim.json", record.to_string());
    upstream
        .cxtm("verify claim.json")
        .fails(2, "not built into this cxtm");
}

#[test]
fn verify_finds_the_suite_of_a_built_in_preset_or_says_how_to_get_it() {
    let upstream = Upstream::new();
    let preset = fs::read_to_string(checkout("presets/commonmark.toml")).unwrap();
    let preset: toml::Table = preset.parse().unwrap();
    // No local repository can have the pinned commit, so another stands in for it in the cache.
    upstream.cxtm("fetch mine.toml").exits(0);
    let entry = |commit: &str| upstream.folder.path(&format!("cache/suites/{commit}"));
    let pinned = entry(preset["commit"].as_str().unwrap());
    fs::rename(entry(&upstream.commit), &pinned).unwrap();

    let check = "check --preset commonmark --cmd cat --report json=run.json";
    upstream.cxtm(check).has_outcomes("passed");
    upstream
        .cxtm("verify run.json --cmd cat")
        .exits_saying(0, "The claim holds");
    fs::remove_dir_all(pinned).unwrap();
    upstream
        .cxtm("verify run.json")
        .fails(2, "run `cxtm fetch commonmark`");
    upstream
        .cxtm("verify run.json --root suite")
        .exits_saying(0, "whose commit is not known");
}
