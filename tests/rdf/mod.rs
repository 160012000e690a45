//! RDF and SPARQL: the model, `canon` and `diff`, and W3C manifests.

mod emits;
mod endpoint;
mod lines;
pub mod manifests;
mod reading;
mod result_formats;
mod results;
mod shacl;
mod sparql_syntax;
mod syntaxes;

/// More nodes than a search may single out one after another, none of which it can tell apart.
fn past_the_work_limit() -> String {
    // Pairs that can be swapped one by one, in a ring with chords that keep it from falling apart.
    const PAIRS: usize = 600;
    let mut text = String::new();
    for pair in 0..PAIRS {
        for side in 0..2 {
            text += &format!("_:n{pair}x{side} <a:own{pair}> _:m{pair}x{side} .\n");
            for other in [pair + 1, pair * 7, pair * 31, pair * 101].map(|it| it % PAIRS) {
                text += &format!("_:n{pair}x{side} <a:p> _:n{other}x0 .\n");
                text += &format!("_:n{pair}x{side} <a:p> _:n{other}x1 .\n");
            }
        }
    }
    text
}
