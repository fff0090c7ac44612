//! `metasearch` against Xapian's Omega, from Debian's `xapian-omega`.

use std::process::Command;

use serde_json::Value;

use crate::support::{Answer, Site, Workspace};

const OMEGA: &str = "/usr/lib/cgi-bin/omega/omega";
const PAGES: [(&str, &str); 4] = [
    ("Tides", "The sea rises and falls twice a day, since the moon pulls at the water."),
    ("Waves", "Wind that blows over the sea raises waves, which break in shallow water."),
    ("Whales", "The largest animals of the sea feed on plankton, and sing to each other."),
    ("Bread", "Flour, water and yeast make a dough, which rises before it is baked."),
];

#[test]
fn omega_is_found_from_its_home_page_and_its_results_are_read() {
    let workspace = Workspace::new();
    for (title, text) in PAGES {
        workspace.write(&format!("site/{title}.html"), format!("<title>{title}</title><body><p>{text}</p></body>"));
    }
    let index =
        Command::new("omindex").args(["--db=default", "--url=/", "site"]).current_dir(workspace.path("")).output();
    assert!(index.expect("omindex should be installed: apt-get install xapian-omega").status.success());
    let folders =
        format!("database_dir {}\ntemplate_dir /usr/share/xapian-omega/templates\n", workspace.path("").display());
    workspace.write("omega.conf", folders);
    let settings = workspace.path("omega.conf");
    let site = Site::new([]).with_rule(move |request| {
        let query = request.path.strip_prefix("/omega")?.trim_start_matches('?');
        let variables = [("REQUEST_METHOD", "GET"), ("SCRIPT_NAME", "/omega"), ("QUERY_STRING", query)];
        let answer = Command::new(OMEGA).envs(variables).env("OMEGA_CONFIG_FILE", &settings).output().unwrap().stdout;
        let answer = String::from_utf8(answer).unwrap();
        Some(Answer::html(&answer[answer.find('<').unwrap()..]))
    });

    workspace.crawl(&site.url("/omega"), &[]);
    for (query, titles) in
        [("sea", "Tides Waves Whales"), ("yeast", "Bread"), ("volcano", ""), ("sea water", "Tides Waves")]
    {
        let json = workspace.ok(&["metasearch", query, "--delay=0s", "--format=json"]).says("1 of 1 engine").stdout;
        let rows: Vec<Value> = serde_json::from_str(&json).unwrap();
        let mut found = Vec::from_iter(rows.iter().map(|row| row["title"].as_str().unwrap()));
        for (row, title) in rows.iter().zip(&found) {
            assert_eq!(row["url"], site.url(&format!("/{title}.html")));
        }
        found.sort_unstable();
        assert_eq!(found.join(" "), titles);
    }
    assert_eq!(workspace.sql("SELECT host, found_by FROM engines"), ["127.0.0.1 form"]);
}
