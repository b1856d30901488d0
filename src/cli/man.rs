//! `pegcount man`.

use std::path::PathBuf;

use clap_mangen::Man;

use super::output::print;
use crate::error::{Error, Result};
use crate::store::write_file;

/// Print a manual page, or write one for every command
#[derive(clap::Args)]
#[command(after_help = "Examples:
  pegcount man solve
  pegcount man --dir ~/.local/share/man/man1")]
pub(super) struct Args {
    /// The command whose page to print [default: the overview]
    command: Option<String>,
    /// Write all the pages in this folder
    #[arg(long, value_name = "DIR", conflicts_with = "command")]
    dir: Option<PathBuf>,
}

pub(super) fn run(args: Args) -> Result<()> {
    let mut root = super::grammar().disable_help_subcommand(true);
    root.build();
    if let Some(folder) = &args.dir {
        std::fs::create_dir_all(folder).map_err(Error::io("create", folder))?;
        let mut commands = vec![&root];
        while let Some(command) = commands.pop() {
            write_file(&folder.join(Man::new(command.clone()).get_filename()), page(command)?.as_bytes())?;
            commands.extend(command.get_subcommands().filter(|command| !command.is_hide_set()));
        }
        return Ok(());
    }
    let command = match &args.command {
        None => &root,
        Some(name) => root.find_subcommand(name).ok_or_else(|| {
            Error::input(format!(
                "there is no command `{}`; `pegcount --help` lists them",
                name.escape_debug()
            ))
        })?,
    };
    print(&page(command)?)
}

/// The generator files the examples under `EXTRA`, and lets their lines run together.
fn page(command: &clap::Command) -> Result<String> {
    let mut roff = Vec::new();
    let man =
        Man::new(command.clone().after_help(None)).source(concat!("pegcount ", env!("CARGO_PKG_VERSION")));
    man.render(&mut roff).map_err(Error::output)?;
    let examples = command.get_after_help().map(ToString::to_string).unwrap_or_default();
    let line = |line: &str| format!("\\&{}\n", line.trim().replace('\\', "\\e").replace('-', "\\-"));
    let examples: String = examples.lines().skip(1).map(line).collect();
    let examples = if examples.is_empty() { examples } else { format!(".SH EXAMPLES\n.nf\n{examples}.fi\n") };
    Ok(String::from_utf8_lossy(&roff).into_owned() + &examples)
}
