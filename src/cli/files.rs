//! The files that a command reads and writes: what is refused before the work, and where a picture goes.

use std::path::{Path, PathBuf};

use clap::ArgMatches;

use super::output::{self, Format};
use crate::board::Problem;
use crate::cluster::Team;
use crate::error::{Error, Result};
use crate::store::{Draft, is_stream};

/// The endings of other kinds of picture.
const NOT_SVG: [&str; 14] =
    ["png", "jpg", "jpeg", "gif", "bmp", "webp", "avif", "heic", "tif", "tiff", "ico", "pdf", "eps", "svgz"];

/// Refuses a picture that cannot be written, and any output that would replace an input.
pub(super) fn require_sound(matches: &ArgMatches) -> Result<()> {
    let path = |id: &str| matches.try_get_raw(id).ok().flatten()?.next().map(Path::new);
    let (picture, is_dash) = (path("svg"), |path: &Path| path.as_os_str() == "-");
    if picture.is_some_and(is_dash) {
        if !matches!(matches.try_get_one("format"), Ok(Some(Format::Table))) {
            return Err(Error::input(
                "standard output can hold the picture or the answer; give --svg a file, or drop --format",
            ));
        }
        output::leave_to_a_picture(matches!(matches.try_get_one("quiet"), Ok(Some(true))));
        return Ok(());
    }
    let Some(written) = picture.or(path("written")) else { return Ok(()) };
    let ending = written.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    if picture.is_some() && NOT_SVG.contains(&ending.as_str()) {
        let name = written.with_extension("svg");
        return Err(Error::input(format!(
            "pictures are SVG, not {ending}; give --svg {}, and convert that",
            name.display()
        )));
    } else if is_dash(written) {
        return Err(Error::input("standard output is not a plain file; give a file's name"));
    }
    let is_named = |board: &&Path| Problem::named(&board.to_string_lossy()).is_ok();
    let others = ["finish", "moves", "weights", "tablebase"].into_iter().filter_map(path);
    let inputs = path("board").filter(|board| !is_named(board)).into_iter().chain(others);
    let mut used = inputs
        .map(|input| if is_dash(input) { Path::new("/dev/stdin") } else { input })
        .chain([Path::new("/dev/stdout")]);
    if !is_stream(written)
        && identity(written).is_some_and(|target| used.any(|other| identity(other).as_ref() == Some(&target)))
    {
        let name = written.display();
        return Err(Error::input(format!(
            "{name} is read by this command, or takes its answer; write to another file"
        )));
    }
    picture.map_or(Ok(()), require_writable)
}

/// A value that is equal for every name of one file.
fn identity(path: &Path) -> Option<impl PartialEq> {
    #[cfg(unix)]
    {
        use std::os::unix::fs::MetadataExt;
        path.metadata().ok().map(|file| (file.dev(), file.ino()))
    }
    #[cfg(not(unix))]
    path.canonicalize().ok()
}

/// Refuses a file that could not be written, and leaves it as it was.
pub(super) fn require_writable(path: &Path) -> Result<()> {
    // To open a pipe or a device would already be to use it.
    if is_stream(path) || !Team::current().is_first() { Ok(()) } else { Draft::beside(path).map(drop) }
}

/// Makes and writes a picture, if `--svg` asks for one. Print the answer whatever comes of it.
pub(super) fn draw(path: &Option<PathBuf>, picture: impl FnOnce() -> String) -> Result<()> {
    match path.as_ref().filter(|_| Team::current().is_first()) {
        Some(path) if path.as_os_str() == "-" => {
            std::io::Write::write_all(&mut std::io::stdout(), (picture() + "\n").as_bytes())
                .map_err(Error::output)
        }
        Some(path) => crate::store::write_file(path, picture().as_bytes()),
        None => Ok(()),
    }
}
