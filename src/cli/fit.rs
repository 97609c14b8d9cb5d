//! `latenta fit`.

use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, ensure};
use linfa::ParamGuard;

use super::Context;
use super::input_args::InputArgs;
use super::labels::{self, LabelArgs};
use super::model_args::DEFAULT_MODEL;
use super::saving::{Extras, check_replaceable};
use crate::input::InputOptions;
use crate::lsa::{Centering, Dims, Weighting};
use crate::model::file::ModelLock;
use crate::{Category, Count, Language, Model, Params, Subtopics};

/// Find and name the topics of some documents, and save them as a model
#[derive(clap::Args)]
#[command(
    allow_negative_numbers = true,
    after_help = "Examples:
  latenta fit docs/
  latenta fit news.jsonl --categories news -o news.latenta --report news.html
  latenta fit tickets.csv --labels labelled.csv
  latenta fit tickets.csv --text-field Question --categories teams.toml --assignments sorted.csv"
)]
pub(super) struct Args {
    /// Files or folders; - is standard input. With --categories there need be none
    #[arg(value_name = "INPUT", required_unless_present = "categories")]
    inputs: Vec<PathBuf>,

    /// Where to save the model
    #[arg(short, long, value_name = "MODEL", default_value = DEFAULT_MODEL)]
    output: PathBuf,

    /// Replace a model even if its topics have been edited
    #[arg(long)]
    overwrite: bool,

    /// Store the excerpts of example documents in the model, not just their ids
    #[arg(long)]
    keep_examples: bool,

    #[command(flatten)]
    extras: Extras,

    /// The number of topics [default: auto]
    #[arg(short = 'k', long, value_name = "N|auto", help_heading = "Topics")]
    topics: Option<Count>,

    /// How to divide each topic [default: auto; none with --topics, categories or labels]
    #[arg(long, value_name = "N|auto|none", help_heading = "Topics")]
    subtopics: Option<Subtopics>,

    /// Fold topics with fewer documents into their neighbours
    #[arg(long, value_name = "N", help_heading = "Topics")]
    min_topic_size: Option<usize>,

    /// Topics that must exist: `news` for a newspaper's sections, or a TOML file of names, seed words and examples
    #[arg(long, value_name = "news|FILE", help_heading = "Topics")]
    categories: Option<PathBuf>,

    #[command(flatten)]
    labels: LabelArgs,

    /// The language, such as en or de [default: detected]
    #[arg(long, value_name = "CODE", help_heading = "Words")]
    language: Option<Language>,

    /// A file of more words to ignore, one a line
    #[arg(long, value_name = "FILE", help_heading = "Words")]
    stop_words: Option<PathBuf>,

    /// The fewest documents in which a term must occur [default: 3, fewer in a small corpus]
    #[arg(long, value_name = "N", help_heading = "Words")]
    min_df: Option<usize>,

    /// The largest share of documents in which a term may occur [default: 0.5, more in a small corpus]
    #[arg(long, value_name = "SHARE", help_heading = "Words")]
    max_df: Option<f64>,

    /// The most terms to keep [default: 50000]
    #[arg(long, value_name = "N", help_heading = "Words")]
    max_terms: Option<usize>,

    /// Add sentence vectors from a model such as all-MiniLM-L6-v2; helps with short or few texts
    #[arg(long, value_name = "NAME|FOLDER", help_heading = "Method")]
    embedder: Option<String>,

    /// Let the embedder only teach: the saved model classifies without it, at the usual speed
    #[arg(long, requires = "embedder", help_heading = "Method")]
    distil: bool,

    /// What the document-term matrix holds: binary, count, log or tfidf [default: tfidf]
    #[arg(long, value_name = "KIND", help_heading = "Method")]
    weighting: Option<Weighting>,

    /// Its columns: uncentered, centered or scaled [default: uncentered]
    #[arg(long, value_name = "KIND", help_heading = "Method")]
    centering: Option<Centering>,

    /// The dimension of the latent space: auto, paper, elbow or a number [default: auto]
    #[arg(long, value_name = "RULE|N", help_heading = "Method")]
    dims: Option<Dims>,

    /// The textbook pipeline: k-means, then the nearest centre by cosine
    #[arg(long, help_heading = "Method")]
    no_refine: bool,

    /// Learn from a sample of at most this many documents; all are still assigned [default: 100000]
    #[arg(long, value_name = "N", help_heading = "Method")]
    sample_size: Option<usize>,

    /// The seed of every random choice [default: 0]
    #[arg(long, value_name = "N", help_heading = "Method")]
    seed: Option<u64>,

    #[command(flatten)]
    input: InputArgs,
}

impl Args {
    fn params(&self) -> Result<Params> {
        let mut params = Model::params()
            .use_labels(self.labels.are_used())
            .distil(self.distil)
            .refine(!self.no_refine)
            .keep_examples(self.keep_examples);
        macro_rules! set {
            ($($name:ident $(= $value:expr)?),*) => {$(
                if let Some(value) = set!(@value $name $($value)?) {
                    params = params.$name(value);
                }
            )*};
            (@value $name:ident) => { self.$name };
            (@value $name:ident $value:expr) => { $value };
        }
        set!(topics, subtopics, min_topic_size, language, min_df, max_df, max_terms);
        set!(weighting, centering, dims, sample_size, seed, embedder = &self.embedder);
        set!(categories = self.categories.as_deref().map(Category::read).transpose()?);
        set!(stop_words = self.stop_words.as_deref().map(read_stop_words).transpose()?);
        params.check_ref()?;
        Ok(params)
    }
}

pub(super) fn run(args: Args, context: &Context) -> Result<()> {
    let params = args.params()?;
    check_replaceable(&args.output, args.overwrite)?;
    let (outputs, before) = (args.extras.check_with(&args.output)?, Model::saved_fingerprint(&args.output));
    let settings =
        Vec::from_iter(args.categories.iter().chain(&args.stop_words).chain(&args.labels.labels).map(PathBuf::as_path));
    let mut reading =
        InputOptions { ignore_dates: !args.extras.needs_dates(), ..args.labels.reading(args.input.options()) };
    // A report scores the topics against labels that the fit doesn't use.
    reading.ignore_labels &= args.labels.are_used() || !args.extras.needs_dates();
    let mut corpus = labels::corpus(&args.labels.labels, &args.input)?;
    if args.inputs.is_empty() {
        super::reading::check_outputs(&outputs, &settings)?;
    } else {
        context.open(&args.inputs, &reading, &outputs, &settings)?.read_into(&mut corpus)?;
    }

    let mut fitted = params.fit_corpus(&corpus, &context.console.bar("fitting"))?;
    fitted.model.set_text_fields(reading.columns_read.text_fields());
    let lock = ModelLock::acquire(&args.output)?;
    let is_unchanged = Model::saved_fingerprint(&args.output) == before;
    ensure!(
        is_unchanged || !Model::saved_is_edited(&args.output).unwrap_or(false),
        "{} was edited during the fit, and is left as it is; give -o another name, or fit again with --overwrite",
        args.output.display()
    );
    super::library::warn_of_detached_corrections(&fitted.model, &args.output, &args.inputs, context);
    args.extras.save_with(&fitted, lock, corpus, &args.inputs, context)?;
    super::topics::print(&fitted.topics, context)?;
    super::saving::tell(&fitted, &args.output, context);
    Ok(())
}

/// The words of a file, without comments after a `#` that starts a word.
fn read_stop_words(path: &Path) -> Result<Vec<String>> {
    let bytes = std::fs::read(path).with_context(|| format!("can't read the stop words in {}", path.display()))?;
    let (text, _, is_garbled) = encoding_rs::UTF_8.decode(&bytes);
    ensure!(!is_garbled, "{} is not UTF-8 text; save it as UTF-8", path.display());
    let words =
        text.split(['\r', '\n']).flat_map(|line| line.split_whitespace().take_while(|word| !word.starts_with('#')));
    Ok(words.map(str::to_owned).collect())
}
