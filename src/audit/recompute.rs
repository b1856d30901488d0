//! Computes each published figure by running this same binary, just as a user would.

use std::collections::{BTreeSet, HashMap};
use std::io::{self, Read};
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use serde_json::Value;

use super::figures::{Figure, Tier};
use super::verify::{Comparison, compare};
use crate::board::Problem;
use crate::enumerate::Column;
use crate::error::{Error, Result};
use crate::gpu::Tuning;
use crate::runtime::{Backend, Context, Options};

/// The commands that take the options of a run.
const ENUMERATIONS: [&str; 2] = ["count", "levels"];
/// The fields of their answers that kernels can compute. The CPU finds the fewest moves, wherever the levels were made.
const BY_KERNELS: [&str; 4] = ["levels", "solutions", "by_finish", "games"];

/// A figure, with its terms compared.
pub(crate) struct Recomputed<'a> {
    pub figure: &'a Figure,
    pub terms: Vec<Comparison>,
    /// The adapter, if its kernels computed the figure.
    pub adapter: Option<String>,
    /// Whether its command failed, so that nothing computed it.
    pub has_failed: bool,
}

/// The figures that this machine can run.
pub(crate) fn runnable(mut figures: Vec<Figure>, context: &Context) -> Result<Vec<Figure>> {
    figures.retain(|figure| figure.tier != Tier::Gpu || context.options.backend != Backend::Cpu);
    let demanded = context.options.backend == Backend::Gpu || context.options.device.is_some();
    if demanded || figures.iter().any(|figure| figure.tier == Tier::Gpu) {
        let backend = if context.options.backend == Backend::Cpu { Backend::Cpu } else { Backend::Gpu };
        let probe =
            Options { backend, device: context.options.device.clone(), depth: Some(0), ..Options::default() };
        match crate::questions::levels(&Problem::named("triangle:4")?, &[Column::Positions], &probe) {
            Ok(_) => {}
            Err(error) if demanded => return Err(error),
            Err(error) => {
                context.note(&format!("the GPU rows are left out: {}", error.message().cause()));
                figures.retain(|figure| figure.tier != Tier::Gpu);
            }
        }
    }
    if figures.is_empty() {
        return Err(Error::input("those figures need a GPU; give another --backend, or change --only"));
    }
    Ok(figures)
}

/// The figures that are reached by the deadline. `warn` is told of a failed command.
pub(crate) fn recompute<'a>(
    figures: &'a [Figure],
    context: &Context,
    warn: &dyn Fn(&str),
) -> Vec<Recomputed<'a>> {
    let mut said = BTreeSet::new();
    let mut answers: HashMap<Vec<String>, Option<Value>> = HashMap::new();
    let compared = |figure: &'a Figure| {
        let answer = answers.entry(arguments(figure, context)).or_insert_with_key(|arguments| {
            let command = format!("pegcount {}", arguments.join(" "));
            if figure.tier != Tier::Quick {
                context.note(&command);
            }
            ask(arguments, context.deadline.left()).unwrap_or_else(|error| {
                warn(&format!("`{command}` failed: {error}"));
                Some(Value::Null)
            })
        });
        let (answer, field) =
            (answer.as_ref()?, figure.reading.split(['.', '|']).next().unwrap_or_default().trim());
        setbacks(&answer["run"])
            .filter(|setback| said.insert(setback.clone()))
            .for_each(|setback| context.note(&setback));
        let is_by_kernels = BY_KERNELS.contains(&field) && !figure.command.contains("--by-moves");
        Some(Recomputed {
            figure,
            terms: compare(figure, answer),
            adapter: adapter(&answer["run"]).filter(|_| is_by_kernels),
            has_failed: answer.is_null(),
        })
    };
    figures.iter().map_while(compared).collect()
}

/// The adapter of a command's run, if it had one. A software adapter is never called a GPU.
fn adapter(run: &Value) -> Option<String> {
    let software =
        if run["software_adapter"] == true { ", a software adapter and not a real GPU" } else { "" };
    run["adapter"].as_str().map(|name| format!("{name}{software}"))
}

/// What a command would have said of its GPU, had it not been quiet.
fn setbacks(run: &Value) -> impl Iterator<Item = String> {
    let kernels = run["on_host"].as_array().into_iter().flatten().filter_map(Value::as_str);
    let kernels = kernels.map(|kernel| {
        format!("{kernel} fails its test, so it is not used; `pegcount devices --test` says how")
    });
    kernels
        .chain(run["retried_after"].as_str().map(|failure| format!("a command had to try again: {failure}")))
}

/// The figure's command, on the chosen back end unless it names its own.
fn arguments(figure: &Figure, context: &Context) -> Vec<String> {
    let mut arguments: Vec<String> = figure.command.split_whitespace().map(str::to_owned).collect();
    let has = |flag: &str| figure.command.contains(flag);
    if arguments.first().is_some_and(|command| ENUMERATIONS.contains(&command.as_str()))
        && !has("--backend cpu")
        && !has("--by-moves")
    {
        if !has("--backend") && context.options.backend != Backend::Auto {
            arguments.extend(["--backend".into(), context.options.backend.to_string()]);
        }
        arguments.extend(context.options.device.iter().map(|device| format!("--device={device}")));
        arguments.extend(
            Tuning::of(context).faults.in_kernel.map(|(kernel, _)| format!("--break-kernel={kernel}")),
        );
    }
    arguments
}

/// Runs the command, and gives `None` if the time ran out. The command is killed then: under a limit of its own it
/// might give up early, and that would pass for a mismatch.
fn ask(arguments: &[String], time: Option<Duration>) -> io::Result<Option<Value>> {
    let mut command = Command::new(std::env::current_exe()?);
    crate::cluster::keep_out_of_the_job(&mut command);
    command.args(arguments).args(["--format", "json", "--quiet"]);
    let mut child = command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
    let (stdout, (sender, printed)) = (child.stdout.take(), mpsc::channel());
    std::thread::spawn(move || {
        let mut bytes = Vec::new();
        stdout.map(|mut stdout| sender.send(stdout.read_to_end(&mut bytes).map(|_| bytes)))
    });
    let printed = match printed.recv_timeout(time.unwrap_or(Duration::MAX)) {
        Err(RecvTimeoutError::Timeout) => return child.kill().and(child.wait()).map(|_| None),
        printed => printed.map_err(io::Error::other)??,
    };
    let output = child.wait_with_output()?;
    let answer = serde_json::from_slice(&printed).ok().filter(|_| output.status.success());
    let fault = || {
        io::Error::other(format!("{} ({})", String::from_utf8_lossy(&output.stderr).trim(), output.status))
    };
    answer.map(Some).ok_or_else(fault)
}
