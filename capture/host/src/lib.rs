//! What the launcher and the replayer both need of the machine that they run on.

#![forbid(unsafe_code)]

mod output;
mod paths;
mod private_folder;
mod process;
mod seconds;

pub use output::{Output, write_whole};
pub use paths::{folder_of, shown, with_suffix};
pub use private_folder::{PrivateFolderError, private_folder};
pub use process::describe_end;
pub use seconds::parse_seconds;
