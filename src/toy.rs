//! All that a new model takes: this file and its row in the table. The tests show that every part
//! of the runner then works with it.

use anyhow::{Result, ensure};

use model::{
    Canonical, Comparison, Difference, DifferenceKind, Explanation, Format, Model, Output, Profile,
    Question, Reader, Response,
};

/// A document is a set of words without digits. The canonical form has a line for each, sorted.
pub(super) struct Words;

const PROFILE: Profile = Profile::new("words", &[Format::new("prose", "Words in any order", &[])]);

impl Model for Words {
    fn profile(&self) -> &'static Profile {
        &PROFILE
    }

    fn canonicalize<'a>(
        &self,
        output: &'a Output,
        _: &Comparison,
        _: Option<&[u8]>,
    ) -> Result<Canonical<'a>> {
        Ok(match output.format {
            "prose" => Canonical::new(sorted(&output.bytes)),
            _ => Canonical::new(&output.bytes),
        })
    }

    fn check_canonical(&self, bytes: &[u8], _: Option<&Comparison>) -> Result<()> {
        ensure!(sorted(bytes) == bytes, "not a sorted list of words");
        Ok(())
    }

    fn explain(&self, expected: &[u8], found: &[u8], _input: &[u8]) -> Option<Explanation> {
        let [expected, found] = [expected, found].map(String::from_utf8_lossy);
        let missing = expected
            .lines()
            .find(|word| !found.lines().any(|it| it == *word))?;
        Some(Explanation::of_first(MissingWord, |it| {
            it.expected(missing)
        }))
    }

    fn reader(&self) -> Option<&dyn Reader> {
        Some(self)
    }
}

#[derive(Clone, Copy, Debug)]
struct MissingWord;

impl DifferenceKind for MissingWord {
    fn title(&self) -> String {
        "missing word".to_owned()
    }

    fn sentence(&self, difference: &Difference) -> String {
        format!("`{}` is missing", difference.expected)
    }
}

impl Reader for Words {
    fn syntaxes(&self) -> Vec<&'static str> {
        vec!["words"]
    }

    fn answer(&self, question: &Question<'_>, _base: &str, _format: &str) -> Response {
        match question.content.iter().any(u8::is_ascii_digit) {
            true => Response::rejected("syntax", "a word holds a digit".to_owned()),
            false => Response::Accepted(Output::canonical(sorted(question.content))),
        }
    }
}

fn sorted(text: &[u8]) -> Vec<u8> {
    let text = String::from_utf8_lossy(text);
    let words: std::collections::BTreeSet<_> = text.split_whitespace().collect();
    words
        .into_iter()
        .flat_map(|word| word.bytes().chain([b'\n']))
        .collect()
}

#[cfg(all(test, unix))]
mod tests {
    use std::fs;
    use std::sync::Arc;

    use super::*;
    use crate::catalog::{CATALOG, MODELS};
    use crate::location;
    use crate::shrink;
    use base::Cancel;
    use runner::audit;
    use runner::engine::{self, Config};
    use runner::record::{Record, RunSpec};
    use runner::run::{Runner, Subject};
    use suite::{
        CaseInput, CaseKind, Expect, Expected, Kit, Layout, Results, Root, Source, Suite, folders,
    };

    fn tree() -> tempfile::TempDir {
        let root = tempfile::tempdir().unwrap();
        for (path, text) in [
            ("suites/words.toml", "model = 'words'\nextension = 'words'"),
            ("in/words/a.words", "to be or not to be"),
            ("baseline/words/a.words.cxtm", "be\nnot\nor\nto\n"),
            ("invalid/words/b.words", "2b"),
        ] {
            let path = root.path().join(path);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        root
    }

    fn command(line: &str) -> Config {
        Config::from_command(line, Some("prose"), MODELS).unwrap()
    }

    fn check(kit: &Kit, config: &Config, cancel: &Cancel) -> Record {
        let spec = RunSpec::default();
        let runner = Runner {
            cancel: cancel.clone(),
            ..Runner::new(kit, &spec, Subject::Configured(config))
        };
        runner.run().unwrap()
    }

    #[test]
    fn a_new_model_is_checked_explained_verified_and_shrunk() {
        let (root, cancel) = (tree(), Cancel::default());
        let kit = location::Location::folder(root.path()).open().unwrap();
        assert_eq!(
            check(&kit, &Config::reference(MODELS), &cancel)
                .totals
                .passed,
            2
        );

        let lossy = command("sed s/not//");
        let record = check(&kit, &lossy, &cancel);
        assert_eq!(record.cases[0].message.as_str(), "`not` is missing");
        assert_eq!(
            audit::Audit::of(&record, &kit).unwrap().discrepancies(),
            [""; 0]
        );

        let input =
            shrink::Specimen::read(&root.path().join("in/words/a.words"), None, MODELS).unwrap();
        let engine = engine::start(&lossy, &cancel).unwrap();
        let shrunk = shrink::shrink(&input, &*engine, None, &cancel, &drop).unwrap();
        assert_eq!(shrunk.text.trim_ascii(), b"not");
    }

    #[test]
    fn cancelling_one_run_leaves_the_next_alone() {
        let (root, cancelled) = (tree(), Cancel::default());
        let (kit, config) = (
            location::Location::folder(root.path()).open().unwrap(),
            Config::reference(MODELS),
        );
        cancelled.request();
        assert_eq!(check(&kit, &config, &cancelled).totals.untested, 2);
        assert_eq!(check(&kit, &config, &Cancel::default()).totals.passed, 2);
    }

    /// A layout whose one case is cut from a file, and has a base and a result in the suite's format.
    struct Parts;

    impl Layout for Parts {
        fn suite_ids(&self) -> Vec<String> {
            vec!["words".to_owned()]
        }

        fn load(&self, root: &Root, id: &str) -> Result<Suite> {
            let mut suite = folders::own(root)?.unwrap().load(root, id)?;
            let cases = Arc::make_mut(&mut suite.cases);
            cases.truncate(1);
            let case = &mut cases[0];
            let file = case.input().clone();
            let part = |text: &str| Source {
                part: Some(Arc::from(text.as_bytes())),
                ..file.clone()
            };
            let results = ["other", "urn:x or be"].map(|text| Expected::new(part(text), "prose"));
            case.expect = Expect::new(CaseKind::Either, Results::OneOf(results.into()));
            case.inputs[0] = CaseInput {
                base: Some("urn:x".to_owned()),
                ..CaseInput::unnamed(part("be or"))
            };
            case.id = "words/in/no file".to_owned();
            Ok(suite)
        }
    }

    #[test]
    fn a_case_is_what_its_layout_says() {
        let root = tree();
        let kit = Kit::open(root.path(), &CATALOG, |_| Ok(Box::new(Parts))).unwrap();
        let passes = |line| {
            let record = check(&kit, &command(line), &Cancel::default());
            assert_eq!(
                audit::Audit::of(&record, &kit).unwrap().discrepancies(),
                [""; 0]
            );
            record.totals.passed
        };
        assert_eq!(passes("echo other"), 1);
        assert_eq!(passes("sed 's,^,{base} ,'"), 1);
        assert_eq!(passes("cat"), 0);
    }
}
