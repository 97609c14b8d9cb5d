//! `latenta classify`.

use std::path::PathBuf;
use std::sync::mpsc;
use std::{panic, thread};

use anyhow::{Result, bail};

use super::Context;
use super::answers::Answers;
use super::input_args::InputArgs;
use super::mix::{self, MixColumns};
use super::model_args::ModelArgs;
use super::reading::check_outputs;
use super::rows::Format;
use super::tally::Tally;
use crate::input::{InputOptions, Reader};
use crate::{Answer, ClassifyOptions, Document, excerpt};

/// Sort texts into a model's topics, each with a confidence
#[derive(clap::Args)]
#[command(after_help = "Examples:
  latenta classify --text \"The striker scored twice\" --top 3 --explain
  latenta classify tickets.xlsx --keep-fields -o sorted.csv
  tail -f new.jsonl | latenta classify -m news.latenta --min-confidence 0.8")]
pub(super) struct Args {
    /// Files or folders [default: standard input]
    #[arg(value_name = "INPUT")]
    inputs: Vec<PathBuf>,

    /// Classify this text instead; repeat for several
    #[arg(short, long, conflicts_with = "inputs", allow_hyphen_values = true)]
    text: Vec<String>,

    #[command(flatten)]
    model: ModelArgs,

    /// Write the results to a .jsonl, .json, .csv, .tsv or .xlsx file
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// Also list the N best topics
    #[arg(long, value_name = "N")]
    top: Option<usize>,

    /// Give no topic where the confidence is lower than this, from 0 to 1
    #[arg(long, value_name = "P", allow_negative_numbers = true)]
    min_confidence: Option<f32>,

    /// Always name the best topic, even for text unlike any
    #[arg(long, conflicts_with = "min_confidence")]
    force: bool,

    /// List the words that decided each answer
    #[arg(long)]
    explain: bool,

    /// Give each topic's share of a text, by its passages
    #[arg(long)]
    mix: bool,

    /// Carry every column of the input through, and add the results after them
    #[arg(long)]
    keep_fields: bool,

    #[command(flatten)]
    input: InputArgs,
}

pub(super) fn run(args: Args, context: &Context) -> Result<()> {
    let Args { force, explain, keep_fields, .. } = args;
    let (top, min_confidence) = (args.top.unwrap_or_default(), args.min_confidence.unwrap_or_default());
    let options = ClassifyOptions { top, min_confidence, force, explain };
    options.check()?;
    let is_sentence = |path: &&PathBuf| path.to_string_lossy().contains(' ') && !path.exists();
    if let Some(path) = args.inputs.iter().find(is_sentence) {
        bail!("there is no file or folder \"{}\"; to classify those words, put --text before them", path.display());
    }
    let outputs = Vec::from_iter(args.output.as_deref());
    let model = args.model.load(context)?;
    let mixes = |documents: &[Document]| if args.mix { model.mix(documents, &options) } else { Ok(Vec::new()) };
    // The mix is written among the documents' own columns.
    let has_fields = keep_fields || args.mix;

    if !args.text.is_empty() {
        check_outputs(&outputs, &[&args.model.model])?;
        let mut texts = Vec::from_iter((1..).zip(args.text).map(|(n, text)| Document::new(format!("text:{n}"), text)));
        let (mut rows, answers) = (context.rows(args.output.as_deref())?, model.classify_batch(&texts, &options)?);
        let mixes = mixes(&texts)?;
        if rows.format() == Format::Table {
            for (index, (text, answer)) in texts.iter().zip(&answers).enumerate() {
                rows.lines((texts.len() > 1).then(|| format!("“{}”", excerpt(&text.text))))?;
                let mix = mixes.get(index).map(|mix| format!("  mix: {}", mix::in_words(mix)));
                rows.lines(in_words(answer).into_iter().chain(mix).chain((texts.len() > 1).then(String::new)))?;
            }
            return rows.finish();
        }
        MixColumns::new(&rows, keep_fields).add(&mut texts, &mixes);
        let mut out = Answers::new(rows, &model, &options, has_fields, &context.console);
        out.write(&texts, &answers)?;
        return out.finish();
    }

    let reading =
        InputOptions { keep_fields, ignore_dates: true, ignore_labels: true, ..args.input.options_for(&model) };
    let mut documents = context.open(&args.inputs, &reading, &outputs, &[&args.model.model])?;
    let rows = context.rows(args.output.as_deref())?;
    let mix_columns = MixColumns::new(&rows, keep_fields);
    let mut out = Answers::new(rows, &model, &options, has_fields, &context.console);
    let mut tally = Tally::default();
    let next = || {
        let Some(batch) = documents.next_batch()? else { return Ok(None) };
        Ok(Some((model.classify_batch(&batch, &options)?, mixes(&batch)?, batch)))
    };
    overlap(next, |(answers, mixes, mut batch)| {
        mix_columns.add(&mut batch, &mixes);
        tally.add(&answers);
        out.write(&batch, &answers)
    })?;
    out.finish()?;
    context.console.note(&tally);
    if tally.is_unusual(&model) {
        context.console.note("unusually many are unlike any topic; `latenta update` can learn their themes");
    }
    Ok(())
}

/// Passes each item of `next` to `write`, on another thread so that no core waits while a batch is written.
fn overlap<T: Send>(
    mut next: impl FnMut() -> Result<Option<T>>,
    mut write: impl FnMut(T) -> Result<()> + Send,
) -> Result<()> {
    let mut items = std::iter::from_fn(|| next().transpose());
    if rayon::current_num_threads() == 1 {
        return items.try_for_each(|item| write(item?));
    }
    thread::scope(|scope| {
        let (sender, receiver) = mpsc::sync_channel::<Result<T>>(0);
        let writer = thread::Builder::new()
            .spawn_scoped(scope, move || receiver.into_iter().try_for_each(|item| write(item?)))?;
        for item in items {
            let is_last = item.is_err();
            if sender.send(item).is_err() || is_last {
                break;
            }
        }
        drop(sender);
        writer.join().unwrap_or_else(|cause| panic::resume_unwind(cause))
    })
}

/// One answer as a few lines for a person.
fn in_words(answer: &Answer) -> Vec<String> {
    let Answer { confidence, similarity, best, .. } = answer;
    let mut lines = vec![match answer.reason {
        Some(reason) => format!("no matching topic: {reason}"),
        None => {
            format!("{}  (topic {}, confidence {confidence:.2}, similarity {similarity:.2})", best.topic, best.topic_id)
        }
    }];
    if let (Some(name), Some(id), Some(confidence)) = (answer.subtopic, answer.subtopic_id, answer.subtopic_confidence)
    {
        lines.push(format!("  within it: {name}  (subtopic {id}, confidence {confidence:.2})"));
    }
    if !answer.words.is_empty() {
        lines.push(format!("  because of: {}", answer.words.join(", ")));
    }
    let others = answer.top.iter().skip(usize::from(answer.topic.is_some()));
    let word = if answer.topic.is_some() { "or" } else { "nearest" };
    lines.extend(
        others
            .map(|top| format!("  {word}: {}  (topic {}, confidence {:.2})", top.topic, top.topic_id, top.confidence)),
    );
    lines
}
