//! Tests of the command and of the public library. They are one program, so that the kit is linked
//! once. `cargo test --test integration engines::` runs one module.

#[cfg(unix)]
mod docs;
#[cfg(unix)]
mod engines;
mod growth;
#[cfg(unix)]
mod jsonql;
#[cfg(unix)]
mod rdf;
mod readers;
#[cfg(unix)]
mod reports;
mod runner;
mod support;
mod tmcl;
#[cfg(unix)]
mod values;
#[cfg(all(unix, feature = "server"))]
mod web;
mod writers;

// Users' programs are not edited when the kit or its lints change, so neither is this one.
#[allow(clippy::all, deprecated)]
#[rustfmt::skip]
#[path = "formats/program-1.rs"]
mod released_program;

#[test]
fn a_program_written_for_the_first_release_still_works() {
    released_program::main();
}
