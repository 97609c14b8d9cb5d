//! The JSON API, against the engine and against its own description.

use latenta::ClassifyOptions;
use serde_json::{Value, json};

use crate::support::publisher::Publisher;
use crate::support::served::Served;
use crate::support::*;

/// Whether `value` has every required key of `schema`, no key that it doesn't describe, and the right types.
fn conforms(value: &Value, schema: &Value, description: &Value) -> bool {
    let fits = |value: &Value, schema: &Value| conforms(value, schema, description);
    if let Some(reference) = schema["$ref"].as_str() {
        return fits(value, description.pointer(&reference[1..]).unwrap());
    }
    if let Some(choices) = schema["oneOf"].as_array() {
        return choices.iter().filter(|choice| fits(value, choice)).count() == 1;
    }
    if let Some(parts) = schema["allOf"].as_array() {
        let mut whole = json!({ "required": [], "properties": {} });
        for part in parts {
            let part = part["$ref"].as_str().map_or(part, |reference| description.pointer(&reference[1..]).unwrap());
            whole["required"].as_array_mut().unwrap().extend(part["required"].as_array().cloned().unwrap_or_default());
            whole["properties"].as_object_mut().unwrap().extend(part["properties"].as_object().unwrap().clone());
        }
        return fits(value, &whole);
    }
    let allows = |kind| schema["type"].to_string().contains(kind);
    match value {
        Value::Null => allows("null"),
        Value::Bool(_) => allows("boolean"),
        Value::Number(number) => allows("number") || (allows("integer") && !number.is_f64()),
        Value::String(_) => allows("string") && schema["enum"].as_array().is_none_or(|values| values.contains(value)),
        Value::Array(items) => allows("array") && items.iter().all(|item| fits(item, &schema["items"])),
        Value::Object(_) if schema["properties"].is_null() => allows("object"),
        Value::Object(map) => {
            schema["required"].as_array().into_iter().flatten().all(|key| map.contains_key(key.as_str().unwrap()))
                && map.iter().all(|(key, value)| fits(value, &schema["properties"][key]))
        }
    }
}

#[test]
fn every_described_operation_answers_as_described() {
    let (folder, ..) = Folder::stocked(30);
    let server = Served::new(&folder);
    let description = server.client.get("/openapi.json").json();
    for (path, operations) in description["paths"].as_object().unwrap() {
        for (method, operation) in operations.as_object().unwrap() {
            let example = "/paths/~1api~1documents/post/requestBody/content/application~1json/example";
            assert_eq!(server.client.post("/api/documents", description.pointer(example).unwrap().clone()).status, 200);
            let mut target = format!("{path}?");
            for parameter in operation["parameters"]
                .as_array()
                .into_iter()
                .flatten()
                .filter(|parameter| !parameter["example"].is_null())
            {
                let (name, value) = (
                    parameter["name"].as_str().unwrap(),
                    parameter["example"].to_string().replace('"', "").replace(' ', "+"),
                );
                target = if parameter["in"] == "path" {
                    target.replace(&format!("{{{name}}}"), &value)
                } else {
                    format!("{target}{name}={value}&")
                };
            }
            let body = operation.pointer("/requestBody/content/application~1json/example").map(Value::to_string);
            let reply =
                server.client.send(&format!("{} {target}", method.to_uppercase()), &[], &body.unwrap_or_default());
            assert_eq!(reply.status, 200, "{method} {target}: {reply:?}");
            let (kind, content) = operation["responses"]["200"]["content"].as_object().unwrap().iter().next().unwrap();
            assert!(reply.header("content-type").unwrap().starts_with(kind));
            assert!(
                kind != "application/json" || conforms(&reply.json(), &content["schema"], &description),
                "{reply:?}"
            );
        }
    }
}

#[test]
fn a_topics_row_has_every_field_of_the_topic() {
    let (folder, _, loaded) = Folder::stocked(3);
    let mut row = Served::new(&folder).client.get("/api/topics").json()["topics"][0].take();
    assert_eq!(row.as_object_mut().unwrap().remove("documents"), Some(1.into()));
    assert_eq!(row, as_json(&loaded.model().topics()[0]));
}

#[test]
fn classifying_gives_the_engines_answers_and_is_counted() {
    let (folder, _, loaded) = Folder::stocked(0);
    let server = Served::with(&folder, |options| options.library = None);
    let (client, texts) = (server.client, [text(0), text(1).repeat(400), "vrek".into()]);
    let options = ClassifyOptions { top: 2, explain: true, ..ClassifyOptions::default() };
    let expected = as_json(&loaded.model().classify_batch(&texts, &options).unwrap());
    assert_eq!(
        client.post("/api/classify", json!({ "texts": texts, "top": 2, "explain": true })).json()["answers"],
        expected
    );
    for (index, text) in texts.iter().enumerate() {
        assert_eq!(
            client.post("/api/classify", json!({ "text": text, "top": 2, "explain": true })).json(),
            expected[index]
        );
    }
    assert_eq!(client.get("/api/documents").refusal(), 404);
    let metrics = client.get("/metrics").body;
    for line in [
        "latenta_requests_total{route=\"/api/classify\",status=\"200\"} 4",
        "latenta_classified_total{result=\"unmatched\"} 2",
    ] {
        assert!(metrics.lines().any(|found| found == line), "{metrics}");
    }
}

#[test]
fn errors_are_json_with_the_right_status() {
    let (folder, _, loaded) = Folder::stocked(3);
    let server = Served::new(&folder);
    let [first, second] = [0, 1].map(|index| &loaded.model().topics()[index]);
    let (rename, taken) = (format!("PATCH /api/topics/{}", first.id), json!({ "name": second.name }).to_string());
    let deep = format!("{{\"documents\": [{{\"text\": \"\", \"x\": {}", "[".repeat(100_000));
    for (line, body, status) in [
        ("POST /api/classify", "{", 400),
        ("POST /api/classify", "{}", 400),
        ("POST /api/classify", r#"{"txet": "goal"}"#, 400),
        ("POST /api/classify", r#"{"text": "goal", "min_confidence": 2}"#, 400),
        ("GET /api/classify", "", 405),
        ("GET /nothing", "", 404),
        ("POST /api/documents", &deep, 400),
        ("POST /api/documents", r#"{"documents": [{"text": "kept?"}, {"text": "", "date": "soon"}]}"#, 400),
        ("GET /api/documents?limit=1001", "", 400),
        ("GET /api/documents?sort=up", "", 400),
        ("GET /api/documents?topic=99", "", 404),
        ("GET /api/search", "", 400),
        ("GET /api/search?query=vrek", "", 422),
        ("GET /api/similar?id=nobody", "", 404),
        ("POST /api/corrections", r#"{"id": "d0"}"#, 400),
        ("PATCH /api/topics/x", "", 400),
        ("PATCH /api/topics/99", r#"{"name": "x"}"#, 404),
        (&rename, &taken, 409),
        ("GET /feeds/99.atom", "", 404),
    ] {
        assert_eq!(server.client.send(line, &[], body).refusal(), status, "{line}");
    }
    assert_eq!(server.client.get("/api/documents").json()["documents"].as_array().unwrap().len(), 3);
}

#[test]
fn an_added_document_reaches_its_feed_and_its_address_is_not_fetched() {
    let ((folder, ..), site) = (Folder::stocked(0), Publisher::new());
    let server = Served::new(&folder);
    let (client, url) = (server.client, site.feed("/story", ""));
    let batch = json!({ "documents": [{ "id": 7, "title": "Comet", "text": THEMES[2], "url": url }] });
    let added = &client.post("/api/documents", batch.clone()).json()["documents"][0];
    assert_eq!([&added["id"], &added["outcome"]], ["7", "new"]);
    assert_eq!(client.post("/api/documents", batch).json()["documents"][0]["outcome"], "known");

    let path = format!("/feeds/{}.atom", added["topic_id"]);
    let feed = client.get(&path);
    assert_eq!(feed.entries()[0].links[0].href, url);
    let known = format!("If-None-Match: {}", feed.header("etag").unwrap());
    assert_eq!(client.send(&format!("GET {path}"), &[&known], "").status, 304);
    assert!(site.requests("/story").is_empty());
}
