//! Host, Origin and the token.

use crate::support::Folder;
use crate::support::served::{Served, TOKEN};

#[test]
fn a_page_on_another_site_can_neither_read_nor_change_the_library() {
    let (folder, library, _) = Folder::stocked(3);
    let server = Served::new(&folder);
    let (client, body) = (server.client, r#"{"documents": [{"text": "planted"}]}"#);
    let hosts = ["Host: other.example", "Host: localhost.other.example", "Host: 127.0.0.1.other.example"];
    let origins =
        ["Origin: https://other.example", "Origin: null", "Origin: http://127.0.0.1:1", "Sec-Fetch-Site: same-site"];
    for header in hosts.into_iter().chain(origins) {
        assert_eq!(client.send("GET /api/documents", &[header], "").refusal(), 403, "{header}");
        assert_eq!(client.send("POST /api/documents", &[header], body).refusal(), 403, "{header}");
    }
    assert_eq!(library.overview().unwrap().documents, 3);

    let link = ["Sec-Fetch-Site: cross-site", "Sec-Fetch-Dest: document"];
    for headers in [&["Host: localhost:9", "Origin: http://localhost:9"][..], &["Host: [::1]:9"], &link] {
        assert_eq!(client.send("GET /", headers, "").status, 200, "{headers:?}");
    }
    assert_eq!(client.send("POST /api/documents", &link, body).refusal(), 403);
}

#[test]
fn programs_browsers_and_feed_readers_each_have_a_way_to_show_the_token() {
    let (folder, ..) = Folder::stocked(3);
    let server = Served::with(&folder, |options| options.token = Some(TOKEN.into()));
    let client = server.client;
    for path in ["/", "/api/topics", "/metrics", "/feeds/uncategorised.atom?token=wrong", "/feeds.opml", "/nothing"] {
        assert_eq!(client.send(&format!("GET {path}"), &["Authorization: Bearer wrong"], "").refusal(), 401, "{path}");
    }
    assert_eq!(client.get("/health").status, 200);
    let bearer = format!("Authorization: Bearer {TOKEN}");
    assert_eq!(client.send("GET /api/topics", &[&bearer, "Host: library.example"], "").status, 200);

    assert!(client.send("GET /review", &["Accept: text/html"], "").body.contains("name=\"back\" value=\"/review\""));
    assert_eq!(client.submit("/sign-in", "token=wrong&back=/").status, 401);
    for (back, location) in
        [("/review", "/review"), ("//other.example", "/"), ("/%09/other.example", "/"), ("https://other.example", "/")]
    {
        assert_eq!(client.submit("/sign-in", &format!("token={TOKEN}&back={back}")).header("location"), Some(location));
    }
    let signed_in = client.submit("/sign-in", &format!("token={TOKEN}&back=/"));
    let cookie = format!("Cookie: x=y; {}", signed_in.header("set-cookie").unwrap().split(';').next().unwrap());
    assert_eq!(client.send("POST /correct", &[&cookie, "Origin: https://other.example"], "").refusal(), 403);

    let list = client.send("GET /feeds.opml", &[&cookie], "").body;
    folder.write("topics.opml", &list);
    let urls = latenta::library::read_opml(folder.path("topics.opml")).unwrap();
    let paths = Vec::from_iter(urls.iter().map(|url| &url[url.find("/feeds/").unwrap()..]));
    assert_eq!(paths.iter().map(|path| client.get(path).entries().len()).sum::<usize>(), 3);
    // The key in a feed's address opens nothing else.
    let key = paths[0].split_once("token=").unwrap().1;
    assert!(!list.contains(TOKEN) && !cookie.contains(TOKEN));
    assert_eq!(client.get(&format!("/api/documents?token={key}")).refusal(), 401);
    assert_eq!(client.send("GET /api/documents", &[&format!("Authorization: Bearer {key}")], "").refusal(), 401);
}
