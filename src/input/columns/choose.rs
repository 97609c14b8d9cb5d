//! Gives columns their roles: by the options, else by their names as hints and their cells as evidence.

use foldhash::{HashMap, HashSet};

use super::names::{self, fold, is_among, mentions};
use super::profile::Profile;
use crate::input::{Cause, InputOptions};

/// Positions in a row.
#[derive(Clone, Debug, Default)]
pub struct Roles {
    /// Joined in this order.
    pub texts: Vec<usize>,
    pub title: Option<usize>,
    pub id: Option<usize>,
    pub label: Option<usize>,
    pub url: Option<usize>,
    pub date: Option<usize>,
}

/// The columns to choose among.
pub struct Candidates<'a> {
    pub names: Vec<&'a str>,
    /// The columns of each folded name.
    positions: HashMap<String, Vec<usize>>,
    pub profiles: Vec<&'a Profile>,
}

impl<'a> Candidates<'a> {
    pub fn new(columns: impl Iterator<Item = (&'a str, &'a Profile)>) -> Self {
        let (names, profiles): (Vec<_>, _) = columns.map(|(name, profile)| (name.trim(), profile)).unzip();
        let mut positions = HashMap::<_, Vec<_>>::default();
        names.iter().enumerate().for_each(|(column, name)| positions.entry(fold(name)).or_default().push(column));
        Self { names, positions, profiles }
    }

    /// `remembered` names text columns to prefer to any that would be found.
    pub fn choose(&self, options: &InputOptions, remembered: &[String]) -> Result<Roles, Cause> {
        let one = |name: &Option<String>| name.as_ref().map(|name| self.only(name)).transpose();
        let id = one(&options.id_field)?.unwrap_or_else(|| self.usual(names::ID).next());
        let label = one(&options.label_field)?.unwrap_or_else(|| self.usual(names::LABEL).next());
        let date = one(&options.date_field)?.unwrap_or_else(|| self.date());
        let url = self.usual(names::URL).next();

        // A "subject" that is named as the label must not reach the text.
        let is_free = |column: &usize| ![id, label, url, date].contains(&Some(*column));
        let mut title = self.title(is_free);
        let named = if options.text_fields.is_empty() { remembered } else { &options.text_fields };
        let mut texts = Vec::from_iter(named.iter().flat_map(|name| self.named(name)));
        if options.text_fields.is_empty() {
            texts.retain(|&column| options.label_field.is_none() || Some(column) != label);
        }
        if texts.is_empty() && options.text_fields.is_empty() && !options.ignore_text {
            let is_body = |column: &usize| is_free(column) && Some(*column) != title;
            let summary = self.usual(names::SUMMARY).find(|column| is_body(column) && !self.is_codes(*column));
            let bodies = self.bodies(|column| is_body(column) && Some(*column) != summary);
            texts.extend(title.into_iter().chain(summary).chain(bodies));
            if texts.is_empty() {
                texts.push(self.last_resort(is_free)?);
            }
            // An issue tracker's summary is its title; a longer one is no use as a heading.
            const TITLE_WORDS: f32 = 20.0;
            title =
                title.or(summary.filter(|&column| texts.len() > 1 && self.profiles[column].mean_words() < TITLE_WORDS));
        }
        if texts.is_empty() && !options.ignore_text {
            return Err(Cause::NoTextColumn(names::owned(&self.names)));
        }
        let (label, date) = (label.filter(|_| !options.ignore_labels), date.filter(|_| !options.ignore_dates));
        Ok(Roles { texts, title, id, label, url, date })
    }

    fn all(&self) -> std::ops::Range<usize> {
        0..self.names.len()
    }

    /// The columns of this name. An exact spelling settles a tie between, say, "Text" and "text".
    fn named(&self, name: &str) -> Vec<usize> {
        self.spelled(name, &fold(name))
    }

    fn spelled(&self, name: &str, folded: &str) -> Vec<usize> {
        let mut found = self.positions.get(folded).cloned().unwrap_or_default();
        if found.iter().any(|&column| self.names[column] == name) {
            found.retain(|&column| self.names[column] == name);
        }
        found
    }

    fn only(&self, name: &str) -> Result<Option<usize>, Cause> {
        match self.named(name)[..] {
            [] => Ok(None),
            [column] => Ok(Some(column)),
            _ => Err(Cause::AmbiguousColumn(name.into())),
        }
    }

    /// The columns with any of these names, best first.
    fn usual(&self, names: &'static str) -> impl Iterator<Item = usize> {
        names.split(' ').flat_map(|name| self.spelled(name, name))
    }

    /// Whether the cells belie a name for text: "Review" holds stars, or "Title" holds Mr and Ms.
    fn is_codes(&self, column: usize) -> bool {
        let profile = self.profiles[column];
        profile.is_numeric || (profile.is_categories() && !profile.is_phrases())
    }

    fn title(&self, is_free: impl Fn(&usize) -> bool) -> Option<usize> {
        let is_title = |&column: &usize| {
            let profile = self.profiles[column];
            // In a table without a header, only its place before the prose tells a title.
            let is_before_prose = self.profiles.get(column + 1).is_some_and(|next| next.is_prose());
            (profile.is_phrases() && profile.is_varied() && mentions(self.names[column], names::TITLE_WORDS))
                || (self.names[column] == names::unnamed(column)
                    && is_before_prose
                    && profile.is_headlines()
                    && !profile.is_sentences())
        };
        let usual = self.usual(names::TITLE).filter(|&column| !self.is_codes(column));
        // Beside a column that says it is the whole text, only a plain "title" is one.
        let is_complete = self.usual(names::WHOLE_TEXT).next().is_some();
        usual.chain(self.all().filter(|column| !is_complete && is_title(column))).find(is_free)
    }

    /// The columns that follow the title and the summary.
    fn bodies(&self, is_free: impl Fn(&usize) -> bool) -> Vec<usize> {
        let profile = |column: usize| self.profiles[column];
        let mut bodies = Vec::from_iter(self.all().filter(|column| is_free(column) && profile(*column).is_prose()));
        // Single words under a usual name, such as file names under "Document", give way to prose under another.
        let is_outdone =
            |column: usize| !bodies.is_empty() && profile(column).filled > 0 && !profile(column).is_phrases();
        let is_sound =
            |&column: &usize| is_among(self.names[column], "text") || !(self.is_codes(column) || is_outdone(column));
        // An issue tracker exports each comment in a column of its own, all of one name. They are not the main text.
        let is_repeated = |column: usize| self.positions[&fold(self.names[column])].len() > 1;
        let main = self.usual(names::BODY).filter(&is_free).filter(is_sound).min_by_key(|&column| is_repeated(column));
        if let Some(main) = main {
            // Other prose is often notes, replies or acknowledgements, unless its name or its length says otherwise.
            let is_whole = is_among(self.names[main], names::WHOLE_TEXT) && profile(main).filled > 0;
            let is_equal =
                |column| is_among(self.names[column], names::BODY) || profile(column).bytes > profile(main).bytes;
            bodies.retain(|&column| !is_whole && is_equal(column) && !is_repeated(column));
            bodies.push(main);
        } else if bodies.is_empty() {
            // A column that most rows leave empty may have nothing in the sample.
            let is_unseen =
                |&column: &usize| profile(column).filled == 0 && mentions(self.names[column], names::BODY_WORDS);
            bodies.extend(self.all().filter(is_free).find(is_unseen));
        }
        // A name stands for all its columns, as it will when a model remembers it.
        let chosen = HashSet::from_iter(bodies.into_iter().map(|column| self.names[column]));
        self.all().filter(|&column| chosen.contains(self.names[column])).collect()
    }

    /// With no prose and no telling name: the only column of sentences or, failing that, of varied phrases.
    fn last_resort(&self, is_free: impl Fn(&usize) -> bool) -> Result<usize, Cause> {
        let rows = self.profiles.iter().map(|profile| profile.filled).max().unwrap_or(0);
        let those = |is: fn(&Profile) -> bool| {
            let is_candidate = |&column: &usize| is(self.profiles[column]) && 2 * self.profiles[column].filled > rows;
            Vec::from_iter(self.all().filter(&is_free).filter(is_candidate))
        };
        let mut found = those(Profile::is_sentences);
        if found.is_empty() {
            found = those(|profile| profile.is_phrases() && profile.is_varied());
        }
        match found[..] {
            [] => {
                let usual = self.usual(names::BODY).chain(self.usual(names::TITLE)).find(is_free);
                usual.ok_or_else(|| Cause::NoTextColumn(names::owned(&self.names)))
            }
            [column] => Ok(column),
            _ => Err(Cause::AmbiguousText(found.iter().map(|&column| self.names[column].to_owned()).collect())),
        }
    }

    fn date(&self) -> Option<usize> {
        let says = |column: usize, words| mentions(self.names[column], words);
        // Any large number could be a Unix time, so numbers need a name that says so.
        let is_date = |&column: &usize| {
            let profile = self.profiles[column];
            profile.is_dates
                && (!profile.is_numeric || says(column, names::DATE_WORDS))
                && !says(column, names::OTHER_DATE_WORDS)
                && !names::is_text(self.names[column])
        };
        let rank = |&column: &usize| (says(column, names::LESSER_DATE_WORDS), !says(column, names::DATE_WORDS));
        // A column that only its name calls dates, such as a spreadsheet's day numbers, is taken last, so that the user
        // is told that they can't be read.
        (self.usual(names::DATE).find(|&column| self.profiles[column].is_dates))
            .or_else(|| self.all().filter(is_date).min_by_key(rank))
            .or_else(|| self.usual(names::DATE).next())
            .or_else(|| self.all().find(|&column| says(column, "date") && self.profiles[column].is_numeric))
    }
}
