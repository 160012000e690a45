//! Keeping a command's outputs off the suites.

use std::collections::BTreeSet;

use anyhow::Result;

use super::kit::Asked;
use super::tree::Tree;
use super::{CaseInput, Kit, Source, Suite};
use base::Outputs;

impl Kit {
    /// Fails if an output is a file of any suite, selected or not, or would lie among the cases.
    /// The root's own folder is free for new files.
    pub fn refuse_overwriting(&self, outputs: &Outputs) -> Result<()> {
        let (Tree::Disk(root), true) = (&self.root.tree, outputs.has_files()) else {
            return Ok(());
        };
        let (mut files, mut folders) = (BTreeSet::new(), BTreeSet::new());
        for suite in self.ids().filter_map(|id| self.suite(id).ok()) {
            let sources = suite
                .inputs()
                .chain(suite.cases.iter().flat_map(|case| case.expect.files()));
            for source in sources {
                // A part that is named by a pointer is no file. The file that holds it is added below.
                if source.part.is_some() && !source.folder.contains(&source.name) {
                    folders.insert(root.join(source.folder.path_of("")));
                } else {
                    let path = root.join(source.path());
                    folders.insert(path.with_file_name(""));
                    files.insert(path);
                }
            }
        }
        // This adds manifests and case lists, and what is known of a suite that cannot be loaded.
        let _ = self.root.tags_file();
        for asked in self.root.asked().iter() {
            match asked {
                Asked::File(path) => files.insert(root.join(path)),
                Asked::Folder(path) => folders.insert(root.join(path)),
            };
        }
        folders.remove(root);
        outputs.protect(files, "a file of the suites")?;
        outputs.protect_folders(folders, "a folder of a suite's cases")
    }
}

impl Suite {
    /// The files that an engine may be given.
    pub fn inputs(&self) -> impl Iterator<Item = &Source> {
        (self.cases.iter().flat_map(|case| {
            let named = case.inputs.iter().filter_map(CaseInput::source);
            case.fixture.as_deref().into_iter().chain(named)
        }))
        .chain(self.companions.iter().map(|(_, file)| file))
    }
}
