//! Downloads of models, from a hub on loopback.

use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::json;

use crate::support::{Answer, Site, Workspace};

const COMMIT: &str = "0123456789abcdef0123456789abcdef01234567";

fn with_hub(hub: &Site) -> Workspace {
    let mut workspace = Workspace::new();
    workspace.set("HF_ENDPOINT", &hub.url("/"));
    workspace.set("WORDLOOM_MODELS", "models");
    workspace.import(&[json!({"id": "a", "text": "The tide rises."})]);
    workspace.ok(&["extract"]);
    workspace
}

#[test]
fn a_download_sends_the_token_and_goes_on_where_it_broke() {
    let tries = AtomicUsize::new(0);
    let hub = Site::new([]).with_rule(move |request| {
        let header = |name| request.headers.get(name).map(|own| own.to_str().unwrap());
        Some(match request.path.rsplit(COMMIT).next().unwrap() {
            _ if header("authorization") != Some("Bearer hf_secret") => Answer::status(401),
            "/model.safetensors" => match (tries.fetch_add(1, Ordering::Relaxed), header("range")) {
                (0, _) => Answer::status(503),
                (_, None) => Answer::text("first ").cut(),
                (_, Some("bytes=6-")) => Answer::text("second").with_status(206),
                _ => Answer::status(400),
            },
            "/1_Pooling/config.json" => Answer::text(r#"{"pooling_mode_lasttoken": true}"#),
            "/config.json" | "/tokenizer.json" => Answer::text("{}"),
            _ => Answer::status(404),
        })
    });
    let (mut workspace, name) = (with_hub(&hub), format!("me/own@{COMMIT}"));
    let search = ["search", "tide", "--sentence-model", &name, "-vv"];
    workspace.run(&search).exits(1).says("HTTP 401").says("HF_TOKEN");

    workspace.set("HF_TOKEN", "hf_secret");
    let refused = workspace.run(&search).exits(1).says("asks for the pooling `lasttoken`");
    assert!(!refused.stderr.contains("hf_secret"));
    assert_eq!(workspace.read(&format!("models/me/own/{COMMIT}/model.safetensors")), "first second");

    // It remembers which files the model lacks.
    workspace.set("HF_HUB_OFFLINE", "1");
    workspace.run(&search).exits(1).says("asks for the pooling `lasttoken`");
}
