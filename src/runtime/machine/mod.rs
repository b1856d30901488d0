//! What the operating system says about memory, disks and processor time.

#[cfg_attr(target_family = "wasm", path = "no_system.rs")]
mod system;

use std::cell::Cell;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;
use web_time::Instant;

pub(crate) use system::{SYSTEM, System};

/// The memory that this process can use without swapping or being killed.
pub(crate) fn available_memory() -> u64 {
    recent_facts().0
}

static PROCESSES: AtomicUsize = AtomicUsize::new(1);

/// Says that so many processes of one job share this machine, so that each takes only its part by default.
#[cfg(feature = "mpi")]
pub(crate) fn share_among(processes: usize) {
    PROCESSES.store(processes, Relaxed);
}

/// This process's part of the free memory and of the cores.
pub(super) fn own_part() -> (u64, usize) {
    let ((memory, cores), processes) = (recent_facts(), PROCESSES.load(Relaxed));
    // A launcher that binds each process to its own cores has already shared them out.
    let all_cores = (processes > 1).then(system::physical_cores).flatten().unwrap_or(cores);
    (memory / processes as u64, cores.min(all_cores / processes))
}

/// The cores that this process may use.
pub(crate) fn cores() -> usize {
    recent_facts().1
}

/// Idle threads search one another for work, so thousands of them on a few cores never get to any.
pub(super) fn most_threads() -> usize {
    if SYSTEM.is_some() { (8 * cores()).max(64) } else { 1 }
}

/// The free memory and the cores. To find them out takes longer than to answer a small problem, so they are cached for
/// a moment.
fn recent_facts() -> (u64, usize) {
    thread_local!(static LAST: Cell<Option<(Instant, (u64, usize))>> = const { Cell::new(None) });
    let fresh =
        || (Instant::now(), (measure_memory(), std::thread::available_parallelism().map_or(1, usize::from)));
    let last = LAST.get().filter(|last| last.0.elapsed() < Duration::from_millis(50)).unwrap_or_else(fresh);
    LAST.set(Some(last));
    last.1
}

fn measure_memory() -> u64 {
    let free = system::free_memory().unwrap_or(2 << 30);
    let groups = std::fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    [cgroup_room(&groups, Path::new("/sys/fs/cgroup")), address_room()]
        .into_iter()
        .flatten()
        .fold(free, u64::min)
}

/// The addresses that `ulimit -v` and `ulimit -d` leave free when this is first asked, if either is set.
pub(crate) fn address_limit() -> Option<u64> {
    static LEFT: LazyLock<Option<u64>> = LazyLock::new(|| {
        let limits = std::fs::read_to_string("/proc/self/limits").ok()?;
        let left = |(name, used): (&str, &str)| {
            let limit = limits.lines().find_map(|line| line.strip_prefix(name))?.split_whitespace().next()?;
            Some(limit.parse::<u64>().ok()?.saturating_sub(own_status(used)?))
        };
        [("Max address space", "VmSize:"), ("Max data size", "VmData:")].into_iter().filter_map(left).min()
    });
    *LEFT
}

/// The greatest budget within [`address_limit`]. The heap of pages and the allocator each keep the addresses that they
/// once used.
pub(crate) fn address_room() -> Option<u64> {
    address_limit().map(|left| left / 2)
}

/// The least room left in the process's control group or any group above it, under version 1 or 2.
/// Slurm and systemd set their limits below the root, which is the only place that `sysinfo` looks.
fn cgroup_room(groups: &str, root: &Path) -> Option<u64> {
    let rooms = |line: &str| {
        let (mount, limits, (used, prefix), group) = match line.splitn(3, ':').collect::<Vec<_>>()[..] {
            [_, "", group] => {
                (root.to_owned(), &["memory.max", "memory.high"][..], ("memory.current", ""), group)
            }
            [_, kinds, group] if kinds.split(',').any(|kind| kind == "memory") => (
                root.join("memory"),
                &["memory.limit_in_bytes"][..],
                ("memory.usage_in_bytes", "total_"),
                group,
            ),
            _ => return None,
        };
        let room = |folder: &Path| {
            let text =
                |name: &str| std::fs::read_to_string(mount.join(folder).join(name)).unwrap_or_default();
            let number = |text: &str| text.trim().parse::<u64>().ok();
            let limit = limits.iter().filter_map(|name| number(&text(name))).min()?;
            // Cached files give way when memory is wanted.
            let facts = text("memory.stat");
            let fields = facts.lines().filter_map(|line| line.strip_prefix(prefix)?.split_once(' '));
            let cached: u64 = fields
                .filter(|(name, _)| name.ends_with("active_file"))
                .filter_map(|(_, bytes)| number(bytes))
                .sum();
            Some(limit.saturating_sub(number(&text(used)).unwrap_or(0).saturating_sub(cached)))
        };
        Path::new(group.trim_start_matches('/')).ancestors().filter_map(room).min()
    };
    groups.lines().filter_map(rooms).min()
}

/// The most memory that this process has had resident since [`reset_peak_memory`], where the system tells.
pub(crate) fn peak_memory() -> Option<u64> {
    own_status("VmHWM:")
}

/// The memory that this process has resident now, where the system tells.
pub(crate) fn resident_memory() -> Option<u64> {
    own_status("VmRSS:")
}

fn own_status(field: &str) -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix(field))?;
    Some(line.trim().strip_suffix(" kB")?.parse::<u64>().ok()? * 1024)
}

/// Starts [`peak_memory`] afresh, and says whether that worked.
pub(crate) fn reset_peak_memory() -> bool {
    std::fs::write("/proc/self/clear_refs", "5").is_ok()
}

/// The processor time of the calling thread so far; 0 where the system does not tell.
pub(crate) fn thread_seconds() -> f64 {
    system::thread_seconds().unwrap_or(0.0)
}

/// A folder for nameless spill files. A spill to a RAM disk would break the memory budget, so those are passed over.
pub(crate) fn spill_folder() -> PathBuf {
    if SYSTEM.is_none() {
        return "this platform".into();
    }
    let cache = std::env::var_os("HOME").map(|home| PathBuf::from(home).join(".cache"));
    let folders = [Some(std::env::temp_dir()), Some("/var/tmp".into()), cache, Some(".".into())];
    folders.into_iter().flatten().find(|folder| is_on_disk(folder)).unwrap_or_else(std::env::temp_dir)
}

#[cfg(target_os = "linux")]
fn is_on_disk(folder: &Path) -> bool {
    use rustix::fs::{Access, access, statfs};
    const IN_MEMORY: [u32; 2] = [0x0102_1994, 0x8584_58f6]; // tmpfs and ramfs
    access(folder, Access::WRITE_OK)
        .and(statfs(folder))
        .is_ok_and(|facts| !IN_MEMORY.contains(&(facts.f_type as u32)))
}

#[cfg(not(target_os = "linux"))]
fn is_on_disk(folder: &Path) -> bool {
    folder.is_dir()
}

/// The free space on the disk that holds `folder`, or would hold it once made.
pub(crate) fn available_disk(folder: &Path) -> Option<u64> {
    system::free_disk(folder)
}

/// Starts to bring the line with that address into cache.
#[inline(always)]
pub(crate) fn prefetch<T>(_address: *const T) {
    // SAFETY: every such processor has the instruction, and it cannot fault, whatever the address.
    #[cfg(target_arch = "x86_64")]
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(_address.cast())
    };
    // SAFETY: as above.
    #[cfg(target_arch = "aarch64")]
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) _address, options(nostack, readonly, preserves_flags))
    };
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_least_room_in_a_cgroup_above_the_process_is_the_limit() {
        let root = tempfile::tempdir().unwrap();
        for (file, limit) in [
            ("job/step/memory.max", "max"),
            ("job/memory.max", "500"),
            ("job/memory.current", "250"),
            ("job/memory.stat", "anon 100\nfile 160\nactive_file 50\ninactive_file 100"),
            ("memory/old/memory.limit_in_bytes", "300"),
            ("memory/old/memory.usage_in_bytes", "90"),
            ("memory/old/memory.stat", "inactive_file 1\ntotal_inactive_file 40"),
        ] {
            let path = root.path().join(file);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, format!("{limit}\n")).unwrap();
        }
        assert_eq!(cgroup_room("0::/job/step\n", root.path()), Some(400));
        assert_eq!(cgroup_room("4:cpu,memory:/old\n0::/\n", root.path()), Some(250));
        assert_eq!(cgroup_room("0::/\n", root.path()), None);
    }
}
