//! One fault should show as one cause.

use cxtm::harness::{Check, Engine, Failure, Input, Outcome, Response};
use rayon::prelude::*;

use crate::WRITTEN;
use crate::cases::Case;
use crate::second::Fault;

/// The second implementation with a fault, which is asked only the cases that the fault fails.
struct Faulty<'a>(Fault, Vec<&'a Case>);

impl Engine for Faulty<'_> {
    fn name(&self) -> &str {
        "faulty"
    }

    fn read(&self, input: &Input<'_>) -> Result<Response, Failure> {
        let is_asked =
            |case: &&&Case| case.suite == input.syntax() && input.path().ends_with(&case.name);
        let case = self.1.iter().find(is_asked).ok_or("no such case")?;
        Ok(case
            .read_with(self.0)
            .map_or_else(Response::rejected, Response::accepted))
    }
}

/// The causes that the Markdown report gives, each with its number of cases.
fn causes(fault: Fault) -> Vec<(usize, String)> {
    let engine = Faulty(
        fault,
        WRITTEN
            .par_iter()
            .filter(|case| !case.passes_with(fault))
            .collect(),
    );
    let report = tempfile::NamedTempFile::new().unwrap();
    let mut check = Check::new().report("markdown", report.path());
    for case in &engine.1 {
        let side = if case.baseline.is_some() {
            "in"
        } else {
            "invalid"
        };
        check = check
            .suite(case.suite)
            .case(&format!("{}/{side}/{}", case.suite, case.name));
    }
    assert_eq!(
        check.run(&engine).unwrap().count(Outcome::Failed),
        engine.1.len()
    );
    let text = std::fs::read_to_string(report.path()).unwrap();
    let items = text
        .lines()
        .skip_while(|line| *line != "### Causes")
        .skip(2);
    let cause = |line: &str| {
        let (count, words) = line.strip_prefix("- ")?.split_once(' ')?;
        Some((
            count.parse().unwrap(),
            words.split(", such as").next()?.to_owned(),
        ))
    };
    let causes: Vec<(usize, _)> = items.map_while(cause).collect();
    assert_eq!(causes.iter().map(|it| it.0).sum::<usize>(), engine.1.len());
    causes
}

#[test]
fn most_faults_have_one_cause_that_holds_four_fifths_of_their_failures() {
    let is_gathered = |&fault: &Fault| {
        let causes = causes(fault);
        let is_gathered = 5 * causes[0].0 >= 4 * causes.iter().map(|it| it.0).sum::<usize>();
        if !is_gathered {
            println!("{fault}: {causes:?}");
        }
        is_gathered
    };
    // One at a time, since a run needs the pool of threads that this would fill.
    let gathered = Fault::all().into_iter().filter(is_gathered).count();
    println!(
        "{gathered} of {} faults have one main cause",
        Fault::all().len()
    );
    assert!(gathered >= 100);
}
