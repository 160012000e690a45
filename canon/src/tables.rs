//! Flat storage, addressed by 32-bit numbers: a map of any size is a few dozen allocations.

use std::hash::BuildHasher;
use std::ops::Range;

use foldhash::fast::RandomState;
use hashbrown::HashTable;

use crate::parallel;

/// No row has this number.
pub(crate) const NONE: u32 = u32::MAX;

/// Strings laid end to end.
#[derive(Clone, Debug)]
pub(crate) struct Strings {
    text: String,
    starts: Vec<usize>,
}

impl Default for Strings {
    fn default() -> Self {
        Self {
            text: String::new(),
            starts: vec![0],
        }
    }
}

impl Strings {
    pub(crate) fn push(&mut self, text: &str) -> u32 {
        self.push_with(|end| end.push_str(text))
    }

    /// Adds the string that `write` appends.
    #[inline]
    pub(crate) fn push_with(&mut self, write: impl FnOnce(&mut String)) -> u32 {
        write(&mut self.text);
        self.starts.push(self.text.len());
        self.len() as u32 - 1
    }

    pub(crate) fn append(&mut self, later: &Self) {
        let offset = self.text.len();
        self.text.push_str(&later.text);
        self.starts
            .extend(later.starts[1..].iter().map(|start| offset + start));
    }

    #[inline]
    pub(crate) fn get(&self, id: u32) -> &str {
        &self.text[self.range(id)]
    }

    pub(crate) fn len(&self) -> usize {
        self.starts.len() - 1
    }

    #[inline]
    pub(crate) fn bytes(&self, id: u32) -> &[u8] {
        &self.text.as_bytes()[self.range(id)]
    }

    fn range(&self, id: u32) -> Range<usize> {
        self.starts[id as usize]..self.starts[id as usize + 1]
    }
}

/// Finds the number of a row by its content. The hash is seeded afresh in each process, so no input
/// can be prepared to collide, and nothing is ever listed in hash order.
#[derive(Clone, Debug, Default)]
pub(crate) struct Index {
    /// Each row's hash and number. Keeping the hash spares a visit to the row when growing.
    table: HashTable<(u32, u32)>,
    hasher: RandomState,
}

impl Index {
    pub(crate) fn with_capacity(capacity: usize) -> Self {
        Self {
            table: HashTable::with_capacity(capacity),
            hasher: RandomState::default(),
        }
    }

    pub(crate) fn hash(&self, key: impl std::hash::Hash) -> u32 {
        self.hasher.hash_one(key) as u32
    }

    #[inline(always)]
    pub(crate) fn find(&self, hash: u32, mut is_it: impl FnMut(u32) -> bool) -> Option<u32> {
        self.table
            .find(widen(hash), |&(other, id)| other == hash && is_it(id))
            .map(|&(_, id)| id)
    }

    pub(crate) fn insert(&mut self, hash: u32, id: u32) -> u32 {
        self.table
            .insert_unique(widen(hash), (hash, id), |&(hash, _)| widen(hash));
        id
    }

    pub(crate) fn remove(&mut self, hash: u32, id: u32) {
        if let Ok(entry) = self
            .table
            .find_entry(widen(hash), |&(_, other)| other == id)
        {
            entry.remove();
        }
    }
}

/// The table takes its tag from the high bits and its slot from the low ones.
fn widen(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

/// Strings, each stored once.
#[derive(Clone, Debug, Default)]
pub(crate) struct Interner {
    strings: Strings,
    index: Index,
}

impl Interner {
    pub(crate) fn intern(&mut self, text: &str) -> u32 {
        let hash = self.index.hash(text);
        self.find_hashed(hash, text)
            .unwrap_or_else(|| self.index.insert(hash, self.strings.push(text)))
    }

    /// The numbers of many strings. In a large table each look-up waits for memory three times.
    /// Taking each step for a whole batch lets the processor wait for several strings at once.
    pub(crate) fn intern_all(&mut self, texts: &Strings) -> Vec<u32> {
        const BATCH: usize = 256;
        let mut ids = Vec::with_capacity(texts.len());
        for start in (0..texts.len()).step_by(BATCH) {
            let numbers = start as u32..texts.len().min(start + BATCH) as u32;
            let batch = Vec::from_iter(numbers.map(|number| texts.get(number)));
            let hashes = Vec::from_iter(batch.iter().map(|text| self.index.hash(text)));
            let likely = Vec::from_iter(hashes.iter().map(|&it| self.index.find(it, |_| true)));
            let stored = Vec::from_iter(likely.iter().map(|id| id.map(|id| self.strings.get(id))));
            let is_known = Vec::from_iter(batch.iter().zip(stored).map(|(&a, b)| Some(a) == b));
            for (at, text) in batch.iter().enumerate() {
                ids.push(match likely[at] {
                    Some(id) if is_known[at] => id,
                    _ => self.intern(text),
                });
            }
        }
        ids
    }

    pub(crate) fn strings(&self) -> &Strings {
        &self.strings
    }

    pub(crate) fn find(&self, text: &str) -> Option<u32> {
        self.find_hashed(self.index.hash(text), text)
    }

    pub(crate) fn get(&self, id: u32) -> &str {
        self.strings.get(id)
    }

    pub(crate) fn len(&self) -> usize {
        self.strings.len()
    }

    #[inline(always)]
    fn find_hashed(&self, hash: u32, text: &str) -> Option<u32> {
        self.index
            .find(hash, |id| self.strings.bytes(id) == text.as_bytes())
    }
}

/// Sets of topics, each stored once. Number 0 is the empty set, the unconstrained scope.
#[derive(Clone, Debug)]
pub(crate) struct Scopes {
    pub(crate) themes: Groups<u32>,
    index: Index,
}

impl Default for Scopes {
    fn default() -> Self {
        let mut themes = Groups::default();
        themes.push([]);
        Self {
            themes,
            index: Index::default(),
        }
    }
}

impl Scopes {
    pub(crate) fn intern(&mut self, themes: &mut Vec<u32>) -> u32 {
        if themes.is_empty() {
            return 0;
        }
        themes.sort_unstable();
        themes.dedup();
        let hash = self.index.hash(&themes);
        let known = self.index.find(hash, |id| self.themes.get(id) == themes);
        known.unwrap_or_else(|| {
            self.index
                .insert(hash, self.themes.push(themes.iter().copied()))
        })
    }

    pub(crate) fn get(&self, id: u32) -> &[u32] {
        self.themes.get(id)
    }
}

/// Numbered lists laid end to end.
#[derive(Clone, Debug)]
pub(crate) struct Groups<T> {
    pub(crate) items: Vec<T>,
    starts: Vec<u32>,
}

impl<T> Default for Groups<T> {
    fn default() -> Self {
        Self::with_capacity(0, 0)
    }
}

impl<T: Copy + Default> Groups<T> {
    /// Sorts `items` into `count` groups in linear time, keeping their order within each.
    pub(crate) fn collect(count: usize, items: impl Iterator<Item = (u32, T)> + Clone) -> Self {
        // This is a counting sort. The start of group g is first kept at g + 1 and advanced as the
        // group is filled, so it ends up as the start of group g + 1.
        let mut starts = vec![0_u32; count + 2];
        items
            .clone()
            .for_each(|(group, _)| starts[group as usize + 2] += 1);
        for group in 2..starts.len() {
            starts[group] += starts[group - 1];
        }
        let mut dealt = vec![T::default(); starts[count + 1] as usize];
        items.for_each(|(group, item)| {
            let next = &mut starts[group as usize + 1];
            dealt[*next as usize] = item;
            *next += 1;
        });
        starts.pop();
        Self {
            items: dealt,
            starts,
        }
    }
}

impl<T: Copy + Sync> Groups<T> {
    /// The groups with the numbers in `order`, in that order.
    pub(crate) fn reordered(&self, order: &[u32]) -> Self {
        let ranges = parallel::map(order.len() as u32, |at| self.range(order[at as usize]));
        let mut groups = Self::with_capacity(order.len(), self.items.len());
        for range in ranges {
            groups.push(range.map(|item| self.items[item as usize]));
        }
        groups
    }
}

impl<T> Groups<T> {
    pub(crate) fn with_capacity(groups: usize, items: usize) -> Self {
        let mut starts = Vec::with_capacity(groups + 1);
        starts.push(0);
        Self {
            items: Vec::with_capacity(items),
            starts,
        }
    }

    /// Adds a group of `items`, after any that were pushed to `self.items` since the last group.
    pub(crate) fn push(&mut self, items: impl IntoIterator<Item = T>) -> u32 {
        self.items.extend(items);
        self.starts.push(self.items.len() as u32);
        self.len() - 1
    }

    pub(crate) fn len(&self) -> u32 {
        self.starts.len() as u32 - 1
    }

    /// The positions in `items` of a group's members.
    pub(crate) fn range(&self, group: u32) -> Range<u32> {
        self.starts[group as usize]..self.starts[group as usize + 1]
    }

    pub(crate) fn get(&self, group: u32) -> &[T] {
        let range = self.range(group);
        &self.items[range.start as usize..range.end as usize]
    }

    pub(crate) fn get_mut(&mut self, group: u32) -> &mut [T] {
        let range = self.range(group);
        &mut self.items[range.start as usize..range.end as usize]
    }

    /// The same groups with `convert` applied to each member, and each then sorted.
    pub(crate) fn map_sorted<U: Ord + Send>(
        &self,
        convert: impl Fn(u32, &T) -> U + Sync,
    ) -> Groups<U>
    where
        T: Sync,
    {
        let convert = |at: u32| convert(at, &self.items[at as usize]);
        let items = parallel::map(self.items.len() as u32, convert);
        let mut groups = Groups {
            items,
            starts: self.starts.clone(),
        };
        (0..groups.len()).for_each(|group| groups.get_mut(group).sort_unstable());
        groups
    }
}

/// Disjoint sets of numbers.
#[derive(Debug)]
pub(crate) struct UnionFind(Vec<u32>);

impl UnionFind {
    pub(crate) fn new(count: usize) -> Self {
        Self((0..count as u32).collect())
    }

    pub(crate) fn push(&mut self) -> u32 {
        self.0.push(self.0.len() as u32);
        self.0.len() as u32 - 1
    }

    pub(crate) fn find(&mut self, mut member: u32) -> u32 {
        // Halving the path keeps long chains cheap without recursion.
        while self.0[member as usize] != member {
            let grandparent = self.0[self.0[member as usize] as usize];
            self.0[member as usize] = grandparent;
            member = grandparent;
        }
        member
    }

    /// Puts the set of `member` into that of `into`, whose representative stays.
    pub(crate) fn unite(&mut self, member: u32, into: u32) {
        let member = self.find(member);
        self.0[member as usize] = self.find(into);
    }
}
