//! Notes, errors and progress, on standard error.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use crate::{Progress, Stage, input};

/// Work that ends sooner shows no bar.
const PATIENCE: Duration = Duration::from_millis(400);
const REDRAW: Duration = Duration::from_millis(100);

/// Talks to the user. Clones share the bar that is showing, and write around it.
#[derive(Clone)]
pub(super) struct Console {
    quiet: bool,
    showing: Arc<Mutex<Option<ProgressBar>>>,
}

impl Console {
    pub fn new(quiet: bool) -> Self {
        Self { quiet, showing: Arc::default() }
    }

    /// One line on standard error, unless `--quiet`.
    pub fn note(&self, line: impl Display) {
        if !self.quiet {
            self.say(line);
        }
    }

    /// One line on standard error even with `--quiet`, for what the user must hear, such as a row left out.
    pub fn warn(&self, line: impl Display) {
        self.say(format_args!("warning: {line}"));
    }

    pub fn error(&self, message: impl Display) {
        // A parser's message may quote the place at fault on lines of its own.
        for (index, line) in message.to_string().lines().enumerate() {
            self.say(format_args!("{} {line}", if index == 0 { "error:" } else { "      " }));
        }
    }

    fn say(&self, line: impl Display) {
        let line = printable(&line.to_string()) + "\n";
        // With standard error closed there is nobody to tell.
        let _ = self.around_bar(|| io::stderr().write_all(line.as_bytes()));
    }

    /// Writes to standard output as it is. Users' text in it must have been through [`printable`].
    pub fn print(&self, text: impl AsRef<[u8]>) -> io::Result<()> {
        let mut out = io::stdout();
        let is_terminal = out.is_terminal();
        let mut write = || out.write_all(text.as_ref()).and_then(|()| out.flush());
        if is_terminal { self.around_bar(write) } else { write() }
    }

    fn around_bar<T>(&self, write: impl FnOnce() -> T) -> T {
        match &*self.showing() {
            Some(bar) => bar.suspend(write),
            None => write(),
        }
    }

    fn showing(&self) -> MutexGuard<'_, Option<ProgressBar>> {
        self.showing.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// A bar that shows until it is dropped, on a terminal and once the work has proved slow.
    pub fn bar(&self, message: &'static str) -> Bar {
        self.bar_with(message, |_| ())
    }

    /// A bar that follows the bytes of some inputs.
    pub fn reading_bar(&self, progress: input::Progress) -> Bar {
        self.bar_with("reading", move |bar| set(bar, progress.bytes_read(), progress.total_bytes().unwrap_or(0)))
    }

    fn bar_with(&self, message: &'static str, update: impl Fn(&ProgressBar) + Send + 'static) -> Bar {
        if self.quiet || !io::stderr().is_terminal() {
            return Bar(None);
        }
        let bar = ProgressBar::hidden().with_message(message);
        set(&bar, 0, 0);
        let (stop, stopped) = mpsc::channel();
        let (console, drawn) = (self.clone(), bar.clone());
        let draw = move || {
            let (mut wait, mut is_shown) = (PATIENCE, false);
            while stopped.recv_timeout(wait) == Err(RecvTimeoutError::Timeout) {
                let mut showing = console.showing();
                if showing.is_none() {
                    drawn.set_draw_target(ProgressDrawTarget::stderr());
                    (*showing, is_shown) = (Some(drawn.clone()), true);
                }
                update(&drawn);
                drawn.tick();
                wait = REDRAW;
            }
            if is_shown {
                let mut showing = console.showing();
                drawn.finish_and_clear();
                *showing = None;
            }
        };
        Bar(thread::Builder::new().spawn(draw).ok().map(|thread| (bar, stop, thread)))
    }
}

/// A progress bar, cleared when dropped.
pub(super) struct Bar(Option<(ProgressBar, mpsc::Sender<()>, JoinHandle<()>)>);

impl Bar {
    /// Shows `done` of `total`; only a spinner if `total` is 0.
    pub fn set(&self, message: impl Display, done: u64, total: u64) {
        if let Some((bar, ..)) = &self.0 {
            bar.set_message(printable(&message.to_string()));
            set(bar, done, total);
        }
    }
}

fn set(bar: &ProgressBar, done: u64, total: u64) {
    if bar.length() != Some(total) {
        let template =
            if total == 0 { "{spinner} {msg}  {elapsed}" } else { "{spinner} {msg}  {bar:30} {percent}%  {elapsed}" };
        bar.set_style(ProgressStyle::with_template(template).expect("the template is valid"));
        bar.set_length(total);
    }
    bar.set_position(done);
}

impl Progress for Bar {
    fn report(&self, stage: Stage, done: u64, total: u64) {
        self.set(stage, done, total);
    }
}

impl Drop for Bar {
    fn drop(&mut self) {
        if let Some((_, stop, thread)) = self.0.take() {
            drop(stop);
            let _ = thread.join();
        }
    }
}

/// `text` on one line, without the characters that steer a terminal or reorder what it shows.
pub(super) fn printable(text: &str) -> String {
    let shown = |c: char| match c {
        '\t'..='\r' | '\u{85}' | '\u{2028}' | '\u{2029}' => Some(' '),
        '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => None,
        _ => (!c.is_control()).then_some(c),
    };
    text.chars().filter_map(shown).collect()
}
