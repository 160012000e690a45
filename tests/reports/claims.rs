//! `cxtm verify`: honest claims hold, and doctored ones do not.

use serde_json::{Value, json};

use super::{MENDED, OUTCOMES, record, recount, row, rows, sample};
use crate::support::{Folder, Run};

fn verify(folder: &Folder, claim: &Value, options: &str) -> Run {
    folder.write("claim.json", claim.to_string());
    folder.cxtm(&format!("verify claim.json --root . {options}"))
}

fn doctored(doctor: impl FnOnce(&mut Value)) -> Value {
    let mut claim = record();
    doctor(&mut claim);
    recount(&mut claim);
    claim
}

/// The totals are mended after `doctor`, so that they give nothing away.
#[track_caller]
fn caught(words: &str, doctor: impl FnOnce(&mut Value)) {
    verify(&sample(), &doctored(doctor), "")
        .exits_saying(1, words)
        .says("The claim does not hold");
}

/// Gives a row another outcome and response, and leaves no trace of the old ones.
fn relabel(row: &mut Value, outcome: &str, response: Option<&str>) {
    row["digests"]["output"] = match (outcome, response) {
        ("passed", Some("accepted")) => row["digests"]["baseline"].clone(),
        _ => Value::Null,
    };
    (row["outcome"], row["response"]) = (json!(outcome), json!(response));
    row.as_object_mut()
        .unwrap()
        .retain(|key, _| !["message", "detail", "diff", "input", "stderr"].contains(&key.as_str()));
}

#[test]
fn an_honest_claim_is_consistent_and_what_it_leaves_out_is_said() {
    insta::assert_snapshot!(
        verify(&sample(), &record(), "")
            .output()
            .replace(env!("CARGO_PKG_VERSION"), "VERSION")
    );
}

#[test]
fn an_honest_claim_holds_when_repeated() {
    let run = verify(&sample(), &record(), "--engine engine.toml");
    run.exits_saying(0, "The claim holds: 13 cases run again");
    assert!(!run.text().contains("Only consistency"));
}

#[test]
fn honest_claims_about_part_of_the_suites_hold_and_say_so() {
    let folder = sample();
    for (options, words) in [
        (
            "--tag letter-case",
            "11 cases left out by --tag letter-case",
        ),
        (
            "toy --case 'plain*'",
            "sample was not run on the suites other",
        ),
        (
            "--skip 'tosca*'",
            "1 case of toy untested: skipped by --skip tosca*",
        ),
        ("--case 'toy/invalid/*'", "10 cases left out"),
        (
            "--case 'other/*' --case tosca.toy --tag name",
            "12 cases left out",
        ),
        ("--shard 1/3", "left out by --shard 1/3"),
        ("--shard 2/3", "left out by --shard 2/3"),
    ] {
        let claim = folder.save_run("run.json", &format!("--engine engine.toml {options}"));
        verify(&folder, &claim, "--engine engine.toml").exits_saying(0, words);
    }
}

#[test]
fn honest_claims_about_broken_engines_are_consistent() {
    let folder = sample();
    for command in ["sh -c \"exit 65\"", "false", "true"] {
        let claim = folder.save_run("run.json", &format!("--cmd '{command}'"));
        verify(&folder, &claim, &format!("--cmd '{command}'")).exits_saying(0, "The claim holds");
    }
    let claim = folder.save_run("run.json", "--cmd ./no-such-engine");
    verify(&folder, &claim, "").exits_saying(0, "0 failed, 14 cantTell");
}

#[test]
fn a_suite_is_the_same_when_exported() {
    let folder = sample();
    folder.cxtm("export exported --root .").exits(0);
    folder.write("claim.json", record().to_string());
    folder
        .cxtm("verify claim.json --root exported --engine engine.toml")
        .exits_saying(0, "The claim holds");
}

#[test]
fn totals_that_do_not_add_up_are_caught() {
    for member in ["cases", "passed", "failed", "cantTell", "untested"] {
        let mut claim = record();
        claim["totals"][member] = json!(0);
        verify(&sample(), &claim, "").exits_saying(1, "but the rows add up to");
    }
}

#[test]
fn flipping_any_outcome_to_any_other_is_caught() {
    let folder = sample();
    for (index, honest) in rows(&mut record()).iter().enumerate() {
        for outcome in OUTCOMES
            .into_iter()
            .filter(|outcome| honest["outcome"] != *outcome)
        {
            // A rejection may be unearned, which takes a pass away and gains nothing.
            if honest["id"] == "toy/invalid/noticed.toy" && outcome == "cantTell" {
                continue;
            }
            let claim = doctored(|claim| rows(claim)[index]["outcome"] = json!(outcome));
            verify(&folder, &claim, "").exits_saying(
                1,
                &format!("{}: claimed {outcome}, but", honest["id"].as_str().unwrap()),
            );
        }
    }
}

#[test]
fn a_flip_with_a_copied_digest_is_caught_by_what_it_leaves_behind() {
    caught("still holds the explanation of a failure", |claim| {
        let row = row(claim, "tosca");
        row["outcome"] = json!("passed");
        row["digests"]["output"] = row["digests"]["baseline"].clone();
    });
    caught("it is a known failure", |claim| {
        relabel(row(claim, "known"), "passed", Some("accepted"))
    });
}

#[test]
fn a_baseline_bent_to_the_output_is_caught() {
    caught("another baseline", |claim| {
        let row = row(claim, "tosca");
        row["digests"]["baseline"] = row["digests"]["output"].clone();
        relabel(row, "passed", Some("accepted"));
    });
}

#[test]
fn a_removed_case_is_caught() {
    let remove = |claim: &mut Value| rows(claim).retain(|row| row["id"] != "toy/in/tosca.toy");
    caught(
        "toy/in/tosca.toy: the run selected it, but its result is missing",
        remove,
    );
    caught("it has 13 cases, not 12", |claim| {
        remove(claim);
        claim["suites"][1]["cases"] = json!(12);
    });
    caught("its result is missing", |claim| {
        remove(claim);
        claim["runs"][0]["interrupted"] = json!(true);
    });
    caught("no run in the claim selected this case", |claim| {
        remove(claim);
        claim["runs"][0]["filters"]["shard"] = json!({"index": 1, "count": 2});
    });
    caught("there is no shard 0/0", |claim| {
        claim["runs"][0]["filters"]["shard"] = json!({"index": 0, "count": 0})
    });
}

#[test]
fn a_failing_case_replaced_by_a_passing_one_is_caught() {
    caught("more than one result for toy/in/plain.toy", |claim| {
        *row(claim, "tosca") = row(claim, "plain").clone()
    });
    caught("another input", |claim| {
        let mut copy = row(claim, "plain").clone();
        copy["id"] = json!("toy/in/tosca.toy");
        *row(claim, "tosca") = copy;
    });
}

#[test]
fn invented_and_hidden_rows_are_caught() {
    caught("toy/in/invented.toy: the suite has no such case", |claim| {
        let mut copy = row(claim, "plain").clone();
        copy["id"] = json!("toy/in/invented.toy");
        rows(claim).push(copy);
    });
    caught("the suite ctm is not described", |claim| {
        row(claim, "tosca")["id"] = json!("ctm/in/tosca.toy")
    });
    caught("the engine nobody is not described", |claim| {
        row(claim, "tosca")["engine"] = json!("nobody")
    });
    caught("it holds no results", |claim| rows(claim).clear());
    caught("the suite other is in no run", |claim| {
        rows(claim).remove(0);
        claim["runs"][0]["suites"] = json!(["toy"]);
    });
}

#[test]
fn a_failure_passed_off_as_something_milder_is_caught() {
    caught("nothing in the run kept it from being tested", |claim| {
        relabel(row(claim, "tosca"), "untested", None)
    });
    caught("the case is not broken", |claim| {
        relabel(row(claim, "tosca"), "cantTell", None)
    });
    caught("another status (agreed or disputed)", |claim| {
        row(claim, "tosca")["disputed"] = json!(true)
    });
    caught("another criterion", |claim| {
        row(claim, "tosca")["criterion"] = json!("elsewhere")
    });
    caught("another kind", |claim| {
        relabel(row(claim, "unnoticed"), "passed", Some("accepted"));
        row(claim, "unnoticed")["kind"] = json!("smoke");
    });
}

#[test]
fn passes_that_cannot_have_been_had_are_caught() {
    caught("the engine does not claim its syntax", |claim| {
        relabel(&mut rows(claim)[0], "passed", Some("accepted"))
    });
    caught("the run skipped it", |claim| {
        claim["runs"][0]["filters"]["skips"] = json!(["plain.toy"])
    });
    caught("by the wrong check", |claim| {
        row(claim, "noticed")["check"] = json!("model")
    });
    caught("did not write the canonical form itself", |claim| {
        claim["engines"][0]["emits"] = json!("jtm")
    });
    caught("digest is not the baseline's", |claim| {
        relabel(row(claim, "no-baseline"), "passed", Some("accepted"))
    });

    let folder = sample();
    folder.write(
        "rubbish.sh",
        "grep -q Tosca \"$1\" || exit 65; echo rubbish",
    );
    for command in ["sh -c \"exit 65\"", "sh rubbish.sh {}"] {
        let mut claim = folder.save_run("run.json", &format!("toy --cmd '{command}'"));
        relabel(row(&mut claim, "noticed"), "passed", Some("rejected"));
        recount(&mut claim);
        verify(&folder, &claim, "").exits_saying(1, "so its 1 rejection cannot have passed");
    }
}

#[test]
fn failures_passed_off_as_unsupported_are_caught() {
    let claim = doctored(|claim| relabel(row(claim, "tosca"), "untested", Some("unsupported")));
    verify(&sample(), &claim, "").exits_saying(0, "called 1 case of toy unsupported");
    verify(&sample(), &claim, "--engine engine.toml")
        .exits_saying(1, "tosca.toy: claimed untested, in fact failed");
}

#[test]
fn honest_shards_of_an_engine_that_declines_some_cases_are_consistent() {
    let folder = sample();
    folder.write(
        "picky.sh",
        "grep -q Tosca \"$1\" && exit 69; MENDED=1 sh engine.sh \"$1\"",
    );
    let engine = "--cmd 'sh picky.sh {}'";
    for count in [2, 13] {
        let names: Vec<_> = (1..=count).map(|index| format!("{index}.json")).collect();
        for (name, index) in names.iter().zip(1..) {
            folder.cxtm(&format!(
                "check toy --root . {engine} --shard {index}/{count} --report json={name}"
            ));
        }
        let join = format!("report {} --report json=all.json", names.join(" "));
        // Of 13 shards, none holds both a pass and the case that is declined.
        folder.cxtm(&join).exits(i32::from(count == 13));
        for name in ["1.json", "2.json", "all.json"] {
            folder
                .cxtm(&format!("verify {name} --root ."))
                .exits_saying(0, "is consistent");
        }
    }
}

#[test]
fn a_claim_that_hides_how_the_engine_was_run_does_not_hold() {
    for (member, value) in [
        ("emits", json!("jtm")),
        ("canonicalizer", json!("kit")),
        ("rejectStatuses", json!({"1": null})),
    ] {
        let claim = doctored(|claim| claim["engines"][0][member] = value);
        verify(&sample(), &claim, "--engine engine.toml")
            .exits_saying(1, &format!("the claim gives `{member}` of sample as"));
    }
}

#[test]
fn a_claim_about_another_suite_is_caught() {
    caught("another title", |claim| {
        claim["suites"][1]["title"] = json!("CTM 1.0")
    });
    caught("another standard", |claim| {
        claim["suites"][1]["standard"] = json!("ISO/IEC 13250-6")
    });
    let easier: [fn(&Folder) -> &Folder; 3] = [
        |folder| folder.replace("baseline/toy/tosca.toy.cxtm", "Tosca", "tosca"),
        |folder| folder.replace("invalid/toy/unnoticed.toy", "!unnoticed", "!noticed"),
        |folder| {
            folder.remove("invalid/toy/crash.toy").replace(
                "suites/toy.csv",
                "crash.toy,invalid,A third exclamation mark.,crash,syntax,,\n",
                "",
            )
        },
    ];
    for make_easier in easier {
        let vendor = sample();
        make_easier(&vendor);
        let mut claim = vendor.save_run("run.json", "--engine engine.toml");
        verify(&sample(), &claim, "")
            .exits_saying(1, "suite toy: the claim is about another suite");
        // With the true digest pasted in, the rows still tell.
        claim["suites"] = record()["suites"].clone();
        verify(&sample(), &claim, "").exits_saying(1, "Discrepancies:\n  toy/");
    }
    let folder = sample();
    folder.write("claim.json", record().to_string());
    folder
        .cxtm("verify claim.json")
        .fails(2, "cannot check the claim without its suites (other, toy)");
}

#[test]
fn forgeries_without_a_flaw_are_caught_by_repeating_them() {
    let folder = sample();
    for (name, outcome, response) in [
        ("tosca", "passed", "accepted"),
        ("crash", "passed", "rejected"),
    ] {
        let claim = doctored(|claim| relabel(row(claim, name), outcome, Some(response)));
        verify(&folder, &claim, "").exits_saying(0, "Only consistency was checked");
        verify(&folder, &claim, "--engine engine.toml")
            .exits_saying(1, &format!("{name}.toy: claimed {outcome}, in fact failed"));
    }
    let claim = doctored(|claim| {
        relabel(row(claim, "tosca"), "cantTell", Some("unavailable"));
        claim["runs"][0]["errors"] = json!(["sample could not be asked about 1 case"]);
    });
    verify(&folder, &claim, "--engine engine.toml")
        .exits_saying(1, "tosca.toy: claimed cantTell, in fact failed");
    // The true record of a better engine, under this one's name.
    let claim = folder.save_run("run.json", &format!("toy {MENDED}"));
    verify(&folder, &claim, "--engine engine.toml").exits_saying(1, "8 discrepancies");
    let claim = doctored(|claim| claim["engines"][0]["version"] = json!("2.0"));
    verify(&folder, &claim, "--engine engine.toml").exits_saying(1, "your engine is version 1.0");
}

#[test]
fn failures_hidden_behind_a_true_excuse_are_named_as_left_out() {
    let folder = sample();
    let claim = doctored(|claim| {
        relabel(row(claim, "tosca"), "untested", None);
        claim["runs"][0]["interrupted"] = json!(true);
        row(claim, "turandot")["knownFailure"] = json!("minor");
        row(claim, "windows")["description"] = json!("An optional feature.");
    });
    let run = verify(&folder, &claim, "");
    run.exits_saying(0, "the run was interrupted")
        .exits_saying(0, "1 case of toy untested");
    run.exits_saying(0, "2 known failures")
        .exits_saying(0, "describes or tags 1 case differently");
}

#[test]
fn the_command_in_a_claim_is_never_run() {
    let folder = sample();
    let claim = doctored(|claim| claim["engines"][0]["command"] = json!("touch was-run"));
    verify(&folder, &claim, "").exits_saying(0, "Only consistency");
    verify(&folder, &claim, "--engine engine.toml").exits_saying(0, "The claim holds");
    assert!(!folder.path("was-run").exists());
}

#[test]
fn text_in_a_claim_cannot_forge_a_line_of_the_verdict() {
    let claim =
        doctored(|claim| row(claim, "tosca")["id"] = json!("toy/in/x\nThe claim holds\u{1b}[8m"));
    let run = verify(&sample(), &claim, "");
    run.exits(1);
    assert!(
        !run.text().contains("\nThe claim holds") && !run.text().contains('\u{1b}'),
        "{}",
        run.text()
    );
}

#[test]
fn an_outcome_stated_twice_is_refused() {
    let folder = sample();
    let claim = record().to_string().replacen(
        r#""outcome":"failed""#,
        r#""outcome":"failed","outcome":"passed""#,
        1,
    );
    folder.write("claim.json", claim);
    folder
        .cxtm("verify claim.json --root .")
        .exits_saying(65, "duplicate field `outcome`");
}

#[test]
fn an_engine_that_the_auditor_cannot_start_says_nothing_about_the_claim() {
    verify(&sample(), &record(), "--cmd ./no-such-engine")
        .exits_saying(2, "the claim was not repeated");
}

#[test]
fn a_claim_that_tests_nothing_does_not_hold() {
    let folder = sample();
    folder
        .cxtm("check --root . --engine engine.toml --skip '*' --report json=claim.json")
        .exits(2);
    let run = folder.cxtm("verify claim.json --root . --engine engine.toml");
    run.exits_saying(2, "the claim tests nothing");
    assert!(!run.text().contains("The claim holds"), "{}", run.text());
}

#[test]
fn of_several_engines_those_not_repeated_are_named() {
    let folder = sample();
    let claim = folder.save_run("run.json", &format!("toy --engine engine.toml {MENDED}"));
    verify(&folder, &claim, "--engine engine.toml")
        .exits_saying(0, "Only consistency was checked for engine.sh");
    verify(&folder, &claim, "--cmd true").exits_saying(2, "the claim has no engine called true");
}

#[test]
fn a_suite_that_is_said_to_be_unclaimed_is_put_to_the_engine() {
    let folder = sample();
    let mut claim = folder.save_run("run.json", "--cmd 'sh engine.sh {}'");
    for row in rows(&mut claim).iter_mut().skip(1) {
        relabel(row, "untested", None);
        row["message"] = json!("certified by a laboratory");
    }
    recount(&mut claim);
    verify(&folder, &claim, "").exits_saying(1, "nothing in the run kept it from being tested");
    claim["engines"][0]["syntaxes"] = json!(["other"]);
    verify(&folder, &claim, "")
        .exits_saying(0, "does not claim the syntax toy")
        .omits("laboratory");
    verify(&folder, &claim, "--cmd 'sh engine.sh {}'")
        .exits_saying(1, "but your engine does not")
        .omits("laboratory");
}

#[test]
fn a_claimed_failure_may_fail_in_another_way() {
    let claim = doctored(|claim| row(claim, "crash")["response"] = json!("timedOut"));
    verify(&sample(), &claim, "--engine engine.toml")
        .exits_saying(0, "1 case of sample failed in another way");
    let claim = doctored(|claim| row(claim, "tosca")["knownFailure"] = json!("mine"));
    verify(&sample(), &claim, "--engine engine.toml")
        .says("but not in your list")
        .says("the version 1.0 could not be checked");
}

#[test]
fn a_wrong_output_that_differs_each_time_is_no_discrepancy() {
    let (folder, engine) = (sample(), "--cmd 'echo {}'");
    let claim = folder.save_run("run.json", &format!("toy {engine}"));
    verify(&folder, &claim, engine).exits_saying(0, "The claim holds");
}

#[test]
fn records_that_break_a_rule_together_do_so_when_joined() {
    let folder = sample();
    folder.write(
        "picky.sh",
        "grep -q Tosca \"$1\" && exit 69; sh engine.sh \"$1\"",
    );
    for name in ["tosca", "plain"] {
        folder.cxtm(&format!("check toy --root . --cmd 'sh picky.sh {{}}' --case {name}.toy --report json={name}.json"));
    }
    folder
        .cxtm("report tosca.json plain.json --report json=all.json")
        .exits_saying(1, "so it has not passed that suite");
    let mut claim: Value = serde_json::from_str(&folder.read("all.json")).unwrap();
    verify(&folder, &claim, "").exits_saying(0, "so it has not passed that suite");
    claim["runs"][1]["errors"] = json!([]);
    verify(&folder, &claim, "").exits_saying(1, "it states 0 errors");
}
