//! Times the built program: adding to a library, searching and reclassifying it, and classifying through the server.
//!
//!     cargo bench --bench library [-- NEWS.jsonl [DOCUMENTS]]
//!
//! The texts of the file, by default the sample in data/, are repeated under new ids and dates up to a million
//! documents. All traffic goes to a server that this starts on loopback.

use std::error::Error;
use std::io::{BufRead, BufReader, ErrorKind};
use std::net::SocketAddr;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::Arc;
use std::time::{Duration, Instant};

use serde_json::json;
use tokio::net::TcpStream;

type Result<T> = std::result::Result<T, Box<dyn Error + Send + Sync>>;

const DOCUMENTS: usize = 1_000_000;
const CONNECTIONS: usize = 32;
const LOAD: Duration = Duration::from_secs(10);
const REPEATS: usize = 21;

fn main() -> Result<()> {
    let sample = concat!(env!("CARGO_MANIFEST_DIR"), "/data/news.train.jsonl");
    let mut arguments = std::env::args().skip(1).filter(|given| given != "--bench");
    let corpus = std::path::absolute(arguments.next().unwrap_or(sample.into()))?;
    let count = arguments.next().map_or(Ok(DOCUMENTS), |count| count.parse())?;
    let texts = Vec::from_iter(latenta::input::read(&corpus)?.into_iter().map(|document| document.text));
    println!(
        "{} texts of {} bytes on average",
        texts.len(),
        texts.iter().map(String::len).sum::<usize>() / texts.len()
    );

    let folder = tempfile::tempdir()?;
    let folder = folder.path();
    let line = |(index, text)| {
        format!("{}\n", json!({ "id": format!("d{index}"), "date": 1_700_000_000 + 60 * index, "text": text }))
    };
    std::fs::write(
        folder.join("news.jsonl"),
        texts.iter().cycle().take(count).enumerate().map(line).collect::<String>(),
    )?;
    run(program(folder, "fit").arg(&corpus))?;
    let model = latenta::Model::load(folder.join("model.latenta"))?;
    let topic = model.topics().iter().max_by_key(|topic| topic.size).ok_or("no topic")?;
    let (id, query) = (topic.id, &topic.terms[0].replace(' ', "+"));

    for name in ["add", "add again"] {
        let time = run(&mut program(folder, "library add news.jsonl"))?;
        println!("{name:<34}{:>8.0} documents a second", count as f64 / time.as_secs_f64());
    }
    let lists = [format!("list --topic {id} --limit 30"), "list --sort doubt --limit 30".into()];
    for arguments in lists.into_iter().chain([format!("search {query}"), "similar d7".into()]) {
        let times = (0..REPEATS).map(|_| run(&mut program(folder, &format!("library {arguments}"))));
        report(&format!("library {arguments}"), times.collect::<Result<_>>()?);
    }

    let mut server = Server(program(folder, "serve -l library.sqlite --listen 0").stderr(Stdio::piped()).spawn()?);
    let mut notes = BufReader::new(server.0.stderr.as_mut().ok_or("no pipe")?).lines().map_while(std::io::Result::ok);
    let address = notes.find_map(|line| line.strip_prefix("listening on http://")?.parse().ok()).ok_or("no server")?;
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
        let topic = format!("/topics/{id}");
        let pages =
            [format!("{topic}?day=2023-12-01"), format!("{topic}?sort=doubt"), format!("/search?query={query}")];
        for path in
            ["/".into(), topic, "/review?show=doubtful".into(), format!("/feeds/{id}.atom")].into_iter().chain(pages)
        {
            let (stream, mut times) = (TcpStream::connect(address).await?, Vec::new());
            for _ in 0..REPEATS {
                times.push(exchange(&stream, &request(&format!("GET {path}"), ""), &mut vec![0; 1 << 24]).await?);
            }
            report(&format!("GET {path}"), times);
        }
        load(address, &texts).await
    })?;
    drop(server);

    std::fs::write(folder.join("late.jsonl"), line((count, &texts[0])))?;
    println!(
        "{:<34}{:>8.2} s",
        "library add, one more",
        run(&mut program(folder, "library add late.jsonl"))?.as_secs_f64()
    );

    run(program(folder, "fit --seed 2").arg(&corpus))?;
    let (time, lock) = std::thread::scope(|scope| {
        let command = scope.spawn(|| run(&mut program(folder, "library topics")));
        let lock = longest_write_lock(&folder.join("library.sqlite"), || command.is_finished());
        (command.join().expect("it does not panic"), lock)
    });
    println!("{:<34}{:>8.1} s", "classify all with a new model", time?.as_secs_f64());
    println!("{:<34}{:>8.2} s", "longest write lock meanwhile", lock?.as_secs_f64());
    println!("{:<34}{:>8.1} s", "library remove d7", run(&mut program(folder, "library remove d7"))?.as_secs_f64());
    Ok(())
}

/// Tries to take the lock every few milliseconds, and gives the longest time for which that failed.
fn longest_write_lock(library: &Path, is_done: impl Fn() -> bool) -> Result<Duration> {
    let db = rusqlite::Connection::open(library)?;
    db.busy_timeout(Duration::ZERO)?;
    let (mut last_free, mut longest) = (Instant::now(), Duration::ZERO);
    while !is_done() {
        longest = longest.max(last_free.elapsed());
        if db.execute_batch("BEGIN IMMEDIATE; ROLLBACK").is_ok() {
            last_free = Instant::now();
        }
        std::thread::sleep(Duration::from_millis(5));
    }
    Ok(longest)
}

/// Classifies single texts from many connections, each sending its next as soon as it has an answer.
async fn load(address: SocketAddr, texts: &[String]) -> Result<()> {
    let requests = texts.iter().map(|text| request("POST /api/classify", &json!({ "text": text }).to_string()));
    let (requests, start) = (Arc::new(Vec::from_iter(requests)), Instant::now());
    let mut connections = tokio::task::JoinSet::<Result<_>>::new();
    for first in 0..CONNECTIONS {
        let (requests, stream) = (requests.clone(), TcpStream::connect(address).await?);
        connections.spawn(async move {
            let (mut times, mut buffer) = (Vec::new(), vec![0; 1 << 12]);
            while start.elapsed() < LOAD {
                let request = &requests[(first + times.len() * CONNECTIONS) % requests.len()];
                times.push(exchange(&stream, request, &mut buffer).await?);
            }
            Ok(times)
        });
    }
    let times = connections.join_all().await.into_iter().collect::<Result<Vec<_>>>()?.concat();
    println!(
        "{:<34}{:>8.0} texts a second, no error",
        "POST /api/classify",
        times.len() as f64 / start.elapsed().as_secs_f64()
    );
    report("POST /api/classify", times);
    Ok(())
}

fn request(line: &str, body: &str) -> Vec<u8> {
    format!("{line} HTTP/1.1\r\nHost: localhost\r\nContent-Length: {}\r\n\r\n{body}", body.len()).into()
}

/// The time from the first byte of a request to the last of its answer, which must be a success.
async fn exchange(stream: &TcpStream, mut request: &[u8], buffer: &mut [u8]) -> Result<Duration> {
    let or_none = |done: std::io::Result<usize>| match done {
        Ok(0) => Err(ErrorKind::UnexpectedEof.into()),
        Err(error) if error.kind() == ErrorKind::WouldBlock => Ok(0),
        other => other,
    };
    let (start, mut filled, mut length) = (Instant::now(), 0, usize::MAX);
    while !request.is_empty() {
        stream.writable().await?;
        request = &request[or_none(stream.try_write(request))?..];
    }
    while filled < length {
        stream.readable().await?;
        filled += or_none(stream.try_read(&mut buffer[filled..]))?;
        if let Some(end) = memchr::memmem::find(&buffer[..filled], b"\r\n\r\n") {
            let head = str::from_utf8(&buffer[..end])?;
            let size = head.lines().find_map(|line| line.strip_prefix("content-length: "));
            length = end + 4 + size.filter(|_| head.starts_with("HTTP/1.1 200")).ok_or(head)?.parse::<usize>()?;
        }
    }
    Ok(start.elapsed())
}

fn report(name: &str, mut times: Vec<Duration>) {
    times.sort();
    let [median, slow] = [50, 99].map(|percent| times[times.len() * percent / 100].as_secs_f64() * 1e3);
    println!("{name:<34}{median:>8.2} ms, p99 {slow:.2} ms");
}

fn program(folder: &Path, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_latenta"));
    command.args(arguments.split(' ')).current_dir(folder).env_remove("LATENTA_TOKEN").stdout(Stdio::null());
    command
}

fn run(command: &mut Command) -> Result<Duration> {
    let start = Instant::now();
    let output = command.output()?;
    if output.status.success() { Ok(start.elapsed()) } else { Err(String::from_utf8_lossy(&output.stderr).into()) }
}

/// Ends the server however the benchmark ends.
struct Server(Child);

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}
