//! The `latenta` program. Each command is one file that parses, calls the library and prints.
//!
//! They share a `Context`, which opens inputs (`reading`), writes results (`rows`) and talks to the user (`console`).

mod answers;
mod categories;
mod classify;
mod console;
mod evaluate;
mod fit;
mod input_args;
mod labels;
mod library;
mod mix;
mod model_args;
mod reading;
mod report;
mod rows;
mod saving;
mod search;
mod serve;
mod stories;
mod suggest;
mod tally;
mod topics;
mod trends;
mod update;
mod vectors;

use std::ffi::OsString;
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use anyhow::{Result, ensure};
use clap::{CommandFactory, Parser};

use console::Console;
use rows::{Format, Rows};

/// More than any machine has cores; each thread costs a stack and buffers.
const MAX_THREADS: usize = 1024;

/// Finds and names the topics in unlabelled documents, then sorts new text into them.
#[derive(Parser)]
#[command(name = "latenta", bin_name = "latenta", version, max_term_width = 110)]
#[command(after_help = "Start with:
  latenta fit docs/
  latenta classify --text \"The striker scored twice\"")]
struct Cli {
    #[command(subcommand)]
    command: Command,

    /// How to print rows [default: by the output's extension; a table on a terminal, jsonl in a pipe]
    #[arg(long, global = true, ignore_case = true, help_heading = "General", display_order = 900)]
    format: Option<Format>,

    /// Threads to use; results don't depend on it [default: one a core]
    #[arg(long, global = true, value_name = "N", value_parser = threads, help_heading = "General", display_order = 901)]
    threads: Option<usize>,

    /// Print no progress or notes
    #[arg(short, long, global = true, help_heading = "General", display_order = 902)]
    quiet: bool,
}

#[derive(clap::Subcommand)]
enum Command {
    Fit(fit::Args),
    Classify(classify::Args),
    Evaluate(evaluate::Args),
    Topics(topics::Args),
    Update(update::Args),
    Suggest(suggest::Args),
    Categories(categories::Args),
    Stories(stories::Args),
    Search(search::Args),
    Vectors(vectors::Args),
    Trends(trends::Args),
    Report(report::Args),
    Library(library::Args),
    Serve(serve::Args),
    /// Print a script that completes commands and options in a shell
    #[command(after_help = "Example:\n  latenta completions bash > ~/.local/share/bash-completion/completions/latenta")]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

/// What every command is given.
struct Context {
    console: Console,
    /// `--format`, if given.
    format: Option<Format>,
}

impl Context {
    /// A writer of the command's main result, to `output` or else standard output.
    fn rows(&self, output: Option<&Path>) -> Result<Rows> {
        Rows::create(output, self.format, &self.console)
    }
}

/// Runs the program on `args`, whose first is its own name. Returns the exit code: 0, 1 for a failure, or 2 for
/// wrong usage.
pub fn run(args: impl IntoIterator<Item = OsString>) -> u8 {
    let cli = match Cli::try_parse_from(args) {
        Ok(cli) => cli,
        Err(error) => {
            let _ = error.print();
            return if error.use_stderr() { 2 } else { 0 };
        }
    };
    let context = Context { console: Console::new(cli.quiet), format: cli.format };
    match dispatch(cli, &context) {
        Err(error) if !is_closed_pipe(&error) => {
            context.console.error(format_args!("{error:#}"));
            1
        }
        _ => 0,
    }
}

fn dispatch(cli: Cli, context: &Context) -> Result<()> {
    if let Some(threads) = cli.threads {
        let is_set = rayon::ThreadPoolBuilder::new().num_threads(threads).build_global().is_ok();
        ensure!(
            is_set || rayon::current_num_threads() == threads,
            "can't start {threads} threads; leave out --threads"
        );
    }
    match cli.command {
        Command::Fit(args) => fit::run(args, context),
        Command::Classify(args) => classify::run(args, context),
        Command::Evaluate(args) => evaluate::run(args, context),
        Command::Topics(args) => topics::run(args, context),
        Command::Update(args) => update::run(args, context),
        Command::Suggest(args) => suggest::run(args, context),
        Command::Categories(args) => categories::run(args),
        Command::Stories(args) => stories::run(args, context),
        Command::Search(args) => search::run(args, context),
        Command::Vectors(args) => vectors::run(args, context),
        Command::Trends(args) => trends::run(args, context),
        Command::Report(args) => report::run(args, context),
        Command::Library(args) => library::run(args, context),
        Command::Serve(args) => serve::run(args, context),
        Command::Completions { shell } => {
            // Through a buffer, because the generator panics on a closed pipe.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "latenta", &mut script);
            Ok(io::stdout().write_all(&script)?)
        }
    }
}

fn threads(given: &str) -> Result<usize, String> {
    let count = given.parse().ok().filter(|count| (1..=MAX_THREADS).contains(count));
    count.ok_or_else(|| format!("it must be from 1 to {MAX_THREADS}; leave it out to use every core"))
}

/// Whether the reader of the output has left, as `head` does. That is no failure.
fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.chain().filter_map(|cause| cause.downcast_ref::<io::Error>()).any(|io| io.kind() == ErrorKind::BrokenPipe)
}
