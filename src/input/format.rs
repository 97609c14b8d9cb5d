//! The formats, and how a file's is known.

use std::path::Path;

use super::tidy::is_blank;

/// A kind of input file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Format {
    /// One JSON object a line
    Jsonl,
    /// A JSON array of objects
    Json,
    /// A table separated by commas, tabs, semicolons or bars
    #[cfg_attr(feature = "cli", value(alias = "tsv"))]
    Csv,
    /// An Excel workbook
    Xlsx,
    /// An Apache Parquet table
    Parquet,
    /// RSS, Atom or JSON Feed
    #[cfg_attr(feature = "cli", value(alias = "rss", alias = "atom"))]
    Feed,
    /// A mailbox
    Mbox,
    /// RIS, or a tagged text export of Web of Science or PubMed
    #[cfg_attr(feature = "cli", value(alias = "ris", alias = "wos", alias = "pubmed"))]
    Bibliography,
    /// Plain text: one document a line or, in a folder, one a file
    #[cfg_attr(feature = "cli", value(alias = "txt", alias = "lines"))]
    Text,
    /// One Markdown or plain text document
    #[cfg_attr(feature = "cli", value(alias = "md"))]
    Markdown,
    /// One web page
    Html,
    /// One PDF document
    Pdf,
    /// One Word document
    Docx,
    /// One e-mail message
    Eml,
}

impl Format {
    pub(super) fn from_extension(extension: &str) -> Option<Self> {
        Some(match extension {
            "jsonl" | "ndjson" => Self::Jsonl,
            "json" => Self::Json,
            "csv" | "tsv" | "tab" | "psv" => Self::Csv,
            "xlsx" | "xlsm" => Self::Xlsx,
            "parquet" | "pq" => Self::Parquet,
            "xml" | "rss" | "atom" | "rdf" => Self::Feed,
            "mbox" | "mbx" => Self::Mbox,
            "ris" | "nbib" | "ciw" => Self::Bibliography,
            "txt" | "text" => Self::Text,
            "md" | "markdown" => Self::Markdown,
            "html" | "htm" | "xhtml" => Self::Html,
            "pdf" => Self::Pdf,
            "docx" => Self::Docx,
            "eml" => Self::Eml,
            _ => return None,
        })
    }

    /// The format that a file's first characters show; `named` is what its extension says, if it has one.
    pub(super) fn from_start(start: &str, named: Option<Self>) -> Self {
        let start = start.trim_start();
        let opens_rows = |rest: &str| named.is_some() || rest.trim_start().starts_with(['{', ']']) || is_blank(rest);
        let is_json_feed = || start.replace('\\', "").contains("\"https://jsonfeed.org/version/");
        match (named, start.split_at_checked(1)) {
            (None | Some(Self::Json), Some(("{", _))) if is_json_feed() => Self::Feed,
            (None | Some(Self::Jsonl), Some(("[", rest))) if opens_rows(rest) => Self::Json,
            (None | Some(Self::Jsonl), Some(("{", rest))) if rest.lines().next().is_some_and(is_blank) => Self::Json,
            (None, _) if is_mailbox(start.as_bytes()) => Self::Mbox,
            (Some(format), _) => format,
            (None, Some(("{", _))) => Self::Jsonl,
            _ if ["<?xml", "<rss", "<feed"].iter().any(|root| start.starts_with(root)) => Self::Feed,
            _ => Self::Text,
        }
    }

    /// Whether a file of this format in a folder is one document.
    pub(super) fn is_single(self) -> bool {
        matches!(self, Self::Text | Self::Markdown | Self::Html | Self::Pdf | Self::Docx | Self::Eml)
    }
}

/// Whether `bytes` start as a message in a mailbox does: with a "From " line that gives the sender and mostly the
/// time (RFC 4155), and then a header. A line of a letter may start with "From " too.
pub(super) fn is_mailbox(bytes: &[u8]) -> bool {
    let mut lines = bytes.split(|&byte| byte == b'\n');
    let Some(sender) = lines.next().and_then(|line| line.strip_prefix(b"From ")) else { return false };
    let has_time = sender.windows(3).any(|text| matches!(text, [b'0'..=b'9', b':', b'0'..=b'9']));
    let header = lines.next().unwrap_or_default();
    let name = header.iter().take_while(|&&byte| byte.is_ascii_graphic() && byte != b':').count();
    (has_time || !sender.trim_ascii().contains(&b' ')) && name > 0 && header.get(name) == Some(&b':')
}

/// The lower-case extension under any that names a compression.
pub(super) fn extension(path: &Path) -> Option<String> {
    let last = path.extension()?.to_string_lossy().to_lowercase();
    match last.as_str() {
        "gz" | "gzip" | "zst" | "zstd" => extension(Path::new(path.file_stem()?)),
        _ => Some(last),
    }
}
