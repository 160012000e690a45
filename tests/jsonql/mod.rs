//! The JSONQL example's `provision.py`, which drops tables.

use std::fs;
use std::process::Command;

use crate::engines::mock::{Mock, reply};
use crate::support::{Folder, Run, checkout};

const SETTINGS: [&str; 5] = [
    "DB_TYPE",
    "DB_DSN",
    "DB_FILENAME",
    "DB_NAME",
    "DROP_TABLES_IN",
];

/// Runs a command with these settings, and none from the environment of the tests.
fn run_with(folder: &Folder, mut command: Command, settings: &[(&str, &str)]) -> Run {
    for name in SETTINGS {
        command.env_remove(name);
    }
    command.envs(settings.iter().copied());
    folder.run(command.current_dir(folder.path("")))
}

fn provision(folder: &Folder, settings: &[(&str, &str)]) -> Run {
    folder.write("data.json", r#"{"users": [{"id": 1}]}"#);
    let mut command = Command::new("python3");
    command
        .arg(checkout("examples/jsonql/provision.py"))
        .arg("data.json");
    run_with(folder, command, settings)
}

/// The rows that a statement gives in an SQLite file, as Python prints them.
fn query(folder: &Folder, file: &str, statement: &str) -> String {
    let program = "import sqlite3, sys; print(*sqlite3.connect(sys.argv[1]).execute(sys.argv[2]))";
    let mut command = Command::new("python3");
    command.args(["-c", program, file, statement]);
    run_with(folder, command, &[]).output().trim().to_owned()
}

#[test]
#[ignore = "needs Python; `.ci/run jsonql` runs it"]
fn only_a_database_that_was_made_or_handed_over_is_changed() {
    let folder = Folder::with(&[("empty.db", ""), ("notes.txt", "mine")]);
    let sqlite = |file, handed_over| {
        let settings = [
            ("DB_TYPE", "sqlite"),
            ("DB_FILENAME", file),
            ("DROP_TABLES_IN", handed_over),
        ];
        provision(&folder, &settings)
    };
    // The second time, the file is one that it has made.
    for file in ["new.db", "new.db", "empty.db", "empty.db"] {
        sqlite(file, "").exits(0);
        assert_eq!(query(&folder, file, "SELECT id FROM users"), "(1,)");
    }

    query(
        &folder,
        "users.db",
        "CREATE TABLE users AS SELECT 4711 AS id",
    );
    query(&folder, "other.db", "CREATE TABLE other (id)");
    for file in ["users.db", "other.db", "notes.txt"] {
        let before = fs::read(folder.path(file)).unwrap();
        for handed_over in ["", "yes", "new.db"] {
            sqlite(file, handed_over).exits_saying(1, "DROP_TABLES_IN");
            assert_eq!(fs::read(folder.path(file)).unwrap(), before);
        }
    }
    sqlite("users.db", "users.db").exits(0);
    assert_eq!(query(&folder, "users.db", "SELECT id FROM users"), "(1,)");
    // A database is handed over for one run, and not for good.
    sqlite("users.db", "").exits(1);

    let server = Mock::new(|_| reply(500, ""));
    for kind in ["postgres", "mysql", "mongodb"] {
        let dsn = format!("{kind}://me:sesame@{}/mine", server.address());
        let another = format!("{dsn} jsonql_test");
        let settings = [
            ("DB_TYPE", kind),
            ("DB_DSN", &dsn),
            ("DB_NAME", "mine"),
            ("DROP_TABLES_IN", &another),
        ];
        provision(&folder, &settings)
            .exits_saying(1, "DROP_TABLES_IN")
            .omits("sesame");
    }
}

#[test]
#[ignore = "needs Python; `.ci/run jsonql` runs it"]
fn a_relative_file_name_starts_from_where_the_kit_is_run() {
    let (folder, server) = (Folder::new(), Mock::new(|_| reply(200, r#"{"data": []}"#)));
    folder.copy("examples/jsonql", "example");
    folder.replace(
        "example/engines/running.toml",
        "127.0.0.1:8080",
        &server.address(),
    );
    let check = folder.command("check simple --root example --engine example/engines/running.toml");
    run_with(
        &folder,
        check,
        &[("DB_TYPE", "sqlite"), ("DB_FILENAME", "data.db")],
    )
    .exits(1);

    assert_eq!(
        query(&folder, "data.db", "SELECT MIN(id) FROM users"),
        "(1,)"
    );
    assert!(!folder.path("example/engines/data.db").exists());
}
