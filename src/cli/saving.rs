//! What `fit` and `update` share: saving a new model, and what they write beside it.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};

use super::Context;
use super::answers::Answers;
use super::report::{ReportFile, title};
use super::rows::{Rows, check_writable};
use crate::model::file::ModelLock;
use crate::report::Report;
use crate::{ClassifyOptions, Corpus, Error, Fitted, Model};

/// The files that can be written beside a model.
#[derive(clap::Args)]
pub(super) struct Extras {
    /// Write each document's topic to a .jsonl, .json, .csv or .tsv file
    #[arg(long, value_name = "FILE")]
    assignments: Option<PathBuf>,

    /// Write an HTML report on the topics and the documents
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
}

impl Extras {
    pub fn needs_dates(&self) -> bool {
        self.report.is_some()
    }

    /// Every output, once it is known that each can be written.
    pub fn check_with<'a>(&'a self, model: &'a Path) -> Result<Vec<&'a Path>> {
        check_writable(model)?;
        self.assignments.as_deref().map(Rows::check).transpose()?;
        if let Some(path) = &self.report {
            let is_html =
                path.extension().is_some_and(|end| end.eq_ignore_ascii_case("html") || end.eq_ignore_ascii_case("htm"));
            ensure!(is_html, "the report is a web page; end the name {} in .html", path.display());
            check_writable(path)?;
        }
        Ok([Some(model), self.assignments.as_deref(), self.report.as_deref()].into_iter().flatten().collect())
    }

    /// Writes the extras and then the model, so that a failure leaves the old model as it was.
    pub fn save_with(
        &self,
        fitted: &Fitted,
        lock: ModelLock,
        corpus: Corpus,
        inputs: &[PathBuf],
        context: &Context,
    ) -> Result<()> {
        let (model, options, console) = (&fitted.model, ClassifyOptions::default(), &context.console);
        let rows = self.assignments.as_deref().map(|path| Rows::create(Some(path), None, console)).transpose()?;
        let mut assignments = rows.map(|rows| Answers::new(rows, model, &options, false, console));
        let mut report = self.report.as_ref().map(|_| Report::new(model).title(title(inputs)));
        let (bar, mut done) = (console.bar("writing"), 0);
        for batch in corpus.batches().take_while(|_| self.assignments.is_some() || self.report.is_some()) {
            let batch = batch?;
            let positions = done..done + batch.len();
            if let Some(assignments) = &mut assignments {
                assignments.write(&batch, &fitted.answers(positions.clone(), false))?;
            }
            report.as_mut().map(|report| report.add_answers(&batch, &fitted.answers(positions, true))).transpose()?;
            done += batch.len();
            bar.set("writing", done as u64, corpus.len() as u64);
        }
        if let (Some(path), Some(report)) = (&self.report, report) {
            ReportFile::create(path)?.write(report, context)?;
        }
        assignments.map(Answers::finish).transpose()?;
        // Freeing the documents takes about as long as the disk does.
        Ok(rayon::join(|| lock.save(model), || drop(corpus)).0?)
    }
}

/// Refuses to replace a file that is not a model, and without `overwrite` a model that may hold someone's work.
pub(super) fn check_replaceable(path: &Path, overwrite: bool) -> Result<()> {
    let name = path.display();
    match path.is_file().then(|| Model::saved_is_edited(path)) {
        Some(Err(Error::ForeignModel { .. })) => bail!("{name} exists and is not a model; give -o another name"),
        _ if overwrite => Ok(()),
        Some(Ok(true)) => bail!(
            "{name} holds edited topics, which would be lost; keep them with `latenta update`, give -o another \
             name, or add --overwrite"
        ),
        Some(Err(Error::NewerModel { .. })) => {
            bail!("{name} is from a newer release; give -o another name, or add --overwrite")
        }
        Some(Err(error @ Error::Io { .. })) => Err(error.into()),
        _ => Ok(()),
    }
}

/// Tells the user what a fit has to say.
pub(super) fn tell_notes(fitted: &Fitted, context: &Context) {
    for note in &fitted.notes {
        if note.is_warning() { context.console.warn(note) } else { context.console.note(format_args!("note: {note}")) }
    }
}

/// Tells the user what a fit has to say, and where its model is.
pub(super) fn tell(fitted: &Fitted, path: &Path, context: &Context) {
    tell_notes(fitted, context);
    let (model, summary) = (&fitted.model, fitted.model.summary());
    let languages = Vec::from_iter(summary.languages.iter().map(|(language, _)| language.code()));
    let subtopics = match model.topics().iter().map(|topic| topic.subtopics.len()).sum() {
        0_usize => String::new(),
        count => format!(" and {count} subtopic(s)"),
    };
    context.console.note(format_args!(
        "saved {}: {} topic(s){subtopics} from {} document(s) (language {}, {} terms, {} dimensions)",
        path.display(),
        model.topics().len(),
        summary.documents,
        languages.join("+"),
        summary.terms,
        model.space().dims()
    ));
}
