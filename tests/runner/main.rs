//! `check` and the commands that look at suites or write them.

mod authoring;
mod built_in;
mod case_lists;
mod harness;
mod known_failures;
mod layouts;
mod looking;
mod models;
mod output;
mod selection;
mod support;
mod verdicts;
