//! `pegcount devices`.

use super::fault::BreakArgs;
use super::output::{Format, OutputArgs};
use crate::error::{Error, Result};
use crate::gpu;
use crate::report::text::table::{Table, cells};
use crate::runtime::Options;
use crate::units::counted;

/// List the GPU adapters that --device can choose from, or test the kernels on them
#[derive(clap::Args)]
#[command(after_help = "Examples:
  pegcount devices
  pegcount devices --format json
  pegcount devices --test --device 0")]
pub(super) struct Args {
    /// Run every kernel against its twin on the host, and fail if any differs
    #[arg(long)]
    test: bool,
    /// The one adapter to test: an index, or part of a name [default: all that are available]
    #[arg(long, value_name = "N|NAME", requires = "test")]
    device: Option<String>,
    #[command(flatten)]
    fault: BreakArgs,
    #[command(flatten)]
    output: OutputArgs,
}

pub(super) fn run(args: Args) -> Result<()> {
    args.output.allow(&[Format::Csv])?;
    if args.test { test(&args) } else { list(&args) }
}

fn test(args: &Args) -> Result<()> {
    let tests = crate::enumerate::test_kernels(
        &Options { device: args.device.clone(), ..Options::default() }.with(args.fault.tuning()),
    )?;
    let mut table = Table::new(["device", "kernel", "passed", "difference"]);
    for test in &tests {
        table.push(cells![&*test.device, test.kernel, test.difference.is_none(), test.difference.as_deref()]);
    }
    let printed = args.output.listing("tests", &table);
    match tests.iter().filter(|test| test.difference.is_some()).count() {
        0 => printed,
        failed => Err(Error::check(format!(
            "{} failed; a run does without such a kernel where it can. Please report this table, with that of `pegcount devices`",
            counted(failed, "test")
        ))),
    }
}

fn list(args: &Args) -> Result<()> {
    let mut table =
        Table::new(["index", "name", "kind", "interface", "driver", "default_gpu_memory_mib", "available"]);
    for (index, adapter) in gpu::adapters().iter().enumerate() {
        let info = &adapter.info;
        let (name, interface) = (info.name.as_str(), info.backend.to_string());
        let (driver, mib) = (format!("{} {}", info.driver, info.driver_info), adapter.safe_share() >> 20);
        table.push(cells![
            index,
            name,
            adapter.kind(),
            interface,
            driver.trim(),
            mib,
            adapter.withheld.is_none()
        ]);
        if let Some(setting) = &adapter.withheld {
            args.output.note(&format!("adapter {index} is withheld by {setting}"));
        }
    }
    match gpu::adapters().first() {
        None => args.output.note("no GPU adapter was found, so enumerations run on the CPU"),
        Some(best) if best.is_software() => {
            args.output.note("a software adapter is a program on the CPU; only --backend gpu takes one")
        }
        Some(_) => {}
    }
    args.output.listing("devices", &table)
}
