//! What expected results rest on.

use std::collections::BTreeMap;

use crate::support::{Folder, checkout};

const GROUNDS: [&str; 5] = [
    "confirmed by ",
    "public case: ",
    "text: ",
    "second-hand: ",
    "our choice",
];

#[test]
fn every_built_in_case_has_evidence_and_the_docs_count_it() {
    let run = Folder::new().cxtm("check --skip '*' --report json=run.json");
    let mut counts = BTreeMap::<_, [usize; 2]>::new();
    for row in run.typed_record().cases {
        let statements = Vec::from_iter(row.evidence.split("; "));
        let has = |start: &str| statements.iter().any(|it| it.starts_with(start));

        let ground = GROUNDS
            .iter()
            .position(|it| has(it))
            .unwrap_or_else(|| panic!("{row:#?}"));
        assert_eq!(has("disputed: "), row.disputed, "{row:#?}");
        assert!(row.disputed || GROUNDS[ground] != "our choice", "{row:#?}");
        counts.entry(ground).or_default()[usize::from(row.disputed)] += 1;
    }
    let docs = std::fs::read_to_string(checkout("docs/topic-maps/suites.md")).unwrap();
    for (ground, [agreed, disputed]) in counts {
        let start = format!("| `{}", GROUNDS[ground].trim_end());
        let line = docs
            .lines()
            .find(|line| line.starts_with(&start))
            .unwrap()
            .replace(',', "");
        assert!(
            line.ends_with(&format!("| {agreed} | {disputed} |")),
            "{line}: {agreed}, {disputed}"
        );
    }
}

#[test]
fn it_is_shown_with_a_case_and_with_its_failure() {
    let (tree, case) = (Folder::new(), "ctm/in/bare-iri-ends-at-bracket.ctm");
    let evidence = "confirmed by Mappa and tinyTiM, but failed by Ontopia";
    tree.cxtm(&format!("show {case}"))
        .says(&format!("{evidence}\n"));
    tree.cxtm(&format!(
        "check ctm --case {case} --cmd true --report json=run.json"
    ))
    .says(evidence);
    for format in ["json", "csv", "junit", "markdown", "html"] {
        tree.cxtm(&format!("report run.json --report {format}=-"))
            .says(evidence);
    }
}

#[test]
fn an_edit_drops_what_engines_said_of_a_case() {
    for file in [
        "ctm/in/text-written-in-nfc.ctm",
        "ctm/baseline/text-written-in-nfc.ctm.cxtm",
    ] {
        let tree = Folder::new();
        let show = || tree.cxtm("show --root . text-written-in-nfc.ctm");
        tree.cxtm("export . ctm").exits(0);
        show().says("failed by Ontopia");
        tree.append(file, "\n");
        show()
            .omits("Ontopia")
            .says("evidence     second-hand: CXTM 3.20");
        tree.cxtm("lint --root .")
            .exits_saying(1, "has changed since its evidence");
    }
}
