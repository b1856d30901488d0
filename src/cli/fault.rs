//! The option that makes a sound adapter act as a faulty one would.

use clap::builder::PossibleValuesParser;

use crate::enumerate;
use crate::gpu::{Faults, Tuning};

#[derive(clap::Args)]
pub(super) struct BreakArgs {
    /// Put a fault into this kernel, to see what a card that gets it wrong would do
    #[arg(
        long,
        value_name = "KERNEL",
        value_parser = PossibleValuesParser::new(enumerate::kernels().map(|kernel| kernel.name)),
        hide_possible_values = true,
        hide_short_help = true
    )]
    break_kernel: Option<String>,
}

impl BreakArgs {
    pub fn tuning(&self) -> Tuning {
        let broken = enumerate::kernels().find(|kernel| Some(kernel.name) == self.break_kernel.as_deref());
        let faults =
            Faults { in_kernel: broken.map(|kernel| (kernel.name, kernel.fault)), ..Faults::default() };
        Tuning { faults, lasting: true, ..Tuning::default() }
    }
}
