//! A synthetic map, the same in four syntaxes. Each topic has a type, one or two names, two
//! occurrences and two associations; some topics are stated in halves that merge, and some
//! associations twice.

use std::fmt::Write as _;
use std::io::{self, Write};

use cxtm::canon::{Builder, Identity, Locator, xsd};
use cxtm::syntax::Syntax;
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

const PSI: &str = "http://example.org/psi/";
const WORDS: &str = "amber birch cedar delta ember fjord grove heath inlet juniper kelp larch marsh \
                     north orchard pine quarry ridge R&D <new> größe søndre žluťoučký λίμνη озеро 山川 みなと";

/// Topics are named by what follows `PSI` in their subject identifiers.
pub enum Statement {
    Topic {
        ids: Vec<String>,
        r#type: Option<String>,
        /// Each with its theme, if any.
        names: Vec<(String, Option<String>)>,
        note: Option<String>,
        page: Option<String>,
    },
    Association(String, [(String, String); 2]),
}

pub fn statements(topics: usize) -> impl Iterator<Item = Statement> {
    let (mut random, words) = (
        ChaCha8Rng::seed_from_u64(1),
        Vec::from_iter(WORDS.split(' ')),
    );
    (0..topics).flat_map(move |i| {
        let mut below = |limit: usize| random.next_u32() as usize % limit;
        let note_length = 4 + below(9);
        let [short, long, note] = [2, 3, note_length]
            .map(|count| Vec::from_iter((0..count).map(|_| words[below(words.len())])).join(" "));
        let (id, r#type) = (format!("t{i}"), Some(format!("class{}", below(20))));
        let mut names = vec![(format!("{short} {i}"), None)];
        if below(2) == 0 {
            names.push((format!("{long} {i}"), Some(format!("lang{}", below(5)))));
        }
        let (ids, note, page) = (
            vec![id.clone()],
            Some(note),
            Some(format!("http://example.com/page/{i}")),
        );
        let mut statements = match below(20) {
            0 => vec![
                Statement::Topic {
                    ids,
                    r#type,
                    names: names[..1].to_vec(),
                    note,
                    page: None,
                },
                Statement::Topic {
                    ids: vec![format!("alias{i}"), id.clone()],
                    r#type: None,
                    names,
                    note: None,
                    page,
                },
            ],
            _ => vec![Statement::Topic {
                ids,
                r#type,
                names,
                note,
                page,
            }],
        };
        for _ in 0..2 {
            let (kind, other) = (below(10), format!("t{}", below(topics)));
            let (from, to) = (
                (format!("from{kind}"), id.clone()),
                (format!("to{kind}"), other),
            );
            if below(50) == 0 {
                statements.push(Statement::Association(
                    format!("link{kind}"),
                    [to.clone(), from.clone()],
                ));
            }
            statements.push(Statement::Association(format!("link{kind}"), [from, to]));
        }
        statements
    })
}

/// The map without a reader, and not yet merged.
pub fn builder(topics: usize) -> anyhow::Result<Builder> {
    let mut map = Builder::new();
    let psi = |id: &str| Locator::new(format!("{PSI}{id}"));
    let topic = |map: &mut Builder, id: &str| {
        anyhow::Ok(map.topic(Identity::SubjectIdentifier, &psi(id)?)?)
    };
    for statement in statements(topics) {
        match statement {
            Statement::Topic {
                ids,
                r#type,
                names,
                note,
                page,
            } => {
                let subject = map.new_topic()?;
                for id in ids {
                    map.add_identity(subject, Identity::SubjectIdentifier, &psi(&id)?)?;
                }
                if let Some(r#type) = r#type {
                    let r#type = topic(&mut map, &r#type)?;
                    map.type_instance(r#type, subject)?;
                }
                for (value, theme) in names {
                    let theme = theme.map(|theme| topic(&mut map, &theme)).transpose()?;
                    map.name(subject, None, &value, theme.as_slice())?;
                }
                for (r#type, value, datatype) in
                    [("note", note, &xsd::STRING), ("page", page, &xsd::ANY_URI)]
                {
                    if let Some(value) = value {
                        let r#type = topic(&mut map, r#type)?;
                        map.occurrence(subject, r#type, &value, datatype, &[])?;
                    }
                }
            }
            Statement::Association(r#type, roles) => {
                let r#type = topic(&mut map, &r#type)?;
                let association = map.association(r#type, &[])?;
                for (r#type, player) in roles {
                    let (r#type, player) = (topic(&mut map, &r#type)?, topic(&mut map, &player)?);
                    map.role(association, r#type, player)?;
                }
            }
        }
    }
    Ok(map)
}

pub fn write(topics: usize, syntax: Syntax, out: &mut impl Write) -> io::Result<()> {
    let (head, line, foot): (_, fn(Statement) -> String, _) = match syntax {
        Syntax::Ctm => (format!("%prefix x <{PSI}>"), ctm, ""),
        Syntax::Ltm => (
            format!("@\"utf-8\"\n#VERSION \"1.3\"\n#PREFIX x @\"{PSI}\""),
            ltm,
            "",
        ),
        Syntax::Jtm => return jtm(topics, out),
        _ => (
            r#"<topicMap xmlns="http://www.topicmaps.org/xtm/" version="2.1">"#.to_owned(),
            xtm,
            "</topicMap>",
        ),
    };
    writeln!(out, "{head}")?;
    statements(topics).try_for_each(|statement| writeln!(out, "{}", line(statement)))?;
    writeln!(out, "{foot}")
}

fn xtm(statement: Statement) -> String {
    let link = |id: &str| format!(r#"<subjectIdentifierRef href="{PSI}{id}"/>"#);
    let wrapped = |tag: &str, id: &str| format!("<{tag}>{}</{tag}>", link(id));
    let escaped = |text: &str| {
        text.replace('&', "&amp;")
            .replace('<', "&lt;")
            .replace('>', "&gt;")
    };
    match statement {
        Statement::Topic {
            ids,
            r#type,
            names,
            note,
            page,
        } => {
            let mut parts = Vec::from_iter(
                ids.iter()
                    .map(|id| format!(r#"<subjectIdentifier href="{PSI}{id}"/>"#)),
            );
            parts.extend(r#type.map(|r#type| wrapped("instanceOf", &r#type)));
            parts.extend(names.iter().map(|(value, theme)| {
                let scope = theme
                    .as_ref()
                    .map(|theme| wrapped("scope", theme))
                    .unwrap_or_default();
                format!("<name>{scope}<value>{}</value></name>", escaped(value))
            }));
            let note = note.map(|note| {
                (
                    "note",
                    format!("<resourceData>{}</resourceData>", escaped(&note)),
                )
            });
            let page = page.map(|page| ("page", format!(r#"<resourceRef href="{page}"/>"#)));
            let occurrences = note.into_iter().chain(page);
            parts.extend(occurrences.map(|(r#type, value)| {
                format!(
                    "<occurrence>{}{value}</occurrence>",
                    wrapped("type", r#type)
                )
            }));
            format!("<topic>\n  {}\n</topic>", parts.join("\n  "))
        }
        Statement::Association(r#type, roles) => {
            let roles = roles.map(|(r#type, player)| {
                format!(
                    "\n  <role>{}{}</role>",
                    wrapped("type", &r#type),
                    link(&player)
                )
            });
            format!(
                "<association>{}{}\n</association>",
                wrapped("type", &r#type),
                roles.concat()
            )
        }
    }
}

fn ctm(statement: Statement) -> String {
    match statement {
        Statement::Topic {
            ids,
            r#type,
            names,
            note,
            page,
        } => {
            let mut parts = Vec::from_iter(ids[1..].iter().map(|id| format!("x:{id}")));
            parts.extend(r#type.map(|r#type| format!("isa x:{type}")));
            parts.extend(names.iter().map(|(value, theme)| match theme {
                Some(theme) => format!("- \"{value}\" @x:{theme}"),
                None => format!("- \"{value}\""),
            }));
            parts.extend(note.map(|note| format!("x:note : \"{note}\"")));
            parts.extend(page.map(|page| format!("x:page : <{page}>")));
            format!("x:{}\n  {} .", ids[0], parts.join(";\n  "))
        }
        Statement::Association(r#type, [(a, one), (b, other)]) => {
            format!("x:{type}(x:{a} : x:{one}, x:{b} : x:{other})")
        }
    }
}

fn ltm(statement: Statement) -> String {
    match statement {
        Statement::Topic {
            ids,
            r#type,
            names,
            note,
            page,
        } => {
            let id = &ids[0];
            let mut line = format!("[x:{id}");
            line.extend(r#type.map(|r#type| format!(" : x:{type}")));
            for (value, theme) in names {
                let _ = write!(line, " = \"{value}\"");
                line.extend(theme.map(|theme| format!(" / x:{theme}")));
            }
            line.extend(ids[1..].iter().map(|id| format!(" @\"{PSI}{id}\"")));
            line.push(']');
            line.extend(note.map(|note| format!("\n{{x:{id}, x:note, [[{note}]]}}")));
            line.extend(page.map(|page| format!("\n{{x:{id}, x:page, \"{page}\"}}")));
            line
        }
        Statement::Association(r#type, [(a, one), (b, other)]) => {
            format!("x:{type}(x:{one} : x:{a}, x:{other} : x:{b})")
        }
    }
}

/// JTM 1.0, in which typing is written out as associations.
fn jtm(topics: usize, out: &mut impl Write) -> io::Result<()> {
    let si = |id: &str| format!("\"si:{PSI}{id}\"");
    let core = |name: &str| format!("\"si:http://psi.topicmaps.org/iso13250/model/{name}\"");
    let association = |r#type: String, roles: [(String, String); 2]| {
        let roles =
            roles.map(|(r#type, player)| format!(r#"{{"type": {type}, "player": {player}}}"#));
        format!(r#"{{"type": {type}, "roles": [{}]}}"#, roles.join(", "))
    };
    let (mut topic_lines, mut association_lines) = (Vec::new(), Vec::new());
    for statement in statements(topics) {
        match statement {
            Statement::Topic {
                ids,
                r#type,
                names,
                note,
                page,
            } => {
                association_lines.extend(r#type.map(|r#type| {
                    association(
                        core("type-instance"),
                        [(core("type"), si(&r#type)), (core("instance"), si(&ids[0]))],
                    )
                }));
                let ids = Vec::from_iter(ids.iter().map(|id| format!("\"{PSI}{id}\""))).join(", ");
                let names = names.iter().map(|(value, theme)| match theme {
                    Some(theme) => format!(r#"{{"value": "{value}", "scope": [{}]}}"#, si(theme)),
                    None => format!(r#"{{"value": "{value}"}}"#),
                });
                let note =
                    note.map(|note| format!(r#"{{"type": {}, "value": "{note}"}}"#, si("note")));
                let page = page.map(|page| {
                    format!(
                        r#"{{"type": {}, "value": "{page}", "datatype": "{}"}}"#,
                        si("page"),
                        xsd::ANY_URI
                    )
                });
                let (names, occurrences) = (
                    Vec::from_iter(names).join(", "),
                    Vec::from_iter(note.into_iter().chain(page)).join(", "),
                );
                topic_lines.push(format!(r#"{{"subject_identifiers": [{ids}], "names": [{names}], "occurrences": [{occurrences}]}}"#));
            }
            Statement::Association(r#type, roles) => {
                association_lines.push(association(
                    si(&r#type),
                    roles.map(|(r#type, player)| (si(&r#type), si(&player))),
                ));
            }
        }
    }
    let (topics, associations) = (topic_lines.join(",\n"), association_lines.join(",\n"));
    writeln!(
        out,
        r#"{{"version": "1.0", "item_type": "topicmap", "topics": [{topics}], "associations": [{associations}]}}"#
    )
}
