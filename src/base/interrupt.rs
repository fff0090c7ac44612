//! Ctrl-C, SIGTERM and a closed terminal, for the jobs that have rows to flush.

use std::sync::OnceLock;

use anyhow::Result;
use tokio_util::sync::CancellationToken;

use crate::base::report;

/// The status that a shell gives a program ended by Ctrl-C.
const ENDED_BY_INTERRUPT: i32 = 130;

/// The process's one token, which the first signal cancels. A second Ctrl-C ends the process at once.
pub(crate) fn on_signal() -> Result<CancellationToken> {
    on_signal_saying("Stopping, and saving what is fetched. Press Ctrl-C again to give that up.")
}

/// Only the first call's message counts.
pub(crate) fn on_signal_saying(message: &'static str) -> Result<CancellationToken> {
    static TOKEN: OnceLock<CancellationToken> = OnceLock::new();
    if let Some(token) = TOKEN.get() {
        return Ok(token.clone());
    }
    let mut signals = Signals::listen()?;
    let token = TOKEN.get_or_init(CancellationToken::new).clone();
    let cancelled = token.clone();
    tokio::spawn(async move {
        signals.next().await;
        report::say(message);
        cancelled.cancel();
        // `timeout` and `make` may pass one signal on twice, which is no change of mind.
        let first = std::time::Instant::now();
        while !signals.next().await || first.elapsed().as_millis() < 500 {}
        std::process::exit(ENDED_BY_INTERRUPT);
    });
    Ok(token)
}

#[cfg(unix)]
struct Signals([tokio::signal::unix::Signal; 3]);

#[cfg(unix)]
impl Signals {
    fn listen() -> std::io::Result<Self> {
        use std::io::IsTerminal;
        use tokio::signal::unix::{SignalKind, signal};
        // `nohup` takes the terminal away and has hang-ups ignored, which a handler would undo.
        let closing = if std::io::stderr().is_terminal() { SignalKind::hangup() } else { SignalKind::terminate() };
        Ok(Self([signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?, signal(closing)?]))
    }

    /// Waits for a signal, and tells whether it was Ctrl-C.
    async fn next(&mut self) -> bool {
        let [interrupt, terminate, closing] = &mut self.0;
        tokio::select! {
            _ = interrupt.recv() => true,
            _ = terminate.recv() => false,
            _ = closing.recv() => false,
        }
    }
}

#[cfg(not(unix))]
struct Signals;

#[cfg(not(unix))]
impl Signals {
    fn listen() -> std::io::Result<Self> {
        Ok(Self)
    }

    async fn next(&mut self) -> bool {
        tokio::signal::ctrl_c().await.is_ok()
    }
}
