//! A running `wordloom serve`, and a client for it.

use std::io::{BufRead, BufReader};
use std::process::Child;

use reqwest::{Method, RequestBuilder};
use serde_json::Value;

use super::{Workspace, stderr_until};

pub(crate) struct Explorer {
    pub(crate) port: u16,
    process: Child,
    runtime: tokio::runtime::Runtime,
}

impl Explorer {
    pub(crate) fn start(workspace: &Workspace) -> Self {
        let (mut process, mut rest) = (workspace.start(&["serve", "--port", "0"]), String::new());
        stderr_until(&mut process, "http://127.0.0.1:");
        BufReader::new(process.stderr.as_mut().unwrap()).read_line(&mut rest).unwrap();
        let port = rest.split('/').next().unwrap().parse().unwrap();
        Self { port, process, runtime: tokio::runtime::Runtime::new().unwrap() }
    }

    pub(crate) fn request(&self, method: Method, path: &str) -> RequestBuilder {
        let client = reqwest::Client::builder().no_proxy().build().unwrap();
        client.request(method, format!("http://127.0.0.1:{}{path}", self.port))
    }

    /// The status and the body.
    pub(crate) fn send(&self, request: RequestBuilder) -> (u16, String) {
        self.runtime.block_on(async {
            let response = request.send().await.unwrap();
            (response.status().as_u16(), response.text().await.unwrap())
        })
    }

    #[track_caller]
    pub(crate) fn get(&self, path: &str, status: u16) -> String {
        let (found, body) = self.send(self.request(Method::GET, path));
        assert_eq!(found, status, "{path}: {body}");
        body
    }

    #[track_caller]
    pub(crate) fn json(&self, path: &str) -> Value {
        serde_json::from_str(&self.get(path, 200)).unwrap()
    }
}

impl Drop for Explorer {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
