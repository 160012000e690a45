//! `cxtm completions` and `cxtm man`.

use crate::support::Folder;

#[test]
fn completions_for_each_shell_know_the_options() {
    let folder = Folder::new();
    for shell in ["bash", "zsh", "fish", "elvish", "PowerShell"] {
        let run = folder.cxtm(&format!("completions {shell}"));
        run.exits_saying(0, "write-known-failures");
    }
    folder.cxtm("completions csh").fails(2, "bash");
}

#[test]
fn every_command_has_a_man_page() {
    let folder = Folder::with(&[("file", "")]);
    folder.cxtm("man new/man1").exits(0);
    assert!(folder.read("new/man1/cxtm.1").contains(r"cxtm\-verify(1)"));
    assert!(folder.read("new/man1/cxtm-check.1").contains(r"\-\-shard"));
    folder.cxtm("man file").fails(2, "cannot write to file");
}
