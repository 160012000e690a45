//! How far a JSON-LD document can grow. oxjsonld expands all of it before it gives the first quad,
//! so the limit is applied beforehand, to an estimate that errs on the high side.

use base::fault::{Position, Result};
use base::limits::Budget;
use canon::value::{Map, Value};
use foldhash::{HashMap, HashSet};

/// An IRI of this length is an ordinary one, and does not count as growth.
const ORDINARY_IRI: usize = 512;
/// Each use of a context copies all the terms in force. A copy is brief, so it counts for less
/// than text that is kept.
const COPIED_BYTES_PER_BYTE: usize = 16;
/// What a definition takes besides its IRI.
const DEFINITION: usize = 64;
/// What a value counts for each object around it, past the ordinary number of those.
const BUFFERED_VALUE: usize = 16;
const ORDINARY_DEPTH: usize = 16;

pub(super) fn check(document: &Value, base: Option<&str>, budget: &Budget) -> Result<()> {
    let buffered = buffered_size(document, 0);
    budget.foresee(
        buffered as u64,
        "deeply nested objects grow",
        Position::default(),
    )?;
    let mut estimate = Estimate {
        budget,
        id_keys: HashSet::from_iter(["@id"]),
        scoped: HashMap::default(),
    };
    let scope = Scope {
        longest: base.map_or(0, str::len),
        ..Scope::default()
    };
    estimate.value(document, scope)
}

/// oxjsonld keeps a copy of all that an object holds while it reads the objects inside it.
fn buffered_size(value: &Value, depth: usize) -> usize {
    let inside: usize = match value {
        Value::List(items) => items.iter().map(|it| buffered_size(it, depth)).sum(),
        Value::Map(object) => {
            let values = object.entries().iter().map(|it| &it.1);
            values.map(|it| buffered_size(it, depth + 1)).sum()
        }
        _ => 0,
    };
    inside + depth.saturating_sub(ORDINARY_DEPTH) * BUFFERED_VALUE
}

struct Estimate<'a> {
    budget: &'a Budget,
    /// `@id`, and the terms that stand for it anywhere.
    id_keys: HashSet<&'a str>,
    /// The terms that bring a context of their own, with the most that one adds.
    scoped: HashMap<&'a str, Scope>,
}

#[derive(Clone, Copy, Default)]
struct Scope {
    /// The most that expansion can add to a name.
    longest: usize,
    /// The bytes of the definitions in force.
    size: usize,
    /// By how much the subjects, graphs and properties around a value are longer than ordinary.
    repeated: usize,
}

impl<'a> Estimate<'a> {
    fn value(&mut self, value: &'a Value, scope: Scope) -> Result<()> {
        match value {
            Value::List(items) => items.iter().try_for_each(|it| self.value(it, scope)),
            Value::Map(object) => self.object(object, scope),
            _ => self.spend_on_name(scope),
        }
    }

    fn object(&mut self, object: &'a Map, mut scope: Scope) -> Result<()> {
        if let Some(context) = object.get("@context") {
            scope = self.context(context, scope)?;
        }
        for (key, value) in object.entries() {
            // Any string may be a type that brings a context.
            for text in strings(value) {
                scope = self.with_term(text, scope)?;
                if self.id_keys.contains(key.as_str()) {
                    scope.repeated += excess(text.len());
                }
            }
        }
        self.spend_on_name(scope)?;
        for (key, value) in object.entries().iter().filter(|it| it.0 != "@context") {
            let mut inner = self.with_term(key, scope)?;
            inner.repeated += excess(key.len());
            self.spend_on_name(inner)?;
            // The context of a property is applied anew to each of its values.
            for item in items(value) {
                self.with_term(key, scope)?;
                self.value(item, inner)?;
            }
        }
        Ok(())
    }

    /// The scope after a term is used, which may bring a context.
    fn with_term(&self, term: &str, mut scope: Scope) -> Result<Scope> {
        if let Some(added) = self.scoped.get(term) {
            scope.longest += added.longest;
            self.spend_on_copy(scope.size + added.size)?;
        }
        Ok(scope)
    }

    fn context(&mut self, context: &'a Value, mut scope: Scope) -> Result<Scope> {
        self.spend_on_copy(scope.size)?;
        for item in items(context) {
            if let Value::Map(definitions) = item {
                scope = self.definitions(definitions, scope)?;
            }
        }
        Ok(scope)
    }

    fn definitions(&mut self, definitions: &'a Map, outer: Scope) -> Result<Scope> {
        let (mut scope, mut longest_term) = (outer, 0);
        let mut lengths = Lengths {
            definitions,
            known: HashMap::default(),
            budget: self.budget,
        };
        for (term, _) in definitions.entries() {
            let length = lengths.of(term, &mut self.id_keys, 0)?.0;
            match term.as_str() {
                "@base" | "@vocab" => scope.longest += length,
                _ => longest_term = longest_term.max(length),
            }
            scope.size += DEFINITION + length;
        }
        // Each definition may start with what was in force before, or with the vocabulary.
        scope.size += definitions.entries().len() * scope.longest;
        scope.longest += longest_term;
        for (term, definition) in definitions.entries() {
            self.spend(excess(scope.longest))?;
            if let Value::Map(definition) = definition
                && let Some(context) = definition.get("@context")
            {
                let inner = self.context(context, scope)?;
                let added = self.scoped.entry(term).or_default();
                added.longest = added.longest.max(inner.longest - scope.longest);
                added.size = added.size.max(inner.size - scope.size);
            }
        }
        Ok(scope)
    }

    fn spend_on_name(&self, scope: Scope) -> Result<()> {
        self.spend(excess(scope.longest) + scope.repeated)
    }

    fn spend_on_copy(&self, size: usize) -> Result<()> {
        self.spend(size / COPIED_BYTES_PER_BYTE)
    }

    fn spend(&self, bytes: usize) -> Result<()> {
        (self.budget).spend(
            bytes,
            "contexts and repeated terms grow",
            Position::default(),
        )
    }
}

/// The terms of one context, which may be defined by one another.
struct Lengths<'a> {
    definitions: &'a Map,
    known: HashMap<&'a str, (usize, usize)>,
    budget: &'a Budget,
}

impl<'a> Lengths<'a> {
    /// The most text that a term stands for, and through how many other terms.
    fn of(
        &mut self,
        term: &'a str,
        id_keys: &mut HashSet<&'a str>,
        depth: usize,
    ) -> Result<(usize, usize)> {
        let Some(definition) = self.definitions.get(term) else {
            return Ok((0, 0));
        };
        if let Some(&known) = self.known.get(term) {
            return Ok(known);
        }
        let check_depth = |depth| {
            let what = "the definitions of terms";
            (self.budget.limits).check_depth(depth, what, Position::default())
        };
        check_depth(depth)?;
        // This ends a circle of definitions, which oxjsonld reports.
        self.known.insert(term, (0, 0));
        let mut texts = vec![term];
        match definition {
            Value::Map(parts) => texts.extend(parts.entries().iter().flat_map(|it| strings(&it.1))),
            _ => texts.extend(strings(definition)),
        }
        let (mut length, mut links) = (0, 0);
        for text in texts {
            let prefix = text.split_once(':').map_or(text, |it| it.0);
            for other in [text, prefix] {
                let (other_length, other_links) = self.of(other, id_keys, depth + 1)?;
                length = length.max(other_length + text.len());
                links = links.max(other_links + 1);
            }
            if id_keys.contains(text) {
                id_keys.insert(term);
            }
        }
        check_depth(links)?;
        self.known.insert(term, (length, links));
        Ok((length, links))
    }
}

fn excess(length: usize) -> usize {
    length.saturating_sub(ORDINARY_IRI)
}

/// The items of an array, or else the value itself.
fn items(value: &Value) -> &[Value] {
    match value {
        Value::List(items) => items,
        _ => std::slice::from_ref(value),
    }
}

/// The strings in an array, or else the value itself if it is one.
pub(super) fn strings(value: &Value) -> impl Iterator<Item = &str> {
    items(value).iter().filter_map(|item| match item {
        Value::String(text) => Some(text.as_str()),
        _ => None,
    })
}
