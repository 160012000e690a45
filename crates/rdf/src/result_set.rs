//! The vocabulary in which SPARQL's first test suite describes a query's result as a graph.

use anyhow::{Context, Result, bail, ensure};
use oxrdf::vocab::rdf;
use oxrdf::{NamedNode, Quad, Term};

use super::data::{Data, Solution};
use super::graph::Graph;

fn rs(name: &str) -> String {
    format!("http://www.w3.org/2001/sw/DataAccess/tests/result-set#{name}")
}

/// The result that the quads describe, if they describe one.
pub(super) fn read(quads: &[Quad]) -> Result<Option<Data>> {
    let class = Term::from(NamedNode::new_unchecked(rs("ResultSet")));
    let mut sets = quads
        .iter()
        .filter(|it| it.predicate == rdf::TYPE && it.object == class);
    let Some(set) = sets.next().map(|quad| &quad.subject) else {
        return Ok(None);
    };
    ensure!(
        sets.all(|other| other.subject == *set),
        "it describes several result sets"
    );
    let (graph, set) = (Graph::of(quads), set.clone().into());
    if let Some(answer) = text(&graph, &set, "boolean")? {
        return Ok(Some(Data::Boolean(answer.parse().context("rs:boolean")?)));
    }
    let mut solutions = Vec::new();
    for node in graph.objects(&set, &rs("solution")) {
        let index = text(&graph, node, "index")?.map(str::parse::<u64>);
        solutions.push((
            index.transpose().context("rs:index")?,
            solution(&graph, node)?,
        ));
    }
    solutions.sort_by_key(|(index, _)| *index);
    let mut variables = Vec::new();
    for variable in graph.objects(&set, &rs("resultVariable")) {
        let Term::Literal(name) = variable else {
            bail!("rs:resultVariable is not a literal");
        };
        variables.push(name.value().to_owned());
    }
    Ok(Some(Data::Solutions {
        // A graph cannot tell a head without variables from one that it leaves out.
        variables: Some(variables).filter(|it| !it.is_empty()),
        rows: solutions.into_iter().map(|it| it.1).collect(),
    }))
}

fn solution(graph: &Graph, node: &Term) -> Result<Solution> {
    let mut solution = Solution::new();
    for binding in graph.objects(node, &rs("binding")) {
        let name = text(graph, binding, "variable")?.context("a binding has no rs:variable")?;
        let value = graph
            .object(binding, &rs("value"))?
            .context("a binding has no rs:value")?;
        solution.push((name.to_owned(), value.clone()));
    }
    solution.sort_by(|a, b| a.0.cmp(&b.0));
    ensure!(
        solution.is_sorted_by(|a, b| a.0 < b.0),
        "a solution binds a variable twice"
    );
    Ok(solution)
}

fn text<'a>(graph: &'a Graph, node: &Term, property: &str) -> Result<Option<&'a str>> {
    match graph.object(node, &rs(property))? {
        None => Ok(None),
        Some(Term::Literal(literal)) => Ok(Some(literal.value())),
        Some(_) => bail!("rs:{property} is not a literal"),
    }
}
