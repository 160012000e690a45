//! Input that hangs or crashes other engines. Nothing is timed: at these sizes, quadratic work
//! would not finish.

use std::fs;
use std::net::TcpListener;

use cxtm::syntax::{Reason, Syntax};
use walkdir::WalkDir;

use super::{XTM_1, XTM_2, canonical, gzip, read};
use crate::support::{CXTM, Folder};

const MANY: usize = 100_000;

fn lines(numbers: impl Iterator<Item = usize>, line: impl Fn(usize) -> String) -> String {
    numbers.map(|number| line(number) + "\n").collect()
}

#[test]
fn a_chain_of_topics_merges_in_either_order() {
    let link = |i| format!("<s:{i}> <s:{}> .", i + 1);
    for text in [lines(0..MANY, link), lines((0..MANY).rev(), link)] {
        assert_eq!(read(text, Syntax::Ctm).unwrap().map.topics().len(), 1);
    }
}

#[test]
fn a_chain_of_merges_through_reifiers_ends_in_either_order() {
    let level = |i| format!("a{i} n: '' ~ a{0} . b{i} n: '' ~ b{0} .", i + 1).replace('\'', "\"");
    for levels in [lines(0..MANY, level), lines((0..MANY).rev(), level)] {
        let map = read(levels + "a0 ^<#b0> .", Syntax::Ctm).unwrap().map;
        assert_eq!(
            (map.topics().len(), map.duplicates_removed()),
            (MANY + 2, MANY)
        );
    }
}

#[test]
fn one_item_may_have_very_many_roles_or_names() {
    let roles = format!("a(r : p{})", lines(0..MANY, |i| format!(", r : p{i}")));
    let names = format!("t {} .", lines(0..MANY, |i| format!("- \"{i}\";")));
    for (text, end_tag, count) in [(roles, "</role>", MANY + 1), (names, "</name>", MANY)] {
        assert_eq!(canonical(text, Syntax::Ctm).matches(end_tag).count(), count);
    }
}

#[test]
fn cycles_read_each_document_once() {
    let ctm = "<http://psi.topicmaps.org/iso13250/ctm>";
    let folder = Folder::new();
    // A second reading would mint another wildcard, or define the template again.
    folder
        .write("a.ctm", format!("%include <b.ctm> %mergemap <a.ctm> {ctm} %mergemap <c.ctm> {ctm} ? ."))
        .write("b.ctm", "%include <a.ctm> %include <b.ctm> def t() end ? .")
        .write("c.ctm", format!("%mergemap <a.ctm> {ctm} %mergemap <c.ctm> {ctm} %include <a.ctm> ? ."))
        .write("a.ltm", "#INCLUDE \"b.ltm\" #MERGEMAP \"a.xtm\" \"xtm\" [a]")
        .write("b.ltm", "#INCLUDE \"a.ltm\" #MERGEMAP \"a.ltm\" [b]")
        .write("a.xtm", format!("{XTM_1}<mergeMap xlink:href='b.xtm'><topicRef xlink:href='#x'/></mergeMap></topicMap>"))
        .write("b.xtm", format!("{XTM_2}<mergeMap href='a.xtm'/><topic id='y'/></topicMap>"));
    for (file, topics) in [("a.ctm", 3), ("a.ltm", 4), ("a.xtm", 2), ("b.xtm", 2)] {
        assert_eq!(
            folder.canon(file).output().matches("</topic>").count(),
            topics,
            "{file}"
        );
    }
}

#[cfg(unix)]
#[test]
fn a_cycle_through_a_link_ends() {
    let folder = Folder::new();
    std::os::unix::fs::symlink(".", folder.path("again")).unwrap();
    folder.write("a.ltm", "#MERGEMAP \"again/a.ltm\" [a]");
    assert!(
        folder
            .canon("a.ltm")
            .output()
            .contains("<locator>#a</locator>")
    );
}

fn nested(depth: usize) -> [(&'static str, String); 5] {
    let variant = "<variant><parameters><topicRef xlink:href='#p'/></parameters>";
    let calls = lines(0..depth, |i| format!("def t{i}() t{}() end", i + 1));
    [
        (
            "a.ctm",
            format!(
                "t {}x{} .",
                "isa [".repeat(depth) + "isa ",
                "]".repeat(depth)
            ),
        ),
        ("calls.ctm", format!("{calls} def t{depth}() end t0()")),
        (
            "a.xtm",
            format!(
                "{XTM_1}<topic id='t'><baseName><baseNameString/>{}{}</baseName></topic></topicMap>",
                variant.repeat(depth),
                "</variant>".repeat(depth)
            ),
        ),
        (
            "any.xtm",
            format!(
                "{XTM_2}<topic id='t'><occurrence><type><topicRef href='#t'/></type>\
             <resourceData datatype='http://www.w3.org/2001/XMLSchema#anyType'>{}{}</resourceData>\
             </occurrence></topic></topicMap>",
                "<b xmlns=''>".repeat(depth),
                "</b>".repeat(depth)
            ),
        ),
        (
            "a.jtm",
            format!(
                r#"{{"version":"1.1","item_type":"topicmap","topics":{}{}}}"#,
                "[".repeat(depth),
                "]".repeat(depth)
            ),
        ),
    ]
}

#[test]
fn deep_nesting_is_refused_by_naming_the_limit() {
    let folder = Folder::new();
    for (name, text) in nested(MANY) {
        folder
            .write(name, text)
            .canon(name)
            .fails(2, "the limit of 1000 levels");
    }
}

#[test]
fn a_raised_depth_limit_has_the_stack_that_it_needs() {
    let folder = Folder::new();
    for (name, text) in &nested(20_000)[..4] {
        let output = folder
            .write(name, text)
            .canon(&format!("{name} --max-depth 20010"))
            .output();
        assert!(output.ends_with("</topicMap>\n"), "{name}");
    }
}

#[test]
fn a_long_chain_of_includes_is_refused_by_naming_the_limit() {
    let folder = Folder::new();
    for i in 0..1100 {
        folder.write(&format!("{i}.ctm"), format!("%include <{}.ctm>", i + 1));
    }
    folder
        .write("1100.ctm", "")
        .canon("0.ctm")
        .fails(2, "--max-depth");
    assert_eq!(
        folder.canon("0.ctm --max-depth 1100").output(),
        "<topicMap>\n</topicMap>\n"
    );
}

#[test]
fn recursive_templates_are_invalid() {
    let error = read("def a() b() end def b() a() end a()", Syntax::Ctm).unwrap_err();
    assert_eq!(error.reason(), Some(Reason::Reference));
}

/// Under a cap on memory, which a refusal that came too late would break.
#[cfg(target_os = "linux")]
#[test]
fn doubling_is_refused_in_little_memory() {
    let templates = |body| {
        format!(
            "def t0() {body} end {} t40()",
            lines(0..40, |i| format!("def t{}() t{i}() t{i}() end", i + 1))
        )
    };
    let entities = |seed, root| {
        let doubling = lines(0..30, |i| format!("<!ENTITY e{} '&e{i};&e{i};'>", i + 1));
        format!("<!DOCTYPE a [<!ENTITY e0 '{seed}'>{doubling}]>{root}")
    };
    let folder = Folder::new();
    let long_prefix = format!(
        "%prefix p <x:{}> a(r : p{})",
        "x".repeat(MANY),
        ", r : p:p".repeat(MANY)
    );
    for (name, text) in [
        ("empty.ctm", templates("")),
        ("topics.ctm", templates("? - \"name\"; isa ? .")),
        ("prefix.ctm", long_prefix),
        (
            "comment.ctm",
            format!(
                "#{}\n{}",
                " ".repeat(1 << 20),
                templates("a - \"name\"; isa b .")
            ),
        ),
        (
            "variants.ctm",
            format!(
                "t - \"n\" @h{} {} .",
                lines(0..20_000, |i| format!(", h{i}")),
                lines(0..20_000, |i| format!("(\"v\" @v{i})"))
            ),
        ),
        (
            "variants.cxtm",
            format!(
                "<topicMap><topic number='1'><name number='1'><value/><type topicref='1'/><scope>{}</scope>{}</name></topic>{}</topicMap>",
                lines(2..20_000, |i| format!("<scopingTopic topicref='{i}'/>")),
                "<variant number='1'><value/><datatype>x:y</datatype></variant>".repeat(20_000),
                lines(2..20_000, |i| format!("<topic number='{i}'/>"))
            ),
        ),
        ("empty.xtm", entities("", "<a>&e30;</a>")),
        ("attribute.xtm", entities("laugh", "<a b='&e30;'/>")),
        (
            "topics.xtm",
            entities("<topic id=\"t\"/>", &format!("{XTM_2}&e30;</topicMap>")),
        ),
    ] {
        assert_refused_in_little_memory(folder.write(name, text), &[CXTM, "canon", name]);
    }
}

#[cfg(unix)]
#[test]
fn doubling_merges_are_refused() {
    let command = [CXTM, "canon", "merges.xtm", "--max-expansion=2"];
    assert_refused_in_little_memory(&doubling_merges(), &command);
}

#[cfg(unix)]
#[test]
#[ignore = "needs a release build in CXTM, since the default limit allows a million merges"]
fn doubling_merges_are_refused_at_the_default_limit() {
    let release = std::env::var("CXTM").unwrap();
    assert_refused_in_little_memory(&doubling_merges(), &[&release, "canon", "merges.xtm"]);
}

/// Documents of which each merges the next one twice, starting from `merges.xtm`.
#[cfg(unix)]
fn doubling_merges() -> Folder {
    let folder = Folder::new();
    let first = format!("{XTM_2}<mergeMap href='0.xtm'/></topicMap>");
    folder.write("merges.xtm", first);
    for i in 0..30 {
        let merge = |theme| {
            format!(
                "<mergeMap xlink:href='{}.xtm'><topicRef xlink:href='#{theme}'/></mergeMap>",
                i + 1
            )
        };
        folder.write(
            &format!("{i}.xtm"),
            format!("{XTM_1}{}{}</topicMap>", merge("a"), merge("b")),
        );
    }
    folder.write("30.xtm", format!("{XTM_1}</topicMap>"));
    folder
}

#[cfg(unix)]
#[track_caller]
fn assert_refused_in_little_memory(folder: &Folder, command: &[&str]) {
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", "ulimit -d 200000 && exec \"$@\"", "sh"]);
    shell.args(command).current_dir(folder.path(""));
    folder.run(&mut shell).fails(2, "--max-expansion");
}

#[test]
fn gzip_data_cannot_grow_without_end() {
    let folder = Folder::new();
    // A terabyte would take a gigabyte to store, and be refused at the same point.
    folder.write("a.xtm.gz", gzip(&vec![b' '; 1 << 20]).repeat(4096));
    folder.canon("a.xtm.gz").fails(2, "--max-expansion");
    folder.canon("a.xtm.gz --max-size 5").fails(2, "--max-size");
    folder
        .write("cut.ctm.gz", &gzip(b"a . b .")[..14])
        .canon("cut.ctm.gz")
        .fails(65, "gzip");
    folder
        .write("empty.ctm.gz", "")
        .canon("empty.ctm.gz")
        .fails(65, "gzip");
}

#[cfg(unix)]
#[test]
fn devices_and_pipes_are_not_included() {
    let folder = Folder::new();
    assert!(
        std::process::Command::new("mkfifo")
            .arg(folder.path("pipe"))
            .status()
            .unwrap()
            .success()
    );
    for target in ["file:///dev/zero", "pipe", "."] {
        folder
            .write("a.ctm", format!("%include <{target}>"))
            .canon("a.ctm")
            .fails(2, "not a regular file");
    }
}

#[test]
fn nothing_is_fetched() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}/map", listener.local_addr().unwrap());
    let folder = Folder::new();
    for (name, text) in [
        ("a.ctm", format!("%include <{url}>")),
        ("a.ltm", format!("#MERGEMAP \"{url}\"")),
        (
            "a.xtm",
            format!("{XTM_2}<mergeMap href='{url}'/></topicMap>"),
        ),
        (
            "b.xtm",
            format!("<!DOCTYPE a [<!ENTITY e SYSTEM '{url}'>]>{XTM_2}&e;</topicMap>"),
        ),
        (
            "c.xtm",
            format!("<!DOCTYPE a SYSTEM '{url}'>{XTM_2}&e;</topicMap>"),
        ),
    ] {
        folder.write(name, text).canon(name).fails(2, "never");
    }
    folder
        .write(
            "dtd.xtm",
            format!("<!DOCTYPE a SYSTEM '{url}'>{XTM_2}</topicMap>"),
        )
        .canon("dtd.xtm")
        .output();
    listener.set_nonblocking(true).unwrap();
    assert_eq!(
        listener.accept().unwrap_err().kind(),
        std::io::ErrorKind::WouldBlock
    );
}

/// XML and JSON end in a closing mark, so only trailing space and comments can be lost unnoticed.
/// What is left of CTM or LTM may be a valid, smaller map.
#[test]
fn a_file_cut_off_anywhere_is_refused_unless_what_is_left_is_valid() {
    let files = WalkDir::new(concat!(env!("CARGO_MANIFEST_DIR"), "/in")).sort_by_file_name();
    let mut cuts = 0;
    for file in files.into_iter().map(Result::unwrap).step_by(7) {
        let Some(syntax) = Syntax::from_path(file.path()) else {
            continue;
        };
        let whole = fs::read(file.path()).unwrap();
        for cut in (0..whole.len()).map(|length| &whole[..length]) {
            cuts += 1;
            let is_accepted = read(cut, syntax).is_ok();
            if is_accepted && !matches!(syntax, Syntax::Ctm | Syntax::Ltm) {
                let both = [cut, &whole].map(|bytes| canonical(bytes, syntax));
                assert_eq!(both[0], both[1], "{file:?} cut to {} bytes", cut.len());
            }
        }
    }
    assert!(cuts > 10_000);
}

#[test]
fn damage_is_never_passed_over() {
    let xtm = |rest: &[u8]| [XTM_2.as_bytes(), rest].concat();
    let jtm = |rest: &[u8]| [br#"{"version": "1.0", "item_type": "topicmap""#, rest].concat();
    for (bytes, syntax, reason) in [
        (b"a . #( b .".to_vec(), Syntax::Ctm, Reason::Syntax),
        (b"a . b - \"x\"".to_vec(), Syntax::Ctm, Reason::Syntax),
        (b"a . \0 b .".to_vec(), Syntax::Ctm, Reason::Syntax),
        (b"a . # \xE9".to_vec(), Syntax::Ctm, Reason::Encoding),
        (
            b"%encoding \"us-ascii\" a . # \xE9".to_vec(),
            Syntax::Ctm,
            Reason::Encoding,
        ),
        (
            b"%encoding \"Shift_JIS\" a . # \x82".to_vec(),
            Syntax::Ctm,
            Reason::Encoding,
        ),
        (b"[a] /* [b]".to_vec(), Syntax::Ltm, Reason::Syntax),
        (b"[a] ]".to_vec(), Syntax::Ltm, Reason::Syntax),
        (
            b"@\"utf-8\" [a] /* \xE9 */".to_vec(),
            Syntax::Ltm,
            Reason::Encoding,
        ),
        (xtm(b"</topicMap><!-- "), Syntax::Xtm2, Reason::Syntax),
        (xtm(b"</topicMap>text"), Syntax::Xtm2, Reason::Syntax),
        (
            xtm(b"</topicMap><!-- \xE9 -->"),
            Syntax::Xtm2,
            Reason::Encoding,
        ),
        (jtm(b"}{}"), Syntax::Jtm, Reason::Syntax),
        (jtm(b"}\xE9"), Syntax::Jtm, Reason::Encoding),
    ] {
        let shown = String::from_utf8_lossy(&bytes).into_owned();
        assert_eq!(
            read(bytes, syntax).unwrap_err().reason(),
            Some(reason),
            "{shown}"
        );
    }
}
