//! `latenta serve`.

use std::net::{Ipv4Addr, SocketAddr, ToSocketAddrs};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;

use super::Context;
use super::library::durations::{interval, period};
use super::library::{DEFAULT_LIBRARY, usual_model};
use super::model_args::{DEFAULT_MODEL, explain_missing};
use crate::library::{Library, ModelFile};
use crate::server::{self, Event, Schedule, Server, ServerError, ServerOptions};

/// Serve the model, and a library, as pages, feeds and a JSON API
#[derive(clap::Args)]
#[command(after_help = "Examples:
  latenta serve -l library.sqlite --every 15m --update 30d
  curl localhost:8080/api/classify -d '{\"text\": \"The striker scored twice\"}'
  LATENTA_TOKEN=$(cat token) latenta serve --listen 0.0.0.0:8080")]
pub(super) struct Args {
    /// The model [default: the one that the library last used, or else model.latenta]
    #[arg(short, long, value_name = "MODEL")]
    model: Option<PathBuf>,

    /// Where the model's embedder is now, if it has moved
    #[arg(long, value_name = "FOLDER")]
    embedder: Option<String>,

    /// The library to browse, search and add to [default: none; library.sqlite with --every]
    #[arg(short, long, value_name = "LIBRARY")]
    library: Option<PathBuf>,

    /// Fetch the library's feeds at once, and then at this interval, such as 15m or 1h
    #[arg(long, value_name = "TIME", value_parser = interval)]
    every: Option<Duration>,

    /// Also update the model once a day, on the corrections and the documents of this period, such as 30d
    #[arg(long, value_name = "PERIOD", value_parser = period, requires = "every")]
    update: Option<Duration>,

    /// Also remove the documents older than this once a day, such as 90d, but for corrected ones
    #[arg(long, value_name = "PERIOD", value_parser = period, requires = "every")]
    keep: Option<Duration>,

    /// Host and port, or a port on this machine alone; any but a loopback address needs a token
    #[arg(long, value_name = "ADDRESS", default_value_t = ServerOptions::default().listen, value_parser = address)]
    listen: SocketAddr,

    /// The secret that clients must show; other users can see a flag, so prefer the variable
    #[arg(long, env = "LATENTA_TOKEN", hide_env_values = true)]
    token: Option<String>,
}

pub(super) fn run(args: Args, context: &Context) -> Result<()> {
    let Args { model, embedder, library, every, update, keep, listen, token } = args;
    let library = library.or_else(|| every.map(|_| DEFAULT_LIBRARY.into()));
    let usual = library.as_ref().map(|path| usual_model(&Library::open(path)?)).transpose()?.flatten();
    let model = ModelFile::new(model.or(usual).unwrap_or_else(|| DEFAULT_MODEL.into()), embedder);
    let schedule = every.map(|every| Schedule { update, keep, ..Schedule::new(every) });
    let options = ServerOptions { listen, token, library, schedule, ..ServerOptions::default() };

    let console = context.console.clone();
    let tell = move |event: Event| if event.is_warning() { console.warn(event) } else { console.note(event) };
    let server = Server::bind(model, options, &context.console.bar("starting"), tell).map_err(|error| match error {
        ServerError::Engine(error) => explain_missing(error),
        other => other.into(),
    })?;
    Ok(server.run(server::interrupted())?)
}

fn address(given: &str) -> Result<SocketAddr, &'static str> {
    let port = given.parse().ok().map(|port: u16| (Ipv4Addr::LOCALHOST, port).into());
    let named = || given.to_socket_addrs().ok()?.min_by_key(SocketAddr::is_ipv6);
    port.or_else(named).ok_or("give a host and a port, such as 127.0.0.1:8080")
}
