//! What a query sorts by, and how much of that a solution shows.

use std::sync::LazyLock;

use oxrdf::{Term, Variable};
use regex::Regex;
use spareval::QueryEvaluator;
use spargebra::algebra::{Expression, GraphPattern, OrderExpression};
use sparopt::algebra::{Expression as Evaluable, GraphPattern as EvaluablePattern};

use crate::data::{Solution, bound};

/// The top-level `ORDER BY` of a query, with the modifiers around it.
pub(crate) struct OrderBy<'a> {
    pub conditions: &'a [OrderExpression],
    pub selected: &'a [Variable],
    pub offset: usize,
    pub limit: Option<usize>,
    pattern: &'a GraphPattern,
}

pub(super) struct Key<'a> {
    pub is_descending: bool,
    source: Source<'a>,
}

enum Source<'a> {
    Selected(&'a Variable),
    /// An expression, and the selected variables on which alone it depends.
    Computed(Evaluable, Vec<&'a Variable>),
    Hidden,
}

/// The value of a key for one solution.
pub(super) enum KeyValue {
    /// `None` if the variable is not bound.
    Known(Option<Term>),
    Unknown,
}

impl<'a> OrderBy<'a> {
    pub(crate) fn of(query: &'a spargebra::Query) -> Option<Self> {
        let spargebra::Query::Select { pattern, .. } = query else {
            return None;
        };
        let (mut pattern, offset, limit) = match pattern {
            GraphPattern::Slice {
                inner,
                start,
                length,
            } => (&**inner, *start, *length),
            pattern => (pattern, 0, None),
        };
        if let GraphPattern::Distinct { inner } | GraphPattern::Reduced { inner } = pattern {
            pattern = inner;
        }
        let GraphPattern::Project { inner, variables } = pattern else {
            return None;
        };
        let GraphPattern::OrderBy { inner, expression } = &**inner else {
            return None;
        };
        Some(Self {
            conditions: expression,
            selected: variables,
            offset,
            limit,
            pattern: inner,
        })
    }

    pub(super) fn keys(&self) -> Vec<Key<'a>> {
        let mut keys = Vec::new();
        for condition in self.conditions {
            let (OrderExpression::Asc(expression) | OrderExpression::Desc(expression)) = condition;
            keys.push(Key {
                is_descending: matches!(condition, OrderExpression::Desc(_)),
                source: self.source(expression).unwrap_or(Source::Hidden),
            });
        }
        keys
    }

    fn source(&self, expression: &'a Expression) -> Option<Source<'a>> {
        // These depend on more than the solution, and nested replacements may grow without bound.
        static NOT_COMPUTED: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"EXISTS|\b(RAND|NOW|UUID|STRUUID|BNODE|IRI|REPLACE)\(")
                .expect("the pattern is valid")
        });
        if let Expression::Variable(variable) = expression
            && let Some(selected) = self.selected_as(variable.as_str())
        {
            return Some(Source::Selected(selected));
        }
        if NOT_COMPUTED.is_match(&expression.to_string()) {
            return None;
        }
        let names = variables_in(expression);
        let inputs = names.iter().map(|name| self.selected_as(name));
        match inputs.collect() {
            Some(inputs) => Some(Source::Computed(evaluable(expression)?, inputs)),
            None => self.alias_of(expression, &names).map(Source::Selected),
        }
    }

    pub(crate) fn selected_as(&self, name: &str) -> Option<&'a Variable> {
        self.selected.iter().find(|it| it.as_str() == name)
    }

    /// The selected variable that holds a key, as in `(COUNT(*) AS ?n) … ORDER BY COUNT(*)`.
    /// `names` are the key's variables, among which the parser has put one for each aggregate.
    fn alias_of(&self, key: &Expression, names: &[String]) -> Option<&'a Variable> {
        let mut pattern = self.pattern;
        loop {
            pattern = match pattern {
                GraphPattern::Extend {
                    inner,
                    variable,
                    expression,
                } => {
                    // Whatever was computed before this variable was bound may have another value.
                    if names.iter().any(|it| it == variable.as_str()) {
                        return None;
                    }
                    match self.selected_as(variable.as_str()) {
                        Some(alias) if expression == key => return Some(alias),
                        _ => inner,
                    }
                }
                GraphPattern::Filter { inner, .. } => inner,
                _ => return None,
            };
        }
    }
}

impl Key<'_> {
    pub(super) fn value(&self, solution: &Solution) -> KeyValue {
        match &self.source {
            Source::Selected(variable) => {
                KeyValue::Known(bound(solution, variable.as_str()).cloned())
            }
            Source::Computed(expression, inputs) => match evaluate(expression, inputs, solution) {
                Some(term) => KeyValue::Known(Some(term)),
                None => KeyValue::Unknown,
            },
            Source::Hidden => KeyValue::Unknown,
        }
    }
}

/// The evaluator has an algebra of its own, to which only whole patterns can be converted.
fn evaluable(expression: &Expression) -> Option<Evaluable> {
    let pattern = GraphPattern::Extend {
        inner: Box::default(),
        variable: Variable::new_unchecked("key"),
        expression: expression.clone(),
    };
    match EvaluablePattern::from(&pattern) {
        EvaluablePattern::Extend { expression, .. } => Some(expression),
        _ => None,
    }
}

/// An error gives `None`, since an engine with more functions or datatypes may have a value there.
fn evaluate(expression: &Evaluable, inputs: &[&Variable], solution: &Solution) -> Option<Term> {
    let evaluator = QueryEvaluator::new();
    let mut bindings = Vec::new();
    for &variable in inputs {
        let Some(term) = bound(solution, variable.as_str()) else {
            continue;
        };
        // The evaluator holds literals as values, and so would take `STR(01)` for `"1"`.
        let itself = Evaluable::from(variable.clone());
        let kept = evaluator.evaluate_expression(&itself, [(variable, term.clone())]);
        bindings.push((variable, kept.filter(|it| it == term)?));
    }
    evaluator.evaluate_expression(expression, bindings)
}

/// The names of an expression's variables. A question mark in a string may add one that is none.
pub(crate) fn variables_in(expression: &Expression) -> Vec<String> {
    static VARIABLE: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\?([\w·]+)").expect("the pattern is valid"));
    let text = expression.to_string();
    let names = VARIABLE.captures_iter(&text);
    names.map(|it| it[1].to_owned()).collect()
}
