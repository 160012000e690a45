//! Holds the code to the table in `ARCHITECTURE.md` of who may import whom.

use std::fs;

use regex::Regex;

use crate::support::{checkout, files};

/// For each module, what it may import besides itself. `None` allows anything.
fn table() -> Vec<(String, Option<Vec<String>>)> {
    let page = fs::read_to_string(checkout("ARCHITECTURE.md")).unwrap();
    let names = |cell: &str| Vec::from_iter(cell.split('`').skip(1).step_by(2).map(str::to_owned));
    let rows = page
        .lines()
        .skip_while(|line| !line.ends_with("| May import |"))
        .skip(2);
    let mut table = Vec::new();
    for row in rows.take_while(|line| line.starts_with('|')) {
        let cells: Vec<_> = row.split('|').collect();
        let allowed = (cells[3].trim() != "anything").then(|| names(cells[3]));
        table.extend(
            names(cells[1])
                .into_iter()
                .map(|module| (module, allowed.clone())),
        );
    }
    table
}

/// The modules that the file at `path` below `src` imports, apart from its tests.
fn imports(path: &str, code: &str) -> Vec<String> {
    let own: Vec<_> = path
        .trim_end_matches(".rs")
        .trim_end_matches("/mod")
        .split('/')
        .collect();
    let tests = Regex::new(r"(?s)\n#\[cfg\((all\()?test[^\n]*\nmod tests \{.*").unwrap();
    let comments = Regex::new(r"(?m)^\s*//.*$").unwrap();
    let code = tests.replace(code, "");
    let code = comments.replace_all(&code, "");
    let paths = Regex::new(r"\b(crate::|(?:super::)+|canon::)([\w:]*)").unwrap();
    let resolve = |found: regex::Captures<'_>| {
        let start = match &found[1] {
            "crate::" => &[][..],
            "canon::" => return "canon".to_owned(),
            supers => &own[..own.len().saturating_sub(supers.matches("super").count())],
        };
        module_of(&[start, &Vec::from_iter(found[2].split("::"))].concat())
    };
    paths.captures_iter(&code).map(resolve).collect()
}

/// The name that the table has for the item at `path`.
fn module_of(path: &[&str]) -> String {
    match path {
        ["syntax" | "tmcl", ..] => "models/topic_maps".to_owned(),
        ["models", model, ..] if model.starts_with(char::is_lowercase) => format!("models/{model}"),
        _ => path[0].to_owned(),
    }
}

#[test]
fn modules_import_only_what_the_table_allows() {
    let (source, table) = (checkout("src"), table());
    let mut breaches = Vec::new();
    for file in files(&source) {
        let path = file
            .strip_prefix(&source)
            .unwrap()
            .to_str()
            .unwrap()
            .replace('\\', "/");
        let is_exempt =
            ["lib.rs", "main.rs", "models/mod.rs"].contains(&&*path) || path.ends_with("/tests.rs");
        let Some(stem) = path.strip_suffix(".rs").filter(|_| !is_exempt) else {
            continue;
        };
        let module = module_of(&Vec::from_iter(stem.split('/')));
        let any_model = || {
            table
                .iter()
                .find(|row| row.0 == "models/*" && module.starts_with("models/"))
        };
        let row = table.iter().find(|row| row.0 == module).or_else(any_model);
        let Some(allowed) = &row
            .unwrap_or_else(|| panic!("{module} is not in the table"))
            .1
        else {
            continue;
        };
        let imports = imports(&path, &fs::read_to_string(&file).unwrap()).into_iter();
        let forbidden = imports.filter(|import| *import != module && !allowed.contains(import));
        breaches.extend(forbidden.map(|import| format!("{path} imports `{import}`")));
    }
    assert!(breaches.is_empty(), "{breaches:#?}");
}

#[test]
fn an_import_is_seen_however_it_is_written() {
    let code = "use crate::syntax::Reader; use super::super::models::value; use crate::{a, b}; canon::x(); super::y();";
    assert_eq!(
        imports("run/trial.rs", code),
        ["models/topic_maps", "models/value", "", "canon", "run"]
    );
}
