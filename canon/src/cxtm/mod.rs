//! The canonical form of a topic map, ISO/IEC 13250-4.

pub mod dates;
mod normalize;
pub mod numbers;
mod order;
mod render;

use std::io::{self, Write};
use std::ops::Range;

use self::normalize::Normalizer;
use self::order::Order;
use self::render::Renderer;
use crate::{Identity, Locator, Topic, TopicMap, parallel, psi};

/// A map in canonical order, from [`TopicMap::canonicalize`].
///
/// The bytes depend on the map and the base alone: not on the order in which the map was built,
/// nor on the number of threads. Large maps use rayon's current thread pool.
#[derive(Debug)]
pub struct Canonical<'m> {
    map: &'m TopicMap,
    normalizer: Normalizer,
    order: Order<'m>,
}

impl<'m> Canonical<'m> {
    pub(crate) fn new(map: &'m TopicMap, base: &Locator<'_>) -> Self {
        let normalizer = Normalizer::new(map, base);
        let order = Order::of(map, &normalizer);
        Self {
            map,
            normalizer,
            order,
        }
    }

    /// Writes `xsd:date` and `xsd:dateTime` values in XML Schema's canonical form, as the standard
    /// is said to ask. By default they are left as they are, as in the public suite's baselines.
    pub fn with_canonical_dates(mut self) -> Self {
        self.normalizer.canonical_dates = true;
        self
    }

    /// Streams the canonical form to `out`, which needs no buffer of its own.
    ///
    /// # Errors
    ///
    /// Those of `out`.
    pub fn write_to(&self, mut out: impl Write) -> io::Result<()> {
        let render = |parts, buffer| self.render(parts, buffer);
        parallel::write(self.part_count(), render, &mut out)?;
        out.flush()
    }

    /// The canonical form in memory.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        self.write_to(&mut bytes)
            .expect("writing to memory cannot fail");
        bytes
    }

    /// The topics in canonical order: the first is number 1.
    pub fn topics(&self) -> impl ExactSizeIterator<Item = Topic<'m>> + Clone {
        self.order.topics.iter().map(|&id| self.map.topic_at(id))
    }

    /// The ways in which this map is on ground that the standards leave unclear, so that another
    /// correct canonicalizer might give another result.
    pub fn warnings(&self) -> Vec<String> {
        let mut warnings = Vec::new();
        if let Some((a, b)) = self.order.first_tie() {
            let (a, b) = (self.map.topic_at(a), self.map.topic_at(b));
            warnings.push(format!("the topics {a} and {b} have the same identifiers once normalised; they are ordered by the unnormalised ones"));
        }
        let core =
            psi::ALL.map(|subject| self.map.find(Identity::SubjectIdentifier, subject.as_str()));
        for (at, topic) in core.iter().enumerate().filter(|(_, topic)| topic.is_some()) {
            if let Some(earlier) = core[..at].iter().position(|other| other == topic) {
                warnings.push(format!(
                    "the core subjects <{}> and <{}> have become one topic",
                    psi::ALL[earlier],
                    psi::ALL[at]
                ));
            }
        }
        warnings
    }

    /// The document is a start tag, the topics, the associations and an end tag.
    fn part_count(&self) -> usize {
        self.order.topics.len() + self.order.associations.len() + 2
    }

    fn render(&self, parts: Range<usize>, mut buffer: Vec<u8>) -> Vec<u8> {
        buffer.clear();
        let mut renderer = Renderer::new(self, buffer);
        let topics = self.order.topics.len();
        for part in parts {
            match part {
                0 => renderer.start_map(),
                _ if part <= topics => renderer.topic(part as u32),
                _ if part + 1 < self.part_count() => renderer.association((part - topics) as u32),
                _ => renderer.end_map(),
            }
        }
        renderer.finish()
    }
}
