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

/// With the analysers of docs/exports.md: a field for each file of rules, of the same name.
fn solr_schema(fields: &[&str]) -> String {
    let manual = include_str!("../../../docs/exports.md");
    let documented = manual.split("```xml\n").nth(1).and_then(|rest| rest.split("```").next()).unwrap();
    let field = |name: &&str| {
        let kind =
            documented.replace("synonyms.txt", &format!("{name}.txt")).replace("\"text\"", &format!("\"{name}\""));
        format!(r#"{kind}<field name="{name}" type="{name}"/>"#)
    };
    format!(r#"<schema name="test" version="1.7">{}</schema>"#, String::from_iter(fields.iter().map(field)))
}

struct Solr {
    process: Child,
    url: String,
}

impl Solr {
    /// With the rules of these fields, which are in the workspace.
    fn start(workspace: &Workspace, fields: &[&str]) -> Self {
        workspace.write("solr/solr.xml", "<solr/>");
        workspace.write("solr/test/core.properties", "");
        workspace.write("solr/test/conf/solrconfig.xml", SOLR_CONFIG);
        workspace.write("solr/test/conf/schema.xml", solr_schema(fields));
        for name in fields {
            workspace.write(&format!("solr/test/conf/{name}.txt"), workspace.read(&format!("{name}.txt")));
        }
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

    /// A document for each text.
    fn index(&self, field: &str, texts: &[&str]) {
        let documents = Value::from_iter(texts.iter().map(|text| json!({field: text})));
        let client = reqwest::Client::builder().no_proxy().build().unwrap();
        let request =
            client.post(format!("{}/update?commit=true", self.url)).header("content-type", "application/json");
        let answer = async { request.body(documents.to_string()).send().await?.error_for_status() };
        tokio::runtime::Runtime::new().unwrap().block_on(answer).unwrap();
    }

    /// The texts that are found, sorted.
    fn search(&self, field: &str, query: &str) -> Vec<String> {
        let answer =
            self.ask("select", &[("q", query), ("df", field), ("defType", "edismax"), ("q.op", "AND")]).unwrap();
        let documents = answer["response"]["docs"].as_array().unwrap_or_else(|| panic!("{answer}"));
        let mut texts = Vec::from_iter(documents.iter().map(|own| own[field].as_str().unwrap().to_owned()));
        texts.sort();
        texts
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
    demo.ok(&["export", "-o", "text.txt", "--inflections", "-n", "2"]);
    hostile.ok(&["export", "-o", demo.path("hostile.txt").to_str().unwrap(), "--min-score", "0", "-n", "20"]);
    let solr = Solr::start(&demo, &["text", "hostile"]);

    let parsed = solr.parse("Goals");
    assert!(
        ["goals", "goal", "ball", "defender"].iter().all(|word| parsed.contains(&format!("text:{word}"))),
        "{parsed}"
    );
    assert!(solr.parse("hostile:moon").contains("hostile:tide"));
    let expanded = Explorer::start(&demo).json("/api/expand?q=pastry+AND+(%22zz:qq")["expanded"].clone();
    let parsed = solr.parse(expanded.as_str().unwrap());
    assert!(parsed.contains("text:flour))^0.") && parsed.contains("text:and"), "{parsed}");
}

#[test]
fn in_solr_a_rule_fires_on_its_own_text_and_on_no_other() {
    let workspace = Workspace::new();
    workspace.import(&[
        json!({"url": "a", "text": "The server keeps a write-ahead log (WAL) for the World Health Organization (WHO)."}),
        json!({"url": "b", "text": "x", "keywords": ["c++", "c#", ".net", "compiler", "covid-19", "数据库", "水"]}),
    ]);
    let aliases = "covid-19,coronavirus\n电脑,计算机\nc++,cpp\nc#,csharp\n.net,dotnet\n水,water\nU.K.,britain\n";
    workspace.write("aliases.csv", aliases);
    workspace.ok(&["graph"]);
    workspace.ok(&["export", "-o", "related.txt", "--min-score", "0", "-n", "20"]).says("drops: .net, c#, c++");
    workspace.ok(&["graph", "--aliases", "aliases.csv"]);
    workspace.ok(&["export", "--synonyms", "-o", "text.txt"]).says("drops: .net, c#, c++");
    let solr = Solr::start(&workspace, &["text", "related"]);

    let pairs = [["COVID-19", "coronavirus"], ["WAL", "write-ahead log"], ["U.K.", "britain"], ["电脑", "计算机"]];
    let alone =
        ["vitamin c", "fishing net", "cpp", "csharp", "dotnet", "水果", "water", "who", "World Health Organization"];
    let scrambled = ["log ahead write", "19 covid", "机算计"];
    solr.index("text", &[pairs.as_flattened(), &alone, &scrambled].concat());
    for pair in pairs {
        assert_eq!(pair.map(|name| solr.search("text", name)), [pair, pair]);
    }
    assert_eq!(solr.search("text", "write ahead log"), ["WAL", "write-ahead log"]);
    assert_eq!(solr.search("text", "c"), ["vitamin c"]);
    assert_eq!(solr.search("text", "net"), ["fishing net"]);
    for text in alone {
        assert_eq!(solr.search("text", text), [text]);
    }

    solr.index("related", &["compiler", "vitamin c", "fishing net", "水果"]);
    for query in ["compiler", "covid-19", "数据库"] {
        assert_eq!(solr.search("related", query), ["compiler"], "{query}");
    }
    assert_eq!(solr.search("related", "c"), ["vitamin c"]);
}
