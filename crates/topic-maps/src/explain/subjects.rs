//! Which topics of two documents stand for the same subject.

use std::hash::{BuildHasher, Hash};

use foldhash::HashMap;

use super::side::{Hashed, Side};
use crate::syntax::cxtm::document::{Document, Identity, Item, ItemKind, Topic, TopicId};

/// Topics that share an identifier, across the documents or within one, have one subject. So do a
/// missing and an extra topic that look alike: a wrong identifier is one mistake, not one for
/// every statement that uses the topic.
pub(super) struct Subjects {
    /// For each document, the subject of each topic. Subjects are numbered in order of appearance.
    pub of_topic: [Vec<u32>; 2],
    pub count: usize,
    /// For each document, its topics sorted by subject, and where each subject's topics start.
    members: [(Vec<TopicId>, Vec<u32>); 2],
}

impl Subjects {
    pub(super) fn of(hashed: [&Hashed<'_>; 2]) -> Self {
        let documents = hashed.map(|hashed| hashed.document);
        let mut sets = Sets::new(documents);
        sets.join_by_identity(hashed);
        // Pair topics by fragment, which stays the same if an engine cut too much or too little of
        // the base off a locator.
        let unpaired = sets.unpaired();
        sets.pair(&unpaired, |side, topic| fragment(documents[side], topic));

        let unpaired = sets.unpaired();
        if unpaired.iter().all(|unpaired| !unpaired.is_empty()) {
            let subjects = sets.subjects();
            let usage_hash =
                |side: usize| usage_hashes(hashed[side], &subjects.of_topic[side], &unpaired[side]);
            let usage_hashes: [_; 2] = rayon::join(|| usage_hash(0), || usage_hash(1)).into();
            sets.pair(&unpaired, |side, topic| {
                Some(usage_hashes[side][topic as usize])
            });
        }
        sets.subjects()
    }

    /// The topics that each document has for a subject.
    pub(super) fn topics(&self, subject: usize) -> [&[TopicId]; 2] {
        self.members
            .each_ref()
            .map(|(topics, starts)| &topics[starts[subject] as usize..starts[subject + 1] as usize])
    }
}

/// Union-find over the first document's topics and then the second's.
struct Sets {
    parents: Vec<u32>,
    second: u32,
}

impl Sets {
    fn new(documents: [&Document<'_>; 2]) -> Self {
        let [first, second] = documents.map(|document| document.topics.len() as u32);
        Self {
            parents: (0..first + second).collect(),
            second: first,
        }
    }

    fn join_by_identity(&mut self, hashed: [&Hashed<'_>; 2]) {
        // Canonical locators are shortened, so distinct topics can look the same. Topics whose
        // identifiers are all equal are therefore paired first, in order.
        let whole = |side: usize| -> Vec<u64> {
            let Hashed {
                document, hasher, ..
            } = hashed[side];
            let hash = |topic: &Topic| {
                hasher.hash_one(topic.identities.map(|span| hashed[side].texts(span)))
            };
            document.topics.iter().map(hash).collect()
        };
        let wholes: [_; 2] = rayon::join(|| whole(0), || whole(1)).into();
        let all = self.unpaired();
        self.pair(&all, |side, topic| Some(wholes[side][topic as usize]));
        let unpaired = self.unpaired();

        let mut owners = HashMap::default();
        let paired = all[0]
            .iter()
            .filter(|topic| unpaired[0].binary_search(topic).is_err());
        let paired = paired.map(|&topic| (0, topic, false));
        let rest =
            (0..2).flat_map(|side| unpaired[side].iter().map(move |&topic| (side, topic, true)));
        for (side, topic, is_unpaired) in rest.chain(paired) {
            let node = self.node(side, topic);
            let identities = hashed[side].document.topics[topic as usize].identities;
            for identity in Identity::ALL {
                for &locator in hashed[side].texts(identities[identity as usize]) {
                    // A subject identifier and an item identifier that are equal merge topics too.
                    let key = (identity == Identity::SubjectLocator, locator);
                    let owner = match is_unpaired {
                        true => Some(*owners.entry(key).or_insert(node)),
                        false => owners.get(&key).copied(),
                    };
                    if let Some(owner) = owner {
                        self.join(owner, node);
                    }
                }
            }
        }
    }

    /// Joins, in order, the candidates with equal keys, if both documents have as many of them.
    fn pair<K: Hash + Eq>(
        &mut self,
        candidates: &[Vec<TopicId>; 2],
        key: impl Fn(usize, TopicId) -> Option<K>,
    ) {
        let mut groups = HashMap::default();
        let [mut first, mut second] = [0, 1].map(|side| {
            let group = |&topic: &TopicId| {
                let next = groups.len() as u32;
                Some((*groups.entry(key(side, topic)?).or_insert(next), topic))
            };
            candidates[side]
                .iter()
                .filter_map(group)
                .collect::<Vec<_>>()
        });
        first.sort_unstable();
        second.sort_unstable();
        let mut others = second.chunk_by(|a, b| a.0 == b.0).peekable();
        for group in first.chunk_by(|a, b| a.0 == b.0) {
            if let Some(others) = others.next_if(|others| others[0].0 == group[0].0)
                && others.len() == group.len()
            {
                for (one, other) in group.iter().zip(others) {
                    self.join(one.1, self.node(1, other.1));
                }
            }
        }
    }

    /// For each document, the topics whose subject the other has no topic for, in order.
    fn unpaired(&mut self) -> [Vec<TopicId>; 2] {
        let roots: Vec<_> = (0..self.parents.len() as u32)
            .map(|node| self.root(node) as usize)
            .collect();
        let roots: [_; 2] = roots.split_at(self.second as usize).into();
        [0, 1].map(|side| {
            let mut is_shared = vec![false; self.parents.len()];
            for &root in roots[1 - side] {
                is_shared[root] = true;
            }
            let topics = roots[side].iter().zip(0..);
            topics
                .filter(|&(&root, _)| !is_shared[root])
                .map(|(_, topic)| topic)
                .collect()
        })
    }

    fn subjects(&mut self) -> Subjects {
        let mut subjects = Vec::with_capacity(self.parents.len());
        let mut count = 0;
        for node in 0..self.parents.len() as u32 {
            // A root comes first in its set, so its subject has a number by the time that any other
            // member is reached.
            let known = subjects.get(self.root(node) as usize).copied();
            subjects.push(known.unwrap_or(count));
            count += u32::from(known.is_none());
        }
        let second = subjects.split_off(self.second as usize);
        let of_topic = [subjects, second];
        let members = of_topic.each_ref().map(|subjects| {
            let mut topics: Vec<_> = (0..subjects.len() as u32).collect();
            topics.sort_by_key(|&topic| subjects[topic as usize]);
            let mut starts = vec![0; count as usize + 1];
            for &subject in subjects {
                starts[subject as usize + 1] += 1;
            }
            for subject in 0..count as usize {
                starts[subject + 1] += starts[subject];
            }
            (topics, starts)
        });
        Subjects {
            of_topic,
            count: count as usize,
            members,
        }
    }

    fn node(&self, side: usize, topic: TopicId) -> u32 {
        topic + side as u32 * self.second
    }

    fn root(&mut self, mut node: u32) -> u32 {
        while self.parents[node as usize] != node {
            let parent = self.parents[node as usize];
            self.parents[node as usize] = self.parents[parent as usize];
            node = parent;
        }
        node
    }

    fn join(&mut self, one: u32, other: u32) {
        let (one, other) = (self.root(one), self.root(other));
        self.parents[one.max(other) as usize] = one.min(other);
    }
}

fn fragment<'d>(document: &'d Document<'_>, topic: TopicId) -> Option<&'d str> {
    let identities = document.topics[topic as usize].identities;
    let mut locators = identities
        .into_iter()
        .rev()
        .flat_map(|span| document.texts(span));
    locators.find_map(|locator| Some(locator.split_once('#')?.1))
}

/// For each topic, a hash of the statements that it has or is used in. All unpaired topics hash as
/// one subject, since their pairs are not known yet.
fn usage_hashes(hashed: &Hashed<'_>, subjects: &[u32], unpaired: &[TopicId]) -> Vec<u64> {
    let Hashed {
        document, hasher, ..
    } = hashed;
    let mut subjects = subjects.to_vec();
    for &topic in unpaired {
        subjects[topic as usize] = u32::MAX;
    }
    let side = Side::new(hashed, &subjects);
    let mut usage_hashes = vec![0_u64; subjects.len()];
    let mut note = |topic: TopicId, how: u8, statement: u64| {
        let usage_hash = &mut usage_hashes[topic as usize];
        *usage_hash = usage_hash.wrapping_add(hasher.hash_one((how, statement)));
    };
    for (topic, id) in document.topics.iter().zip(0..) {
        for (kind, span) in topic.statements() {
            span.range()
                .for_each(|index| note(id, 0, side.key(kind, index)));
        }
    }
    let mut note_uses = |item: &Item, statement: u64| {
        let themes = document.themes(item).iter().map(|&theme| (Some(theme), 4));
        for (topic, how) in [(item.r#type, 1), (item.player, 2), (item.reifier, 3)]
            .into_iter()
            .chain(themes)
        {
            topic
                .into_iter()
                .for_each(|topic| note(topic, how, statement));
        }
    };
    note_uses(&document.map, 0);
    for kind in [ItemKind::Name, ItemKind::Occurrence, ItemKind::Association] {
        for (index, item) in document.items(kind).iter().enumerate() {
            let statement = side.key(kind, index);
            note_uses(item, statement);
            for (kind, part) in kind
                .part()
                .into_iter()
                .flat_map(|kind| item.parts.range().map(move |part| (kind, part)))
            {
                note_uses(
                    &document.items(kind)[part],
                    statement ^ side.key(kind, part),
                );
            }
        }
    }
    usage_hashes
}
