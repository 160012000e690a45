//! `cxtm verify`.

use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};
use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::{bail, ensure};

use super::engine_options::{self, EngineOptions};
use super::{Status, interrupt, progress};
use crate::catalog;
use crate::location::Location;
use base::Cancel;
use base::text::{counted, one_line};
use runner::assessment::Assessment;
use runner::audit::{self, Audit};
use runner::record::{Outcome, Record, Row, RunSpec};
use runner::run::{KnownFailures, Runner, Subject};
use suite::Kit;

#[derive(Debug, clap::Args)]
#[command(
    mut_args(|arg| match arg.get_help_heading() {
        Some(engine_options::HEADING) => {
            arg.help_heading("Engine (default: none, and only consistency is checked)")
        }
        _ => arg,
    }),
    after_help = "Nothing in the claim is ever run, and no address in it is contacted."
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
    /// Shuffle the cases with this seed, a number or any text [default: a random one]
    #[arg(long, value_name = "SEED", allow_negative_numbers = true)]
    order: Option<String>,
    #[command(flatten)]
    engines: EngineOptions,
}

pub(super) fn run(args: Args) -> anyhow::Result<Status> {
    // A preset is read before the claim, so that the memory it needs for a while is free again by then.
    let opened = args.root.preset.is_some().then(|| args.root.open());
    let claim = Record::load(&args.claim)?;
    let kit = opened.unwrap_or_else(|| location_for(&claim, &args.root)?.open())?;
    require_a_claimed_suite(&claim, &kit)?;
    let configs = if args.engines.is_given() {
        args.engines.configs(kit.emits())?
    } else {
        Vec::new()
    };
    let pairs = audit::pair_engines(&claim, &configs)?;

    let mut audit = Audit::of(&claim, &kit)?;
    // An engine may have learnt the order of the claim, or the usual one.
    let fresh_order = || RandomState::new().hash_one(0).to_string();
    let spec = RunSpec {
        order: Some(args.order.unwrap_or_else(fresh_order)),
        jobs: args.jobs,
        ..RunSpec::default()
    };
    let cancel = if pairs.is_empty() {
        Cancel::default()
    } else {
        interrupt::watch()
    };
    let mut repeated = HashMap::new();
    for &(engine, config) in &pairs {
        let runner = Runner {
            known_failures: &[KnownFailures::of(config, None, &kit)?],
            cancel: cancel.clone(),
            observer: &progress::bar(),
            ..Runner::new(&kit, &spec, Subject::Configured(config))
        };
        repeated.insert(engine.name.as_str(), audit.repeat(engine, runner)?);
    }
    let mut discrepancies = audit.discrepancies();
    if let Some(wanted) = args.root.edition {
        for claimed in audit.editions().into_iter().filter(|it| *it != wanted) {
            discrepancies.push(format!(
                "the claim is about edition {claimed}, and --edition asks for {wanted}"
            ));
        }
    }

    let mut out = anstream::stdout().lock();
    print(&mut out, &claim, &audit, &discrepancies)?;
    if discrepancies.is_empty() {
        print_confirmation(&mut out, &audit, &repeated)?;
        return Ok(Status::Success);
    }
    if repeated.values().any(|&cases| cases > 0) {
        writeln!(
            out,
            "To run the cases in the same order again, give --order {}.",
            one_line(spec.seed())
        )?;
    }
    match discrepancies.len() {
        1 => writeln!(out, "The claim does not hold: 1 discrepancy.")?,
        count => writeln!(out, "The claim does not hold: {count} discrepancies.")?,
    }
    Ok(Status::Failure)
}

/// The auditor's options, with the preset that the claim was fetched by if they name no suites.
fn location_for(claim: &Record, given: &Location) -> anyhow::Result<Location> {
    let mut location = given.clone();
    let origin = claim.suites.iter().find_map(|suite| suite.origin.as_ref());
    let is_named = given.preset.is_some() || given.manifest.is_some() || given.edition.is_some();
    let (Some(origin), false) = (origin, is_named) else {
        return Ok(location);
    };
    // A claim may come from anyone, so it can choose only among the built-in presets.
    match catalog::presets().find(|it| Some(&it.name) == origin.preset.as_ref()) {
        Some(preset) => location.preset = Some(preset.name.into()),
        None if given.root.is_some() => {}
        None => bail!(
            "the claim is about the commit {} of {}, by a preset that is not built into this cxtm; \
             get that file, run `cxtm fetch FILE.toml`, and give --preset FILE.toml",
            one_line(&origin.commit),
            one_line(&origin.repository)
        ),
    }
    Ok(location)
}

/// An auditor who has none of the claim's suites has forgotten an option. That is no reason to
/// call the claim false, unless it contradicts itself.
fn require_a_claimed_suite(claim: &Record, kit: &Kit) -> anyhow::Result<()> {
    let ids = Vec::from_iter(claim.suites.iter().map(|suite| suite.id.as_str()));
    let is_here = |id: &&str| kit.any_version(id).is_some();
    ensure!(
        ids.is_empty() || ids.iter().any(is_here) || !claim.flaws().is_empty(),
        "cannot check the claim without its suites ({}); give the --root, --preset or --manifest that it was made with",
        one_line(&ids.join(", "))
    );
    Ok(())
}

/// `repeated` has the number of cases that were run again for each engine that was at hand.
fn print_confirmation(
    out: &mut impl Write,
    audit: &Audit<'_>,
    repeated: &HashMap<&str, usize>,
) -> anyhow::Result<()> {
    let assessment = audit.assessment();
    // A match that needed the kit's help is untested, but the record still says something of it.
    let says_something = |row: &Row| row.outcome != Outcome::Untested || row.duplicates_removed;
    ensure!(
        assessment.record.rows().any(says_something),
        "the claim tests nothing"
    );
    writeln!(out, "Verdicts:")?;
    for it in assessment.verdicts() {
        // Anyone can make a claim look old, so its verdict must not read like one by today's rules.
        let limit = match audit.is_superseded(&it.suite.id) {
            true => ", judged by an earlier edition of the test types",
            false => "",
        };
        writeln!(out, "  {}{limit}", one_line(&it.to_string()))?;
    }
    let (mut totals, mut unrepeated) = (Vec::new(), Vec::new());
    for it in &assessment.engines {
        let name = it.engine.name.as_str();
        totals.push(match assessment.engines.len() {
            1 => it.totals.to_string(),
            _ => format!("{}: {}", one_line(name), it.totals),
        });
        if !repeated.contains_key(name) {
            unrepeated.push(name);
        }
    }
    let (totals, cases) = (totals.join("; "), repeated.values().sum());
    let run_again = format!(
        "{} run again, each with the claimed outcome",
        counted(cases, "case")
    );
    if unrepeated.is_empty() {
        return Ok(writeln!(out, "The claim holds: {run_again} ({totals}).")?);
    }
    if cases > 0 {
        writeln!(out, "{run_again}.")?;
    }
    writeln!(
        out,
        "The claim is consistent with the suites at hand ({totals})."
    )?;
    Ok(writeln!(
        out,
        "Only consistency was checked for {}, and anyone can write a consistent record. Give --cmd or --engine to repeat the run.",
        one_line(&unrepeated.join(", "))
    )?)
}

fn print(
    out: &mut impl Write,
    claim: &Record,
    audit: &Audit<'_>,
    discrepancies: &[String],
) -> io::Result<()> {
    let mut claimed = Vec::new();
    for it in Assessment::of(claim).engines {
        let suites = Vec::from_iter(it.suites.iter().map(|it| it.suite.id.as_str()));
        let mut line = format!("{} on {}", it.engine.label(), suites.join(", "));
        for run in claim.runs_of(&it.engine.name) {
            let filters = run.spec.filters.to_string();
            if !filters.is_empty() {
                line += &format!(" [{filters}]");
            }
        }
        claimed.push(format!("{line}: {}", it.totals));
    }
    let mut left_out = audit.caveats();
    if left_out.is_empty() {
        left_out.push("nothing".to_owned());
    }
    let editions = Vec::from_iter(audit.editions().iter().map(u32::to_string)).join(" and ");
    let on = if claim.suites.iter().any(|it| audit.is_superseded(&it.id)) {
        " on the manifest as an earlier edition of the test types reads it".to_owned()
    } else if editions.is_empty() {
        String::new()
    } else {
        format!(" on edition {editions} of its suites")
    };
    let sections = [
        (
            format!("Claimed, with {} {}{on}", claim.kit.name, claim.kit.version),
            &claimed[..],
        ),
        ("Left out or not counted".to_owned(), &left_out),
        ("Changed since that edition".to_owned(), &audit.changes),
        ("Discrepancies".to_owned(), discrepancies),
    ];
    for (heading, lines) in sections.iter().filter(|(_, lines)| !lines.is_empty()) {
        writeln!(out, "{}:", one_line(heading))?;
        lines
            .iter()
            .try_for_each(|line| writeln!(out, "  {}", one_line(line)))?;
    }
    Ok(())
}
