//! `convert` and `generate` as users run them. The round trips are beside the writers.

mod convert;
mod generate;
