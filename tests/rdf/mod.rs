//! RDF and SPARQL: the model, `canon` and `diff`, and W3C manifests.

mod manifests;
mod reading;
mod results;

/// More nodes than a search may single out one after another, none of which it can tell apart.
fn past_the_work_limit() -> String {
    String::new()
}
