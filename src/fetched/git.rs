//! Getting the files of a commit with the user's own git, and so with their proxy and credentials.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

use super::Pin;

/// These overrule the suite's own .gitattributes, which could otherwise change the bytes of a file
/// or choose a filter program to run.
const ATTRIBUTES: &str = "* -text -eol -ident -filter -working-tree-encoding\n";

/// A git hook that runs the tests has these set to the user's own repository.
const OF_ANOTHER_REPOSITORY: [&str; 8] = [
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
    "GIT_COMMON_DIR",
    "GIT_GRAFT_FILE",
    "GIT_INDEX_FILE",
    "GIT_OBJECT_DIRECTORY",
    "GIT_QUARANTINE_PATH",
    "GIT_SHALLOW_FILE",
    "GIT_WORK_TREE",
];

/// Writes the files of the commit into `files`, byte for byte. `store` becomes a bare repository.
pub(super) fn export(pin: &Pin, store: &Path, files: &Path) -> Result<()> {
    let (repository, commit) = (pin.repository(), pin.commit());
    let mut init = git(store);
    let hash = if commit.len() == 64 { "sha256" } else { "sha1" };
    init.env("GIT_DEFAULT_HASH", hash);
    run(init.args(["init", "--quiet", "--bare", "--template="]))?;
    fs::create_dir_all(store.join("info"))?;
    fs::write(store.join("info/attributes"), ATTRIBUTES)?;

    let fetch = ["fetch", "--quiet", "--no-tags", "--no-recurse-submodules"];
    let only_the_commit = ["--depth=1", "--", repository, commit];
    if let Err(refusal) = run(git(store).args(fetch).args(only_the_commit)) {
        // Some servers give out only what a branch or a tag names.
        let refs = ["refs/heads/*:refs/heads/*", "refs/tags/*:refs/tags/*"];
        run(git(store).args(fetch).args(["--", repository]).args(refs)).or(Err(refusal))?;
    }
    let kind = run(git(store).args(["cat-file", "-t", commit]));
    ensure!(
        kind.is_ok_and(|kind| kind == "commit"),
        "the repository has no such commit"
    );

    let with_files = || {
        let mut git = git(store);
        git.env("GIT_WORK_TREE", files).current_dir(files);
        git
    };
    run(with_files().args(["read-tree", commit]))?;
    run(with_files().args(["checkout-index", "--all"]))?;
    Ok(())
}

fn git(store: &Path) -> Command {
    let mut git = Command::new("git");
    for name in OF_ANOTHER_REPOSITORY {
        git.env_remove(name);
    }
    git.env("GIT_DIR", store).stdin(Stdio::null());
    // The user's hooks and monitor are meant for their own work, and nothing may stay running.
    let no_hooks = format!("core.hooksPath={}", store.join("no-hooks").display());
    for setting in [
        &no_hooks,
        "core.fsmonitor=",
        "core.longpaths=true",
        "gc.auto=0",
        "maintenance.auto=false",
    ] {
        git.args(["-c", setting]);
    }
    // Otherwise a link could become a file that holds its target's name. Windows may forbid links.
    if cfg!(unix) {
        git.args(["-c", "core.symlinks=true"]);
    }
    git
}

/// What the command prints.
fn run(git: &mut Command) -> Result<String> {
    let output = git
        .output()
        .context("git cannot be run; is it installed?")?;
    let text = |bytes| String::from_utf8_lossy(bytes).trim().to_owned();
    ensure!(
        output.status.success(),
        "git ended with {}\n{}",
        output.status,
        text(&output.stderr)
    );
    Ok(text(&output.stdout))
}
