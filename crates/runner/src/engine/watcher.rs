//! Ends the engines if this process is killed and cannot do so itself.
//!
//! A shell reads the list of running process groups from a pipe that only this process can write
//! to. However this process ends, the pipe closes, and the shell kills the groups of the last list.

use std::io::Write;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::sync::{LazyLock, Mutex};

use base::lock;

/// Only Linux lists a process's children, by which those that have left the group are found.
/// That needs a /proc in which the shell has its own id, as another PID namespace's is not.
const SCRIPT: &str = r#"
trap '' HUP INT QUIT TERM
while read -r line; do groups=$line; done
read -r own rest </proc/self/stat
family() {
    echo "$1"
    [ "$own" = $$ ] || return
    for child in $(cat /proc/"$1"/task/*/children); do family "$child"; done
}
for group in $groups; do kill -s KILL -- "-$group" $(family "$group"); done
"#;

struct Watcher {
    /// `None` on a system without a shell, where only this process can end the engines.
    shell: Option<Child>,
    groups: Vec<u32>,
}

static WATCHER: LazyLock<Mutex<Watcher>> = LazyLock::new(|| {
    let shell = Command::new("/bin/sh")
        .args(["-c", SCRIPT, "cxtm-watcher"])
        .current_dir("/")
        // It must survive a signal to this process's whole group.
        .process_group(0)
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn();
    Mutex::new(Watcher {
        shell: shell.ok(),
        groups: Vec::new(),
    })
});

/// Starts the shell, so that no engine has to run unwatched meanwhile.
pub(super) fn start() {
    LazyLock::force(&WATCHER);
}

pub(super) fn watch(group: u32) {
    let mut watcher = lock(&WATCHER);
    watcher.groups.push(group);
    watcher.send_groups();
}

/// The group has ended, and its id may go to another process.
pub(super) fn forget(group: u32) {
    let mut watcher = lock(&WATCHER);
    watcher.groups.retain(|&other| other != group);
    watcher.send_groups();
}

impl Watcher {
    fn send_groups(&mut self) {
        let groups = Vec::from_iter(self.groups.iter().map(u32::to_string));
        if let Some(pipe) = self.shell.as_mut().and_then(|shell| shell.stdin.as_mut()) {
            // A run goes on even if someone has killed the shell.
            let _ = pipe.write_all((groups.join(" ") + "\n").as_bytes());
        }
    }
}
