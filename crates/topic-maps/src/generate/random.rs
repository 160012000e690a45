//! Choices that are the same on every machine.
//!
//! ChaCha's output is fixed by its specification, but how a library turns it into ranges and shuffles
//! may change between versions, so that part is done here.

use std::collections::BTreeSet;

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use sha2::{Digest, Sha256};

pub(super) struct Random {
    stream: ChaCha8Rng,
    words: BTreeSet<String>,
}

impl Random {
    pub(super) fn new(seed: &str) -> Self {
        Self {
            stream: ChaCha8Rng::from_seed(Sha256::digest(seed).into()),
            words: BTreeSet::new(),
        }
    }

    pub(super) fn below(&mut self, limit: usize) -> usize {
        (self.stream.next_u64() % limit as u64) as usize
    }

    pub(super) fn between(&mut self, least: usize, most: usize) -> usize {
        least + self.below(most - least + 1)
    }

    pub(super) fn chance(&mut self, percent: usize) -> bool {
        self.below(100) < percent
    }

    pub(super) fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        *self.pick_ref(choices)
    }

    pub(super) fn pick_ref<'c, T>(&mut self, choices: &'c [T]) -> &'c T {
        &choices[self.below(choices.len())]
    }

    pub(super) fn pick_mut<'c, T>(&mut self, choices: &'c mut [T]) -> &'c mut T {
        &mut choices[self.below(choices.len())]
    }

    pub(super) fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }

    /// A word that has not been given before. Its four or six letters are no syntax's keyword.
    pub(super) fn new_word(&mut self) -> String {
        loop {
            let syllables = (0..self.between(2, 3))
                .flat_map(|_| [self.pick(b"bdfgklmnprstvz"), self.pick(b"aeiou")]);
            let word: String = syllables.map(char::from).collect();
            if self.words.insert(word.clone()) {
                return word;
            }
        }
    }
}
