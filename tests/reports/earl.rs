//! The EARL reports and the manifest, read as Turtle.

use std::collections::{BTreeMap, BTreeSet};

use oxrdf::Term;
use oxttl::TurtleParser;

use super::formats::nasty_record;
use super::{MENDED, TOTALS, record, sample, tally};

const REPORT: &str = "https://example.org/earl.ttl";
const PLAIN: [(&str, &str); 6] = [
    ("earl:", "http://www.w3.org/ns/earl#"),
    ("doap:", "http://usefulinc.com/ns/doap#"),
    ("foaf:", "http://xmlns.com/foaf/0.1/"),
    ("dct:", "http://purl.org/dc/terms/"),
    ("rdf:", "http://www.w3.org/1999/02/22-rdf-syntax-ns#"),
    ("xsd:", "http://www.w3.org/2001/XMLSchema#"),
];

/// Triples in which the IRIs of [`PLAIN`] are prefixed names, and literals are their values.
struct Graph(Vec<[String; 3]>);

impl Graph {
    fn parse(turtle: &str) -> Self {
        let word = |term: Term| match term {
            Term::NamedNode(node) => PLAIN
                .iter()
                .fold(node.into_string(), |iri, (prefix, namespace)| {
                    iri.replacen(namespace, prefix, 1)
                }),
            Term::Literal(literal) if literal.language().is_none() => literal.value().to_owned(),
            other => other.to_string(),
        };
        let triples = TurtleParser::new()
            .with_base_iri(REPORT)
            .unwrap()
            .for_slice(turtle)
            .map(Result::unwrap);
        let words = triples.map(|it| [it.subject.into(), it.predicate.into(), it.object].map(word));
        Self(words.collect())
    }

    fn instances(&self, class: &str) -> Vec<&str> {
        self.0
            .iter()
            .filter(|[_, p, o]| p == "rdf:type" && o == class)
            .map(|[s, ..]| s.as_str())
            .collect()
    }

    /// Follows predicates that must each have one value.
    #[track_caller]
    fn follow<'a>(&'a self, mut node: &'a str, path: &[&str]) -> &'a str {
        for predicate in path {
            let objects: Vec<_> = self
                .0
                .iter()
                .filter(|[s, p, _]| s == node && p == predicate)
                .collect();
            assert_eq!(objects.len(), 1, "{node} {predicate}");
            node = &objects[0][2];
        }
        node
    }

    /// The outcome of each test.
    fn outcomes(&self) -> BTreeMap<&str, &str> {
        let assertions = self.instances("earl:Assertion");
        let outcome =
            |assertion| &self.follow(assertion, &["earl:result", "earl:outcome"])["earl:".len()..];
        let outcomes: BTreeMap<_, _> = assertions
            .iter()
            .map(|it| (self.follow(it, &["earl:test"]), outcome(it)))
            .collect();
        assert_eq!(outcomes.len(), assertions.len());
        outcomes
    }
}

#[test]
fn earl_has_one_project_and_only_standard_terms() {
    let turtle = sample().render(&record(), "earl");
    assert!(turtle.starts_with("@prefix"), "{turtle}");
    let graph = Graph::parse(&turtle);
    for [_, predicate, object] in &graph.0 {
        let term = if predicate == "rdf:type" {
            object
        } else {
            predicate
        };
        assert!(
            PLAIN.iter().any(|(prefix, _)| term.starts_with(prefix)),
            "{term}"
        );
    }
    let project = "https://example.org/sample#project";
    assert_eq!(graph.instances("doap:Project"), [project]);
    assert_eq!(graph.follow(project, &["doap:name"]), "sample");
    assert_eq!(
        graph.follow(project, &["doap:release", "doap:revision"]),
        "1.0"
    );
    assert_eq!(
        graph.follow(project, &["doap:homepage"]),
        "https://example.org/sample"
    );
    assert_eq!(
        graph.follow(project, &["doap:developer", "foaf:name"]),
        "The sample project"
    );
    for assertion in graph.instances("earl:Assertion") {
        assert!(assertion.starts_with("_:"));
        assert_eq!(graph.follow(assertion, &["earl:subject"]), project);
        assert_eq!(
            graph.follow(assertion, &["earl:assertedBy"]),
            "https://example.org/#team"
        );
    }
}

#[test]
fn a_criterion_passes_only_if_all_of_its_cases_ran_and_passed() {
    let folder = sample();
    let (names, spaces) = (
        "https://example.org/criteria/names",
        "https://example.org/tests/toy/spaces",
    );
    let graph = Graph::parse(&folder.render(&record(), "earl"));
    let outcomes = graph.outcomes();
    assert_eq!(
        (outcomes.len(), outcomes[names], outcomes[spaces]),
        (12, "failed", "passed")
    );
    for filter in ["--case plain.toy", "--skip tosca.toy"] {
        let record = folder.save_run("run.json", &format!("--engine engine.toml {filter}"));
        assert_eq!(
            Graph::parse(&folder.render(&record, "earl")).outcomes()[names],
            "untested",
            "{filter}"
        );
    }
}

#[test]
fn earl_opens_with_what_is_missing() {
    let folder = sample();
    folder.replace("suites/toy.toml", "base-iri", "# base-iri");
    let turtle = folder.render(&folder.save_run("run.json", MENDED), "earl");
    insta::assert_snapshot!(turtle.split_once("@prefix").unwrap().0, @r"
    # NOT READY TO SUBMIT
    # - the engine file of engine.sh lacks the project's IRI (`project`)
    # - the engine file of engine.sh lacks the release (`version`)
    # - the engine file of engine.sh lacks the home page's IRI (`homepage`)
    # - the engine file of engine.sh lacks the developer (`[developer]`)
    # - the engine file of engine.sh lacks the assertor (`[assertor]`)
    # - the manifest of the suite toy lacks a base IRI (`base-iri`), or --published-at if it is a W3C manifest
    ");
    assert_eq!(Graph::parse(&turtle).outcomes().len(), 12);
    assert_eq!(
        Graph::parse(&folder.render(&nasty_record(), "earl"))
            .outcomes()
            .len(),
        12
    );
}

#[test]
fn an_incomplete_run_or_a_urn_is_not_ready() {
    let folder = sample();
    let run = |options| folder.save_run("run.json", &format!("--engine engine.toml {options}"));
    let (mut interrupted, mut urn) = (record(), record());
    interrupted["runs"][0]["interrupted"] = true.into();
    urn["engines"][0]["project"] = "URN:example:sample".into();
    for (record, why) in [
        (run("--case plain.toy"), "is incomplete"),
        (run("--skip plain.toy"), "is incomplete"),
        (interrupted, "is incomplete"),
        (urn, "is a URN"),
    ] {
        let turtle = folder.render(&record, "earl");
        assert!(
            turtle.starts_with("# NOT READY") && turtle.contains(why),
            "{turtle}"
        );
    }
}

#[test]
fn earl_holds_what_a_submission_says_of_itself_and_the_release() {
    let folder = sample();
    let rest = folder.read("engine.toml");
    let run = |date: &str| {
        let start = format!("released = {date}\n");
        folder
            .write("engine.toml", start + &rest)
            .check("--engine engine.toml")
    };
    for date in ["'31 March'", "2026", "12:00:00", "'2026-02-30'"] {
        run(date).fails(2, "`released` must be a date");
    }
    for date in ["2026-03-31", "'2026-03-31'"] {
        let record = run(date).record;
        let graph = Graph::parse(&folder.render(&record, "earl"));
        let project = graph.follow(REPORT, &["foaf:primaryTopic"]);
        for (path, value) in [
            (&["doap:release", "doap:created"][..], "2026-03-31"),
            (&["doap:repository"], "https://example.org/sample.git"),
            (
                &["doap:download-page"],
                "https://example.org/sample/releases",
            ),
        ] {
            assert_eq!(graph.follow(project, path), value);
        }
        assert_eq!(
            graph.instances("foaf:Organization"),
            [graph.follow(REPORT, &["foaf:maker"])]
        );
        let started = record["runs"][0]["started"].as_str().unwrap();
        assert_eq!(graph.follow(REPORT, &["dct:issued"])[..19], started[..19]);
    }
}

#[test]
fn extended_earl_has_an_assertion_for_each_case_with_its_digests() {
    assert_eq!(
        tally(
            Graph::parse(&sample().render(&nasty_record(), "earl-extended"))
                .outcomes()
                .values()
        ),
        TOTALS
    );
    let graph = Graph::parse(&sample().render(&record(), "earl-extended"));
    assert_eq!(tally(graph.outcomes().values()), TOTALS);
    let is_ours = |it: &&str| {
        graph.follow(it, &["earl:test"]) == "https://example.org/tests/toy/in/two%20words.toy"
    };
    let assertion = graph
        .instances("earl:Assertion")
        .into_iter()
        .find(is_ours)
        .unwrap();
    assert_eq!(
        graph.follow(assertion, &["earl:result", "urn:cxtm:terms:outputDigest"]),
        graph.follow(assertion, &["earl:test", "urn:cxtm:terms:baselineDigest"])
    );
    assert!(
        graph
            .follow(assertion, &["earl:result", "urn:cxtm:terms:durationMs"])
            .parse::<f64>()
            .unwrap()
            > 0.0
    );
}

#[test]
fn the_exported_manifests_list_the_tests_of_the_report() {
    let folder = sample();
    folder.cxtm("export exported --root .").exits(0);
    let mut listed = BTreeSet::new();
    for suite in ["toy", "other"] {
        let graph = Graph::parse(&folder.read(&format!("exported/{suite}/manifest.ttl")));
        let mf = |name| format!("http://www.w3.org/2001/sw/DataAccess/tests/test-manifest#{name}");
        let mut list = graph.follow(graph.instances(&mf("Manifest"))[0], &[&mf("entries")]);
        while list != "rdf:nil" {
            listed.insert(graph.follow(list, &["rdf:first"]).to_owned());
            list = graph.follow(list, &["rdf:rest"]);
        }
    }
    let report = Graph::parse(&folder.render(&record(), "earl"));
    assert_eq!(
        Vec::from_iter(&listed),
        Vec::from_iter(report.outcomes().into_keys())
    );
}
