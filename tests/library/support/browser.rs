//! Headless Chromium, as narrow as a phone, driven through its DevTools pipe.

use std::io::{BufRead, BufReader, Write};
use std::os::unix::fs::MetadataExt;
use std::process::{ChildStdout, Command, Stdio};

use serde_json::{Value, json};

use super::served::{Running, Served};
use super::{Folder, eventually};

pub struct Browser {
    process: Running,
    replies: BufReader<ChildStdout>,
    session: Option<Value>,
    calls: u64,
}

impl Browser {
    pub fn new(folder: &Folder) -> Self {
        let mut command = Command::new("sh");
        command.args(["-c", "exec chromium \"$@\" 3<&0 4>&1 >/dev/null 2>&1", "chromium", "--headless"]);
        command.args(["--remote-debugging-pipe", "--disable-gpu", "--no-first-run", "--no-proxy-server"]);
        command.args(["--disable-background-networking", "--disable-component-update", "--disable-sync"]);
        // The server can go by a name that is not a local one, as on a network; no other name resolves.
        command.arg("--host-resolver-rules=MAP library.example 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1");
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

    pub fn evaluate(&mut self, script: &str) -> Value {
        self.call("Runtime.evaluate", json!({ "expression": script }))["result"]["value"].take()
    }

    /// Runs `script`, which must lead to another page, and gives that page's text.
    pub fn go(&mut self, script: &str) -> String {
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

    pub fn click(&mut self, selector: &str) -> String {
        self.go(&format!("$({selector:?}).click()"))
    }

    /// Sets the first field that `selector` finds, and presses its form's button.
    pub fn enter(&mut self, selector: &str, value: &str) -> String {
        self.go(&format!("$({selector:?}).value = {value:?}; $({selector:?}).form.querySelector('button').click()"))
    }

    pub fn open(&mut self, server: &Served, path: &str) -> String {
        self.go(&format!("location = 'http://{}{path}'", server.client.0))
    }

    /// Presses Tab, and gives the text of what then has the focus.
    pub fn tab(&mut self) -> Value {
        for kind in ["rawKeyDown", "keyUp"] {
            self.call("Input.dispatchKeyEvent", json!({ "type": kind, "key": "Tab", "windowsVirtualKeyCode": 9 }));
        }
        self.evaluate("document.activeElement.textContent")
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        // Chromium ends when its pipe closes.
        drop(self.process.0.stdin.take());
        let _ = self.process.0.wait();
    }
}
