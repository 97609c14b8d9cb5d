//! The library and the model that a `library` command works with.

use std::path::PathBuf;

use anyhow::Result;

use crate::Model;
use crate::cli::Context;
use crate::cli::model_args::{DEFAULT_MODEL, explain_missing};
use crate::library::{Library, LibraryError, LoadedModel};

pub(in crate::cli) const DEFAULT_LIBRARY: &str = "library.sqlite";

/// The model for a library when none is named. The one that it was last classified with comes first, so that a stray
/// model in the working folder doesn't reclassify it.
pub(in crate::cli) fn usual_model(library: &Library) -> Result<Option<PathBuf>> {
    Ok(library.model_path()?.into_iter().chain([DEFAULT_MODEL.into()]).find(|path| path.exists()))
}

#[derive(clap::Args)]
pub(super) struct Files {
    /// The library
    #[arg(short, long, global = true, value_name = "LIBRARY", default_value = DEFAULT_LIBRARY)]
    pub library: PathBuf,

    /// The model to classify it with [default: the one last used, or else model.latenta if there is one]
    #[arg(short, long, global = true, value_name = "MODEL")]
    model: Option<PathBuf>,

    /// Where the model's embedder is now, if it has moved
    #[arg(long, global = true, value_name = "FOLDER")]
    embedder: Option<String>,
}

impl Files {
    /// The library, up to date with its model if it has one, for work that reads no text.
    pub fn open(&self, context: &Context) -> Result<Library> {
        let mut library = Library::open(&self.library)?;
        if !(self.names_no_other_model(&library)? && library.is_up_to_date()?) {
            self.load_model(&mut library, context)?;
        }
        Ok(library)
    }

    /// Like [`open`](Self::open), but fails if the library can't take the model that was named. A topic that is to be
    /// changed might otherwise be looked up among another model's.
    pub fn open_to_change(&self, context: &Context) -> Result<Library> {
        let library = self.open(context)?;
        match library.model_path()? {
            Some(model) if !self.names_no_other_model(&library)? && library.is_served() => {
                Err(LibraryError::Served { model }.into())
            }
            _ => Ok(library),
        }
    }

    fn names_no_other_model(&self, library: &Library) -> Result<bool> {
        let last = library.model_path()?.and_then(|path| path.canonicalize().ok());
        Ok(self.model.iter().all(|given| given.canonicalize().ok().is_some_and(|given| Some(given) == last)))
    }

    /// Loads the model, if there is one, and brings the library up to date with it.
    pub fn load_model(&self, library: &mut Library, context: &Context) -> Result<Option<LoadedModel>> {
        let (last, usual) = (library.model_path()?, usual_model(library)?);
        let mut path = self.model.as_deref().or(usual.as_deref());
        if let Some(model) = last.as_ref().filter(|_| library.is_served()) {
            if !self.names_no_other_model(library)? {
                context.console.warn(format_args!(
                    "a server is keeping the library classified with {}, so -m is not used",
                    model.display()
                ));
            }
            path = Some(model);
        }
        let Some(path) = path else {
            if let Some(last) = last {
                context.console.warn(format_args!("the model has gone from {}; name it with -m", last.display()));
            }
            return Ok(None);
        };
        let (loaded, bar) = (LoadedModel::load(path).map_err(explain_missing)?, context.console.bar("classifying"));
        if self.embedder.is_some() {
            loaded.model().load_embedder(self.embedder.as_deref(), &bar)?;
        }
        if !library.is_classified_by(&loaded)? {
            library.detached_by(loaded.model())?.inspect(|detached| context.console.warn(detached));
        }
        match library.set_model(&loaded, &bar) {
            Ok(done) if done.unmatched > 0 => context.console.warn(done),
            Ok(done) if done.classified > 0 => context.console.note(done),
            Ok(_) => {}
            // Reading goes on with the stored answers; writing fails by itself.
            Err(error @ LibraryError::Unwritable(_)) => {
                context.console.warn(format_args!("the topics are those last stored, because {error}"))
            }
            Err(error) => return Err(error.into()),
        }
        Ok(Some(loaded))
    }

    /// The model that [`load_model`](Self::load_model) will use, without starting or changing a library.
    pub fn peek_model(&self) -> Result<Option<Model>> {
        let library = self.library.exists().then(|| Library::open(&self.library)).transpose()?;
        let usual = library.as_ref().map_or_else(|| Ok(Some(DEFAULT_MODEL.into())), usual_model)?;
        let named = self.model.clone().filter(|_| !library.is_some_and(|library| library.is_served()));
        Ok(named.or(usual).and_then(|path| Model::load(path).ok()))
    }

    /// What to do next, for documents that were stored with no model.
    pub fn advice(&self) -> String {
        format!("there is no model to classify them yet; make one with `latenta fit {}`", self.library.display())
    }
}
