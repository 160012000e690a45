//! The bases and the file name that an engine is given, so that they do not tell it the verdict.
//!
//! A suite's own names often do tell, as `syntax-bad-01.nt` does. A case keeps its address only if
//! its result may depend on it. The suite and its digests know nothing of this.

use std::sync::OnceLock;

use memchr::memmem;
use percent_encoding::percent_decode_str;

use crate::{Bytes, Case, CaseInput, Content, Suite, Validity};
use base::Digest;
use model::{Companions, FIRST_INPUT, Given, Question};

/// The folder of the neutral bases in a suite whose addresses have none in common.
const ANY_FOLDER: &str = "http://example.org/";

/// What an engine is told in place of a case's own names.
#[derive(Default)]
pub struct Disguise {
    /// The name of the first input, if it changes.
    pub file_name: Option<String>,
    /// The base of each input, or nothing if none changes.
    pub bases: Vec<Option<String>>,
}

/// The facts about all of a suite's cases, each found when it is first needed.
#[derive(Default)]
pub(super) struct Survey {
    /// The folder that holds all the addresses, with its last slash. Empty if there is none.
    folder: OnceLock<String>,
    compares_results: OnceLock<bool>,
    /// The positions of the valid cases, if every one of them keeps its address.
    lenders: OnceLock<Vec<usize>>,
}

impl Suite {
    /// The disguise for a case with this question and these canonical results.
    pub fn disguise(&self, case: &Case, question: &Question<'_>, results: &[Bytes]) -> Disguise {
        Disguise {
            file_name: self.neutral_file_name(case, question),
            bases: self.neutral_bases(case, question, results),
        }
    }

    /// Where only verdicts count, an engine could pass by the names alone. Elsewhere a file keeps
    /// its name, on which results may depend. Layouts with named inputs choose neutral names themselves.
    fn neutral_file_name(&self, case: &Case, question: &Question<'_>) -> Option<String> {
        let has_result = |case: &Case| !case.expect.allowed().is_empty();
        let compares_results =
            (self.survey.compares_results).get_or_init(|| self.cases.iter().any(has_result));
        if *compares_results || case.request.is_some() || !question.inputs.is_empty() {
            return None;
        }
        let own = question.name;
        let listed = self.manifest.extensions.iter();
        let listed = listed.filter(|it| own.ends_with(&format!(".{it}")));
        let name = match listed.max_by_key(|it| it.len()) {
            Some(extension) => format!("{FIRST_INPUT}.{extension}"),
            None => format!("{FIRST_INPUT}.{}", own.rsplit_once('.')?.1),
        };
        let companions = Companions::of(question);
        let mut texts = vec![question.content];
        texts.extend(companions.iter().map(|(_, content)| content));
        let is_needed = is_linked(own, &texts) || is_linked(&name, &texts);
        (!is_needed).then_some(name)
    }

    fn neutral_bases(
        &self,
        case: &Case,
        question: &Question<'_>,
        results: &[Bytes],
    ) -> Vec<Option<String>> {
        if !case.inputs.iter().any(|input| input.base_is_address) {
            return Vec::new();
        }
        let mut texts = vec![question.content];
        for input in question.inputs.iter().skip(1) {
            if let Given::File(_, content) = &input.content {
                texts.push(content);
            }
        }
        if self.needs_address(case, &texts, results) {
            return Vec::new();
        }
        let lender = self.lender_for(case);
        let mut bases = Vec::new();
        for (position, input) in case.inputs.iter().enumerate() {
            let lent = lender.and_then(|it| address(it.inputs.get(position)?));
            bases.push(match address(input) {
                Some(own) => Some(self.neutral_base(input, own, lent, &texts)),
                None => input.base.clone(),
            });
        }
        bases
    }

    /// Whether the result of a case may depend on where its inputs lie within the suite.
    fn needs_address(&self, case: &Case, texts: &[&[u8]], results: &[Bytes]) -> bool {
        if case.expect.allowed().is_empty() {
            return false;
        }
        let addresses = Vec::from_iter(case.inputs.iter().filter_map(address));
        // Several inputs may name each other, and a result that is still to be written may hold anything.
        let ([address], [_, ..]) = (&addresses[..], results) else {
            return true;
        };
        let folder = self.common_folder();
        let own_part = &address[folder.len()..];
        let decoded = percent_decode_str(own_part).decode_utf8_lossy();
        let steps = own_part
            .split_inclusive('/')
            .chain(decoded.split_inclusive('/'));
        for step in steps {
            if results.iter().any(|result| holds(result, step)) {
                return true;
            }
        }
        // An input that spells out an address may compare it with a relative one.
        let start = if folder.is_empty() { address } else { folder };
        texts.iter().any(|text| holds(text, start))
    }

    /// A base in the folder that the suite's addresses share, so that relative links lead where they did.
    fn neutral_base(
        &self,
        input: &CaseInput,
        own: &str,
        lent: Option<&str>,
        texts: &[&[u8]],
    ) -> String {
        let common = self.common_folder();
        let own_name = own.rsplit('/').next().unwrap_or_default();
        let keeps_name = !own_name.is_empty() && is_linked(own_name, texts);
        let climbs = texts.iter().any(|text| holds(text, "../"));
        if let Some(lent) = lent.filter(|_| !keeps_name && !climbs) {
            return lent.to_owned();
        }
        let mut base = if common.is_empty() {
            ANY_FOLDER
        } else {
            common
        }
        .to_owned();
        if climbs {
            base += &"case/".repeat(own[common.len()..].matches('/').count());
        }
        match &input.content {
            _ if keeps_name => base += own_name,
            Content::File { file_name, .. } => {
                let extension = file_name.rsplit_once('.').map_or("txt", |it| it.1);
                base += &format!(
                    "{}.{extension}",
                    input.name.as_deref().unwrap_or(FIRST_INPUT)
                );
            }
            Content::Folder(_) => {
                base += &format!("{}/", input.name.as_deref().unwrap_or(FIRST_INPUT))
            }
        }
        base
    }

    /// If no valid case had a neutral base, that base would mean "invalid". An invalid case then
    /// borrows the address of a valid one.
    fn lender_for(&self, case: &Case) -> Option<&Case> {
        if case.expect.verdict != Validity::Reject {
            return None;
        }
        // Threads do not wait for each other here, since reading a result may hand out work to them.
        if self.survey.lenders.get().is_none() {
            let _ = self.survey.lenders.set(self.lenders());
        }
        let lenders = self.survey.lenders.get()?;
        let digits = Digest::of(&case.id).hex();
        let number = usize::from_str_radix(&digits[digits.len() - 7..], 16).ok()?;
        Some(&self.cases[lenders[number.checked_rem(lenders.len())?]])
    }

    fn lenders(&self) -> Vec<usize> {
        let mut lenders = Vec::new();
        for (position, case) in self.cases.iter().enumerate() {
            if case.expect.verdict != Validity::Accept || case.obstacle.is_some() {
                continue;
            }
            let (Ok(input), Ok(results)) = (case.input().load(), self.allowed_results(case)) else {
                continue;
            };
            if !self.needs_address(case, &[&input], &results) {
                return Vec::new();
            }
            lenders.push(position);
        }
        lenders
    }

    fn common_folder(&self) -> &str {
        self.survey.folder.get_or_init(|| {
            let inputs = self.cases.iter().flat_map(|case| &case.inputs);
            common_folder(&Vec::from_iter(inputs.filter_map(address))).to_owned()
        })
    }
}

fn address(input: &CaseInput) -> Option<&str> {
    input.base.as_deref().filter(|_| input.base_is_address)
}

/// The longest start of all the addresses that ends in a slash after the host, or else nothing.
fn common_folder<'a>(addresses: &[&'a str]) -> &'a str {
    let first = addresses.first().copied().unwrap_or_default();
    let path = first.split(['?', '#']).next().unwrap_or_default();
    for (slash, _) in path.rmatch_indices('/') {
        let folder = &first[..=slash];
        let is_past_host = folder.matches('/').count() > 2;
        if is_past_host && addresses.iter().all(|it| it.starts_with(folder)) {
            return folder;
        }
    }
    ""
}

/// Whether one of the texts has a relative link to a file of this name.
fn is_linked(name: &str, texts: &[&[u8]]) -> bool {
    for text in texts {
        // Without its NULs, UTF-16 reads as ASCII.
        let text = Vec::from_iter(text.iter().copied().filter(|&byte| byte != 0));
        for start in ["\"", "'", "<", "./"] {
            if holds(&text, &format!("{start}{name}")) {
                return true;
            }
        }
    }
    false
}

fn holds(text: &[u8], part: &str) -> bool {
    memmem::find(text, part.as_bytes()).is_some()
}
