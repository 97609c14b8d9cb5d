//! Tells kinds of file apart, so that a mistyped name can't destroy a file of another kind.

use std::io::{self, ErrorKind, Read};
use std::path::Path;

/// Enough of a file's start for any magic number, after a byte-order mark and blank lines.
pub(super) const HEAD_BYTES: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Model,
    Database,
    Zip,
    Array,
    Markup,
    Text,
    /// Any other binary format.
    Other,
}

impl Kind {
    pub fn of_content(head: &[u8]) -> Self {
        const MAGIC: [(&[u8], Kind); 5] = [
            (b"LATENTA\0", Kind::Model),
            (b"SQLite format 3\0", Kind::Database),
            (b"PK\x03\x04", Kind::Zip),
            (b"\x93NUMPY", Kind::Array),
            (b"%PDF-", Kind::Other),
        ];
        let is_utf16 = head.starts_with(b"\xff\xfe") || head.starts_with(b"\xfe\xff");
        match MAGIC.iter().find(|(magic, _)| head.starts_with(magic)) {
            Some(&(_, kind)) => kind,
            None if head.contains(&0) && !is_utf16 => Self::Other,
            None if head.strip_prefix(b"\xef\xbb\xbf").unwrap_or(head).trim_ascii().starts_with(b"<") => Self::Markup,
            None => Self::Text,
        }
    }

    /// The kind of an existing file; none if it is empty, and so holds nothing to lose.
    pub fn of_file(file: impl Read, path: &Path) -> io::Result<Option<Self>> {
        let mut head = Vec::new();
        file.take(HEAD_BYTES as u64).read_to_end(&mut head)?;
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        // Without a magic number the name decides, so that a damaged output can be written again.
        Ok((!head.is_empty()).then(|| match (Self::of_content(&head), extension.to_str()) {
            (Self::Text | Self::Other, Some("latenta")) => Self::Model,
            (Self::Text, Some("html" | "htm" | "xml" | "atom" | "opml")) => Self::Markup,
            (Self::Text, Some("xlsx")) => Self::Zip,
            (Self::Text, Some("npy")) => Self::Array,
            (kind, _) => kind,
        }))
    }

    pub fn refusal(self) -> io::Error {
        let name = match self {
            Self::Model => "a model",
            Self::Database => "a library or another database",
            Self::Zip => "an Office file or an archive",
            Self::Array => "a NumPy array",
            Self::Markup => "a web page or XML",
            Self::Text => "rows or other text",
            Self::Other => "another kind of data",
        };
        io::Error::new(ErrorKind::AlreadyExists, format!("it holds {name}, which would be lost; give another name"))
    }
}
