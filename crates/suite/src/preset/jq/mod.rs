//! Presets whose cases a jq program makes.

mod case;
mod folds;
mod functions;
mod inputs;
mod lookups;
mod members;
mod meter;
mod patterns;
mod places;
mod program;
mod read;
mod remainders;
mod value;

use std::collections::BTreeSet;
use std::rc::Rc;

use anyhow::{Context, Result, bail};

use self::case::Maker;
use self::members::{Census, Members};
use self::meter::Lease;
use self::program::{Program, Session};
use self::read::Documents;
use self::value::Value;
use super::Yielded;
use super::file::{Code, Reading};
use super::found::{Found, Remark, Search};
use super::holders::Holder;

/// About what a case takes beyond its texts, in bytes and in steps.
const CASE_SIZE: usize = 1 << 10;
const CASE_STEPS: usize = 100;

/// Adds the cases that the program makes of each file.
pub(super) fn find(search: &Search<'_>, code: &Code, found: &mut Found) -> Result<()> {
    let (mut census, mut memory) = (Census::default(), Lease::default());
    let mut barren = BTreeSet::from_iter(search.holders.files.keys().map(String::as_str));
    let remarks = run(search, code, |path, holder, output| {
        meter::spend(CASE_STEPS);
        memory.grow(CASE_SIZE);
        barren.remove(path);
        let short_path = &path[holder.prefix..];
        let members = match output {
            Ok(value) => Members::of(value).context(path.to_owned())?,
            Err(error) => {
                let source = search.files.source(path);
                found.add_broken(None, short_path, source, error.context(path.to_owned()));
                return Ok(());
            }
        };
        census.count(&members);
        let maker = Maker {
            search,
            path,
            short_path,
            members,
        };
        maker.add_to(found, &mut memory)
    })?;
    for path in barren.iter().filter(|it| !search.files.is_used(it)) {
        let sentence = format!("{path} is not run: the program makes no case of it");
        found.not_run.push(sentence);
    }
    found.mistakes.extend(census.mistakes());
    found.remarks.extend(remarks);
    Ok(())
}

/// Hands `take` all that the program yields.
pub(super) fn trace(
    search: &Search<'_>,
    code: &Code,
    take: &mut dyn FnMut(Yielded) -> Result<()>,
) -> Result<()> {
    run(search, code, |path, _, output| {
        meter::spend(CASE_STEPS);
        take(Yielded {
            path: path.to_owned(),
            json: output.map(|value| value.to_json()),
        })
    })?;
    Ok(())
}

/// Runs the program on each file, and gives a remark on each key that it never found. An error of the
/// program or of a file goes to `take`, while a limit, or an error that `take` gives, ends it all.
fn run(
    search: &Search<'_>,
    code: &Code,
    mut take: impl FnMut(&str, &Holder<'_>, Result<Value>) -> Result<()>,
) -> Result<Vec<Remark>> {
    meter::with_stack(|| {
        let program = Program::compile(code)?;
        let documents = Documents::new(search.files);
        let session = program.session(&documents);
        for (path, holder) in &search.holders.files {
            let outcome = meter::guard(|| {
                let reading = search.file.cases.read;
                run_on_file(&session, path, reading, |output| take(path, holder, output))
            });
            match outcome {
                Ok(outcome) => outcome?,
                Err(stop) => bail!("{path}: {}", session.stopped(stop)),
            }
        }
        Ok(session.missing_keys())
    })
}

fn run_on_file(
    session: &Rc<Session<'_>>,
    path: &str,
    reading: Option<Reading>,
    mut take: impl FnMut(Result<Value>) -> Result<()>,
) -> Result<()> {
    session.begin_file();
    let Some(reading) = reading else {
        let hint = "[cases] has no `read`, so the program's input is null";
        let mut outputs = session.run(path, Value::Null);
        return outputs
            .try_for_each(|it| take(it.map_err(|error| anyhow::anyhow!("{error}; {hint}"))));
    };
    // A program that has the only copy of a value frees each part of it that it is done with.
    let values = match session.documents.values_in(path, reading) {
        Ok(values) => values.items().to_vec(),
        Err(error) => return take(Err(error)),
    };
    let count = values.len();
    for (value, number) in values.into_iter().zip(1..) {
        for output in session.run(path, value) {
            take(match count {
                1 => output,
                _ => output.with_context(|| format!("value {number} of the stream")),
            })?;
        }
    }
    Ok(())
}
