//! A suite's files as the public suite lays them out.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::io;

use super::{Case, Folder, Suite, layout};

const BASELINES: &str = "baseline";

impl Suite {
    /// Every file of the suite, by its path below the suite's folder.
    pub(crate) fn exported_files(&self) -> io::Result<BTreeMap<String, Cow<'static, [u8]>>> {
        let inputs = self.inputs.iter().map(|(name, folder)| (*name, &**folder));
        let others: [(_, &Folder); 2] =
            [(BASELINES, &self.baselines), ("fixtures", &self.fixtures)];
        let mut files = BTreeMap::new();
        for (place, folder) in inputs.chain(others) {
            for name in folder.files() {
                files.insert(format!("{place}/{name}"), folder.load(name)?.bytes);
            }
        }
        for (name, bytes) in [
            (layout::MANIFEST, &self.manifest_file),
            (layout::CASE_LIST, &self.case_list_file),
        ] {
            files.extend(bytes.clone().map(|bytes| (name.to_owned(), bytes)));
        }
        Ok(files)
    }

    /// The path of a case's baseline among [`Self::exported_files`], if it has one.
    pub(crate) fn exported_baseline(&self, case: &Case) -> Option<String> {
        let has_one = self.needs_baseline(case) && self.has_baseline(case);
        has_one.then(|| format!("{BASELINES}/{}", case.baseline_name()))
    }
}
