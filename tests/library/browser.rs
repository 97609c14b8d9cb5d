//! The pages in headless Chromium, driven through its DevTools pipe.
#![cfg(unix)]

use std::io::{BufRead, BufReader, Write};
use std::os::unix::fs::MetadataExt;
use std::process::{ChildStdout, Command, Stdio};

use latenta::Document;
use serde_json::{Value, json};

use crate::support::served::{Running, Served, TOKEN};
use crate::support::*;

struct Browser {
    process: Running,
    replies: BufReader<ChildStdout>,
    session: Option<Value>,
    calls: u64,
}

impl Browser {
    fn new(folder: &Folder) -> Self {
        let mut command = Command::new("sh");
        command.args(["-c", "exec chromium \"$@\" 3<&0 4>&1 >/dev/null 2>&1", "chromium", "--headless"]);
        command.args(["--remote-debugging-pipe", "--disable-gpu", "--no-first-run", "--no-proxy-server"]);
        command.args(["--disable-background-networking", "--disable-component-update", "--disable-sync"]);
        // The server's name is not a local one, as on a network; no other name resolves.
        command.arg("--host-resolver-rules=MAP library.example 127.0.0.1, MAP * ~NOTFOUND");
        command.arg(format!("--user-data-dir={}", folder.path("profile").display()));
        command.args((folder.path("").metadata().unwrap().uid() == 0).then_some("--no-sandbox"));
        let mut process = Running::new(command.stdin(Stdio::piped()).stdout(Stdio::piped()));
        let mut browser =
            Self { replies: BufReader::new(process.0.stdout.take().unwrap()), process, session: None, calls: 0 };
        let target = browser.call("Target.createTarget", json!({ "url": "about:blank" }))["targetId"].take();
        let attached = browser.call("Target.attachToTarget", json!({ "targetId": target, "flatten": true }));
        browser.session = Some(attached["sessionId"].clone());
        browser.call(
            "Emulation.setDeviceMetricsOverride",
            json!({ "width": 360, "height": 800, "deviceScaleFactor": 1, "mobile": false }),
        );
        browser
    }

    fn call(&mut self, method: &str, parameters: Value) -> Value {
        self.calls += 1;
        let mut message = json!({ "id": self.calls, "method": method, "params": parameters });
        self.session.iter().for_each(|session| message["sessionId"] = session.clone());
        write!(self.process.0.stdin.as_mut().unwrap(), "{message}\0").unwrap();
        let mut replies =
            (&mut self.replies).split(0).map(|reply| serde_json::from_slice::<Value>(&reply.unwrap()).unwrap());
        replies.find(|reply| reply["id"] == self.calls).expect("chromium must be on the PATH")["result"].take()
    }

    fn evaluate(&mut self, script: &str) -> Value {
        self.call("Runtime.evaluate", json!({ "expression": script }))["result"]["value"].take()
    }

    /// Runs `script`, which must lead to another page, and gives that page's text.
    fn go(&mut self, script: &str) -> String {
        let whole = format!("{{ const $ = s => document.querySelector(s); window.old = true; {script}; true }}");
        assert_eq!(self.evaluate(&whole), true, "{script}");
        eventually(script, || self.evaluate("!window.old && document.readyState == 'complete'") == true);
        assert_eq!(
            self.evaluate("document.documentElement.scrollWidth <= innerWidth"),
            true,
            "too wide for a phone: {script}"
        );
        assert_eq!(
            self.evaluate("getComputedStyle(document.querySelector('.top .page')).display"),
            "flex",
            "no style: {script}"
        );
        self.evaluate("document.querySelector('main').innerText").as_str().unwrap().into()
    }

    fn click(&mut self, selector: &str) -> String {
        self.go(&format!("$({selector:?}).click()"))
    }

    /// Sets the first field that `selector` finds, and presses its form's button.
    fn enter(&mut self, selector: &str, value: &str) -> String {
        self.go(&format!("$({selector:?}).value = {value:?}; $({selector:?}).form.querySelector('button').click()"))
    }
}

#[test]
#[ignore = "needs chromium"]
fn a_reader_signs_in_browses_renames_reviews_searches_removes_and_classifies() {
    let (folder, mut library, loaded) = Folder::stocked(120);
    let odd = "a & b\n+%41";
    library
        .add(&[Document::new(odd, format!("<script>window.ran = true</script> {}", "vrek".repeat(50)))], None)
        .unwrap();
    let server = Served::with(&folder, |options| options.token = Some(TOKEN.into()));
    let (mut browser, space) = (Browser::new(&folder), topic_of(loaded.model(), 2));

    assert!(
        browser.go(&format!("location = 'http://library.example:{}/'", server.client.0.port())).contains("Sign in")
    );
    assert!(browser.enter("[name=token]", "wrong").contains("not the token"));
    assert!(browser.enter("[name=token]", TOKEN).contains("121 documents"));

    assert!(browser.click(&format!("[href='/topics/{space}']")).contains("Page 1 of 2"));
    assert!(browser.click("[rel=next]").contains("Page 2 of 2"));
    assert!(browser.enter("[name=name]", "Space & time").starts_with("Space & time"));

    assert!(browser.click("[href='/review']").contains("<script>window.ran"));
    assert_eq!(browser.evaluate("window.ran"), Value::Null);
    assert!(browser.enter("select", &space.to_string()).contains("is now in"));
    assert_eq!(library.record(odd).unwrap().assignment.topic.as_deref(), Some("Space & time"));
    browser.click(".notice button");
    assert_eq!(library.record(odd).unwrap().assignment.topic, None);

    browser.click("[href='/search']");
    assert!(browser.enter("[name=query]", "zolpt").contains("knows no word"));
    assert!(browser.enter("[name=query]", "comet").contains("Space & time"));
    assert!(browser.click(".stories h3 a").contains("Similar documents"));
    assert!(browser.click(".remove button").contains("has been removed"));
    assert_eq!(library.overview().unwrap().documents, 120);

    browser.click("[href='/classify']");
    assert!(browser.enter("textarea", THEMES[2]).contains("Space & time"));
    assert!(browser.enter("textarea", "zolpt").contains("No matching topic"));
    browser.session = None;
    browser.call("Browser.close", json!({}));
    browser.process.0.wait().unwrap();
}
