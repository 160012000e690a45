//! Runs the commands shown in the README and the docs.
//!
//! Each page has its own scratch folder. In a `console` block a line that starts with `$ ` is a
//! command, which ends in `# exit N` unless it succeeds. The lines under it are its output, where
//! `...` stands for any text. A block with a `title="NAME"` is first saved under that name. Blocks
//! marked `console ci` need more than Rust, and run only when `CXTM_SHARED` names the shared folder.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use rayon::prelude::*;
use regex::Regex;
use walkdir::WalkDir;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

#[test]
fn commands_give_the_output_shown() {
    let run = |page: &PathBuf| run_page(page).map_err(|why| format!("{}: {why}", page.display()));
    let failures: Vec<_> = pages()
        .par_iter()
        .filter_map(|page| run(page).err())
        .collect();
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
}

/// Commands such as `cargo test` cannot be run from a test.
#[test]
fn other_commands_are_run_in_ci() {
    let scripts: String = files(&Path::new(ROOT).join(".ci"))
        .map(|path| read(&path))
        .collect();
    let scripts = scripts.replace("\"$CXTM\"", "cxtm");
    let mut unrun = Vec::new();
    for page in pages() {
        let text = read(&page);
        for (_, body) in blocks(&text).filter(|(info, _)| matches!(*info, "sh" | "bash" | "shell"))
        {
            let commands = body
                .lines()
                .filter_map(|line| line.split(" #").next())
                .map(str::trim);
            let missing = commands.filter(|command| !scripts.contains(command));
            unrun.extend(missing.map(|command| format!("{}: {command}", page.display())));
        }
    }
    assert!(
        unrun.is_empty(),
        "no script in .ci runs:\n{}",
        unrun.join("\n")
    );
}

#[test]
fn links_lead_somewhere_and_the_readme_lists_every_page() {
    let (link, readme) = (
        Regex::new(r"\]\(([^):#]+)[)#]").unwrap(),
        read(&Path::new(ROOT).join("README.md")),
    );
    for page in pages() {
        for found in link.captures_iter(&read(&page)) {
            assert!(
                page.with_file_name(&found[1]).exists(),
                "{}: {}",
                page.display(),
                &found[1]
            );
        }
        let name = page.strip_prefix(ROOT).unwrap().to_str().unwrap();
        assert!(
            name == "README.md" || readme.contains(name),
            "{name} is not in the README"
        );
    }
}

fn run_page(page: &Path) -> Result<(), String> {
    let scratch = tempfile::tempdir().unwrap();
    let folder = scratch.path().join("work");
    for path in ["examples", "adapters"]
        .iter()
        .flat_map(|name| files(&Path::new(ROOT).join(name)))
    {
        let copy = folder.join(path.strip_prefix(ROOT).unwrap());
        fs::create_dir_all(copy.parent().unwrap()).unwrap();
        fs::copy(&path, copy).unwrap();
    }
    let shared = env::var_os("CXTM_SHARED");
    if let Some(shared) = &shared {
        std::os::unix::fs::symlink(shared, scratch.path().join("shared")).unwrap();
    }
    for (info, body) in blocks(&read(page)) {
        if let Some((_, title)) = info.split_once("title=") {
            let path = folder.join(title.trim_matches('"'));
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, body).unwrap();
        } else if info == "console" || info == "console ci" && shared.is_some() {
            for step in format!("\n{body}").trim_end().split("\n$ ").skip(1) {
                let lines = 1 + step.lines().take_while(|line| line.ends_with('\\')).count();
                let command: String = step.split_inclusive('\n').take(lines).collect();
                run_command(command.trim_end(), &step[command.len()..], &folder)?;
            }
        }
    }
    Ok(())
}

fn run_command(command: &str, expected: &str, folder: &Path) -> Result<(), String> {
    let binaries = Path::new(env!("CARGO_BIN_EXE_cxtm")).parent().unwrap();
    let output = Command::new("sh")
        .args(["-c", command])
        .current_dir(folder)
        .env(
            "PATH",
            format!("{}:{}", binaries.display(), env::var("PATH").unwrap()),
        )
        // A reader's shell has none of these.
        .env_remove("CI")
        .env_remove("CLICOLOR_FORCE")
        .output()
        .unwrap();
    let printed = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    let status = command
        .rsplit_once("# exit ")
        .map_or(0, |(_, status)| status.parse().unwrap());
    if output.status.code() == Some(status) && (expected.is_empty() || matches(expected, &printed))
    {
        return Ok(());
    }
    Err(format!(
        "$ {command}\n{expected}\n--- but, with {}:\n{printed}",
        output.status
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
    let docs = files(&Path::new(ROOT).join("docs"));
    let docs = docs.filter(|path| path.extension().is_some_and(|extension| extension == "md"));
    docs.chain(["README.md", "ARCHITECTURE.md"].map(|name| Path::new(ROOT).join(name)))
        .collect()
}

fn files(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = WalkDir::new(folder).into_iter().map(Result::unwrap);
    entries
        .filter(|entry| entry.file_type().is_file())
        .map(|entry| entry.into_path())
}

fn read(path: &Path) -> String {
    fs::read_to_string(path).unwrap()
}
