//! What a syntax could not hold.

use std::collections::BTreeMap;
use std::fmt::{self, Display, Formatter};

use base::text;

/// The ways in which a written document differs from its map.
///
/// It is displayed as a paragraph for each kind of loss, in words that may change.
#[derive(Debug, Default)]
pub struct Losses {
    tallies: BTreeMap<Loss, Tally>,
    /// A locator that is kept, but whose canonical form depends on the name of the input.
    #[doc(hidden)]
    pub tied_locator: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Loss {
    NameType,
    Datatype,
    Character,
    Markup,
    RoleReifier,
    ClassInstance,
    Locator,
    TopicItemIdentifier,
    ItemIdentifier,
    InventedId,
    InventedReification,
}

#[derive(Debug, Default)]
struct Tally {
    count: usize,
    examples: Vec<String>,
}

const EXAMPLES: usize = 3;
/// Examples are cut to this many characters, since they may quote a value of any length.
const LONGEST_EXAMPLE: usize = 300;

impl Losses {
    /// Whether the document holds exactly the map.
    pub fn is_empty(&self) -> bool {
        self.tallies.is_empty()
    }

    /// A paragraph for each kind of loss: a count, what becomes of the items, and some of them.
    #[doc(hidden)]
    pub fn paragraphs(&self) -> impl Iterator<Item = impl Display> {
        self.tallies
            .iter()
            .map(|(loss, tally)| fmt::from_fn(move |f| tally.describe(*loss, f)))
    }

    /// The example is shown without the address of the `document`, which most locators start with.
    pub(super) fn add(&mut self, loss: Loss, example: impl Display, document: &str) {
        let tally = self.tallies.entry(loss).or_default();
        tally.count += 1;
        if tally.examples.len() < EXAMPLES {
            let mut example = example.to_string().replace(&format!("<{document}#"), "<#");
            if let Some((end, _)) = example.char_indices().nth(LONGEST_EXAMPLE) {
                example.replace_range(end.., "…");
            }
            tally.examples.push(example);
        }
    }
}

impl Display for Losses {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.paragraphs().try_for_each(|loss| writeln!(f, "{loss}"))
    }
}

impl Tally {
    fn describe(&self, loss: Loss, f: &mut Formatter<'_>) -> fmt::Result {
        let (noun, fate) = loss.words();
        write!(f, "{} {fate}:", text::counted(self.count, noun))?;
        for example in &self.examples {
            write!(f, "\n  {}", text::one_line(example))?;
        }
        match self.count - self.examples.len() {
            0 => Ok(()),
            more => write!(f, "\n  and {more} more"),
        }
    }
}

impl Loss {
    fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::NameType => ("name type", "replaced by the default one"),
            Self::Datatype => ("datatype", "replaced by xsd:string"),
            Self::Character => ("string", "with U+FFFD in place of what XML forbids"),
            Self::Markup => ("xsd:anyType value", "not in canonical XML, written as text"),
            Self::RoleReifier => ("role", "no longer reified"),
            Self::ClassInstance => ("class-instance association", "turned into type-instance"),
            Self::Locator => ("locator", "changed by the removal of `.` and `..` segments"),
            Self::TopicItemIdentifier => ("topic item identifier", "dropped"),
            Self::ItemIdentifier => ("item identifier", "of a statement, role or map dropped"),
            Self::InventedId => ("topic", "given an invented id"),
            Self::InventedReification => ("reified item", "given a `--reified--` identifier"),
        }
    }
}
