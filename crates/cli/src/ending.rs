//! Ending in the middle of the work, on a signal or for lack of memory, and leaving no file behind.

use std::io::Write;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use cladix::core::memory::Bytes;

use crate::staging;

/// Long enough for any other thread to end the process.
const WAIT_FOR_THE_END: Duration = Duration::from_secs(5);

static IS_ENDING: AtomicBool = AtomicBool::new(false);

/// Ends with status 1. It runs inside the allocator, so it takes no memory.
pub fn for_lack_of_memory(needed: Bytes, available: Option<Bytes>) -> ! {
    if IS_ENDING.swap(true, Relaxed) {
        std::thread::sleep(WAIT_FOR_THE_END);
    } else {
        staging::abandon_all();
        let mut out = std::io::stderr();
        let _ = write!(
            out,
            "error: out of memory: the job needs more than this machine or its limits allow ("
        );
        let _ = match available {
            Some(available) => write!(out, "a further {needed}, with {available} available"),
            None => write!(out, "the system refused a further {needed}"),
        };
        let _ = writeln!(out, "); no file was left half written");
    }
    signal_hook::low_level::exit(1)
}

/// Has the signals that ask for an end remove the unfinished files. The process then dies of the same
/// signal, which is what tells a shell to stop its loop.
#[cfg(unix)]
pub fn watch_signals() {
    let (is_ready, readiness) = std::sync::mpsc::channel::<()>();
    let watch = move || {
        use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

        let heeded = [SIGHUP, SIGINT, SIGTERM].into_iter().filter(|&signal| !is_ignored(signal));
        let mut signals = signal_hook::iterator::Signals::new(heeded).ok()?;
        drop(is_ready);
        let signal = signals.forever().next()?;
        staging::abandon_all();
        crate::messages::say("error: interrupted; no file was left half written");
        signal_hook::low_level::emulate_default_handler(signal).ok()
    };
    // Where no thread may start, a signal still ends the process, and one thread can do the work.
    let _ = std::thread::Builder::new().spawn(watch);
    let _ = readiness.recv();
}

#[cfg(not(unix))]
pub fn watch_signals() {}

/// Whether the caller has asked us to outlive `signal`, as `nohup` does.
#[cfg(unix)]
#[allow(unsafe_code)]
fn is_ignored(signal: libc::c_int) -> bool {
    // SAFETY: zeros are a valid `sigaction`, and with no new action the call only fills it in.
    unsafe {
        let mut present: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut present);
        present.sa_sigaction == libc::SIG_IGN
    }
}
