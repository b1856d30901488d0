//! `pegcount completions`.

use super::output::print;
use crate::error::Result;

/// Print a script with which a shell completes commands and options
#[derive(clap::Args)]
#[command(after_help = "Examples:
  pegcount completions bash > ~/.local/share/bash-completion/completions/pegcount
  pegcount completions fish")]
pub(super) struct Args {
    /// The shell
    shell: clap_complete::Shell,
}

pub(super) fn run(args: Args) -> Result<()> {
    // The generator panics if its writer fails, as a closed pipe does.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut super::grammar(), "pegcount", &mut script);
    print(&String::from_utf8_lossy(&script))
}
