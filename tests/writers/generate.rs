use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::path::Path;

use cxtm::harness::{Check, Engine, Failure, Input, Outcome, Response};
use sha2::{Digest, Sha256};
use walkdir::WalkDir;

use crate::support::Folder;

const SUITES: [&str; 8] = [
    "ctm", "xtm1", "xtm2", "xtm21", "ltm", "jtm", "jtm11", "tmxml",
];

/// Every file under `root`, by its path from there with `/` between the parts.
fn files(root: &Path) -> BTreeMap<String, Vec<u8>> {
    let entries = WalkDir::new(root).into_iter().map(Result::unwrap);
    let file = |entry: walkdir::DirEntry| {
        let name = entry.path().strip_prefix(root).unwrap().to_str().unwrap();
        (name.replace('\\', "/"), fs::read(entry.path()).unwrap())
    };
    entries
        .filter(|entry| entry.file_type().is_file())
        .map(file)
        .collect()
}

#[test]
fn the_reference_engine_passes_fresh_suites_and_lint_finds_nothing() {
    let folder = Folder::new();
    assert_eq!(
        folder
            .cxtm("generate fresh --seed 'a \"phrase\"' --count 40")
            .output(),
        "wrote 320 valid and 80 invalid cases in 8 suites to fresh\n"
    );
    assert!(
        folder
            .cxtm("check --root fresh")
            .output()
            .contains("\n400 passed, 0 failed")
    );
    assert!(
        folder
            .cxtm("lint --root fresh")
            .output()
            .starts_with("0 problems in 400 cases")
    );
}

/// Auditors repeat each other's runs by seed. A change of this digest belongs in a release's notes.
#[test]
fn a_seed_gives_the_same_bytes_on_every_machine() {
    let folder = Folder::new();
    folder.cxtm("generate fresh --seed 1 --count 20").exits(0);
    let mut digest = Sha256::new();
    for (name, content) in files(&folder.path("fresh")) {
        digest.update(format!("{name} {}\n", content.len()));
        digest.update(content);
    }
    let digest: String = digest
        .finalize()
        .iter()
        .map(|byte| format!("{byte:02x}"))
        .collect();
    assert_eq!(
        digest,
        "31e6ec2d2015c180dd0e5339ad2b6b55826bab49d4e2cb975182e9c6c8bfa905"
    );
}

#[test]
fn a_case_depends_on_its_seed_and_number_alone() {
    let folder = Folder::new();
    let cases = |name: &str, arguments: &str| {
        folder
            .cxtm(&format!("generate {name} {arguments}"))
            .exits(0);
        let mut files = files(&folder.path(name));
        files.retain(|name, _| !name.starts_with("suites/"));
        files
    };
    let few = cases("few", "--seed 1 --count 3 ltm");
    let more = cases("more", "--seed 1 --count 6 CTM ltm ltm");
    let other = cases("other", "--seed 2 --count 3 ltm");
    assert_eq!((few.len(), more.len()), (3 + 3 + 1, 2 * (6 + 6 + 2)));
    assert!(
        few.iter()
            .all(|(name, content)| more.get(name) == Some(content))
    );
    assert!(
        few.values()
            .all(|content| other.values().all(|it| it != content))
    );
}

#[test]
fn neither_the_order_nor_the_shape_of_names_tells_the_kind() {
    let folder = Folder::new();
    folder
        .cxtm("generate fresh --seed 1 --count 200 ltm")
        .exits(0);
    let files = files(&folder.path("fresh"));
    let cases = files.keys().filter_map(|path| path.split_once("/ltm/"));
    let inputs = cases.filter(|(side, _)| *side != "baseline");
    let kinds: BTreeMap<_, _> = inputs
        .map(|(side, name)| (name, side == "invalid"))
        .collect();
    assert!(kinds.keys().all(|name| name.find('-') == Some(12)));
    let kinds = Vec::from_iter(kinds.into_values());
    assert_eq!(kinds.len(), 250);
    for half in kinds.chunks(125) {
        let invalid = half.iter().filter(|is_invalid| **is_invalid).count();
        assert!((15..=35).contains(&invalid), "{invalid} of 50");
    }
}

#[test]
fn cases_vary_the_map_and_its_spelling() {
    let folder = Folder::new();
    folder
        .cxtm("generate fresh --seed variety --count 50")
        .exits(0);
    let files = files(&folder.path("fresh"));
    let texts = |under: &str| -> Vec<_> {
        let files = files.iter().filter(|(name, _)| name.starts_with(under));
        files
            .map(|(_, bytes)| String::from_utf8_lossy(bytes))
            .collect()
    };
    for (under, parts) in [
        (
            "in/ctm/",
            &[
                "def say",
                "%prefix",
                "#(",
                "\\U",
                "\"\"\"",
                "\n?",
                "ako",
                "ISO-8859-1",
                "\r\n",
            ][..],
        ),
        (
            "in/xtm21/",
            &[
                "<![CDATA[",
                "<!--",
                "&#x",
                ":topicMap",
                "subjectLocatorRef",
                "<reifier>",
                "<\0",
            ],
        ),
        ("in/ltm/", &["#PREFIX", "/*", "\\u", "#TOPICMAP"]),
        ("in/jtm11/", &["\"prefixes\"", "instance_of", "\\u", "null"]),
        (
            "baseline/xtm2/",
            &["reifier=", "<variant", "\u{10400}", "f\u{E9}e", "&#xD;"],
        ),
    ] {
        let texts = texts(under);
        for part in parts {
            assert!(
                texts.iter().any(|text| text.contains(part)),
                "no {part:?} in {under}"
            );
        }
    }
    for suite in SUITES {
        let baselines = texts(&format!("baseline/{suite}/"));
        let mut topics = baselines.iter().flat_map(|text| text.split("</topic>"));
        assert!(
            topics.any(|topic| topic.matches("<rolePlayed").count() > 101),
            "{suite}"
        );
    }
}

/// Knows the published answer to each published input, and nothing of Topic Maps.
struct Replayer(HashMap<(String, Vec<u8>), Vec<u8>>);

impl Engine for Replayer {
    fn name(&self) -> &str {
        "replayer"
    }

    fn read(&self, input: &Input<'_>) -> Result<Response, Failure> {
        Ok(
            match self
                .0
                .get(&(input.syntax().to_owned(), input.bytes().to_vec()))
            {
                Some(baseline) => Response::accepted(baseline.clone()),
                None => Response::rejected("not a valid case that I know"),
            },
        )
    }
}

#[test]
fn replaying_the_published_baselines_passes_the_fixed_suites_and_fails_fresh_ones() {
    let folder = Folder::new();
    folder
        .cxtm(&format!("export published {}", SUITES.join(" ")))
        .exits(0);
    let published = files(&folder.path("published"));
    let answers = published.iter().filter_map(|(path, input)| {
        let (suite, name) = path.split_once("/in/")?;
        let baseline = published.get(&format!("{suite}/baseline/{name}.cxtm"))?;
        Some(((suite.to_owned(), input.clone()), baseline.clone()))
    });
    let replayer = Replayer(answers.collect());
    let fixed = SUITES
        .into_iter()
        .fold(Check::new(), Check::suite)
        .run(&replayer)
        .unwrap();
    fixed.assert_passed();
    assert_eq!(fixed.count(Outcome::Failed), 0);

    folder
        .cxtm("generate fresh --seed audit --count 8")
        .exits(0);
    let fresh = Check::new()
        .root(folder.path("fresh"))
        .run(&replayer)
        .unwrap();
    assert!(!fresh.passed());
    assert_eq!(
        (fresh.count(Outcome::Passed), fresh.count(Outcome::Failed)),
        (0, 8 * 8)
    );
}

#[test]
fn nothing_is_written_over_or_after_a_mistake() {
    let folder = Folder::new();
    folder.write("notes", "mine");
    for (line, message) in [
        ("generate . --seed 1", "already holds `notes`"),
        ("generate notes --seed 1", "cannot write to notes"),
        ("generate new --seed 1 tmcl", "choose from ctm, xtm1"),
        ("generate new --seed 1 --count 0", "--count"),
        ("generate new --seed ''", "--seed"),
        ("generate new", "--seed"),
    ] {
        let run = folder.cxtm(line);
        assert_eq!(run.status, 2, "{line}");
        assert!(run.stderr.contains(message), "{line}: {}", run.stderr);
    }
    assert_eq!(fs::read_dir(folder.path("")).unwrap().count(), 1);
    assert_eq!(folder.read("notes"), "mine");
}
