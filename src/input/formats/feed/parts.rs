//! A feed taken apart, so that each entry can be parsed on its own.

pub struct Parts {
    /// The feed without its entries.
    pub head: String,
    pub entries: Vec<Part>,
    /// What to put before and after an entry to make a feed of it.
    pub envelope: [String; 2],
}

#[derive(Default)]
pub struct Part {
    pub source: String,
    pub line: Option<u64>,
    /// Whether its id is also its link if it is a web address, as an RSS guid is unless it says otherwise.
    pub id_may_be_link: bool,
    /// Whether it has descriptions in Media RSS. The parser gives a podcast's summary as a media description too.
    pub has_captions: bool,
}
