//! What each syntax of RDF and of SPARQL results means, and what its reader refuses.

use crate::support::{Folder, checkout};

const RDF: &str = "http://www.w3.org/1999/02/22-rdf-syntax-ns#";

fn rdf_xml(properties: &str) -> String {
    format!(
        "<rdf:RDF xmlns:rdf='{RDF}' xmlns:e='e:' xmlns:its='http://www.w3.org/2005/11/its' rdf:version='1.2'>\n\
         <rdf:Description rdf:about='e:s'>{properties}</rdf:Description></rdf:RDF>"
    )
}

fn srx(term: &str) -> String {
    format!(
        "<sparql xmlns='http://www.w3.org/2005/sparql-results#' xmlns:its='http://www.w3.org/2005/11/its'>\n\
         <head><link href='a'/><variable name='x'/></head>\
         <results ordered='true'><result><binding name='x'>{term}</binding></result></results></sparql>"
    )
}

fn srj(term: &str) -> String {
    format!(
        "{{\"results\": {{\"bindings\": [\n{{\"x\": {term}}}]}}, \"head\": {{\"link\": null, \"vars\": [\"x\"]}}}}"
    )
}

fn turtle(statements: &str) -> String {
    format!(
        "PREFIX : <e:> PREFIX rdf: <{RDF}> PREFIX xsd: <http://www.w3.org/2001/XMLSchema#>\n{statements}"
    )
}

#[track_caller]
fn are_same(name: &str, text: &str, other_name: &str, other: &str) {
    Folder::with(&[(name, text), (other_name, other)])
        .cxtm(&format!("diff {other_name} {name}"))
        .exits_saying(0, "are the same");
}

/// The mistake must be on the second line.
#[track_caller]
fn is_rejected(name: &str, text: &str, cause: &str) {
    Folder::with(&[(name, text)])
        .cxtm(&format!("canon {name}"))
        .exits_saying(65, &format!("{name}:2:"))
        .says(cause);
}

/// The files are model-written, and `index.tsv` gives the rule that each rests on.
#[test]
fn files_in_the_shapes_that_tools_write_have_their_right_values() {
    let folder = Folder::new();
    folder.copy("tests/rdf/fixtures", "");
    for line in folder.read("index.tsv").lines().skip(1) {
        let input = line.split('\t').next().unwrap();
        let (stem, mut compared) = (input.rsplit_once('.').unwrap().0, 0);
        for (suffix, status) in [
            ("same.nt", 0),
            ("same.srj", 0),
            ("differs.nt", 1),
            ("differs.srj", 1),
        ] {
            if checkout(&format!("tests/rdf/fixtures/{stem}.{suffix}")).exists() {
                folder
                    .cxtm(&format!("diff {input} {stem}.{suffix}"))
                    .exits(status);
                compared += 1;
            }
        }
        assert!(compared > 0, "{input}");
    }
}

#[test]
fn rdf_xml_means_what_its_grammar_says() {
    for (properties, statements) in [
        ("<e:p rdf:resource='e:o'>\n </e:p>", ":s :p :o"),
        (
            "<e:p resource='e:o' e:q='1' xmlNew='x'/>",
            ":s :p :o . :o :q '1'",
        ),
        (
            "<e:p> </e:p><e:q rdf:datatype='e:t'/>",
            ":s :p ' ' ; :q ''^^:t",
        ),
        ("<e:p>a&#13;&#10;b\rc</e:p>", r":s :p 'a\r\nb\nc'"),
        (
            "<e:p xml:lang='EN' its:dir='rtl'>a</e:p>",
            ":s :p 'a'@en--rtl",
        ),
        (
            "<rdf:li>a</rdf:li><rdf:_7>b</rdf:_7><rdf:li>c</rdf:li>",
            ":s rdf:_1 'a' ; rdf:_7 'b' ; rdf:_2 'c'",
        ),
        (
            "<e:p rdf:parseType='Collection'><e:T/><!-- c --></e:p><e:q rdf:parseType='Collection'/>",
            ":s :p ([a :T]) ; :q ()",
        ),
        (
            "<e:p xml:base='x://h/a/b#f'><e:T xml:base='../c/' rdf:ID='i'><e:q rdf:datatype='t'/></e:T></e:p>",
            ":s :p <x://h/c/#i> . <x://h/c/#i> a :T ; :q ''^^<x://h/c/t>",
        ),
        (
            "<e:p rdf:parseType='Triple' rdf:annotationNodeID='r'><e:T rdf:nodeID='r'/></e:p>",
            ":s :p <<( _:r a :T )>> ~ _:r",
        ),
        (
            "<e:p rdf:parseType='Literal' xml:lang='en'><!--c--><?pi  a?><e:a z='&#9;' e:y='\"'><e:b xmlns='d:'><c><d xmlns=''/></c></e:b></e:a><e:a/><![CDATA[<>]]></e:p>",
            r#":s :p '<!--c--><?pi a?><e:a xmlns:e="e:" z="&#x9;" e:y="&quot;"><e:b><c xmlns="d:"><d xmlns=""></d></c></e:b></e:a><e:a xmlns:e="e:"></e:a>&lt;&gt;'^^rdf:XMLLiteral"#,
        ),
    ] {
        are_same(
            "a.rdf",
            &rdf_xml(properties),
            "b.ttl",
            &turtle(&format!("{statements} .")),
        );
    }
    for (properties, cause) in [
        ("<e:p>a<e:T/></e:p>", "both text and an element"),
        ("<e:p><e:T/><e:T/></e:p>", "expected nothing more"),
        (
            "<e:p rdf:resource='e:o'>a</e:p>",
            "`rdf:resource` does not go",
        ),
        (
            "<e:p rdf:resource='e:o' rdf:nodeID='a'/>",
            "`rdf:nodeID` does not go",
        ),
        ("<e:p rdf:ID='a'/><e:q rdf:ID='a'/>", "used twice"),
        ("<e:p rdf:nodeID='1'/>", "must be an XML name"),
        ("<rdf:about/>", "cannot be a property"),
        ("<p/>", "in no namespace"),
        ("<e:p rdf:parseType='Triple'/>", "must describe one triple"),
        ("<e:p xml:lang='en_US'/>", "is no language tag"),
    ] {
        is_rejected("a.rdf", &rdf_xml(properties), cause);
    }
}

#[test]
fn turtle_and_trig_mean_what_their_grammars_say() {
    for (written, plain) in [
        (":s :p 1.", ":s :p '1'^^xsd:integer ."),
        (
            ":s :p -.5,1.e3,true.",
            ":s :p '-.5'^^xsd:decimal, '1.e3'^^xsd:double, 'true'^^xsd:boolean .",
        ),
        (r":a.b :1%20\.c: :.", "<e:a.b> <e:1%20.c:> <e:> ."),
        (
            "prefix a: <x:> @prefix graph:<y:>. a: a graph:a;;.",
            "<x:> rdf:type <y:a> .",
        ),
        (
            ":s :p '''a''b\r\n#''' # c\r @en.",
            r#":s :p "a''b\r\n#"@en ."#,
        ),
        (
            "BASE <x://h/a/> @base <b/> . <../c> <#d> <> .",
            "<x://h/a/c> <x://h/a/b/#d> <x://h/a/b/> .",
        ),
        (
            "BASE <x://h/a/./b/> <c> <//g/../%41> <x://h/./d> .",
            "<x://h/a/b/c> <x://g/%41> <x://h/./d> .",
        ),
        (
            ":s :p :o {| :a 1 |} {| :a 2 |} ~ :r ~ {| :a 3 |} .",
            ":s :p :o . <<:s :p :o>> :a 1 . <<:s :p :o>> :a 2 . <<:s :p :o ~ :r>> . <<:s :p :o>> :a 3 .",
        ),
        (
            ":s :p [ :q () ] {| :a 1 {| :b 2 |} |} .",
            ":s :p _:o . _:o :q rdf:nil . _:r rdf:reifies <<(:s :p _:o)>> ; :a 1 . <<_:r :a 1>> :b 2 .",
        ),
        (
            "graph [ ] { [ :p 1 ] } { :s :p 2 . } :s :p 3 .",
            "_:g { [] :p 1 } :s :p 2, 3 .",
        ),
    ] {
        are_same("a.trig", &turtle(written), "b.trig", &turtle(plain));
    }
    for (written, cause) in [
        (":g { :s :p :o }", "expected a predicate"),
        ("x:s :p :o .", "`x:` is not declared"),
        (":s :p 'a\n' .", "not closed on its line"),
        (r":s :p '\uD800' .", "is not a character"),
        (":s :p <a b> .", "is not an IRI"),
        (":s :p :o", "found the end"),
        ("<<( :s :p :o )>> :p :o .", "expected a subject"),
        (":s :p 'a'^^rdf:langString .", "needs a language"),
    ] {
        is_rejected("a.ttl", &turtle(written), cause);
    }
}

#[test]
fn a_term_is_the_same_in_each_syntax_of_results() {
    for (tsv, xml, json) in [
        (
            r"' \n '",
            "<literal xml:lang=''> \r\n </literal>",
            r#"{"value": " \n ", "type": "literal", "xml:lang": ""}"#,
        ),
        (
            "<e:a>",
            "\n<uri>\n e:a\n</uri>",
            r#"{"type": "uri", "value": "e:a"}"#,
        ),
        (
            "_:a",
            "<bnode>nodeID://b1</bnode>",
            r#"{"type": "bnode", "value": "-1 f:"}"#,
        ),
        (
            "'''a'''^^<e:t>",
            "<literal datatype='e:t'>a</literal>",
            r#"{"type": "typed-literal", "value": "a", "datatype": "e:t"}"#,
        ),
        (
            "<<( <e:s> <e:p> 'a'@en--ltr )>>",
            "<triple><subject><uri>e:s</uri></subject><predicate><uri>e:p</uri></predicate>\
             <object><literal xml:lang='EN' its:dir='ltr'>a</literal></object></triple>",
            r#"{"value": {"object": {"type": "literal", "value": "a", "xml:lang": "en", "its:dir": "ltr"},
                "subject": {"type": "uri", "value": "e:s"}, "predicate": {"type": "uri", "value": "e:p"}}, "type": "triple"}"#,
        ),
    ] {
        let tsv = format!("\u{feff}?x\r\n{tsv}\r\n");
        are_same("a.xml", &srx(xml), "b.tsv", &tsv);
        are_same("a.srj", &srj(json), "b.tsv", &tsv);
    }
    let literal = r#"{"type": "literal", "value": "a", "lang": "en"}"#;
    is_rejected("a.srj", &srj(literal), "cannot have the member `lang`");
    is_rejected(
        "a.srj",
        &srj(r#"{"type": "uri", "value": 1}"#),
        "expected a string",
    );
    is_rejected(
        "a.srx",
        &srx("<uri>e:a</uri><uri>e:b</uri>"),
        "nothing more",
    );
    is_rejected("a.srx", &srx("<uri>a</uri>"), "is relative");
    let twice = srx("<uri>e:a</uri></binding><binding name='x'><uri>e:a</uri>");
    is_rejected("a.srx", &twice, "binds `x` twice");
    is_rejected(
        "a.srx",
        &twice.replacen("'x'", "'y'", 1),
        "the head does not name it",
    );
    is_rejected("a.tsv", "?x\t?y\n1\n", "expected 2 columns, found 1");
    is_rejected("a.tsv", "?x\n1 2\n", "expected a tab");
}

#[test]
fn json_ld_is_read_without_remote_contexts() {
    let document = r#"{"@graph": [{"@id": "_:a/1", "p": {"@list": [1]}, "q": {"@id": "no iri"}}, {"@id": "e:s", "p": {"@id": "_:a/1"}}],
        "@id": "e:g", "@context": {"@vocab": "e:"}}"#;
    let expected = turtle(":g { _:a :p (1) . :s :p _:a }");
    are_same("a.jsonld", document, "b.trig", &expected);
    let dotted = r#"{"@context": {"@base": "x://h/a/../b/"}, "@id": "../c", "e:p": 1}"#;
    Folder::with(&[("a.jsonld", dotted)])
        .cxtm("canon a.jsonld")
        .fails(2, "without the segments");
    let set = r#"{"@context": {"s": "@set", "p": {"@id": "e:p", "@container": "@graph"}}, "p": [{"s": []}]}"#;
    Folder::with(&[("a.jsonld", set)])
        .cxtm("canon a.jsonld")
        .fails(2, "the graph container `p`");
    let indexed = r#"{"@context": {"@vocab": "e:", "p": {"@container": "@index"}, "T": {"@context": {"q": "f:q"}}},
        "@type": "T", "p": {"i": {"q": 1}}}"#;
    Folder::with(&[("a.jsonld", indexed)])
        .cxtm("canon a.jsonld")
        .fails(2, "the index map `p`");
    let folder = Folder::with(&[
        (
            "remote.jsonld",
            "{\n\"@context\": \"https://example.org/context\", \"p\": 1}",
        ),
        (
            "bad.jsonld",
            r#"{"@context": {"a": "b:x", "b": "a:x"}, "a": 1}"#,
        ),
    ]);
    folder
        .cxtm("canon remote.jsonld")
        .exits_saying(2, "remote.jsonld:2:")
        .says("<https://example.org/context> is remote");
    folder.cxtm("canon bad.jsonld").fails(65, "bad.jsonld");
}

#[test]
fn an_error_of_meaning_in_json_ld_has_its_line() {
    for (before, mistake, cause) in [
        (r#"{"e:p": ["],", {}], "e:q": {"#, r#""@id": 5},"#, "@id"),
        (
            r#"{"@context": {"a": "e:a", "b": {"@id": "e:b","#,
            r#""@container": "@x"}},"#,
            "@container",
        ),
        (
            r#"{"e:p": {"@value": "a", "@language": "en","#,
            r#""@type": "e:t"},"#,
            "@type",
        ),
    ] {
        is_rejected(
            "a.jsonld",
            &format!("{before}\n{mistake}\n\"e:r\": 1}}"),
            cause,
        );
    }
}

#[test]
fn diff_can_ignore_the_names_of_graphs() {
    let folder = Folder::with(&[
        ("a.trig", &turtle(":g { _:a :p 1 } _:a { _:a :p 1, 2 }")),
        ("b.ttl", &turtle("[] :p 1, 2 .")),
        ("c.ttl", &turtle("[] :p 1 . [] :p 2 .")),
    ]);
    folder.cxtm("canon a.trig -o a.cxtm").exits(0);
    folder.cxtm("diff a.trig b.ttl").exits(1);
    for (files, status) in [
        ("a.trig b.ttl", 0),
        ("a.cxtm b.ttl", 0),
        ("a.trig c.ttl", 1),
    ] {
        folder
            .cxtm(&format!("diff {files} --ignore-graph-names"))
            .exits(status);
    }
}

#[test]
fn a_misleading_extension_is_told_the_syntax() {
    Folder::with(&[("a.owl", &turtle(":s :p :o ."))])
        .cxtm("canon a.owl")
        .fails(65, "give `--syntax turtle`");
    let owl_xml = "<Ontology xmlns='http://www.w3.org/2002/07/owl#'\n ontologyIRI='e:o'/>";
    is_rejected("a.owl", owl_xml, "this is OWL/XML");
    let functional = Folder::with(&[("a.owl", "Prefix(:=<e:>)\nOntology(<e:o>)")]);
    let run = functional.cxtm("canon a.owl");
    assert!(!run.exits(65).stderr.contains("Turtle"));
}

#[test]
fn whatever_multiplies_counts_as_growth() {
    let long = format!("e:{}/", "x".repeat(10_000));
    let many = |text: &str| text.repeat(2000);
    let nodes = many("<l:T/>");
    let chain = (1..2000).map(|it| format!(r#""t{it}": "t{}:x/", "#, it - 1));
    for (name, text) in [
        (
            "prefix.ttl",
            format!("PREFIX : <{long}> {}", many(":s :p :o .")),
        ),
        (
            "base.ttl",
            format!("BASE <{long}> {}", many("PREFIX a: <a> ")),
        ),
        ("bases.trig", many("BASE <xxxxxxxxxxxxxxxx/> ")),
        ("subject.ttl", format!("<{long}> <p> 1{} .", many(",1"))),
        (
            "graph.trig",
            format!("<{long}> {{ {} }}", many("<s> <p> 1 .")),
        ),
        ("reifier.ttl", format!("<s> <p> '{long}' {} .", many("~"))),
        (
            "list.ttl",
            format!(
                "PREFIX : <{}> :s :p ({}) .",
                &long[..500],
                ": ".repeat(50_000)
            ),
        ),
        (
            "deep.jsonld",
            format!(
                "{}[{}1]{}",
                r#"{"e:p": "#.repeat(400),
                many("1,"),
                "}".repeat(400)
            ),
        ),
        ("brackets.ttl", "(".repeat(100_000)),
        (
            "namespace.rdf",
            format!("<r:RDF xmlns:r='{RDF}' xmlns:l='{long}'>{nodes}</r:RDF>"),
        ),
        (
            "literal.rdf",
            rdf_xml(&format!(
                "<e:p xmlns:l='{long}' rdf:parseType='Literal'>{nodes}</e:p>"
            )),
        ),
        (
            "subject.rdf",
            format!("<e:T xmlns:e='e:' about='{long}'>{}</e:T>", many("<e:p/>")),
        ),
        (
            "variable.tsv",
            format!("?{}\n{}", "x".repeat(10_000), many("1\n")),
        ),
        (
            "vocabulary.jsonld",
            format!(
                r#"{{"@context": {{"@vocab": "{long}"}}, "p": [{}1]}}"#,
                many("1,")
            ),
        ),
        (
            "subject.jsonld",
            format!(
                r#"{{"@context": {{"i": "@id"}}, "i": "{long}", "e:p": [{}1]}}"#,
                many("1,")
            ),
        ),
        (
            "chain.jsonld",
            format!(
                r#"{{"@context": {{{} "t0": "e:/"}}}}"#,
                String::from_iter(chain)
            ),
        ),
    ] {
        let folder = Folder::with(&[(name, &text)]);
        folder
            .cxtm(&format!("canon {name}"))
            .fails(2, "the limit of");
    }
}

#[test]
fn what_is_only_deep_or_wide_is_read() {
    let names = Vec::from_iter((0..20_000).map(|it| format!("\"v{it}\"")));
    let bound = names
        .iter()
        .map(|it| format!(r#"{it}: {{"type": "uri", "value": "e:a"}}"#));
    let (names, bound) = (names.join(","), Vec::from_iter(bound).join(","));
    for (name, text) in [
        (
            "a.ttl",
            turtle(&format!(
                ":s :p {}1{} .",
                "[ :p ".repeat(5000),
                " ]".repeat(5000)
            )),
        ),
        (
            "a.rdf",
            rdf_xml(&("<e:p><e:T>".repeat(499) + &"</e:T></e:p>".repeat(499))),
        ),
        (
            "a.nt",
            format!("<e:s> <e:p> \"{}{}\" .", "<<(".repeat(40), ")>>".repeat(40)),
        ),
        (
            "a.jsonld",
            format!("{}1{}", r#"{"e:p": "#.repeat(500), "}".repeat(500)),
        ),
        (
            "a.srj",
            format!(
                r#"{{"head": {{"vars": [{names}]}}, "results": {{"bindings": [{{{bound}}}]}}}}"#
            ),
        ),
    ] {
        Folder::with(&[(name, &text)])
            .cxtm(&format!("canon {name} -o form"))
            .exits(0);
    }
}
