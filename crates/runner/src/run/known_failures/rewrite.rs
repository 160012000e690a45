//! `--write-known-failures`: making a list agree with a run, while the rest of the file stays.

use std::fs;

use anyhow::{Context, Result};
use base::{files, text};
use foldhash::HashSet;
use suite::Kit;
use toml_edit::{Decor, DocumentMut, Item, RawString, Table, TableLike};

use super::{FLAKY, KnownFailures, List, bytes_at, is_only_a_part, kind_of};
use crate::record::{Outcome, Record, Row};
use crate::run::Runner;

const REASONS: &str = "known-failures";
const KINDS: &str = "known-failure-kinds";

impl Runner<'_> {
    /// Makes a run in which no failure is known, makes each list agree with it, and then applies
    /// them. `written` hears of each list that was written, and how many entries it has. The error
    /// of one that was not comes beside the record, since the run may have taken long.
    pub fn run_and_rewrite(
        mut self,
        lists: &mut [KnownFailures],
        written: impl Fn(&KnownFailures, usize),
    ) -> Result<(Record, Result<()>)> {
        self.known_failures = &[];
        let (mut record, redaction) = self.run_selected()?;
        let mut result = Ok(());
        for list in lists {
            let rewritten = list.rewrite(self.kit, &record);
            result = result.and(rewritten.map(|count| written(list, count)));
            list.apply(self.kit, &mut record, &redaction);
        }
        record.conclude();
        Ok((record, result))
    }
}

impl KnownFailures {
    /// Changes the entries of the cases that passed or failed in the run, and no others. Returns
    /// how many entries there are.
    fn rewrite(&mut self, kit: &Kit, record: &Record) -> Result<usize> {
        let path = self
            .path
            .clone()
            .context("there is no file for the known failures")?;
        let mut rewrite = || {
            // Another shard may be writing the list now. The lock is on the folder, since writing
            // replaces the file. Only some systems can open a folder.
            let real = fs::canonicalize(&path).or_else(|_| std::path::absolute(&path))?;
            let folder = fs::File::open(real.with_file_name("")).ok();
            folder.iter().try_for_each(fs::File::lock)?;

            let old = bytes_at(&path)?;
            self.listed = List::parse(&old, kit)?;
            let mut file = ListFile::parse(&old)?;
            self.remove_passes(&mut file, kit, record);
            self.add_failures(&mut file, record);
            if file.is_changed {
                let new = file.to_bytes(&old);
                self.listed = List::parse(&new, kit)?;
                files::write(&path, new)?;
            }
            anyhow::Ok(self.listed.entries.len())
        };
        rewrite().with_context(|| format!("cannot write the known failures to {}", path.display()))
    }

    /// An entry that matches a pass gives way to an entry for each other case that it matches.
    fn remove_passes(&self, file: &mut ListFile, kit: &Kit, record: &Record) {
        let is_pass = |row: &&Row| row.outcome == Outcome::Passed;
        let passes = record.rows_of(&self.engine).filter(is_pass);
        let passed = HashSet::from_iter(passes.map(|row| &row.id));
        let is_part = is_only_a_part(kit);
        for (entry, ids) in self.listed.entries.iter().zip(self.listed.matches(kit)) {
            let key = entry.pattern.to_string();
            // A glob may also stand for cases of other manifests or roots, which would lose their entry.
            let names_suite = key.split_once('/').is_some_and(|(id, _)| kit.has_suite(id));
            let may_reach_further = match is_part {
                true => !kit.has_case(&key),
                false => entry.pattern.has_wildcard() && !names_suite,
            };
            if entry.kind == Some(FLAKY)
                || may_reach_further
                || !ids.iter().any(|id| passed.contains(id))
            {
                continue;
            }
            file.remove(&key);
            for id in ids.into_iter().filter(|id| !passed.contains(id)) {
                if !self.listed.by_text.contains_key(id) && !file.has(id) {
                    file.set(REASONS, id, &entry.reason);
                    entry.kind.inspect(|kind| file.set(KINDS, id, kind));
                }
            }
        }
    }

    fn add_failures(&self, file: &mut ListFile, record: &Record) {
        for row in record.rows_of(&self.engine) {
            if row.outcome != Outcome::Failed || self.inline.entry(&row.id).is_some() {
                continue;
            }
            let reason = match self.listed.entry(&row.id) {
                None if !row.disputed => Some(row.message.to_string()),
                Some(old) if !old.allows(row) => {
                    Some(format!("{} (before: {})", row.message, old.reason))
                }
                // The entry keeps its reason, and gains the kind.
                Some(old) if old.kind.is_none() && file.has(&row.id) => None,
                _ => continue,
            };
            if let Some(reason) = reason {
                file.set(REASONS, &row.id, &reason);
            }
            file.set(KINDS, &row.id, kind_of(row));
        }
    }
}

/// A list as its author wrote it, with comments and spacing.
struct ListFile {
    document: DocumentMut,
    is_changed: bool,
}

impl ListFile {
    fn parse(bytes: &[u8]) -> Result<Self> {
        let text = text::decode(bytes)?;
        let mut document: DocumentMut = text.parse()?;
        // Comments that stand alone in a file are its header, and stay at the top.
        if document.is_empty() {
            let gap = if text.is_empty() || text.ends_with('\n') {
                ""
            } else {
                "\n"
            };
            document = format!("{text}{gap}format = 1\n\n[{REASONS}]\n").parse()?;
        }
        Ok(Self {
            document,
            is_changed: bytes.is_empty(),
        })
    }

    fn has(&self, key: &str) -> bool {
        self.document
            .get(REASONS)
            .is_some_and(|table| table.get(key).is_some())
    }

    fn set(&mut self, table: &str, key: &str, text: &str) {
        let item = &mut self.document.entry(table).or_insert_with(toml_edit::table)[key];
        let decor = item.as_value().map(|old| old.decor().clone());
        let mut value = toml_edit::Value::from(text);
        *value.decor_mut() = decor.unwrap_or_default();
        *item = Item::Value(value);
        self.is_changed = true;
    }

    fn remove(&mut self, key: &str) {
        for name in [REASONS, KINDS] {
            let Some(table) = self
                .document
                .get_mut(name)
                .and_then(Item::as_table_like_mut)
            else {
                continue;
            };
            let comments = remove_keeping_comments(table, key);
            if !comments.is_empty() {
                self.add_after(name, &comments);
            }
        }
        self.is_changed = true;
    }

    /// Puts comments at the end of a table: before the table that follows it, if one does.
    fn add_after(&mut self, name: &str, comments: &str) {
        let position = self
            .document
            .get(name)
            .and_then(Item::as_table)
            .and_then(Table::position);
        let tables = self
            .document
            .iter_mut()
            .filter_map(|(_, item)| item.as_table_mut());
        let following = tables
            .filter(|table| table.position() > position)
            .min_by_key(|table| table.position());
        if let Some(table) = following {
            let prefix = format!("{comments}{}", raw(table.decor().prefix()));
            table.decor_mut().set_prefix(prefix);
        } else {
            let trailing = format!("{comments}{}", raw(Some(self.document.trailing())));
            self.document.set_trailing(trailing);
        }
    }

    /// The file, with the line ends and the byte order mark that the `old` one had.
    fn to_bytes(&self, old: &[u8]) -> Vec<u8> {
        let mut text = self.document.to_string();
        if memchr::memmem::find(old, b"\r\n").is_some() {
            text = text.replace("\r\n", "\n").replace('\n', "\r\n");
        }
        let mark = &old[..old.len() - text::without_bom(old).len()];
        [mark, text.as_bytes()].concat()
    }
}

/// Removes an entry. Its comments may be about its neighbours too, so they go to the next entry,
/// or are returned if there is none.
fn remove_keeping_comments(table: &mut dyn TableLike, key: &str) -> String {
    let Some((old_key, item)) = table.get_key_value(key) else {
        return String::new();
    };
    let above = raw(old_key.leaf_decor().prefix());
    let mut comments = above[..above.rfind('\n').map_or(0, |end| end + 1)].to_owned();
    let beside = raw(item
        .as_value()
        .map(|value| value.decor())
        .and_then(Decor::suffix))
    .trim();
    if !beside.is_empty() {
        comments += &format!("{beside}\n");
    }
    let mut keys = table.iter().map(|(name, _)| name);
    let next = keys
        .by_ref()
        .skip_while(|name| *name != key)
        .nth(1)
        .map(str::to_owned);
    drop(keys);
    table.remove(key);
    let Some(mut next) = next.and_then(|name| table.key_mut(&name)) else {
        return comments;
    };
    let decor = next.leaf_decor_mut();
    decor.set_prefix(comments + raw(decor.prefix()));
    String::new()
}

fn raw(text: Option<&RawString>) -> &str {
    text.and_then(RawString::as_str).unwrap_or_default()
}
