//! Counters, in Prometheus's text format.

use std::collections::BTreeMap;
use std::fmt::{self, Write};
use std::sync::Mutex;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use axum::http::StatusCode;

use super::lock;
use crate::library::Overview;

/// In seconds: from one short text to a batch through an embedder.
const BUCKETS: [f64; 11] = [0.0001, 0.00025, 0.001, 0.0025, 0.01, 0.025, 0.1, 0.25, 1.0, 2.5, 10.0];

#[derive(Default)]
pub(super) struct Metrics {
    /// By the pattern of the route, so that clients can't make it grow.
    routes: Mutex<BTreeMap<String, Route>>,
    /// Texts with a topic, and without.
    pub classified: [AtomicU64; 2],
    /// Replaced model files that loaded, and that did not.
    pub reloads: [AtomicU64; 2],
}

#[derive(Clone, Default)]
struct Route {
    statuses: BTreeMap<u16, u64>,
    within: [u64; BUCKETS.len()],
    seconds: f64,
}

impl Metrics {
    pub fn record(&self, route: &str, status: StatusCode, time: Duration) {
        let (mut routes, seconds) = (lock(&self.routes), time.as_secs_f64());
        let route = match routes.get_mut(route) {
            Some(known) => known,
            None => routes.entry(route.into()).or_default(),
        };
        *route.statuses.entry(status.as_u16()).or_default() += 1;
        route.within.iter_mut().zip(BUCKETS).for_each(|(count, bound)| *count += u64::from(seconds <= bound));
        route.seconds += seconds;
    }

    pub fn write(&self, out: &mut String, topics: usize, library: Option<Overview>) -> fmt::Result {
        let family = |out: &mut String, name, kind, help| {
            writeln!(out, "# HELP latenta_{name} {help}\n# TYPE latenta_{name} {kind}")
        };
        let routes = lock(&self.routes).clone();
        family(out, "requests_total", "counter", "Requests answered.")?;
        for (route, Route { statuses, .. }) in &routes {
            for (status, count) in statuses {
                writeln!(out, "latenta_requests_total{{route=\"{route}\",status=\"{status}\"}} {count}")?;
            }
        }
        family(out, "request_duration_seconds", "histogram", "Time from a request's head to its answer.")?;
        for (route, Route { statuses, within, seconds }) in &routes {
            let (name, all) = ("latenta_request_duration_seconds", statuses.values().sum::<u64>());
            for (bound, count) in BUCKETS.iter().map(f64::to_string).zip(within).chain([("+Inf".into(), &all)]) {
                writeln!(out, "{name}_bucket{{route=\"{route}\",le=\"{bound}\"}} {count}")?;
            }
            writeln!(out, "{name}_sum{{route=\"{route}\"}} {seconds}\n{name}_count{{route=\"{route}\"}} {all}")?;
        }
        for (name, help, results, counts) in [
            ("classified_total", "Texts classified through the API.", ["matched", "unmatched"], &self.classified),
            ("model_reloads_total", "Replacements of the model file.", ["loaded", "refused"], &self.reloads),
        ] {
            family(out, name, "counter", help)?;
            for (result, count) in results.iter().zip(counts) {
                writeln!(out, "latenta_{name}{{result=\"{result}\"}} {}", count.load(Relaxed))?;
            }
        }
        let sizes = library.into_iter().flat_map(|overview| {
            [
                ("library_documents", "Documents in the library.", overview.documents as usize),
                ("library_uncategorised", "Documents with no topic.", overview.uncategorised as usize),
            ]
        });
        for (name, help, value) in [("topics", "Topics of the model.", topics)].into_iter().chain(sizes) {
            family(out, name, "gauge", help)?;
            writeln!(out, "latenta_{name} {value}")?;
        }
        Ok(())
    }
}
