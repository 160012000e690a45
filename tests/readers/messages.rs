//! What a rejection looks like.

use cxtm::syntax::Syntax;

use super::{XTM_1, XTM_2, read};
use crate::support::Folder;

#[test]
fn a_rejection_shows_the_place_the_cause_and_the_reason() {
    let jtm = |topic: &str| {
        format!("{{\"version\": \"1.0\", \"item_type\": \"topicmap\",\n \"topics\": [{topic}]}}")
    };
    let folder = Folder::new();
    folder.write("parts/bad.sub", "a .\r\nb - 1 .");
    let documents: Vec<(&str, Vec<u8>)> = vec![
        ("block.ctm", "tosca - \"Tosca\"\npuccini .".into()),
        ("prefix.ctm", "ex:tosca .".into()),
        ("call.ctm", "def born($who, $year) end\npuccini born(1858, lucca) .".into()),
        ("argument.ctm", "def called($t, $n) $t - $n . end\ncalled(tosca, 1900)".into()),
        ("bytes.ctm", b"a .\nb - \"caf\xE9\" .".into()),
        ("control.ctm", "a - \"\u{1b}[2J\" \u{202E} .".into()),
        ("include.ctm", "%include <parts/bad.sub>".into()),
        ("missing.ctm", "%include <parts/none.sub>".into()),
        ("model.ctm", "a - \"x\" ~ r .\nb - \"y\" ~ r .".into()),
        ("long.ctm", format!("{}! {}", "a . ".repeat(1000), "b . ".repeat(1000)).into()),
        ("topic.ltm", "[tosca = \"Tosca\"\n[puccini]".into()),
        ("type.xtm", format!("{XTM_2}\n<topic id='t'><occurrence>\n  <resourceData/></occurrence></topic></topicMap>").into()),
        ("tags.xtm", format!("{XTM_2}\n<topic id='t'>\n</topicMap>").into()),
        ("attribute.xtm", format!("{XTM_1}\n<topic id='t'><instanceOf><topicRef href='#c'/></instanceOf></topic></topicMap>").into()),
        ("other.xtm", "<topicMap version='2.0'/>".into()),
        ("prefix.xml", "<map>\n<opera id='t'><title scope='ex:it'>x</title></opera></map>".into()),
        ("member.jtm", jtm(r#"{"subject_identifier": ["x:a"]}"#).into()),
        ("shape.jtm", jtm(r#"{"subject_identifiers": "x:a"}"#).into()),
        ("value.jtm", jtm(r#"{"subject_identifiers": ["x:a"], "names": [{"value": 1}]}"#).into()),
    ];
    let message = |(name, bytes): (&str, Vec<u8>)| {
        let run = folder.write(name, bytes).canon(name);
        assert_eq!(run.status, 65, "{name}");
        run.stderr
    };
    insta::assert_snapshot!(
        "rejections",
        documents
            .into_iter()
            .map(message)
            .collect::<Vec<_>>()
            .join("\n")
    );
}

#[test]
fn each_mistake_in_json_is_named() {
    let map =
        |topic: &str| format!(r#"{{"version":"1.1","item_type":"topicmap","topics":[{topic}]}}"#);
    let lone = |rest: &str| format!(r#"{{"version":"1.1","item_type":"association",{rest}}}"#);
    #[rustfmt::skip]
    let cases: [(String, &str); _] = [
        ("".into(), "the document ends too soon, in a value"),
        (r#"{"a":["#.into(), "the document ends too soon, in a list"),
        (r#"{"a":1"#.into(), "the document ends too soon, in an object"),
        (r#"{"a"#.into(), "the document ends too soon, in a string"),
        ("{} x".into(), "text follows the end of the document"),
        (r#"{"a":1,}"#.into(), "trailing comma"),
        (r#"{"a" 1}"#.into(), "expected `:`"),
        ("{a:1}".into(), "key must be a string"),
        ("[]".into(), "found an array, but expected an object"),
        (map("1 2"), "expected `,` or `]`"),
        (map("01"), "invalid number"),
        (map(r#""\x""#), "invalid escape"),
        (map("\"\t\""), r"control character (\u0000-\u001F) found while parsing a string"),
        (map("1e999"), "number out of range"),
        (map(r#"{"\ud800":1}"#), "this string holds half of a surrogate pair, which is no character"),
        (map(r#"{"names":[{}]}"#), "missing member `value`"),
        (map(r#"{"names":[],"names":[]}"#), "duplicate member `names`"),
        (map(r#"{"names":true}"#), "found boolean `true`, expected an array"),
        (lone(r#""roles":[]"#), "missing member `type`"),
        (lone(r#""roles":[1.5]"#), "found floating point `1.5`, expected an object"),
    ];
    for (json, message) in cases {
        let error = read(json.as_str(), Syntax::Jtm).unwrap_err();
        assert_eq!(error.diagnostic().message(), message, "{json}");
    }
}
