//! `latenta vectors`.

mod npy;

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use ndarray::{Array2, ArrayView1};
use serde::ser::{Serialize, SerializeMap, Serializer};
use serde_json::json;

use super::Context;
use super::input_args::InputArgs;
use super::model_args::{ModelArgs, load_without_embedder};
use super::reading::check_outputs;
use super::rows::{Format, Rows};
use crate::input::{InputOptions, Reader};
use crate::lsa::Axis;
use npy::Npy;

/// Export the vectors of documents or terms, or the singular values
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  latenta vectors news.jsonl -o vectors.csv\n  \
                        latenta vectors --terms -o terms.npy --names terms.csv\n  latenta vectors --singular-values")]
pub(super) struct Args {
    /// Files or folders of documents [default: standard input]
    #[arg(value_name = "INPUT")]
    inputs: Vec<PathBuf>,

    #[command(flatten)]
    model: ModelArgs,

    /// Export the model's terms instead of documents
    #[arg(long, conflicts_with = "inputs")]
    terms: bool,

    /// Print each singular value, with its eigenvalue and its share of the energy
    #[arg(long, conflicts_with_all = ["inputs", "terms", "names"])]
    singular_values: bool,

    /// Write to this file: .jsonl, .json, .csv, .tsv, .xlsx or .npy
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// Also write each row's id or term to this file, since .npy holds only numbers
    #[arg(long, value_name = "FILE", requires = "output")]
    names: Option<PathBuf>,

    #[command(flatten)]
    input: InputArgs,
}

pub(super) fn run(args: Args, context: &Context) -> Result<()> {
    let outputs = Vec::from_iter(args.output.as_deref().into_iter().chain(args.names.as_deref()));
    if args.terms || args.singular_values {
        check_outputs(&outputs, &[&args.model.model])?;
        let model = load_without_embedder(&args.model.model)?;
        if args.singular_values {
            return write_spectrum(&model.space().spectrum(), context.rows(args.output.as_deref())?);
        }
        let mut export = Export::create(&args, "term", model.space().dims(), context)?;
        export.write(model.terms(), &model.space().term_vectors())?;
        return export.finish();
    }
    let model = args.model.load(context)?;
    let reading = InputOptions { ignore_dates: true, ..args.input.options_for(&model) };
    let mut documents = context.open(&args.inputs, &reading, &outputs, &[&args.model.model])?;
    let mut export = Export::create(&args, "id", model.dims(), context)?;
    while let Some(batch) = documents.next_batch()? {
        export.write(batch.iter().map(|document| &*document.id), &model.vectors(&batch)?)?;
    }
    export.finish()
}

fn write_spectrum(axes: &[Axis], mut rows: Rows) -> Result<()> {
    // A table's usual three decimals would leave nothing of a tf-idf eigenvalue.
    let readable = |axis: &Axis| {
        json!({
            "dimension": axis.dimension,
            "singular_value": format!("{:.4}", axis.singular_value),
            "eigenvalue": format!("{:.6}", axis.eigenvalue),
            "energy": format!("{:.2}%", 100.0 * axis.energy),
            "cumulative_energy": format!("{:.2}%", 100.0 * axis.cumulative_energy),
            "kept": axis.kept,
        })
    };
    match rows.format() {
        Format::Table => rows.write(&Vec::from_iter(axes.iter().map(readable)))?,
        _ => rows.write(axes)?,
    }
    rows.finish()
}

/// Where named vectors go.
struct Export {
    /// What a row's name is called, and then each dimension.
    columns: Vec<String>,
    sink: Sink,
    names: Option<Rows>,
}

enum Sink {
    Rows(Box<Rows>),
    Npy(Npy),
}

impl Export {
    fn create(args: &Args, key: &str, dims: usize, context: &Context) -> Result<Self> {
        let columns = Vec::from_iter([key.to_owned()].into_iter().chain((1..=dims).map(|axis| format!("d{axis}"))));
        let is_npy = |path: &&Path| path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("npy"));
        let sink = match args.output.as_deref().filter(is_npy) {
            Some(path) => {
                ensure!(context.format.is_none(), "{} is a NumPy file; leave out --format", path.display());
                Sink::Npy(Npy::create(path, dims)?)
            }
            None => Sink::Rows(context.rows(args.output.as_deref())?.columns(&columns).into()),
        };
        let names = args.names.as_deref().map(|path| Rows::create(Some(path), None, &context.console)).transpose()?;
        Ok(Self { columns, sink, names: names.map(|rows| rows.columns([key])) })
    }

    fn write<'a>(&mut self, names: impl Iterator<Item = &'a str>, vectors: &Array2<f32>) -> Result<()> {
        let is_flat = matches!(&self.sink, Sink::Rows(rows) if rows.is_flat());
        let row = |(name, vector)| Row { columns: &self.columns, name, vector, is_flat };
        let batch = Vec::from_iter(names.zip(vectors.rows()).map(row));
        if let Some(names) = &mut self.names {
            names.write(&Vec::from_iter(batch.iter().map(|row| json!({ &row.columns[0]: row.name }))))?;
        }
        match &mut self.sink {
            Sink::Rows(rows) => rows.write(&batch),
            Sink::Npy(npy) => npy.write(vectors),
        }
    }

    fn finish(self) -> Result<()> {
        match self.sink {
            Sink::Rows(rows) => rows.finish()?,
            Sink::Npy(npy) => npy.finish()?,
        }
        self.names.map_or(Ok(()), Rows::finish)
    }
}

/// A name with its vector: as one list in JSON, and otherwise as a column for each dimension.
struct Row<'a> {
    columns: &'a [String],
    name: &'a str,
    vector: ArrayView1<'a, f32>,
    is_flat: bool,
}

impl Serialize for Row<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry(&self.columns[0], self.name)?;
        if self.is_flat {
            self.columns[1..].iter().zip(self.vector).try_for_each(|(key, value)| map.serialize_entry(key, value))?;
        } else {
            map.serialize_entry("vector", &self.vector.to_vec())?;
        }
        map.end()
    }
}
