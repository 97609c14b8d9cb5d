//! The library, its feeds and the server, used as people use them. Every server here is on loopback.

mod access;
mod api;
mod browser;
mod commands;
mod corrections;
mod editing;
mod fetching;
mod files;
mod http_rules;
mod identity;
mod kills;
mod limits;
mod migration;
mod pages;
mod read_only;
mod reclassifying;
mod reloading;
mod removing;
mod schedule;
mod searching;
mod secrets;
mod stories;
mod storing;
mod support;
mod tls;
