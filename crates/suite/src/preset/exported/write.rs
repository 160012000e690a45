//! Writing a preset's suite out as files.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use anyhow::Result;

use super::index::{Entry, ExpectedFile, INDEX, Index, Input, PRESET, SHARED};
use crate::{Bytes, Case, Content, Export, ExportedCase, Notes, Obstacle, Results, Source, Suite};
use base::Digest;

#[derive(Default)]
struct Writer {
    files: BTreeMap<String, Bytes>,
    /// In lower case, since some file systems do not tell the letter cases apart.
    stems: HashSet<String>,
}

/// `not_run` is what the preset has passed over, which makes a run of the copy partial too.
pub(in crate::preset) fn export(
    preset: &Bytes,
    not_run: &[String],
    suite: &Suite,
) -> Result<Export> {
    let mut writer = Writer::default();
    let (mut entries, mut cases) = (Vec::new(), Vec::new());
    for case in suite.cases.iter() {
        let entry = writer.case(case)?;
        let first = entry.results.first().map(|it| it.path.clone());
        cases.push(ExportedCase {
            input: entry.inputs[0].path.clone(),
            baseline: first.filter(|path| writer.files.contains_key(path)),
        });
        entries.push(entry);
    }
    for (path, file) in &suite.companions {
        writer.copy(file, format!("{SHARED}/{path}"))?;
    }
    let index = Index {
        format: 1,
        verdict_only: suite.is_verdict_only,
        excepted: suite.excepted,
        not_run: [not_run, &suite.not_run].concat(),
        shared: Vec::from_iter(suite.companions.iter().map(|(path, _)| path.clone())),
        cases: entries,
    };
    let mut files = writer.files;
    files.insert(
        INDEX.to_owned(),
        (serde_json::to_string_pretty(&index)? + "\n")
            .into_bytes()
            .into(),
    );
    files.insert(PRESET.to_owned(), preset.clone());
    Ok(Export { files, cases })
}

impl Writer {
    fn case(&mut self, case: &Case) -> Result<Entry> {
        let stem = self.stem(case);
        let (notes, expect) = (Notes::clone(&case.notes), &case.expect);
        let mut entry = Entry {
            name: case.name().to_owned(),
            kind: case.kind(),
            inputs: self.inputs(case, &stem)?,
            readable: matches!(expect.results, Results::Readable),
            round_trip: notes.is_round_trip,
            check: expect.check.clone(),
            compare: expect.comparison.0.clone(),
            description: notes.description,
            tags: notes.tags,
            spec: notes.spec,
            criterion: notes.criterion,
            ..Entry::default()
        };
        match case.obstacle.as_deref().cloned() {
            Some(Obstacle::Unknown(why)) => entry.untested = Some(why),
            Some(Obstacle::Broken(why)) => entry.broken = Some(why),
            None => {}
        }
        for (expected, number) in expect.allowed().iter().zip(1..) {
            let path = match number {
                1 => format!("baseline/{stem}.{}", expected.format),
                _ => format!("baseline/{stem}+{number}.{}", expected.format),
            };
            entry.results.push(ExpectedFile {
                path: self.copy(&expected.source, path)?,
                format: expected.format.to_owned(),
                verbatim: expected.source.part.is_some(),
            });
        }
        Ok(entry)
    }

    /// The first input is `in/STEM.EXT`, and the others lie in the folder `inputs/STEM`.
    fn inputs(&mut self, case: &Case, stem: &str) -> Result<Vec<Input>> {
        let mut inputs = Vec::new();
        for (position, input) in case.inputs.iter().enumerate() {
            let (path, file_name) = match &input.content {
                Content::Folder(folder) => {
                    (folder.path_of("").trim_end_matches('/').to_owned(), None)
                }
                Content::File { file_name, source } => {
                    let extension = Path::new(&**file_name)
                        .extension()
                        .unwrap_or("txt".as_ref());
                    let extension = portable(&extension.to_string_lossy());
                    let path = match position {
                        0 => format!("{}/{stem}.{extension}", case.kind().side()),
                        _ => format!("inputs/{stem}/{position}-{}", portable(file_name)),
                    };
                    (self.copy(source, path)?, Some(file_name.to_string()))
                }
            };
            inputs.push(Input {
                name: input.name.as_deref().map(str::to_owned),
                path,
                file_name,
                base: input.base.clone(),
                base_is_address: input.base_is_address,
            });
        }
        Ok(inputs)
    }

    /// A start for the names of a case's files, which no other case has. It has no dot, so that no
    /// extension can make it another's.
    fn stem(&mut self, case: &Case) -> String {
        let extension = Path::new(case.file_name()).extension().unwrap_or_default();
        let name = case
            .name()
            .strip_suffix(&format!(".{}", extension.display()));
        let stem = portable(name.unwrap_or(case.name())).replace('.', "_");
        if self.stems.insert(stem.to_lowercase()) {
            return stem;
        }
        let digest = Digest::of(&case.id);
        format!("{stem}~{}", &digest.hex()[..16])
    }

    /// A file that is missing stays so, and its case stays broken.
    fn copy(&mut self, source: &Source, path: String) -> Result<String> {
        if source.exists() {
            self.files.insert(path.clone(), source.load()?);
        }
        Ok(path)
    }
}

/// A name that any file system takes.
fn portable(name: &str) -> String {
    const LONGEST: usize = 80;
    let is_plain = |c: char| c.is_ascii_alphanumeric() || matches!(c, '-' | '.');
    let characters = name.chars().map(|c| if is_plain(c) { c } else { '_' });
    let name: String = characters.take(LONGEST).collect();
    if name.is_empty() {
        "_".to_owned()
    } else {
        name
    }
}
