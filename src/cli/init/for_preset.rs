//! The files that `cxtm init --preset` writes.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use askama::Template;
use base::toml_file;

use super::shape::{Shape, is_plain};
use super::{ENGINE_FILE, Language, Starter};
use crate::catalog;
use crate::location::Location;

/// The options that find the suite, each with its value as a string of the language.
type Options = Vec<(&'static str, String)>;

#[derive(Template)]
#[template(path = "init/templates/adapter.py.txt")]
struct PythonAdapter<'a> {
    shape: &'a Shape,
}

#[derive(Template)]
#[template(path = "init/templates/test_conformance.py.txt")]
struct PythonTest {
    options: Options,
}

#[derive(Template)]
#[template(path = "init/templates/read.mjs.txt")]
struct NodeRead<'a> {
    shape: &'a Shape,
}

#[derive(Template)]
#[template(path = "init/templates/conformance.test.mjs.txt")]
struct NodeTest {
    options: Options,
}

#[derive(Template)]
#[template(path = "init/templates/Adapter.java.txt")]
struct JavaAdapter<'a> {
    shape: &'a Shape,
    syntaxes: String,
}

#[derive(Template)]
#[template(path = "init/templates/conformance.rs.txt")]
struct RustTest<'a> {
    shape: &'a Shape,
    options: Options,
}

#[derive(Template)]
#[template(path = "init/templates/Cargo.toml.txt")]
struct RustManifest {
    source: String,
    features: toml::Value,
}

const NODE_ADAPTER: &str = include_str!("templates/adapter.mjs.txt");

/// The second file is the one that a test runner is given.
pub(super) fn starter(language: Language, location: &Location, preset: &Path) -> Result<Starter> {
    let shape = &Shape::of(&location.open()?)?;
    let mut paths = vec![("preset", preset)];
    paths.extend(location.root.as_deref().map(|root| ("root", root)));
    let mut options = Options::new();
    for (key, path) in paths {
        options.push((key, literal(language, path)?));
    }

    let mut files = match language {
        Language::Python => vec![
            ("adapter.py", PythonAdapter { shape }.render()?),
            ("test_conformance.py", PythonTest { options }.render()?),
        ],
        Language::Node => vec![
            ("read.mjs", NodeRead { shape }.render()?),
            ("conformance.test.mjs", NodeTest { options }.render()?),
            ("adapter.mjs", NODE_ADAPTER.to_owned()),
        ],
        Language::Java => {
            let are_plain = shape.syntaxes.iter().all(|it| is_plain(it));
            ensure!(
                are_plain,
                "the name of a syntax cannot be written into code"
            );
            let syntaxes = Vec::from_iter(shape.syntaxes.iter().map(|it| format!("\"{it}\"")));
            let syntaxes = syntaxes.join(", ");
            vec![("Adapter.java", JavaAdapter { shape, syntaxes }.render()?)]
        }
        Language::Rust => {
            return Ok(vec![
                (
                    "conformance/tests/conformance.rs",
                    RustTest { shape, options }.render()?,
                ),
                (
                    "conformance/Cargo.toml",
                    rust_manifest(shape, preset)?.render()?,
                ),
            ]);
        }
    };
    // The helper and the engine file are those of the starter for Topic Maps, less its stand-in.
    for (name, content) in super::starter(language).into_iter().skip(1) {
        let paragraphs = content.split_inclusive("\n\n");
        let kept = paragraphs.filter(|it| name != ENGINE_FILE || !it.contains("[env]"));
        files.push((name, kept.collect()));
    }
    Ok(files)
}

fn literal(language: Language, path: &Path) -> Result<String> {
    let text = path.to_str();
    let text = text.with_context(|| format!("the path {} is not UTF-8", path.display()))?;
    Ok(match language {
        // Cargo runs a test in its package's folder, which is not the current one.
        Language::Rust if path.exists() && !catalog::presets().any(|it| it.name == text) => {
            format!("{:?}", std::path::absolute(path)?)
        }
        Language::Rust => format!("{text:?}"),
        _ => serde_json::to_string(text)?,
    })
}

fn rust_manifest(shape: &Shape, preset: &Path) -> Result<RustManifest> {
    let mut features = vec!["trials"];
    let keys: toml::Table = toml_file::parse(&catalog::preset(preset)?.text)?;
    if keys.get("cases").is_some_and(|it| it.get("jq").is_some()) {
        features.push("jq");
    }
    features.extend(catalog::feature_of(shape.model));

    // The checkout that this program was built from has the very same suites and rules.
    let checkout = env!("CARGO_MANIFEST_DIR");
    let source = match Path::new(checkout).join("Cargo.toml").is_file() {
        true => format!("path = {}", toml::Value::from(checkout)),
        false => format!("version = \"{}\"", env!("CARGO_PKG_VERSION")),
    };
    Ok(RustManifest {
        source,
        features: features.into(),
    })
}
