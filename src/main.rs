// Fewer page faults than the system's allocator, and quicker at freeing what another thread allocated.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    latenta::cli::run(std::env::args_os()).into()
}
