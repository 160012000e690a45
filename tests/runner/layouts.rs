//! Folders on disk: both layouts, awkward folder names, and the edge of the tree.

use std::os::unix::fs::symlink;

use super::toy;
use crate::support::{EMPTY_MAP, Folder};

const CHECK: &str = "check --root suite --report json=run.json";

/// A suite in the public layout, with one valid case.
fn public() -> Folder {
    let tree = Folder::new();
    tree.write("suite/ctm/in/a.ctm", "")
        .write("suite/ctm/baseline/a.ctm.cxtm", EMPTY_MAP);
    tree
}

#[test]
fn the_public_layout_needs_no_manifest_and_only_its_own_extension_is_a_case() {
    let tree = public();
    tree.write("suite/ctm/in/part.ctm.sub", "!")
        .write("suite/ctm/invalid/B.CTM", "!");
    assert_eq!(
        tree.cxtm(CHECK).exits(0).column("id"),
        ["ctm/in/a.ctm", "ctm/invalid/B.CTM"]
    );
    tree.cxtm("check --root suite/ctm --report json=run.json")
        .exits(0)
        .has_outcomes("passed passed");
}

#[test]
fn a_public_folder_without_a_reader_is_untested_with_the_reason() {
    let tree = public();
    tree.write("suite/snello/in/a.stm", "")
        .write("suite/snello/baseline/a.stm.cxtm", EMPTY_MAP);
    tree.cxtm(CHECK)
        .has_outcomes("passed untested")
        .exits_saying(0, "no reader for snello");
}

#[test]
fn a_root_without_suites_is_an_error() {
    let tree = Folder::new();
    tree.cxtm("check --root .")
        .exits_saying(2, "holds no suites");
    tree.cxtm("check --root nowhere").exits_saying(2, "nowhere");
}

#[test]
fn the_name_of_the_folder_changes_no_verdict() {
    let tree = Folder::new();
    let folder = "my suites 100%25 %zz Größe 試験";
    tree.cxtm(&format!("export '{folder}' ctm xtm2")).exits(0);
    std::fs::create_dir(tree.path(&format!("{folder}/tmp"))).unwrap();
    let embedded = tree.cxtm("check ctm xtm2 --report json=run.json");
    let check = format!("check --root '{folder}' --report json=run.json");
    assert_eq!(
        tree.cxtm(&check).exits(0).column("outcome"),
        embedded.column("outcome")
    );

    tree.write(
        "engine.toml",
        "command = '{cxtm} serve json-lines'\ntransport = 'json-lines'",
    );
    let mut staged = tree.command(&format!("{check} --engine engine.toml"));
    staged.env("TMPDIR", tree.path(&format!("{folder}/tmp")));
    assert_eq!(
        tree.run(&mut staged).exits(0).column("outcome"),
        embedded.column("outcome")
    );
}

#[test]
fn includes_reach_what_lies_beside_the_case_and_nothing_outside_the_tree() {
    let tree = public();
    tree.write("suite/ctm/in/parts/empty.sub", "")
        .write("private.sub", "confidential .");
    tree.write("suite/ctm/in/a.ctm", "%include <parts/empty.sub>\n")
        .cxtm(CHECK)
        .exits(0);

    symlink(tree.path("private.sub"), tree.path("suite/ctm/in/link.sub")).unwrap();
    let absolute = format!("file://{}", tree.path("private.sub").display());
    for target in ["../../../private.sub", &absolute, "link.sub"] {
        let run = tree
            .write("suite/ctm/in/a.ctm", format!("%include <{target}>\n"))
            .cxtm(CHECK);
        run.exits(1).omits("confidential");
        assert!(!run.record.to_string().contains("confidential"));
    }
}

#[test]
fn a_case_that_includes_a_file_outside_its_folder_is_broken_for_every_engine() {
    let tree = public();
    let outside = "%include <../../shared/s.ctm>\n";
    tree.write("suite/shared/s.ctm", "")
        .write("suite/ctm/in/b.ctm", "%include <b.sub>\n")
        .write("suite/ctm/in/b.sub", outside)
        .write("suite/ctm/baseline/b.ctm.cxtm", EMPTY_MAP)
        .write("suite/ctm/invalid/c.ctm", outside)
        .write("engine.toml", "command = '{cxtm} canon {}'");
    let rule = "names a file outside the case's folder; a case can include only files in its own";
    for engine in ["", "--engine engine.toml"] {
        tree.cxtm(&format!("{CHECK} {engine}"))
            .has_outcomes("passed cantTell cantTell")
            .exits_saying(1, &format!("b.sub:1 {rule}"));
    }
    tree.cxtm("lint --root suite")
        .says(&format!("invalid/c.ctm is broken: c.ctm:1 {rule}"));
    tree.cxtm("bless --root suite --case b.ctm")
        .exits_saying(1, rule);
}

/// A suite in our layout, without a manifest and with one valid case.
fn ours() -> Folder {
    let tree = Folder::new();
    tree.write("suite/in/ctm/a.ctm", "")
        .write("suite/baseline/ctm/a.ctm.cxtm", EMPTY_MAP);
    tree
}

#[test]
fn a_readme_among_the_inputs_changes_nothing() {
    let tree = ours();
    tree.write("suite/in/README.md", "")
        .write("suite/in/ctm/README", "");
    let run = tree.cxtm(CHECK);
    assert_eq!(run.exits(0).has_no_warning().column("id"), ["ctm/in/a.ctm"]);

    let tree = public();
    tree.write("suite/ctm/in/ltm/part.sub", "");
    tree.cxtm("check --root suite/ctm --report json=run.json")
        .exits(0)
        .has_outcomes("passed");
}

#[test]
fn what_would_vanish_is_named() {
    let ours: fn() -> Folder = ours;
    for (tree, file, words) in [
        (ours, "suites/ltm.toml", "the suite ltm has no cases"),
        (ours, "Invalid/ctm/b.ctm", "Invalid must be called invalid"),
        (ours, "In/ltm/b.ltm", "In must be called in"),
        (ours, "in/b.ctm", "in/b.ctm is not run"),
        (ours, "invalid/ctm/b.xml", "invalid/ctm/b.xml has no row"),
        (ours, "in/ctm/y.ctm.gz", "in/ctm/y.ctm.gz has no row"),
        (ours, "baseline/ltm/b.ltm.cxtm", "baseline/ltm is an orphan"),
        (
            ours,
            "suites/ctm.CSV",
            "suites/ctm.CSV must be called ctm.csv",
        ),
        (
            public,
            "ctm/Invalid/b.ctm",
            "ctm/Invalid must be called invalid",
        ),
        (public, "ltm/In/b.ltm", "ltm/In must be called in"),
        (
            public,
            "ltm/baseline/b.ltm.cxtm",
            "ltm/baseline is an orphan",
        ),
    ] {
        let tree = tree();
        tree.write(&format!("suite/{file}"), "");
        tree.cxtm(CHECK)
            .has_outcomes("passed")
            .says(&format!("warning: {words}"));
        tree.cxtm("lint --root suite").exits_saying(1, words);
    }
    let tree = Folder::new();
    tree.write("suite/In/ctm/a.ctm", "");
    tree.cxtm(CHECK).exits_saying(2, "In must be called in");
    tree.write("suite/suites/ctm.toml", "");
    tree.cxtm(CHECK).exits_saying(2, "In must be called in");
}

#[test]
fn a_file_that_a_case_includes_is_no_stray() {
    let tree = ours();
    tree.write("suite/in/ctm/a.ctm", "%include <b.sub>\n")
        .write("suite/in/ctm/b.sub", "%include <my%20part.inc>\n")
        .write("suite/in/ctm/my part.inc", "");
    tree.cxtm(CHECK).exits(0).has_no_warning();
}

#[test]
fn a_link_out_of_the_tree_is_not_followed() {
    for file in ["suite/ctm/in/a.ctm", "suite/ctm/baseline/a.ctm.cxtm"] {
        let tree = public();
        tree.write("private", "confidential .").remove(file);
        symlink(tree.path("private"), tree.path(file)).unwrap();
        let run = tree.cxtm(CHECK);
        run.has_outcomes("cantTell").says("inside the suite's tree");
        assert!(!run.record.to_string().contains("confidential"));
        tree.cxtm("export out --root suite").exits(2);
        assert!(!tree.path("out").exists());
    }
}

#[test]
fn a_note_on_a_public_case_is_not_given_to_another_case_of_that_name() {
    let tree = public();
    tree.write("suite/xtm1/in/xmlbase.xtm", "<")
        .write("suite/xtm1/baseline/xmlbase.xtm.cxtm", EMPTY_MAP);
    tree.cxtm(CHECK)
        .has_outcomes("passed failed")
        .omits("note:");
}

#[test]
fn the_digest_follows_the_cases_and_not_their_descriptions() {
    let tree = toy();
    let digest = |tree: &Folder| {
        tree.check_engine("--skip '*' --case first.toy")
            .digests()
            .concat()
    };
    let mut seen = vec![digest(&tree)];
    tree.write(
        "suites/toy.csv",
        "case,description,tags\nthird.toy,Flawed.,a",
    )
    .append("suites/toy.toml", "title = 'T'");
    assert_eq!(digest(&tree), seen[0]);
    for (file, content) in [
        ("in/toy/second.toy", "other"),
        ("baseline/toy/second.toy.cxtm", "other"),
        ("in/toy/part.sub", ""),
        ("in/toy/part.sub", "other"),
        ("invalid/toy/fourth.toy", ""),
        ("suites/toy.csv", "case,reason\nthird.toy,model"),
        ("suites/toy.csv", "case,status\nthird.toy,disputed"),
        ("suites/toy.csv", "case,kind\nsecond.toy,smoke"),
    ] {
        let changed = digest(tree.write(file, content));
        assert!(!seen.contains(&changed), "{file}: {content}");
        seen.push(changed);
    }
}
