//! What is special about reading an engine's dump of its model.

use canon::{Identity, Locator, TopicId, TopicMap};
use foldhash::HashSet;

/// A dump that has been read.
pub(crate) struct Dump {
    pub(crate) map: TopicMap,
    /// Whether it held anything twice, which the map holds once.
    pub(crate) had_repeats: bool,
}

/// Finds the repeats that a builder drops without counting them.
#[derive(Default)]
pub(super) struct Repeats {
    identifiers: HashSet<(Identity, String)>,
    has_identifier_twice: bool,
    /// Two references may turn out to mean one topic, so these are looked at last.
    sets: Vec<Vec<TopicId>>,
}

impl Repeats {
    /// Notes an identifier that a topic or another item is given.
    pub(super) fn identifier(&mut self, identity: Identity, locator: &Locator<'_>) {
        self.has_identifier_twice |= !self.identifiers.insert((identity, locator.to_string()));
    }

    /// Notes topics that are listed together, such as the themes that one scope spells out.
    pub(super) fn set(&mut self, topics: &[TopicId]) {
        if topics.len() > 1 {
            self.sets.push(topics.to_vec());
        }
    }

    pub(super) fn are_in(&self, map: &TopicMap) -> bool {
        let has_topic_twice = |topics: &Vec<TopicId>| {
            let mut seen = HashSet::default();
            let mut topics = topics.iter().filter_map(|&id| map.topic(id));
            topics.any(|topic| !seen.insert(topic.index()))
        };
        map.duplicates_removed() > 0
            || self.has_identifier_twice
            || self.sets.iter().any(has_topic_twice)
    }
}

/// Spells a local file's locator as `base` does, if it was made from that base. Java writes
/// `file:/a/x` for `file:///a/x`, and others `file://localhost/a/x`.
///
/// A locator counts as made from the base if it shares the base's first two folders. No case knows
/// those, so what a case spells out stays as it is.
pub(super) fn spell_as_base<'r>(locator: Locator<'r>, base: &Locator<'_>) -> Locator<'r> {
    let respelled = || {
        let ((start, path), (base_start, base_path)) = (split(&locator)?, split(base)?);
        let (last_slash, _) = base_path.match_indices('/').take(3).last()?;
        let shared = match last_slash {
            0 => base_path,
            _ => &base_path[..=last_slash],
        };
        (start != base_start && path.starts_with(shared))
            .then(|| Locator::new([base_start, path].concat()).ok())?
    };
    respelled().unwrap_or(locator)
}

/// A local file's locator, split before its path.
fn split<'l>(locator: &'l Locator<'_>) -> Option<(&'l str, &'l str)> {
    let starts = ["file://localhost/", "file:///", "file:/"];
    let text = locator.as_str();
    let start = starts.iter().find(|start| text.starts_with(**start))?;
    Some(text.split_at(start.len() - 1)).filter(|(_, path)| !path.starts_with("//"))
}

#[cfg(test)]
mod tests {
    use crate::syntax::{Reader, Syntax};

    use super::*;

    const BASE: &str = "file:///tmp/run/stage/case";

    fn jtm(members: &str, base: &str) -> Dump {
        let text = format!(r#"{{"version": "1.1", "item_type": "topicmap", {members}}}"#);
        let base = Locator::new(base).unwrap();
        let dump = Reader::new().read_dump(text.replace('\'', "\""), &base, Syntax::Jtm);
        dump.unwrap()
    }

    fn xtm(content: &str) -> Dump {
        let text = format!(
            "<topicMap xmlns='http://www.topicmaps.org/xtm/' version='2.1'>{content}</topicMap>"
        );
        let base = Locator::new(BASE).unwrap();
        Reader::new().read_dump(text, &base, Syntax::Xtm21).unwrap()
    }

    /// `text` with and without the part between `«` and `»`.
    fn with_and_without(text: &str) -> [(String, bool); 2] {
        let (before, rest) = text.split_once('«').unwrap();
        let (repeat, after) = rest.split_once('»').unwrap();
        [
            ([before, repeat, after].concat(), true),
            ([before, after].concat(), false),
        ]
    }

    #[test]
    fn every_repeat_in_jtm_is_noticed() {
        let in_topic = [
            "'subject_locators': ['x:l'«, 'x:l'»]",
            "'instance_of': ['si:x:t'«, 'si:x:t'»]",
            "'names': [{'value': 'n'}«, {'value': 'n'}»]",
            "'names': [{'value': 'n', 'scope': ['si:x:t'«, 'si:x:t'»]}]",
            "'names': [{'value': 'n', 'scope': ['si:x:a'«, 'ii:#a'»]}]",
            "'names': [{'value': 'n', 'item_identifiers': ['#n'«, '#n'»]}]",
            "'names': [{'value': 'n', 'scope': ['si:x:a'],
                'variants': [{'value': 'v', 'scope': ['ii:#a', 'si:x:t'«, 'si:x:t'»]}]}]",
            "'occurrences': [{'value': 'o', 'type': 'ii:#a', 'scope': ['ii:#a'«, 'ii:#a'»]}]",
        ]
        .map(|it| {
            format!(
                "'topics': [{{'item_identifiers': ['#a'], 'subject_identifiers': ['x:a'], {it}}}]"
            )
        });
        let in_map = [
            "'item_identifiers': ['#m'«, '#m'»]",
            "'topics': [{'item_identifiers': ['#a'«, 'file:/tmp/run/stage/case#a'»]}]",
            "'reifier': 'si:x:a', 'topics': [{'subject_identifiers': ['x:a'«, 'x:a'»]}]",
            "'topics': [{'item_identifiers': ['x:a'], 'subject_identifiers': ['x:a'«, 'x:a'»]}]",
            "'associations': [{'type': 'ii:#t', 'roles':
                [{'type': 'ii:#r', 'player': 'ii:#p'}«, {'type': 'ii:#r', 'player': 'ii:#p'}»]}]",
            "'prefixes': {'m': 'http://psi.topicmaps.org/iso13250/model/'},
             'topics': [{'item_identifiers': ['#a']«, 'instance_of': ['ii:#t']»}],
             'associations': [{'type': 'si:[m:type-instance]', 'roles': [
                {'type': 'si:[m:type]', 'player': 'ii:#t'},
                {'type': 'si:[m:instance]', 'player': 'ii:#a'}]}]",
        ];
        let all = in_topic.iter().map(String::as_str).chain(in_map);
        for (members, has_repeat) in all.flat_map(with_and_without) {
            assert_eq!(jtm(&members, BASE).had_repeats, has_repeat, "{members}");
        }
    }

    #[test]
    fn every_repeat_in_xtm_is_noticed() {
        let all = [
            "<itemIdentity href='#m'/>«<itemIdentity href='#m'/>»",
            "<topic id='a'><itemIdentity href='#a'/>«<itemIdentity href='#a'/>»</topic>",
            "<topic><subjectLocator href='x:l'/>«<subjectLocator href='x:l'/>»</topic>",
            "<topic id='a'><instanceOf><topicRef href='#t'/>«<topicRef href='#t'/>»</instanceOf></topic>",
            "<topic id='a'><subjectIdentifier href='x:a'/><name>
                <scope><topicRef href='#a'/>«<subjectIdentifierRef href='x:a'/>»</scope>
                <value>n</value></name></topic>",
        ];
        for (content, has_repeat) in all.into_iter().flat_map(with_and_without) {
            assert_eq!(xtm(&content).had_repeats, has_repeat, "{content}");
        }
    }

    #[test]
    fn a_topic_declared_twice_and_xtm_1_are_refused() {
        let base = Locator::new(BASE).unwrap();
        for (text, why) in [
            (
                "<topicMap xmlns='http://www.topicmaps.org/xtm/' version='2.0'
                   reifier='#a'><topic id='a'/><topic id='a'/></topicMap>",
                "still need merging",
            ),
            (
                "<topicMap xmlns='http://www.topicmaps.org/xtm/1.0/'/>",
                "cannot be XTM 1.0",
            ),
        ] {
            let error = Reader::new().read_dump(text, &base, Syntax::Xtm21).err();
            assert!(error.unwrap().to_string().contains(why), "{text}");
        }
    }

    #[test]
    fn a_faulty_dump_is_not_told_of_a_flag_that_would_not_help() {
        let text = "<topicMap xmlns='http://www.topicmaps.org/xtm/' version='2.0'><topic id='1'/></topicMap>";
        let base = Locator::new(BASE).unwrap();
        let error = Reader::new().read_dump(text, &base, Syntax::Xtm21).err();
        assert!(!error.unwrap().to_string().contains("--lenient"));
    }

    #[test]
    fn the_spellings_of_a_local_base_are_one_and_other_locators_stay_apart() {
        let starts = ["file:", "file://", "file://localhost"];
        for (ours, theirs) in starts.iter().flat_map(|a| starts.map(|b| (a, b))) {
            let members = format!(
                "'topics': [{{'subject_identifiers': ['{theirs}/tmp/run/stage/case#a',
                  '{theirs}/tmp/run/up', 'file:/tmp/x', 'file:///tmp/x', 'file://host/tmp/run/up']}}]"
            );
            let dump = jtm(&members, &format!("{ours}/tmp/run/stage/case"));
            assert!(!dump.had_repeats);
            for locator in [
                &format!("{ours}/tmp/run/stage/case#a"),
                &format!("{ours}/tmp/run/up"),
                "file:/tmp/x",
                "file:///tmp/x",
                "file://host/tmp/run/up",
            ] {
                let topic = dump.map.find(Identity::SubjectIdentifier, locator);
                assert!(topic.is_some(), "{locator} in {members}");
            }
        }
    }
}
