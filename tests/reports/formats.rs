//! Each format, read by a parser that had no part in writing it. `.ci/checks/reports.sh` adds
//! Python's parsers and the JSON Schema, and `.ci/checks/html.sh` a browser.

use html5gum::{DefaultEmitter, Token, Tokenizer};
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use serde_json::{Value, json};

use super::{MENDED, OUTCOMES, TOTALS, record, recount, row, rows, sample, tally};

/// Text that is markup in every format.
const NASTY: &str = "=1+1;-2 \0\u{1b}[2J\u{FFFF}\u{202E}]]>\"'><script>x</script>&amp; `|` @all [a](b)\r\n```\n# h\n";

/// The sample record with [`NASTY`] wherever an engine or a suite can put text.
pub fn nasty_record() -> Value {
    let mut record = record();
    for row in rows(&mut record) {
        for member in [
            "engine",
            "description",
            "spec",
            "note",
            "message",
            "detail",
            "diff",
            "input",
            "stderr",
        ] {
            row[member] = json!(NASTY);
        }
        row["id"] = json!(format!("{}{NASTY}", row["id"].as_str().unwrap()));
        (row["tags"], row["check"]) = (json!([NASTY]), json!(NASTY));
    }
    row_at(&mut record, 1)["knownFailure"] = json!(NASTY);
    for member in [
        "name",
        "version",
        "description",
        "homepage",
        "project",
        "command",
        "emits",
    ] {
        record["engines"][0][member] = json!(NASTY);
    }
    record["runs"][0]["engines"] = json!([NASTY]);
    record["runs"][0]["errors"] = json!([NASTY]);
    record["suites"][0]["title"] = json!(NASTY);
    record
}

fn row_at(record: &mut Value, index: usize) -> &mut Value {
    &mut rows(record)[index]
}

/// The sample record with `count` more copies of the row `name`.
fn grown(mut record: Value, name: &str, count: usize) -> Value {
    let model = row(&mut record, name).clone();
    for number in 0..count {
        rows(&mut record).push(model.clone());
        rows(&mut record).last_mut().unwrap()["id"] = json!(format!("toy/in/{number}.toy"));
    }
    let suite = record["suites"].as_array_mut().unwrap().last_mut().unwrap();
    suite["cases"] = json!(suite["cases"].as_u64().unwrap() + count as u64);
    recount(&mut record);
    record
}

#[test]
fn json_says_how_the_run_was_made_and_keeps_secrets() {
    let mut record = record();
    assert_eq!(
        tally(
            rows(&mut record)
                .iter()
                .map(|row| row["outcome"].as_str().unwrap())
        ),
        TOTALS
    );
    assert_eq!(
        record["totals"],
        json!({"cases": 14, "passed": 4, "failed": 8, "cantTell": 1, "untested": 1})
    );
    assert_eq!(record["kit"]["version"], env!("CARGO_PKG_VERSION"));
    assert_eq!(record["engines"][0]["environment"], json!(["SAMPLE_TOKEN"]));
    assert!(!record.to_string().contains("not-for-the-record"));
    let tosca = row(&mut record, "tosca");
    // What `printf 'Tosca\n' | sha256sum` prints.
    assert_eq!(
        tosca["digests"]["input"],
        "sha256:3b37f3908f34d9d1a77344011fbfed17ec69ca3d295dfa564b9726d0d4cee65f"
    );
    assert_eq!(
        tosca["detail"],
        "topic #t lacks the name \"Tosca\" of type #t\ntopic #t has an extra name \"tosca\" of type #t\n"
    );
    assert!(
        tosca["diff"]
            .as_str()
            .unwrap()
            .contains("-<value>Tosca</value>\n+<value>tosca</value>")
    );
}

#[test]
fn junit_keeps_the_outcomes_apart_and_is_well_formed_whatever_was_printed() {
    for record in [record(), nasty_record()] {
        let text = sample().render(&record, "junit");
        let document = roxmltree::Document::parse(&text).unwrap();
        let cases = document
            .descendants()
            .filter(|node| node.attribute("classname").is_some_and(|it| it != "run"));
        let outcome = |case: roxmltree::Node<'_, '_>| {
            let has = |name| case.children().any(|child| child.has_tag_name(name));
            let marks = [
                ("failure", "failed"),
                ("error", "cantTell"),
                ("skipped", "untested"),
            ];
            marks
                .into_iter()
                .find(|&(name, _)| has(name))
                .map_or("passed", |(_, outcome)| outcome)
        };
        assert_eq!(tally(cases.map(outcome)), TOTALS);
        let counts = ["tests", "failures", "errors"]
            .map(|name| document.root_element().attribute(name).unwrap());
        let of_run = record["runs"][0]["errors"].as_array().map_or(0, Vec::len);
        assert_eq!(
            counts,
            [14 + of_run, 8, 1 + of_run].map(|it| it.to_string())
        );
    }
    let text = sample().render(&record(), "junit");
    let document = roxmltree::Document::parse(&text).unwrap();
    let failure = |id| {
        let case = document
            .descendants()
            .find(|node| node.attribute("name") == Some(id))
            .unwrap();
        case.children()
            .find(|node| node.has_tag_name("failure"))
            .unwrap()
    };
    let body = failure("toy/in/tosca.toy").text().unwrap();
    assert!(
        body.contains("lacks the name \"Tosca\"") && body.contains("+<value>tosca</value>"),
        "{body}"
    );
    assert!(
        failure("toy/in/noisy.toy")
            .text()
            .unwrap()
            .contains("⟨U+0000⟩⟨0xFF⟩</failure>")
    );
    assert!(
        failure("toy/in/known.toy")
            .attribute("message")
            .unwrap()
            .starts_with("[known failure: =names")
    );
    assert!(
        failure("toy/in/disputed.toy")
            .attribute("message")
            .unwrap()
            .starts_with("[disputed]")
    );
}

/// RFC 4180, with any separator.
fn parse_csv(text: &str, separator: char) -> Vec<Vec<String>> {
    let (mut lines, mut line, mut cell) = (Vec::new(), Vec::new(), String::new());
    let (mut chars, mut is_quoted) = (text.chars().peekable(), false);
    while let Some(c) = chars.next() {
        match c {
            '"' if is_quoted && chars.next_if_eq(&'"').is_some() => cell.push('"'),
            '"' if is_quoted || cell.is_empty() => is_quoted = !is_quoted,
            _ if is_quoted || (c != separator && c != '\n') => cell.push(c),
            _ => line.push(std::mem::take(&mut cell)),
        }
        if c == '\n' && !is_quoted {
            lines.push(std::mem::take(&mut line));
        }
    }
    lines
}

#[test]
fn csv_has_the_rows_of_the_record_and_no_formula() {
    for record in [record(), nasty_record()] {
        let text = sample().render(&record, "csv");
        let lines = parse_csv(&text, ',');
        assert!(lines.iter().all(|line| line.len() == lines[0].len()));
        assert_eq!(lines[0][..3], ["id", "engine", "outcome"]);
        assert!(!lines[0].contains(&"detail".to_owned()));
        assert_eq!(tally(lines[1..].iter().map(|line| &line[2])), TOTALS);
        for cell in [lines, parse_csv(&text, ';')].iter().flatten().flatten() {
            assert!(
                !cell.trim_start().starts_with(['=', '+', '-', '@']),
                "{cell}"
            );
        }
    }
    let lines = parse_csv(&sample().render(&record(), "csv"), ',');
    let noisy = lines
        .iter()
        .find(|line| line[0] == "toy/in/noisy.toy")
        .unwrap();
    assert!(
        noisy.contains(&"'=SUM(1;'+2) <b>is</b> & \"text\"".to_owned()),
        "{noisy:?}"
    );
}

/// The headings and the table rows, having checked that nothing became a link or HTML.
fn parse_markdown(text: &str) -> (Vec<String>, Vec<Vec<String>>) {
    let (mut headings, mut table, mut line, mut words) =
        (Vec::new(), Vec::new(), Vec::new(), String::new());
    for event in Parser::new_ext(text, Options::ENABLE_TABLES) {
        match event {
            Event::Start(Tag::Heading { .. } | Tag::TableCell) => words.clear(),
            Event::Text(text) | Event::Code(text) => words += &text,
            Event::End(TagEnd::Heading(_)) => headings.push(words.clone()),
            Event::End(TagEnd::TableCell) => line.push(words.clone()),
            Event::End(TagEnd::TableHead | TagEnd::TableRow) => {
                table.push(std::mem::take(&mut line))
            }
            Event::Html(_)
            | Event::InlineHtml(_)
            | Event::Start(Tag::Link { .. } | Tag::Image { .. }) => panic!("{event:?} in\n{text}"),
            _ => {}
        }
    }
    (headings, table)
}

#[test]
fn markdown_has_the_totals_the_matrix_and_then_the_failures() {
    for record in [record(), nasty_record()] {
        let (headings, table) = parse_markdown(&sample().render(&record, "markdown"));
        assert_eq!(
            headings,
            [
                "Conformance results",
                "Causes",
                "Results by suite",
                "Left out or not counted",
                "Failures"
            ]
        );
        assert_eq!(table[0][1..], OUTCOMES);
        assert_eq!(table[3][1..], TOTALS.map(|count| count.to_string()));
    }
    insta::assert_snapshot!(sample().render(&record(), "markdown"));
}

#[test]
fn markdown_is_bounded_and_counts_what_it_leaves_out() {
    let mut record = record();
    row(&mut record, "tosca")["detail"] = json!(format!("{}\n", "é".repeat(400)).repeat(25));
    let text = sample().render(&grown(record, "tosca", 300), "markdown");
    let listed = text.matches("\n- **").count();
    assert!(
        text.len() <= 60_000 && listed > 5,
        "{} bytes, {listed} cases",
        text.len()
    );
    assert!(
        text.contains(&format!("and {} more cases", 309 - listed)),
        "{text}"
    );
}

#[test]
fn html_is_self_contained_and_keeps_text_as_text() {
    for record in [record(), nasty_record()] {
        let text = sample().render(&record, "html");
        let mut emitter = DefaultEmitter::default();
        emitter.naively_switch_states(true);
        let mut scripts = 0;
        for token in Tokenizer::new_with_emitter(&text, emitter).flatten() {
            assert!(!matches!(token, Token::Error(_)), "{token:?}");
            let Token::StartTag(tag) = token else {
                continue;
            };
            let attribute = |name: &str| {
                tag.attributes
                    .get(name.as_bytes())
                    .map(|value| String::from_utf8(value.to_vec()).unwrap())
            };
            assert!(
                attribute("src").is_none()
                    && attribute("href")
                        .is_none_or(|href| href.starts_with('#') || href == "data:,"),
                "{tag:?}"
            );
            scripts += usize::from(tag.name.as_slice() == b"script");
        }
        let data = text
            .split_once("application/json\">")
            .unwrap()
            .1
            .split_once('<')
            .unwrap()
            .0;
        let data: Value = serde_json::from_str(data).unwrap();
        let outcome = |row: &Value| {
            data["texts"][row[2].as_u64().unwrap() as usize]
                .as_str()
                .unwrap()
        };
        assert_eq!(
            (
                tally(data["rows"].as_array().unwrap().iter().map(outcome)),
                scripts
            ),
            (TOTALS, 2)
        );
        // Only inputs keep such characters, escaped in the JSON, for the page's script to mark.
        let invisible = ['\0', '\u{202E}'];
        assert!(!text.contains(invisible));
        for row in data["rows"].as_array().unwrap() {
            let fields = data["fields"].as_array().unwrap();
            for (field, position) in fields.iter().zip(row.as_array().unwrap()) {
                let value = &data["texts"][position.as_u64().unwrap() as usize];
                let is_input = field == "input" || field == "included";
                assert!(is_input || !value.as_str().unwrap().contains(invisible));
            }
        }
    }
}

/// The badge's value and title.
fn badge(record: &Value) -> [String; 2] {
    let text = sample().render(record, "badge");
    let document = roxmltree::Document::parse(&text).unwrap();
    ["text", "title"].map(|name| {
        document
            .descendants()
            .rfind(|node| node.has_tag_name(name))
            .unwrap()
            .text()
            .unwrap()
            .to_owned()
    })
}

#[test]
fn the_badge_says_100_percent_only_if_everything_passed() {
    let [value, title] = badge(&record());
    assert_eq!(value, "28.5% · 4 passed, 8 failed, 1 cantTell, 1 untested");
    assert!(
        title.contains("1 known failure") && title.contains("1 disputed case"),
        "{title}"
    );
    assert_eq!(badge(&nasty_record())[0], format!("{value}, 1 error"));

    let folder = sample();
    assert_eq!(
        badge(&folder.save_run("run.json", &format!("other {MENDED}")))[0],
        "100% · 1 passed"
    );
    assert_eq!(
        badge(&folder.save_run("run.json", &format!("toy --tag bytes {MENDED}")))[0],
        "incomplete · 2 passed, 11 left out"
    );
    let nearly = grown(
        folder.save_run("run.json", &format!("toy {MENDED}")),
        "plain",
        2500,
    );
    assert_eq!(badge(&nearly)[0], "99.9% · 2512 passed, 1 cantTell");
}
