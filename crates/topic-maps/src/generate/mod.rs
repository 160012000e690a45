//! Fresh cases from a seed.
//!
//! A case starts as a merged `model`, from which its baseline is written. `scatter` then takes
//! the model apart into what an engine must put together again, and `spell` words that in one
//! syntax. Nothing here reads a document, so a baseline owes nothing to the readers.

mod faults;
mod invent;
mod model;
mod profile;
mod random;
mod scatter;
mod spell;
mod suite;
mod values;

use canon::Locator;

pub use suite::{invalid_count, write_suite};

use self::faults::{Rule, Version};
use self::invent::Emphasis;
use self::profile::Profile;
use self::random::Random;
use crate::syntax::{Reason, Syntax, write};

/// Makes the cases of one syntax. Each depends on the seed and its own number, and on nothing else.
#[derive(Clone, Copy)]
pub struct Generator<'s> {
    seed: &'s str,
    profile: &'static Profile,
}

struct Case {
    /// The name does not show whether the case is valid, since engines see it.
    name: String,
    input: Vec<u8>,
    expected: Expected,
    description: String,
    tags: &'static str,
    spec: &'static str,
}

enum Expected {
    Baseline(Vec<u8>),
    Rejection(Reason),
}

impl<'s> Generator<'s> {
    /// A generator for every syntax that has one.
    pub fn all(seed: &'s str) -> impl Iterator<Item = Self> {
        (profile::PROFILES.iter()).map(move |profile| Self { seed, profile })
    }

    pub fn syntax(self) -> Syntax {
        self.profile.syntax
    }

    /// The text of a valid case, for other modules' tests.
    #[cfg(test)]
    pub(crate) fn sample(self, number: u32) -> Vec<u8> {
        self.valid_case(number).input
    }

    fn valid_case(self, number: u32) -> Case {
        let mut random = self.random("valid", number);
        let name = self.name("valid", number, &mut random);
        let emphasis = Emphasis::of_case(number, self.profile);
        let model = invent::model(&mut random, self.profile, emphasis);
        // Any folder will do, since it does not appear in the baseline.
        let base = Locator::new(format!("file:///cases/{name}")).expect("it has a scheme");
        let map = model.to_map(&base);
        let mut input = Vec::new();
        if emphasis == Emphasis::Plain {
            let losses = write::write(&map, &base, self.syntax(), &mut input);
            assert!(
                losses.is_ok_and(|it| it.is_empty()),
                "any syntax holds its plain models"
            );
        } else {
            let document = scatter::document(&model, &mut random, self.profile, emphasis);
            input = spell::spell(&document, self.profile, random, None);
        }
        let (subject, tags, spec) = emphasis.words();
        Case {
            input,
            expected: Expected::Baseline(map.canonicalize(&base).to_bytes()),
            description: format!(
                "{subject} The baseline is that of the model from which the text was made."
            ),
            name,
            tags,
            spec,
        }
    }

    fn invalid_case(self, number: u32) -> Case {
        let rule = self.rule(number);
        let (name, input) = self.with_fault(number, Version::Broken);
        Case {
            name,
            input,
            expected: Expected::Rejection(rule.reason),
            description: format!(
                "Breaks the rule `{}`, and no other: {}.",
                rule.name, rule.statement
            ),
            tags: rule.tags,
            spec: rule.spec,
        }
    }

    /// The rules take turns, from a start that the seed picks.
    fn rule(self, number: u32) -> &'static Rule {
        let rules: Vec<_> = faults::rules(self.syntax()).collect();
        let first = self.random("first rule", 0).below(rules.len());
        rules[(first + number as usize % rules.len()) % rules.len()]
    }

    /// The rest of the document is plain, so that an engine cannot pass by refusing something else
    /// in it.
    fn with_fault(self, number: u32, version: Version) -> (String, Vec<u8>) {
        let mut random = self.random("invalid", number);
        let name = self.name("invalid", number, &mut random);
        let model = invent::model(&mut random, self.profile, Emphasis::Plain);
        let document = scatter::document(&model, &mut random, self.profile, Emphasis::Plain);
        let fault = self.rule(number).fault(self.syntax(), version, &mut random);
        (
            name,
            spell::spell(&document, self.profile, random, Some(fault)),
        )
    }

    /// Valid and invalid cases are numbered apart, so a name that showed the number would show the
    /// kind. The digits are enough to keep a million names distinct.
    fn name(self, kind: &str, number: u32, random: &mut Random) -> String {
        let mut digits = self.random(&format!("{kind} name"), number);
        format!(
            "{:06x}{:06x}-{}.{}",
            digits.below(1 << 24),
            digits.below(1 << 24),
            random.new_word(),
            self.syntax().extension()
        )
    }

    fn random(self, purpose: &str, number: u32) -> Random {
        Random::new(&format!(
            "{} {purpose} {number} {}",
            self.syntax().id(),
            self.seed
        ))
    }
}

#[cfg(test)]
mod tests {

    use super::*;
    use crate::syntax::Reader;

    /// If mending the one fault makes a document valid, it broke no other rule.
    #[test]
    fn each_invalid_case_breaks_its_rule_and_no_other() {
        let base = Locator::new("file:///cases/case").unwrap();
        let mut failures = Vec::new();
        for generator in Generator::all("faults") {
            let syntax = generator.syntax();
            for number in 0..3 * faults::rules(syntax).count() as u32 {
                let rule = generator.rule(number);
                for (version, expected) in [
                    (Version::Broken, Some(rule.reason)),
                    (Version::Mended, None),
                ] {
                    let (_, input) = generator.with_fault(number, version);
                    let error = Reader::new().read(input, &base, syntax).err();
                    if error.as_ref().map(|error| error.reason()) != expected.map(Some) {
                        let error = error.map_or("accepted".to_owned(), |error| error.to_string());
                        failures.push(format!(
                            "{} {} {version:?}: {error}",
                            syntax.id(),
                            rule.name
                        ));
                    }
                }
            }
        }
        assert!(failures.is_empty(), "{}", failures.join("\n"));
    }
}
