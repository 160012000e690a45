use crate::support::Folder;

const OPERA: &str = r#"
%prefix psi <http://example.org/psi/>
tosca isa opera; psi:tosca;
    - "Tosca" @italian ("tosca" @sort);
    synopsis: <tosca.html>;
    note: "Act 1 & [more]" .
composed-by(work: tosca, composer: puccini) @history
puccini psi:puccini .
"#;

const SYNTAXES: [&str; 8] = [
    "ctm", "xtm1", "xtm2", "xtm21", "ltm", "jtm", "jtm11", "tmxml",
];

#[test]
fn each_syntax_is_written_tidily_and_reads_back_from_another_folder() {
    let folder = Folder::new();
    folder.write("opera.ctm", OPERA);
    std::fs::create_dir(folder.path("out")).unwrap();
    let canonical = folder.cxtm("canon opera.ctm").output();
    let mut all = String::new();
    for syntax in SYNTAXES {
        assert_eq!(
            folder
                .cxtm(&format!("convert opera.ctm --to {syntax} -o out/copy"))
                .output(),
            ""
        );
        assert_eq!(
            folder
                .cxtm(&format!("canon --syntax {syntax} out/copy"))
                .output(),
            canonical
        );
        all += &format!("=== {syntax}\n{}", folder.read("out/copy"));
    }
    insta::assert_snapshot!(all);
}

#[test]
fn a_loss_is_refused_with_nothing_written() {
    let folder = Folder::new();
    folder.write("a.ctm", r#"a - nickname: "A"; age: 7 ."#);
    folder.write("a.ltm", "old");
    for line in ["convert a.ctm --to ltm", "convert a.ctm -o a.ltm"] {
        let run = folder.cxtm(line);
        assert_eq!((run.status, run.stdout.as_str()), (2, ""));
        for part in ["1 name type", "<#nickname>", "1 datatype", "--allow-loss"] {
            assert!(run.stderr.contains(part), "{}", run.stderr);
        }
    }
    assert_eq!(folder.read("a.ltm"), "old");

    let run = folder.cxtm("convert a.ctm -o a.ltm --allow-loss");
    assert_eq!(run.status, 0);
    assert!(
        run.stderr.starts_with("warning: 1 name type"),
        "{}",
        run.stderr
    );
    folder.write("nearest.ctm", r#"a - "A"; age: "7" . nickname ."#);
    assert_eq!(
        folder.cxtm("canon a.ltm").output(),
        folder.cxtm("canon nearest.ctm").output()
    );
}

#[test]
fn each_kind_of_loss_is_named() {
    let folder = Folder::new();
    let mut all = String::new();
    for (source, syntax) in [
        (
            "<urn:x:1> . <urn:x:2> . <urn:x:3> . <urn:x:4> . <urn:x:5> .",
            "xtm2",
        ),
        (r#"a - "bell \u0007" ."#, "xtm21"),
        (
            r#"a b: "<p>"^^<http://www.w3.org/2001/XMLSchema#anyType> ."#,
            "xtm21",
        ),
        ("a(b: c ~ r)", "tmxml"),
        ("a ^<urn:x:a> .", "tmxml"),
        (r#"a - "A" ~ r ."#, "ltm"),
        (
            "%prefix c <http://www.topicmaps.org/xtm/1.0/core.xtm#> c:class-instance(c:class: a, c:instance: b)",
            "xtm1",
        ),
    ] {
        folder.write("in.ctm", source);
        let run = folder.cxtm(&format!("convert in.ctm --to {syntax}"));
        assert_eq!(run.status, 2, "{source}");
        all += &run.stderr;
    }
    folder.write("in.ltm", "#TOPICMAP id");
    all += &folder.cxtm("convert in.ltm --to ctm").stderr;
    insta::assert_snapshot!(all);
}

#[test]
fn a_locator_that_depends_on_the_name_of_the_input_gets_a_warning() {
    let folder = Folder::new();
    folder.write("itself.ltm", r#"[a %""]"#);
    folder.write("longer.ltm", r#"[a %"longer.ltm.bak"]"#);
    for (file, syntax, is_same) in [
        ("itself", "jtm", true),
        ("itself", "ctm", false),
        ("longer", "jtm", false),
    ] {
        let run = folder.cxtm(&format!("convert {file}.ltm -o out.{syntax}"));
        assert_eq!((run.status, run.stderr.contains("--base")), (0, !is_same));
        let [before, after] = [format!("canon {file}.ltm"), format!("canon out.{syntax}")]
            .map(|it| folder.cxtm(&it).output());
        assert_eq!(before == after, is_same);
    }
}

#[test]
fn trouble_has_the_documented_statuses() {
    let folder = Folder::new();
    folder.write("a.ctm", "a .");
    folder.write("bad.ctm", "a");
    for (line, status, message) in [
        ("convert bad.ctm --to jtm", 65, "bad.ctm:1"),
        (
            "convert a.ctm --to rdf",
            69,
            "no writer for the syntax `rdf`",
        ),
        ("convert missing.ctm --to jtm", 2, "missing.ctm"),
        ("convert a.ctm -o a.jtm.gz", 2, "give --to"),
        (
            "convert a.ctm -o missing/a.jtm",
            2,
            "cannot write the output to missing/a.jtm",
        ),
        ("convert a.ctm", 2, "--to"),
    ] {
        let run = folder.cxtm(line);
        assert_eq!(run.status, status, "{line}");
        assert!(run.stderr.contains(message), "{line}: {}", run.stderr);
    }
}
