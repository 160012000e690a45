//! What can qualify a verdict, how much each thing weighs, and the words for it.

use base::text::counted;

use crate::record::RunError;

/// How many of the files that were not run are named.
const MOST_FILES: usize = 12;

/// A number is one of cases. Disputed cases are counted only where the name says so.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Qualification {
    Failures(usize),
    /// The engine's own list keeps a build green, but cannot make the engine conform.
    KnownFailures(usize),
    /// Disputed cases that failed or cannot be told.
    Disputed(usize),
    CantTell(usize),
    Untested(usize),
    /// The untested cases, disputed or not, that have one reason.
    WhyUntested {
        cases: usize,
        suites: Vec<String>,
        reason: String,
    },
    /// Cases of the suites that have no row, and the filters that left them out.
    LeftOut {
        cases: usize,
        filters: Vec<String>,
    },
    /// Passes that the engine's list says may fail at another time.
    Flaky(usize),
    /// Passes that were asked fewer times than the run says.
    FewerRepeats(usize),
    DuplicatesRemoved(usize),
    /// The files that look like cases and were not run, a sentence each.
    NotRun(Vec<String>),
    Interrupted,
    /// The latest results of several runs, between which the engine may have been edited.
    Combined,
    /// In the order of their ids, an engine can tell valid cases from invalid ones unread.
    InIdOrder,
    /// Shards were joined whose records cannot show that `[env]` had the same values in each.
    UnknownVariables,
    Error(RunError),
    Limit {
        suite: String,
        limit: Limit,
    },
    /// The kit wrote the canonical form, from outputs in this format.
    KitCanonicalized(String),
    /// This exit status counted as a rejection.
    RejectStatus(i32),
}

/// How far a pass of a suite reaches.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Limit {
    /// Its cases are those that this manifest lists.
    Part(String),
    /// The record does not say which part it is, or how it was compared, beyond these arguments.
    PartUnknown(String),
    Excepted(usize),
    /// This many cases expect their own input.
    RoundTrips(usize),
    VerdictOnly,
    /// The model's own words for a comparison that is looser than its standard.
    LooseComparison(String),
    /// The options for comparing that come from a user's preset or table of test types.
    UsersOptions(Vec<String>),
    /// The inputs are in this format, in which the engine also answers.
    InputIsOutput(String),
}

/// What a qualification does to the verdict "conforms", from the least to the most.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Weight {
    /// A reader should know it, but the verdict stands as it is.
    Remark,
    /// The verdict stands, but says less.
    Weakens,
    /// The engine may conform, but this run does not show it.
    Withholds,
    Refutes,
}

impl Qualification {
    pub fn weight(&self) -> Weight {
        match self {
            Self::Failures(_) | Self::KnownFailures(_) => Weight::Refutes,
            Self::CantTell(_)
            | Self::Untested(_)
            | Self::LeftOut { .. }
            | Self::Flaky(_)
            | Self::FewerRepeats(_)
            | Self::NotRun(_)
            | Self::Interrupted
            | Self::Combined
            | Self::InIdOrder
            | Self::UnknownVariables
            | Self::Error(_) => Weight::Withholds,
            Self::Limit {
                limit: Limit::Part(_) | Limit::PartUnknown(_),
                ..
            } => Weight::Remark,
            Self::Limit { .. } => Weight::Weakens,
            Self::Disputed(_)
            | Self::WhyUntested { .. }
            | Self::DuplicatesRemoved(_)
            | Self::KitCanonicalized(_)
            | Self::RejectStatus(_) => Weight::Remark,
        }
    }

    /// Whether it makes the exit status 1. Each of these also takes "conforms" away.
    pub(crate) fn fails_run(&self) -> bool {
        matches!(self, Self::Failures(_) | Self::CantTell(_) | Self::Error(_))
    }

    /// The few words that follow a verdict, if it has any there.
    pub fn brief(&self) -> Option<String> {
        let cases = |count: &usize, what: &str| format!("{} {what}", counted(*count, "case"));
        Some(match self {
            Self::LeftOut { cases: count, .. } => cases(count, "left out"),
            Self::Untested(count) => cases(count, "untested"),
            Self::CantTell(count) => cases(count, "without a verdict"),
            Self::Flaky(count) => cases(count, "listed as flaky"),
            Self::FewerRepeats(count) => cases(count, "not repeated in full"),
            Self::NotRun(_) => "files that were not run".to_owned(),
            Self::Combined => "results from several runs".to_owned(),
            Self::Interrupted => "an interrupted run".to_owned(),
            Self::InIdOrder => "run in the order of their ids".to_owned(),
            Self::UnknownVariables => "shards whose variables may differ".to_owned(),
            Self::Error(_) => "an error in the run".to_owned(),
            Self::Limit { limit, .. } => limit.brief(),
            _ => return None,
        })
    }

    /// What it adds to the list of all that is left out or excused.
    pub fn sentences(&self) -> Vec<String> {
        let cases = |count: &usize, what: &str| format!("{} {what}", counted(*count, "case"));
        let sentence = match self {
            // The totals and the reasons say these already.
            Self::Failures(_) | Self::Untested(_) => return Vec::new(),
            Self::Combined => "the results are from several runs, between which the engine may \
                have changed; only one run of all cases can show that it conforms"
                .to_owned(),
            Self::NotRun(files) => return files_not_run(files),
            Self::LeftOut {
                cases: count,
                filters,
            } if filters.is_empty() => cases(count, "left out"),
            Self::LeftOut {
                cases: count,
                filters,
            } => cases(count, &format!("left out by {}", filters.join("; "))),
            Self::WhyUntested {
                cases: count,
                suites,
                reason,
            } => cases(
                count,
                &format!("of {} untested: {reason}", suites.join(", ")),
            ),
            Self::CantTell(count) => cases(count, "without a verdict (cantTell)"),
            Self::KnownFailures(count) => format!(
                "{} on the engine's own list",
                counted(*count, "known failure")
            ),
            Self::Flaky(count) => format!(
                "{} listed as flaky, so that it may fail at another time",
                counted(*count, "passed case")
            ),
            Self::FewerRepeats(count) => format!(
                "{} run fewer times than --repeat says",
                counted(*count, "passed case")
            ),
            Self::Disputed(count) => format!(
                "{} not passed, and not counted",
                counted(*count, "disputed case")
            ),
            Self::DuplicatesRemoved(count) => cases(
                count,
                "in which the kit removed duplicate statements for the engine",
            ),
            Self::Interrupted => "the run was interrupted".to_owned(),
            Self::InIdOrder => {
                "the cases ran in the order of their ids, which shows an engine which are valid"
                    .to_owned()
            }
            Self::UnknownVariables => {
                "the joined records do not show that `[env]` had the same values in each".to_owned()
            }
            Self::Error(error) => format!("the run ended with an error: {error}"),
            Self::Limit { suite, limit } => limit.sentence(suite),
            Self::KitCanonicalized(format) => {
                format!("the kit wrote the canonical form, from the engine's {format} output")
            }
            Self::RejectStatus(status) => {
                format!("exit status {status} counted as a rejection, not as a crash")
            }
        };
        vec![sentence]
    }
}

impl Limit {
    fn brief(&self) -> String {
        match self {
            Self::Part(manifest) => format!("in the part that {manifest} lists"),
            Self::PartUnknown(arguments) if arguments.is_empty() => {
                "in what may be only part of the suite".to_owned()
            }
            Self::PartUnknown(arguments) => {
                format!("in what may be only part of the suite (said to be {arguments})")
            }
            Self::Excepted(cases) => format!("not counting {cases} that the preset excludes"),
            Self::RoundTrips(cases) => format!("with {}", counted(*cases, "round trip")),
            Self::VerdictOnly => "with no output compared".to_owned(),
            Self::LooseComparison(how) => format!("though {how}"),
            Self::UsersOptions(options) => {
                format!(
                    "though compared with the user's options {}",
                    options.join("; ")
                )
            }
            Self::InputIsOutput(_) => "though copying an input can pass its case".to_owned(),
        }
    }

    pub fn sentence(&self, suite: &str) -> String {
        match self {
            Self::Part(manifest) => format!("{suite} holds only the cases that {manifest} lists"),
            Self::PartUnknown(_) => {
                format!(
                    "the record does not say whether {suite} is a whole suite, compared by its own rules"
                )
            }
            Self::Excepted(cases) => {
                format!("the preset of {suite} excludes {}", counted(*cases, "case"))
            }
            Self::RoundTrips(cases) => format!(
                "{suite} has {}, in which the expected result is also the input",
                counted(*cases, "round trip")
            ),
            Self::VerdictOnly => {
                format!("{suite} checks only whether an input is accepted, and compares no output")
            }
            Self::LooseComparison(how) => format!("in {suite} {how}"),
            Self::UsersOptions(options) => format!(
                "in {suite} results are compared with the user's options {}",
                options.join("; ")
            ),
            Self::InputIsOutput(format) => format!(
                "the engine's {format} output is in the same syntax as the inputs of {suite}, so copying an input can pass its case"
            ),
        }
    }
}

fn files_not_run(files: &[String]) -> Vec<String> {
    let mut named = Vec::from_iter(files.iter().take(MOST_FILES).cloned());
    if files.len() > MOST_FILES {
        named.push(format!(
            "{} not run",
            counted(files.len() - MOST_FILES, "more file")
        ));
    }
    let sentences = named
        .iter()
        .map(|what| format!("the run is incomplete: {what}"));
    sentences.collect()
}
