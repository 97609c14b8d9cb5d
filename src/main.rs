fn main() -> std::process::ExitCode {
    // Left alone, glibc raises these bounds as it goes, and then each thread keeps the matrices that it has freed.
    // At 2 MiB batches are still reused, and matrices go back to the system: a quarter less memory in a large fit.
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: `mallopt` takes plain numbers, and no other thread has started.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, 2 << 20);
        libc::mallopt(libc::M_TRIM_THRESHOLD, 8 << 20);
    }
    latenta::cli::run(std::env::args_os()).into()
}
