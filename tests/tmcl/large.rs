//! Shapes on which a quadratic step would take minutes, and a recursive one overflow the stack.
//! `tests/growth/` bounds the work on each.

use super::{read, validate};

/// What a shape is called, its CTM at a size, and how many findings it has at that size.
type Shape = (&'static str, fn(usize) -> String, fn(usize) -> usize);

pub const SHAPES: [Shape; 9] = [
    ("a long chain of subtypes", chain, |size| size),
    (
        "a cycle of subtypes",
        |size| format!("{} t0 ako t{size} .", chain(size)),
        |size| size,
    ),
    (
        "a topic of every type of a chain",
        topic_of_every_type,
        |_| 0,
    ),
    (
        "role combinations on a huge association",
        huge_association,
        |_| 0,
    ),
    (
        "one type with many constraints and instances",
        many_constraints,
        |_| 1,
    ),
    (
        "a chain whose types constrain the same names",
        constrained_chain,
        |_| 1,
    ),
    (
        "one association type with many role types",
        many_role_types,
        |_| 1,
    ),
    ("one name type with many themes", many_themes, |_| 1),
    (
        "a long identifier with many names",
        long_identifier,
        |size| size,
    ),
];

#[test]
fn each_large_shape_has_its_findings() {
    const SIZE: usize = 20_000;
    for (name, text, findings) in SHAPES {
        assert_eq!(
            validate(&read(&text(SIZE))).findings().len(),
            findings(SIZE),
            "{name}"
        );
    }
}

#[test]
fn a_long_identifier_is_cut_short_in_a_finding() {
    let parsed = read(&long_identifier(100));
    let label = validate(&parsed).findings()[0].topic_label().unwrap();
    assert!(
        label.starts_with("<urn:éé") && label.ends_with("é…>") && label.len() < 600,
        "{label}"
    );
}

fn repeat(size: usize, line: impl Fn(usize, usize) -> String) -> String {
    (0..size).map(|i| line(i, i + 1)).collect()
}

fn chain(size: usize) -> String {
    let types = repeat(size, |i, next| {
        format!("t{next} isa tmcl:topic-type; ako t{i} . x{i} isa t{next} .\n")
    });
    format!("t0 has-name(tm:topic-name, 1, 1) . {types}")
}

fn topic_of_every_type(size: usize) -> String {
    repeat(size, |i, next| {
        format!("t{i} isa tmcl:topic-type; ako t{next} . x isa t{i} .\n")
    })
}

fn huge_association(size: usize) -> String {
    format!(
        "a isa tmcl:association-type; has-role(r, 0, *); role-combination(r, tm:subject, r, tm:subject) .
        r isa tmcl:role-type . tm:subject plays-role(r, a, 0, *) . a({}r : last)",
        repeat(size, |i, _| format!("r : x{i}, "))
    )
}

fn long_identifier(size: usize) -> String {
    let names = repeat(size, |i, _| format!("- n: \"{i}\"; "));
    format!(
        "n isa tmcl:name-type . <urn:{}> {names}.",
        "é".repeat(10 * size)
    )
}

/// Each line adds a constraint and an instance that obeys it; `last` breaks one constraint.
fn last_at_fault(size: usize, last: &str, line: impl Fn(usize, usize) -> String) -> String {
    format!("p isa tmcl:topic-type . {} {last}", repeat(size, line))
}

fn many_constraints(size: usize) -> String {
    last_at_fault(size, "x7 o7: 2 .", |i, _| {
        format!(
            "p has-occurrence(o{i}, 0, 1) . o{i} isa tmcl:occurrence-type . x{i} isa p; o{i}: 1 .\n"
        )
    })
}

fn constrained_chain(size: usize) -> String {
    last_at_fault(size, "nameless isa t1 .", |i, next| {
        format!(
            "t{next} isa tmcl:topic-type; ako t{i}; has-name(tm:topic-name, 1, 1) . x{i} isa t{next}; - \"x\" .\n"
        )
    })
}

fn many_role_types(size: usize) -> String {
    last_at_fault(
        size,
        "a isa tmcl:association-type . a(r7 : x1, r7 : x2)",
        |i, _| {
            format!(
                "r{i} isa tmcl:role-type . a has-role(r{i}, 0, 1) . p plays-role(r{i}, a, 0, 1) . x{i} isa p . a(r{i} : x{i})\n"
            )
        },
    )
}

fn many_themes(size: usize) -> String {
    let last = r#"n isa tmcl:name-type . p has-name(n, 0, *) . x7 - n: "z" @h7 ."#;
    last_at_fault(size, last, |i, _| {
        format!(
            "k{i} isa tmcl:topic-type . h{i} isa k{i} . n has-scope(k{i}, 0, 1) . p has-variant(n, v{i}, 0, 1); requires-scope(n, h{i}, 0, 1) . x{i} isa p; - n: \"x\" @h{i} (\"y\" @v{i}) .\n"
        )
    })
}
