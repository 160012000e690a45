//! Work grows in step with the input. It is counted in instructions, which a busy machine does not
//! change.

use std::env;
use std::process::Command;

use crate::support::{EMPTY_MAP, Folder};
use crate::tmcl::{HEAD, large::SHAPES};

const SIZE: usize = 500;

#[test]
#[ignore = "needs valgrind, and a release build in CXTM"]
fn work_is_near_linear() {
    for (name, text, _) in SHAPES {
        assert_near_linear(name, "validate map.ctm", |folder, size| {
            folder.write("map.ctm", format!("{HEAD}{}", text(size)));
        });
    }
    let check = "check --root . --engine engine.toml";
    assert_near_linear("file names with a space", check, |folder, size| {
        folder.write(
            "engine.toml",
            "transport = 'json-lines'\ncommand = '{cxtm} serve json-lines'",
        );
        (0..size).for_each(|i| add_case(folder, "ctm", &format!("case {i}.ctm")));
    });
    let check = "check --root . --report json=run.json --report html=run.html --report markdown=run.md --report junit=run.xml --report csv=run.csv --report earl=run.ttl";
    assert_near_linear("suites", check, add_suites);
    assert_near_linear(
        "a claim on suites",
        "verify run.json --root .",
        |folder, size| {
            add_suites(folder, size);
            let mut check = Command::new(env::var("CXTM").unwrap());
            check.current_dir(folder.path(""));
            folder.run(check.args(["check", "--root=.", "--report=json=run.json"]));
        },
    );
}

fn add_suites(folder: &Folder, size: usize) {
    for suite in (0..size / 2).map(|i| format!("s{i}")) {
        folder.write(&format!("suites/{suite}.toml"), "syntax = 'ctm'");
        add_case(folder, &suite, "case.ctm");
    }
}

fn add_case(folder: &Folder, suite: &str, name: &str) {
    folder.write(&format!("in/{suite}/{name}"), "");
    folder.write(&format!("baseline/{suite}/{name}.cxtm"), EMPTY_MAP);
}

/// The second doubling of the size adds twice as much as the first if the work is linear, and four
/// times as much if it is quadratic. The cost of starting cancels out.
fn assert_near_linear(name: &str, arguments: &str, fill: impl Fn(&Folder, usize)) {
    let [small, middle, large] = [SIZE, 2 * SIZE, 4 * SIZE].map(|size| {
        let folder = Folder::new();
        fill(&folder, size);
        instructions(&folder, arguments)
    });
    let ratio = (large - middle) / (middle - small);
    println!("{ratio:.2} for {name}");
    assert!(
        (1.5..2.4).contains(&ratio),
        "{name}: {small}, {middle} and {large} instructions"
    );
}

fn instructions(folder: &Folder, arguments: &str) -> f64 {
    let mut command = Command::new("valgrind");
    command.current_dir(folder.path(""));
    command.args([
        "--tool=cachegrind",
        "--cache-sim=no",
        "--cachegrind-out-file=.counts",
    ]);
    command
        .arg(env::var("CXTM").unwrap())
        .args(arguments.split(' '));
    // Threads that wait for work would be counted too.
    let run = folder.run(command.env("RAYON_NUM_THREADS", "1"));
    // Only `validate` may find fault.
    assert!(
        run.status <= i32::from(arguments.starts_with("validate")),
        "{}",
        run.stderr
    );
    let counts = folder.read(".counts");
    counts
        .rsplit_once("summary:")
        .unwrap()
        .1
        .trim()
        .parse()
        .unwrap()
}
