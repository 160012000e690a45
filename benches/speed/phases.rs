//! Where the time goes, measured in this process.

use std::hint::black_box;
use std::io;
use std::time::Instant;

use anyhow::Result;
use cxtm::syntax::{Reader, Syntax};

use crate::{Bench, generate, median};

pub fn print(bench: &Bench) -> Result<()> {
    bench.generate("map.xtm", bench.topics)?;
    let xtm = &bench.path("map.xtm");
    let unmerged = generate::builder(bench.topics)?;
    let mut rounds = Vec::new();
    for _ in 0..bench.rounds {
        // A reader ends by merging, so that is measured on the same map without one.
        let builder = unmerged.clone();
        let (merged, merge) = timed(|| builder.finish());
        drop(merged?);
        let (parsed, read) = timed(|| Reader::new().read_file(xtm, Syntax::Xtm21));
        let parsed = parsed?;
        let (canonical, sort) = timed(|| parsed.map.canonicalize(&parsed.base));
        let (written, write) = timed(|| canonical.write_to(io::sink()));
        written?;
        rounds.push([read - merge, merge, sort, write]);
    }
    let seconds =
        [0, 1, 2, 3].map(|phase| median(rounds.iter().map(|round| round[phase]).collect()));
    let total: f64 = seconds.iter().sum();
    println!("| Phase, for the XTM | Seconds | Share |\n|---|---|---|");
    for (phase, seconds) in ["read", "merge", "sort", "write, to nowhere"]
        .into_iter()
        .zip(seconds)
    {
        println!(
            "| {phase} | {seconds:.3} | {:.0}% |",
            seconds * 100.0 / total
        );
    }
    Ok(())
}

fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let start = Instant::now();
    (black_box(work()), start.elapsed().as_secs_f64())
}
