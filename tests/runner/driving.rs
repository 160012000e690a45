//! What helps a user to drive the cases: `list --json`, `init --preset`, and the name of a command.

use serde_json::{Value, json};

use super::toy;
use crate::support::{FIRST, Folder, THIRD};

const PRESET: &str = "model = 'value'
[cases]
files = 'cases.json'
each = '/*'
invalid-if = 'not #/gives'
expected = '#/gives'
[inputs]
query = 'text:#/query'
data = '#/data'
library = 'lib/'
";

fn queries() -> Folder {
    let cases = r#"[{"query": "a", "data": [1], "gives": 1}, {"query": "?", "data": {}}]"#;
    Folder::with(&[
        ("mine.toml", PRESET),
        ("s/cases.json", cases),
        ("s/lib/x", ""),
    ])
}

fn listed(folder: &Folder, options: &str) -> Vec<Value> {
    let lines = folder.cxtm(&format!("list --json {options}")).output();
    lines
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

#[test]
fn each_case_is_listed_with_its_files() {
    let folder = toy();
    folder
        .write("invalid/toy/third.toy", b"\xff")
        .remove("baseline/toy/second.toy.cxtm");
    let cases = listed(&folder, "--root .");
    assert_eq!([&cases[0]["id"], &cases[0]["kind"]], [FIRST, "valid"]);
    let input = json!([{"name": "input", "path": "in/toy/first.toy", "text": "first\n"}]);
    assert_eq!(cases[0]["inputs"], input);
    assert_eq!(cases[0]["expected"][0]["text"], "first\n");
    assert!(cases[0]["broken"].is_null() && cases[1]["broken"].is_string());
    assert_eq!(
        [&cases[2]["id"], &cases[2]["inputs"][0]["base64"]],
        [THIRD, "/w=="]
    );
    assert_eq!(listed(&folder, "--root . --case third.toy").len(), 1);
}

#[test]
fn named_inputs_are_listed_in_order() {
    let cases = listed(&queries(), "--preset mine.toml --root s");
    let inputs = &cases[0]["inputs"];
    assert_eq!(inputs[0], json!({"name": "query", "text": "a"}));
    assert_eq!(
        [&inputs[1]["name"], &inputs[2]["name"]],
        ["data", "library"]
    );
    assert!(inputs[2]["text"].is_null() && inputs[2]["path"].is_string());
    assert_eq!(cases[0]["expected"][0]["format"], "json");
}

#[test]
fn a_starter_passes_each_input_in_the_form_that_all_cases_allow() {
    let folder = queries();
    folder.cxtm("init --preset mine.toml --root s").exits(0);
    let adapter = folder.read("adapter.py");
    for call in [
        r#"case.text("query")"#,
        r#"case.json("data")"#,
        r#"inputs.get("library""#,
    ] {
        assert!(adapter.contains(call), "{adapter}");
    }
    let test = folder.read("test_conformance.py");
    assert!(test.contains(r#"suite(read, preset="mine.toml", root="s")"#));
    assert!(!folder.read("engine.toml").contains("STAND_IN"));
    folder
        .cxtm("init --preset mine.toml --root s")
        .fails(2, "nothing was written");

    folder.write("package.json", "{}");
    folder.cxtm("init --preset mine.toml --root s js").exits(0);
    assert!(folder.read("js/read.mjs").contains(r#"c.json("data")"#));
}

#[test]
fn a_command_is_named_after_its_script() {
    for (command, name) in [
        ("python3 tools/parse.py {}", "parse.py"),
        ("/usr/bin/python3.12 -X utf8 -u -m my.parser", "my.parser"),
        ("env A=b uv run --with x python parse.py", "parse.py"),
        ("java -cp lib.jar -Xmx1g Main {}", "Main"),
        ("java -jar build/tool.jar", "tool.jar"),
        ("node --import tsx 'my parser.ts'", "my parser.ts"),
        ("sh -c cat", "sh"),
        ("python3 {}", "python3"),
        ("go run .", "go"),
        ("./tool --config x.toml {}", "tool"),
    ] {
        let config = runner::engine::Config::from_command(command, None, model::Models(&[]));
        assert_eq!(config.unwrap().name(), name, "{command}");
    }
}

#[test]
fn a_claim_that_names_a_command_after_its_program_still_verifies() {
    let folder = toy();
    folder.write("other.toml", "command = 'cat {}'\n");
    let run = folder.check("--cmd 'sh engine.sh {}' --engine other.toml");
    let claim = run.record.to_string().replace("\"engine.sh\"", "\"sh\"");
    folder.write("claim.json", claim);
    let run = folder.cxtm("verify claim.json --root . --cmd 'sh engine.sh {}'");
    run.exits_saying(0, "3 cases run again");
}
