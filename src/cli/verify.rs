//! `cxtm verify`.

use std::hash::{BuildHasher, RandomState};
use std::io::{self, BufWriter, Write};
use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::bail;

use super::engine_options::EngineOptions;
use super::{Status, interrupt, progress};
use crate::location::Location;
use base::text::{counted, one_line};
use runner::audit::{self, Audit};
use runner::record::{Record, Totals};
use runner::run::{self, Spec};

#[derive(Debug, clap::Args)]
#[command(
    mut_args(|arg| match arg.get_help_heading() {
        Some(_) => arg.help_heading("Engine (default: none, and only consistency is checked)"),
        None => arg,
    }),
    after_help = "A command or address in the claim is never used."
)]
pub(super) struct Args {
    /// The claim: a record from `cxtm check --report json=PATH`; `-` is standard input
    #[arg(value_name = "CLAIM.json")]
    claim: PathBuf,
    #[command(flatten)]
    root: Location,
    /// Run at most this many cases at once [default: one for each processor]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Ask the cases in the order that this number or text gives [default: a fresh one]
    #[arg(long, value_name = "SEED", allow_negative_numbers = true)]
    order: Option<String>,
    #[command(flatten)]
    engines: EngineOptions,
}

pub(super) fn run(args: Args) -> anyhow::Result<Status> {
    let claim = Record::load(&args.claim)?;
    let kit = args.root.open()?;
    let configs = if args.engines.is_given() {
        args.engines.configs(kit.emits())?
    } else {
        Vec::new()
    };
    let pairs = audit::pair_engines(&claim, &configs)?;

    let mut audit = Audit::of(&claim, &kit)?;
    if let Some(wanted) = args.root.edition {
        let others = audit
            .editions()
            .into_iter()
            .filter(|claimed| *claimed != wanted);
        let others = others.map(|claimed| {
            format!("the claim is about edition {claimed}, and --edition asks for {wanted}")
        });
        audit.discrepancies.extend(others);
    }
    // An engine may have learnt the order of the claim, or the usual one.
    let order = (args.order).unwrap_or_else(|| RandomState::new().hash_one(0).to_string());
    let mut repeated = 0;
    let cancel = if pairs.is_empty() {
        Default::default()
    } else {
        interrupt::watch()
    };
    for &(engine, config) in &pairs {
        repeated += audit.repeat(engine, config, &|mut spec: Spec<'_>| {
            (spec.jobs, spec.order) = (args.jobs, order.clone());
            run::run(&spec, &cancel, &progress::bar())
        })?;
    }
    let is_repeated = |name: &&str| pairs.iter().any(|(engine, _)| engine.name == *name);
    let unrepeated: Vec<_> = claim
        .engines
        .iter()
        .map(|engine| &*engine.name)
        .filter(|name| !is_repeated(name))
        .collect();

    let mut out = BufWriter::new(anstream::stdout());
    print(&mut out, &claim, &audit)?;
    let holds = audit.discrepancies.is_empty();
    let totals = claim.totals;
    if !holds {
        if repeated > 0 {
            writeln!(
                out,
                "The cases were asked in the order of --order {}.",
                one_line(&order)
            )?;
        }
        let count = audit.discrepancies.len();
        writeln!(
            out,
            "The claim does not hold: {count} {}.",
            if count == 1 {
                "discrepancy"
            } else {
                "discrepancies"
            }
        )?;
    } else if totals.untested == totals.cases {
        out.flush()?;
        bail!("the claim tests nothing");
    } else if unrepeated.is_empty() {
        writeln!(
            out,
            "The claim holds: {} run again, each with the claimed outcome ({totals}).",
            counted(repeated, "case")
        )?;
    } else {
        if repeated > 0 {
            writeln!(
                out,
                "{} run again, each with the claimed outcome.",
                counted(repeated, "case")
            )?;
        }
        writeln!(
            out,
            "The claim is consistent with the suites at hand ({totals})."
        )?;
        writeln!(
            out,
            "Only consistency was checked for {}, and anyone can write a consistent record. Give --cmd or --engine to repeat the run.",
            one_line(&unrepeated.join(", "))
        )?;
    }
    out.flush()?;
    Ok(if holds {
        Status::Success
    } else {
        Status::Failure
    })
}

fn print(out: &mut impl Write, claim: &Record, audit: &Audit<'_>) -> io::Result<()> {
    let claimed = claim.engines.iter().map(|engine| {
        let suites: Vec<_> = claim
            .suites_of(&engine.name)
            .map(|suite| suite.id.as_str())
            .collect();
        let filters = claim
            .runs_of(&engine.name)
            .map(|run| run.filters.to_string());
        let filters: String = filters
            .filter(|it| !it.is_empty())
            .map(|it| format!(" [{it}]"))
            .collect();
        format!(
            "{} on {}{filters}: {}",
            engine.label(),
            suites.join(", "),
            Totals::of(claim.rows_of(&engine.name))
        )
    });
    let mut left_out = audit.caveats();
    if left_out.is_empty() {
        left_out.push("nothing".to_owned());
    }
    let editions = Vec::from_iter(audit.editions().iter().map(u32::to_string)).join(" and ");
    let on = if editions.is_empty() {
        String::new()
    } else {
        format!(" on edition {editions} of its suites")
    };
    let sections = [
        (
            format!("Claimed, with {} {}{on}", claim.kit.name, claim.kit.version),
            &claimed.collect(),
        ),
        ("Left out or excused".to_owned(), &left_out),
        ("Changed since that edition".to_owned(), &audit.changes),
        ("Discrepancies".to_owned(), &audit.discrepancies),
    ];
    for (heading, lines) in sections.iter().filter(|(_, lines)| !lines.is_empty()) {
        writeln!(out, "{}:", one_line(heading))?;
        lines
            .iter()
            .try_for_each(|line| writeln!(out, "  {}", one_line(line)))?;
    }
    Ok(())
}
