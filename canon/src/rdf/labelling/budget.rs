//! The limits of a search, counted so that isomorphic graphs meet them alike.
//!
//! The steps that a search really takes depend on which node it happens to try first. So wherever
//! it has a choice, the count is afterwards raised to what the worst choice would have taken. The
//! final count then depends only on the structure. The count never falls, so a search is stopped
//! on the way exactly if its final count would be past the limit.

use super::Error;

/// The steps that the first search may take on any graph. It has more than the second, since on a
/// symmetric graph most of the steps that are charged are never taken.
pub(super) const SYMMETRIC_STEPS: u64 = 1_000_000_000;
/// The steps that the second search may take on any graph.
pub(super) const SIFTING_STEPS: u64 = 250_000_000;
/// The steps allowed for each of its nodes and links.
pub(super) const STEPS_PER_ITEM: u64 = 200;
/// The nodes and links that the nested parts of any graph may hold at one time.
const HELD: usize = 8_000_000;
/// The copies of the graph that they may hold besides.
const HELD_COPIES: usize = 16;
/// The numbers that may be remembered of the results for any graph. Each takes four bytes.
const REMEMBERED: usize = 100_000_000;
/// The numbers that may be remembered besides, for each of its nodes and links.
const REMEMBERED_PER_ITEM: usize = 64;
/// How deep parts may lie in one another, which keeps the stack under 2 MiB even in a debug build.
const DEEPEST: usize = 400;

pub(super) struct Budget {
    most_steps: u64,
    /// The steps that are taken again whenever the search meets an isomorphic part.
    recurring: u64,
    /// The steps that are taken only the first time, since the part is then remembered.
    once: u64,
    room: Room,
    numbers_left: usize,
}

/// What is left for the parts within the current one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Room {
    levels: usize,
    items: usize,
}

impl Budget {
    /// For a search in some part of a graph with `size` nodes and links.
    pub(super) fn new(most_steps: u64, size: usize) -> Self {
        let items = HELD.saturating_add(HELD_COPIES.saturating_mul(size));
        Self {
            most_steps,
            recurring: 0,
            once: 0,
            room: Room {
                levels: DEEPEST,
                items,
            },
            numbers_left: REMEMBERED.saturating_add(REMEMBERED_PER_ITEM.saturating_mul(size)),
        }
    }

    pub(super) fn steps(&self) -> u64 {
        self.recurring + self.once
    }

    pub(super) fn recurring(&self) -> u64 {
        self.recurring
    }

    pub(super) fn room(&self) -> Room {
        self.room
    }

    pub(super) fn spend(&mut self, steps: usize) -> Result<(), Error> {
        self.round_up(self.recurring + steps as u64, 0)
    }

    /// Charges for a worst case: sets the recurring steps to `recurring`, and adds `once` to the others.
    pub(super) fn round_up(&mut self, recurring: u64, once: u64) -> Result<(), Error> {
        #[cfg(test)]
        assert!(recurring + once >= self.recurring, "the count never falls");
        (self.recurring, self.once) = (recurring, self.once + once);
        match self.steps() <= self.most_steps {
            true => Ok(()),
            false => Err(Error::WorkLimit),
        }
    }

    /// Goes into a part with `size` nodes and links.
    pub(super) fn enter(&mut self, size: usize) -> Result<(), Error> {
        self.room = Room {
            levels: less(self.room.levels, 1)?,
            items: less(self.room.items, size)?,
        };
        Ok(())
    }

    pub(super) fn leave(&mut self, size: usize) {
        self.room.levels += 1;
        self.room.items += size;
    }

    /// Takes the memory for numbers that are kept until the search ends.
    pub(super) fn remember(&mut self, numbers: usize) -> Result<(), Error> {
        self.numbers_left = less(self.numbers_left, numbers)?;
        Ok(())
    }
}

fn less(left: usize, taken: usize) -> Result<usize, Error> {
    left.checked_sub(taken).ok_or(Error::WorkLimit)
}
