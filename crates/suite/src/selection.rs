//! Which cases a command works on.

use std::collections::BTreeSet;
use std::fmt;
use std::str::FromStr;

use anyhow::{Result, bail, ensure};
use base::text::counted;
use globset::{GlobBuilder, GlobMatcher};
use serde::{Deserialize, Serialize};

use super::{Case, Kit, Suite};

/// A case is selected if it passes every kind of filter that is given, by any one value of it.
///
/// Run records hold it, so its members are part of their format.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Selection {
    /// A record lists the suites that were run in a member of its own.
    #[serde(skip)]
    pub suites: Vec<String>,
    pub cases: Vec<Pattern>,
    /// Cases that stay in the selection and are reported as untested.
    pub skips: Vec<Pattern>,
    pub tags: Vec<String>,
    /// Whether a case needs every one of the tags.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub all_tags: bool,
    /// If given, only the cases with these ids, such as those that an earlier run did not pass.
    #[serde(rename = "failedBefore", skip_serializing_if = "Option::is_none")]
    pub ids: Option<BTreeSet<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shard: Option<Shard>,
}

/// The selected cases of one suite, in order. Only a shard can leave it with none.
#[derive(Clone)]
pub struct Selected<'a> {
    pub suite: &'a Suite,
    pub cases: Vec<&'a Case>,
}

/// A glob over case ids, or over file names if it has no `/`.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Pattern {
    text: String,
    /// `None` if the text has no wildcard. Lists of known failures hold hundreds of those.
    glob: Option<GlobMatcher>,
}

/// Part `index` of `count`, from 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    pub index: usize,
    pub count: usize,
}

impl Selection {
    /// The selected cases. A filter that matches nothing is an error, since it is likely mistyped.
    pub fn apply<'a>(&self, kit: &'a Kit) -> Result<Vec<Selected<'a>>> {
        self.clone().exact_in(kit).select(kit)
    }

    /// The same selection, in which each pattern that is the id of a case matches only that.
    pub fn exact_in(mut self, kit: &Kit) -> Self {
        for patterns in [&mut self.cases, &mut self.skips] {
            let mut exact = Vec::new();
            for pattern in patterns.drain(..) {
                // An id that holds a line feed is printed with `\n`, and must be found by that too.
                let ids = kit.ids_shown_as(&pattern.text);
                if ids.is_empty() || kit.has_case(&pattern.text) {
                    exact.push(pattern.exact_in(kit));
                }
                for text in ids {
                    let pattern = Pattern { text, glob: None };
                    if !exact.contains(&pattern) {
                        exact.push(pattern);
                    }
                }
            }
            *patterns = exact;
        }
        self
    }

    fn select<'a>(&self, kit: &'a Kit) -> Result<Vec<Selected<'a>>> {
        let suites = kit.suites(&self.suites)?;
        let all = || suites.iter().flat_map(|suite| suite.cases.iter());
        let sizes = suites
            .iter()
            .map(|suite| format!("{} ({})", suite.id, suite.cases.len()));
        let sizes = sizes.collect::<Vec<_>>().join(", ");
        if !self.suites.is_empty()
            && let Some(why_empty) = suites.iter().find_map(|suite| suite.why_empty())
        {
            bail!("{why_empty}{}", kit.hints(&[]));
        }
        if let Some(pattern) = self
            .cases
            .iter()
            .find(|it| !all().any(|case| it.matches(&case.id)))
        {
            bail!(
                "no case matches `{pattern}` in the suites {sizes}{}; `cxtm list SUITE` lists them all",
                examples(&pattern.text, all())
            );
        }
        if let Some(tag) = self
            .tags
            .iter()
            .find(|tag| !all().any(|case| has_tag(case, tag)))
        {
            let tags: BTreeSet<_> = all()
                .flat_map(|case| &case.notes.tags)
                .map(String::as_str)
                .collect();
            ensure!(
                !tags.is_empty(),
                "no case has the tag `{tag}`: these suites have no tags"
            );
            bail!(
                "no case has the tag `{tag}`; the tags are {}",
                Vec::from_iter(tags).join(", ")
            );
        }

        let (selected, total) = self.pick(&suites);
        ensure!(
            total > 0,
            "no case is selected from the suites {sizes}{}",
            kit.hints(&suites)
        );
        if let Some(shard) = self.shard.filter(|shard| shard.index > total) {
            bail!(
                "shard {shard} is empty: the selection holds only {total} of the cases in {sizes}"
            );
        }
        Ok(selected)
    }

    /// The selected cases of `suites`, and how many there are in all shards together.
    pub fn pick<'a>(&self, suites: &[&'a Suite]) -> (Vec<Selected<'a>>, usize) {
        // Cases go to the shards in turn, so that every shard gets a part of every suite.
        let mut total = 0;
        let mut is_ours = |_: &&Case| {
            total += 1;
            self.shard
                .is_none_or(|shard| shard.exists() && (total - 1) % shard.count == shard.index - 1)
        };
        let mut selected = Vec::new();
        for &suite in suites {
            let mut cases: Vec<_> = suite.cases.iter().filter(|case| self.wants(case)).collect();
            if !cases.is_empty() {
                cases.retain(&mut is_ours);
                selected.push(Selected { suite, cases });
            }
        }
        (selected, total)
    }

    /// The pattern by which a case is skipped, if it is.
    pub fn skip(&self, case: &Case) -> Option<&Pattern> {
        self.skips.iter().find(|pattern| pattern.matches(&case.id))
    }

    fn wants(&self, case: &Case) -> bool {
        let tags = self.tags.iter().filter(|tag| has_tag(case, tag)).count();
        (self.cases.is_empty() || self.cases.iter().any(|pattern| pattern.matches(&case.id)))
            && (tags == self.tags.len() || tags > 0 && !self.all_tags)
            && self.ids.as_ref().is_none_or(|ids| ids.contains(&case.id))
    }
}

impl Pattern {
    pub fn matches(&self, id: &str) -> bool {
        self.names(id)
            || self.glob.as_ref().is_some_and(|glob| {
                glob.is_match(id) || !self.text.contains('/') && glob.is_match(file_name(id))
            })
    }

    /// Whether this is the id or file name of the case, letter for letter.
    pub fn names(&self, id: &str) -> bool {
        self.text == id || self.text == file_name(id)
    }

    pub fn has_wildcard(&self) -> bool {
        self.glob.is_some()
    }

    /// An id may hold `*` or `[`, and then stands for its case alone.
    pub fn exact_in(mut self, kit: &Kit) -> Self {
        self.glob.take_if(|_| kit.has_case(&self.text));
        self
    }
}

impl FromStr for Pattern {
    type Err = globset::Error;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let glob = text.contains(['*', '?', '[', '{']).then(|| {
            let glob = GlobBuilder::new(text).backslash_escape(false).build();
            glob.map(|glob| glob.compile_matcher())
        });
        Ok(Self {
            text: text.to_owned(),
            glob: match glob.transpose() {
                // It may be an id.
                Err(_) if matches!(text.split('/').nth(1), Some("in" | "invalid")) => None,
                glob => glob?,
            },
        })
    }
}

impl fmt::Display for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

impl PartialEq for Pattern {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

impl TryFrom<String> for Pattern {
    type Error = globset::Error;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse()
    }
}

impl From<Pattern> for String {
    fn from(pattern: Pattern) -> Self {
        pattern.text
    }
}

/// The options that ask for these filters.
impl fmt::Display for Selection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut options = Vec::new();
        options.extend(self.cases.iter().map(|case| format!("--case {case}")));
        options.extend(self.skips.iter().map(|skip| format!("--skip {skip}")));
        options.extend(self.tags.iter().map(|tag| format!("--tag {tag}")));
        if self.all_tags {
            options.push("--all-tags".to_owned());
        }
        if let Some(ids) = &self.ids {
            options.push(format!("a list of {}", counted(ids.len(), "case")));
        }
        options.extend(self.shard.map(|shard| format!("--shard {shard}")));
        f.write_str(&options.join(" "))
    }
}

impl Shard {
    pub fn exists(self) -> bool {
        (1..=self.count).contains(&self.index)
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parts = text.split_once('/');
        parts
            .and_then(|(index, count)| {
                Some(Self {
                    index: index.parse().ok()?,
                    count: count.parse().ok()?,
                })
            })
            .filter(|shard| shard.exists())
            .ok_or("expected I/N with I from 1 to N, such as 2/4")
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

/// The last part of a case's id.
pub fn file_name(id: &str) -> &str {
    id.rsplit('/').next().unwrap_or(id)
}

fn has_tag(case: &Case, tag: &str) -> bool {
    case.notes.tags.contains(&tag.to_lowercase())
}

/// The cases most like `text`, or else the first few, as a clause of a message.
fn examples<'a>(text: &str, cases: impl Iterator<Item = &'a Case>) -> String {
    let stem = file_name(text).replace('*', "");
    let mut cases: Vec<_> = cases.collect();
    cases.sort_by_cached_key(|case| {
        let likeness = similar::TextDiff::from_chars(stem.as_str(), case.name()).ratio();
        (
            !case.name().contains(&stem),
            std::cmp::Reverse((likeness * 100.0) as u8),
        )
    });
    let ids: Vec<_> = cases.iter().take(3).map(|case| case.id.as_str()).collect();
    match ids[..] {
        [] => String::new(),
        _ => format!("; the nearest are {}", ids.join(", ")),
    }
}
