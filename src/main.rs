//! The `cxtm` command.

fn main() -> std::process::ExitCode {
    cxtm::cli::main()
}
