//! How an enumeration was run, or would be.

use serde_json::{Map, Value, json};

use super::wording::with_flags;
use crate::enumerate::walk::origin;
use crate::enumerate::{Profile, Run};
use crate::gpu::KernelUsage;
use crate::questions::Estimate;
use crate::units::{counted, duration, grouped, size};

/// One line, such as `hash method on the CPU, 1.2 s`.
pub(crate) fn sentence(run: &Run) -> String {
    let place = run.place();
    let spilled = match run.spilled {
        (bytes, entries @ 1..) => format!(
            "; wrote {} to disk, {:.2} bytes an entry",
            size(bytes as f64),
            bytes as f64 / entries as f64
        ),
        _ => String::new(),
    };
    let resumed = match run.resumed_from.is_empty() {
        true => String::new(),
        false => format!(", from levels made on {}", origin::in_words(&run.resumed_from)),
    };
    format!(
        "{} method on {place}, {}{resumed}{spilled}{}",
        run.method,
        duration(run.seconds),
        why(&run.reason)
    )
}

/// The line of a run, or one for each run of a double check.
pub(crate) fn sentences(run: &Run, confirmed_by: &[Run]) -> String {
    match confirmed_by {
        [first, second] => format!("{}\nconfirmed by the {}", sentence(first), sentence(second)),
        _ => sentence(run),
    }
}

/// Why `auto` chose as it did, to end a line with.
fn why(reason: &Option<String>) -> String {
    reason.as_ref().map_or(String::new(), |reason| format!(" (auto: {reason})"))
}

/// What `--profile` prints for people.
pub(crate) fn profile_text(Profile { host_seconds, stages, device, sent_bytes, .. }: &Profile) -> String {
    let mut lines = vec![format!("host    {} of processor time", duration(*host_seconds))];
    lines.push(format!("stages  {} by the clock", duration(stages.0.iter().map(|stage| stage.1).sum())));
    lines.extend(stages.0.iter().map(|(name, seconds)| format!("  {name:29}{:>8}", duration(*seconds))));
    if *sent_bytes > 0 {
        lines.push(format!("ranks   {} sent in all", size(*sent_bytes as f64)));
    }
    if device.submissions > 0 {
        lines.push(format!(
            "driver  {} of processor time, to load it and compile the kernels",
            duration(device.start_up_seconds)
        ));
        let time = |seconds: Option<f64>| seconds.map_or("not timed".into(), duration);
        let (submissions, waits) = (counted(device.submissions, "submission"), counted(device.waits, "wait"));
        let buffers = counted(device.allocations, "buffer");
        lines.push(format!("device  {}; {submissions}, {waits}, {buffers}", time(device.device_seconds())));
        let mut kernels = Vec::from_iter(&device.kernels);
        kernels.sort_by(|a, b| b.1.seconds.total_cmp(&a.1.seconds));
        lines.push(format!("  {:29}{:>8}{:>12}{:>10}{:>8}", "kernel", "time", "dispatches", "bytes", "GB/s"));
        lines.extend(kernels.iter().map(|&(name, &KernelUsage { seconds, dispatches, bytes })| {
            let (bytes, timed) = (bytes as f64, Some(seconds).filter(|&seconds| seconds > 0.0));
            let (time, rate) = timed
                .map(|seconds| (duration(seconds), format!("{:.1}", bytes / seconds / 1e9)))
                .unwrap_or_default();
            format!("  {name:29}{time:>8}{:>12}{:>10}{rate:>8}", grouped(dispatches), size(bytes))
        }));
        let [up, down] = [device.uploaded_bytes, device.downloaded_bytes].map(|bytes| size(bytes as f64));
        lines.push(format!("bus     {}; {up} up, {down} down", time(device.bus_seconds)));
    }
    lines.join("\n")
}

pub(crate) fn profile_json(
    Profile { host_seconds, stages, table_builds, device, sent_bytes }: &Profile,
) -> Value {
    let by_kernel = |figure: &dyn Fn(&KernelUsage) -> Option<Value>| {
        Map::from_iter(
            device.kernels.iter().filter_map(|(name, kernel)| Some((name.to_string(), figure(kernel)?))),
        )
    };
    json!({
        "host_seconds": host_seconds,
        "driver_seconds": device.start_up_seconds,
        "device_seconds": device.device_seconds(),
        "bus_seconds": device.bus_seconds,
        "uploaded_bytes": device.uploaded_bytes,
        "downloaded_bytes": device.downloaded_bytes,
        "submissions": device.submissions,
        "waits": device.waits,
        "kernels": by_kernel(&|kernel| device.bus_seconds.map(|_| kernel.seconds.into())),
        "sent_bytes": sent_bytes,
        "stages": Map::from_iter(stages.0.iter().map(|&(name, seconds)| (name.into(), seconds.into()))),
        "allocations": device.allocations,
        "regrown": device.regrown,
        "table_builds": table_builds,
        "kernel_dispatches": by_kernel(&|kernel| Some(kernel.dispatches.into())),
        "kernel_bytes": by_kernel(&|kernel| Some(kernel.bytes.into())),
    })
}

/// The `run` field of an enumeration's JSON answer.
pub(crate) fn json(run: &Run) -> Value {
    let mut fields = json!({
        "backend": run.backend.to_string(),
        "adapter": run.adapter,
        "software_adapter": run.software_adapter,
        "method": run.method.to_string(),
        "seconds": run.seconds,
        "resumed_at": run.resumed_at,
        "resumed_from": run.resumed_from,
        "on_host": run.on_host,
        "retried_after": run.retried,
        "backend_reason": run.reason,
    });
    run.profile.iter().for_each(|profile| fields["profile"] = profile_json(profile));
    fields
}

/// What `--dry-run` prints for people.
pub(crate) fn plan_text(estimate: &Estimate) -> String {
    if let Some(reason) = &estimate.settled_by {
        return format!(
            "plan       none: nothing is enumerated, since a proof settles the question\nproof      {reason}\n"
        );
    }
    let refusal =
        estimate.refusal.as_ref().map(|why| format!("The run would be refused: {}\n", with_flags(why)));
    format!(
        "plan       {} method on the {}, {}{}\npositions  about {:.1e}\nmemory     about {}, of a budget of {}\ndisk       about {}\ntime       about {} on the CPU\n",
        estimate.method,
        estimate.backend.to_string().to_uppercase(),
        counted(estimate.threads, "thread"),
        why(&estimate.reason),
        estimate.positions,
        size(estimate.memory),
        size(estimate.budget as f64),
        size(estimate.disk),
        duration(estimate.seconds)
    ) + &refusal.unwrap_or_default()
}

/// The `plan` field of `--dry-run`'s JSON answer.
pub(crate) fn plan_json(estimate: &Estimate) -> Value {
    json!({
        "backend": estimate.backend.to_string(),
        "method": estimate.method.to_string(),
        "threads": estimate.threads,
        "positions": format!("{:.0}", estimate.positions),
        "memory_bytes": estimate.memory.round(),
        "disk_bytes": estimate.disk.round(),
        "seconds": estimate.seconds,
        "backend_reason": estimate.reason,
        "settled_by": estimate.settled_by,
        "refusal": estimate.refusal.as_ref().map(with_flags),
    })
}
