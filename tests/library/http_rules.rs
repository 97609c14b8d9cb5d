//! Fetching as HTTP asks: redirects, feeds that are gone or keep failing, and proxies.

use std::io::{Read, Write};
use std::net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream};

use serde_json::Value;

use crate::support::http::header;
use crate::support::publisher::{Publisher, stories};
use crate::support::*;

fn urls(folder: &Folder) -> Vec<String> {
    folder.library().subscriptions().unwrap().into_iter().map(|feed| feed.url).collect()
}

#[test]
fn permanent_redirects_are_remembered_as_far_as_they_go() {
    let (folder, site) = (Folder::new(), Publisher::new());
    let hop = |from: &str, status: u16, to: &str| site.raw(from, &format!("{status} Moved\r\nLocation: {to}"), "");
    let (end, second) = (site.feed("/end", &stories(0..2)), hop("/second", 307, "/third"));
    hop("/third", 301, "/end");
    site.raw("/login", "200 OK\r\nContent-Type: text/html", "<html><body>Sign in</body></html>");
    let first = [
        hop("/301", 301, "/308"),
        hop("/mixed", 301, "/second"),
        hop("/302", 302, "/end"),
        hop("/portal", 301, "/login"),
    ];
    let merged = hop("/308", 308, "/end");
    folder.library().subscribe(&first).unwrap();
    assert!(folder.run("library fetch").1.contains(&format!("has moved to {end}")));
    assert_eq!(urls(&folder), [&end, &second, &first[2], &first[3]].map(String::as_str));
    folder.run("library fetch");
    assert_eq!(["/301", "/308", "/mixed", "/302"].map(|path| site.requests(path).len()), [1, 1, 1, 2]);

    // The old address still names the subscription, and two that lead to one feed become one.
    assert_eq!(folder.library().subscribe(&[&first[0], &merged]).unwrap().known, 1);
    folder.run("library fetch");
    assert_eq!((urls(&folder).len(), folder.library().overview().unwrap().documents), (4, 2));
}

#[test]
fn a_password_follows_a_redirect_within_its_origin_only() {
    let (folder, site, other) = (Folder::new(), Publisher::new(), Publisher::new());
    let targets = [("/near", site.feed("/a", &stories(0..1))), ("/far", other.feed("/a", &stories(1..2)))];
    let moved =
        targets.map(|(path, to)| site.raw(path, &format!("301 Moved\r\nLocation: {to}"), "").replace("://", "://a:b@"));
    folder.library().subscribe(&moved).unwrap();
    folder.run("library fetch");
    folder.run("library fetch");
    let sent = |site: &Publisher| {
        Vec::from_iter(site.requests("/a").iter().map(|head| header(head, "Authorization").is_some()))
    };
    assert_eq!([sent(&site), sent(&other)], [[true; 2], [false; 2]]);
}

#[test]
fn a_feed_that_is_gone_or_keeps_failing_is_left_alone() {
    let (folder, site) = (Folder::new(), Publisher::new());
    let feeds = [site.raw("/gone", "410 Gone", ""), site.raw("/broken", "500 Oops", ""), site.feed("/a", "")];
    folder.library().subscribe(&feeds).unwrap();
    assert!(folder.run("library fetch").1.contains("the feed is gone (410)"));
    let statuses = |command: &str| {
        let rows = folder.run(command).0;
        [0, 1].map(|feed| rows.iter().find(|row| row["url"] == feeds[feed]).unwrap()["status"].clone())
    };
    let rounds = [(); 3].map(|()| statuses("library fetch"));
    assert_eq!(rounds, [["gone", "failed"], ["gone", "failed"], ["gone", "waiting"]]);
    assert_eq!(["/gone", "/broken"].map(|path| site.requests(path).len()), [1, 3]);
    assert!(folder.run("library subscriptions").0[1]["retry_at"].is_string());

    site.feed("/gone", "");
    site.feed("/broken", "");
    assert_eq!(statuses("library fetch --retry"), ["gone", "fetched"]);
    folder.library().subscribe(&feeds[..1]).unwrap();
    assert_eq!(statuses("library fetch"), ["fetched", "unchanged"]);
}

/// A SOCKS5 proxy (RFC 1928) for one connection to a port of this machine.
fn socks_proxy() -> (SocketAddr, std::thread::JoinHandle<u16>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap();
    let relay = move || {
        let (mut client, mut bytes) = (listener.accept().unwrap().0, [0; 256]);
        client.read_exact(&mut bytes[..2]).unwrap();
        let methods = usize::from(bytes[1]);
        client.read_exact(&mut bytes[..methods]).unwrap();
        client.write_all(&[5, 0]).unwrap();
        client.read_exact(&mut bytes[..10]).unwrap();
        let port = u16::from_be_bytes([bytes[8], bytes[9]]);
        let server = TcpStream::connect((Ipv4Addr::LOCALHOST, port)).unwrap();
        client.write_all(&[5, 0, 0, 1, 0, 0, 0, 0, 0, 0]).unwrap();
        std::thread::scope(|scope| {
            scope.spawn(|| std::io::copy(&mut &client, &mut &server));
            let _ = std::io::copy(&mut &server, &mut &client);
        });
        port
    };
    (address, std::thread::spawn(relay))
}

#[test]
fn the_proxy_in_the_environment_is_used_or_the_fetch_fails() {
    let (folder, site, proxy) = (Folder::new(), Publisher::new(), Publisher::new());
    let url = site.feed("/a", &stories(0..1));
    let fetch = |variables: &[(&str, &str)]| {
        folder.library().subscribe(&[&url]).unwrap();
        let output = folder.command("library fetch").env_clear().envs(variables.iter().copied()).output().unwrap();
        serde_json::from_slice::<Value>(&output.stdout).unwrap()
    };
    let (socks, relay) = socks_proxy();
    let socks = format!("socks5://{socks}");
    assert_eq!(fetch(&[("ALL_PROXY", &socks)])["new"], 1);
    assert!(url.contains(&format!(":{}/", relay.join().unwrap())));
    // The proxy has stopped, and the second value is none at all.
    for value in [&socks, "gopher://127.0.0.1"] {
        assert!(fetch(&[("ALL_PROXY", value)])["error"].as_str().unwrap().contains("proxy"));
    }
    assert_eq!(site.requests("/a").len(), 1);
    assert_eq!(fetch(&[("ALL_PROXY", &socks), ("NO_PROXY", "127.0.0.0/8")])["status"], "unchanged");
    assert_eq!(fetch(&[("HTTPS_PROXY", &socks)])["status"], "unchanged");

    // A plain proxy is asked for the whole address.
    proxy.feed(&url, &stories(1..3));
    assert_eq!(fetch(&[("ALL_PROXY", &socks), ("http_proxy", &proxy.feed("/", ""))])["new"], 2);
}
