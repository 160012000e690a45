//! What keeps a small input from taking much time, memory or stack.

use std::cell::Cell;
use std::io::Read;

#[cfg(feature = "documents")]
use flate2::bufread::MultiGzDecoder;

use super::fault::{Fault, Position, Result};

/// What a reader refuses, so that no input can exhaust time or memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// The bytes in one document, once unpacked.
    pub size: u64,
    /// The levels of nesting: elements, embedded topics, template calls and includes. Anything
    /// above 200,000 counts as that.
    pub depth: u32,
    /// The factor by which gzip data, entities, templates and repeated merges may grow.
    pub expansion: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            size: 4 << 30,
            depth: 1000,
            expansion: 100,
        }
    }
}

/// The stack is set aside in advance, so the depth cannot be unbounded.
pub const DEEPEST: u32 = 200_000;
const STACK_PER_LEVEL: usize = 8 << 10;
/// This lets an included document use the stack of the one that names it.
const SPARE_STACK: usize = 4 << 20;
/// What a large stack must leave for the reading itself.
const SPARE_MEMORY: usize = 64 << 20;
/// A smaller input may grow as much as one of these sizes: ratios mean little in small files.
const SMALL_TEXT: u64 = 64 << 10;
const SMALL_GZIP: u64 = 1 << 20;

#[doc(hidden)]
impl Limits {
    pub fn check_size(&self, size: u64, at: Position) -> Result<()> {
        if size <= self.size {
            return Ok(());
        }
        let limit = self.size >> 20;
        let message = format!("the document is larger than the limit of {limit} MiB");
        Err(at.limit(message).with_help("--max-size raises the limit"))
    }

    /// `what` has reached `depth` levels.
    #[inline]
    pub fn check_depth(&self, depth: usize, what: &str, at: Position) -> Result<()> {
        let limit = self.depth.min(DEEPEST);
        match depth <= limit as usize {
            true => Ok(()),
            false => Err(too_deep(what, limit, at)),
        }
    }

    /// Runs `read` with stack enough for the deepest nesting allowed, on whatever thread.
    #[cfg(feature = "documents")]
    pub fn with_stack<T>(&self, read: impl FnOnce() -> Result<T>) -> Result<T> {
        let size = self.stack_size();
        if stacker::remaining_stack().is_some_and(|left| left >= size - SPARE_STACK) {
            return read();
        }
        // stacker panics if the system refuses, so a large stack is asked for in another way first.
        if self.depth > Self::default().depth && !can_allocate(size + SPARE_MEMORY) {
            let (depth, size) = (self.depth.min(DEEPEST), size >> 20);
            let message = format!(
                "there is no memory for the {size} MiB of stack that {depth} levels of nesting need"
            );
            return Err(Position::default()
                .limit(message)
                .with_help("--max-depth lowers the limit"));
        }
        stacker::grow(size, read)
    }

    pub(super) fn stack_size(&self) -> usize {
        (self.depth.min(DEEPEST) as usize + 64) * STACK_PER_LEVEL + SPARE_STACK
    }

    /// `bytes`, unpacked if they are gzip data.
    #[cfg(feature = "documents")]
    pub fn unpack(&self, bytes: Vec<u8>, at: Position) -> Result<Vec<u8>> {
        if !bytes.starts_with(b"\x1f\x8b") {
            self.check_size(bytes.len() as u64, at)?;
            return Ok(bytes);
        }
        let (mut decoder, mut unpacked) = (MultiGzDecoder::new(&bytes[..]), Vec::new());
        loop {
            match (&mut decoder).take(SMALL_GZIP).read_to_end(&mut unpacked) {
                Ok(0) => return Ok(unpacked),
                Ok(_) => self.check_size(unpacked.len() as u64, at)?,
                Err(error) => return Err(at.encoding(format!("the gzip data is damaged: {error}"))),
            }
            let used = (bytes.len() - decoder.get_ref().len()) as u64;
            if unpacked.len() as u64 > used.max(SMALL_GZIP).saturating_mul(self.expansion) {
                return Err(self.too_much_growth("the gzip data grows", at));
            }
        }
    }

    fn too_much_growth(&self, what_grows: &str, at: Position) -> Fault {
        let limit = self.expansion;
        at.limit(format!(
            "{what_grows} past the limit of {limit} times the input's size"
        ))
        .with_help("--max-expansion raises the limit")
    }
}

fn can_allocate(size: usize) -> bool {
    // The compiler would drop an allocation that nothing looks at.
    let mut memory = Vec::<u8>::new();
    std::hint::black_box(&mut memory)
        .try_reserve_exact(size)
        .is_ok()
}

/// How many more bytes' worth of text the documents may stand for without spelling it out.
pub struct Budget {
    pub limits: Limits,
    left: Cell<u64>,
}

impl Budget {
    pub fn new(limits: Limits) -> Self {
        Self {
            limits,
            left: Cell::new(0),
        }
    }

    /// Runs `work` on a new budget for a text of `size` bytes, and also gives what it spent.
    pub fn metered<T>(
        limits: Limits,
        size: usize,
        work: impl FnOnce(&Self) -> Option<T>,
    ) -> Option<(T, usize)> {
        let budget = Self::new(limits);
        budget.earn(size);
        let earned = budget.left.get();
        let result = work(&budget)?;
        Some((result, earned.saturating_sub(budget.left.get()) as usize))
    }

    /// Allows for one more document of `size` bytes.
    pub fn earn(&self, size: usize) {
        let size = (size as u64).max(SMALL_TEXT);
        let earned = size.saturating_mul(self.limits.expansion);
        self.left.set(self.left.get().saturating_add(earned));
    }

    pub fn spend(&self, bytes: usize, what_grows: &str, at: Position) -> Result<()> {
        let left = self.left.get().checked_sub(bytes as u64);
        self.left
            .set(left.ok_or_else(|| self.limits.too_much_growth(what_grows, at))?);
        Ok(())
    }

    /// Fails now if `bytes` are more than can be spent later.
    pub fn foresee(&self, bytes: u64, what_grows: &str, at: Position) -> Result<()> {
        match bytes <= self.left.get() {
            true => Ok(()),
            false => Err(self.limits.too_much_growth(what_grows, at)),
        }
    }

    /// A short name can stand for a locator of any length, by a prefix or a base. Ordinary ones
    /// are free.
    #[inline]
    pub fn spend_on_locator(&self, locator: &str, at: Position) -> Result<()> {
        match locator.len().checked_sub(512) {
            Some(excess) => self.spend(excess, "abbreviated locators grow", at),
            None => Ok(()),
        }
    }
}

#[cold]
fn too_deep(what: &str, limit: u32, at: Position) -> Fault {
    let message = format!("{what} are nested deeper than the limit of {limit} levels");
    at.limit(message).with_help("--max-depth raises the limit")
}
