//! The order in which cases are asked, and the options that cut a run short.

use runner::assessment::Qualification;

use super::{RIGHT, toy};
use crate::support::Folder;

/// A suite of 20 valid and 21 invalid cases, whose engine logs the name of each.
fn many() -> Folder {
    let tree = toy();
    for number in 0..20 {
        tree.write(
            &format!("invalid/toy/a{number:02}.toy"),
            format!("flawed {number}"),
        );
    }
    (2..20).for_each(|number| _ = tree.valid(&format!("a{number:02}")));
    tree.engine(&format!("basename \"$1\" >>log; {RIGHT}"));
    tree
}

fn left_out(cases: usize, filter: &str) -> Qualification {
    let filters = vec![filter.to_owned()];
    Qualification::LeftOut { cases, filters }
}

#[test]
fn the_order_tells_nothing_and_follows_the_seed() {
    let tree = many();
    let order = |line: &str| {
        tree.write("log", "")
            .cxtm(&format!("{line} --root . --engine engine.toml --jobs 1"))
            .exits(0);
        tree.read("log")
    };
    let usual = order("check --report json=claim.json");
    let names: Vec<_> = usual.lines().collect();
    assert!(
        names.windows(2).filter(|pair| pair[0] > pair[1]).count() > 10,
        "{usual}"
    );
    assert_eq!(order("check"), usual);
    assert_ne!(order("check --order other"), usual);
    assert_ne!(order("verify claim.json"), order("verify claim.json"));
    assert_eq!(order("verify claim.json --order 0"), usual);

    let run = tree.check_engine("--order other");
    assert!(run.column("id").is_sorted());
    assert_eq!(run.record["runs"][0]["order"], "other");
}

#[test]
fn a_run_stops_after_so_many_failures_that_count() {
    let tree = many();
    tree.engine("exit 3")
        .append("engine.toml", "[known-failures]\n'*/invalid/*' = 'all'");
    let run = tree.check_engine("--max-failures 3 --jobs 1");
    run.exits(1).is_qualified_by(Qualification::Failures(3));
    assert_eq!(run.typed_record().runs[0].stopped_after, Some(3));
    tree.write("claim.json", tree.read("run.json"))
        .cxtm("verify claim.json --root . --engine engine.toml")
        .exits_saying(0, "stopped after 3 failures");
    tree.replace("claim.json", "\"stoppedAfter\": 3", "\"stoppedAfter\": 4");
    tree.cxtm("verify claim.json --root .")
        .exits_saying(1, "nothing in the run kept it from being tested");
}

#[test]
fn the_failures_of_a_run_can_be_run_again() {
    let tree = toy();
    tree.check_engine("--report json=before.json").exits(0);
    tree.check_engine("--failed-in before.json")
        .exits_saying(2, "no case failed in before.json");
    tree.write("in/toy/second.toy", "wrong\n")
        .check_engine("--report json=before.json")
        .exits(1);
    tree.valid("second")
        .check_engine("--failed-in before.json")
        .has_outcomes("passed")
        .is_qualified_by(left_out(2, "a list of 1 case"));
    tree.cxtm("verify run.json --root .").exits(0);
    tree.check_engine("--failed-in before.json --report json=before.json")
        .exits_saying(2, "--failed-in reads");
}

#[test]
fn all_tags_can_be_required() {
    let tree = toy();
    tree.write("suites/toy.csv", "case,tags\nfirst.toy,a b\nsecond.toy,a\n");
    tree.check_engine("--tag a --tag b")
        .has_outcomes("passed passed");
    tree.check_engine("--tag a --tag b --all-tags")
        .has_outcomes("passed")
        .is_qualified_by(left_out(2, "--tag a --tag b --all-tags"));
    tree.cxtm("verify run.json --root .")
        .exits_saying(0, "--all-tags");
}
