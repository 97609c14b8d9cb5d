//! `latenta topics`.

use std::path::PathBuf;

use anyhow::Result;
use serde::Serialize;

use super::Context;
use super::input_args::InputArgs;
use super::model_args::{DEFAULT_MODEL, explain_missing, load_without_embedder};
use super::rows::Format;
use crate::input::InputOptions;
use crate::{Corpus, Count, Model, Topic};

/// More pairs than this are counted, not listed, under the topics.
const LOOKALIKES_SHOWN: usize = 5;

/// List a model's topics, or rename, merge, split or drop them, or add words to one
#[derive(clap::Args)]
#[command(after_help = "Examples:
  latenta topics -m news.latenta
  latenta topics rename 2 \"Interest rates\"
  latenta topics merge 1 4
  latenta topics add-words 2 inflation \"central bank\"")]
pub(super) struct Args {
    /// The model that `fit` wrote
    #[arg(short, long, value_name = "MODEL", default_value = DEFAULT_MODEL, global = true)]
    model: PathBuf,

    #[command(subcommand)]
    action: Option<Action>,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Give a topic or subtopic another name
    #[command(after_help = "Example:\n  latenta topics rename 2 \"Interest rates\"")]
    Rename {
        /// The topic's id
        id: u32,
        /// Its new name
        name: String,
    },
    /// Make one topic of several, with the id and name of the first
    #[command(after_help = "Example:\n  latenta topics merge 1 4")]
    Merge {
        /// Two or more topics, or subtopics of one topic
        #[arg(value_name = "ID", required = true, num_args = 2..)]
        ids: Vec<u32>,
    },
    /// Make a topic's subtopics into topics; if it has none, find them in documents
    #[command(after_help = "Examples:\n  latenta topics split 3\n  latenta topics split 3 docs/ --topics 4")]
    Split {
        /// The topic's id
        id: u32,
        /// Files or folders, for a topic that has no subtopics; - is standard input
        #[arg(value_name = "INPUT")]
        inputs: Vec<PathBuf>,
        /// How many topics to find in them [default: auto]
        #[arg(short = 'k', long, value_name = "N|auto", requires = "inputs")]
        topics: Option<Count>,
        #[command(flatten)]
        input: InputArgs,
    },
    /// Remove a topic or subtopic, whose texts then get none
    #[command(after_help = "Example:\n  latenta topics drop 7")]
    Drop {
        /// The topic's id
        id: u32,
    },
    /// Add seed words or phrases to a topic or subtopic
    #[command(after_help = "Example:\n  latenta topics add-words 2 inflation \"central bank\"")]
    AddWords {
        /// The topic's id
        id: u32,
        /// Words, or phrases in quotes
        #[arg(value_name = "WORD", required = true)]
        words: Vec<String>,
    },
    /// List the pairs of topics that look like one, most alike first
    #[command(after_help = "Example:\n  latenta topics lookalikes")]
    Lookalikes,
}

#[derive(Serialize)]
struct Pair<'a> {
    id: u32,
    name: &'a str,
    other_id: u32,
    other_name: &'a str,
    similarity: f32,
}

pub(super) fn run(args: Args, context: &Context) -> Result<()> {
    let console = &context.console;
    // The change is made to the file as it is once other writers have finished, and says what it did.
    let edit = |change: &dyn Fn(&mut Model) -> crate::Result<String>| {
        Model::edit(&args.model, change).map(|done| console.note(done)).map_err(explain_missing)
    };
    match args.action {
        None => {
            let model = load_without_embedder(&args.model)?;
            print(model.topics(), context)?;
            let pairs = model.lookalikes();
            for (a, b, similarity) in pairs.iter().take(LOOKALIKES_SHOWN) {
                console.note(format_args!(
                    "note: topics {a} and {b} look like one (similarity {similarity:.2}); `latenta topics merge {a} {b}` joins them"
                ));
            }
            if pairs.len() > LOOKALIKES_SHOWN {
                console.note(format_args!("note: `latenta topics lookalikes` lists all {} such pairs", pairs.len()));
            }
        }
        Some(Action::Lookalikes) => {
            let model = load_without_embedder(&args.model)?;
            let name = |id| model.topic(id).map_or("", |topic| &topic.name);
            let pair = |(id, other_id, similarity)| Pair {
                id,
                name: name(id),
                other_id,
                other_name: name(other_id),
                similarity,
            };
            let pairs = Vec::from_iter(model.lookalikes().into_iter().map(pair));
            let mut rows = context.rows(None)?.columns(["id", "name", "other_id", "other_name", "similarity"]);
            rows.write(&pairs)?;
            rows.finish()?;
            if pairs.is_empty() {
                console.note("no two topics look like one");
            }
        }
        Some(Action::Rename { id, name }) => edit(&|model| {
            let before = model.known_topic(id)?.name.clone();
            model.rename(id, &name)?;
            let Topic { id, name, .. } = model.known_topic(id)?;
            Ok(format!("renamed topic {id} from \"{before}\" to \"{name}\""))
        })?,
        Some(Action::Merge { ids }) => edit(&|model| {
            model.merge(&ids)?;
            let Topic { id, name, size, .. } = model.known_topic(ids[0])?;
            Ok(format!("merged into topic {id}, \"{name}\", which now has {size} document(s)"))
        })?,
        Some(Action::Split { id, inputs, topics, input }) => {
            let mut corpus = Corpus::new();
            if !inputs.is_empty() {
                let options = input.options_for(&load_without_embedder(&args.model)?);
                let reading = InputOptions { ignore_dates: true, ignore_labels: true, ..options };
                context.open(&inputs, &reading, &[], &[])?.read_into(&mut corpus)?;
            }
            edit(&|model| {
                let ids = match inputs.is_empty() {
                    true => model.split(id)?,
                    false => model.split_with(id, &corpus, topics.unwrap_or_default(), &console.bar("splitting"))?,
                };
                let parts = ids
                    .iter()
                    .filter_map(|&id| model.topic(id))
                    .map(|topic| format!("{} \"{}\"", topic.id, topic.name));
                let rest = if model.topic(id).is_some() { "; it stays for its other texts" } else { "" };
                Ok(format!("split topic {id} into {}{rest}", Vec::from_iter(parts).join(", ")))
            })?;
        }
        Some(Action::Drop { id }) => edit(&|model| {
            let name = model.known_topic(id)?.name.clone();
            model.drop_topic(id).map(|()| format!("dropped topic {id}, \"{name}\"; its texts now get none"))
        })?,
        Some(Action::AddWords { id, words }) => edit(&|model| {
            model.add_words(id, &words)?;
            let Topic { id, name, seeds, .. } = model.known_topic(id)?;
            Ok(format!("topic {id}, \"{name}\", now has {} seed word(s)", seeds.len()))
        })?,
    }
    Ok(())
}

/// A topic or subtopic in CSV.
#[derive(Serialize)]
struct FlatTopic<'a> {
    id: u32,
    name: &'a str,
    size: usize,
    terms: &'a [String],
    examples: Vec<&'a str>,
    parent_id: Option<u32>,
}

/// A line of the tree.
#[derive(Default, Serialize)]
struct Line {
    id: Option<u32>,
    size: Option<usize>,
    topic: String,
    terms: String,
}

/// Prints `topics` with their subtopics: nested in JSON, a row each in CSV, and as a tree in a table.
pub(super) fn print(topics: &[Topic], context: &Context) -> Result<()> {
    let mut rows = context.rows(None)?;
    match rows.format() {
        Format::Jsonl | Format::Json => rows.write(topics)?,
        Format::Csv | Format::Tsv => rows.write(&Vec::from_iter(topics.iter().flat_map(|topic| flat(topic, None))))?,
        Format::Table if topics.iter().flat_map(|topic| &topic.examples).any(|example| example.text.is_some()) => {
            rows = rows.columns(["id", "size", "topic"]);
            rows.write(&Vec::from_iter(topics.iter().flat_map(with_excerpts)))?;
        }
        Format::Table => rows.write(&Vec::from_iter(topics.iter().flat_map(tree)))?,
    }
    rows.finish()
}

fn flat(topic: &Topic, parent_id: Option<u32>) -> Vec<FlatTopic<'_>> {
    let Topic { id, name, size, terms, .. } = topic;
    let examples = topic.examples.iter().map(|example| example.id.as_str()).collect();
    let below = topic.subtopics.iter().flat_map(|subtopic| flat(subtopic, Some(*id)));
    [FlatTopic { id: *id, name, size: *size, terms, examples, parent_id }].into_iter().chain(below).collect()
}

fn tree(topic: &Topic) -> Vec<Line> {
    let line = |topic: &Topic, branch: &str| Line {
        id: Some(topic.id),
        size: Some(topic.size),
        topic: format!("{branch}{}", topic.name),
        terms: topic.terms.join(", "),
    };
    let branch = |place| if place == topic.subtopics.len() { "└ " } else { "├ " };
    [line(topic, "")]
        .into_iter()
        .chain((1..).zip(&topic.subtopics).map(|(place, sub)| line(sub, branch(place))))
        .collect()
}

fn with_excerpts(topic: &Topic) -> Vec<Line> {
    let mut lines = tree(topic);
    let excerpts = topic.examples.iter().filter_map(|example| example.text.as_ref()).map(|text| format!("  > {text}"));
    let details = [format!("  {}", lines[0].terms)].into_iter().chain(excerpts);
    lines.splice(1..1, details.map(|topic| Line { topic, ..Line::default() }));
    lines.push(Line::default());
    lines
}
