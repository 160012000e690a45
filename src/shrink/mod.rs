//! Reducing an input on which an engine disagrees with the reference engine.
//!
//! Text is cut and escapes are undone, but nothing is written anew, so the result keeps the user's
//! spelling, and inputs that the reference rejects shrink like any other. The model's notation
//! guesses where cuts make sense, `reduce` tries them, and `trial` alone decides which hold.

mod escapes;
mod included;
mod observed;
mod reduce;
mod trial;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};

use base::fault::Position;
use base::text::one_of;
use base::{Cancel, Limits, files};
use model::{Model, Models, Notation};
use runner::engine::Engine;
use trial::Trial;

/// A document and the way to ask about it.
pub(crate) struct Specimen {
    /// The file name, without `.gz`.
    name: String,
    syntax: &'static str,
    folder: PathBuf,
    model: &'static dyn Model,
    notation: &'static dyn Notation,
    pub text: Vec<u8>,
}

/// The smallest input found, and what goes wrong on it.
pub(crate) struct Shrunk {
    pub text: Vec<u8>,
    /// The way it fails, then the details.
    pub failure: String,
    /// The files that it still includes.
    pub included: Vec<String>,
    pub engine_calls: usize,
    /// Why it may not be minimal, or may not fail every time.
    pub doubt: Option<String>,
}

/// Cuts from `input` for as long as `engine` fails on it in the same way
/// and, if given, with `matching` in the description. `progress` is told the size of each smaller input.
pub(crate) fn shrink(
    input: &Specimen,
    engine: &dyn Engine,
    matching: Option<&str>,
    cancel: &Cancel,
    progress: &dyn Fn(usize),
) -> Result<Shrunk> {
    let mut trial = Trial::begin(input, engine, matching, cancel)?;
    let mut text = input.text.clone();
    let stopped = reduce::reduce(&mut text, input.notation, &mut |candidate| {
        let fails = trial.fails_alike(candidate)?;
        if fails {
            progress(candidate.len());
        }
        Ok(fails)
    });
    let doubt = stopped.and_then(|()| trial.confirm(&text)).err();
    Ok(trial.conclude(text, doubt))
}

impl Specimen {
    /// The files that it includes.
    pub(crate) fn included(&self) -> impl Iterator<Item = PathBuf> {
        let (_, names) = trial::expect(self, &self.text).ok().unzip();
        names
            .into_iter()
            .flatten()
            .map(|name| self.folder.join(name))
    }

    /// Reads the file at `path`, in the syntax that is given or else that of its extension.
    pub(crate) fn read(path: &Path, syntax: Option<&str>, models: Models) -> Result<Self> {
        let mut text = files::read(path, Limits::default())?;
        let mut name = Path::new(path.file_name().unwrap_or_default());
        let extension_of = |name: &Path| {
            name.extension()
                .unwrap_or_default()
                .to_string_lossy()
                .to_lowercase()
        };
        if extension_of(name) == "gz" {
            name = Path::new(name.file_stem().unwrap_or_default());
            let unpacked = Limits::default().unpack(text, Position::default());
            text = unpacked.map_err(|fault| {
                anyhow!("cannot unpack {}", fault.about(&path.display().to_string()))
            })?;
        }
        let (given, extension) = (syntax.map(str::to_lowercase), extension_of(name));
        let known = models.iter().find_map(|model| {
            Some((
                model,
                model
                    .reader()?
                    .notation(given.as_deref(), &extension, &text)?,
            ))
        });
        let (model, (syntax, notation)) = known.with_context(|| {
            let syntaxes: Vec<_> = models
                .iter()
                .flat_map(|model| model.syntaxes())
                .map(str::to_owned)
                .collect();
            let unknown = given
                .filter(|given| !syntaxes.contains(given))
                .unwrap_or(extension);
            format!(
                "cannot tell the syntax from `{unknown}`; --syntax takes {}",
                one_of(&syntaxes)
            )
        })?;
        let (name, folder) = (name.to_string_lossy().into_owned(), path.with_file_name(""));
        Ok(Self {
            name,
            folder,
            model,
            syntax,
            notation,
            text,
        })
    }
}
