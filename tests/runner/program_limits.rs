//! A preset's program sees only the root, always ends, and is told where it went wrong.

use super::programs::{PRESET, preset, program};

#[test]
fn a_program_that_loops_recurses_or_grows_is_stopped() {
    for (code, limit) in [
        (
            r#""x" * 1e6 | repeat(try length catch 0 | empty)"#,
            "million steps",
        ),
        (
            "reduce range(100) as $x (0; [., .]) | . == .",
            "million steps",
        ),
        ("def f: 1 + f; f", "nested calls"),
        ("def f: f, 1; f", "nested calls"),
        ("def f(g): f(g); f(.)", "nested calls"),
        ("def f: try f catch f; f", "nested calls"),
        ("reduce range(1e7) as $x (0; [.])", "1000 levels"),
        (
            "reduce range(1e7) as $x (0; . as $a | {} | .a = $a)",
            "1000 levels",
        ),
        (
            r#""a" * 2e6 | try test("^(a(?=a)|b)*(?=x)")"#,
            "regular expressions",
        ),
        (r#""x" * 1e12"#, "1 GiB"),
        (".[1e12] = 1", "1 GiB"),
        ("2 | def f: . * . | f; f", "bits in an integer"),
    ] {
        program("", code)
            .cxtm(&format!("list {PRESET}"))
            .exits_saying(2, "data/a.json: the program was stopped")
            .says(limit);
    }
}

#[test]
fn a_program_cannot_be_too_deep_to_compile() {
    for (code, words) in [
        ("-".repeat(3990) + "1", "a case is an object"),
        ("1+".repeat(1990) + "1", "a case is an object"),
        ("-".repeat(30_000) + "1", "4000 tokens"),
        (format!("\"{}\"", "\\(1)".repeat(7000)), "4000 tokens"),
        (format!("\"{}\"", "\\n".repeat(15_000)), "4000 tokens"),
        ("(".repeat(30_000), "closing parenthesis"),
        ("(".repeat(40_000), "32 KiB"),
    ] {
        program("", &code)
            .cxtm(&format!("list {PRESET}"))
            .fails(2, words);
    }
}

#[test]
fn a_program_sees_nothing_but_the_root() {
    for (code, words) in [
        ("env", "there is no `env`"),
        ("$ENV", "there is no `$ENV`"),
        ("input", "there is no `input`"),
        ("now", "there is no `now`"),
        ("0 | localtime", "there is no `localtime`"),
        ("halt", "there is no `halt`"),
        (r#"import "a" as $a; ."#, "cannot load modules"),
        (r#"read("../x"; "text")"#, "outside the root"),
        (r#"{input: file("/x")}"#, "outside the root"),
        (r#"exists("data/../../x")"#, "outside the root"),
        (r#"glob("../*")"#, "outside the root"),
        (r#"{input: "", beside: {"../x": ""}}"#, "not a path within"),
    ] {
        program("", code)
            .cxtm(&format!("list {PRESET}"))
            .fails(2, words);
    }
}

#[cfg(unix)]
#[test]
fn a_link_does_not_lead_a_program_outside_the_root() {
    let outside = crate::support::Folder::with(&[("file", "secret")]);
    let tree = program("", r#"exists("link/file"), read("link/file"; "text")"#);
    std::os::unix::fs::symlink(outside.path(""), tree.path("link")).unwrap();
    let yielded = tree.yields();
    assert!(yielded.starts_with("false\nerror: ") && !yielded.contains("secret"));
}

#[test]
fn an_error_names_the_file_and_the_place_in_the_preset() {
    for (code, words) in [
        ("1\n| [1,\n  2 3]", "line 8, column 5"),
        ("1\n  | nothing(1)", "`nothing/1` (line 7, column 5"),
        (". as [$a] ?// $a | 1", "there is no `?//`"),
        (r#""\ud83d""#, "a surrogate"),
        ("debug", "--yields"),
        ("{one-of: 1}", "quotation marks"),
        (
            "(try error(1) catch .)\n| {input: .text}",
            "data/a.json: cannot index 1 with \"text\" (line 7, column 11",
        ),
    ] {
        program("", code)
            .cxtm(&format!("list {PRESET}"))
            .fails(2, words);
    }
}

#[test]
fn an_error_in_one_case_leaves_the_others_to_run() {
    let tree = preset("", "json", ".[] | {name, input: (.in | ascii_upcase)}");
    let cases = r#"[{"name": "x", "in": "a"}, {"in": 1}, {"name": "", "in": "b"}, {"name": "y", "in": "c"}]"#;
    tree.write("data/a", cases)
        .check_program()
        .exits(1)
        .has_outcomes("cantTell cantTell passed passed");
}
