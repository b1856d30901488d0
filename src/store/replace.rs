//! The one way in which a file gets its name: it is written beside its place, synced, and then renamed.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::error::{Error, Result};

/// The longest chain of symbolic links that is followed.
const MOST_LINKS: usize = 40;
/// A draft is named after its file, with so many random letters and this ending.
const RANDOM_LETTERS: usize = 6;
const DRAFT_ENDING: &str = ".partial";

/// A file that will take the place of another. It is deleted unless it is finished.
pub(crate) struct Draft {
    file: NamedTempFile,
    place: PathBuf,
}

impl Draft {
    /// A link is written through. The draft has the old file's permissions and, where that is allowed, its owner.
    pub fn beside(path: &Path) -> Result<Self> {
        let links = std::iter::successors(Some(path.to_owned()), |link| {
            Some(link.with_file_name("").join(link.read_link().ok()?))
        });
        let place = links.take(MOST_LINKS).last().unwrap_or_default();
        let (old, failed) = (place.metadata().ok(), Error::io("write", path));
        let is_plain = old.as_ref().is_none_or(fs::Metadata::is_file)
            && !place.to_string_lossy().ends_with(std::path::is_separator);
        let name = place.file_name().filter(|_| is_plain && !is_stream(path));
        let name = name.ok_or_else(|| {
            Error::input(format!("{} is not a plain file; give a file's name", path.display()))
        })?;
        // A rename would replace even a file that may not be written.
        old.iter().try_for_each(|_| File::options().write(true).open(&place).map(drop)).map_err(&failed)?;
        let name = String::from_iter(name.to_string_lossy().chars().take(50));
        let file = tempfile::Builder::new()
            .prefix(&name)
            .rand_bytes(RANDOM_LETTERS)
            .suffix(DRAFT_ENDING)
            .make_in(folder_of(&place), |draft| File::create_new(draft))
            .map_err(&failed)?;
        if let Some(old) = old {
            #[cfg(unix)]
            {
                use std::os::unix::fs::{MetadataExt, fchown};
                let _ = fchown(&file, Some(old.uid()), Some(old.gid()))
                    .or_else(|_| fchown(&file, None, Some(old.gid())));
            }
            file.as_file().set_permissions(old.permissions()).map_err(&failed)?;
        }
        Ok(Self { file, place })
    }

    pub fn write(&mut self, bytes: &[u8]) -> Result<()> {
        self.file.as_file().write_all(bytes).map_err(Error::io("write", &self.place))
    }

    pub fn finish(self) -> Result<()> {
        put_in_place(self.file.as_file(), self.file.path(), &self.place)
    }
}

/// Whether `name` is one that a [`Draft`] of the file called `of` may have.
pub(super) fn is_draft_of(of: &str, name: &str) -> bool {
    let random = name.strip_prefix(of).and_then(|rest| rest.strip_suffix(DRAFT_ENDING));
    random.is_some_and(|random| random.len() == RANDOM_LETTERS && random.chars().all(char::is_alphanumeric))
}

/// Whether it is a pipe, a device or an open descriptor, which can only be written where it is.
pub(crate) fn is_stream(path: &Path) -> bool {
    ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc"].iter().any(|folder| path.starts_with(folder))
        || path.metadata().is_ok_and(|old| !old.is_file() && !old.is_dir())
}

/// Writes a whole file. If that fails, any old one is as it was.
pub(crate) fn write_file(path: &Path, bytes: &[u8]) -> Result<()> {
    if is_stream(path) {
        let stream = File::options().append(true).open(path);
        return stream.and_then(|mut stream| stream.write_all(bytes)).map_err(Error::io("write", path));
    }
    let mut draft = Draft::beside(path)?;
    draft.write(bytes)?;
    draft.finish()
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Syncs a file, renames it, and syncs the folder so that the new name survives a power cut.
pub(super) fn put_in_place(file: &File, from: &Path, to: &Path) -> Result<()> {
    file.sync_all().and_then(|()| fs::rename(from, to)).map_err(Error::io("write", to))?;
    sync_folder(folder_of(to));
    Ok(())
}

/// Not every system can sync a folder. A name in it is then the old file's or the new one's, and never half of one.
pub(super) fn sync_folder(folder: &Path) {
    let _ = File::open(folder).and_then(|folder| folder.sync_all());
}
