//! The progress bar.

use std::io::IsTerminal;
use std::ops::ControlFlow;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use cladix::Progress;
use cladix::core::Stage;
use indicatif::{ProgressBar, ProgressStyle};

/// Work that is done sooner shows no bar.
const QUIET_FOR: Duration = Duration::from_millis(200);
const BAR_STEPS: u64 = 1000;

static BAR: OnceLock<ProgressBar> = OnceLock::new();

/// The progress bar, on a terminal.
pub fn progress() -> Arc<dyn Progress + Send> {
    let start = Instant::now();
    let shown = std::io::stderr().is_terminal();
    Arc::new(move |stage: Stage, done: f64| {
        if shown && start.elapsed() > QUIET_FOR {
            let style = || {
                ProgressStyle::with_template("{msg:>10} {bar:40} {percent:>3}%")
                    .expect("the template is valid")
            };
            let bar = BAR.get_or_init(|| ProgressBar::new(BAR_STEPS).with_style(style()));
            if bar.is_finished() || bar.message() != stage.to_string() {
                bar.reset();
                bar.set_message(stage.to_string());
            }
            bar.set_position((done * BAR_STEPS as f64) as u64);
        }
        ControlFlow::Continue(())
    })
}

/// Takes the bar off the terminal, until the next report.
pub fn clear() {
    if let Some(bar) = BAR.get() {
        bar.finish_and_clear();
    }
}
