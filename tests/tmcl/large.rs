//! Shapes that would take minutes, or overflow the stack, if any step were quadratic or recursive.

use cxtm::tmcl::Verdict;

use crate::{read, validate};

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
