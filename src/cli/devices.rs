//! `pegcount devices`.

use super::output::{Format, OutputArgs};
use crate::report::text::table::{Table, cells};
use crate::{Result, gpu};

/// List the GPU adapters that --device can choose from
#[derive(clap::Args)]
#[command(after_help = "Examples:
  pegcount devices
  pegcount devices --format json")]
pub(super) struct Args {
    #[command(flatten)]
    output: OutputArgs,
}

pub(super) fn run(args: Args) -> Result<()> {
    args.output.allow(&[Format::Csv])?;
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
