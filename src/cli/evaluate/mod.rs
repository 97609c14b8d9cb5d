//! `latenta evaluate`.

mod readable;

use std::path::PathBuf;

use anyhow::{Result, ensure};
use serde::Serialize;

use super::Context;
use super::answers::Plain;
use super::input_args::InputArgs;
use super::model_args::ModelArgs;
use super::rows::{Format, Rows};
use crate::evaluate::{Evaluation, Evaluator};
use crate::input::{InputOptions, Reader};
use crate::{Answer, ClassifyOptions};

/// Score a model against labelled documents
#[derive(clap::Args)]
#[command(after_help = "Examples:
  latenta evaluate labelled.jsonl
  latenta evaluate -m news.latenta sections/ --predictions checked.csv")]
pub(super) struct Args {
    /// Files with a label column, or folders whose subfolders are the labels; - is standard input
    #[arg(value_name = "LABELLED", required = true)]
    inputs: Vec<PathBuf>,

    #[command(flatten)]
    model: ModelArgs,

    /// Write each document's label and result to a .jsonl, .json, .csv or .tsv file
    #[arg(long, value_name = "FILE")]
    predictions: Option<PathBuf>,

    /// Give no topic where the confidence is lower than this, from 0 to 1
    #[arg(long, value_name = "P", allow_negative_numbers = true)]
    min_confidence: Option<f32>,

    #[command(flatten)]
    input: InputArgs,
}

#[derive(Serialize)]
struct Outcome<'a> {
    #[serde(flatten)]
    evaluation: &'a Evaluation,
    unlabelled: usize,
}

#[derive(Serialize)]
struct Prediction<'a> {
    #[serde(flatten)]
    row: Plain<'a>,
    label: &'a str,
    /// The label that the topic stands for.
    predicted_label: Option<&'a str>,
    correct: bool,
}

pub(super) fn run(args: Args, context: &Context) -> Result<()> {
    let options = ClassifyOptions { min_confidence: args.min_confidence.unwrap_or_default(), ..Default::default() };
    options.check()?;
    args.predictions.as_deref().map(Rows::check).transpose()?;
    let model = args.model.load(context)?;
    let reading = InputOptions { ignore_dates: true, ..args.input.options() };
    let outputs = Vec::from_iter(args.predictions.as_deref());
    let mut documents = context.open(&args.inputs, &reading, &outputs, &[&args.model.model])?;

    // A result is right or wrong only once topics are paired with labels, so predictions wait for the end.
    let mut results: Vec<(String, String, Answer)> = Vec::new();
    let (mut evaluator, mut total, mut unlabelled, mut first_unlabelled) = (Evaluator::default(), 0, 0, None);
    while let Some(mut batch) = documents.next_batch()? {
        total += batch.len();
        for document in batch.extract_if(.., |document| document.usable_label().is_none()) {
            unlabelled += 1;
            first_unlabelled.get_or_insert(document.id);
        }
        let answers = model.evaluate_batch(&batch, &options, &mut evaluator)?;
        for (document, answer) in batch.into_iter().zip(answers).filter(|_| args.predictions.is_some()) {
            let label = document.usable_label().unwrap_or_default().to_owned();
            results.push((document.id, label, answer));
        }
    }
    ensure!(
        unlabelled < total || total == 0,
        "none of the {total} document(s) has a label; name the label column with --label-field, or put each label's files \
         in a subfolder of that name"
    );
    let evaluation = evaluator.finish(model.topics().iter().map(|topic| &topic.name))?;
    if let Some(id) = first_unlabelled {
        context
            .console
            .warn(format_args!("{unlabelled} of {total} documents have no label and are not scored, first \"{id}\""));
    }

    if let Some(path) = &args.predictions {
        let columns = "id label predicted_label correct topic topic_id confidence similarity reason".split(' ');
        let mut rows = Rows::create(Some(path), None, &context.console)?.columns(columns);
        let predictions = results.iter().map(|(id, label, answer)| {
            let predicted_label = answer.topic.and_then(|topic| evaluation.scores.topic_labels.get(topic)?.as_deref());
            Prediction { row: Plain { id, answer }, label, predicted_label, correct: predicted_label == Some(label) }
        });
        rows.write(&Vec::from_iter(predictions))?;
        rows.finish()?;
    }

    let mut rows = context.rows(None)?;
    match rows.format() {
        Format::Table => context.console.print(readable::report(&evaluation, &model))?,
        Format::Csv | Format::Tsv => rows.write(&evaluation.scores.classes)?,
        Format::Jsonl | Format::Json => {
            let object = serde_json::to_string(&Outcome { evaluation: &evaluation, unlabelled })?;
            return Ok(context.console.print(object + "\n")?);
        }
    }
    rows.finish()
}
