//! How long validating a large map takes, as a ratio to canonicalizing it in the same run.

use std::fmt::Write;
use std::hint::black_box;
use std::io;
use std::time::Instant;

use anyhow::{Result, ensure};
use cxtm::canon::Locator;
use cxtm::syntax::{Reader, Syntax};
use cxtm::tmcl::{self, Verdict};

const TOPICS: usize = 100_000;
const CLASSES: usize = 20;
const LINKS: usize = 10;
const ROUNDS: usize = 5;

fn main() -> Result<()> {
    let data = data()?;
    measure("valid", &(schema()? + &data), Verdict::Valid)?;
    // With no schema every statement is a violation.
    measure("no schema", &data, Verdict::Invalid)
}

fn measure(name: &str, document: &str, expected: Verdict) -> Result<()> {
    let base = Locator::new("http://example.org/bench.ctm")?;
    let mut best = [f64::MAX; 3];
    for _ in 0..ROUNDS {
        // Read anew each time, since a map keeps an index that validation asks for.
        let start = Instant::now();
        let parsed = Reader::new().read(document, &base, Syntax::Ctm)?;
        let read = start.elapsed();
        black_box(&parsed.map)
            .canonicalize(&base)
            .write_to(io::sink())?;
        let canonicalized = start.elapsed();
        let verdict = tmcl::validate(&parsed.map, &base)?.verdict();
        let validated = start.elapsed();
        ensure!(verdict == expected, "{name}: the verdict is {verdict:?}");
        for (best, time) in
            best.iter_mut()
                .zip([read, canonicalized - read, validated - canonicalized])
        {
            *best = best.min(time.as_secs_f64());
        }
    }
    let [read, canonicalize, validate] = best;
    let (alone, whole) = (
        validate / canonicalize,
        (read + validate) / (read + canonicalize),
    );
    println!(
        "{name}: read {read:.3} s, canonicalize {canonicalize:.3} s, validate {validate:.3} s; \
         ratio {alone:.2}, or {whole:.2} with reading"
    );
    Ok(())
}

/// A schema whose constraints reach every topic through a supertype.
fn schema() -> Result<String> {
    let mut out = String::from(
        r#"%include http://www.isotopicmaps.org/tmcl/templates.ctm
        %prefix tmcl http://psi.topicmaps.org/tmcl/
        %prefix tm http://psi.topicmaps.org/iso13250/model/
        %prefix xsd http://www.w3.org/2001/XMLSchema#
        thing isa tmcl:topic-type; is-abstract();
            has-subject-identifier(1, 1, "http://example\\.org/psi/t\\d+");
            has-name(tm:topic-name, 1, 2); has-occurrence(note, 1, 1); has-occurrence(page, 0, 1) .
        language isa tmcl:topic-type .
        norsk isa language .
        tm:topic-name has-scope(language, 0, 1) .
        note isa tmcl:occurrence-type; has-datatype(xsd:string); matches-regexp("\\p{Lu}.*") .
        page isa tmcl:occurrence-type; has-datatype(xsd:anyURI); has-unique-value() .
        "#,
    );
    for class in 0..CLASSES {
        writeln!(out, "class{class} isa tmcl:topic-type; ako thing .")?;
    }
    for k in 0..LINKS {
        writeln!(out, "link{k} binary-association(from{k}, to{k}) .")?;
        writeln!(
            out,
            "thing plays-role(from{k}, link{k}, 0, 2); plays-role(to{k}, link{k}, 0, *) ."
        )?;
    }
    Ok(out + "link0 role-combination(from0, thing, to0, thing) .\n")
}

/// Topics with a type, one or two names, two occurrences and two associations each.
fn data() -> Result<String> {
    let mut out = String::from("%prefix p http://example.org/psi/\n");
    for i in 0..TOPICS {
        let scoped = if i % 2 == 0 {
            format!("- \"Emne {i}\" @norsk;")
        } else {
            String::new()
        };
        writeln!(
            out,
            "p:t{i} isa class{}; - \"Topic {i}\"; {scoped} note: \"A few words about topic {i}\"; \
             page: <http://example.com/page/{i}> .",
            i % CLASSES
        )?;
        for prime in [7919, 104_729] {
            let (k, other) = ((i / 3 + prime / 1000) % LINKS, (i * prime + 1) % TOPICS);
            writeln!(out, "link{k}(from{k} : p:t{i}, to{k} : p:t{other})")?;
        }
    }
    Ok(out)
}
