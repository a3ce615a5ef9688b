//! The progress bar, and the warning of a long wait.

use std::io::IsTerminal;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::{Duration, Instant};

use cladix::core::Stage;
use cladix::linkage::Forecast;
use cladix::{Note, Progress};
use indicatif::{ProgressBar, ProgressStyle};

use crate::host;

/// Work that is done sooner shows no bar.
const QUIET_FOR: Duration = Duration::from_millis(200);
/// After this long, the pace so far tells the time that a stage will take.
const PACE_KNOWN_AFTER: Duration = Duration::from_secs(3);
const BAR_STEPS: u64 = 1000;

static BAR: OnceLock<ProgressBar> = OnceLock::new();
static HAS_WARNED: AtomicBool = AtomicBool::new(false);

/// Shows the bar on a terminal, and has `warn` hear of a long wait that was not foreseen.
pub fn progress(warn: fn(&Note)) -> Arc<dyn Progress + Send> {
    if let Some(host) = host::current() {
        return host.progress();
    }
    let start = Instant::now();
    let is_shown = std::io::stderr().is_terminal();
    let present = Mutex::new(None);
    Arc::new(move |stage: Stage, done: f64| {
        // Another thread's report will do as well.
        if let Ok(mut present) = present.try_lock() {
            let run = Run::follow(&mut present, stage, done);
            if run.started.elapsed() > PACE_KNOWN_AFTER {
                let wait =
                    run.time().and_then(|time| Note::of_wait(Forecast { time, faster: None }));
                warn_once(wait, warn);
            }
            if is_shown && start.elapsed() > QUIET_FOR {
                run.draw();
            }
        }
        ControlFlow::Continue(())
    })
}

/// Has `warn` hear of the `wait`, if there is one and it is the first.
pub fn warn_once(wait: Option<Note>, warn: fn(&Note)) {
    if let Some(note) = wait
        && (host::current().is_some() || !HAS_WARNED.swap(true, Relaxed))
    {
        warn(&note);
    }
}

/// Takes the bar off the terminal, until the next report.
pub fn clear() {
    if let Some(bar) = BAR.get() {
        bar.finish_and_clear();
    }
}

/// One stage on its way from nothing to all.
#[derive(Clone, Copy)]
struct Run {
    stage: Stage,
    started: Instant,
    done: f64,
}

impl Run {
    /// Takes in a report. Those of several threads may come a little out of order.
    fn follow(present: &mut Option<Self>, stage: Stage, done: f64) -> Self {
        let run = match *present {
            Some(run) if run.stage == stage && (run.done < 1.0 || done > 0.9) => run,
            _ => Self { stage, started: Instant::now(), done },
        };
        *present.insert(Self { done: run.done.max(done), ..run })
    }

    /// The time of the whole stage, at the pace so far.
    fn time(&self) -> Option<Duration> {
        let time = self.started.elapsed().as_secs_f64() / self.done;
        Duration::try_from_secs_f64(time).ok().filter(|_| self.done > 0.001)
    }

    fn draw(&self) {
        let bar = BAR.get_or_init(|| {
            let style = ProgressStyle::with_template("{prefix:>10} {bar:40} {percent:>3}% {msg}");
            ProgressBar::new(BAR_STEPS).with_style(style.expect("the template is valid"))
        });
        if bar.is_finished() {
            bar.reset();
        }
        let left = self.time().map(|time| time.saturating_sub(self.started.elapsed()));
        let left = left.map(|left| format!("{:#} left", indicatif::HumanDuration(left)));
        bar.set_prefix(self.stage.to_string());
        bar.set_message(left.unwrap_or_default());
        bar.set_position((self.done * BAR_STEPS as f64) as u64);
    }
}
