//! Images, meshes and shaders as files that other tools read and write.
#![forbid(unsafe_code)]

pub mod images;
pub mod meshes;
pub mod shaders;
mod tools;

use retake_replay::edits::Message;

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    #[error("{program} is not installed; Debian and Ubuntu have it in the package {package}")]
    Missing { program: &'static str, package: &'static str },
    /// What a compiler or a validator says is wrong with a shader.
    #[error("{}", .0.iter().map(ToString::to_string).collect::<Vec<_>>().join("; "))]
    Rejected(Vec<Message>),
    /// The name or the contents that were given cannot serve.
    #[error("{0}")]
    Unfit(String),
    #[error(transparent)]
    Io(#[from] std::io::Error),
}

impl Error {
    fn unfit(why: impl ToString) -> Self {
        Self::Unfit(why.to_string())
    }
}

/// A game's text as part of a file's name.
pub fn file_name(text: &str) -> String {
    let words = text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join("-").chars().take(48).collect()
}

#[test]
fn a_label_cannot_lead_out_of_the_folder() {
    assert_eq!(file_name("../../.ssh/a b\n"), "ssh-a-b");
}
