//! Mistakes in a suite that do not stop it from loading.

use std::collections::{HashMap, HashSet};

use anyhow::{Context, Result};
use unicode_normalization::UnicodeNormalization;

use super::{Case, Kind, Kit, Suite, TAGS};
use crate::engine::reaches_outside;
use crate::model::Model;

impl Kit {
    /// A line for each mistake, which starts with the file that has it.
    pub(crate) fn lint(&self, suite: &Suite) -> Result<Vec<String>> {
        let vocabulary = self.vocabulary(suite.manifest.model)?;
        let mut findings = suite.warnings.clone();
        let has_list = suite.case_list_file.is_some();
        if !has_list {
            findings.push(format!(
                "{} is missing, so no case has a description",
                suite.case_list_path
            ));
        }
        for case in &suite.cases {
            let mut mistakes = file_mistakes(suite, case);
            let place = match case.line {
                Some(line) => {
                    mistakes.extend(row_mistakes(suite, case, vocabulary.as_ref()));
                    format!("{}:{line}: {}", suite.case_list_path, case.name)
                }
                None => {
                    mistakes.extend(
                        has_list.then(|| format!("has no row in {}", suite.case_list_path)),
                    );
                    case.path()
                }
            };
            findings.extend(mistakes.iter().map(|mistake| format!("{place} {mistake}")));
        }
        findings.extend(duplicates(suite));
        if !suite.cases.is_empty() && suite.cases.iter().all(|case| case.kind == Kind::Invalid) {
            findings.push(format!(
                "{} has no valid case, so no engine's rejections can count",
                suite.id
            ));
        }
        Ok(findings)
    }

    /// The tags that a suite may use; `None` if any will do. Topic Maps suites have ours by default.
    fn vocabulary(&self, model: Model) -> Result<Option<HashSet<String>>> {
        let file = match self.tags_file()? {
            None if model != Model::Value => Self::open(None)?.tags_file()?,
            file => file,
        };
        let Some(file) = file else { return Ok(None) };
        let text = super::decode(&file).context(TAGS)?;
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

fn file_mistakes(suite: &Suite, case: &Case) -> Vec<String> {
    if !case.folder.contains(&case.name) {
        return vec![format!("has no file: {} is missing", case.path())];
    }
    let mut mistakes = Vec::new();
    let defect = match case.input() {
        Ok(input) => reaches_outside(&suite.question(case, &input.bytes)),
        Err(error) => Some(error.to_string()),
    };
    mistakes.extend(defect.map(|defect| format!("is broken: {defect}")));
    mistakes.extend(match suite.baseline(case) {
        Err(_) if !suite.has_baseline(case) => {
            Some("has no baseline; `cxtm bless` writes one".to_owned())
        }
        Err(error) => Some(format!("is broken: {error}")),
        Ok(Some(baseline)) if baseline.bytes.is_empty() => Some("has an empty baseline".to_owned()),
        Ok(_) => None,
    });
    if let Some(name) = case
        .fixture
        .as_ref()
        .filter(|name| !suite.fixtures.contains(name))
    {
        mistakes.push(format!(
            "has no fixture: {} is missing",
            suite.fixtures.path_of(name)
        ));
    }
    mistakes
}

fn row_mistakes(suite: &Suite, case: &Case, vocabulary: Option<&HashSet<String>>) -> Vec<String> {
    let is_invalid = case.kind == Kind::Invalid;
    let has_verdicts = !suite.manifest.model.verdicts().is_empty();
    let rules = [
        (case.description.is_empty(), "has an empty description"),
        (
            !is_invalid && case.reason.is_some(),
            "has a `reason`, but is not invalid",
        ),
        (
            !is_invalid && case.http_status.is_some(),
            "has an `http-status`, but is not invalid",
        ),
        (
            is_invalid && has_verdicts && case.reason.is_none(),
            "has no `reason`, so any refusal would pass",
        ),
        (
            is_invalid && suite.manifest.sends_requests && case.http_status.is_none(),
            "has no `http-status`, so any 4xx status would pass",
        ),
        (
            case.mutates && case.fixture.is_none(),
            "changes data, but has no fixture to load afresh",
        ),
    ];
    let broken = rules.iter().filter(|(is_broken, _)| *is_broken);
    let unknown = case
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
    for case in &suite.cases {
        let Some(input) = case.input_digest() else {
            continue;
        };
        let first = *questions
            .entry((input, &case.fixture, &case.compared))
            .or_insert(case);
        if first.id != case.id {
            findings.push(format!(
                "{} is a duplicate of {}",
                case.path(),
                first.path()
            ));
        }
        let first = *names
            .entry(case.id.to_lowercase().nfc().collect::<String>())
            .or_insert(case);
        if first.id != case.id {
            findings.push(format!(
                "{} is the same name as {} on some file systems",
                case.path(),
                first.path()
            ));
        }
    }
    findings
}
