//! What a record comes to. This is the only place that decides it: the exit status, the reports,
//! the API and `verify` all show an [`Assessment`].

mod findings;
mod qualification;

use std::fmt;

pub use qualification::{Limit, Qualification, Weight};

use base::text::counted;
use indexmap::IndexSet;

use crate::record::{
    Conformance, Engine, Outcome, Record, Row, Run, RunError, StatedVerdict, Suite, Totals,
};
use findings::Scope;

pub struct Assessment<'a> {
    pub record: &'a Record,
    /// Each engine stands alone. Their results are never added together.
    pub engines: Vec<EngineAssessment<'a>>,
}

pub struct EngineAssessment<'a> {
    pub engine: &'a Engine,
    pub totals: Totals,
    pub status: Status,
    /// What qualifies any of its verdicts.
    pub qualifications: Vec<Qualification>,
    pub suites: Vec<SuiteAssessment<'a>>,
}

pub struct SuiteAssessment<'a> {
    pub engine: &'a Engine,
    pub suite: &'a Suite,
    /// The latest run of the engine on the suite.
    pub run: &'a Run,
    pub rows: Vec<&'a Row>,
    pub totals: Totals,
    pub verdict: Conformance,
    pub qualifications: Vec<Qualification>,
}

/// Whether a build may go on. Known failures and partial runs pass. Where engines differ, the
/// later status prevails.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    NothingTested,
    Passed,
    /// A case that is not excused failed or cannot be told, or the run has an error.
    Failed,
    Interrupted,
}

impl<'a> Assessment<'a> {
    pub fn of(record: &'a Record) -> Self {
        let mut groups = record.groups();
        let mut engines = Vec::new();
        for engine in &record.engines {
            let whole = Scope::of_engine(record, engine);
            let mut suites = Vec::new();
            for &suite in &whole.suites {
                let rows = groups.swap_remove(&(&*engine.name, &*suite.id));
                let scope = whole.narrowed_to(suite, rows.unwrap_or_default());
                suites.extend(SuiteAssessment::of(scope, suite));
            }
            engines.push(EngineAssessment::of(&whole, suites));
        }
        Self { record, engines }
    }

    /// The status of the whole run.
    pub fn status(&self) -> Status {
        let statuses = self.engines.iter().map(|engine| engine.status);
        statuses.max().unwrap_or(Status::NothingTested)
    }

    pub fn verdicts(&self) -> impl Iterator<Item = &SuiteAssessment<'a>> {
        self.engines.iter().flat_map(|engine| &engine.suites)
    }

    pub fn errors(&self) -> impl Iterator<Item = &RunError> {
        self.engines.iter().flat_map(EngineAssessment::errors)
    }

    /// What the totals leave out or excuse, a sentence each.
    pub fn caveats(&self) -> Vec<String> {
        let mut caveats = IndexSet::new();
        for engine in &self.engines {
            let prefix = match self.engines.len() {
                1 => String::new(),
                _ => format!("{}: ", engine.engine.name),
            };
            let sentences = engine
                .qualifications
                .iter()
                .flat_map(Qualification::sentences);
            caveats.extend(sentences.map(|sentence| format!("{prefix}{sentence}")));
        }
        Vec::from_iter(caveats)
    }
}

impl<'a> EngineAssessment<'a> {
    fn of(scope: &Scope<'a>, suites: Vec<SuiteAssessment<'a>>) -> Self {
        let totals = Totals::of(scope.rows.iter().copied());
        let qualifications = scope.qualifications();
        let status = if qualifications.contains(&Qualification::Interrupted) {
            Status::Interrupted
        } else if qualifications.iter().any(Qualification::fails_run) {
            Status::Failed
        } else if totals.untested == totals.cases {
            Status::NothingTested
        } else {
            Status::Passed
        };
        Self {
            engine: scope.engine,
            totals,
            status,
            qualifications,
            suites,
        }
    }

    pub fn errors(&self) -> impl Iterator<Item = &RunError> {
        self.qualifications.iter().filter_map(|it| match it {
            Qualification::Error(error) => Some(error),
            _ => None,
        })
    }

    /// How many cases of its suites have no row.
    pub fn left_out(&self) -> usize {
        let counts = self.suites.iter().map(SuiteAssessment::left_out);
        counts.fold(0, usize::saturating_add)
    }

    /// Whether its suites hold cases, or what look like cases, that its latest run did not cover.
    pub fn is_partial(&self) -> bool {
        use Qualification::{Combined, LeftOut, NotRun};
        let is_gap = |it: &_| matches!(it, LeftOut { .. } | NotRun(_) | Combined);
        self.qualifications.iter().any(is_gap)
    }

    /// Its totals on one suite, which are zero if it was not run on that.
    pub(crate) fn totals_on(&self, suite: &str) -> Totals {
        let found = self.suites.iter().find(|it| it.suite.id == suite);
        found.map(|it| it.totals).unwrap_or_default()
    }
}

impl<'a> SuiteAssessment<'a> {
    fn of(scope: Scope<'a>, suite: &'a Suite) -> Option<Self> {
        let totals = Totals::of(scope.rows.iter().copied());
        let qualifications = scope.qualifications();
        let heaviest = qualifications.iter().map(Qualification::weight).max();
        let verdict = match heaviest {
            Some(Weight::Refutes) => Conformance::DoesNotConform,
            _ if totals.untested == totals.cases => Conformance::NotTested,
            Some(Weight::Withholds) => Conformance::NotShown,
            _ if totals.passed == 0 => Conformance::NotShown,
            _ => Conformance::Conforms,
        };
        Some(Self {
            engine: scope.engine,
            suite,
            run: scope.runs.iter().max_by_key(|run| run.started)?,
            rows: scope.rows,
            totals,
            verdict,
            qualifications,
        })
    }

    pub fn left_out(&self) -> usize {
        self.suite.cases.saturating_sub(self.rows.len())
    }

    pub fn title(&self) -> &str {
        match self.suite.title.as_str() {
            "" => &self.suite.id,
            title => title,
        }
    }

    /// How its outputs were compared, if that is more loosely than a reader would assume.
    pub(crate) fn comparison_caveats(&self) -> Vec<String> {
        let caveats = self.qualifications.iter().filter_map(|it| match it {
            Qualification::Limit {
                limit: Limit::LooseComparison(how),
                ..
            } => Some(how.clone()),
            Qualification::Limit {
                suite,
                limit: limit @ Limit::UsersOptions(_),
            } => Some(limit.sentence(suite)),
            _ => None,
        });
        caveats.collect()
    }

    /// Why the verdict is what it is, and how far it reaches.
    pub(crate) fn grounds(&self) -> Vec<String> {
        let Totals { passed, cases, .. } = self.totals;
        let mut grounds = Vec::new();
        match self.verdict {
            Conformance::DoesNotConform => grounds.push(self.failures()),
            Conformance::NotTested if cases > 0 => {
                return vec![format!("{} untested", counted(cases, "case"))];
            }
            Conformance::NotTested => {}
            Conformance::Conforms | Conformance::NotShown => {
                let all = counted(self.suite.cases, "case");
                grounds.push(format!("{passed} of {all} passed"));
            }
        }
        let conforms = self.verdict == Conformance::Conforms;
        if conforms && passed < cases {
            grounds.push("and the rest are disputed".to_owned());
        }
        for qualification in &self.qualifications {
            // What a pass would have been worth matters only where there is one.
            if conforms || qualification.weight() != Weight::Weakens {
                grounds.extend(qualification.brief());
            }
        }
        Vec::from_iter(IndexSet::<_>::from_iter(grounds))
    }

    fn failures(&self) -> String {
        let is_excused = |row: &&&Row| row.outcome == Outcome::Failed && row.is_excused();
        let excused = self.rows.iter().filter(is_excused).count();
        match (self.totals.failed - excused, excused) {
            (0, _) => counted(excused, "known or disputed failure"),
            (failures, 0) => counted(failures, "failure"),
            (failures, _) => format!(
                "{}, {excused} more known or disputed",
                counted(failures, "failure")
            ),
        }
    }
}

/// The verdict as a sentence.
impl fmt::Display for SuiteAssessment<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (engine, verb) = (self.engine.label(), self.verdict.verb());
        write!(
            f,
            "{engine} {verb} {}: {}",
            self.title(),
            self.grounds().join(", ")
        )
    }
}

impl Record {
    /// Writes the assessment into the record, for the programs that read it: the totals, the
    /// verdicts, and the errors as sentences. The kit itself reads these only to check them.
    pub fn conclude(&mut self) {
        let assessment = Assessment::of(self);
        let verdicts = assessment.stated_verdicts();
        let mut errors = vec![Vec::new(); self.runs.len()];
        for error in assessment.errors() {
            let own = self
                .runs
                .iter()
                .position(|run| run.problems.contains(error));
            let last = || {
                self.runs
                    .iter()
                    .rposition(|run| run.engines.contains(&error.engine))
            };
            if let Some(position) = own.or_else(last) {
                errors[position].push(error.to_string());
            }
        }
        for (run, errors) in self.runs.iter_mut().zip(errors) {
            run.errors = errors;
        }
        self.verdicts = verdicts;
        self.totals = Totals::of(self.rows());
    }
}

impl Assessment<'_> {
    /// Where what the record states of itself is not what its rows and runs come to.
    pub fn misstatements(&self) -> Vec<String> {
        let record = self.record;
        let mut found = Vec::new();
        let (stated, counted) = (record.totals, Totals::of(record.rows()));
        if stated != counted {
            found.push(format!(
                "the totals say {stated} of {}, but the rows add up to {counted} of {}",
                stated.cases, counted.cases
            ));
        }
        if record.verdicts != self.stated_verdicts() {
            found.push(
                "the verdicts that it states are not those that its rows and runs give".to_owned(),
            );
        }
        let stated: usize = record.runs.iter().map(|run| run.errors.len()).sum();
        let errors = self.errors().count();
        if stated != errors {
            found.push(format!(
                "it states {}, but its rows and runs give {errors}",
                self::counted(stated, "error")
            ));
        }
        found
    }

    fn stated_verdicts(&self) -> Vec<StatedVerdict> {
        let stated = self.verdicts().map(|it| StatedVerdict {
            engine: it.engine.name.clone(),
            suite: it.suite.id.clone(),
            verdict: it.verdict,
        });
        stated.collect()
    }
}
