//! Choosing suites and cases.

use serde_json::json;

use super::toy;
use crate::support::{FIRST, Folder, SECOND, THIRD};

fn tagged() -> Folder {
    let tree = toy();
    tree.write(
        "suites/toy.csv",
        "case,tags\nfirst.toy,red round\nsecond.toy,red\nthird.toy,blue\n",
    );
    tree
}

#[test]
fn values_of_one_filter_add_up_and_different_filters_narrow() {
    let tree = tagged();
    for (filters, ids) in [
        ("--case toy/in/first.toy", &[FIRST][..]),
        ("--case 's*'", &[SECOND]),
        ("--case '*/in/*'", &[FIRST, SECOND]),
        ("--tag ROUND --tag blue", &[FIRST, THIRD]),
        ("--tag red --case '*d.toy'", &[SECOND]),
        ("toy/ toy", &[FIRST, SECOND, THIRD]),
    ] {
        assert_eq!(
            tree.check_engine(filters).exits(0).column("id"),
            ids,
            "{filters}"
        );
    }
}

#[test]
fn a_skipped_case_stays_in_the_record_with_the_filter() {
    let run = tagged().check_engine("--skip first.toy --skip frist.toy --tag red");
    run.has_outcomes("untested passed").exits(0);
    assert_eq!(run.typed_record().warnings().count(), 1);
    let filters = json!({ "cases": [], "skips": ["first.toy", "frist.toy"], "tags": ["red"] });
    assert_eq!(run.record["runs"][0]["filters"], filters);
}

#[test]
fn selecting_nothing_is_an_error_that_lists_what_exists() {
    let tree = tagged();
    tree.write("suites/zoo.toml", "extension = 'zoo'");
    for (filters, words) in [
        ("tyo", "the suites are toy, zoo"),
        ("zoo toy", "the suite zoo has no cases"),
        (
            "--case frist.toy --case second.toy",
            "the nearest are toy/in/first.toy",
        ),
        ("--tag green", "the tags are blue, red, round"),
        ("--tag blue --case first.toy", "toy (3)"),
        ("--shard 4/4", "shard 4/4 is empty"),
        ("--shard 0/4", "I from 1 to N"),
        ("--jobs 0", "--jobs"),
    ] {
        tree.check_engine(filters).exits_saying(2, words);
    }
}

#[test]
fn shards_are_even_and_hold_every_case_once() {
    let tree = toy();
    for number in 0..8 {
        tree.valid(&number.to_string());
    }
    let shards = [1, 2, 3].map(|index| tree.check_engine(&format!("--shard {index}/3")));
    assert_eq!(
        shards.each_ref().map(|shard| shard.exits(0).rows().len()),
        [4, 4, 3]
    );
    let mut ids: Vec<_> = shards.iter().flat_map(|shard| shard.column("id")).collect();
    ids.sort_unstable();
    assert_eq!(ids, tree.check_engine("").column("id"));
}
