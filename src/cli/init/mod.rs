//! `cxtm init`: an adapter, an engine file and tests to start from.

mod for_preset;
mod shape;

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};

use super::{Status, interrupt};
use crate::location::Location;
use base::{files, text};

#[derive(Debug, clap::Args)]
pub(super) struct Args {
    /// The language that the engine is written in [default with --preset: that of the project here, or else python]
    #[arg(long, ignore_case = true, required_unless_present = "preset")]
    language: Option<Language>,
    /// Write tests and an adapter for this preset's inputs [default: an adapter for Topic Maps]
    #[arg(long, value_name = "NAME|FILE.toml")]
    preset: Option<PathBuf>,
    /// The folder that holds the preset's suite [default: where `cxtm fetch` put it]
    #[arg(long, value_name = "DIR", requires = "preset")]
    root: Option<PathBuf>,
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

/// The files to write, each with its content. The one to edit comes first.
type Starter = Vec<(&'static str, String)>;

pub(super) fn run(args: Args) -> anyhow::Result<Status> {
    let folder = args.folder.unwrap_or_default();
    let language = args.language.unwrap_or_else(language_here);
    let location = Location {
        preset: args.preset,
        root: args.root,
        ..Location::default()
    };
    let starter = match &location.preset {
        Some(preset) => for_preset::starter(language, &location, preset)?,
        None => starter(language),
    };
    for (name, _) in &starter {
        let path = folder.join(name);
        ensure!(
            path.symlink_metadata().is_err(),
            "{} exists, so nothing was written; name another folder: cxtm init DIR --language …",
            path.display()
        );
    }
    // From here Ctrl-C waits, so that it leaves no draft.
    interrupt::watch();
    for (name, content) in &starter {
        let path = folder.join(name);
        fs::create_dir_all(path.parent().unwrap_or(&folder))
            .and_then(|()| files::write(&path, content))
            .with_context(|| format!("cannot write {}", path.display()))?;
    }

    let mut out = anstream::stdout();
    for (name, _) in &starter {
        writeln!(out, "wrote {}", as_word(&folder.join(name)))?;
    }
    let in_folder = |name| as_word(&folder.join(name));
    let (adapter, engine) = (in_folder(starter[0].0), in_folder(ENGINE_FILE));
    let stand_in = match location.preset {
        Some(_) => "a placeholder for your engine that accepts every input",
        None => "cxtm's own reader in place of your engine",
    };
    writeln!(out, "\nIt runs as it is, with {stand_in}.")?;
    writeln!(out, "Call your engine from `read` in {adapter}, then:\n")?;

    let mut check = "cxtm check".to_owned();
    for argument in location.arguments() {
        check += &format!(" {}", as_word(argument.as_ref()));
    }
    check += &format!(" --engine {engine}");
    let tests = || in_folder(starter[1].0);
    let commands = match (&location.preset, language) {
        (None, _) => vec![format!("cxtm doctor --engine {engine}"), check],
        (_, Language::Python) => vec![check, format!("pytest {}  # needs the cxtm wheel", tests())],
        (_, Language::Node) => vec![
            check,
            format!("node --test {}  # needs the cxtm npm package", tests()),
        ],
        (_, Language::Java) => vec![check],
        (_, Language::Rust) => vec![format!("cargo test --manifest-path {}", tests())],
    };
    for command in commands {
        writeln!(out, "  {command}")?;
    }
    Ok(Status::Success)
}

fn language_here() -> Language {
    let signs = [
        ("pyproject.toml", Language::Python),
        ("Cargo.toml", Language::Rust),
        ("package.json", Language::Node),
        ("pom.xml", Language::Java),
        ("build.gradle", Language::Java),
        ("build.gradle.kts", Language::Java),
    ];
    let found = signs.into_iter().find(|(file, _)| Path::new(file).exists());
    found.map_or(Language::Python, |(_, language)| language)
}

/// The starter for Topic Maps.
fn starter(language: Language) -> Starter {
    macro_rules! from {
        ($path:literal) => {
            include_str!(concat!("../../../adapters/", $path)).to_owned()
        };
    }
    match language {
        Language::Python => vec![
            ("adapter.py", from!("python/adapter.py")),
            ("cxtm_adapter.py", from!("python/cxtm_adapter.py")),
            (ENGINE_FILE, from!("python/engine.toml")),
        ],
        Language::Node => vec![
            ("adapter.mjs", from!("node/adapter.mjs")),
            ("cxtm-adapter.mjs", from!("node/cxtm-adapter.mjs")),
            (ENGINE_FILE, from!("node/engine.toml")),
        ],
        Language::Java => vec![
            ("Adapter.java", from!("java/Adapter.java")),
            ("CxtmAdapter.java", from!("java/CxtmAdapter.java")),
            (ENGINE_FILE, from!("java/engine.toml")),
        ],
        Language::Rust => vec![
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
