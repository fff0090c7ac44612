//! A Chromium process with no network of its own, and its DevTools protocol over a pipe.

use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::process::Stdio;

use serde_json::{Value, json};
use tempfile::TempDir;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::process::{Child, ChildStdin, ChildStdout, Command};

const NAMES: [&str; 5] = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome"];
const USUAL_PLACES: [&str; 3] = [
    "/usr/bin/chromium",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
];

const FLAGS: [&str; 17] = [
    "--headless",
    "--remote-debugging-pipe",
    // We answer its requests. What we never see, such as a WebSocket or WebRTC, meets a proxy that has no address.
    "--proxy-server=http://nowhere.invalid:1",
    "--proxy-bypass-list=<-loopback>",
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-extensions",
    "--disable-gpu",
    "--disable-dev-shm-usage",
    "--no-first-run",
    "--mute-audio",
    "--blink-settings=imagesEnabled=false",
    "--js-flags=--max-old-space-size=512",
    // Tall, so that what loads when it comes into view does.
    "--window-size=1280,4000",
];

pub(super) fn find(named: Option<&Path>) -> Option<PathBuf> {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let in_path = |name: &Path| Vec::from_iter(std::env::split_paths(&path).map(|folder| folder.join(name)));
    let places: Vec<PathBuf> = match named {
        Some(named) => [named.to_owned()].into_iter().chain(in_path(named)).collect(),
        None => NAMES.iter().flat_map(|name| in_path(name.as_ref())).chain(USUAL_PLACES.map(Into::into)).collect(),
    };
    places.into_iter().find(|place| place.is_file())?.canonicalize().ok()
}

pub(super) struct Chromium {
    process: Child,
    commands: ChildStdin,
    messages: BufReader<ChildStdout>,
    partial: Vec<u8>,
    max_message: u64,
    last_id: u64,
    /// A new one for each page, so that none sees another's cookies.
    _profile: TempDir,
}

impl Chromium {
    pub(super) fn start(program: &Path, max_message: u64) -> io::Result<Self> {
        let (profile, mut command) = (TempDir::new()?, Command::new("/bin/sh"));
        // It wants the pipe as its descriptors 3 and 4.
        command.args(["-c", r#"exec "$0" "$@" 3<&0 4>&1 0</dev/null 1>&2"#]).arg(program).args(FLAGS);
        command.arg(format!("--user-data-dir={}", profile.path().display()));
        // Its sandbox does not start for root.
        command.args((profile.path().metadata()?.uid() == 0).then_some("--no-sandbox"));
        // The user's keys are no business of a page's.
        let kept =
            ["PATH", "HOME", "LD_LIBRARY_PATH"].into_iter().filter_map(|name| Some((name, std::env::var_os(name)?)));
        command.env_clear().envs(kept).env("TMPDIR", profile.path());
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut process = command.kill_on_drop(true).spawn()?;
        let (commands, messages) = process.stdin.take().zip(process.stdout.take()).ok_or(io::ErrorKind::BrokenPipe)?;
        let messages = BufReader::new(messages);
        Ok(Self { process, commands, messages, partial: Vec::new(), max_message, last_id: 0, _profile: profile })
    }

    /// Returns the id that its answer will have. With no session, it is for the whole browser.
    pub(super) async fn send(&mut self, session: Option<&str>, method: &str, parameters: Value) -> io::Result<u64> {
        self.last_id += 1;
        let mut command = json!({"id": self.last_id, "method": method, "params": parameters});
        session.inspect(|session| command["sessionId"] = (*session).into());
        self.commands.write_all(format!("{command}\0").as_bytes()).await?;
        Ok(self.last_id)
    }

    /// An answer or an event. Safe to cancel.
    pub(super) async fn next(&mut self) -> io::Result<Value> {
        let room = self.max_message.saturating_sub(self.partial.len() as u64);
        (&mut self.messages).take(room).read_until(0, &mut self.partial).await?;
        let message = std::mem::take(&mut self.partial);
        let whole = message.strip_suffix(&[0]).ok_or(io::ErrorKind::UnexpectedEof)?;
        Ok(serde_json::from_slice(whole).unwrap_or_default())
    }

    /// For the commands that come before there is a page, whose events would be lost here.
    pub(super) async fn call(&mut self, session: Option<&str>, method: &str, parameters: Value) -> io::Result<Value> {
        let id = self.send(session, method, parameters).await?;
        loop {
            let mut message = self.next().await?;
            if message["id"] == id {
                return message.get_mut("result").map(Value::take).ok_or_else(|| io::Error::other(method.to_owned()));
            }
        }
    }

    /// So that nothing writes to its profile while that is deleted.
    pub(super) async fn close(mut self) {
        if self.send(None, "Browser.close", json!({})).await.is_ok() {
            let _ = tokio::time::timeout(std::time::Duration::from_secs(2), self.process.wait()).await;
        }
    }
}
