//! `latenta library remove`.

use std::time::Duration;

use anyhow::{Result, ensure};

use super::durations::period;
use super::files::Files;
use super::records;
use super::selection::Selection;
use crate::cli::Context;
use crate::library::{Filter, Library, Removed};

/// Remove documents for good, with their earlier versions; no feed brings them back
#[derive(clap::Args)]
pub(super) struct Args {
    /// The documents, as `list` names them
    #[arg(value_name = "ID", conflicts_with_all = ["Selection", "keep"])]
    ids: Vec<String>,

    #[command(flatten)]
    selection: Selection,

    /// Only documents older than this, such as 90d, that nobody has corrected
    #[arg(long, value_name = "PERIOD", value_parser = period, conflicts_with = "until")]
    keep: Option<Duration>,

    /// List the documents instead of removing them
    #[arg(long)]
    dry_run: bool,
}

pub(super) fn run(args: &Args, files: &Files, context: &Context) -> Result<()> {
    let Args { ids, selection, keep, dry_run } = args;
    ensure!(
        !ids.is_empty() || keep.is_some() || *selection != Selection::default(),
        "say what to remove: ids, --keep, or a selection such as --topic or --until; --dry-run shows what that is"
    );
    let lineage = Library::open(&files.library)?.overview()?.lineage;
    let mut library = files.open_to_change(context)?;
    ensure!(
        *dry_run || !selection.depends_on_model() || library.overview()?.lineage == lineage,
        "nothing was removed, because the model has just been replaced by one with other topics; look at what the \
         selection now holds with --dry-run, and try again"
    );
    let (selected, expired) = (selection.filter(&library)?, keep.map(Filter::expired).unwrap_or_default());
    let filter = Filter { until: expired.until.or(selected.until), uncorrected: expired.uncorrected, ..selected };
    if !dry_run {
        report(if ids.is_empty() { library.remove_matching(&filter)? } else { library.remove(ids)? }, context);
        return Ok(());
    }
    let count = if ids.is_empty() {
        records::stream(&library, &filter, context.rows(None)?)? as usize
    } else {
        records::show(&ids.iter().map(|id| library.record(id)).collect::<Result<Vec<_>, _>>()?, context)?;
        ids.len()
    };
    context.console.note(format_args!("would remove {count} document(s)"));
    Ok(())
}

pub(super) fn report(removed: Removed, context: &Context) {
    context.console.note(format_args!("removed {} document(s)", removed.removed));
    if !removed.erased {
        context.console.warn(Removed::NOT_ERASED);
    }
}
