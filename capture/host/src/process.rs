//! Words for how a process ended.

use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;

/// "exited with status 3", "was ended by SIGSEGV".
pub fn describe_end(status: ExitStatus) -> String {
    match (status.code(), status.signal()) {
        (Some(code), _) => format!("exited with status {code}"),
        (None, Some(signal)) => match signal_hook::low_level::signal_name(signal) {
            Some(name) => format!("was ended by {name}"),
            None => format!("was ended by signal {signal}"),
        },
        (None, None) => format!("has not ended ({status})"),
    }
}
