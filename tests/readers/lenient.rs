//! Files in the shapes that real tools write.

use cxtm::syntax::{Reader, Syntax};

use super::{XTM_1, XTM_2, canonical};
use crate::support::{Folder, checkout, files};

const TMXML: &str = "<m xmlns:tm='http://psi.ontopia.net/xml/tm-xml/'>";
const MARKUP: &str =
    r#"t n: "a<p xmlns=\"urn:p\">x</p>"^^<http://www.w3.org/2001/XMLSchema#anyType> ."#;

fn xtm1(content: &str) -> (&'static str, String) {
    ("m.xtm", format!("{XTM_1}{content}</topicMap>"))
}

fn xtm2(content: &str) -> (&'static str, String) {
    ("m.xtm", format!("{XTM_2}{content}</topicMap>"))
}

fn tmxml(content: &str) -> (&'static str, String) {
    ("m.xml", format!("{TMXML}{content}</m>"))
}

fn text(name: &'static str, content: &str) -> (&'static str, String) {
    (name, content.to_owned())
}

#[test]
#[rustfmt::skip]
fn each_departure_is_named_when_strict_and_read_as_meant_when_lenient() {
    let ship = "t - \"\u{1F6A2}a\" .";
    let included = "^<part.xtm#p> .";
    for ((name, content), cause, meant) in [
        (xtm2("<topic id='t'><instanceOf><topicRef href='#a'/></instanceOf><instanceOf><topicRef href='#b'/></instanceOf></topic>"),
            "only one <instanceOf>", "t isa a; isa b ."),
        (xtm2("<topic id='t'><occurrence><resourceData>v</resourceData><scope><topicRef href='#s'/></scope><type><topicRef href='#n'/></type></occurrence>
            <name><variant><resourceData>w</resourceData><scope><topicRef href='#s'/></scope></variant><value>v</value></name><subjectLocator href='urn:t'/></topic>
            <association><role><topicRef href='#t'/><type><topicRef href='#n'/></type></role><type><topicRef href='#s'/></type></association>"),
            "<scope> must come before <resourceData> in <occurrence>", "t = <urn:t>; n: \"v\" @s; - \"v\" (\"w\" @s) . s(n : t)"),
        (xtm2("<topic id='t'/><mergeMap href='part.xtm'/><reifier><topicRef href='#t'/></reifier>"), "<mergeMap> comes too late", "~ t ^<part.xtm#p> ."),
        (xtm1("<topic id='t'><baseName><baseNameString>v</baseNameString><scope><topicRef xlink:href='#s'/></scope></baseName><instanceOf><topicRef xlink:href='#a'/></instanceOf></topic>
            <association><member><topicRef xlink:href='#t'/><roleSpec><topicRef xlink:href='#a'/></roleSpec></member><instanceOf><topicRef xlink:href='#s'/></instanceOf></association>"),
            "<scope> must come before <baseNameString>", "t isa a; - \"v\" @s . s(a : t)"),
        (xtm1("<topic id='7-a'/><topic id='8'/>"), "starts with a digit", "^<#7-a> . ^<#8> ."),
        (xtm2("<topic id='7-a'/>"), "starts with a digit", "^<#7-a> ."),
        (tmxml("<tm:topic id='7-a'><n scope='8'>v</n></tm:topic>"), "starts with a digit", "^<#7-a> n: \"v\" @^<#8> ."),
        (text("m.ltm", "[7-a : 8]"), "starts with a digit", "^<#7-a> isa ^<#8> ."),
        (text("m.ctm", "7-a isa 8; n: 9."), "starts with a digit", "^<#7-a> isa ^<#8>; n: 9 ."),
        (xtm2("<topic id='t'><occurrence><type><topicRef href='#n'/></type><resourceData>a<p xmlns='urn:p'>x</p></resourceData></occurrence></topic>"), "xsd:anyType", MARKUP),
        (xtm1("<topic id='t'><occurrence><instanceOf><topicRef xlink:href='#n'/></instanceOf><resourceData>a<p xmlns='urn:p'>x</p></resourceData></occurrence></topic>"), "xsd:anyType", MARKUP),
        (tmxml("<tm:topic id='t'><n>a<p xmlns='urn:p'>x</p></n></tm:topic>"), "xsd:anyType", MARKUP),
        (xtm1("<mergeMap xlink:href='file:part.xtm'/><topic id='t'><instanceOf><topicRef xlink:href='file:part.xtm#p'/></instanceOf></topic>"), "names no file", "t isa ^<part.xtm#p> ."),
        (xtm2("<mergeMap href='file:./part.xtm'/>"), "names no file", included),
        (text("m.ltm", "#MERGEMAP \"file:part.xtm\" \"xtm\""), "names no file", included),
        (text("m.ctm", "%mergemap <file:part.xtm> <http://psi.topicmaps.org/iso13250/xtm>"), "names no file", included),
        (text("m.jtm", r##"{"version":"1.1","item_type":"topicmap","prefixes":null,"associations":null,"reifier":null,"topics":[{"item_identifiers":["#t"],"instance_of":null,
            "names":[{"value":"\"type\": null","type":null,"scope":null}]}]}"##), "\"prefixes\" is `null`", r#"t - "\"type\": null" ."#),
        (text("m.ctm", "# c\n%encoding \"utf-8\" t ."), "very first thing", "t ."),
        (text("m.ltm", "/* c */ @\"utf-8\" [t = \"é\"]"), "very first thing", "t - \"é\" ."),
        (text("m.xtm", &format!("\n<!-- c -->\n<?xml version='1.0' encoding='iso-8859-1'?>{XTM_2}<topic id='t'><name><value>é</value></name></topic></topicMap>")), "very first thing", "t - \"Ã©\" ."),
        (text("m.ctm", r#"t - "\ud83d\udea2a" ."#), "U+1F6A2", ship),
        (text("m.ltm", r#"[t = "\uD83D\uDEA2a"]"#), "U+1F6A2", ship),
        (xtm2("<topic id='t'><name><value>&#xD83D;&#56994;a</value></name></topic>"), "U+1F6A2", ship),
        (xtm2("<topic><subjectLocator href='urn:&#xD83D;&#xDEA2;a'/></topic>"), "U+1F6A2", "= <urn:\u{1F6A2}a> ."),
        (text("m.ctm", "%include http://www.topicmaps.org/tmcl/templates.ctm %include http://www.isotopicmaps.org/tmcl/templates.ctm t is-abstract() ."),
            "www.isotopicmaps.org", "%include http://www.isotopicmaps.org/tmcl/templates.ctm t is-abstract() ."),
    ] {
        let folder = Folder::with(&[("part.xtm", &xtm2("<topic id='p'/>").1), (name, &content)]);
        folder.canon(name).exits_saying(65, cause).says("--lenient");
        let run = folder.canon(&format!("{name} --lenient"));
        assert_eq!(run.says_once("warning: ").output(), canonical(meant, Syntax::Ctm), "{content}");
    }
}

#[test]
fn what_has_no_clear_meaning_is_refused_even_when_lenient() {
    for (name, content) in [
        xtm2("<topic id='t'><name><value>a</value><value>b</value></name></topic>"),
        xtm2(
            "<topic id='t'><name><value>a</value><other/><scope><topicRef href='#s'/></scope></name></topic>",
        ),
        xtm2("<topic id='t'><name><value>&#xD83D;a</value></name></topic>"),
        xtm2("<topic id='7 a'/>"),
        text("m.ctm", r#"t - "\udea2\ud83d" ."#),
        text(
            "m.jtm",
            r#"{"version":"1.1","item_type":"topic","subject_locators":["a"],"names":[{"value":null}]}"#,
        ),
    ] {
        Folder::with(&[(name, &content)])
            .canon(&format!("{name} --lenient"))
            .exits(65)
            .omits("--lenient");
    }
}

#[test]
fn children_are_put_in_order_across_batches_but_not_in_markup() {
    let markup = "<topic xmlns='urn:p'><name/><type/></topic>";
    let topic = |at| {
        let data = format!(
            "<resourceData datatype='http://www.w3.org/2001/XMLSchema#anyType'>{markup}</resourceData>"
        );
        [
            format!("<topic id='t{at}'><occurrence>"),
            "<type><topicRef href='#n'/></type>".to_owned(),
            data,
            "</occurrence></topic>".to_owned(),
        ]
    };
    let map = |order: [usize; 4]| {
        xtm2(&String::from_iter(
            (0..1500)
                .map(topic)
                .flat_map(|parts| order.map(|it| parts[it].clone())),
        ))
        .1
    };
    let folder = Folder::with(&[("m.xtm", &map([0, 2, 1, 3]))]);
    assert_eq!(
        folder.canon("m.xtm --lenient").output(),
        canonical(map([0, 1, 2, 3]), Syntax::Xtm2)
    );
}

#[test]
fn a_valid_document_reads_the_same_when_lenient() {
    for path in files(&checkout("in")) {
        let Some(syntax) = Syntax::from_path(&path) else {
            continue;
        };
        let read = |lenient| {
            let parsed = Reader::new()
                .lenient(lenient)
                .read_file(&path, syntax)
                .unwrap();
            (
                parsed.map.canonicalize(&parsed.base).to_bytes(),
                parsed.warnings.len(),
            )
        };
        assert!(read(true) == read(false), "{}", path.display());
    }
}
