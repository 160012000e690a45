//! The readers and `cxtm canon`, beyond what the suites' cases can show.

mod bad_input;
mod command;
mod files;
mod fuzzed;
mod messages;
mod support;
