//! What a preset's program makes of each way of reading, and of jq's functions.

use super::programs::{PRESET, preset, program};
use crate::support::Folder;

impl Folder {
    /// What the program yields, a line each, without the headings.
    pub(super) fn yields(&self) -> String {
        let printed = self.cxtm(&format!("show --yields {PRESET}")).stdout;
        Vec::from_iter(printed.lines().filter(|it| !it.starts_with("--- "))).join("\n")
    }
}

fn read(way: &str, bytes: impl AsRef<[u8]>) -> String {
    preset("", way, ".").write("data/a", bytes).yields()
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    for (way, text, value) in [
        ("json", "{\"é\":\n[1.0]}\n2\n", "{\"é\":[1.0]}\n2"),
        (
            "yaml",
            "é: |\n  a\n  b\n---\n2\n---\n",
            "{\"é\":\"a\\nb\\n\"}\n2",
        ),
        ("toml", "z = '''\né\n'''\na = 2\n", r#"{"z":"é\n","a":2}"#),
        ("text", "é\n\nb\n", r#""é\n\nb\n""#),
        (
            "xml",
            "<a xmlns='x:y' k='é'>1\n<b/>2</a>",
            r#"{"name":"a","namespace":"x:y","attributes":{"k":"é","xmlns":"x:y"},"children":[{"name":"b","namespace":"x:y","attributes":{},"children":[],"text":""}],"text":"1\n2"}"#,
        ),
    ] {
        let marked = format!("\u{FEFF}{}", text.replace('\n', "\r\n"));
        let wide = Vec::from_iter(marked.encode_utf16().flat_map(u16::to_le_bytes));
        for bytes in [text.as_bytes(), marked.as_bytes(), &wide] {
            assert_eq!(read(way, bytes), value, "{way}");
        }
    }
    assert_eq!(read("text", "a\r\nb\n"), r#""a\r\nb\n""#);
    assert_eq!(read("bytes", "a\r\n"), r#""a\r\n""#);
}

#[test]
fn numbers_stay_as_they_were_written() {
    let numbers = "[1.0,-0,1E400,0.10,123456789012345678901234567890]";
    assert_eq!(read("json", numbers), numbers);
    assert_eq!(read("yaml", numbers), numbers);
    let spelled = preset("", "yaml", "., map(tostring)");
    assert_eq!(
        spelled.write("data/a", "[0x1F, 007, +1, '2', no]").yields(),
        "[31,7,1,\"2\",\"no\"]\n[\"0x1F\",\"007\",\"+1\",\"2\",\"no\"]"
    );
    assert_eq!(
        read("toml", "a = [1_000, 0xff, 1.50, 1979-05-27 07:32:00z]"),
        r#"{"a":[1000,255,1.50,"1979-05-27 07:32:00z"]}"#
    );
}

#[test]
fn yaml_has_aliases_and_merge_keys() {
    assert_eq!(
        read("yaml", "a: &x {b: 1, c: ~}\n1: {<<: *x, b: !!str 2}"),
        r#"{"a":{"b":1,"c":null},"1":{"b":"2","c":null}}"#
    );
}

#[test]
fn a_bad_file_is_named_with_its_line_and_breaks_only_its_own_cases() {
    let deep = format!("\n{}{}", "[".repeat(600), "]".repeat(600));
    for (way, sound, bad) in [
        ("json", "1", &b"{\"a\": 1,\n\"a\": 2}"[..]),
        ("json", "1", b"[1,\n]"),
        ("json", "1", b"\n\"\xE9\""),
        ("json", "1", deep.as_bytes()),
        ("yaml", "1", b"a: 1\na: 2"),
        ("yaml", "1", b"a: 1\nb: *none"),
        ("yaml", "1", deep.as_bytes()),
        ("toml", "", b"a = 1\na = 2"),
        ("xml", "<a/>", b"<a>\n</b>"),
    ] {
        let tree = preset("", way, "{input: $path}");
        let run = tree
            .write("data/a", sound)
            .write("data/b", bad)
            .check_program();
        run.exits(1).has_outcomes("passed cantTell");
        let message = run.typed_row("p/in/b").message;
        assert!(
            message.starts_with("data/b: ") && message.contains("line 2"),
            "{message}"
        );
    }
}

#[test]
fn an_object_with_a_repeated_key_can_be_handed_on_but_not_looked_into() {
    let file = "[{\"patch\":\n{\"op\": 1, \"op\": 2}}]";
    let yields = |code| preset("", "json", code).write("data/a", file).yields();
    assert_eq!(yields(".[].patch | tojson"), r#""{\"op\": 1, \"op\": 2}""#);
    for code in [
        ".[].patch.op",
        ".[].patch[]?",
        ".[].patch | try keys",
        "[..] | empty",
    ] {
        let error = "error: line 2: an object has the key \"op\" twice";
        assert!(yields(code).starts_with(error), "{code}");
    }
}

#[test]
fn text_that_unicode_cannot_hold_makes_only_that_case_untested() {
    let tree = preset(
        "model = 'value'",
        "json",
        r#"{name: "a", input: .[0], expected: 1}, {name: "b", input: "1", expected: .},
        {name: "c", input: (.[0] | tojson)}, {name: "d", input: "\"\(add)\"", expected: "😀"},
        {name: "e", input: read("latin"; "text")}, {name: "f", input: (read("latin"; "text") | tobytes)}"#,
    );
    tree.write("data/a", r#"["\ud83d", "\ude00"]"#)
        .write("latin", b"\xE9")
        .check_program()
        .has_outcomes("untested untested passed passed untested passed");
    let input = tree.cxtm(&format!("show c --input {PRESET}")).output();
    assert_eq!(input, r#""\ud83d""#);
}

#[test]
fn an_external_entity_is_read_only_under_the_root() {
    let outer = Folder::new();
    let keys = "[cases]\nfiles = 'a/top.xml'\nread = 'xml'\njq = '.text'";
    outer.write("p.toml", keys).write("outside", "secret");
    outer.write("root/b/part", b"<?xml encoding='ISO-8859-1'?><b>\xE9</b>");
    let read = |address: &str| {
        let top = format!("<!DOCTYPE a [<!ENTITY e SYSTEM '{address}'>]><a>&e;</a>");
        outer.write("root/a/top.xml", top);
        outer.cxtm("show --yields --preset p.toml --root root")
    };
    read("../b/part").exits_saying(0, "\"é\"");
    for address in ["../../outside", outer.path("outside").to_str().unwrap()] {
        read(address).exits(1).omits("secret");
    }
}

#[test]
fn functions_give_what_jq_gives() {
    let table = [
        (r#""a,b, c" | [splits(", *")]"#, r#"["a","b","c"]"#),
        (
            r#""aéb" | gsub("(?<x>\\p{Ll})"; "[\(.x)]")"#,
            r#""[a][é][b]""#,
        ),
        (r#""éb" | [match("(x)?(b)").captures[].offset]"#, "[-1,1]"),
        (
            r#""b" | capture("(?<x>x)?(?<y>b)")"#,
            r#"{"x":null,"y":"b"}"#,
        ),
        (r#""é, é, " | indices(", ")"#, "[1,4]"),
        (
            r#""aéb" | [.[1:], .[:-1], .[5:], length]"#,
            r#"["éb","aé","",3]"#,
        ),
        ("[1, 2, 1] | [index(1), rindex(1), index(3)]", "[0,2,null]"),
        (
            r#""aé" | [reverse, (null | reverse), ([1, 2] | reverse)]"#,
            r#"["éa",[],[2,1]]"#,
        ),
        (
            r#"[null, "ab"] | map(ltrimstr("a") | rtrimstr("x"))"#,
            r#"[null,"b"]"#,
        ),
        (r#""a\n\nb\n" | lines"#, r#"["a","","b"]"#),
        (
            r#"[1, null, "a\t"] | [join("-"), @tsv]"#,
            r#"["1--a\t","1\t\ta\\t"]"#,
        ),
        ("[1, 2, 3] | del(.[0, 2])", "[2]"),
        ("[1, 2, 3] | .[1:] = [0] | .[length / 2]", "0"),
        ("{a: 1, b: 2, c: 3} | del(.a)", r#"{"b":2,"c":3}"#),
        ("null | .a.b[1] = 4 / 2", r#"{"a":{"b":[null,2]}}"#),
        ("{a: {b: 1}} * {a: {c: 2}}", r#"{"a":{"b":1,"c":2}}"#),
        (
            r#"[{}, [], "", 1, true, null] | sort"#,
            r#"[null,true,1,"",[],{}]"#,
        ),
        ("{a: 1, b: 2} == {b: 2, a: 1.0}", "true"),
        (r#"[{name: "a", value: 1}] | from_entries"#, r#"{"a":1}"#),
        (
            r#"{a: ["xy"]} | [contains({a: ["x"]}), has("b")]"#,
            "[true,false]",
        ),
        (
            r#"["1F600" | fromhex] | implode | [., explode]"#,
            r#"["😀",[128512]]"#,
        ),
        (
            "def f($n): if $n > 0 then f($n - 1) else 0 end; f(20000)",
            "0",
        ),
        (
            r#"[$path, $dir, $stem, exists("data"), exists("x")]"#,
            r#"["data/a.json","data","a",true,false]"#,
        ),
        (
            "[foreach (1, 2, 3) as $x (0; select($x != 2) | . + $x)]",
            "[1,3]",
        ),
        (
            "[foreach (1, 2) as $x (0; . + 1, . + 10; [$x, .])]",
            "[[1,1],[1,10],[2,11],[2,20]]",
        ),
        (
            "[reduce (1, 2, 3) as $x (0; select($x != 2) | . + $x)]",
            "[3]",
        ),
        ("[reduce (1, 2) as $x (0; . + 1, . + 10)]", "[20]"),
        ("[[1]] | path(reduce (0, 0) as $x (.; .[$x]))", "[0,0]"),
        (
            r#"[2 * 3 % 4, 2 * (3 % 4), 1 + 7 % 4 % 2 * 3, "\(2 * 3 % 4)"]"#,
            r#"[2,6,4,"2"]"#,
        ),
        (r#""a" * 1500 | test("(.*?)(?=(?!x)b)")"#, "false"),
        (r#""ab" | gsub("a"; empty)"#, r#""ab""#),
        (
            "[171 / 16 % 16, -7 % 2, ([1, 2, 3] | .[:length / 2])]",
            "[10,-1,[1,2]]",
        ),
        (r#""=a=b" | [splits("(?<=.)(?==)")]"#, r#"["=a","=b"]"#),
        (
            r#""``a`b``" | capture("^(?<f>`+)(?<t>.*)\\k<f>$").t"#,
            r#""a`b""#,
        ),
        (
            r#""é=" * 5000 | [match("é(?=(=))"; "g")][-1].captures[0].offset"#,
            "9999",
        ),
        (
            r#""{{a}}" | [test("{{a}}"), test(["A", "i"])]"#,
            "[true,true]",
        ),
        (
            r#""a1b" | [scan("[a-z]"), scan("([a-z])(1)?")]"#,
            r#"["a","b",["a","1"],["b",null]]"#,
        ),
        (
            "{a: [1]} | [tostream]",
            r#"[[["a",0],1],[["a",0]],[["a"]]]"#,
        ),
        (
            "[fromstream(({a: [1, {}]}, 2) | tostream)]",
            r#"[{"a":[1,{}]},2]"#,
        ),
        ("[1 | truncate_stream([[0], 1], [[1, 0], 2])]", "[[[0],2]]"),
        ("[1, 3] | [bsearch(3), bsearch(2)]", "[1,-2]"),
        (
            r#""1970-01-02T00:00:00Z" | fromdate | [., todate]"#,
            r#"[86400,"1970-01-02T00:00:00Z"]"#,
        ),
        (
            r#""a,\"b,\"\"\n\"\r\n,c\r\n" | fromcsv"#,
            r#"[["a","b,\"\n"],["","c"]]"#,
        ),
        (r#"["a,\"b\nc,d", "a,b\nc"] | map(fromcsv?)"#, "[]"),
        (r#"glob("*/*.json")"#, r#"["data/a.json"]"#),
    ];
    let all = Vec::from_iter(table.iter().map(|(code, _)| format!("({code})"))).join(",\n");
    let yielded = program("", &all).yields();
    let expected = Vec::from_iter(table.iter().map(|(_, value)| *value));
    assert_eq!(Vec::from_iter(yielded.lines()), expected);
}
