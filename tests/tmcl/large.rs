//! Shapes that would take minutes, or overflow the stack, if any step were quadratic or recursive.

use cxtm::tmcl::Verdict;

use super::{read, validate};

const SIZE: usize = 20_000;

fn repeat(line: impl Fn(usize) -> String) -> String {
    (0..SIZE).map(line).collect()
}

#[test]
fn a_constraint_reaches_down_a_long_chain_of_subtypes_and_round_a_cycle() {
    let chain = repeat(|i| {
        format!(
            "t{} isa tmcl:topic-type; ako t{i} . x{i} isa t{0} .\n",
            i + 1
        )
    });
    for closing in [String::new(), format!("t0 ako t{SIZE} .")] {
        let parsed = read(&format!(
            "t0 has-name(tm:topic-name, 1, 1) . {chain} {closing}"
        ));
        assert_eq!(validate(&parsed).findings().len(), SIZE);
    }
}

#[test]
fn a_topic_may_have_every_type_of_a_long_chain() {
    let parsed = read(&repeat(|i| {
        format!("t{i} isa tmcl:topic-type; ako t{} . x isa t{i} .\n", i + 1)
    }));
    assert_eq!(validate(&parsed).verdict(), Verdict::Valid);
}

#[test]
fn role_combinations_are_checked_on_a_huge_association() {
    let parsed = read(&format!(
        "a isa tmcl:association-type; has-role(r, 0, *); role-combination(r, tm:subject, r, tm:subject) .
        r isa tmcl:role-type . tm:subject plays-role(r, a, 0, *) . a({}r : last)",
        repeat(|i| format!("r : x{i}, "))
    ));
    assert_eq!(validate(&parsed).verdict(), Verdict::Valid);
}

/// Each line adds a constraint and an instance that obeys it; `last` breaks one constraint.
fn only_the_last_is_at_fault(line: impl Fn(usize) -> String, last: &str) {
    let parsed = read(&format!("p isa tmcl:topic-type . {} {last}", repeat(line)));
    assert_eq!(validate(&parsed).findings().len(), 1);
}

#[test]
fn one_type_may_have_many_constraints_and_many_instances() {
    only_the_last_is_at_fault(
        |i| {
            format!(
                "p has-occurrence(o{i}, 0, 1) . o{i} isa tmcl:occurrence-type . x{i} isa p; o{i}: 1 .\n"
            )
        },
        "x7 o7: 2 .",
    );
}

#[test]
fn every_type_of_a_long_chain_may_constrain_the_same_names() {
    only_the_last_is_at_fault(
        |i| {
            format!(
                "t{} isa tmcl:topic-type; ako t{i}; has-name(tm:topic-name, 1, 1) . x{i} isa t{0}; - \"x\" .\n",
                i + 1
            )
        },
        "nameless isa t1 .",
    );
}

#[test]
fn one_association_type_may_have_many_role_types() {
    only_the_last_is_at_fault(
        |i| {
            format!(
                "r{i} isa tmcl:role-type . a has-role(r{i}, 0, 1) . p plays-role(r{i}, a, 0, 1) . x{i} isa p . a(r{i} : x{i})\n"
            )
        },
        "a isa tmcl:association-type . a(r7 : x1, r7 : x2)",
    );
}

#[test]
fn one_name_type_may_have_many_themes() {
    only_the_last_is_at_fault(
        |i| {
            format!(
                "k{i} isa tmcl:topic-type . h{i} isa k{i} . n has-scope(k{i}, 0, 1) . p has-variant(n, v{i}, 0, 1); requires-scope(n, h{i}, 0, 1) . x{i} isa p; - n: \"x\" @h{i} (\"y\" @v{i}) .\n"
            )
        },
        r#"n isa tmcl:name-type . p has-name(n, 0, *) . x7 - n: "z" @h7 ."#,
    );
}
