//! A bar on a terminal, and a plain line now and then anywhere else.

use std::sync::LazyLock;
use std::time::{Duration, Instant};

use indicatif::{MultiProgress, ProgressBar, ProgressStyle};

use super::{number, say, warn_if_unoptimised};

const PLAIN_LINE_EVERY: Duration = Duration::from_secs(5);

/// A step's own bar stands under that of its job.
pub(super) static BARS: LazyLock<MultiProgress> = LazyLock::new(MultiProgress::new);

pub(crate) struct Progress {
    bar: ProgressBar,
    job: &'static str,
    unit: &'static str,
    last_line: Instant,
}

impl Progress {
    pub(crate) fn start(job: &'static str, unit: &'static str, total: Option<u64>) -> Self {
        let (bar, amount) = match total {
            Some(total) => (ProgressBar::new(total), "{bar:30} {human_pos}/{human_len}"),
            None => (ProgressBar::new_spinner(), "{spinner} {human_pos}"),
        };
        let bar = BARS.add(bar);
        if let Ok(style) = ProgressStyle::with_template(&format!("{job} {amount} {unit} {{elapsed}} {{msg}}")) {
            bar.set_style(style);
        }
        if !bar.is_hidden() {
            bar.enable_steady_tick(Duration::from_millis(200));
        }
        Self { bar, job, unit, last_line: Instant::now() }
    }

    pub(crate) fn set_total(&self, total: u64) {
        self.bar.set_length(total);
    }

    /// Says what it is at.
    pub(crate) fn name(&self, step: &'static str) {
        self.bar.set_message(step);
    }

    pub(crate) fn advance(&mut self, amount: u64) {
        self.bar.inc(amount);
        if self.unit == "pages" {
            warn_if_unoptimised(self.bar.position());
        }
        if self.bar.is_hidden() && self.last_line.elapsed() >= PLAIN_LINE_EVERY {
            self.last_line = Instant::now();
            let total = self.bar.length().map(|total| format!(" of {}", number(total))).unwrap_or_default();
            let step = Some(self.bar.message()).filter(|step| !step.is_empty()).map(|step| format!(", at {step}"));
            say(format!(
                "{}: {}{total} {}{}",
                self.job,
                number(self.bar.position()),
                self.unit,
                step.unwrap_or_default()
            ));
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
        BARS.remove(&self.bar);
    }
}
