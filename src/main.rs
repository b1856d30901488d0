//! The `pegcount` command.

fn main() -> std::process::ExitCode {
    // Mesa's device-select layer prints two errors when there is no desktop session. It only reorders adapters.
    if cfg!(target_os = "linux") && std::env::var_os("XDG_RUNTIME_DIR").is_none_or(|path| path.is_empty()) {
        // SAFETY: no other thread has started, so nothing reads the environment meanwhile.
        unsafe { std::env::set_var("NODEVICE_SELECT", "1") };
    }
    pegcount::internal::main()
}
