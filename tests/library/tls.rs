//! Fetching over https, and the server behind a proxy that adds TLS. Both ends are nginx on loopback.
#![cfg(target_os = "linux")]

use std::net::{TcpListener, TcpStream};
use std::process::{Command, Stdio};

use crate::support::http::header;
use crate::support::publisher::{Publisher, stories};
use crate::support::served::{Running, Served, TOKEN};
use crate::support::*;

/// nginx in front of `backend`, as docs/server.md sets it up, with its address. The folder gets `ca.pem`, which
/// vouches for it.
fn nginx(folder: &Folder, backend: &str) -> (Running, String) {
    let key = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2";
    for arguments in [
        "-keyout ca.key -out ca.pem -subj /CN=authority",
        "-keyout site.key -out site.pem -subj /CN=localhost -CA ca.pem -CAkey ca.key \
         -addext subjectAltName=DNS:localhost -addext basicConstraints=CA:FALSE",
    ] {
        let mut openssl = Command::new("openssl");
        openssl.args(key.split(' ').chain(arguments.split(' '))).current_dir(folder.path("")).stderr(Stdio::null());
        assert!(openssl.status().unwrap().success());
    }
    let address = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    let temporary =
        ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map(|kind| format!("{kind}_temp_path {kind};")).concat();
    let config = format!(
        "daemon off; master_process off; pid nginx.pid; events {{}}
         http {{ access_log off; {temporary} server {{
             listen {address} ssl; ssl_certificate site.pem; ssl_certificate_key site.key; client_max_body_size 16m;
             location / {{
                 proxy_pass {backend}; proxy_set_header Host $http_host; proxy_set_header X-Forwarded-Proto $scheme;
             }}
         }} }}"
    );
    folder.write("nginx.conf", config);
    let running =
        Running::new(Command::new("nginx").args(["-e", "stderr", "-c", "nginx.conf", "-p"]).arg(folder.path("")));
    eventually("nginx listens", || TcpStream::connect(address).is_ok());
    (running, format!("https://localhost:{}", address.port()))
}

#[test]
#[ignore = "needs nginx and openssl"]
fn a_feed_is_fetched_over_https_only_from_a_host_that_is_vouched_for() {
    let (folder, site) = (Folder::new(), Publisher::new());
    site.raw("/old", "301 Moved\r\nLocation: /a", "");
    let (_nginx, address) = nginx(&folder, site.feed("/a", &stories(0..3)).trim_end_matches("/a"));
    folder.library().subscribe(&[address.replace("://", "://a:b@") + "/old"]).unwrap();
    assert!(folder.fail("library fetch").contains("certificate") && site.requests("/old").is_empty());

    folder.library().subscribe(&[address.replace("localhost", "127.0.0.1") + "/a"]).unwrap();
    let output = folder.command("library fetch").env("SSL_CERT_FILE", folder.path("ca.pem")).output().unwrap();
    assert!(
        String::from_utf8_lossy(&output.stderr).contains("3 new document(s) and 0 edited from 2 feed(s); 1 failed"),
        "{output:?}"
    );
    let requests = site.requests("/a");
    assert_eq!((requests.len(), header(&requests[0], "Authorization")), (1, Some("Basic YTpi")));
}

#[test]
#[ignore = "needs nginx, openssl and curl"]
fn behind_a_tls_proxy_a_reader_signs_in_files_a_document_and_follows_a_feed() {
    let (folder, library, loaded) = Folder::stocked(9);
    let server = Served::with(&folder, |options| options.token = Some(TOKEN.into()));
    let (_nginx, address) = nginx(&folder, &format!("http://{}", server.client.0));
    let curl = |path: &str, form: Option<&str>| {
        let mut curl = Command::new("curl");
        curl.args("-sSi --noproxy * --cacert ca.pem -b cookies -c cookies".split(' ')).current_dir(folder.path(""));
        curl.args(
            form.iter().flat_map(|form| ["-d".into(), form.to_string(), "-H".into(), format!("Origin: {address}")]),
        );
        String::from_utf8(curl.arg(format!("{address}{path}")).output().unwrap().stdout).unwrap()
    };
    assert!(curl("/", None).starts_with("HTTP/1.1 401"));
    assert!(curl("/sign-in", Some(&format!("token={TOKEN}&back=/"))).contains("; Secure"));
    let form = format!("id=d0&topic=uncategorised&lineage={}&back=/", loaded.model().lineage());
    assert!(curl("/correct", Some(&form)).starts_with("HTTP/1.1 303") && library.corrections().unwrap().len() == 1);

    // Another library subscribes to all of this one's feeds, by the addresses and keys that the list gives.
    let (list, reader) = (curl("/feeds.opml", None), Folder::new());
    assert_eq!(list.matches(&format!("\"{address}/feeds/")).count(), 4);
    reader.write("topics.opml", list.split_once("\r\n\r\n").unwrap().1);
    reader.run("library subscribe topics.opml");
    assert!(
        reader.command("library fetch").env("SSL_CERT_FILE", folder.path("ca.pem")).output().unwrap().status.success()
    );
    assert_eq!(reader.library().overview().unwrap().documents, 9);
}
