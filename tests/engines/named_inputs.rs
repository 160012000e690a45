//! A preset's named inputs, through each transport that is not a command.

use cxtm::harness::{Check, Engine, Failure, Input, Response};
use serde_json::{Value, json};

use super::json_lines;
use super::mock::{Mock, reply};
use crate::support::Folder;

const PRESET: &str = r##"
syntax = "toy"
cases = { files = "cases.json", each = "/*", invalid-if = "#/bad" }
inputs = { rule = "#/rule", data = "text:#/data", lib = "lib/" }
bases = { lib = "urn:lib/" }
"##;

fn suite() -> Folder {
    Folder::with(&[
        ("p.toml", PRESET),
        ("cases.json", r#"[{"rule": 1.0, "data": "é"}]"#),
        ("lib/a/b", "b"),
    ])
}

#[test]
fn a_long_lived_process_gets_the_path_of_their_list_and_may_give_no_output() {
    let tree = suite();
    let body = r#"list=${line#*\"inputs\":\"}; cp "${list%%\"*}" list; cp "$path" first; reply '"status":"accepted"'"#;
    tree.script(&json_lines::engine(r#"{"protocol":1}"#, body));
    tree.write(
        "engine.toml",
        "transport = 'json-lines'\ncommand = 'sh engine.sh'",
    );
    tree.check("--preset p.toml --engine engine.toml").exits(0);
    let list: Value = serde_json::from_str(&tree.read("list")).unwrap();
    assert_eq!(tree.read("first"), "1.0");
    assert!(
        list["data"][0]["path"]
            .as_str()
            .unwrap()
            .ends_with("/data.txt")
    );
    assert_eq!(list["lib"][0]["base"], "urn:lib/");
}

#[test]
fn a_server_gets_their_contents() {
    let (tree, mock) = (suite(), Mock::new(|_| reply(200, "")));
    tree.write("engine.toml", mock.engine_file());
    tree.check("--preset p.toml --engine engine.toml").exits(0);
    let posted = mock.seen().into_iter().find(|it| it.line == "POST /case");
    let posted: Value = serde_json::from_str(&posted.unwrap().body).unwrap();
    let expected = json!({
        "rule": [{"name": "rule.json", "base": "file:///cxtm/case/rule.json", "content": "MS4w"}],
        "data": [{"name": "data.txt", "base": "file:///cxtm/case/data.txt", "content": "w6k="}],
        "lib": [{"name": "a/b", "base": "urn:lib/a/b", "content": "Yg=="}],
    });
    assert_eq!(posted["inputs"], expected);
}

#[test]
fn a_rust_engine_gets_their_paths() {
    struct Reader;

    impl Engine for Reader {
        fn name(&self) -> &str {
            "reader"
        }

        fn read(&self, input: &Input<'_>) -> Result<Response, Failure> {
            assert_eq!(std::fs::read_to_string(input.named("data").unwrap())?, "é");
            assert!(
                input.named("lib").unwrap().join("a/b").is_file() && input.named("bad").is_none()
            );
            Ok(Response::accepted(""))
        }
    }

    let tree = suite();
    let check = Check::new().root(tree.path("")).preset(tree.path("p.toml"));
    check.run(&Reader).unwrap().assert_passed();
}
