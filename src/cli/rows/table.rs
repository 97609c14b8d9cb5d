//! Aligned columns for people to read.

use comfy_table::{CellAlignment, ColumnConstraint, Row, Width, presets};

use crate::cli::console::printable;

/// The widest that a cell is shown, in columns of the screen.
const MAX_WIDTH: u16 = 100;
/// No cell is cut shorter than this to fit the screen.
const MIN_WIDTH: u16 = 12;
const GAP: u16 = 2;

/// A table that is printed a page at a time. Its header comes again only when a column has to grow.
#[derive(Default)]
pub(in crate::cli) struct Table {
    screen: Option<u16>,
    wanted: Vec<u16>,
    widths: Vec<u16>,
}

impl Table {
    /// One that fits the terminal, if standard output is one.
    pub fn for_terminal() -> Self {
        Self { screen: comfy_table::Table::new().width().filter(|&width| width > 0), ..Self::default() }
    }

    /// The lines for `rows`, with long cells cut and numbers to the right.
    pub fn page(&mut self, header: &[impl AsRef<str>], rows: &[Vec<String>]) -> String {
        let mut table = comfy_table::Table::new();
        table.load_style(presets::NOTHING).set_truncation_indicator("…").set_delimiter('\0');
        table.add_row(line(header)).add_rows(rows.iter().map(|row| line(row)));
        let needed = table.column_max_content_widths();
        self.wanted.resize(needed.len(), 1);
        self.wanted.iter_mut().zip(needed).for_each(|(wanted, needed)| *wanted = needed.clamp(*wanted, MAX_WIDTH));
        let widths = self.fitted();
        for (index, (column, width)) in table.column_iter_mut().zip(&widths).enumerate() {
            column.set_padding((0, GAP)).set_constraint(ColumnConstraint::Absolute(Width::Fixed(width + GAP)));
            let is_number = |cell: &String| cell.trim_end_matches('%').parse::<f64>().is_ok();
            let mut cells = rows.iter().filter_map(|row| row.get(index)).filter(|cell| !cell.is_empty()).peekable();
            if cells.peek().is_some() && cells.all(is_number) {
                column.set_cell_alignment(CellAlignment::Right);
            }
        }
        let is_continued = std::mem::replace(&mut self.widths, widths) == self.widths;
        table.lines().skip(usize::from(is_continued)).map(|line| line.trim_end().to_owned() + "\n").collect()
    }

    /// Whether the last page fitted the screen.
    pub fn has_fitted(&self) -> bool {
        self.fits(self.widths.iter().copied())
    }

    fn fits(&self, widths: impl Iterator<Item = u16>) -> bool {
        let total: usize = widths.map(|width| usize::from(width + GAP)).sum();
        self.screen.is_none_or(|screen| total <= usize::from(screen) + usize::from(GAP))
    }

    /// Narrows the widest columns until all fit the screen.
    fn fitted(&self) -> Vec<u16> {
        let capped = |cap: u16| self.wanted.iter().map(move |&width| width.min(cap));
        capped((MIN_WIDTH..=MAX_WIDTH).rev().find(|&cap| self.fits(capped(cap))).unwrap_or(MIN_WIDTH)).collect()
    }
}

fn line(cells: &[impl AsRef<str>]) -> Row {
    // Four bytes to a character, and as much again for those that take no room.
    let start = |text: &str| printable(&text[..text.floor_char_boundary(8 * usize::from(MAX_WIDTH))]);
    let mut row = Row::from(cells.iter().map(|cell| start(cell.as_ref())));
    row.max_height(1);
    row
}
