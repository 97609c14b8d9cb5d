//! An HTTP client that sends exactly what it is told to.

use std::io::{Read, Write};
use std::net::{SocketAddr, TcpStream};

use serde_json::Value;

#[derive(Debug)]
pub struct Reply {
    pub status: u16,
    head: String,
    pub body: String,
}

impl Reply {
    /// Reads to the end of the connection.
    pub fn read(mut stream: TcpStream) -> Self {
        let mut reply = String::new();
        stream.read_to_string(&mut reply).unwrap();
        let (head, body) = reply.split_once("\r\n\r\n").unwrap();
        Self { status: head[9..12].parse().unwrap(), head: head.into(), body: body.into() }
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        header(&self.head, name)
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        assert_eq!(self.header("content-type"), Some("application/json"), "{self:?}");
        serde_json::from_str(&self.body).unwrap()
    }

    /// The status of an error, which must be JSON with a message.
    #[track_caller]
    pub fn refusal(&self) -> u16 {
        assert!(self.json()["error"].as_str().is_some_and(|message| !message.is_empty()), "{self:?}");
        self.status
    }

    /// The entries of a feed, as a parser that shares nothing with our writer reads them.
    pub fn entries(&self) -> Vec<feed_rs::model::Entry> {
        assert_eq!(self.header("content-type"), Some("application/atom+xml; charset=utf-8"), "{self:?}");
        feed_rs::parser::parse(self.body.as_bytes()).unwrap().entries
    }
}

pub fn header<'h>(head: &'h str, name: &str) -> Option<&'h str> {
    head.lines()
        .filter_map(|line| line.split_once(": "))
        .find(|line| line.0.eq_ignore_ascii_case(name))
        .map(|line| line.1)
}

#[derive(Clone, Copy)]
pub struct Client(pub SocketAddr);

impl Client {
    /// `line` is a method and a path. The Host is the server's address unless `headers` has one.
    pub fn send(self, line: &str, headers: &[&str], body: &str) -> Reply {
        let mut stream = self.start(line, headers, body.len());
        stream.write_all(body.as_bytes()).unwrap();
        Reply::read(stream)
    }

    /// Sends only the head.
    pub fn start(self, line: &str, headers: &[&str], length: usize) -> TcpStream {
        let mut head = format!("{line} HTTP/1.1\r\nConnection: close\r\n");
        let has = |name| headers.iter().any(|header| header.starts_with(name));
        head.extend((!has("Host")).then(|| format!("Host: {}\r\n", self.0)));
        head.extend((!has("Transfer-Encoding")).then(|| format!("Content-Length: {length}\r\n")));
        head.extend(headers.iter().map(|header| format!("{header}\r\n")));
        let mut stream = TcpStream::connect(self.0).unwrap();
        stream.write_all((head + "\r\n").as_bytes()).unwrap();
        stream
    }

    pub fn get(self, path: &str) -> Reply {
        self.send(&format!("GET {path}"), &[], "")
    }

    pub fn post(self, path: &str, body: Value) -> Reply {
        self.send(&format!("POST {path}"), &["Content-Type: application/json"], &body.to_string())
    }

    pub fn submit(self, path: &str, form: &str) -> Reply {
        self.send(
            &format!("POST {path}"),
            &["Content-Type: application/x-www-form-urlencoded", "Accept: text/html"],
            form,
        )
    }
}
