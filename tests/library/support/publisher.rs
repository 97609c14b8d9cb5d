//! A site that publishes feeds, well or badly.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::sync::{Arc, Mutex};

use super::http::header;

#[derive(Clone)]
pub enum Resource {
    /// A feed whose version is in the header of this name: ETag or Last-Modified.
    Feed(&'static str, String, String),
    /// A status line with any headers, and a body.
    Raw(String, Vec<u8>),
    /// The start of an answer, and then nothing.
    Stall,
}

#[derive(Default)]
struct Site {
    resources: HashMap<String, Resource>,
    /// The path and the head of each request.
    requests: Vec<(String, String)>,
}

pub struct Publisher {
    address: SocketAddr,
    site: Arc<Mutex<Site>>,
}

impl Publisher {
    pub fn new() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let (address, site) = (listener.local_addr().unwrap(), Arc::<Mutex<Site>>::default());
        let shared = site.clone();
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let site = shared.clone();
                std::thread::spawn(move || answer(stream, &site));
            }
        });
        Self { address, site }
    }

    /// Puts a resource at `path`, and gives its address.
    pub fn put(&self, path: &str, resource: Resource) -> String {
        self.site.lock().unwrap().resources.insert(path.into(), resource);
        format!("http://{}{path}", self.address)
    }

    pub fn raw(&self, path: &str, head: &str, body: impl Into<Vec<u8>>) -> String {
        self.put(path, Resource::Raw(head.into(), body.into()))
    }

    /// An RSS feed of these items, with an ETag.
    pub fn feed(&self, path: &str, items: &str) -> String {
        self.put(
            path,
            Resource::Feed("ETag", format!("\"{}\"", xxhash_rust::xxh3::xxh3_64(items.as_bytes())), rss(items)),
        )
    }

    /// The heads of the requests for `path`.
    pub fn requests(&self, path: &str) -> Vec<String> {
        self.site
            .lock()
            .unwrap()
            .requests
            .iter()
            .filter(|request| request.0 == path)
            .map(|request| request.1.clone())
            .collect()
    }
}

pub fn rss(items: &str) -> String {
    format!("<?xml version=\"1.0\"?><rss version=\"2.0\"><channel><title>The Gazette</title>{items}</channel></rss>")
}

/// An item; a part that is empty is left out.
pub fn item(guid: &str, link: &str, title: &str, text: &str) -> String {
    let parts = [("guid", guid), ("link", link), ("title", title), ("description", text)].into_iter();
    let parts = parts
        .filter(|part| !part.1.is_empty())
        .map(|(tag, value)| format!("<{tag}>{}</{tag}>", quick_xml::escape::escape(value)));
    format!("<item>{}</item>", parts.collect::<String>())
}

/// Items with these of the test texts.
pub fn stories(indices: impl IntoIterator<Item = usize>) -> String {
    let story =
        |index| item(&format!("urn:story:{index}"), &format!("https://news.example/{index}"), "", &super::text(index));
    indices.into_iter().map(story).collect()
}

fn answer(mut stream: TcpStream, site: &Mutex<Site>) -> Option<()> {
    let lines = BufReader::new(&stream).lines().map_while(Result::ok).take_while(|line| !line.is_empty());
    let head = Vec::from_iter(lines).join("\n");
    let path = head.split(' ').nth(1)?;
    let resource = {
        let mut site = site.lock().unwrap();
        site.requests.push((path.into(), head.clone()));
        site.resources.get(path)?.clone()
    };
    let (start, body) = match resource {
        Resource::Feed(name, version, _)
            if header(&head, if name == "ETag" { "If-None-Match" } else { "If-Modified-Since" }) == Some(&version) =>
        {
            ("304 Not Modified".into(), Vec::new())
        }
        Resource::Feed(name, version, feed) => (format!("200 OK\r\n{name}: {version}"), feed.into()),
        Resource::Raw(start, body) => (start, body),
        Resource::Stall => {
            stream.write_all(b"HTTP/1.1 200 OK\r\n\r\n<rss>").ok()?;
            return stream.read(&mut [0]).ok().map(drop);
        }
    };
    let head = format!("HTTP/1.1 {start}\r\nContent-Length: {}\r\nConnection: close\r\n\r\n", body.len());
    stream.write_all(&[head.as_bytes(), &body].concat()).ok()
}
