//! `latenta report`.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, ensure};

use super::Context;
use super::input_args::{InputArgs, with_group};
use super::model_args::ModelArgs;
use super::rows::create_file;
use crate::atomic::AtomicFile;
use crate::input::Reader;
use crate::report::{Report, ReportOptions};
use crate::trends::Period;

/// Write an HTML report on a model and its documents
#[derive(clap::Args)]
#[command(after_help = "Examples:
  latenta report news.jsonl -o report.html --title \"This week's news\"
  latenta report tickets.xlsx --by product --period month")]
pub(super) struct Args {
    /// Files or folders of documents [default: standard input]
    #[arg(value_name = "INPUT")]
    inputs: Vec<PathBuf>,

    #[command(flatten)]
    model: ModelArgs,

    /// The page to write; - is standard output
    #[arg(short, long, value_name = "FILE", default_value = "report.html")]
    output: PathBuf,

    /// The page's heading [default: from the inputs' names]
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,

    /// Also show the topics by this column, such as product or rating
    #[arg(long, value_name = "FIELD")]
    by: Option<String>,

    /// The period that the page opens with: hour, day, week, month, quarter or year [default: one that suits the dates]
    #[arg(long, value_name = "PERIOD")]
    period: Option<Period>,

    /// The periods to compare (2024-03, 2024-W09, 2024-01..2024-03) or, with --by and no --period, the groups
    /// [default: the last two periods; each group and the rest]
    #[arg(long, num_args = 2, value_names = ["FROM", "TO"], action = clap::ArgAction::Set)]
    compare: Option<Vec<String>>,

    #[command(flatten)]
    input: InputArgs,
}

pub(super) fn run(args: Args, context: &Context) -> Result<()> {
    let model = args.model.load(context)?;
    let reading = with_group(args.input.options_for(&model), args.by.as_deref());
    let compare = args.compare.and_then(|sides| sides.try_into().ok());
    let report = Report::with_options(&model, &ReportOptions { by: args.by, period: args.period, compare })?;
    let mut documents = context.open(&args.inputs, &reading, &[&args.output], &[&args.model.model])?;
    let file = ReportFile::create(&args.output)?;
    let mut report = report.title(args.title.unwrap_or_else(|| title(&args.inputs)));
    let mut is_empty = true;
    while let Some(batch) = documents.next_batch()? {
        is_empty &= batch.is_empty();
        report.add(&batch)?;
    }
    ensure!(!is_empty, "there are no documents to report on; give the files that the model was fitted on, or others");
    file.write(report, context)
}

/// "Topics in news.csv". The folders above an input are left out, since the page is made to be sent.
pub(super) fn title(inputs: &[PathBuf]) -> String {
    let named = inputs.iter().filter(|path| *path != Path::new("-") && !path.starts_with("/dev"));
    match &Vec::from_iter(named.filter_map(|path| Some(path.file_name()?.display())))[..] {
        [] => "Topics".into(),
        [only] => format!("Topics in {only}"),
        [first, second] => format!("Topics in {first} and {second}"),
        [first, rest @ ..] => format!("Topics in {first} and {} more", rest.len()),
    }
}

/// Where a report will go. It is opened before the work, so that a wrong name fails at once.
pub(super) struct ReportFile<'a> {
    path: &'a Path,
    /// None for standard output.
    file: Option<AtomicFile>,
}

impl<'a> ReportFile<'a> {
    pub fn create(path: &'a Path) -> Result<Self> {
        Ok(Self { path, file: (path != Path::new("-")).then(|| create_file(path)).transpose()? })
    }

    pub fn write(self, report: Report, context: &Context) -> Result<()> {
        let page = report.finish()?;
        let Some(mut file) = self.file else { return Ok(context.console.print(page)?) };
        let path = self.path.display();
        file.write_all(page.as_bytes()).and_then(|()| file.commit()).with_context(|| format!("can't write {path}"))?;
        context.console.note(format_args!("wrote the report to {path}"));
        Ok(())
    }
}
