//! Our server, in this process or as the program.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;

use latenta::library::ModelFile;
use latenta::server::{Server, ServerOptions};
use tokio::sync::oneshot;

use super::Folder;
use super::http::Client;

pub const TOKEN: &str = "a-token-for-the-tests";

pub struct Served {
    pub client: Client,
    events: Arc<Mutex<String>>,
    running: Option<(oneshot::Sender<()>, JoinHandle<()>)>,
}

impl Served {
    pub fn new(folder: &Folder) -> Self {
        Self::with(folder, |_| ())
    }

    pub fn with(folder: &Folder, change: impl FnOnce(&mut ServerOptions)) -> Self {
        let mut options = ServerOptions { library: Some(folder.path("library.sqlite")), ..ServerOptions::default() };
        options.listen.set_port(0);
        change(&mut options);
        let events = Arc::new(Mutex::new(String::new()));
        let log = events.clone();
        let tell = move |event| *log.lock().unwrap() += &format!("{event}\n");
        let server = Server::bind(ModelFile::new(folder.model(), None), options, &(), tell).unwrap();
        let (client, (stop, stopped)) = (Client(server.address()), oneshot::channel());
        let thread = std::thread::spawn(|| server.run(async { drop(stopped.await) }).unwrap());
        Self { client, events, running: Some((stop, thread)) }
    }

    pub fn has_told(&self, words: &str) -> bool {
        self.events.lock().unwrap().contains(words)
    }
}

impl Drop for Served {
    fn drop(&mut self) {
        let (stop, thread) = self.running.take().unwrap();
        drop(stop);
        thread.join().unwrap();
    }
}

/// A child process that ends with the test.
pub struct Running(pub Child);

impl Running {
    pub fn new(command: &mut Command) -> Self {
        Self(command.spawn().unwrap())
    }

    /// `latenta serve` on the folder's library.
    pub fn server(folder: &Folder) -> (Self, Client) {
        Self::server_with(folder, "")
    }

    /// Each of `flags` follows a space.
    pub fn server_with(folder: &Folder, flags: &str) -> (Self, Client) {
        let arguments = format!("serve -l library.sqlite --listen 127.0.0.1:0{flags}");
        let mut server = Self::new(folder.command(&arguments).env("TZ", "JST-9").stderr(Stdio::piped()));
        let mut notes = BufReader::new(server.0.stderr.as_mut().unwrap()).lines();
        let address = notes.find_map(|line| line.unwrap().strip_prefix("listening on http://")?.parse().ok());
        (server, Client(address.unwrap()))
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}
