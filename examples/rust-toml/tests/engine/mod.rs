//! What both ways of testing share: the engine, and the options of the check.

use cxtm::harness::{Check, Engine, Failure, Input, Response};

pub struct Toml;

impl Engine for Toml {
    fn name(&self) -> &str {
        "toml"
    }

    fn read(&self, input: &Input<'_>) -> Result<Response, Failure> {
        Ok(match rust_toml::decode(input.bytes()) {
            Ok(json) => Response::accepted(json),
            Err(error) => Response::rejected(error),
        })
    }
}

/// The suite is where `cxtm fetch toml-1.0` put it, unless the variable `TOML_TEST` holds the
/// absolute path of a checkout of <https://github.com/toml-lang/toml-test>.
pub fn check() -> Check {
    let check = Check::new()
        .preset("toml-1.0")
        .known_failures("known-failures.toml");
    match std::env::var_os("TOML_TEST") {
        Some(root) => check.root(root),
        None => check,
    }
}
