//! New ids, for topics that have none which the syntax allows.

use std::cell::OnceCell;

use canon::{Topic, TopicMap};
use foldhash::HashSet;

use super::loss::Loss;
use super::ltm::REIFIED;
use super::outline::{IDENTITIES, item_identifiers, items};
use super::output::Output;
use super::references::References;

/// Makes ids that no locator of the map uses, since one that did would merge two items.
pub(super) struct NewIds<'m> {
    map: &'m TopicMap,
    taken: OnceCell<HashSet<&'m str>>,
}

impl<'m> NewIds<'m> {
    pub(super) fn new(map: &'m TopicMap) -> Self {
        Self {
            map,
            taken: OnceCell::new(),
        }
    }

    /// An id that adds an item identifier to `topic`, which is a loss.
    pub(super) fn invent(&self, topic: Topic<'_>, out: &mut Output<'_>) -> String {
        let id = self.unused("id", topic, out.references);
        out.lose(Loss::InventedId, format_args!("`{id}` for {topic}"));
        id
    }

    /// An id that the map does not use. It is always the same for one `stem` and `topic`, and
    /// differs for any others.
    pub(super) fn unused(
        &self,
        stem: &str,
        topic: Topic<'_>,
        references: References<'_>,
    ) -> String {
        let taken = self.taken.get_or_init(|| {
            let of_topic = |topic: Topic<'m>| IDENTITIES.map(|kind| topic.identifiers(kind));
            let of_topics = self.map.topics().flat_map(of_topic).flatten();
            let of_items = items(self.map).flat_map(|item| item_identifiers(self.map, item));
            (of_topics.chain(of_items))
                .filter_map(|locator| {
                    let reifier = locator.split_once(REIFIED).map(|(_, id)| id);
                    reifier.or_else(|| references.fragment(locator))
                })
                .collect()
        });
        let mut id = format!("{stem}{}", topic.index() + 1);
        while taken.contains(id.as_str()) {
            id.push('_');
        }
        id
    }
}
