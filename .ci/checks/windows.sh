#!/usr/bin/env bash
# The kit passes the compiler's checks for Windows. Nothing is linked or run.
set -euo pipefail

target=x86_64-pc-windows-msvc
[ -d "$(rustc --print target-libdir --target $target)" ] || export RUSTFLAGS="--sysroot=$TOOLS/windows"
# The C in some dependencies is needed only for linking, so empty libraries will do.
mkdir -p target/windows
cat >target/windows/archiver <<'END'
#!/bin/sh
for word; do
  case $word in -out:*) : >"${word#-out:}" ;; *.a) : >"$word" ;; esac
done
END
chmod +x target/windows/archiver
export CC_x86_64_pc_windows_msvc=true AR_x86_64_pc_windows_msvc=$PWD/target/windows/archiver
cargo clippy --locked --target $target --target-dir target/windows -- -D warnings
