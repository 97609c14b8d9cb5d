//! `latenta serve`.

use std::net::{Ipv4Addr, SocketAddr, ToSocketAddrs};
use std::path::PathBuf;

use anyhow::Result;

use super::Context;
use super::model_args::{ModelArgs, explain_missing};
use crate::library::ModelFile;
use crate::server::{self, Event, Server, ServerError, ServerOptions};

/// Serve the model, and a library, as pages, feeds and a JSON API
#[derive(clap::Args)]
#[command(after_help = "Examples:
  latenta serve -l library.sqlite
  curl localhost:8080/api/classify -d '{\"text\": \"The striker scored twice\"}'
  LATENTA_TOKEN=$(cat token) latenta serve --listen 0.0.0.0:8080")]
pub(super) struct Args {
    #[command(flatten)]
    model: ModelArgs,

    /// The library to browse, search and add to
    #[arg(short, long, value_name = "LIBRARY")]
    library: Option<PathBuf>,

    /// Host and port, or a port on this machine alone; any but a loopback address needs a token
    #[arg(long, value_name = "ADDRESS", default_value_t = ServerOptions::default().listen, value_parser = address)]
    listen: SocketAddr,

    /// The secret that clients must show; other users can see a flag, so prefer the variable
    #[arg(long, env = "LATENTA_TOKEN", hide_env_values = true)]
    token: Option<String>,
}

pub(super) fn run(args: Args, context: &Context) -> Result<()> {
    let Args { model, library, listen, token } = args;
    let console = context.console.clone();
    let tell = move |event: Event| if event.is_warning() { console.warn(event) } else { console.note(event) };
    let options = ServerOptions { listen, token, library, ..ServerOptions::default() };
    let bound =
        Server::bind(ModelFile::new(model.model, model.embedder), options, &context.console.bar("starting"), tell);
    let server = bound.map_err(|error| match error {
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
