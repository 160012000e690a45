//! Reading files within a limit, and writing files so that a failure leaves the old one whole.

use std::borrow::Cow;
use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Write};
use std::path::{Component, Path, PathBuf};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_encode};
use tempfile::{NamedTempFile, TempDir};

use super::fault::{self, Fault, Position};
use super::{Limits, ReadError};

/// The path that stands for standard output, on any system.
pub const STDOUT: &str = "/dev/stdout";
/// The start of the name of what is still being written.
pub const DRAFT: &str = ".cxtm-";

/// The bytes of the file at `path`, within the size limit.
pub fn read(path: &Path, limits: Limits) -> Result<Vec<u8>, ReadError> {
    load(path, "it", Position::default(), limits)
        .map_err(|fault| fault.about(&path.display().to_string()))
}

/// All of `source`, within the size limit.
pub fn read_from(source: impl Read, name: &str, limits: Limits) -> Result<Vec<u8>, ReadError> {
    read_into(Vec::new(), source, "it", Position::default(), limits)
        .map_err(|fault| fault.about(name))
}

/// The bytes of the file that a document calls `name` at the position `at`.
pub fn load(path: &Path, name: &str, at: Position, limits: Limits) -> fault::Result<Vec<u8>> {
    let opened = File::open(path).and_then(|file| Ok((file.metadata()?.len(), file)));
    let (size, file) = opened.map_err(|error| unreadable(name, &error, at))?;
    limits.check_size(size, at)?;
    let start = start_in_parallel(&file, size as usize);
    let bytes = start.unwrap_or_else(|| Vec::with_capacity(size as usize));
    read_into(bytes, file, name, at, limits)
}

/// Reads the first `size` bytes of a large file on every core. That pays because most of the time
/// goes to page faults in the new buffer. After `None`, the file is still at its start.
#[cfg(unix)]
fn start_in_parallel(mut file: &File, size: usize) -> Option<Vec<u8>> {
    use rayon::prelude::*;
    use std::io::{Seek, SeekFrom};
    use std::os::unix::fs::FileExt;

    const CHUNK: usize = 4 << 20;
    let mut bytes = (size >= 2 * CHUNK).then(|| vec![0; size])?;
    let chunks = bytes.par_chunks_mut(CHUNK).enumerate();
    let read = chunks.try_for_each(|(at, chunk)| file.read_exact_at(chunk, (at * CHUNK) as u64));
    let moved = read.and_then(|()| file.seek(SeekFrom::Start(size as u64)));
    moved.is_ok().then_some(bytes)
}

#[cfg(not(unix))]
fn start_in_parallel(_file: &File, _size: usize) -> Option<Vec<u8>> {
    None
}

fn read_into(
    mut bytes: Vec<u8>,
    source: impl Read,
    name: &str,
    at: Position,
    limits: Limits,
) -> fault::Result<Vec<u8>> {
    let read = source
        .take(limits.size.saturating_add(1))
        .read_to_end(&mut bytes);
    read.map_err(|error| unreadable(name, &error, at))?;
    limits.check_size(bytes.len() as u64, at)?;
    Ok(bytes)
}

/// As much as can be unpacked of gzip data, be it damaged or not, and other bytes as they are.
/// `None` if there is too much, or if the kit was built without gzip.
pub fn unpacked(bytes: &[u8]) -> Option<Cow<'_, [u8]>> {
    if !bytes.starts_with(b"\x1f\x8b") {
        return Some(bytes.into());
    }
    #[cfg(feature = "documents")]
    {
        let limit = (bytes.len() as u64).max(1 << 20) * Limits::default().expansion;
        let mut decoder = flate2::bufread::MultiGzDecoder::new(bytes).take(limit);
        let mut unpacked = Vec::new();
        let _ = decoder.read_to_end(&mut unpacked);
        (decoder.limit() > 0).then_some(unpacked.into())
    }
    #[cfg(not(feature = "documents"))]
    None
}

fn unreadable(name: &str, error: &io::Error, at: Position) -> Fault {
    at.unreadable(format!("cannot read {name}: {error}"))
}

/// Replaces the file at `path` with `bytes`, or leaves it as it was.
pub fn write(path: &Path, bytes: impl AsRef<[u8]>) -> io::Result<()> {
    write_with(path, |out| out.write_all(bytes.as_ref()))
}

/// Replaces the file at `path` with what `fill` writes, or leaves it as it was.
pub fn write_with(
    path: &Path,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    if !is_replaced(path) {
        return append_with(path, fill);
    }
    // Renaming onto a symbolic link would replace the link.
    let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let folder = path.parent().unwrap_or(&path);
    let (draft, permissions) = match fs::metadata(&path) {
        Ok(old) => (draft_in(folder, 0o600)?, old.permissions()),
        // Only a new file shows which permissions the user's new files get.
        Err(_) => {
            let draft = draft_in(folder, 0o666)?;
            let usual = draft.as_file().metadata()?.permissions();
            (draft, usual)
        }
    };
    // Some file systems have no permissions to set.
    let is_private = with_mode(0o600).is_some_and(|it| draft.as_file().set_permissions(it).is_ok());
    buffered(draft.as_file(), fill)?;
    if is_private || cfg!(not(unix)) {
        draft.as_file().set_permissions(permissions)?;
    }
    draft.persist(path)?;
    Ok(())
}

fn draft_in(folder: &Path, mode: u32) -> io::Result<NamedTempFile> {
    // tempfile would add the draft's random name to an error.
    let create = |draft: &Path| {
        let mut options = File::options();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, mode);
        #[cfg(not(unix))]
        let _ = mode;
        options.write(true).create_new(true).open(draft)
    };
    tempfile::Builder::new()
        .prefix(DRAFT)
        .make_in(folder, create)
}

/// A new folder with a random name, which only its owner can enter. Dropping it removes it.
pub fn private_folder(parent: &Path, prefix: &str) -> io::Result<TempDir> {
    let mut builder = tempfile::Builder::new();
    if let Some(permissions) = with_mode(0o700) {
        builder.permissions(permissions);
    }
    builder.prefix(prefix).rand_bytes(8).tempdir_in(parent)
}

#[cfg(unix)]
fn with_mode(mode: u32) -> Option<fs::Permissions> {
    Some(std::os::unix::fs::PermissionsExt::from_mode(mode))
}

/// On Windows, the temporary folder is the user's own.
#[cfg(not(unix))]
fn with_mode(_mode: u32) -> Option<fs::Permissions> {
    None
}

/// Adds what `fill` writes to the end of the file at `path`, which need not exist.
pub fn append_with(
    path: &Path,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    // Opened anew, these two would not share their position with whatever else writes to them.
    match descriptor(path) {
        Some(1) => buffered(io::stdout().lock(), fill),
        Some(2) => buffered(io::stderr().lock(), fill),
        _ => buffered(File::options().append(true).create(true).open(path)?, fill),
    }
}

fn buffered(
    out: impl Write,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let mut out = BufWriter::new(out);
    fill(&mut out)?;
    out.flush()
}

/// Whether writing to `path` goes through a draft. Devices, pipes and files that the process was
/// given open are written to as they are.
pub fn is_replaced(path: &Path) -> bool {
    descriptor(path).is_none() && fs::metadata(path).ok().is_none_or(|old| old.is_file())
}

/// An output's path as the user gave it, where `-` is standard output.
pub fn or_stdout(path: &Path) -> &Path {
    if path == Path::new("-") {
        Path::new(STDOUT)
    } else {
        path
    }
}

/// Whether `name` is that of a draft. Only a process that was killed outright leaves one.
pub fn is_draft(name: &OsStr) -> bool {
    name.as_encoded_bytes().starts_with(DRAFT.as_bytes())
}

/// The number of the open file that `path` stands for, as `/dev/stdout` does for 1.
pub fn descriptor(path: &Path) -> Option<u32> {
    if path == Path::new(STDOUT) {
        return Some(1);
    }
    let open_files = fs::canonicalize("/dev/fd").ok()?;
    let link = links(path).find(|link| link.parent() == Some(&open_files))?;
    link.file_name()?.to_str()?.parse().ok()
}

/// `path`, then each path that it leads to as a symbolic link, with no link among their folders.
/// None of them need exist.
pub(super) fn links(path: &Path) -> impl Iterator<Item = PathBuf> {
    let in_real_folder = |path: &Path| {
        let path = std::path::absolute(path).ok()?;
        let mut folders = path.ancestors().skip(1);
        folders.find_map(|it| Some(fs::canonicalize(it).ok()?.join(path.strip_prefix(it).ok()?)))
    };
    let next =
        move |link: &PathBuf| in_real_folder(&link.with_file_name(fs::read_link(link).ok()?));
    // Links may form a cycle.
    std::iter::successors(in_real_folder(path), next).take(40)
}

/// The `file:` IRI of `path`, percent-encoded as other programs expect it.
pub fn file_iri(path: &Path) -> io::Result<String> {
    const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC
        .remove(b'-')
        .remove(b'.')
        .remove(b'_')
        .remove(b'~')
        .remove(b':');
    let path = std::path::absolute(path)?;
    // `..` must go, or the base would not be a prefix of what resolves against it.
    let path = match (
        path.components().any(|part| part == Component::ParentDir),
        path.parent(),
        path.file_name(),
    ) {
        (true, Some(folder), Some(name)) => fs::canonicalize(folder)?.join(name),
        _ => path,
    };
    let mut iri = String::from("file://");
    for part in path.components().filter(|part| *part != Component::RootDir) {
        iri.push('/');
        iri.extend(percent_encode(
            part.as_os_str().to_string_lossy().as_bytes(),
            ESCAPED,
        ));
    }
    Ok(iri)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    #[cfg(unix)]
    fn a_draft_is_private_and_the_file_gets_its_usual_permissions() {
        use std::os::unix::fs::PermissionsExt;
        let mode = |path: &Path| fs::metadata(path).unwrap().permissions().mode() & 0o777;
        let folder = tempfile::tempdir().unwrap();
        let [path, usual] = ["out", "usual"].map(|name| folder.path().join(name));
        let fill = |_: &mut dyn Write| {
            let draft = fs::read_dir(folder.path())?.next().unwrap()?;
            assert_eq!(mode(&draft.path()), 0o600);
            Ok(())
        };
        write_with(&path, fill).unwrap();
        fs::write(&usual, "").unwrap();
        assert_eq!(mode(&path), mode(&usual));

        fs::set_permissions(&path, fs::Permissions::from_mode(0o640)).unwrap();
        write(&path, "new").unwrap();
        assert_eq!(mode(&path), 0o640);
    }

    #[test]
    fn a_large_file_is_read_whole_and_in_order() {
        let folder = tempfile::tempdir().unwrap();
        let (path, bytes) = (folder.path().join("large"), b"0123456".repeat(1_300_000));
        fs::write(&path, &bytes).unwrap();
        assert!(read(&path, Limits::default()).unwrap() == bytes);
    }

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
