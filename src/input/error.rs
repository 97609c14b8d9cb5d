//! What can go wrong with an input, where, and what to do about it.

use std::fmt;
use std::path::{Path, PathBuf};

/// Why reading stopped.
#[derive(Debug, thiserror::Error)]
pub enum InputError {
    /// A file can't be read.
    #[error(transparent)]
    File(#[from] Fault),
    /// One record is bad, and `skip_bad` is off.
    #[error("{0} (--skip-bad leaves it out and goes on)")]
    Record(Fault),
    /// Writing the output would destroy an input.
    #[error("{} is also an input; write the output somewhere else", .0.display())]
    OutputIsInput(PathBuf),
    /// A [`Reader`](super::Reader) from outside this module failed.
    #[error(transparent)]
    Other(Box<dyn std::error::Error + Send + Sync>),
}

/// A record or file that could not be read.
#[derive(Debug)]
pub struct Fault {
    /// The file; `stdin` for standard input.
    pub path: PathBuf,
    /// The line or row, from 1, unless the whole file is at fault.
    pub line: Option<u64>,
    /// What is wrong.
    pub cause: Cause,
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let line = self.line.map(|line| format!(", line {line}")).unwrap_or_default();
        // File names and parsers' messages carry the user's text, which must not steer a terminal.
        let message = format!("{}{line}: {}", self.path.display(), self.cause);
        f.write_str(&message.replace(char::is_control, "\u{fffd}"))
    }
}

impl std::error::Error for Fault {}

/// What is wrong with a record or file.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Cause {
    /// The system could not read it, or its compression is broken.
    #[error("can't be read: {0}")]
    Io(#[from] std::io::Error),
    /// Its bytes are not text in the expected encoding.
    #[error("not valid {0} text; name its encoding with --encoding, such as windows-1252 or utf-16le")]
    Undecodable(&'static str),
    /// A record breaks the rules of its format.
    #[error("{0}")]
    Malformed(String),
    /// A whole file breaks the rules of its format.
    #[error("not a readable {format} file ({detail}); save it again, or name its real format with --input-format")]
    Damaged {
        /// What it was read as.
        format: &'static str,
        /// The parser's complaint.
        detail: String,
    },
    /// None of these columns holds prose or has a usual name for text.
    #[error("no text column among {}; name it with --text-field", list(.0))]
    NoTextColumn(Vec<String>),
    /// The only prose of a JSON row is in objects inside it, at these paths.
    #[error("the text is inside an object; choose among {} with --text-field", list(.0))]
    NestedText(Vec<String>),
    /// Any of these columns could be the text.
    #[error("the text could be in any of {}; name it with --text-field", list(.0))]
    AmbiguousText(Vec<String>),
    /// A column that was asked for is not there.
    #[error("no column {name:?} among {}; check {flag}", list(.columns))]
    MissingColumn {
        /// The name asked for.
        name: String,
        /// The flag that asks for it.
        flag: &'static str,
        /// The columns seen.
        columns: Vec<String>,
    },
    /// Two columns have the name of one that is needed.
    #[error("more than one column is called {0:?}; rename all but one")]
    AmbiguousColumn(String),
    /// This sheet has no text column, though another in the workbook does.
    #[error("sheet {0:?} has no text column")]
    UnusedSheet(String),
    /// One entry of a feed can't be read, though the feed can.
    #[error("an entry can't be read: {0}")]
    BadEntry(String),
    /// The extension names no known format.
    #[error("not a supported kind of file; if it is one under another name, give --input-format")]
    Unsupported,
    /// The file is sound but holds no text.
    #[error("no text in it; if it is a scan, put it through text recognition (OCR) first")]
    NoText,
    /// A symbolic link leads nowhere, or to a folder already read.
    #[error("a link that leads nowhere, or to a folder already read")]
    Link,
    /// It passes a limit of size.
    #[error("larger than the limit of {} MiB; split it", .limit >> 20)]
    TooLarge {
        /// The limit in bytes.
        limit: usize,
    },
    /// It passes a limit on the number of its parts.
    #[error("more {parts} than the limit of {limit}; split it")]
    TooMany {
        /// What is counted.
        parts: &'static str,
        /// The limit.
        limit: usize,
    },
    /// It passes a limit of nesting.
    #[error("nested deeper than the limit of {limit} levels; flatten it")]
    TooDeep {
        /// The limit in levels.
        limit: usize,
    },
}

impl Cause {
    pub(super) fn damaged(format: &'static str, detail: impl fmt::Display) -> Self {
        Self::Damaged { format, detail: detail.to_string() }
    }

    pub(super) fn at(self, path: impl AsRef<Path>, line: impl Into<Option<u64>>) -> Fault {
        Fault { path: path.as_ref().to_owned(), line: line.into(), cause: self }
    }

    /// Whether a folder, workbook or feed goes on without this part, even when `skip_bad` is off.
    pub(super) fn is_only_listed(&self) -> bool {
        use Cause::{BadEntry, Damaged, Link, NoText, Unsupported, UnusedSheet};
        matches!(self, Unsupported | NoText | Link | Damaged { .. } | UnusedSheet(_) | BadEntry(_))
    }
}

/// The first names, cut short: a file without a header has whole documents where the names should be.
pub(super) fn list(columns: &[String]) -> String {
    const SHOWN: usize = 40;
    let quoted: Vec<_> = columns.iter().take(SHOWN).map(|name| format!("\"{name:.SHOWN$}\"")).collect();
    format!("[{}{}]", quoted.join(", "), if columns.len() > SHOWN { ", …" } else { "" })
}
