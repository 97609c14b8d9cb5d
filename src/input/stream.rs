//! A file or pipe as decompressed bytes.

use std::fs::File;
use std::io::{self, Cursor, ErrorKind, Read};
use std::path::Path;

use super::limits::check_size;
use super::progress::Counted;
use super::{Cause, Progress};

pub(super) type Bytes = Box<dyn Read + Send + Sync>;

const GZIP: &[u8] = b"\x1f\x8b";
const ZSTD: &[u8] = b"\x28\xb5\x2f\xfd";

/// The most that is read at once to tell a format.
pub(super) const HEAD_BYTES: usize = 4096;

pub(super) struct Stream {
    /// The first bytes, already taken from `rest`.
    pub head: Vec<u8>,
    rest: Bytes,
    /// Whether a read may wait for a writer.
    pub is_pipe: bool,
}

impl Stream {
    pub fn open(path: &Path, progress: &Progress) -> io::Result<Self> {
        let stream = if is_stdin(path) {
            Self::new(Box::new(Counted(io::stdin(), progress.clone())), true)?
        } else {
            let file = File::open(path)?;
            let is_pipe = !file.metadata()?.is_file();
            Self::new(Box::new(Counted(file, progress.clone())), is_pipe)?
        };
        let is_pipe = stream.is_pipe;
        if stream.head.starts_with(GZIP) {
            Self::new(Box::new(flate2::read::MultiGzDecoder::new(stream.into_bytes())), is_pipe)
        } else if stream.head.starts_with(ZSTD) {
            Self::new(Box::new(zstd::Decoder::new(stream.into_bytes())?), is_pipe)
        } else {
            Ok(stream)
        }
    }

    /// Waits for no more than it takes to tell the format: a magic number, or one short line.
    fn new(mut rest: Bytes, is_pipe: bool) -> io::Result<Self> {
        let mut head = Vec::new();
        while head.len() < HEAD_BYTES && read_once(&mut rest, &mut head, HEAD_BYTES)? > 0 {
            let start = head.trim_ascii_start();
            if start.len() >= ZSTD.len() || start.contains(&b'\n') {
                break;
            }
        }
        Ok(Self { head, rest, is_pipe })
    }

    pub fn into_bytes(self) -> Bytes {
        Box::new(Cursor::new(self.head).chain(self.rest))
    }

    pub fn read_whole(self, limit: usize) -> Result<Vec<u8>, Cause> {
        let mut bytes = self.head;
        self.rest.take((limit + 1 - bytes.len()) as u64).read_to_end(&mut bytes)?;
        check_size(bytes.len(), limit)?;
        Ok(bytes)
    }
}

/// Appends what one read gives, up to `most` bytes.
pub(super) fn read_once(reader: &mut Bytes, buffer: &mut Vec<u8>, most: usize) -> io::Result<usize> {
    let start = buffer.len();
    buffer.resize(start + most, 0);
    let count = loop {
        match reader.read(&mut buffer[start..]) {
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            result => break result,
        }
    };
    buffer.truncate(start + count.as_ref().map_or(0, |&count| count));
    count
}

pub(super) fn is_stdin(path: &Path) -> bool {
    path == Path::new("-")
}

/// What ids and messages call an input.
pub(super) fn name(path: &Path) -> String {
    if is_stdin(path) { "stdin".into() } else { path.display().to_string() }
}
