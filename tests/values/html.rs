//! The model of HTML, through the binary.

use crate::support::Folder;

#[test]
fn baselines_of_version_1_are_still_what_the_kit_writes() {
    let folder = Folder::new();
    folder.copy("tests/formats/html-1", "");
    folder
        .check("--cmd cat --emits html")
        .has_outcomes("passed");
    folder
        .check("--cmd '{cxtm} canon {} --syntax html'")
        .has_outcomes("passed");
    folder
        .check("--cmd 'sed s/CLASS/id/' --emits html")
        .has_outcomes("failed");
    folder.check("--cmd cat").has_outcomes("failed");

    let path = "baseline/pages/tokens.txt.cxtm";
    let baseline = folder.read(path);
    folder.remove(path);
    folder
        .cxtm("bless --root . --cmd cat --emits html")
        .exits(0);
    assert_eq!(folder.read(path), baseline);
}

#[test]
fn a_page_is_compared_with_a_page_or_a_canonical_form() {
    let folder = Folder::with(&[
        ("a.html", "<p>a<br/></p>\n"),
        ("same.HTM", "<P>\r\na<br>\r\n</P>"),
        ("other.html", "<p>b<br/></p>\n"),
    ]);
    folder.write("a.cxtm", folder.cxtm("canon a.html").output());
    for expected in ["a.html", "a.cxtm"] {
        folder.cxtm(&format!("diff {expected} same.HTM")).exits(0);
        folder
            .cxtm(&format!("diff {expected} other.html"))
            .exits_saying(1, "in p: expected `a`, found `b`");
    }
}
