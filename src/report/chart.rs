//! Bar and line charts. Places are percentages, so a chart fits any width while its text keeps its size.

use std::ops::RangeInclusive;

use askama::Template;

use super::format::{count, counted, percent};
use crate::CountScore;
use crate::lsa::Axis;

#[derive(Template)]
#[template(path = "chart.html", config = "src/report/askama.toml")]
pub struct Chart {
    /// What runs across, and what runs up.
    names: [&'static str; 2],
    points: Vec<Point>,
    /// The width of a bar; none for a line.
    bar: Option<f64>,
    across: Vec<(f64, String)>,
    up: Vec<(f64, String)>,
    /// The point to single out, and what to say of it.
    chosen: Option<(usize, String)>,
}

/// One value, and its two coordinates in words. In a finished chart `x` and `y` run from the top left.
struct Point {
    x: f64,
    y: f64,
    name: String,
    value: String,
}

impl Chart {
    /// `across` names places within `range`. The values start at zero; `whole` ones get whole ticks.
    fn new(
        names: [&'static str; 2],
        mut points: Vec<Point>,
        range: RangeInclusive<f64>,
        across: Vec<(f64, String)>,
        whole: bool,
    ) -> Self {
        let highest = points.iter().map(|point| point.y).fold(if whole { 1.0 } else { 1e-6 }, f64::max);
        let step = if whole { round_step(highest / 4.0).max(1.0) } else { round_step(highest / 5.0) };
        let steps = (highest / step - 1e-6).ceil();
        let place = |x: f64| 100.0 * (x - range.start()) / (range.end() - range.start());
        let height = |y: f64| 100.0 - 100.0 * y.max(0.0) / (steps * step);
        points.iter_mut().for_each(|point| (point.x, point.y) = (place(point.x), height(point.y)));
        let decimals = (-step.log10()).ceil().max(0.0) as usize;
        let tick = |y: f64| (height(y), if step < 1.0 { format!("{y:.decimals$}") } else { count(y as usize) });
        Self {
            names,
            points,
            bar: None,
            across: across.into_iter().map(|(x, name)| (place(x), name)).collect(),
            up: (0..=steps as usize).map(|index| tick(index as f64 * step)).collect(),
            chosen: None,
        }
    }

    /// A line over whole numbers, with the one that was chosen marked.
    fn curve(names: [&'static str; 2], points: Vec<Point>, chosen: usize, note: String) -> Self {
        let end = points.iter().map(|point| point.x).fold(1.0, f64::max);
        let step = round_step(end / 6.0).max(1.0) as usize;
        let across = (step..=end as usize).step_by(step).map(|x| (x as f64, x.to_string())).collect();
        let chosen = points.iter().position(|point| point.x as usize == chosen).map(|index| (index, note));
        Self { chosen, ..Self::new(names, points, 0.0..=end * 1.02, across, false) }
    }

    /// Whether the curve goes on upwards from this point, and so would cross a note above it.
    fn is_rising(&self, index: &usize) -> bool {
        self.points.get(index + 1).is_some_and(|next| next.y < self.points[*index].y)
    }

    pub fn spectrum(axes: &[Axis], dims: usize) -> Self {
        let point = |axis: &Axis| Point {
            x: axis.dimension as f64,
            y: axis.singular_value.into(),
            name: axis.dimension.to_string(),
            value: format!("{:.2} ({} of the energy)", axis.singular_value, percent(f64::from(axis.energy))),
        };
        Self::curve(["Dimension", "Singular value"], axes.iter().map(point).collect(), dims, format!("{dims} kept"))
    }

    /// The scores, with a mark at the number of `topics` that the model has now.
    pub fn counts(scores: &[CountScore], topics: usize) -> Option<Self> {
        let point = |count: &CountScore| Point {
            x: count.topics as f64,
            y: count.score.into(),
            name: count.topics.to_string(),
            value: format!("{:.2}", count.score),
        };
        let points = scores.iter().map(point).collect();
        (!scores.is_empty()).then(|| Self::curve(["Topics", "Score"], points, topics, counted(topics, "topic")))
    }

    /// `bands` counts documents in equal steps of confidence.
    pub fn confidences(bands: &[usize]) -> Self {
        let edge = |band: usize| 100 * band / bands.len();
        let point = |(band, &documents): (usize, &usize)| Point {
            x: band as f64 + 0.5,
            y: documents as f64,
            name: format!("{}–{}%", edge(band), edge(band + 1)),
            value: counted(documents, "document"),
        };
        let points = bands.iter().enumerate().filter(|(_, documents)| **documents > 0).map(point).collect();
        let tick = |quarter: usize| ((quarter * bands.len()) as f64 / 4.0, format!("{}%", 25 * quarter));
        let (range, ticks) = (0.0..=bands.len() as f64, (0..=4).map(tick).collect());
        Self {
            bar: Some(84.0 / bands.len() as f64),
            ..Self::new(["Confidence", "Documents"], points, range, ticks, true)
        }
    }
}

/// The least of 1, 2 or 5 times a power of ten that reaches `least`.
pub fn round_step(least: f64) -> f64 {
    let power = 10_f64.powf(least.log10().floor());
    [1.0, 2.0, 5.0].into_iter().find(|factor| factor * power >= least).unwrap_or(10.0) * power
}

/// Which part of a text goes at `x`: its end, if that is within `margin` of an edge, so that it stays inside.
fn anchor(x: &f64, margin: f64) -> &'static str {
    match *x {
        x if x < margin => "start",
        x if x > 100.0 - margin => "end",
        _ => "middle",
    }
}
