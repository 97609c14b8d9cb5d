//! The library, its feeds and the server, used as people use them. Every server here is on loopback.

mod access;
mod api;
mod browser;
mod commands;
mod corrections;
mod entries;
mod fetching;
mod files;
mod kills;
mod limits;
mod migration;
mod pages;
mod reloading;
mod storing;
mod support;
