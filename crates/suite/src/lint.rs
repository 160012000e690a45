//! Mistakes in a suite that do not stop it from loading.

use std::collections::{HashMap, HashSet};

use anyhow::{Context, Result};
use unicode_normalization::UnicodeNormalization;

use super::{Case, CaseKind, Kit, Manifest, Obstacle, Suite, TAGS, Validity};
use base::text;
use model::{CANONICAL, Model};

impl Kit {
    /// A line for each mistake, which starts with the file that has it.
    pub fn lint(&self, suite: &Suite) -> Result<Vec<String>> {
        let vocabulary = self.vocabulary(suite.manifest.model)?;
        let mut findings = [&*suite.warnings, &suite.not_run].concat();
        let (list, has_list) = suite.case_list.clone().unwrap_or_default();
        if suite.case_list.is_some() && !has_list {
            findings.push(format!("{list} is missing, so no case has a description"));
        }
        for case in suite.cases.iter() {
            let mut mistakes = file_mistakes(suite, case);
            let place = match case.notes.line {
                Some(line) => {
                    mistakes.extend(row_mistakes(suite, case, vocabulary.as_ref()));
                    let stale = case.stale_evidence();
                    mistakes.extend(stale.map(|it| {
                        format!("has changed since its evidence `{it}`, which is dropped")
                    }));
                    format!("{list}:{line}: {}", case.name())
                }
                None => {
                    mistakes.extend(has_list.then(|| format!("has no row in {list}")));
                    // A file may hold many cases, so the path does not tell which is meant.
                    match case.input().part.is_some() {
                        true => case.id.clone(),
                        false => case.input().path(),
                    }
                }
            };
            findings.extend(mistakes.iter().map(|mistake| format!("{place} {mistake}")));
        }
        findings.extend(match suite.case_list {
            Some(_) => duplicates(suite),
            None => contradictions(suite),
        });
        if !suite.cases.is_empty()
            && suite
                .cases
                .iter()
                .all(|case| case.kind() == CaseKind::Invalid)
        {
            findings.push(format!(
                "{} has no valid case, so no engine's rejections can count",
                suite.id
            ));
        }
        Ok(findings)
    }

    /// The tags that a suite may use; `None` if any will do. A model with built-in suites has their
    /// tags by default.
    fn vocabulary(&self, model: &'static dyn Model) -> Result<Option<HashSet<String>>> {
        let is_built_in = |name: &String| {
            let bytes = self
                .root
                .built_in()
                .read(&format!("suites/{name}"))
                .ok()
                .flatten();
            let manifest = bytes.and_then(|bytes| {
                Manifest::parse(name.strip_suffix(".toml")?, &bytes, self.root.models()).ok()
            });
            manifest.is_some_and(|it| it.model.name() == model.name())
        };
        let file = match self.root.tags_file()? {
            None if self
                .root
                .built_in()
                .folder("suites")?
                .files()
                .iter()
                .any(is_built_in) =>
            {
                self.root.built_in().read(&format!("suites/{TAGS}"))?
            }
            file => file,
        };
        let Some(file) = file else { return Ok(None) };
        let text = text::decode(&file).context(TAGS)?;
        let first_words = text
            .lines()
            .filter_map(|line| line.split_whitespace().next());
        Ok(Some(
            first_words
                .filter(|word| !word.starts_with('#'))
                .map(str::to_lowercase)
                .collect(),
        ))
    }
}

impl Suite {
    /// What may be meant, but is also what a key that is missing from some cases leads to.
    pub fn doubts(&self) -> Vec<String> {
        // A case list states the kind of each case.
        if self.case_list.is_some() || self.is_verdict_only {
            return Vec::new();
        }
        let about = |what: &str, is_meant: fn(&Case) -> bool| {
            let mut cases = self.cases.iter().filter(|case| is_meant(case));
            let first = &cases.next()?.id;
            let count = text::counted(1 + cases.count(), "case");
            Some(format!("{what} in {count} of {}, such as {first}", self.id))
        };
        let has_results = self.cases.iter().any(|it| it.expect.baseline().is_some());
        let unchecked = about("any output passes", |case| case.kind() == CaseKind::Smoke);
        let null = about("the expected result is null", |case| {
            let part = case.expect.baseline().and_then(|it| it.part.as_deref());
            part == Some(b"null")
        });
        let doubts = [unchecked.filter(|_| has_results), null];
        doubts.into_iter().flatten().collect()
    }
}

fn file_mistakes(suite: &Suite, case: &Case) -> Vec<String> {
    match case.obstacle.as_deref() {
        Some(Obstacle::Broken(why)) => return vec![format!("is broken: {why}")],
        Some(Obstacle::Unknown(_)) => return Vec::new(),
        None => {}
    }
    if !case.input().exists() {
        return vec![format!("has no file: {} is missing", case.input().path())];
    }
    let defect = match case.input().load() {
        Ok(input) => suite.question(case, &input).defect(),
        Err(error) => Some(error.to_string()),
    };
    let unreadable = case.inputs.iter().find_map(|input| input.load().err());
    let defect = defect.or(unreadable.map(|error| error.to_string()));
    let is_blessed = case
        .expect
        .allowed()
        .iter()
        .any(|it| it.format == CANONICAL);
    let of_baseline =
        case.expect
            .baseline()
            .and_then(|file| match suite.allowed_results(case).err()? {
                error if !is_blessed => Some(format!("is broken: {error}")),
                _ if !file.exists() => Some("has no baseline; `cxtm bless` writes one".to_owned()),
                _ if file.load().is_ok_and(|bytes| bytes.is_empty()) => {
                    Some("has an empty baseline".to_owned())
                }
                error => Some(format!("is broken: {error}")),
            });
    let missing_fixture = case.fixture.as_ref().filter(|file| !file.exists());
    let mistakes = [
        defect.map(|defect| format!("is broken: {defect}")),
        of_baseline,
        missing_fixture.map(|file| format!("has no fixture: {} is missing", file.path())),
    ];
    mistakes.into_iter().flatten().collect()
}

fn row_mistakes(suite: &Suite, case: &Case, vocabulary: Option<&HashSet<String>>) -> Vec<String> {
    let is_invalid = case.kind() == CaseKind::Invalid;
    let has_verdicts = !suite.manifest.model.profile().verdict_checks.is_empty();
    let status = case.request.as_ref().and_then(|request| request.status);
    let rules = [
        (
            case.notes.description.is_empty(),
            "has an empty description",
        ),
        (
            !is_invalid && case.expect.check.is_some(),
            "has a `reason`, but is not invalid",
        ),
        (
            !is_invalid && status.is_some(),
            "has an `http-status`, but is not invalid",
        ),
        (
            is_invalid && has_verdicts && case.expect.check.is_none(),
            "has no `reason`, so any rejection would pass",
        ),
        (
            is_invalid && case.request.is_some() && status.is_none(),
            "has no `http-status`, so any 4xx status would pass",
        ),
        (
            case.mutates && case.fixture.is_none(),
            "changes data, but has no fixture to reload",
        ),
    ];
    let broken = rules.iter().filter(|(is_broken, _)| *is_broken);
    let unknown = case
        .notes
        .tags
        .iter()
        .filter(|tag| vocabulary.is_some_and(|known| !known.contains(*tag)));
    (broken.map(|(_, mistake)| (*mistake).to_owned()))
        .chain(unknown.map(|tag| format!("has the unknown tag `{tag}`; {TAGS} lists the tags")))
        .collect()
}

/// Cases that ask the same, and files that some file systems could not keep apart.
fn duplicates(suite: &Suite) -> Vec<String> {
    let mut findings = Vec::new();
    let (mut questions, mut names) = (HashMap::new(), HashMap::new());
    for case in suite.cases.iter() {
        let Some(input) = case.input().digest() else {
            continue;
        };
        let first = *questions
            .entry((
                input,
                case.fixture.as_ref().map(|file| &file.name),
                case.expect.comparison.settings(),
            ))
            .or_insert(case);
        if first.id != case.id {
            findings.push(format!(
                "{} is a duplicate of {}",
                case.input().path(),
                first.input().path()
            ));
        }
        let first = *names
            .entry(case.id.to_lowercase().nfc().collect::<String>())
            .or_insert(case);
        if first.id != case.id {
            findings.push(format!(
                "{} is the same name as {} on some file systems",
                case.input().path(),
                first.input().path()
            ));
        }
    }
    findings
}

/// Cases that ask the same and expect otherwise. Another project's suite may well repeat itself,
/// and its tags may stand for settings of the engine.
fn contradictions(suite: &Suite) -> Vec<String> {
    let mut questions = HashMap::new();
    let asked = suite.cases.iter().filter(|case| case.obstacle.is_none());
    let findings = asked.filter_map(|case| {
        let first = *questions
            .entry((case.input_digest()?, case.base(), &case.notes.tags))
            .or_insert(case);
        (first.id != case.id && contradicts(suite, case, first)).then(|| {
            format!(
                "{} has the input of {}, but expects something else",
                case.id, first.id
            )
        })
    });
    findings.collect()
}

/// Whether no answer could pass both cases.
fn contradicts(suite: &Suite, case: &Case, other: &Case) -> bool {
    let (ours, theirs) = (&case.expect, &other.expect);
    match (ours.verdict, theirs.verdict) {
        (Validity::Accept, Validity::Reject) | (Validity::Reject, Validity::Accept) => return true,
        (Validity::Accept, _) | (_, Validity::Accept) => {}
        _ => return false,
    }
    // Under other options, one output may well match two results.
    if ours.comparison.settings() != theirs.comparison.settings() {
        return false;
    }
    match (suite.allowed_results(case), suite.allowed_results(other)) {
        (Ok(ours), Ok(theirs)) if !ours.is_empty() && !theirs.is_empty() => {
            !ours.iter().any(|it| theirs.contains(it))
        }
        _ => false,
    }
}
