//! The look that the report shares with the server's pages.

/// Colours for light and dark, type, controls and tables; the classes `page`, `card`, `muted`, `small`, `eyebrow`,
/// `plain`, `scroll`, `unseen` and `number`; and the topics' palette, for which see [`topic_class`].
pub const STYLESHEET: &str = concat!(include_str!("assets/base.css"), include_str!("assets/palette.css"));

const COLOURS: u32 = 10;
const SHAPES: u32 = 5;

/// The classes of [`STYLESHEET`] that give a `mark` or a `bar`, on the same element or inside it, a topic's colour and
/// shape. Fifty ids in a row all differ in one or the other, so that colour is never the only sign.
pub fn topic_class(id: u32) -> String {
    format!("colour-{} shape-{}", id % COLOURS, (id % SHAPES + id / COLOURS) % SHAPES)
}

/// The class of a topic; none, which gives grey, for no topic.
pub fn class_of(id: Option<u32>) -> String {
    id.map(topic_class).unwrap_or_default()
}
