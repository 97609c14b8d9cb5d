//! Uses the report in headless Chromium: `cargo test --test report -- --ignored`.

use std::fs;
use std::process::Command;

use serde_json::Value;

use crate::{MARKUP, report_with_markup};

/// Runs `probe.js` inside the report, in a frame of this width, and gives what it saw.
fn probe(page: &str, width: u32, is_dark: bool) -> Value {
    let folder = tempfile::tempdir().unwrap();
    let watch = "<head><script>faults = []; onerror = (message) => faults.push(message); \
                 addEventListener('securitypolicyviolation', (event) => faults.push(event.blockedURI))</script>";
    let probe = format!("<script type=module>{}</script></body>", include_str!("probe.js"));
    fs::write(folder.path().join("report.html"), page.replacen("<head>", watch, 1).replace("</body>", &probe)).unwrap();
    // A window can't be as narrow as a phone, but a frame can.
    let frame = format!(
        "<script>onmessage = (event) => document.title = encodeURIComponent(event.data)</script>\
         <iframe src=report.html width={width} height=800></iframe>"
    );
    fs::write(folder.path().join("frame.html"), frame).unwrap();

    let program = std::env::var_os("CHROMIUM").unwrap_or_else(|| "chromium".into());
    let is_root = Command::new("id").arg("-u").output().is_ok_and(|id| id.stdout == b"0\n");
    let output = Command::new(program)
        .args(["--headless", "--disable-gpu", "--no-first-run", "--virtual-time-budget=5000", "--dump-dom"])
        .args(["--disable-background-networking", "--disable-component-update", "--disable-sync"])
        .args(["--host-resolver-rules=MAP * ~NOTFOUND", "--no-proxy-server"])
        .arg(format!("--blink-settings=preferredColorScheme={}", u8::from(!is_dark)))
        .arg(format!("--user-data-dir={}", folder.path().join("profile").display()))
        // Chromium refuses to start as root with its sandbox.
        .args(is_root.then_some("--no-sandbox"))
        .arg(folder.path().join("frame.html"))
        .output()
        .expect("chromium is on the PATH, or CHROMIUM names it");
    let dom = String::from_utf8_lossy(&output.stdout);
    let title = dom.split_once("<title>").and_then(|(_, rest)| rest.split_once("</title>"));
    let title =
        title.unwrap_or_else(|| panic!("the probe never answered: {}", String::from_utf8_lossy(&output.stderr)));
    serde_json::from_str(&url::form_urlencoded::parse(title.0.as_bytes()).next().unwrap().0).unwrap()
}

#[test]
#[ignore = "needs Chromium, on the PATH or named by CHROMIUM"]
fn the_report_works_in_light_and_dark_and_on_a_phone() {
    let page = report_with_markup();
    for (width, is_dark) in [(1280, false), (360, true)] {
        let seen = probe(&page, width, is_dark);
        let text = |key: &str| seen[key].as_str().unwrap_or_else(|| panic!("no {key} in {seen}"));
        let number = |key: &str| seen[key].as_f64().unwrap();
        assert_eq!(seen["faults"], Value::Array(Vec::new()));
        assert!(seen["ran"] == false && number("images") == 0.0 && number("requests") == 0.0, "{seen}");
        assert_eq!(text("heading"), MARKUP);
        assert!(number("overflow") <= 0.0, "the page scrolls sideways: {seen}");
        assert_eq!(number("background") < 64.0, is_dark);
        assert!(number("contrast") >= 4.5, "{seen}");
        assert!(number("painted") > 1000.0 && seen["marksDiffer"] == true, "{seen}");

        assert!(text("hovered").contains(MARKUP) && text("hovered").contains(text("hoveredId")), "{seen}");
        assert!(text("firstKey").contains("confidence") && text("firstKey") != text("secondKey"), "{seen}");
        assert_eq!(text("escaped"), "");
        assert!(number("expected") > 0.0 && seen["results"] == seen["expected"], "{seen}");
        assert!(text("chosen").contains("election") && seen["singled"] == seen["inTopic"], "{seen}");
    }
}
