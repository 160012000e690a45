//! How two canonical forms differ, as data. Sentences are made from it last, for a person.

use std::fmt::{Debug, Display};

use base::text::counted;

/// How many differences the explanation of a failed case lists.
pub const LISTED: usize = 30;

/// A kind of difference. Each model has an enum of its own.
pub trait DifferenceKind: Debug + Send + Sync + 'static {
    /// What all differences of this kind have in common. A kind holds no text of any document, so
    /// no engine can choose its title.
    fn title(&self) -> String;

    /// The line for one difference of this kind.
    fn sentence(&self, difference: &Difference) -> String;
}

/// One difference. Its texts are in the model's notation, bounded and safe to print.
#[derive(Debug)]
pub struct Difference {
    pub kind: Box<dyn DifferenceKind>,
    /// Where it is, such as a topic or a JSON pointer.
    pub place: String,
    /// What should be there. It is empty if nothing should.
    pub expected: String,
    /// What is there. It is empty if nothing is.
    pub found: String,
}

/// How an output differs from what is expected.
#[derive(Debug)]
pub struct Explanation {
    /// How many differences there are, listed or not.
    pub count: usize,
    /// The first differences.
    pub listed: Vec<Difference>,
    unlisted: usize,
    /// The most telling kind among all differences.
    cause: Box<dyn DifferenceKind>,
    needs_byte_diff: bool,
}

/// Collects differences. One fault leads to others, so `K` is ordered with its most telling kind first.
pub struct Differences<K> {
    limit: usize,
    count: usize,
    listed: Vec<Difference>,
    unlisted: usize,
    most_telling: Option<K>,
}

impl Difference {
    pub fn new(kind: impl DifferenceKind) -> Self {
        Self {
            kind: Box::new(kind),
            place: String::new(),
            expected: String::new(),
            found: String::new(),
        }
    }

    pub fn at(mut self, place: impl Display) -> Self {
        self.place = place.to_string();
        self
    }

    pub fn expected(mut self, expected: impl Display) -> Self {
        self.expected = expected.to_string();
        self
    }

    pub fn found(mut self, found: impl Display) -> Self {
        self.found = found.to_string();
        self
    }

    fn sentence(&self) -> String {
        self.kind.sentence(self)
    }
}

impl<K: DifferenceKind + Ord + Copy> Differences<K> {
    /// The first `limit` differences are listed, and all are counted.
    pub fn new(limit: usize) -> Self {
        Self {
            limit,
            count: 0,
            listed: Vec::new(),
            unlisted: 0,
            most_telling: None,
        }
    }

    pub fn count(&self) -> usize {
        self.count
    }

    /// Counts a difference. There may be millions, so `describe` is called only if it is listed.
    pub fn add(&mut self, kind: K, describe: impl FnOnce(Difference) -> Difference) {
        self.count += 1;
        self.unlisted += usize::from(self.listed.len() >= self.limit);
        self.remark(kind, describe);
    }

    /// Lists what helps to understand other differences, without counting it as one more.
    pub fn remark(&mut self, kind: K, describe: impl FnOnce(Difference) -> Difference) {
        self.suspect(kind);
        if self.listed.len() < self.limit {
            self.listed.push(describe(Difference::new(kind)));
        }
    }

    /// Notes a possible cause that no single difference shows, such as a missing statement that is
    /// like an extra one.
    pub fn suspect(&mut self, kind: K) {
        self.most_telling = Some(self.most_telling.map_or(kind, |it| it.min(kind)));
    }

    /// `None` if there is no difference.
    pub fn finish(self) -> Option<Explanation> {
        let cause = self.most_telling.filter(|_| self.count > 0)?;
        Some(Explanation {
            count: self.count,
            listed: self.listed,
            unlisted: self.unlisted,
            cause: Box::new(cause),
            needs_byte_diff: false,
        })
    }
}

impl Explanation {
    /// Names only the first difference, and leaves the rest to a byte diff.
    pub fn of_first(
        kind: impl DifferenceKind + Copy,
        describe: impl FnOnce(Difference) -> Difference,
    ) -> Self {
        Self {
            count: 1,
            listed: vec![describe(Difference::new(kind))],
            unlisted: 0,
            cause: Box::new(kind),
            needs_byte_diff: true,
        }
    }

    /// What failures with this kind of difference have in common, such as "missing topic".
    pub fn cause(&self) -> String {
        self.cause.title()
    }

    /// One line.
    pub fn summary(&self) -> String {
        let Some(first) = self.listed.first() else {
            return self.cause();
        };
        match self.count - 1 {
            0 => first.sentence(),
            more => format!("{} (and {})", first.sentence(), more_differences(more)),
        }
    }

    /// A line for each listed difference. If this is empty, a byte diff takes its place.
    pub fn detail(&self) -> String {
        let mut lines = String::new();
        if self.needs_byte_diff {
            return lines;
        }
        for difference in &self.listed {
            lines += &format!("{}\n", difference.sentence());
        }
        if self.unlisted > 0 {
            lines += &format!("… and {}\n", more_differences(self.unlisted));
        }
        lines
    }
}

fn more_differences(count: usize) -> String {
    counted(count, "more difference")
}
