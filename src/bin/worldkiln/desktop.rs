//! Being started from the desktop: by a double click, or by files that were dragged onto the program.

use std::ffi::OsString;
use std::io::IsTerminal;
use std::path::Path;

use worldkiln::fs::folder_of;

/// The program's arguments, with `view` in place of none after a double click, and of those that are only paths.
pub fn arguments(is_command: impl Fn(&OsString) -> bool) -> Vec<OsString> {
    let mut arguments: Vec<OsString> = std::env::args_os().collect();
    let given = arguments.get(1..).unwrap_or_default();
    let is_path = |argument: &OsString| !argument.as_encoded_bytes().starts_with(b"-") && Path::new(argument).exists();
    let shown = match given {
        [] if has_own_window() => None,
        [first, others @ ..] if given.iter().all(is_path) && !is_command(first) => {
            // A file brings its neighbours along, but not the folders beside it.
            let has_folder = !others.is_empty() && given.iter().any(|path| Path::new(path).is_dir());
            Some(if has_folder { folder_of(Path::new(first)).into() } else { first.clone() })
        }
        _ => return arguments,
    };
    arguments.splice(1.., ["view".into()].into_iter().chain(shown));
    arguments
}

/// Keeps a window open that would close with the program, and take its last message along.
pub fn wait_to_be_read() {
    if has_own_window() {
        eprintln!("Press Enter to close this window.");
        let _ = std::io::stdin().read_line(&mut String::new());
    }
}

/// Whether Windows has made a console for this program alone. In a terminal, the shell shares it.
fn has_own_window() -> bool {
    std::io::stdout().is_terminal() && processes_on_console() == 1
}

#[cfg(windows)]
fn processes_on_console() -> u32 {
    let mut processes = [0; 2];
    // SAFETY: the call writes no more entries than the buffer is said to have.
    unsafe { windows_sys::Win32::System::Console::GetConsoleProcessList(processes.as_mut_ptr(), 2) }
}

#[cfg(not(windows))]
fn processes_on_console() -> u32 {
    0
}
