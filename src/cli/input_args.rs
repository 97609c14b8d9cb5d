//! The flags of every command that reads documents.

use crate::Model;
use crate::input::{Encoding, Format, InputOptions};

/// How to read the inputs.
#[derive(Clone, Debug, clap::Args)]
#[command(next_help_heading = "Input")]
pub struct InputArgs {
    /// Read every file as this format, whatever its extension
    #[arg(long, value_name = "FORMAT", ignore_case = true)]
    input_format: Option<Format>,

    /// Encoding of files that don't declare one, such as windows-1252 [default: UTF-8]
    #[arg(long, value_name = "NAME", value_parser = encoding)]
    encoding: Option<&'static Encoding>,

    /// Column with the text, or a dotted path in JSON; repeat to join several [default: the model's, or found from
    /// names and cells]
    #[arg(long = "text-field", value_name = "NAME")]
    text_fields: Vec<String>,

    /// Column with each document's id
    #[arg(long, value_name = "NAME")]
    id_field: Option<String>,

    /// Column with each document's known class
    #[arg(long, value_name = "NAME")]
    label_field: Option<String>,

    /// Column with each document's date
    #[arg(long, value_name = "NAME")]
    date_field: Option<String>,

    /// Report each malformed record and go on, instead of stopping
    #[arg(long)]
    skip_bad: bool,
}

impl InputArgs {
    /// The options that these flags ask for.
    pub fn options(&self) -> InputOptions {
        InputOptions {
            format: self.input_format,
            encoding: self.encoding,
            text_fields: self.text_fields.clone(),
            id_field: self.id_field.clone(),
            label_field: self.label_field.clone(),
            date_field: self.date_field.clone(),
            skip_bad: self.skip_bad,
            ..InputOptions::default()
        }
    }

    /// The same for a command that uses `model`, which reads the columns that it was fitted on where it can.
    pub fn options_for(&self, model: &Model) -> InputOptions {
        InputOptions { remembered_fields: model.text_fields().to_vec(), ..self.options() }
    }
}

/// `options` that also read the column to group documents `by`, if there is one.
pub(super) fn with_group(options: InputOptions, by: Option<&str>) -> InputOptions {
    // `label` and `site` need not be columns, so a table may lack them.
    let is_column = |by: &&str| !["label", "site"].iter().any(|name| by.trim().eq_ignore_ascii_case(name));
    let group_field = by.filter(is_column).map(str::to_owned);
    InputOptions { keep_fields: by.is_some() && group_field.is_none(), group_field, ..options }
}

/// Takes the web's names for encodings, and spellings such as "latin-1" and "utf_8" that Python users know.
fn encoding(name: &str) -> Result<&'static Encoding, &'static str> {
    [name.to_owned(), name.replace('_', "-"), name.replace(['-', '_'], "")]
        .iter()
        .find_map(|label| Encoding::for_label_no_replacement(label.as_bytes()))
        .ok_or("unknown encoding; some usual ones are windows-1252, utf-16le, shift_jis, gbk and koi8-r")
}
