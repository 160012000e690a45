//! Runs the commands shown in the README and the docs.
//!
//! Each page has its own scratch folder. In a `console` block a line that starts with `$ ` is a
//! command, which ends in `# exit N` unless it succeeds. The lines under it are its output, where
//! `...` stands for any text. A block with a `title="NAME"` is first saved under that name. Blocks
//! marked `console ci` need more than Rust, and are left to an ignored test, which
//! `.ci/checks/docs.sh` runs with the suites that they fetch.
//!
//! Commands such as `cargo test` cannot be run from a test. They stand in `sh` blocks, and `.ci/run`
//! must run each of them through `.ci/logged`.

mod links;
mod manual;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use rayon::prelude::*;
use regex::Regex;

use crate::support::{CXTM, Folder, Run, checkout, files};

#[test]
fn commands_give_the_output_shown() {
    run_pages(&pages(), &["console"]);
}

#[test]
#[ignore = "the `console ci` blocks need Python, curl or a fetched suite; `.ci/run docs` runs them"]
fn commands_that_need_more_than_rust_give_the_output_shown() {
    let mut pages = pages();
    pages.retain(|page| blocks(&read(page)).any(|(info, _)| info == "console ci"));
    run_pages(&pages, &["console", "console ci"]);
}

#[test]
#[ignore = "needs the log of a whole `.ci/run`, which ends with this test"]
fn commands_in_sh_blocks_were_run() {
    let variable = |name| env::var(name).expect(name);
    let log = read(Path::new(&variable("COMMAND_LOG")));
    let mut missing = Vec::new();
    for page in pages() {
        let text = read(&page).replace("$SHARED", &variable("SHARED"));
        for (_, body) in blocks(&text).filter(|(info, _)| matches!(*info, "sh" | "bash" | "shell"))
        {
            for line in body.replace("\\\n", "").lines() {
                let command = shlex::split(line).expect(line).join(" ");
                if !command.is_empty() && !log.lines().any(|logged| logged == command) {
                    missing.push(format!("{}: {command}", page.display()));
                }
            }
        }
    }
    assert!(missing.is_empty(), "never run:\n{}", missing.join("\n"));
}

/// Runs the blocks whose opening fence is followed by one of `kinds`.
fn run_pages(pages: &[PathBuf], kinds: &[&str]) {
    assert!(!pages.is_empty());
    let failure = |page: &PathBuf| {
        let why = run_page(page, kinds).err()?;
        Some(format!("{}: {why}", page.display()))
    };
    let failures: Vec<_> = pages.par_iter().filter_map(failure).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
}

fn run_page(page: &Path, kinds: &[&str]) -> Result<(), String> {
    let folder = Folder::new();
    folder.copy("examples", "examples");
    folder.copy("adapters", "adapters");
    for (info, body) in blocks(&read(page)) {
        if let Some((_, title)) = info.split_once("title=") {
            folder.write(title.trim_matches('"'), body);
        } else if kinds.contains(&info) {
            for step in format!("\n{body}").trim_end().split("\n$ ").skip(1) {
                let lines = 1 + step.lines().take_while(|line| line.ends_with('\\')).count();
                let command: String = step.split_inclusive('\n').take(lines).collect();
                run_command(command.trim_end(), &step[command.len()..], &folder)?;
            }
        }
    }
    Ok(())
}

fn run_command(command: &str, expected: &str, folder: &Folder) -> Result<(), String> {
    let binaries = Path::new(CXTM).parent().unwrap();
    let output = Command::new("sh")
        .args(["-c", command])
        .current_dir(folder.path(""))
        .env(
            "PATH",
            format!("{}:{}", binaries.display(), env::var("PATH").unwrap()),
        )
        // A reader's shell has none of these.
        .env_remove("CI")
        .env_remove("CLICOLOR_FORCE")
        .output()
        .unwrap();
    let run = Run::of(output);
    let printed = run.text();
    let status = command
        .rsplit_once("# exit ")
        .map_or(0, |(_, status)| status.parse().unwrap());
    if run.status == status && (expected.is_empty() || matches(expected, &printed)) {
        return Ok(());
    }
    Err(format!(
        "$ {command}\n{expected}\n--- but, with status {}:\n{printed}",
        run.status
    ))
}

fn matches(expected: &str, printed: &str) -> bool {
    let line = |line: &str| match line.trim() {
        "..." => "(?:.*\n)*".to_owned(),
        _ => regex::escape(line.trim_end()).replace(r"\.\.\.", ".*") + " *\n",
    };
    let pattern: String = expected.trim_end().lines().map(line).collect();
    let printed = format!("{}\n", printed.trim_end());
    Regex::new(&format!("^\n*{pattern}$"))
        .unwrap()
        .is_match(&printed)
}

/// What follows the opening fence of each code block, and its body.
fn blocks(page: &str) -> impl Iterator<Item = (&str, String)> {
    page.split("\n```").skip(1).step_by(2).map(|block| {
        let (info, body) = block.split_once('\n').unwrap_or((block, ""));
        (info, format!("{body}\n"))
    })
}

fn pages() -> Vec<PathBuf> {
    let docs = files(&checkout("docs"));
    let docs = docs.filter(|path| path.extension().is_some_and(|extension| extension == "md"));
    docs.chain(["README.md", "ARCHITECTURE.md"].map(checkout))
        .collect()
}

fn read(path: &Path) -> String {
    fs::read_to_string(path).unwrap()
}
