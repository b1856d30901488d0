//! How an enumeration was run, or would be.

use serde_json::{Value, json};

use super::advice::with_flags;
use crate::Estimate;
use crate::enumerate::{Profile, Run};
use crate::units::{counted, duration, size};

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
    format!("{} method on {place}, {}{spilled}{}", run.method, duration(run.seconds), why(&run.reason))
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
pub(crate) fn profile_text(Profile { host_seconds, device, sent_bytes }: &Profile) -> String {
    let mut lines = vec![format!("host    {} of processor time", duration(*host_seconds))];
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
        lines.push(format!("device  {}; {submissions}, {waits}", time(device.device_seconds())));
        let mut kernels = Vec::from_iter(&device.kernels);
        kernels.sort_by(|a, b| b.1.total_cmp(a.1));
        lines.extend(kernels.iter().map(|(name, seconds)| format!("  {name:21}{}", duration(**seconds))));
        let [up, down] = [device.uploaded_bytes, device.downloaded_bytes].map(|bytes| size(bytes as f64));
        lines.push(format!("bus     {}; {up} up, {down} down", time(device.bus_seconds)));
    }
    lines.join("\n")
}

pub(crate) fn profile_json(Profile { host_seconds, device, sent_bytes }: &Profile) -> Value {
    json!({
        "host_seconds": host_seconds,
        "driver_seconds": device.start_up_seconds,
        "device_seconds": device.device_seconds(),
        "bus_seconds": device.bus_seconds,
        "uploaded_bytes": device.uploaded_bytes,
        "downloaded_bytes": device.downloaded_bytes,
        "submissions": device.submissions,
        "waits": device.waits,
        "kernels": device.kernels,
        "sent_bytes": sent_bytes,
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
        "retried_after": run.retried.as_deref().map(with_flags),
        "backend_reason": run.reason.as_deref().map(with_flags),
    });
    run.profile.iter().for_each(|profile| fields["profile"] = profile_json(profile));
    fields
}

/// What `--dry-run` prints for people.
pub(crate) fn plan_text(estimate: &Estimate) -> String {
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
    )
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
    })
}
