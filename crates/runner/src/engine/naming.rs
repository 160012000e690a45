//! What to call an engine of which only the command line is known.

/// Programs that run another program or a script, without any version in their names.
const LAUNCHERS: &[&str] = &[
    "bash", "bun", "bundle", "dash", "deno", "dotnet", "elixir", "env", "escript", "go", "java",
    "julia", "lua", "node", "npx", "perl", "php", "poetry", "py", "pypy", "python", "Rscript",
    "ruby", "sh", "tsx", "uv", "uvx", "zsh",
];

/// Their words that stand before the script.
const VERBS: &[&str] = &["exec", "run"];

/// Their options whose value is the next word.
const WITH_VALUE: &[&str] = &[
    "-W",
    "-X",
    "-classpath",
    "-cp",
    "-r",
    "--class-path",
    "--import",
    "--loader",
    "--project",
    "--require",
    "--with",
];

/// The file name of the script that a command runs, or else that of its program.
pub(super) fn of(words: &[String]) -> &str {
    let mut name = file_name(&words[0]);
    let mut rest = words[1..].iter().map(String::as_str);
    while is_launcher(name) {
        match rest.next() {
            Some(word) if WITH_VALUE.contains(&word) => drop(rest.next()),
            Some(word) if word.starts_with('-') && !is_followed_by_code(word) => {}
            Some(word) if VERBS.contains(&word) || name == "env" && word.contains('=') => {}
            Some(word) if is_script(word) => name = file_name(word),
            _ => break,
        }
    }
    name
}

fn is_launcher(name: &str) -> bool {
    let name = name.strip_suffix(".exe").unwrap_or(name);
    LAUNCHERS.contains(&name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.'))
}

/// Such as `-c`, `-ec` and `-pe`.
fn is_followed_by_code(option: &str) -> bool {
    option == "--eval" || option.len() <= 4 && option.ends_with(['c', 'e'])
}

/// Code and placeholders make no name, and nor does `.`.
fn is_script(word: &str) -> bool {
    let is_plain = |c: char| c.is_alphanumeric() || " -_.+@".contains(c);
    let name = file_name(word);
    name.starts_with(|c: char| c.is_alphanumeric() || c == '_') && name.chars().all(is_plain)
}

fn file_name(path: &str) -> &str {
    let name = std::path::Path::new(path).file_name();
    name.and_then(|name| name.to_str()).unwrap_or(path)
}
