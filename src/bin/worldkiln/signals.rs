//! Ctrl-C, and the signals that mean the same.

/// Ends the program without a half-written file or set. Call it before any thread starts.
pub fn stop_cleanly() {
    #[cfg(unix)]
    keep_ignoring();
    let _ = ctrlc::set_handler(|| {
        worldkiln::fs::abandon_writes();
        std::process::exit(130);
    });
}

/// Blocks the signals that are ignored now, as under `nohup`, since the handler would take them over.
#[cfg(unix)]
fn keep_ignoring() {
    // SAFETY: zeros are a valid `sigset_t` and `sigaction`, and each pointer is null or to one of these locals.
    unsafe {
        let (mut ignored, mut action): (libc::sigset_t, libc::sigaction) = std::mem::zeroed();
        libc::sigemptyset(&raw mut ignored);
        for signal in [libc::SIGINT, libc::SIGTERM, libc::SIGHUP] {
            if libc::sigaction(signal, std::ptr::null(), &raw mut action) == 0 && action.sa_sigaction == libc::SIG_IGN {
                libc::sigaddset(&raw mut ignored, signal);
            }
        }
        libc::pthread_sigmask(libc::SIG_BLOCK, &raw const ignored, std::ptr::null_mut());
    }
}
