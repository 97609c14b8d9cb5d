//! Headless Chromium, driven through its DevTools pipe, so that pointers, touches and keys are real ones.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::os::unix::fs::MetadataExt;
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::{Value, json};

/// What the tests' scripts can use, and a record of everything that goes wrong.
const PRELUDE: &str = "
    window.faults = [];
    onerror = (message) => faults.push(message);
    addEventListener('securitypolicyviolation', (event) => faults.push(event.blockedURI));
    window.one = (selector) => document.querySelector(selector);
    window.every = (selector) => [...document.querySelectorAll(selector)];
    window.middle = (box) => [box.left + box.width / 2, box.top + box.height / 2];
    window.isSeen = (element) => element.contains(document.elementFromPoint(...middle(element.getBoundingClientRect())));
    window.painted = () => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));";

pub type Point = [f64; 2];

pub struct Browser {
    process: Child,
    replies: BufReader<ChildStdout>,
    session: Value,
    calls: u64,
    is_phone: bool,
    folder: tempfile::TempDir,
}

impl Browser {
    /// Shows `page` on a light desktop, or on a dark phone.
    pub fn open(page: &str, is_phone: bool) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("report.html");
        fs::write(&path, page).unwrap();
        let mut process = Command::new("sh")
            .args(["-c", "exec \"${CHROMIUM:-chromium}\" \"$@\" 3<&0 4>&1 >/dev/null 2>&1", "sh", "--headless"])
            .args(["--remote-debugging-pipe", "--disable-gpu", "--no-first-run", "--no-proxy-server"])
            .args(["--disable-background-networking", "--disable-component-update", "--disable-sync"])
            .args([
                "--host-resolver-rules=MAP * ~NOTFOUND",
                &format!("--user-data-dir={}/profile", folder.path().display()),
            ])
            // Chromium refuses to start as root with its sandbox.
            .args((path.metadata().unwrap().uid() == 0).then_some("--no-sandbox"))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let replies = BufReader::new(process.stdout.take().unwrap());
        let mut browser = Self { process, replies, session: Value::Null, calls: 0, is_phone, folder };
        let target = browser.call("Target.createTarget", json!({"url": "about:blank"}))["targetId"].take();
        browser.session =
            browser.call("Target.attachToTarget", json!({"targetId": target, "flatten": true}))["sessionId"].take();
        let (width, scheme) = if is_phone { (360, "dark") } else { (1280, "light") };
        for (method, parameters) in [
            (
                "Emulation.setDeviceMetricsOverride",
                json!({"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": is_phone}),
            ),
            ("Emulation.setTouchEmulationEnabled", json!({"enabled": is_phone})),
            ("Emulation.setEmulatedMedia", json!({"features": [{"name": "prefers-color-scheme", "value": scheme}]})),
            ("Page.enable", json!({})),
            ("Page.addScriptToEvaluateOnNewDocument", json!({"source": PRELUDE})),
            ("Page.navigate", json!({"url": format!("file://{}", path.display())})),
        ] {
            browser.call(method, parameters);
        }
        browser.get("new Promise((done) => document.readyState == 'complete' ? done() : addEventListener('load', () => done()))");
        browser
    }

    fn call(&mut self, method: &str, parameters: Value) -> Value {
        self.calls += 1;
        let mut message = json!({"id": self.calls, "method": method, "params": parameters});
        if !self.session.is_null() {
            message["sessionId"] = self.session.clone();
        }
        write!(self.process.stdin.as_mut().unwrap(), "{message}\0").unwrap();
        let mut replies =
            (&mut self.replies).split(0).map(|reply| serde_json::from_slice::<Value>(&reply.unwrap()).unwrap());
        let mut reply =
            replies.find(|reply| reply["id"] == self.calls).expect("chromium is on the PATH, or CHROMIUM names it");
        assert!(reply["error"].is_null() && reply["result"]["exceptionDetails"].is_null(), "{parameters}: {reply}");
        reply["result"].take()
    }

    /// The value of a JavaScript expression, once the page has been painted.
    pub fn get(&mut self, expression: &str) -> Value {
        let expression = format!("painted().then(() => ({expression}))");
        let parameters = json!({"expression": expression, "returnByValue": true, "awaitPromise": true});
        self.call("Runtime.evaluate", parameters)["result"]["value"].take()
    }

    #[track_caller]
    pub fn expect(&mut self, condition: &str) {
        assert_eq!(self.get(condition), true, "{condition}");
    }

    pub fn text(&mut self, selector: &str) -> String {
        self.get(&format!("one({selector:?}).textContent")).as_str().unwrap().into()
    }

    /// Where an element is, after scrolling to it if need be.
    pub fn locate(&mut self, selector: &str) -> Point {
        self.get(&format!(
            "isSeen(one({selector:?})) || one({selector:?}).scrollIntoView({{block: 'center', inline: 'center'}})"
        ));
        serde_json::from_value(self.get(&format!("middle(one({selector:?}).getClientRects()[0])"))).unwrap()
    }

    pub fn point_at(&mut self, [x, y]: Point) {
        self.call("Input.dispatchMouseEvent", json!({"type": "mouseMoved", "x": x, "y": y}));
    }

    /// A click, or on a phone a tap.
    pub fn press_at(&mut self, [x, y]: Point) {
        if self.is_phone {
            self.call("Input.dispatchTouchEvent", json!({"type": "touchStart", "touchPoints": [{"x": x, "y": y}]}));
            self.call("Input.dispatchTouchEvent", json!({"type": "touchEnd", "touchPoints": []}));
            return;
        }
        self.point_at([x, y]);
        for kind in ["mousePressed", "mouseReleased"] {
            self.call(
                "Input.dispatchMouseEvent",
                json!({"type": kind, "x": x, "y": y, "button": "left", "clickCount": 1}),
            );
        }
    }

    pub fn press(&mut self, selector: &str) {
        let place = self.locate(selector);
        self.press_at(place);
    }

    pub fn key(&mut self, key: &str, code: u8) {
        for kind in ["rawKeyDown", "keyUp"] {
            self.call("Input.dispatchKeyEvent", json!({"type": kind, "key": key, "windowsVirtualKeyCode": code}));
        }
    }

    /// Replaces what the search box holds.
    pub fn search(&mut self, text: &str) {
        self.get("one('#find').focus(), one('#find').select()");
        self.call("Input.insertText", json!({"text": text}));
    }

    /// The text of each A4 page of the printed report, as Poppler's `pdftotext` reads it.
    pub fn print(&mut self) -> Vec<String> {
        let pdf = self.call("Page.printToPDF", json!({"paperWidth": 8.27, "paperHeight": 11.69}));
        let path = self.folder.path().join("report.base64");
        fs::write(&path, pdf["data"].as_str().unwrap()).unwrap();
        let script = "base64 -d < \"$0\" > \"$0.pdf\" && pdftotext -raw \"$0.pdf\" -";
        let output = Command::new("sh").args(["-c", script]).arg(path).output().unwrap();
        assert!(output.status.success(), "pdftotext is on the PATH: {output:?}");
        String::from_utf8(output.stdout).unwrap().split_terminator('\u{c}').map(Into::into).collect()
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        // Chromium ends when its pipe closes.
        drop(self.process.stdin.take());
        let _ = self.process.wait();
    }
}
