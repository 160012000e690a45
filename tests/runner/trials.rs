//! `Check::trials`.

use cxtm::harness::libtest_mimic::{self, Arguments};
use cxtm::harness::{Check, Engine, Failure, Input, Response};

use super::toy;
use crate::support::{FIRST, Folder, THIRD};

/// It rejects the inputs that hold this text, and panics on the others that say "second".
struct Rejecting(&'static str);

impl Engine for Rejecting {
    fn name(&self) -> &str {
        "engine"
    }

    fn read(&self, input: &Input<'_>) -> Result<Response, Failure> {
        let text = str::from_utf8(input.bytes())?;
        if text.contains(self.0) {
            return Ok(Response::rejected("no"));
        }
        assert!(!text.contains("second"), "a bug in the engine");
        Ok(Response::accepted(text))
    }
}

/// How many trials passed, failed and were ignored.
fn run(folder: &Folder, check: &Check, engine: Rejecting, filter: &str) -> [u64; 3] {
    let arguments = Arguments {
        filter: Some(filter.to_owned()),
        logfile: Some(folder.path("trials.log").display().to_string()),
        ..Arguments::default()
    };
    let counts = libtest_mimic::run(&arguments, check.trials(engine).unwrap());
    [counts.num_passed, counts.num_failed, counts.num_ignored]
}

#[test]
fn each_case_is_a_trial_with_the_outcome_of_check() {
    let folder = toy();
    let check = Check::new().root(folder.path(""));
    assert_eq!(run(&folder, &check, Rejecting("flawed"), ""), [2, 1, 0]);
    assert_eq!(run(&folder, &check, Rejecting("flawed"), THIRD), [1, 0, 0]);
    assert_eq!(run(&folder, &check, Rejecting(""), THIRD), [0, 1, 0]);

    let check = check.known_failure("second.toy", "a bug");
    assert_eq!(run(&folder, &check, Rejecting("flawed"), ""), [2, 0, 1]);
    let stale = check.clone().known_failure(FIRST, "mended");
    assert_eq!(run(&folder, &stale, Rejecting("flawed"), ""), [1, 1, 1]);
    let unmatched = check.known_failure("gone.toy", "a bug");
    assert_eq!(run(&folder, &unmatched, Rejecting("flawed"), ""), [2, 1, 1]);
}

#[test]
fn the_last_trial_writes_a_record_that_verifies() {
    let folder = toy();
    let check = Check::new()
        .root(folder.path(""))
        .known_failure("second.toy", "a bug");
    let check = check.report("json", folder.path("claim.json"));
    assert_eq!(run(&folder, &check, Rejecting("flawed"), FIRST), [1, 0, 0]);
    assert!(!folder.path("claim.json").exists());
    assert_eq!(run(&folder, &check, Rejecting("flawed"), ""), [3, 0, 1]);
    folder.cxtm("verify claim.json --root .").exits(0);
}
