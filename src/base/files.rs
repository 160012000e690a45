//! Reading large files quickly, and writing files so that a failure leaves the old one whole.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;

#[cfg(unix)]
const PIECE: u64 = 1 << 20;

/// A buffer for the `size` bytes of `file`, which is left at the first byte that is not in it yet.
///
/// Most of the time of reading a large file goes to faulting in fresh memory, which cores can share.
pub(crate) fn read_start(mut file: &File, size: u64) -> io::Result<Vec<u8>> {
    #[cfg(unix)]
    if size > 2 * PIECE {
        use rayon::prelude::*;
        use std::io::Seek;
        use std::os::unix::fs::FileExt;

        let mut bytes = vec![0; size as usize];
        let pieces = bytes.par_chunks_mut(PIECE as usize).enumerate();
        pieces.try_for_each(|(number, piece)| file.read_exact_at(piece, number as u64 * PIECE))?;
        file.seek(io::SeekFrom::Start(size))?;
        return Ok(bytes);
    }
    Ok(Vec::with_capacity(size as usize))
}

/// Replaces the file at `path` with `bytes`, or leaves it as it was.
pub(crate) fn write(path: &Path, bytes: impl AsRef<[u8]>) -> io::Result<()> {
    write_with(path, |out| out.write_all(bytes.as_ref()))
}

/// Replaces the file at `path` with what `fill` writes, or leaves it as it was.
pub(crate) fn write_with(
    path: &Path,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let fill = |file: &File| {
        let mut out = BufWriter::new(file);
        fill(&mut out)?;
        out.flush()
    };
    let old = fs::metadata(path).ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        // A device or a pipe, such as /dev/null, must be written to and not replaced.
        return fill(&File::options().write(true).open(path)?);
    }
    // Renaming onto a symbolic link would replace the link.
    let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let folder = path.parent().unwrap_or(&path);
    let create = |draft: &Path| File::create_new(draft);
    let draft = tempfile::Builder::new()
        .prefix(".cxtm-")
        .make_in(folder, create)?;
    if let Some(old) = old {
        draft.as_file().set_permissions(old.permissions())?;
    }
    fill(draft.as_file())?;
    draft.persist(path)?;
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_write_leaves_the_old_file_and_nothing_else() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("out");
        write(&path, "old").unwrap();
        let failed = write_with(&path, |out| {
            out.write_all(b"new").and(Err(io::Error::other("full")))
        });
        assert!(failed.is_err());
        assert_eq!(fs::read(&path).unwrap(), b"old");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
