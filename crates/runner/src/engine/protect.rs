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
        let cwd = env::current_dir().unwrap_or_default();
        let values = [
            ("{dir}", &*dir),
            ("{cwd}", &cwd.to_string_lossy()),
            ("{cxtm}", &kit.to_string_lossy()),
        ];
        let search_path = env::var_os("PATH").unwrap_or_default();
        let (mut words, mut files) = (Vec::new(), Vec::new());
        for command in self.command.iter().chain(&self.setup).chain(&self.teardown) {
            words.extend(command.fill(&values));
            files.extend(env::split_paths(&search_path).map(|it| it.join(&command.words()[0])));
        }
        for value in self.environment.values() {
            words.push(template::fill(value, &values));
        }
        for word in &words {
            files.push(folder.join(word));
            files.extend(word.split(separates_paths).map(|part| folder.join(part)));
        }
        files.retain(|path| path.is_file());
        outputs.protect(files, "a file that the engine's command names")
    }
}

/// A path may be a part of a word: of `--config=FILE`, a class path or a script for `sh -c`.
fn separates_paths(c: char) -> bool {
    c.is_whitespace() || "=:;<>|&'\"".contains(c)
}
