//! `cxtm init`: an adapter and an engine file to start from.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};

use super::{Status, interrupt};
use base::{files, text};

#[derive(Debug, clap::Args)]
pub(super) struct Args {
    /// The language that the engine is written in
    #[arg(long, ignore_case = true)]
    language: Language,
    /// The folder to write to; no file in it is replaced [default: the current one]
    #[arg(value_name = "DIR")]
    folder: Option<PathBuf>,
}

#[derive(Debug, Clone, Copy, clap::ValueEnum)]
enum Language {
    Python,
    #[value(alias = "javascript")]
    Node,
    Java,
    Rust,
}

const ENGINE_FILE: &str = "engine.toml";

pub(super) fn run(args: Args) -> anyhow::Result<Status> {
    let folder = args.folder.unwrap_or_default();
    let starter = starter(args.language);
    for (name, _) in starter {
        let path = folder.join(name);
        ensure!(
            path.symlink_metadata().is_err(),
            "{} exists, so nothing was written; name another folder: cxtm init DIR --language …",
            path.display()
        );
    }
    // From here Ctrl-C waits, so that it leaves no draft.
    interrupt::watch();
    for (name, content) in starter {
        let path = folder.join(name);
        fs::create_dir_all(path.parent().unwrap_or(&folder))
            .and_then(|()| files::write(&path, content))
            .with_context(|| format!("cannot write {}", path.display()))?;
    }

    let mut out = anstream::stdout();
    for (name, _) in starter {
        writeln!(out, "wrote {}", as_word(&folder.join(name)))?;
    }
    let (adapter, engine) = (
        as_word(&folder.join(starter[0].0)),
        as_word(&folder.join(ENGINE_FILE)),
    );
    writeln!(
        out,
        "\nIt runs as it is, with cxtm's own reader standing in for your engine."
    )?;
    writeln!(out, "Call your engine from `read` in {adapter}, then:\n")?;
    writeln!(
        out,
        "  cxtm doctor --engine {engine}\n  cxtm check --engine {engine}"
    )?;
    Ok(Status::Success)
}

/// The files to write, each with its content. The one to edit comes first.
fn starter(language: Language) -> &'static [(&'static str, &'static str)] {
    macro_rules! from {
        ($path:literal) => {
            include_str!(concat!("../../adapters/", $path))
        };
    }
    match language {
        Language::Python => &[
            ("adapter.py", from!("python/adapter.py")),
            ("cxtm_adapter.py", from!("python/cxtm_adapter.py")),
            (ENGINE_FILE, from!("python/engine.toml")),
        ],
        Language::Node => &[
            ("adapter.mjs", from!("node/adapter.mjs")),
            ("cxtm-adapter.mjs", from!("node/cxtm-adapter.mjs")),
            (ENGINE_FILE, from!("node/engine.toml")),
        ],
        Language::Java => &[
            ("Adapter.java", from!("java/Adapter.java")),
            ("CxtmAdapter.java", from!("java/CxtmAdapter.java")),
            (ENGINE_FILE, from!("java/engine.toml")),
        ],
        Language::Rust => &[
            ("adapter/src/main.rs", from!("rust/main.rs")),
            ("adapter/Cargo.toml", from!("rust/Cargo.toml.in")),
            (ENGINE_FILE, from!("rust/engine.toml")),
        ],
    }
}

/// A path that can be pasted into a shell.
fn as_word(path: &Path) -> String {
    let path = path.to_string_lossy();
    text::one_line(&shlex::try_quote(&path).unwrap_or_default()).into_owned()
}
