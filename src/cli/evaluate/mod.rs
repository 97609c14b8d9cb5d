//! `latenta evaluate`.

mod predictions;
mod readable;

use std::path::PathBuf;

use anyhow::{Result, ensure};
use serde::Serialize;

use super::Context;
use super::input_args::InputArgs;
use super::model_args::ModelArgs;
use super::rows::{Format, Rows};
use crate::Model;
use crate::evaluate::{ClassScores, EvaluateOptions, Evaluation, Level, Matching, ModelEvaluator};
use crate::input::{InputOptions, Reader};
use predictions::Predictions;

/// With fewer labelled documents for each topic, its commonest label is partly luck.
const FEW_DOCUMENTS_A_TOPIC: usize = 10;

/// Score a model against labelled documents
#[derive(clap::Args)]
#[command(after_help = "Examples:
  latenta evaluate labelled.jsonl
  latenta evaluate -m news.latenta sections/ --predictions checked.csv
  latenta evaluate labelled.csv --matching many-to-one --precision 0.95
  latenta evaluate labelled.csv -m new.latenta --against old.latenta")]
pub(super) struct Args {
    /// Files with a label column, or folders whose subfolders are the labels; - is standard input
    #[arg(value_name = "LABELLED", required = true)]
    inputs: Vec<PathBuf>,

    #[command(flatten)]
    model: ModelArgs,

    /// Compare with this second model, on the same documents
    #[arg(long, value_name = "MODEL")]
    against: Option<PathBuf>,

    /// How topics are paired with labels: name (and the rest one to one), one-to-one, or many-to-one for a model that is
    /// finer than the labels
    #[arg(long, value_name = "HOW", default_value_t)]
    matching: Matching,

    /// Find the lowest --min-confidence at which this share of the answers are right, such as 0.95
    #[arg(long, value_name = "SHARE", allow_negative_numbers = true)]
    precision: Option<f64>,

    /// Write each document's label and result to a .jsonl, .json, .csv, .tsv or .xlsx file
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
struct ClassRow<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    level: Option<Level>,
    #[serde(flatten)]
    class: &'a ClassScores,
}

pub(super) fn run(args: Args, context: &Context) -> Result<()> {
    let Args { matching, precision, .. } = args;
    let options = EvaluateOptions { matching, precision, min_confidence: args.min_confidence.unwrap_or_default() };
    args.predictions.as_deref().map(Rows::check).transpose()?;
    let model = args.model.load(context)?;
    let against = args.against.clone().map(|model| ModelArgs { model, embedder: None }.load(context)).transpose()?;
    if let Some(theirs) = against.as_ref().map(Model::text_fields).filter(|theirs| differ(model.text_fields(), theirs))
    {
        context.console.warn(format_args!(
            "the models were fitted on different columns, {:?} and {theirs:?}, but both are given the same text; choose \
             it with --text-field",
            model.text_fields()
        ));
    }
    let mut evaluator = ModelEvaluator::new(&model, against.as_ref(), &options)?;
    let reading = InputOptions { ignore_dates: true, ..args.input.options_for(&model) };
    let outputs = Vec::from_iter(args.predictions.as_deref());
    let models = Vec::from_iter(std::iter::once(&*args.model.model).chain(args.against.as_deref()));
    let mut documents = context.open(&args.inputs, &reading, &outputs, &models)?;

    let mut predictions = args.predictions.as_deref().map(Predictions::new);
    let (mut total, mut unlabelled, mut first_unlabelled) = (0, 0, None);
    while let Some(mut batch) = documents.next_batch()? {
        total += batch.len();
        for document in batch.extract_if(.., |document| document.usable_label().is_none()) {
            unlabelled += 1;
            first_unlabelled.get_or_insert(document.id);
        }
        let answers = evaluator.add(&batch)?;
        if let Some(predictions) = &mut predictions {
            predictions.add(batch, answers);
        }
    }
    ensure!(
        unlabelled < total || total == 0,
        "none of the {total} document(s) has a label; name the label column with --label-field, or put each label's files \
         in a subfolder of that name"
    );
    let evaluation = evaluator.finish()?;
    if let Some(id) = first_unlabelled {
        context
            .console
            .warn(format_args!("{unlabelled} of {total} documents have no label and are not scored, first \"{id}\""));
    }

    let finest = evaluation.subtopics.as_deref().unwrap_or(&evaluation);
    if matching == Matching::ManyToOne && finest.documents < FEW_DOCUMENTS_A_TOPIC * finest.scores.topic_labels.len() {
        context.console.note(format_args!(
            "with {} topics paired on only {} documents, many-to-one figures are higher than new documents would give",
            finest.scores.topic_labels.len(),
            finest.documents
        ));
    }
    predictions.map(|predictions| predictions.write(&evaluation, &context.console)).transpose()?;

    let mut rows = context.rows(None)?;
    match rows.format() {
        Format::Table => context.console.print(readable::report(&evaluation, &model, &models))?,
        Format::Jsonl | Format::Json => {
            let object = serde_json::to_string(&Outcome { evaluation: &evaluation, unlabelled })?;
            return Ok(context.console.print(object + "\n")?);
        }
        _ => rows.write(&class_rows(&evaluation))?,
    }
    rows.finish()
}

/// Whether two models both remember columns, and not the same ones.
fn differ(ours: &[String], theirs: &[String]) -> bool {
    !ours.is_empty() && !theirs.is_empty() && ours != theirs
}

/// Each label's figures, at each level that the model has.
fn class_rows(evaluation: &Evaluation) -> Vec<ClassRow<'_>> {
    let levels = match &evaluation.subtopics {
        Some(subtopics) => vec![(Some(Level::Topics), evaluation), (Some(Level::Subtopics), subtopics)],
        None => vec![(None, evaluation)],
    };
    let rows =
        levels.into_iter().map(|(level, at)| at.scores.classes.iter().map(move |class| ClassRow { level, class }));
    rows.flatten().collect()
}
