//! A map's topics and statements, found by type with subtyping.

use std::ops::Range;

use canon::{Association, Item, Name, Occurrence, Role, Topic, TopicMap};

use super::hierarchy::Hierarchy;
use super::vocabulary::{self, TMCL, TMDM};
use super::{Error, Rule};

pub(super) struct Index<'m> {
    pub map: &'m TopicMap,
    hierarchy: Hierarchy,
    /// `tm:subject`, of which every topic is an instance.
    subject: Option<Topic<'m>>,
    /// The direct types of each topic, by its number.
    types: Groups<Topic<'m>>,
    /// By the rank of their direct type; a last group holds every topic.
    instances: Groups<Topic<'m>>,
    /// Where each topic stands in `instances`, by its number.
    places: Groups<usize>,
    /// These are grouped by the rank of their direct type.
    names: Groups<Name<'m>>,
    occurrences: Groups<Occurrence<'m>>,
    associations: Groups<Association<'m>>,
    /// Whether each topic is an occurrence or association type of the vocabulary.
    exempt: Vec<bool>,
}

impl<'m> Index<'m> {
    pub(super) fn new(map: &'m TopicMap) -> Result<Self, Error> {
        let count = map.topics().len();
        let subtyping = core_pairs(map, ["supertype-subtype", "supertype", "subtype"]);
        let edges = subtyping
            .iter()
            .map(|(supertype, subtype)| (supertype.index() as u32, subtype.index() as u32));
        let hierarchy = Hierarchy::new(count, edges.collect())?;
        let rank = |topic: Topic<'_>| hierarchy.rank(topic.index()) as usize;

        let mut typing = core_pairs(map, ["type-instance", "instance", "type"]);
        // One pair may be stated in several scopes.
        typing.sort_unstable_by_key(|(instance, r#type)| (instance.index(), r#type.index()));
        typing.dedup();

        let mut exempt = vec![false; count];
        for declaration in [Rule::OccurrenceType, Rule::AssociationType] {
            for topic in vocabulary::predeclared(map, declaration) {
                exempt[topic.index()] = true;
            }
        }
        let typed = typing
            .iter()
            .map(|&(instance, r#type)| (rank(r#type), instance));
        let instances = Groups::new(
            count + 1,
            typed.chain(map.topics().map(|topic| (count, topic))),
        );
        let placed = instances.members.iter().enumerate();
        let places = Groups::new(count, placed.map(|(place, topic)| (topic.index(), place)));
        Ok(Self {
            map,
            subject: vocabulary::find(map, TMDM, "subject"),
            types: Groups::new(
                count,
                typing
                    .iter()
                    .map(|&(instance, r#type)| (instance.index(), r#type)),
            ),
            instances,
            places,
            names: Groups::new(
                count,
                map.topics()
                    .flat_map(Topic::names)
                    .map(|name| (rank(name.r#type()), name)),
            ),
            occurrences: Groups::new(
                count,
                map.topics()
                    .flat_map(Topic::occurrences)
                    .map(|it| (rank(it.r#type()), it)),
            ),
            associations: Groups::new(count, map.associations().map(|it| (rank(it.r#type()), it))),
            exempt,
            hierarchy,
        })
    }

    /// The topic of the TMCL vocabulary with this name, if the map has it.
    pub(super) fn tmcl(&self, name: &str) -> Option<Topic<'m>> {
        vocabulary::find(self.map, TMCL, name)
    }

    /// Whether statements of this type need no constraint to allow them.
    pub(super) fn is_exempt(&self, r#type: Topic<'m>) -> bool {
        self.exempt[r#type.index()]
    }

    pub(super) fn is_subtype(&self, subtype: Topic<'m>, supertype: Topic<'m>) -> bool {
        self.hierarchy
            .is_subtype(subtype.index(), supertype.index())
    }

    /// A number that is lower for a subtype than for its supertypes, cycles aside.
    pub(super) fn rank(&self, r#type: Topic<'m>) -> u32 {
        self.hierarchy.rank(r#type.index())
    }

    /// Whether every topic is an instance of `type`.
    pub(super) fn is_universal(&self, r#type: Topic<'m>) -> bool {
        self.subject
            .is_some_and(|subject| self.is_subtype(subject, r#type))
    }

    /// The direct types of `topic`, by [`Topic::index`].
    pub(super) fn types(&self, topic: Topic<'m>) -> &[Topic<'m>] {
        self.types.get(topic.index()..topic.index() + 1)
    }

    /// A direct type of `topic` that is no supertype of another, for a constraint to name.
    pub(super) fn narrowest_type(&self, topic: Topic<'m>) -> Option<Topic<'m>> {
        // A topic may have very many types, and very many findings.
        self.types(topic)
            .iter()
            .copied()
            .take(8)
            .min_by_key(|&r#type| self.rank(r#type))
    }

    pub(super) fn is_instance(&self, topic: Topic<'m>, r#type: Topic<'m>) -> bool {
        self.types(topic)
            .iter()
            .any(|&direct| self.is_subtype(direct, r#type))
            || self.is_universal(r#type)
    }

    /// The instances of `type` and of its subtypes, each once.
    pub(super) fn instances(&self, r#type: Topic<'m>) -> Vec<Topic<'m>> {
        if self.is_universal(r#type) {
            return self.map.topics().collect();
        }
        let mut instances: Vec<_> = self.below(&self.instances, r#type).collect();
        instances.sort_by_key(|topic| topic.index());
        instances.dedup();
        instances
    }

    /// The places of `topic` in a list of topics by type: one for each direct type, and one more.
    pub(super) fn places(&self, topic: Topic<'m>) -> &[usize] {
        self.places.get(topic.index()..topic.index() + 1)
    }

    /// The spans of that list which hold the instances of `type` and of its subtypes.
    pub(super) fn spans(&self, r#type: Topic<'m>) -> impl Iterator<Item = Range<usize>> {
        let Groups { starts, members } = &self.instances;
        let (runs, all) = if self.is_universal(r#type) {
            (
                &[][..],
                Some(starts[self.map.topics().len()]..members.len()),
            )
        } else {
            (self.hierarchy.below(r#type.index()), None)
        };
        runs.iter()
            .map(|run| starts[run.start as usize]..starts[run.end as usize])
            .chain(all)
    }

    /// The topics in a span of that list.
    pub(super) fn placed(&self, span: Range<usize>) -> &[Topic<'m>] {
        &self.instances.members[span]
    }

    /// The topics that are typed as `type` itself.
    pub(super) fn direct_instances(&self, r#type: Topic<'m>) -> Vec<Topic<'m>> {
        let rank = self.rank(r#type) as usize;
        let mut instances = self.instances.get(rank..rank + 1).to_vec();
        // The other types on a cycle share the rank.
        instances.dedup();
        instances.retain(|&topic| self.types(topic).contains(&r#type));
        instances
    }

    pub(super) fn names(&self, r#type: Topic<'m>) -> impl Iterator<Item = Name<'m>> {
        self.below(&self.names, r#type)
    }

    pub(super) fn occurrences(&self, r#type: Topic<'m>) -> impl Iterator<Item = Occurrence<'m>> {
        self.below(&self.occurrences, r#type)
    }

    pub(super) fn associations(&self, r#type: Topic<'m>) -> impl Iterator<Item = Association<'m>> {
        self.below(&self.associations, r#type)
    }

    /// The names, occurrences and associations of `type` and of its subtypes.
    pub(super) fn statements(&self, r#type: Topic<'m>) -> impl Iterator<Item = Item<'m>> {
        self.names(r#type)
            .map(Item::Name)
            .chain(self.occurrences(r#type).map(Item::Occurrence))
            .chain(self.associations(r#type).map(Item::Association))
    }

    /// Every role, grouped on request since few schemas constrain a role by its type alone.
    pub(super) fn roles_by_type(&self) -> Groups<Role<'m>> {
        let roles = self.map.associations().flat_map(Association::roles);
        Groups::new(
            self.map.topics().len(),
            roles.map(|role| (self.rank(role.r#type()) as usize, role)),
        )
    }

    /// The members of `groups`, which are by rank, under `type` and its subtypes.
    pub(super) fn below<T: Copy>(
        &self,
        groups: &Groups<T>,
        r#type: Topic<'m>,
    ) -> impl Iterator<Item = T> {
        let runs = self.hierarchy.below(r#type.index()).iter();
        runs.flat_map(|run| groups.get(run.start as usize..run.end as usize))
            .copied()
    }
}

pub(super) fn type_of(item: Item<'_>) -> Option<Topic<'_>> {
    match item {
        Item::Name(it) => Some(it.r#type()),
        Item::Occurrence(it) => Some(it.r#type()),
        Item::Association(it) => Some(it.r#type()),
        Item::Role(it) => Some(it.r#type()),
        Item::Map | Item::Variant(_) => None,
    }
}

/// The players of the two roles, if the association has just those.
pub(super) fn players<'m>(
    association: Association<'m>,
    first: &[Topic<'m>],
    second: &[Topic<'m>],
) -> Option<(Topic<'m>, Topic<'m>)> {
    if association.roles().len() != 2 {
        return None;
    }
    let player = |types: &[Topic<'m>]| {
        association
            .roles()
            .find(|role| types.contains(&role.r#type()))
            .map(Role::player)
    };
    player(first).zip(player(second))
}

/// The pairs that a core association type relates, in any scope.
fn core_pairs<'m>(map: &'m TopicMap, names: [&str; 3]) -> Vec<(Topic<'m>, Topic<'m>)> {
    let [Some(r#type), Some(first), Some(second)] =
        names.map(|name| vocabulary::find(map, TMDM, name))
    else {
        return Vec::new();
    };
    map.associations()
        .filter(|association| association.r#type() == r#type)
        .filter_map(|association| players(association, &[first], &[second]))
        .collect()
}

/// Values in numbered groups, laid end to end so that a run of groups is one slice.
pub(super) struct Groups<T> {
    starts: Vec<usize>,
    members: Vec<T>,
}

impl<T: Copy> Groups<T> {
    pub(super) fn new(count: usize, entries: impl Iterator<Item = (usize, T)> + Clone) -> Self {
        let mut starts = vec![0; count + 1];
        entries
            .clone()
            .for_each(|(group, _)| starts[group + 1] += 1);
        for group in 0..count {
            starts[group + 1] += starts[group];
        }
        let mut members = entries
            .clone()
            .next()
            .map_or_else(Vec::new, |(_, any)| vec![any; starts[count]]);
        let mut next = starts.clone();
        entries.for_each(|(group, member)| {
            members[next[group]] = member;
            next[group] += 1;
        });
        Self { starts, members }
    }

    pub(super) fn get(&self, groups: Range<usize>) -> &[T] {
        &self.members[self.starts[groups.start]..self.starts[groups.end]]
    }
}
