//! `latenta library export`.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, ensure};
use serde_json::json;

use super::files::Files;
use super::records::stream;
use super::selection::Selection;
use crate::cli::Context;
use crate::cli::model_args::DEFAULT_MODEL;
use crate::cli::reading::check_outputs;
use crate::cli::rows::create_file;
use crate::library::{AtomOptions, FEED_ENTRIES, Filter, Library, Order, feed_file};

/// Write out the documents, or one Atom feed a topic
#[derive(clap::Args)]
pub(super) struct Args {
    /// Write the documents to this file
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// Write a feed for each topic into this folder instead
    #[arg(long, value_name = "FOLDER", conflicts_with_all = ["output", "since", "until", "min_confidence", "max_confidence"])]
    atom: Option<PathBuf>,

    /// In those feeds, make one entry of each story, with its other reports listed
    #[arg(long, requires = "atom")]
    stories: bool,

    /// The most documents to write [default: all; the newest 200 in a feed]
    #[arg(long, value_name = "N")]
    limit: Option<u32>,

    #[command(flatten)]
    selection: Selection,
}

pub(super) fn run(args: &Args, files: &Files, context: &Context) -> Result<()> {
    let output = args.output.as_deref();
    check_outputs(output.as_slice(), &[&files.library])?;
    let library = files.open(context)?;
    check_outputs(output.as_slice(), &[&library.model_path()?.unwrap_or_else(|| DEFAULT_MODEL.into())])?;
    let filter = Filter { order: Order::Added, limit: args.limit, ..args.selection.filter(&library)? };
    if let Some(folder) = &args.atom {
        return write_feeds(&library, &filter, args.stories, folder, context);
    }
    let count = stream(&library, &filter, context.rows(output)?)?;
    context.console.note(format_args!("exported {count} document(s)"));
    Ok(())
}

fn write_feeds(library: &Library, filter: &Filter, stories: bool, folder: &Path, context: &Context) -> Result<()> {
    ensure!(!folder.is_file(), "{} is a file; name a folder for the feeds", folder.display());
    std::fs::create_dir_all(folder).with_context(|| format!("can't make the folder {}", folder.display()))?;
    let overview = library.overview()?;
    let options = AtomOptions { limit: filter.limit.or(Some(FEED_ENTRIES)), stories, ..AtomOptions::default() };
    let mut written = Vec::new();
    for topic in filter.topic.map_or_else(|| overview.named().map(|(topic, _)| topic).collect(), |topic| vec![topic]) {
        let (path, feed) = (folder.join(feed_file(topic)), library.atom_with(topic, options)?);
        let mut file = create_file(&path)?;
        file.write_all(feed.as_bytes())
            .and_then(|()| file.commit())
            .with_context(|| format!("can't write {}", path.display()))?;
        written.push(json!({ "file": path.to_string_lossy(), "topic": library.topic_name(topic)? }));
    }
    let mut rows = context.rows(None)?;
    rows.write(&written)?;
    rows.finish()
}
