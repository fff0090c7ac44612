//! Other programs read our exports: networkx, and a real Solr.

use std::net::TcpListener;
use std::process::{Child, Command, Stdio};

use serde_json::{Value, json};

use crate::support::{Explorer, Outcome, Workspace, wait_until, with_hostile_graph};

const READ_WITH_NETWORKX: &str = r#"
import json, sys, networkx as nx
name = sys.argv[1]
readers = {"graphml": nx.read_graphml, "gexf": nx.read_gexf, "json": lambda name: nx.node_link_graph(json.load(open(name)), edges="edges")}
graph = readers[name.split(".")[1]](name)
assert type(graph) is nx.Graph
nodes = [[word, own["key"], own["pages"], own.get("community")] for word, own in graph.nodes(data=True)]
edges = [[*sorted([a, b]), float(own["weight"]), own["page_count"], own["link_count"], own.get("passage_count"), own["score"]]
         for a, b, own in graph.edges(data=True)]
json.dump([sorted(nodes), sorted(edges)], sys.stdout)
"#;

fn read_with_networkx(workspace: &Workspace, name: &str) -> Value {
    let output =
        Command::new("python3").args(["-c", READ_WITH_NETWORKX, name]).current_dir(workspace.path("")).output();
    serde_json::from_str(&Outcome::from(output.unwrap()).exits(0).stdout).unwrap()
}

fn tables(workspace: &Workspace, weight: &str) -> Value {
    let edges = format!(
        "SELECT source, target, CAST({weight} AS DOUBLE) AS w, page_count, link_count, passage_count, score FROM edges ORDER BY 1, 2"
    );
    json!(["SELECT * FROM words ORDER BY 1", &edges].map(|query| {
        let rows: Vec<serde_json::Map<String, Value>> =
            serde_json::from_str(&workspace.ok(&["sql", query, "--format", "json"]).stdout).unwrap();
        assert!(!rows.is_empty());
        rows.into_iter().map(|row| row.into_values().collect()).collect::<Vec<Vec<Value>>>()
    }))
}

#[test]
fn networkx_reads_back_the_same_nodes_edges_and_weights() {
    let workspace = Workspace::with_demo_graph();
    let expected = tables(&workspace, "weight");
    for name in ["x.graphml", "x.gexf", "x.json"] {
        workspace.ok(&["export", "-o", name]);
        assert!(read_with_networkx(&workspace, name) == expected, "{name}");
    }
}

#[test]
fn text_from_pages_stays_text_in_xml() {
    let workspace = with_hostile_graph();
    for graph in [&["graph"][..], &["graph", "--counts-only"]] {
        workspace.ok(graph);
        // XML cannot hold this character in any form.
        let expected = tables(&workspace, "score").to_string().replace('\u{ffff}', r"\\u{ffff}");
        for name in ["x.graphml", "x.gexf"] {
            workspace.ok(&["export", "-o", name, "--score-as-weight"]);
            assert_eq!(read_with_networkx(&workspace, name).to_string(), expected);
        }
    }
}

const SOLR_CONFIG: &str = r#"<config><luceneMatchVersion>LATEST</luceneMatchVersion>
<schemaFactory class="ClassicIndexSchemaFactory"/><requestHandler name="/select" class="solr.SearchHandler"/></config>"#;

/// `text` is set up as docs/exports.md says. `whole` takes each term of a rule as it stands.
const SOLR_SCHEMA: &str = r#"<schema name="test" version="1.7">
<fieldType name="text" class="solr.TextField" autoGeneratePhraseQueries="true">
  <analyzer type="index"><tokenizer name="standard"/><filter name="lowercase"/></analyzer>
  <analyzer type="query"><tokenizer name="standard"/><filter name="lowercase"/>
    <filter name="synonymGraph" synonyms="demo.txt"/></analyzer>
</fieldType>
<fieldType name="whole" class="solr.TextField">
  <analyzer><tokenizer name="keyword"/>
    <filter name="synonymGraph" synonyms="hostile.txt" tokenizerFactory="solr.KeywordTokenizerFactory"/></analyzer>
</fieldType>
<field name="text" type="text"/><field name="plain" type="whole"/></schema>"#;

struct Solr {
    process: Child,
    url: String,
}

impl Solr {
    /// With the core in the workspace's `solr/test`.
    fn start(workspace: &Workspace) -> Self {
        let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port().to_string();
        let process = Command::new("solr")
            .args(["start", "--foreground", "--force", "--port", &port, "--solr-home"])
            .arg(workspace.path("solr"))
            .envs(["SOLR_LOGS_DIR", "SOLR_PID_DIR"].map(|name| (name, workspace.path("solr"))))
            .envs([("SOLR_JETTY_HOST", "127.0.0.1"), ("SOLR_SECURITY_MANAGER_ENABLED", "false"), ("STOP_PORT", "-1")])
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .expect("`solr` is not on PATH; run these tests with `make test-services`");
        let mut solr = Self { process, url: format!("http://127.0.0.1:{port}/solr/test") };
        wait_until(|| {
            assert!(solr.process.try_wait().unwrap().is_none(), "Solr ended");
            std::thread::sleep(std::time::Duration::from_millis(300));
            solr.ask("select", &[("q", "*:*")]).is_some_and(|answer| answer["error"]["code"] != 503)
        });
        solr
    }

    fn ask(&self, path: &str, form: &[(&str, &str)]) -> Option<Value> {
        let client = reqwest::Client::builder().no_proxy().build().unwrap();
        let answer = async { client.post(format!("{}/{path}", self.url)).form(form).send().await?.text().await };
        serde_json::from_str(&tokio::runtime::Runtime::new().unwrap().block_on(answer).ok()?).ok()
    }

    fn parse(&self, query: &str) -> String {
        let answer = self.ask("select", &[("q", query), ("df", "text"), ("debug", "query")]).unwrap();
        answer["debug"]["parsedquery"].as_str().unwrap_or_else(|| panic!("{answer}")).to_owned()
    }
}

impl Drop for Solr {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

#[test]
fn solr_loads_the_rules_and_parses_an_expanded_query() {
    let (demo, hostile) = (Workspace::with_demo_graph(), with_hostile_graph());
    demo.write("solr/solr.xml", "<solr/>");
    demo.write("solr/test/core.properties", "");
    demo.write("solr/test/conf/solrconfig.xml", SOLR_CONFIG);
    demo.write("solr/test/conf/schema.xml", SOLR_SCHEMA);
    demo.ok(&["export", "-o", "solr/test/conf/demo.txt", "--inflections", "-n", "2"]);
    let name = demo.path("solr/test/conf/hostile.txt");
    hostile.ok(&["export", "-o", name.to_str().unwrap(), "--min-score", "0", "-n", "20"]);
    let solr = Solr::start(&demo);

    let parsed = solr.parse("Goals");
    assert!(
        ["goals", "goal", "ball", "defender"].iter().all(|word| parsed.contains(&format!("text:{word}"))),
        "{parsed}"
    );
    let words = hostile.sql("SELECT word FROM words WHERE word NOT LIKE '%clear%' AND word NOT LIKE '#%'");
    for word in &words {
        let parsed = solr.parse(&format!("{{!field f=plain}}{word}"));
        assert!(words.iter().all(|other| parsed.contains(&format!("plain:{other}"))), "{word}: {parsed}");
    }
    let expanded = Explorer::start(&demo).json("/api/expand?q=pastry+AND+(%22zz:qq")["expanded"].clone();
    let parsed = solr.parse(expanded.as_str().unwrap());
    assert!(parsed.contains("^0.5") && parsed.contains("text:and"), "{parsed}");
}
