//! HTML and XML: the encoding they declare, how deep they nest, and their words.

use std::cell::Cell;

use encoding_rs::Encoding;
use html5ever::ParseOpts;
use html5ever::tendril::TendrilSink;
use html5ever::tree_builder::Tracer;

use super::Cause;
use super::limits::{ATTRIBUTES, MARKUP_DEPTH, MARKUP_NODES, check_count, check_depth};

/// The encoding named by a page's XML declaration or `meta` element.
pub(super) fn declared_encoding(bytes: &[u8]) -> Option<&'static Encoding> {
    // The standard asks for the first kilobyte, but browsers honour later ones, so pages have them.
    let start = String::from_utf8_lossy(&bytes[..bytes.len().min(1 << 14)]).to_ascii_lowercase();
    start.split('<').find_map(|tag| {
        let tag = tag.split('>').next()?;
        let key = if tag.starts_with("?xml") { "encoding" } else { tag.starts_with("meta").then_some("charset")? };
        let value = tag.split_once(key)?.1.trim_start_matches([' ', '=', '"', '\'']);
        let label = value.split(['"', '\'', ' ', ';', '/']).next()?;
        // A declaration that is legible as ASCII is not in UTF-16, whatever it says.
        Encoding::for_label_no_replacement(label.as_bytes()).map(Encoding::output_encoding)
    })
}

/// The encoding named by an XML declaration. A `meta` element further on belongs to some page that is quoted.
pub(super) fn xml_encoding(bytes: &[u8]) -> Option<&'static Encoding> {
    declared_encoding(bytes.split(|&byte| byte == b'>').next()?)
}

/// Parses HTML that is within the limits of depth and size.
pub(crate) fn parse_html(mut html: &str) -> Result<dom_query::Document, Cause> {
    check_attributes(html)?;
    // Unclosed formatting tags are copied into each paragraph, so a short page can make many more nodes than it has bytes.
    let most_nodes = MARKUP_NODES.min(html.len() + MARKUP_DEPTH);
    let mut options = ParseOpts::default();
    options.tree_builder.scripting_enabled = false;
    let mut parser = html5ever::parse_document(dom_query::Document::default(), options);
    // Building a deep tree takes quadratic time, so look at the parser as it goes. It holds each open element at
    // most twice.
    while !html.is_empty() {
        let (piece, rest) = html.split_at(html.ceil_char_boundary(4096));
        parser.process(piece.into());
        let held = Count::default();
        parser.tokenizer.sink.trace_handles(&held);
        check_depth(held.0.get() / 2, MARKUP_DEPTH)?;
        check_count(parser.tokenizer.sink.sink.tree.len(), most_nodes, "elements")?;
        html = rest;
    }
    let page = parser.finish();
    let mut pending = vec![(page.root(), 0)];
    while let Some((node, depth)) = pending.pop() {
        check_depth(depth, MARKUP_DEPTH)?;
        pending.extend(node.children_it(false).filter(|child| child.is_element()).map(|child| (child, depth + 1)));
    }
    Ok(page)
}

/// Estimates the attributes of each tag, before the parser spends quadratic time on them. A usual one has a gap and a
/// quoted value.
fn check_attributes(html: &str) -> Result<(), Cause> {
    let mut rest = html.as_bytes();
    while let Some(start) = memchr::memchr(b'<', rest) {
        rest = &rest[start + 1..];
        let is_tag = rest.first().is_some_and(u8::is_ascii_alphabetic);
        let mut gaps = 0;
        while is_tag && let [byte, after @ ..] = rest {
            rest = after;
            match (byte, after) {
                (b'>', _) => break,
                (b'=', [quote @ (b'"' | b'\''), value @ ..]) => {
                    rest = memchr::memchr(*quote, value).map_or(&[], |end| &value[end + 1..]);
                    gaps += 1;
                }
                (b' ' | b'\t' | b'\n' | b'\r' | b'/', [next, ..]) if !next.is_ascii_whitespace() => gaps += 1,
                _ => {}
            }
            check_count(gaps / 2, ATTRIBUTES, "attributes in a tag")?;
        }
    }
    Ok(())
}

#[derive(Default)]
struct Count(Cell<usize>);

impl Tracer for Count {
    type Handle = dom_query::NodeId;

    fn trace_handle(&self, _: &Self::Handle) {
        self.0.update(|count| count + 1);
    }
}

/// The words that a browser would show.
pub(super) fn html_text(html: &str) -> Result<String, Cause> {
    let page = parse_html(html)?;
    page.select("head, script, style, template, noscript, iframe, svg").remove();
    Ok(page.formatted_text().to_string())
}
