fn main() -> std::process::ExitCode {
    // Left alone, glibc raises these bounds as it goes, and then each thread keeps the tables that it has freed. Here
    // a batch of documents is still reused, and anything larger goes back to the system: a sixth less memory in a fit.
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: `mallopt` takes plain numbers, and no other thread has started.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, 1 << 20);
        libc::mallopt(libc::M_TRIM_THRESHOLD, 2 << 20);
    }
    // A parser's panic on a damaged file is reported as that file's error, so it needs no message of its own.
    let report = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if !latenta::input::is_catching_panics() {
            report(panic);
        }
    }));
    latenta::cli::run(std::env::args_os()).into()
}
