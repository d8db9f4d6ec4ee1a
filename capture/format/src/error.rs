use std::io;

/// Why a capture could not be read or written.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{0}")]
    Io(#[from] io::Error),
    #[error("not a Retake capture")]
    Foreign,
    #[error("written in format version {found}, and this Retake reads up to {supported}: upgrade Retake")]
    TooNew { found: u32, supported: u32 },
    #[error("damaged capture: {0}")]
    Damaged(String),
    #[error("capture too large: {0}")]
    TooLarge(String),
}

impl Error {
    pub(crate) fn damaged(reason: impl ToString) -> Self {
        Self::Damaged(reason.to_string())
    }
}
