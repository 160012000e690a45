//! What is odd about a manifest, or about how it is run, without stopping the run.

use std::sync::LazyLock;

use base::text::counted;
use foldhash::HashSet;
use memchr::memmem;
use oxrdf::Term;
use regex::bytes::Regex;
use suite::{Case, Root, Suite};

use super::addresses::UNPUBLISHED;
use super::entry::Entry;
use super::manifest_file::ManifestFile;
use super::mf;
use super::table::Table;
use crate::{Document, Syntax};

/// A line for each test that is described but not listed, or listed but not described.
pub(super) fn about_lists(root: &Root, table: &Table, files: &[ManifestFile]) -> Vec<String> {
    let mut warnings = indexmap::IndexSet::new();
    for file in files {
        // Manifests may share a namespace, so a name in another one's list may be another test.
        let listed = HashSet::from_iter(&file.entries);
        for node in file.entries.iter().chain(file.graph.subjects()) {
            let entry = Entry {
                root,
                table,
                file,
                node,
            };
            let is_test = || entry.test_type().is_some() || has_action(file, node);
            let fault = if file.graph.about(node).is_empty() {
                "is listed in mf:entries, but is not described"
            } else if !listed.contains(node) && is_test() && entry.retirement().is_none() {
                "is described, but is not listed in mf:entries, so it is not run"
            } else {
                continue;
            };
            warnings.insert(format!("{}: the test {} {fault}", file.path, entry.name()));
        }
    }
    Vec::from_iter(warnings)
}

fn has_action(file: &ManifestFile, node: &Term) -> bool {
    !file.graph.objects(node, &mf("action")).is_empty()
}

/// Advice if some cases seem to expect the root's public address, which nobody has given.
pub(super) fn about_address(suite: &Suite) -> Option<String> {
    let needs_address = |case: &&Case| needs_address(suite, case).unwrap_or(false);
    let mut cases = suite.cases.iter().filter(needs_address);
    let first = cases.next()?;
    Some(format!(
        "the suite's public address seems to be expected in {} of {}, such as {}; give it with --published-at",
        counted(1 + cases.count(), "case"),
        suite.id,
        first.id
    ))
}

/// `None` if a file cannot be read, which is reported elsewhere.
fn needs_address(suite: &Suite, case: &Case) -> Option<bool> {
    static ADDRESS: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r#"(?-u)https?://[^\s<>"'#]+"#).expect("the pattern is valid"));
    let base = case.base().filter(|it| it.starts_with(UNPUBLISHED))?;
    let result = case.expect.baseline()?;
    let expected = result.load().ok()?;
    if memmem::find(&expected, UNPUBLISHED.as_bytes()).is_some() {
        return Some(false);
    }
    let (mut texts, mut names) = (Vec::new(), Vec::new());
    for source in case.inputs.iter().filter_map(|it| it.source()) {
        texts.push(source.load().ok()?);
        names.push(format!("/{}", source.name));
    }
    // The result names an input by an address that it cannot have from the inputs.
    let addresses = ADDRESS.find_iter(&expected).map(|it| it.as_bytes());
    for address in HashSet::from_iter(addresses) {
        if names.iter().any(|name| address.ends_with(name.as_bytes()))
            && texts.iter().all(|it| memmem::find(it, address).is_none())
        {
            return Some(true);
        }
    }
    // The input has relative IRIs, and the result has none.
    let input_syntax = Syntax::from_id(&suite.manifest.syntax)?;
    let result_syntax = Syntax::from_name(&result.name)?;
    let reads = |bytes: &[u8], syntax, base| Document::new("", bytes, syntax, base).read().is_ok();
    Some(
        !reads(&texts[0], input_syntax, None)
            && reads(&texts[0], input_syntax, Some(base))
            && reads(&expected, result_syntax, None),
    )
}
