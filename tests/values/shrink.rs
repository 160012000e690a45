use crate::support::{Folder, Run};

/// The reference engine, except that it writes every name "Needle" in lower case.
const MISSPELLS: &str =
    r#"out=$("$CXTM" canon "$1") || exit; printf '%s\n' "$out" | sed s/Needle/needle/"#;

fn shrink(name: &str, input: impl AsRef<[u8]>, script: &str, options: &str) -> Run {
    shrink_in(&Folder::new(), name, input, script, options)
}

fn shrink_in(
    folder: &Folder,
    name: &str,
    input: impl AsRef<[u8]>,
    script: &str,
    options: &str,
) -> Run {
    folder.write(name, input);
    folder.write("engine.sh", script);
    folder.cxtm(&format!(
        "shrink {name} --cmd 'sh engine.sh {{}}' {options}"
    ))
}

/// `count` statements, one of which holds the needle.
fn haystack(count: usize, separator: &str, statement: impl Fn(usize, &str) -> String) -> String {
    let name = |n| {
        if n == count / 3 {
            "The Needle here"
        } else {
            "Hay"
        }
    };
    Vec::from_iter((0..count).map(|n| statement(n, name(n)))).join(separator)
}

#[track_caller]
fn assert_shrunk(run: &Run, text: &str, way: &str) {
    assert_eq!((run.status, run.stdout.trim()), (0, text), "{}", run.stderr);
    assert!(run.stderr.contains(way), "{}", run.stderr);
}

#[test]
fn a_thousand_topics_shrink_to_the_one_that_matters() {
    let map = haystack(1000, "\n", |n, name| {
        format!("t{n} isa thing; # no. {n}\n  - \"{name}\" @en;\n  size: {n} .")
    });
    let run = shrink("map.ctm", map, MISSPELLS, "");
    assert_shrunk(&run, "t333\n  - \"Needle\" .", "wrong output");
    let calls = run
        .stderr
        .split(" engine calls")
        .next()
        .unwrap()
        .rsplit(' ')
        .next()
        .unwrap();
    assert!(calls.parse::<u32>().unwrap() < 100, "{}", run.stderr);
}

#[test]
fn every_notation_is_cut_along_its_own_structure() {
    let ltm = haystack(9, "\n", |n, name| {
        format!("[t{n} : thing = \"{name}\" / en @\"http://example.org/{n}\"]")
    });
    assert_shrunk(
        &shrink("map.ltm", ltm, MISSPELLS, ""),
        r#"[t3 = "Needle"]"#,
        "wrong output",
    );

    let root = r#"<topicMap xmlns="http://www.topicmaps.org/xtm/" version="2.0">"#;
    let topic =
        |n, name: &str| format!(r#"<topic id="t{n}"><name><value>{name}</value></name></topic>"#);
    let run = shrink(
        "map.xtm",
        format!("{root}{}</topicMap>", haystack(9, "", topic)),
        MISSPELLS,
        "",
    );
    assert_shrunk(
        &run,
        &format!("{root}{}</topicMap>", topic(3, "Needle")),
        "wrong output",
    );

    let rows = haystack(9, ",", |n, name| format!(r#"{{"name":"{name}","id":{n}}}"#));
    assert_shrunk(
        &shrink("rows.json", format!("[{rows}]"), MISSPELLS, ""),
        r#"[{"name":"Needle"}]"#,
        "wrong output",
    );
}

#[test]
fn an_invalid_input_keeps_the_mistake_that_it_had() {
    let run = shrink(
        "map.ctm",
        "a - \"A\" .\nb isa nowhere:c .\nd .\n",
        "echo",
        "",
    );
    assert!(
        run.stdout.contains("nowhere:c") && run.stdout.len() < 20,
        "{run:?}"
    );
    assert!(run.stderr.contains("wrongly accepted"), "{run:?}");
}

/// Two crashes with the same exit status. The second hides behind the first.
const CRASHES: &str = r#"
    grep -q first "$1" && grep -q second "$1" && { echo "overflow at byte $(wc -c <"$1")" >&2; exit 1; }
    echo "null pointer" >&2; exit 1"#;

#[test]
fn one_crash_does_not_turn_into_another() {
    let map = "first .\nother .\nsecond .\n";
    assert_shrunk(
        &shrink("map.ctm", map, CRASHES, ""),
        "first .\nsecond .",
        "overflow",
    );
    assert_shrunk(
        &shrink("map.ctm", map, CRASHES, "--matching overflow"),
        "first .\nsecond .",
        "overflow",
    );
    assert_shrunk(
        &shrink("map.ctm", map, CRASHES, "--matching ''"),
        "",
        "null pointer",
    );
}

#[test]
fn an_engine_that_fails_on_everything_is_called_out() {
    let run = shrink("map.ctm", "a .", "exit 1", "");
    assert_shrunk(&run, "", "even on an empty input");
}

#[test]
fn a_message_that_is_never_the_same_does_not_stop_the_search() {
    let script =
        r#"grep -q second "$1" || exec "$CXTM" canon "$1"; echo $$ | tr 0-9 q-z >&2; exit 1"#;
    assert_shrunk(
        &shrink("map.ctm", "first .\nsecond .\n", script, ""),
        "second .",
        "crash",
    );
}

#[test]
fn matching_chooses_between_two_wrong_outputs() {
    let script = MISSPELLS.replace("s/Needle/needle/", "'s/Needle/needle/; s/Pin/pin/'");
    for name in ["Needle", "Pin"] {
        let run = shrink(
            "map.ctm",
            "a - \"Needle\" .\nb - \"Pin\" .\n",
            &script,
            &format!("--matching {name}"),
        );
        assert!(
            run.stdout.contains(name) && run.stdout.trim().lines().count() == 1,
            "{run:?}"
        );
    }
}

#[test]
fn included_files_are_named_and_no_other_neighbour_is_shown_to_the_engine() {
    let folder = Folder::with(&[("part.ctm", "a - \"Needle\" ."), ("private.txt", "")]);
    let script = format!("[ -e \"${{1%/*}}/private.txt\" ] && exit 1\n{MISSPELLS}");
    let run = shrink_in(
        &folder,
        "map.ctm",
        "%include <part.ctm>\nb .\n",
        &script,
        "",
    );
    assert_shrunk(&run, "%include <part.ctm>", "wrong output");
    assert!(run.stderr.contains("beside it: part.ctm"), "{run:?}");
}

#[test]
fn utf_16_is_cut_between_characters() {
    let utf16 = |text: &str| Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes));
    let root = r#"<topicMap xmlns="http://www.topicmaps.org/xtm/" version="2.0">"#;
    let map = |more| {
        utf16(&format!(
            "\u{FEFF}{root}{more}<topic id=\"é\"><name><value>Needle</value></name></topic></topicMap>"
        ))
    };
    let folder = Folder::new();
    shrink_in(
        &folder,
        "map.xtm",
        map("<topic id=\"世界\"/>"),
        MISSPELLS,
        "-o small.xtm",
    );
    assert_eq!(std::fs::read(folder.path("small.xtm")).unwrap(), map(""));
}

#[test]
fn a_failure_that_comes_and_goes_is_reported() {
    let script = format!(
        "[ -e \"$HERE/asked\" ] && exec \"$CXTM\" canon \"$1\"; touch \"$HERE/asked\"\n{MISSPELLS}"
    );
    let run = shrink("map.ctm", "a - \"Needle\" .", &script, "");
    assert!(
        run.status == 1 && run.stderr.contains("answers vary"),
        "{run:?}"
    );
}

#[test]
fn what_cannot_be_shrunk_is_refused_and_the_input_is_kept() {
    for (map, options, cause) in [
        ("a .", "", "nothing to shrink"),
        (
            "a - \"Needle\" .",
            "--matching Pin",
            "does not mention `Pin`",
        ),
        ("a - \"Needle\" .", "-o ./map.ctm", "is the input"),
        ("a - \"Needle\" .", "-o absent/map.ctm", "no such folder"),
    ] {
        let folder = Folder::new();
        let run = shrink_in(&folder, "map.ctm", map, MISSPELLS, options);
        assert!(run.status == 2 && run.stderr.contains(cause), "{run:?}");
        assert_eq!(folder.read("map.ctm"), map);
    }
}

#[test]
fn an_escape_stays_only_if_the_failure_needs_it() {
    let map = r#"<http://example.org/%61> - "\u004Eeedle\u0031" ."#;
    let run = shrink("map.ctm", map, MISSPELLS, "");
    assert_shrunk(
        &run,
        r#"<http://example.org/a> - "Needle1" ."#,
        "wrong output",
    );

    let script = r#"grep -q u0032 "$1" && exit 1; exec "$CXTM" canon "$1""#;
    let run = shrink("a.json", r#""\u0031\u0032\u0033""#, script, "");
    assert_shrunk(&run, r#""1\u00323""#, "crash");
}

#[test]
fn the_limit_on_output_is_not_chased_but_endless_output_is() {
    let folder = Folder::with(&[
        (
            "right.toml",
            "command = '{cxtm} canon {}'\nmax-output-mib = 1",
        ),
        (
            "endless.toml",
            "command = 'sh engine.sh {}'\nmax-output-mib = 1",
        ),
        (
            "engine.sh",
            r#"grep -q 7 "$1" && exec yes; exec "$CXTM" canon "$1""#,
        ),
        ("large.json", &format!("[1, \"{}\"]", "a".repeat(1 << 20))),
        ("small.json", "[1,7,2]"),
    ]);
    let run = folder.cxtm("shrink large.json --engine right.toml");
    run.says("the engine may be right")
        .fails(2, "`max-output-mib`");
    let run = folder.cxtm("shrink small.json --engine endless.toml");
    assert_shrunk(&run, "[7]", "`max-output-mib`");
}
