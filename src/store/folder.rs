//! A work folder: whose it is, who is using it, and what its files are called.

use std::collections::BTreeMap;
use std::fs::{self, File, TryLockError};
use std::io::{ErrorKind, Read};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::replace::{is_draft_of, sync_folder};
use super::{FORMAT, LevelFile, require_known_format, write_file};
use crate::error::{Error, Remedy, Result, Setting};

const MANIFEST: &str = "pegcount.json";
/// The most bytes of a manifest that are read.
const MANIFEST_BYTES: u64 = 1 << 20;
const LOCK: &str = "pegcount.lock";
/// The subfolder for levels that are not to be resumed from, and for a note on each adapter that is the cause.
const SET_ASIDE: &str = "set-aside";

/// What runs have chosen for the layout of their pages, by name.
pub(crate) type Choices = BTreeMap<String, Vec<u64>>;

#[derive(Serialize, Deserialize)]
struct Manifest {
    format: u64,
    #[serde(default)]
    problem: String,
    #[serde(default)]
    checksum: String,
    #[serde(default)]
    choices: Choices,
    #[serde(default)]
    choices_checksum: String,
}

impl Manifest {
    fn new(problem: &str, choices: Choices) -> Self {
        let choices_checksum = if choices.is_empty() {
            String::new()
        } else {
            checksum(&serde_json::json!(choices).to_string())
        };
        Self {
            format: FORMAT.into(),
            problem: problem.into(),
            checksum: checksum(problem),
            choices,
            choices_checksum,
        }
    }

    fn is_sound(&self) -> bool {
        let sound = Self::new(&self.problem, self.choices.clone());
        (&self.checksum, &self.choices_checksum) == (&sound.checksum, &sound.choices_checksum)
    }

    fn write(&self, path: &Path) -> Result<()> {
        write_file(path, format!("{:#}\n", serde_json::json!(self)).as_bytes())
    }
}

/// One process's share of one stored level.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Part {
    /// Identifies the problem, the stage and the layout of its pages.
    pub series: u64,
    pub step: usize,
    pub parts: usize,
    pub part: usize,
}

impl Part {
    fn file_name(self, ending: &str) -> String {
        format!("{:016x}-{:03}-{}of{}.{ending}", self.series, self.step, self.part + 1, self.parts)
    }

    fn parse(name: &str, ending: &str) -> Option<Self> {
        let (series, rest) = name.split_once('-')?;
        let (step, rest) = rest.split_once('-')?;
        let (part, parts) = rest.split_once('.')?.0.split_once("of")?;
        let this = Self {
            series: u64::from_str_radix(series, 16).ok()?,
            step: step.parse().ok()?,
            parts: parts.parse().ok()?,
            part: part.parse::<usize>().ok()?.checked_sub(1)?,
        };
        (this.file_name(ending) == name && this.part < this.parts).then_some(this)
    }

    /// What the file's header must say, so that a renamed file is not taken for another level.
    pub(super) fn identity(self) -> u64 {
        xxh3_64(self.file_name("level").as_bytes())
    }
}

/// The lock file. Closing it is not enough to free it: a child that any thread forks shares the lock for as long as it
/// has a copy of the file, and would keep the next run out.
#[derive(Debug)]
struct Lock(File);

impl Drop for Lock {
    fn drop(&mut self) {
        // Unlocking fails only where no lock was had.
        let _ = self.0.unlock();
    }
}

/// A folder that belongs to one problem.
#[derive(Debug)]
pub(crate) struct Folder {
    path: PathBuf,
    problem: String,
    /// Held for as long as the run lives; the system lets go of it however the process ends.
    _lock: Option<Lock>,
}

impl Folder {
    /// Takes the folder for this run, or refuses it and leaves it untouched. Only if `is_forced` may it go unlocked.
    pub fn claim(path: &Path, problem: &str, is_forced: bool) -> Result<Self> {
        fs::create_dir_all(path).map_err(Error::io("make the work folder", path))?;
        let manifest = path.join(MANIFEST);
        read_manifest(&manifest, problem)?;
        let lock_path = path.join(LOCK);
        // Windows locks no file that is open only to append.
        let lock = File::options().read(true).write(true).create(true).truncate(false).open(&lock_path);
        let lock = Lock(lock.map_err(Error::io("create", &lock_path))?);
        judge(lock.0.try_lock(), path, is_forced)?;
        // Asked again under the lock: another run may have come and gone in between.
        if read_manifest(&manifest, problem)?.is_none() {
            Manifest::new(problem, Choices::new()).write(&manifest)?;
        }
        // A run that was killed as it wrote the manifest left a draft of it.
        for entry in fs::read_dir(path).map_err(Error::io("list", path))?.flatten() {
            if entry.file_name().to_str().is_some_and(|name| is_draft_of(MANIFEST, name)) {
                remove(&entry.path())?;
            }
        }
        Ok(Self { _lock: Some(lock), ..Self::join(path, problem) })
    }

    /// Uses a folder that another process of the same run has claimed.
    pub fn join(path: &Path, problem: &str) -> Self {
        Self { path: path.to_owned(), problem: problem.into(), _lock: None }
    }

    /// The choices that are on record. A manifest that cannot be used has none, and [`Self::claim`] says why.
    pub fn choices(&self) -> Choices {
        read_manifest(&self.path.join(MANIFEST), &self.problem)
            .ok()
            .flatten()
            .map(|manifest| manifest.choices)
            .unwrap_or_default()
    }

    /// Records the choices that are not yet on record. Call it on a folder that has been claimed.
    pub fn record(&self, mut choices: Choices) -> Result<()> {
        let known = self.choices();
        choices.extend(known.clone());
        if choices == known {
            Ok(())
        } else {
            Manifest::new(&self.problem, choices).write(&self.path.join(MANIFEST))
        }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The number shared by the files of one walk over this problem.
    pub fn series(&self, walk: &str) -> u64 {
        xxh3_64(format!("{}\n{walk}", self.problem).as_bytes())
    }

    pub(super) fn sealed(&self, part: Part) -> PathBuf {
        self.path.join(part.file_name("level"))
    }

    pub(super) fn partial(&self, part: Part) -> PathBuf {
        self.path.join(part.file_name("partial"))
    }

    /// The sealed files of a series, in order.
    pub fn list(&self, series: u64) -> Result<Vec<Part>> {
        self.ending_in(Some(series), "level")
    }

    /// The bytes of all the levels that it holds, whole or not.
    pub fn stored_bytes(&self) -> u64 {
        let paths = |ending| {
            let parts = self.ending_in(None, ending).unwrap_or_default();
            parts.into_iter().map(move |part| self.path.join(part.file_name(ending)))
        };
        paths("level")
            .chain(paths("partial"))
            .filter_map(|path| path.metadata().ok())
            .map(|file| file.len())
            .sum()
    }

    /// Deletes the sealed files of a series that `obsolete` picks. Only names that this code makes can match.
    pub fn prune(&self, series: u64, obsolete: impl Fn(Part) -> bool) -> Result<()> {
        self.list(series)?
            .into_iter()
            .filter(|&part| obsolete(part))
            .try_for_each(|part| remove(&self.sealed(part)))
    }

    /// Deletes what an interrupted run of a series left half written.
    pub fn prune_partial(&self, series: u64) -> Result<()> {
        self.ending_in(Some(series), "partial")?.into_iter().try_for_each(|part| remove(&self.partial(part)))
    }

    /// Where the note on that adapter is, if its levels have been set aside.
    pub fn note_on(&self, adapter: &str) -> PathBuf {
        self.path.join(SET_ASIDE).join(format!("{}.txt", checksum(adapter)))
    }

    /// Moves away the sealed files, of any series, whose summaries are suspect. Then leaves a note on the adapter,
    /// and says how many files there were. Several ranks may do so at once.
    pub fn set_aside(&self, is_suspect: impl Fn(&[u8]) -> bool, adapter: &str, note: &str) -> Result<usize> {
        let (aside, mut moved) = (self.path.join(SET_ASIDE), 0);
        fs::create_dir_all(&aside).map_err(Error::io("make", &aside))?;
        for part in self.ending_in(None, "level")? {
            let path = self.sealed(part);
            let outcome = LevelFile::open(&path, part.identity()).and_then(|(file, _, summary)| {
                drop(file);
                is_suspect(&summary)
                    .then(|| {
                        fs::rename(&path, aside.join(part.file_name("level")))
                            .map_err(Error::io("move", &path))
                    })
                    .transpose()
            });
            match outcome {
                // No run resumes from a damaged file.
                Err(Error::Damaged { .. }) => {}
                Err(Error::Io { source, .. }) if source.kind() == ErrorKind::NotFound => {}
                outcome => moved += outcome?.iter().count(),
            }
        }
        // A suspect level must not come back after a power cut.
        sync_folder(&self.path);
        write_file(&self.note_on(adapter), note.as_bytes()).map(|()| moved)
    }

    fn ending_in(&self, series: Option<u64>, ending: &str) -> Result<Vec<Part>> {
        let mut parts = Vec::new();
        for entry in fs::read_dir(&self.path).map_err(Error::io("list", &self.path))? {
            let name = entry.map_err(Error::io("list", &self.path))?.file_name();
            let part = name.to_str().and_then(|name| Part::parse(name, ending));
            parts.extend(part.filter(|part| series.is_none_or(|series| part.series == series)));
        }
        parts.sort_unstable();
        Ok(parts)
    }
}

/// Some network file systems have no locks. Two runs in one folder would write the same files.
fn judge(attempt: Result<(), TryLockError>, folder: &Path, is_forced: bool) -> Result<()> {
    let folder = folder.display();
    match attempt {
        Err(TryLockError::WouldBlock) => Err(Error::input(format!("{folder} is in use by another run"))
            .or("wait for it")
            .or(Remedy::Change(Setting::WorkDir))),
        Err(TryLockError::Error(error)) if !is_forced => Err(Error::input(format!(
            "{folder} cannot be locked ({error}), so another run could spoil its files"
        ))
        .or(Remedy::give(Setting::WorkDir, "on another file system"))
        .or(Remedy::give(Setting::Force, "if no other run will use it"))),
        _ => Ok(()),
    }
}

fn remove(path: &Path) -> Result<()> {
    fs::remove_file(path).map_err(Error::io("remove", path))
}

fn checksum(problem: &str) -> String {
    format!("{:016x}", xxh3_64(problem.as_bytes()))
}

/// The manifest, if there is one. One that is not this problem's is an error.
fn read_manifest(path: &Path, problem: &str) -> Result<Option<Manifest>> {
    let mut bytes = Vec::new();
    match File::open(path).and_then(|file| file.take(MANIFEST_BYTES).read_to_end(&mut bytes)) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
        outcome => outcome.map_err(Error::io("read", path))?,
    };
    let manifest = serde_json::from_slice::<Manifest>(&bytes).ok();
    if let Some(manifest) = &manifest {
        require_known_format(manifest.format, path)?;
    }
    match manifest.filter(Manifest::is_sound) {
        Some(manifest) if manifest.problem == problem => Ok(Some(manifest)),
        Some(_) => Err(Error::input(format!("{} belongs to another problem", path.display()))
            .or(Remedy::Change(Setting::WorkDir))),
        None => Err(Error::input(format!("{} is damaged or was not written by pegcount", path.display()))
            .or("move it away and run again (the levels beside it will be used)")
            .or(Remedy::Change(Setting::WorkDir))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_folder_is_free_after_its_run_though_a_child_has_a_copy_of_the_lock() {
        let path = tempfile::tempdir().unwrap();
        let claim = || Folder::claim(path.path(), "problem", false);
        let first = claim().unwrap();
        let _inherited = first._lock.as_ref().unwrap().0.try_clone().unwrap();
        // A run that is refused frees nothing.
        assert!(claim().is_err() && claim().is_err());
        drop(first);
        claim().unwrap();
    }

    #[test]
    fn a_killed_runs_draft_of_the_manifest_is_deleted_and_nothing_else() {
        let folder = tempfile::tempdir().unwrap();
        std::mem::forget(super::super::replace::Draft::beside(&folder.path().join(MANIFEST)).unwrap());
        fs::write(folder.path().join("pegcount.json.partial"), "mine").unwrap();
        Folder::claim(folder.path(), "problem", false).unwrap();
        let mut names =
            Vec::from_iter(fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().file_name()));
        names.sort();
        assert_eq!(names, [MANIFEST, "pegcount.json.partial", LOCK]);
    }

    #[test]
    fn a_file_system_without_locks_is_refused_unless_forced() {
        let (folder, unsupported) =
            (Path::new("work"), || Err(TryLockError::Error(ErrorKind::Unsupported.into())));
        assert!(
            judge(unsupported(), folder, false).unwrap_err().to_string().contains("work cannot be locked")
        );
        assert!(judge(unsupported(), folder, true).is_ok());
        assert!(judge(Err(TryLockError::WouldBlock), folder, true).is_err());
    }
}
