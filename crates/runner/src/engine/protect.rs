//! Keeping a command's outputs off an engine's own files.

use std::env;
use std::path::Path;

use anyhow::Result;

use super::{Config, template};
use base::Outputs;

impl Config {
    /// Fails if an output is the engine file, or a file that it or the command names.
    pub fn refuse_overwriting(&self, outputs: &Outputs) -> Result<()> {
        outputs.protect(&self.file, "an engine file")?;
        let folder = self.directory.as_deref().unwrap_or(Path::new("."));
        let (dir, kit) = (
            folder.to_string_lossy(),
            env::current_exe().unwrap_or_default(),
        );
        let values = [("{dir}", &*dir), ("{cxtm}", &kit.to_string_lossy())];
        let commands = || self.command.iter().chain(&self.setup).chain(&self.teardown);
        let words: Vec<_> = commands()
            .flat_map(|command| command.fill(&values))
            .chain(
                self.environment
                    .values()
                    .map(|it| template::fill(it, &values)),
            )
            .collect();
        // A path may be a part of a word: of `--config=FILE`, a class path or a script for `sh -c`.
        let parts = |word| {
            str::split(word, |c: char| {
                c.is_whitespace() || "=:;<>|&'\"".contains(c)
            })
        };
        let named = words
            .iter()
            .flat_map(|word| parts(word).chain([word.as_str()]));
        let search_path = env::var_os("PATH").unwrap_or_default();
        let programs = commands().flat_map(|command| {
            env::split_paths(&search_path).map(|it| it.join(command.program()))
        });
        let files = named.map(|name| folder.join(name)).chain(programs);
        outputs.protect(
            files.filter(|path| path.is_file()),
            "a file that the engine's command names",
        )
    }
}
