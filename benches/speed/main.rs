//! Prints the ratios of `docs/performance.md`, all from one run. Needs `xmllint`, Python and GNU
//! `time`.
//!
//! Arguments choose among the tables, as in `cargo bench --bench speed -- json`. `CXTM_BENCH_TOPICS`
//! changes the size of the map and of the JSON. The rows on other people's files appear if
//! `../shared` is there.

mod generate;
mod json;
mod phases;

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use cxtm::syntax::Syntax;
use sha2::{Digest, Sha256};

const CXTM: &str = env!("CARGO_BIN_EXE_cxtm");
const SHARED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../shared");
const SUITES: [&str; 8] = [
    "ctm", "xtm1", "xtm2", "xtm21", "ltm", "jtm", "jtm11", "tmxml",
];
/// The yardstick X.
const XMLLINT: &[&str] = &["xmllint", "--stream", "--noout", "map.xtm"];
const CANON: &[&str] = &[CXTM, "canon", "map.xtm"];

/// Each table, after the argument that chooses it and the number of runs behind a figure.
const TABLES: [(&str, usize, PrintTable); 3] = [
    ("maps", 7, Bench::maps),
    ("phases", 7, phases::print),
    ("json", 3, json::print),
];

type PrintTable = fn(&Bench) -> Result<()>;

struct Bench {
    folder: tempfile::TempDir,
    topics: usize,
    rounds: usize,
}

/// Of a whole process: the median time and the highest peak of memory.
#[derive(Clone, Copy)]
struct Cost {
    seconds: f64,
    mib: f64,
}

fn main() -> Result<()> {
    let topics = std::env::var("CXTM_BENCH_TOPICS").map_or(Ok(100_000), |count| count.parse())?;
    // Cargo adds the argument `--bench`.
    let chosen = Vec::from_iter(std::env::args().skip(1).filter(|it| it != "--bench"));
    let names = TABLES.map(|(name, ..)| name);
    for name in &chosen {
        ensure!(
            names.contains(&name.as_str()),
            "there is no table `{name}`; choose among {}",
            names.join(", ")
        );
    }
    for (name, rounds, print) in TABLES {
        if chosen.is_empty() || chosen.iter().any(|it| it == name) {
            let folder = tempfile::tempdir()?;
            print(&Bench {
                folder,
                topics,
                rounds,
            })?;
            println!();
        }
    }
    Ok(())
}

impl Bench {
    fn maps(&self) -> Result<()> {
        println!("| Work | Seconds | Ratio | Peak MiB |\n|---|---|---|---|");
        self.syntaxes()?;
        self.differences()?;
        if Path::new(SHARED).join("real-maps").is_dir() {
            self.shared_files()?;
        }
        self.adapter()?;
        self.generate("large.xtm", self.topics * 10)?;
        let (xtm, large) = self.beside(CANON, &[CXTM, "canon", "large.xtm"], 0)?;
        let ratios = format!(
            "{:.1} times the XTM's time, {:.1} times its memory",
            large.seconds / xtm.seconds,
            large.mib / xtm.mib
        );
        row("Ten times the topics, XTM", large, &ratios);
        Ok(())
    }

    fn syntaxes(&self) -> Result<()> {
        let mut digests = Vec::new();
        for name in ["map.xtm", "map.ctm", "map.ltm", "map.jtm"] {
            let megabytes = self.generate(name, self.topics)? as f64 / 1e6;
            let (yardstick, cost) = self.beside(XMLLINT, &[CXTM, "canon", name], 0)?;
            if digests.is_empty() {
                row(
                    &format!("`xmllint` on {} topics in XTM", self.topics),
                    yardstick,
                    "X",
                );
            }
            row(
                &format!("`canon {name}`, {megabytes:.0} MB"),
                cost,
                &format!("{:.2} X", cost.seconds / yardstick.seconds),
            );
            digests.push(Sha256::digest(fs::read(self.path("output"))?));
        }
        ensure!(
            digests.iter().all(|digest| *digest == digests[0]),
            "the syntaxes give different maps"
        );
        Ok(())
    }

    /// One identifier differs, which renumbers nearly every topic.
    fn differences(&self) -> Result<()> {
        let measure = |work: &str, command: &[&str]| {
            let (canon, cost) = self.beside(CANON, command, 1)?;
            row(
                work,
                cost,
                &format!("{:.2} times one `canon`", cost.seconds / canon.seconds),
            );
            Ok(())
        };
        for folder in ["in/xtm21", "baseline/xtm21"] {
            fs::create_dir_all(self.path(folder))?;
        }
        let other = "in/xtm21/map.xtm";
        fs::write(
            self.path(other),
            fs::read_to_string(self.path("map.xtm"))?.replace("/t1\"", "/zz\""),
        )?;
        measure("`diff` of two such maps", &[CXTM, "diff", "map.xtm", other])?;
        self.run(
            &[
                CXTM,
                "canon",
                "map.xtm",
                "-o",
                "baseline/xtm21/map.xtm.cxtm",
            ],
            0,
        )?;
        measure(
            "`check` of one such case, with its failure explained",
            &[CXTM, "check", "--root", "."],
        )
    }

    fn shared_files(&self) -> Result<()> {
        let packed = File::open(format!("{SHARED}/real-maps/mondial.xtm.gz"))?;
        io::copy(
            &mut flate2::read::GzDecoder::new(packed),
            &mut File::create(self.path("mondial.xtm"))?,
        )?;
        let xmllint = ["xmllint", "--stream", "--noout", "mondial.xtm"];
        let (own, cost) = self.beside(&xmllint, &[CXTM, "canon", "mondial.xtm"], 0)?;
        row(
            "`canon mondial.xtm`",
            cost,
            &format!("{:.2} times `xmllint` on it", cost.seconds / own.seconds),
        );
        let root = format!("{SHARED}/cxtm-tests");
        let (yardstick, cost) = self.beside(
            XMLLINT,
            &[&[CXTM, "check", "--root", &root], &SUITES[..]].concat(),
            0,
        )?;
        row(
            "`check` of the public suite",
            cost,
            &format!("{:.3} X", cost.seconds / yardstick.seconds),
        );
        Ok(())
    }

    /// All the time counts as overhead, the engine's own included, and only one case runs at a time.
    fn adapter(&self) -> Result<()> {
        let engine = "transport = 'json-lines'\ncommand = '{cxtm} serve json-lines'\n";
        fs::write(self.path("engine.toml"), engine)?;
        let check = [CXTM, "check", "--quiet", "--jobs=1", "--engine=engine.toml"];
        let runs = (0..self.rounds).map(|_| self.run(&[&check, &SUITES[..]].concat(), 0));
        let cost = Cost::of(&runs.collect::<Result<Vec<_>>>()?);
        let summary = fs::read_to_string(self.path("output"))?;
        let cases: f64 = summary.split(' ').next().unwrap_or_default().parse()?;
        row(
            "`check` through a long-lived adapter",
            cost,
            &format!("{:.2} ms a case", cost.seconds * 1e3 / cases),
        );
        Ok(())
    }

    /// Returns the size in bytes.
    fn generate(&self, name: &str, topics: usize) -> Result<u64> {
        let path = self.path(name);
        let mut out = BufWriter::new(File::create(&path)?);
        generate::write(
            topics,
            Syntax::from_path(&path).context("no such syntax")?,
            &mut out,
        )?;
        out.flush()?;
        // Or the kernel would write it out during a measurement.
        out.get_ref().sync_all()?;
        Ok(fs::metadata(path)?.len())
    }

    /// The costs of both commands. They take turns, so that a busy spell of the machine slows both.
    fn beside(&self, yardstick: &[&str], command: &[&str], status: i32) -> Result<(Cost, Cost)> {
        let runs =
            (0..self.rounds).map(|_| Ok((self.run(yardstick, 0)?, self.run(command, status)?)));
        let (first, second): (Vec<_>, Vec<_>) = runs.collect::<Result<_>>()?;
        Ok((Cost::of(&first), Cost::of(&second)))
    }

    /// Standard output goes to the file `output`.
    fn run(&self, command: &[&str], status: i32) -> Result<Cost> {
        let _ = fs::remove_file(self.path("output"));
        let mut time = Command::new("time");
        time.args(["--quiet", "--format=%M", "--output=peak"])
            .args(command);
        // Python would write each token by itself, which would make it a slower yardstick.
        time.env_remove("PYTHONUNBUFFERED");
        time.current_dir(self.folder.path())
            .stdout(File::create(self.path("output"))?);
        let start = Instant::now();
        let ended = time.status().context("cannot run GNU time")?;
        let seconds = start.elapsed().as_secs_f64();
        ensure!(
            ended.code() == Some(status),
            "{command:?} ended with {ended}"
        );
        let kib: f64 = fs::read_to_string(self.path("peak"))?.trim().parse()?;
        Ok(Cost {
            seconds,
            mib: kib / 1024.0,
        })
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }
}

impl Cost {
    fn of(runs: &[Self]) -> Self {
        Self {
            seconds: median(runs.iter().map(|run| run.seconds).collect()),
            mib: runs.iter().map(|run| run.mib).fold(0.0, f64::max),
        }
    }
}

fn row(work: &str, cost: Cost, ratio: &str) {
    println!(
        "| {work} | {:.3} | {ratio} | {:.0} |",
        cost.seconds, cost.mib
    );
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}
