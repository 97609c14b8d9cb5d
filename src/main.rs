fn main() -> std::process::ExitCode {
    latenta::cli::run(std::env::args_os()).into()
}
