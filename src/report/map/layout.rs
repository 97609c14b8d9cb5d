//! Places documents on a plane, by the forces of t-SNE (van der Maaten and Hinton 2008, equation 5): neighbours
//! attract and all others repel. Two things differ. The repulsion is estimated from a few others at each step, which
//! makes a step linear in time, and a document is also drawn to the middle of its topic, so a topic is one island.

use std::collections::BTreeMap;

use linfa::traits::Transformer;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use rayon::prelude::*;
use wide::f32x4;

use super::neighbours::neighbours;
use super::sample::Membership;
use crate::Result;
use crate::linalg::dense::Dense;
use crate::lsa::{Dims, Lsa, SparseMatrix};

const STEPS: usize = 150;
const MOMENTUM: f32 = 0.8;
// The pulls towards neighbours, the topic's middle and the map's, beside a repulsion of 1. They were set by eye on
// news and forum posts, for islands that fill the frame and keep clear water between them.
const ATTRACTION: f32 = 0.4;
const COHESION: f32 = 0.03;
const GRAVITY: f32 = 0.008;
/// How many others repel a document in one step.
const REPELLERS: usize = 128;

type Place = [f32; 2];

/// A place in the unit square for each of the centred unit `vectors`, which must come in random order.
pub fn lay_out(vectors: &Dense, memberships: &[Membership]) -> Result<Vec<Place>> {
    let (n, mut random) = (vectors.len(), Xoshiro256PlusPlus::seed_from_u64(0));
    let neighbours = neighbours(vectors, memberships);
    let topics = Topics::new(memberships);
    let mut places = start(vectors, &topics, &mut random)?;
    let mut velocities = vec![[0.0; 2]; n];
    let repellers = REPELLERS.min(n - 1);
    for step in 0..STEPS {
        let progress = step as f32 / STEPS as f32;
        // The order is random, so any run of documents is a random sample. Written twice over, a run can wrap round.
        let [xs, ys] = [0, 1].map(|axis| Vec::from_iter(places.iter().chain(&places).map(|place| place[axis])));
        let skip = random.gen_range(1..=n - repellers);
        let forces_on = |own: usize| {
            let run = own + skip..own + skip + repellers;
            (attraction(own, &neighbours[own], &places), repulsion(places[own], &xs[run.clone()], &ys[run]))
        };
        let forces: Vec<_> = (0..n).into_par_iter().with_min_len(512).map(forces_on).collect();
        let crowding = forces.iter().map(|(_, [.., weight])| weight).sum::<f32>() / n as f32;
        // Weak at first, so that topics can pass each other; and the steps shrink, so that the sampling noise settles.
        let push = (0.1 + 2.0 * progress).min(1.0) / crowding.max(f32::EPSILON);
        let pace = (3.0 * (1.0 - progress)).min(1.0);
        let middles = topics.middles(&places);
        for (own, (attraction, repulsion)) in forces.iter().enumerate() {
            for axis in 0..2 {
                let (place, velocity) = (&mut places[own][axis], &mut velocities[own][axis]);
                let homeward = memberships[own].hold * (middles[topics.of[own]][axis] - *place);
                let force =
                    ATTRACTION * attraction[axis] + push * repulsion[axis] + COHESION * homeward - GRAVITY * *place;
                *velocity = MOMENTUM * *velocity + force;
                *place += pace * *velocity;
            }
        }
    }
    fit_to_square(&mut places);
    Ok(places)
}

/// The topics, numbered from 0.
struct Topics {
    of: Vec<usize>,
    sizes: Vec<f32>,
}

impl Topics {
    fn new(memberships: &[Membership]) -> Self {
        let (mut numbers, mut topics) = (BTreeMap::new(), Self { of: Vec::new(), sizes: Vec::new() });
        for membership in memberships {
            let number = *numbers.entry(membership.topic).or_insert(topics.sizes.len());
            topics.sizes.resize(numbers.len(), 0.0);
            topics.sizes[number] += 1.0;
            topics.of.push(number);
        }
        topics
    }

    fn middles(&self, places: &[Place]) -> Vec<Place> {
        let mut middles = vec![[0.0; 2]; self.sizes.len()];
        for (place, &topic) in places.iter().zip(&self.of) {
            (0..2).for_each(|axis| middles[topic][axis] += place[axis] / self.sizes[topic]);
        }
        middles
    }
}

/// Each topic starts as a speck at its place on the first two principal axes, so related topics end up side by side.
fn start(vectors: &Dense, topics: &Topics, random: &mut impl Rng) -> Result<Vec<Place>> {
    let mut means = ndarray::Array2::zeros((topics.sizes.len(), vectors.width));
    for (vector, &topic) in vectors.rows().zip(&topics.of) {
        means.row_mut(topic).scaled_add(1.0 / topics.sizes[topic], &ndarray::aview1(vector));
    }
    let means = SparseMatrix::from_dense(means.view())?;
    let middles = Lsa::new().dims(Dims::Fixed(2)).fit(&means)?.transform(&means)?;
    let mut along = |topic, axis| 10.0 * middles.get((topic, axis)).unwrap_or(&0.0) + random.gen_range(-0.1..0.1);
    Ok(topics.of.iter().map(|&topic| [along(topic, 0), along(topic, 1)]).collect())
}

/// The mean of w · (other − own) over the neighbours, where w = 1 / (1 + distance²).
fn attraction(own: usize, neighbours: &[usize], places: &[Place]) -> Place {
    let mut sum = [0.0; 2];
    for &other in neighbours {
        let [dx, dy] = [places[other][0] - places[own][0], places[other][1] - places[own][1]];
        let weight = 1.0 / ((1.0 + dx * dx + dy * dy) * neighbours.len() as f32);
        sum = [sum[0] + weight * dx, sum[1] + weight * dy];
    }
    sum
}

/// Σ w² · (own − other) along each axis, and Σ w.
fn repulsion(own: Place, xs: &[f32], ys: &[f32]) -> [f32; 3] {
    let mut sums = [f32x4::ZERO; 3];
    let mut add = |xs: [f32; 4], ys: [f32; 4]| {
        let (dx, dy) = (own[0] - f32x4::from_array(xs), own[1] - f32x4::from_array(ys));
        let weight = 1.0 / (1.0 + dx * dx + dy * dy);
        sums = [sums[0] + weight * weight * dx, sums[1] + weight * weight * dy, sums[2] + weight];
    };
    let ((xs, last_xs), (ys, last_ys)) = (xs.as_chunks(), ys.as_chunks());
    xs.iter().zip(ys).for_each(|(&xs, &ys)| add(xs, ys));
    // Lanes to spare hold a document too far away to matter.
    let padded = |last: &[f32]| std::array::from_fn(|lane| last.get(lane).copied().unwrap_or(1e6));
    add(padded(last_xs), padded(last_ys));
    sums.map(|lanes| lanes.to_array().iter().sum())
}

fn fit_to_square(places: &mut [Place]) {
    for axis in 0..2 {
        let values = || places.iter().map(|place| place[axis]);
        let (low, high) = (values().fold(f32::MAX, f32::min), values().fold(f32::MIN, f32::max));
        // Less than the reach of the repulsion is no spread at all, and is not magnified into one.
        let (middle, length) = (low.midpoint(high), (high - low).max(1.0));
        places.iter_mut().for_each(|place| place[axis] = 0.5 + (place[axis] - middle) / length);
    }
}
