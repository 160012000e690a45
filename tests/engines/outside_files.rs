//! A case that could make an engine read a file outside its folder is put to no engine.

use std::io::Write;

use crate::rdf::manifests::manifest;
use crate::support::{Folder, Run};

const ENTITY: &str = "<!DOCTYPE a [<!ENTITY e SYSTEM 'file:///no/secret'>]><a>&e;</a>";
const XTM1: &str =
    "xmlns='http://www.topicmaps.org/xtm/1.0/' xmlns:xlink='http://www.w3.org/1999/xlink'";

/// Whether an engine is asked about an input, beside which `part.sub` lies.
#[track_caller]
fn is_asked(suite: &str, input: impl AsRef<[u8]>, part: &str) -> bool {
    let extension = suite.trim_end_matches(char::is_numeric);
    let folder = Folder::new();
    folder
        .write(&format!("invalid/{suite}/a.{extension}"), input)
        .write(&format!("invalid/{suite}/part.sub"), part);
    was_asked(&folder.check("--cmd true"))
}

#[track_caller]
fn was_asked(run: &Run) -> bool {
    let is_asked = run.column("response") == ["accepted"];
    run.has_outcomes(if is_asked { "failed" } else { "cantTell" });
    is_asked
}

#[test]
fn an_include_after_an_error_is_found() {
    for (suite, input) in [
        ("ctm", "? ! %include <file:///no/secret>"),
        ("ctm", "? ! %mergemap FILE:///no/secret x:y"),
        ("ctm", "? ! %include <sub/../../secret>"),
        ("ctm", "? ! %include <%2e%2E/secret>"),
        ("ctm", r"? ! %include <\u002Fno/secret>"),
        ("ctm", "? ! %include #( a )# </no/secret>"),
        ("ctm", "? ! %prefix urn </no/> %include urn:secret"),
        ("ltm", "] #INCLUDE \"../secret\""),
        ("ltm", "] #BASEURI \"file:///no/\" #MERGEMAP \"secret\""),
        ("xtm2", "<a><t:mergeMap id='>' href='&#47;no/secret'/>"),
        ("xtm2", "<a xml:base='/no/'><mergeMap href='secret'/>"),
        (
            "xtm2",
            "<!DOCTYPE a [<!ENTITY d '..'>]><a><mergeMap href='&d;/secret'/>",
        ),
    ] {
        assert!(!is_asked(suite, input, ""), "{input}");
    }
    assert!(!is_asked(
        "ctm",
        "? ! %include <part.sub>",
        "%include </no/secret>"
    ));
    let reference = format!(
        "<topicMap {XTM1}><topic id='a'><instanceOf><topicRef xlink:href='../secret#b'/></instanceOf></topic></topicMap>"
    );
    assert!(!is_asked("xtm1", reference, ""));
}

#[test]
fn an_entity_that_is_unparsed_or_on_the_network_counts_only_if_it_is_referred_to() {
    let remote = "<!ENTITY e SYSTEM 'http://host.invalid/a'>";
    let unparsed = "<!ENTITY e SYSTEM '/no/secret' NDATA n>";
    let included = "<!ENTITY % d SYSTEM 'part.sub'> %d;";
    for (subset, part) in [(unparsed, ""), (included, unparsed), (remote, "")] {
        for (content, is_safe) in [("&amp;", true), ("&e;", false), ("&#38;e;", false)] {
            let input = format!("<!DOCTYPE a [{subset}]><a>{content}</a>");
            assert_eq!(is_asked("xtm2", &input, part), is_safe, "{input}");
        }
    }
    let parameter = "<!DOCTYPE a [<!ENTITY % e SYSTEM '/no/secret' NDATA n> %e;]><a/>";
    assert!(!is_asked("xtm2", parameter, ""));
}

#[test]
fn each_value_of_a_parameter_entity_is_tried() {
    let input = "<!DOCTYPE a [<!ENTITY % d SYSTEM 'part.sub'> %d;]><a>&e;</a>";
    for (second, is_safe) in [("other", true), ("/no/secret", false)] {
        let part = format!(
            "<!-- <!ENTITY % p 'own'> --><!ENTITY % p '{second}'><!ENTITY % q '\"%p;\"'><!ENTITY e SYSTEM %q;>"
        );
        assert_eq!(is_asked("xtm2", input, &part), is_safe, "{second}");
    }
}

#[test]
fn an_external_entity_is_found_however_it_is_declared() {
    for (subset, part) in [
        ("<!ENTITY e SYSTEM '../secret'>", ""),
        ("<!ENTITY % e PUBLIC 'id' \"/no/secret\"> %e;", ""),
        ("<!ENTITY e SYSTEM 'http://host.invalid/secret'>", ""),
        (
            "<!-- <!ENTITY a SYSTEM ' --><!ENTITY e SYSTEM '/no/secret'>",
            "",
        ),
        (
            "<!ENTITY % d '&#60;!ENTITY e &#83;YSTEM \"/no/secret\">'> %d;",
            "",
        ),
        (
            "<!ENTITY % d SYSTEM 'part.sub'> %d;",
            "<!ENTITY e SYSTEM '/no/secret'>",
        ),
        (
            "<!ENTITY % d SYSTEM 'part.sub'> %d;",
            "<!ENTITY % k 'SYS'><!ENTITY % m '<!ENTITY e %k;TEM \"/no/secret\">'> %m;",
        ),
        (
            "<!ENTITY % k 'SYSTEM'><!ENTITY % d SYSTEM 'part.sub'> %d;",
            "<!ENTITY e %k; '/no/secret'>",
        ),
    ] {
        let input = format!("<!DOCTYPE a [{subset}]><a>&e;</a>");
        assert!(!is_asked("xtm2", input, part), "{subset} {part}");
    }
    for input in [
        "<!DOCTYPE a SYSTEM '/no/secret'><a/>",
        "<a xmlns:i='http://www.w3.org/2001/XInclude'><i:include href='/no/secret'/></a>",
        "<?xml version='1.0' encoding='UTF-7'?>+ADw-a/>",
    ] {
        assert!(!is_asked("xtm2", input, ""), "{input}");
    }
}

#[test]
fn an_encoding_or_gzip_hides_nothing() {
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packer.write_all(ENTITY.as_bytes()).unwrap();
    let packed = packer.finish().unwrap();
    let marked = format!("\u{feff}{}", ENTITY.replace(" e ", " e\u{4e22} "));
    for input in [
        Vec::from_iter(marked.encode_utf16().flat_map(u16::to_le_bytes)),
        Vec::from_iter(marked.encode_utf16().flat_map(u16::to_be_bytes)),
        Vec::from_iter(ENTITY.chars().flat_map(|c| u32::from(c).to_be_bytes())),
        packed[..packed.len() - 4].to_vec(),
        packed,
    ] {
        assert!(!is_asked("xtm2", &input, ""), "{input:?}");
    }
}

#[test]
fn what_stays_in_the_folder_is_asked() {
    for (suite, input) in [
        ("ctm", "? ! %include <part.sub> %include <absent/../b.ctm>"),
        ("ctm", "# %include <../secret>\na - \"<file:///a>\" ."),
        (
            "xtm2",
            "<!DOCTYPE a [<!ENTITY e SYSTEM 'part.sub'>]><a>&e;</a>",
        ),
        (
            "xtm2",
            "<!DOCTYPE a PUBLIC 'id' 'http://host.invalid/a.dtd'><a href='/a'/>",
        ),
    ] {
        assert!(is_asked(suite, input, "a"), "{input}");
    }
}

#[test]
fn the_rule_holds_in_every_model_and_for_every_input() {
    for (kind, input) in [
        ("rdft:TestXMLNegativeSyntax", ENTITY),
        ("mf:NegativeUpdateSyntaxTest11", "LOAD <file:///no/secret>"),
    ] {
        let entry = format!(":t a {kind} ; mf:action <a> .");
        let folder = Folder::with(&[("manifest.ttl", &manifest(":t", &entry)), ("a", input)]);
        assert!(!was_asked(&folder.check("--cmd true")), "{input}");
    }
    for other in ["other.xml", "shared/"] {
        let preset = format!(
            "model = 'text'\n[cases]\nverdict-only = true\ninvalid = '*.txt'\n[inputs]\nmain = '{{path}}'\nother = '{other}'"
        );
        let folder = Folder::with(&[
            ("p.toml", &preset),
            ("a.txt", "a"),
            ("other.xml", ENTITY),
            ("shared/b.xml", ENTITY),
        ]);
        assert!(
            !was_asked(&folder.check("--preset p.toml --cmd true")),
            "{other}"
        );
    }
}
