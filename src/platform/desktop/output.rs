//! Writing a file whole or not at all.

use std::fs::{self, File, OpenOptions};
use std::io::{self, ErrorKind, Seek, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use tempfile::TempPath;

/// How long to wait for a virus scanner, an indexer or a sync client to let go of a file, and how often to try it.
const PATIENCE: Duration = Duration::from_secs(2);
const RETRIES: u32 = 40;

/// An output that replaces the file at its path only once it is committed.
///
/// Until then it has no name, so however the program ends, the old file is intact and nothing lies beside it.
pub(crate) struct Draft {
    /// `None` once the reader of a pipe has gone.
    file: Option<File>,
    /// `None` for a device or a pipe, which is written in place.
    target: Option<PathBuf>,
}

impl Draft {
    pub fn create(path: &Path) -> io::Result<Self> {
        if is_stream(path) {
            return Ok(Self { file: Some(OpenOptions::new().append(true).open(path)?), target: None });
        }
        let target = resolve(path)?;
        if target.exists() {
            // This refuses a read-only file, which a rename would not.
            retry(is_locked, || OpenOptions::new().write(true).open(&target))?;
        }
        Ok(Self { file: Some(tempfile::tempfile_in(folder_of(&target))?), target: Some(target) })
    }

    /// Whether it is a pipe whose reader has closed it, as `head` does. That is no failure.
    #[cfg(feature = "app")]
    pub fn is_unread(&self) -> bool {
        self.file.is_none()
    }

    pub fn commit(self) -> io::Result<()> {
        let (Some(file), Some(target)) = (self.file, self.target) else { return Ok(()) };
        let named = name_in(folder_of(&target), file)?;
        if let Ok(old) = fs::metadata(&target) {
            // FAT, and many network and phone mounts, have no permissions to set.
            _ = fs::set_permissions(&named, old.permissions());
        }
        // Windows denies access to a file that is open elsewhere.
        retry(|error| is_locked(error) || error.kind() == ErrorKind::PermissionDenied, || fs::rename(&named, &target))
    }
}

impl Write for Draft {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self.file.as_mut().map(|file| file.write(bytes)) {
            Some(Err(error)) if error.kind() == ErrorKind::BrokenPipe => self.file = None,
            Some(written) => return written,
            None => {}
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub(crate) fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut draft = Draft::create(path)?;
    draft.write_all(bytes)?;
    draft.commit()
}

/// Puts an unnamed file on the disk, under a name that is removed again when it is dropped.
fn name_in(folder: &Path, mut file: File) -> io::Result<TempPath> {
    let mut names = tempfile::Builder::new();
    names.prefix(".topple-");
    // Linux can name the file itself, so that a kill has no time to leave a copy.
    #[cfg(target_os = "linux")]
    {
        use std::os::fd::AsRawFd;

        use rustix::fs::{AtFlags, CWD, linkat};
        sync(&file)?;
        let own = format!("/proc/self/fd/{}", file.as_raw_fd());
        if let Ok(link) = names.make_in(folder, |name| Ok(linkat(CWD, &own, CWD, name, AtFlags::SYMLINK_FOLLOW)?)) {
            return Ok(link.into_temp_path());
        }
    }
    let (mut copy, name) = names.make_in(folder, |name| File::create_new(name))?.into_parts();
    file.rewind()?;
    io::copy(&mut file, &mut copy)?;
    sync(&copy).map(|()| name)
}

/// A file system that cannot sync is no failure, but a disk that turns out to be full or broken is.
fn sync(file: &File) -> io::Result<()> {
    // ERROR_INVALID_FUNCTION and ERROR_NOT_SUPPORTED; ENOTTY, and a Mac's ENOTSUP.
    let codes = if cfg!(windows) { [1, 50] } else { [25, 45] };
    file.sync_all().or_else(|error| match error.kind() {
        ErrorKind::Unsupported | ErrorKind::InvalidInput => Ok(()),
        _ if error.raw_os_error().is_some_and(|code| codes.contains(&code)) => Ok(()),
        _ => Err(error),
    })
}

fn is_locked(error: &io::Error) -> bool {
    // ERROR_SHARING_VIOLATION and ERROR_LOCK_VIOLATION.
    error.kind() == ErrorKind::ResourceBusy || cfg!(windows) && matches!(error.raw_os_error(), Some(32 | 33))
}

fn retry<T>(is_transient: impl Fn(&io::Error) -> bool, attempt: impl Fn() -> io::Result<T>) -> io::Result<T> {
    for _ in 0..RETRIES {
        match attempt() {
            Err(error) if is_transient(&error) => std::thread::sleep(PATIENCE / RETRIES),
            outcome => return outcome,
        }
    }
    attempt()
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Whether `path` is a device, a pipe or one of the program's own streams, which a rename must not replace.
pub(crate) fn is_stream(path: &Path) -> bool {
    ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc/self/fd"].iter().any(|stream| path.starts_with(stream))
        || fs::metadata(path).is_ok_and(|metadata| !metadata.is_file() && !metadata.is_dir())
}

/// The absolute path, through any links, of a file that need not exist yet.
pub(crate) fn resolve(path: &Path) -> io::Result<PathBuf> {
    if path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator) {
        return Err(io::Error::other("this is a folder, not a file"));
    }
    let folder = folder_of(path);
    match (fs::canonicalize(path), path.file_name()) {
        (Err(error), Some(name)) if error.kind() == ErrorKind::NotFound => match fs::read_link(path) {
            Ok(target) => resolve(&folder.join(target)),
            Err(_) if folder.is_dir() => Ok(fs::canonicalize(folder)?.join(name)),
            Err(_) => Err(io::Error::other(format!("there is no folder {}", folder.display()))),
        },
        (resolved, _) => resolved,
    }
}
