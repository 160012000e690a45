//! `canon`, `diff`, `bless` and `shrink` on RDF.

use std::io::Write;

use crate::support::Folder;

const PREFIX: &str = "PREFIX : <http://example.org/>\n";
const RDF: &str =
    r#"xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="http://example.org/""#;

fn diff(expected: &str, found: &str) -> crate::support::Run {
    let [a, b] = [expected, found].map(|text| format!("{PREFIX}{text}"));
    Folder::with(&[("a.trig", &a), ("b.trig", &b)]).cxtm("diff a.trig b.trig")
}

#[test]
fn every_syntax_and_way_of_saving_gives_one_form() {
    let lines = "_:z <http://example.org/p> \"é\"@en .\n<http://example.org/s> <http://example.org/p> _:z .\n";
    let xml = format!(
        r#"<rdf:RDF {RDF}><rdf:Description rdf:about="http://example.org/s"><p rdf:parseType="Resource"><p xml:lang="en">é</p></p></rdf:Description></rdf:RDF>"#
    );
    let folder = Folder::with(&[
        ("a.ttl", &format!("{PREFIX}:s :p [ :p 'é'@EN ] .")),
        (
            "a.trig",
            &format!("{PREFIX}{{ :s :p _:a . _:a :p 'é'@en, 'é'@en }}"),
        ),
        ("a.nt", lines),
        (
            "A.NQ",
            &format!("\u{feff}{}", lines.replace('\n', "\r\n\r\n")),
        ),
        ("a.rdf", &xml),
    ]);
    let declared = format!("<?xml version='1.0' encoding='ISO-8859-1'?>{xml}");
    folder.write("latin.rdf", encoding_rs::WINDOWS_1252.encode(&declared).0);
    let mut packed = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packed.write_all(lines.as_bytes()).unwrap();
    folder.write("a.nt.gz", packed.finish().unwrap());
    for name in [
        "a.ttl",
        "a.trig",
        "a.nt",
        "A.NQ",
        "a.rdf",
        "latin.rdf",
        "a.nt.gz",
    ] {
        assert_eq!(
            folder.cxtm(&format!("canon {name}")).output(),
            "<dataset version=\"1\">\n\
             <quad><iri>http://example.org/s</iri><iri>http://example.org/p</iri><blank>1</blank></quad>\n\
             <quad><blank>1</blank><iri>http://example.org/p</iri><literal language=\"en\">é</literal></quad>\n\
             </dataset>\n",
            "{name}"
        );
    }
}

#[test]
fn datasets_differ_in_all_but_the_labels_of_blank_nodes() {
    diff(
        "_:a :p _:b . _:b :p <<( _:a :q 1 )>> .",
        "_:y :p <<( _:x :q 1 )>> . _:x :p _:y .",
    )
    .exits_saying(0, "the same dataset");
    for (expected, found) in [
        ("_:a :p _:b .", "_:a :p _:a ."),
        (":s :p _:a, _:b .", ":s :p _:a ."),
        (":s :p 1 .", ":s :p 01 ."),
        (":s :p 'a'@en--ltr .", ":s :p 'a'@en--rtl ."),
        (":s :p 'a'@en--ltr .", ":s :p 'a'@en ."),
        (":g { :s :p :o }", ":s :p :o ."),
        ("_:g { _:g :p :o }", "_:g { _:h :p :o }"),
        ("_:a :p <<( _:a :p :o )>> .", "_:a :p <<( _:b :p :o )>> ."),
    ] {
        diff(expected, found).exits_saying(1, "b.trig has 1 difference");
    }
}

#[test]
fn one_changed_item_of_a_list_is_one_difference_wherever_it_stands() {
    for items in [Vec::from_iter(0..10), vec![7; 10]] {
        let list = |items: &[usize]| {
            format!(
                ":s :p ({}) .",
                Vec::from_iter(items.iter().map(|it| format!(":i{it}"))).join(" ")
            )
        };
        for at in 0..items.len() {
            let mut changed = items.clone();
            changed[at] = 99;
            diff(&list(&items), &list(&changed))
                .exits_saying(
                    1,
                    &format!("rdf:first :i{0}: expected :i{0}, found :i99", items[at]),
                )
                .says("has 1 difference");
        }
    }
}

#[test]
fn bad_input_is_rejected_with_its_line_and_input_past_a_limit_is_refused() {
    let entities = (1..12).map(|it| {
        format!(
            "<!ENTITY e{it} \"{}\">",
            format!("&e{};", it - 1).repeat(10)
        )
    });
    let folder = Folder::with(&[
        ("bad.ttl", "<a> <b> <c> .\n<a> <b> .\n"),
        (
            "cut.srj",
            r#"{"head": {"vars": []}, "results": {"bindings": ["#,
        ),
        (
            "entities.rdf",
            &format!(
                "<!DOCTYPE r [<!ENTITY e0 \"x\">{}]><T {RDF}><p>&e11;</p></T>",
                String::from_iter(entities)
            ),
        ),
        (
            "deep.nt",
            &format!(
                "<a:a> <a:b> {}<a:c>{} .",
                "<<( <a:a> <a:b> ".repeat(9999),
                " )>>".repeat(9999)
            ),
        ),
        ("alike.nt", &super::past_the_work_limit()),
    ]);
    folder.cxtm("canon bad.ttl").fails(65, "bad.ttl:2:");
    folder.cxtm("canon cut.srj").fails(65, "cut.srj:1:");
    folder
        .cxtm("canon entities.rdf")
        .fails(2, "entities grow past the limit");
    folder.cxtm("canon deep.nt").fails(2, "limit of 32 levels");
    folder.cxtm("canon alike.nt").fails(2, "work limit");
    folder
        .cxtm("canon bad.ttl --base nowhere")
        .fails(2, "is not an IRI");
    folder
        .cxtm("canon bad.ttl --lenient")
        .fails(2, "only to topic maps");
}

#[test]
fn the_form_does_not_depend_on_the_number_of_threads() {
    let lines =
        (0..30_000).map(|it| format!("_:n{it} <http://example.org/p{}> _:n{} .\n", it % 7, it / 2));
    let folder = Folder::with(&[("a.nq", &String::from_iter(lines))]);
    let [one, four] = ["1", "4"].map(|threads| {
        folder
            .run(
                folder
                    .command("canon a.nq")
                    .env("RAYON_NUM_THREADS", threads),
            )
            .output()
    });
    assert!(one == four && one.lines().count() == 30_002);
    folder
        .append("a.nq", "oops\n")
        .cxtm("canon a.nq")
        .fails(65, "a.nq:30001:");
}

#[test]
fn results_are_read_in_every_syntax_and_in_the_result_set_vocabulary() {
    let folder = Folder::with(&[
        ("a.tsv", "?x\t?y\n_:a\t1\n_:a\t\n"),
        (
            "a.srj",
            r#"{"head": {"vars": ["y", "x"]}, "results": {"bindings": [{"x": {"type": "bnode", "value": "k"}},
               {"x": {"type": "bnode", "value": "k"}, "y": {"type": "literal", "value": "01", "datatype": "http://www.w3.org/2001/XMLSchema#integer"}}]}}"#,
        ),
        (
            "a.srx",
            r#"<sparql xmlns="http://www.w3.org/2005/sparql-results#"><head><variable name="x"/><variable name="y"/></head><results>
               <result><binding name="x"><bnode>q</bnode></binding></result>
               <result><binding name="x"><bnode>q</bnode></binding><binding name="y"><literal datatype="http://www.w3.org/2001/XMLSchema#integer">1</literal></binding></result>
               </results></sparql>"#,
        ),
        (
            "a.ttl",
            "PREFIX : <http://www.w3.org/2001/sw/DataAccess/tests/result-set#>
             [] a :ResultSet ; :solution [ :binding [ :variable 'x' ; :value _:v ] ],
               [ :binding [ :variable 'x' ; :value _:v ], [ :variable 'y' ; :value 1 ] ] .",
        ),
    ]);
    for arguments in ["a.srx", "a.ttl", "a.srj --numbers-by-value"] {
        folder
            .cxtm(&format!("diff a.tsv {arguments}"))
            .exits_saying(0, "the same result");
    }
    folder
        .cxtm("diff a.tsv a.srj")
        .exits_saying(1, "the same number, but another term");
    folder
        .cxtm("diff a.tsv a.srx --ordered")
        .exits_saying(1, "wrong order");
}

#[test]
fn baselines_of_version_1_are_still_what_the_kit_writes() {
    let folder = Folder::new();
    folder.copy("tests/formats/rdf-1", "");
    folder.check("").has_outcomes("passed passed passed");
    folder
        .check("--cmd '{cxtm} canon {} --base {base}'")
        .has_outcomes("passed passed passed");
    let path = "baseline/graphs/terms.trig.cxtm";
    let baseline = folder.read(path);
    folder
        .cxtm(&format!(
            "diff {path} in/graphs/terms.trig --base http://example.org/case"
        ))
        .exits(0);
    folder.remove(path).cxtm("bless --root .").exits(0);
    assert_eq!(folder.read(path), baseline);
    folder
        .replace(path, "<blank>1<", "<blank>9<")
        .check("")
        .has_outcomes("passed cantTell passed");
}

#[test]
fn shrink_cuts_turtle_by_statements_and_lists() {
    let folder = Folder::with(&[
        (
            "a.ttl",
            &format!(
                "{PREFIX}:a :b :c, [ :d 1.5 ; :e 'lost' ] ; :f (1 2) .\n# A comment.\n:g :h :i .\n"
            ),
        ),
        (
            "lossy.sh",
            r#"sed s/lost/found/ "$1" | "$CXTM" canon - --syntax turtle --base "$2""#,
        ),
    ]);
    let run = folder.cxtm("shrink a.ttl --cmd 'sh lossy.sh {} {base}'");
    run.says("lost").omits(":g").omits("1.5").omits(":f");
}
