use super::objection;

/// `kind` is a suite's syntax and a file's extension, as in `turtle.ttl`.
fn is_refused(kind: &str, content: impl AsRef<[u8]>) -> bool {
    let (syntax, _) = kind.split_once('.').unwrap();
    objection(syntax, [(kind, content.as_ref())].into_iter(), false).is_some()
}

#[test]
fn every_way_to_name_a_file_is_refused() {
    for (kind, text) in [
        ("ctm.ctm", "%include <a.ctm>"),
        ("ctm.ctm", "%include a"),
        ("ctm.ctm", "# %mergemap <a.ctm> <b>"),
        ("ctm.ctm", "t http://a/\"b %include # \"\n p:a"),
        ("ctm.ctm", "%encoding \"utf-7\""),
        ("tmcl.ltm", "#MERGEMAP /* */ \"a\""),
        ("ltm.ltm", "@\"ibm273\""),
        ("xtm2.xtm", "<t:mergeMap href='a'/>"),
        ("xtm1.xtm", "<topicRef id='>' xlink:href = 'a.xtm#t'/>"),
        ("xtm1.xtm", "<!DOCTYPE a [<!ENTITY e '&#60;mergeMap/>'>]>"),
        ("rdf-xml.rdf", "<!DOCTYPE a SYSTEM 'a'>"),
        ("xml.xml", "<!DOCTYPE a [<!ENTITY e PUBLIC 'p' 'a'>]>"),
        ("xml.xml", "<!DOCTYPE a [<!ENTITY % e 'x'>]>"),
        (
            "xml.xml",
            "<i:include xmlns:i='http://www.w3.org/2001/XInclude' href='a'/>",
        ),
        ("xml.xml", "<a xsi:noNamespaceSchemaLocation='a'/>"),
        ("turtle.ttl", "<!DOCTYPE a SYSTEM 'a'><a/>"),
        (
            "turtle.ttl",
            r#":s :p "<!DOCTYPE a SYSTEM \"a\">"^^rdf:XMLLiteral ."#,
        ),
        ("own.txt", "x = <!DOCTYPE a SYSTEM 'a'>"),
        ("sparql-update.ru", "load silent <a>"),
        ("sparql-update.ru", r"L\u004FAD :a"),
        ("sparql-query.rq", "ASKFROM<http://example.org/a>{}"),
        ("sparql-query.rq", "ASK { FILTER(1<2)SERVICE#>\n?s {} }"),
        ("srl-eval.srl", "IMPORTS <a>"),
        ("draft7.json", r#"{"$ref": "a.json", "$ref": 1}"#),
        ("draft7.json", r#"{"\u0024schema": "http://example.org/a"}"#),
        (
            "draft7.json",
            r##"{"$id": "http://example.org/", "$ref": "#/a"}"##,
        ),
        ("expand.jsonld", r#"{"@context": [{}, "a.jsonld"]}"#),
        ("expand.jsonld", r#"{"@context": {"@import": "a"}}"#),
        (
            "expand.jsonld",
            r#"{"\u0040context": [{"a": "\u0022}]"}, "a.jsonld"]}"#,
        ),
        ("expand.jsonld", r#""http://example.org/a""#),
        ("expand.json", r#"{"expandContext": "a"}"#),
        (
            "shacl.ttl",
            "PREFIX o: <http://www.w3.org/2002/07/owl#im> <s> o:ports <a> .",
        ),
        (
            "shacl.ttl",
            r#"<s> <http://www.w3.org/ns/shacl#ask> "ASK\tFROM\n<a> {}" ."#,
        ),
        ("shacl.ttl", "not Turtle"),
    ] {
        assert!(is_refused(kind, text), "{text}");
    }
    let utf16 = "%include <a>".encode_utf16().flat_map(u16::to_le_bytes);
    assert!(is_refused("ctm.ctm", Vec::from_iter(utf16)));
}

#[test]
fn the_mere_words_are_harmless() {
    for (kind, text) in [
        ("ctm.ctm", "%encoding \"UTF-8\" included - \"from\"."),
        (
            "ctm.ctm",
            "# include more topics\nt - \"%include is a directive\" .",
        ),
        ("ctm.ctm", "#( no %include here )# t . # nor a %mergemap.\n"),
        (
            "ltm.ltm",
            "/* #INCLUDE is not used */ [t = \"%include <a>\"]",
        ),
        (
            "xtm1.xtm",
            "<?xml version='1.0' encoding='iso-8859-1'?><topicRef xlink:href='#t'/>",
        ),
        ("xml.xml", "<!DOCTYPE a [<!ENTITY e 'x'>]><a>&e;</a>"),
        ("turtle.ttl", "<a> <b> \"<!DOCTYPE a SYSTEM 'a'>\" ."),
        ("commonmark.md", "<!DOCTYPE html>"),
        ("toml.toml", "a = '\0'"),
        ("json.json", r#"{"$ref": "a.json"}"#),
        (
            "sparql-query.rq",
            "# taken from the spec\nASK { ?from <http://a/service#> :load, 'using it' }",
        ),
        ("sparql-query-syntax.rq", "ASK FROM <a> {}"),
        (
            "draft7.json",
            r##"{"$schema": "http://json-schema.org/draft-07/schema#", "$ref": "#/a"}"##,
        ),
        (
            "expand.jsonld",
            r#"{"@context": [{"a": "http://example.org/a"}]}"#,
        ),
        (
            "shacl.ttl",
            r#"<s> <http://www.w3.org/ns/shacl#ask> "ASK { ?from ?p \"a\" }" ."#,
        ),
    ] {
        assert!(!is_refused(kind, text), "{text}");
    }
}

#[test]
fn the_data_of_a_query_is_searched_by_its_own_syntax() {
    let with_data = |name, text: &str| {
        let files = [("query.rq", &b"ASK {}"[..]), (name, text.as_bytes())];
        objection("sparql-query", files.into_iter(), false)
    };
    assert_eq!(with_data("data.ttl", "# from <a>"), None);
    assert!(with_data("data.rdf", "<!DOCTYPE a SYSTEM 'a'>").is_some());
}

#[test]
fn an_endpoint_would_run_a_test_of_syntax() {
    let files = [("query.rq", &b"ASK FROM <a> {}"[..])];
    assert!(objection("sparql-query-syntax", files.into_iter(), true).is_some());
}
