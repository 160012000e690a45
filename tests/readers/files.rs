//! Files as people have them give the same map as clean ones.

use cxtm::canon::Locator;
use cxtm::syntax::{Reader, Reason, Syntax};

use super::{XTM_1, XTM_2, canonical, gzip, read};
use crate::support::{Folder, quote};

const CTM: &str = "t\n- \"é\u{93}\" .\n";

fn documents() -> [(Syntax, String); 5] {
    [
        (Syntax::Ctm, CTM.to_owned()),
        (Syntax::Ltm, "@\"utf-8\"\n[t = \"é\u{93}\"]\n".to_owned()),
        (Syntax::Xtm2, xtm()),
        (Syntax::Xtm1, format!("{XTM_1}\n<topic id='t'><baseName><baseNameString>é\u{93}</baseNameString></baseName></topic></topicMap>")),
        (Syntax::Jtm, "{\"topics\": [{\"names\": [{\"value\": \"é\u{93}\"}],\n\"item_identifiers\": [\"#t\"]}], \"item_type\": \"TopicMap\", \"version\": \"1.1\"}".to_owned()),
    ]
}

fn xtm() -> String {
    format!("{XTM_2}\n<topic id='t'><name><value>é\u{93}</value></name></topic>\n</topicMap>\n")
}

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(bytes).collect()
}

#[test]
fn a_byte_order_mark_line_ends_and_gzip_change_nothing() {
    let expected = canonical(CTM, Syntax::Ctm);
    for (syntax, text) in documents() {
        let saved = [
            format!("\u{FEFF}{text}"),
            text.replace('\n', "\r\n"),
            text.replace('\n', "\r"),
        ];
        for bytes in saved
            .map(String::into_bytes)
            .into_iter()
            .chain([gzip(text.as_bytes())])
        {
            assert_eq!(canonical(bytes, syntax), expected, "{syntax:?}");
        }
    }
}

#[test]
fn xml_is_read_in_the_encoding_that_it_declares() {
    let declared = |name: &str| format!("<?xml version='1.0' encoding='{name}'?>{}", xtm());
    let latin1 = |text: String| text.chars().map(|c| c as u8).collect::<Vec<_>>();
    for bytes in [
        utf16(&format!("\u{FEFF}{}", xtm()), u16::to_le_bytes),
        utf16(&format!("\u{FEFF}{}", declared("utf-16")), u16::to_be_bytes),
        utf16(&declared("UTF-16BE"), u16::to_be_bytes),
        latin1(declared("ISO-8859-1")),
        latin1(declared("iso-8859-9")),
    ] {
        assert_eq!(canonical(bytes, Syntax::Xtm2), canonical(CTM, Syntax::Ctm));
    }
    assert!(canonical(latin1(declared("windows-1252")), Syntax::Xtm2).contains("é“"));
    for bytes in [
        declared("UTF-16").into_bytes(),
        declared("EBCDIC").into_bytes(),
        utf16(&format!("\u{FEFF}{}", declared("UTF-8")), u16::to_le_bytes),
        utf16(
            &format!("\u{FEFF}{}", declared("UTF-16BE")),
            u16::to_le_bytes,
        ),
    ] {
        assert_eq!(
            read(bytes, Syntax::Xtm2).unwrap_err().reason(),
            Some(Reason::Encoding)
        );
    }
}

#[test]
fn utf16_is_named_as_the_cause_where_it_cannot_be_declared() {
    for syntax in [Syntax::Ctm, Syntax::Ltm, Syntax::Jtm] {
        let error = read(utf16("\u{FEFF}", u16::to_le_bytes), syntax).unwrap_err();
        assert!(error.to_string().contains("save it as UTF-8"), "{error}");
    }
}

#[test]
fn no_file_or_folder_name_changes_the_result() {
    let folder = Folder::new();
    let outputs = [
        "plain",
        "with space",
        "100%",
        "%20",
        "ünï/cødé",
        "c#",
        "why?",
    ]
    .map(|name| {
        let (main, included) = (format!("{name}/maps/A.CTM.GZ"), format!("{name}/b.ctm"));
        folder
            .write(&main, gzip(b"%include <../b.ctm> a o: <x/y.png> ."))
            .write(&included, "b .");
        folder.canon(&quote(&main)).output()
    });
    assert!(outputs[0].contains("<locator>b.ctm#b</locator>") && outputs[0].contains(">x/y.png<"));
    assert!(outputs.iter().all(|output| *output == outputs[0]));
}

#[test]
fn departures_need_the_flag_and_are_warned_of_once() {
    let name = "<baseName><instanceOf><topicRef xlink:href='#n'/></instanceOf><baseNameString>x</baseNameString></baseName>";
    let folder = Folder::new();
    for (file, text, same_as) in [
        (
            "a.xtm",
            format!("{XTM_1}<topic id='t'>{name}{name}</topic></topicMap>"),
            r#"t - n: "x" ."#,
        ),
        (
            "a.ltm",
            r#"[t @"x:1%%20" @"x:%E9"]"#.to_owned(),
            "t <x:1%25%20>; <x:%25E9> .",
        ),
        (
            "a.ctm",
            "t <x:a b>; <x:c d> .".to_owned(),
            "t <x:a%20b>; <x:c%20d> .",
        ),
        ("b.ctm", r#"t - "\.\d" ."#.to_owned(), r#"t - "\\.\\d" ."#),
    ] {
        folder.write(file, text).canon(file).fails(65, "--lenient");
        let run = folder.canon(&format!("{file} --lenient"));
        assert_eq!(
            run.stderr.matches(&format!("warning: {file}:1:")).count(),
            1,
            "{run:?}"
        );
        assert_eq!(run.output(), canonical(same_as, Syntax::Ctm));
    }
}

#[test]
fn xtm_in_an_xml_file_is_pointed_out() {
    let folder = Folder::new();
    folder
        .write("2.xml", xtm())
        .canon("2.xml")
        .fails(65, "--syntax xtm");
    let run = folder
        .write("1.xml", format!("{XTM_1}<topic id='t'/></topicMap>"))
        .canon("1.xml");
    assert!(
        run.status == 0 && run.stderr.contains("--syntax xtm"),
        "{run:?}"
    );
}

#[test]
fn documents_in_memory_replace_the_disk() {
    let folder = Folder::new();
    folder
        .write("main.ctm", "%include <part.ctm>")
        .write("part.ctm", "a .");
    let read = |reader: Reader| reader.read_file(&folder.path("main.ctm"), Syntax::Ctm);
    let part = read(Reader::new())
        .unwrap()
        .base
        .resolve("part.ctm")
        .unwrap();

    let parsed = read(Reader::new().with_documents([(part, "b . c .")])).unwrap();
    assert_eq!(parsed.map.topics().len(), 2);

    let other = Locator::new("http://example.org/part.ctm").unwrap();
    let error = read(Reader::new().with_documents([(other, "b .")])).unwrap_err();
    assert_eq!(error.reason(), Some(Reason::Reference));
}
