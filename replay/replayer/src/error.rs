use serde::{Deserialize, Serialize};

pub(crate) const PATIENCE_VARIABLE: &str = "RETAKE_HANG_SECONDS";

/// Why a question has no answer. The replayer can be asked again after any of these.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The file or the question is at fault, rather than the machine.
    #[error("{0}")]
    BadInput(String),
    /// The machine cannot do what was asked.
    #[error("{0}")]
    Failed(String),
    /// The replay had begun and could not go on, as when the device is lost.
    #[error("{cause}")]
    Stopped { place: Place, cause: String },
    #[error("the replay crashed {place}: its process {end}")]
    Crashed { place: Place, end: String },
    #[error("the replay hung for {seconds} s {place}; if it is only slow, raise {PATIENCE_VARIABLE}")]
    Hung { place: Place, seconds: f64 },
    /// Another machine cannot be reached, or has been lost.
    #[error("{0}")]
    Connection(String),
    #[error("cancelled")]
    Cancelled,
}

/// Where a replay was when it stopped.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Place {
    /// Such as "timing draws".
    pub activity: String,
    /// The position and the name of the last call that went to the driver.
    pub call: Option<(usize, String)>,
}

impl std::fmt::Display for Place {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        match &self.call {
            Some((position, name)) => write!(out, "at call {position}, {name}"),
            None if self.activity.is_empty() => write!(out, "as it started"),
            None => write!(out, "while {}", self.activity),
        }
    }
}

impl Error {
    pub fn is_bad_input(&self) -> bool {
        matches!(self, Self::BadInput(_))
    }

    /// Where the replay was when its process ended.
    pub fn place(&self) -> Option<&Place> {
        match self {
            Self::Stopped { place, .. } | Self::Crashed { place, .. } | Self::Hung { place, .. } => Some(place),
            _ => None,
        }
    }

    /// For `map_err`: what could not be done, and then the cause.
    pub(crate) fn failed<E: std::fmt::Display>(what: impl std::fmt::Display) -> impl FnOnce(E) -> Self {
        move |cause| Self::Failed(format!("{what}: {cause}"))
    }
}

impl From<retake_replay::Error> for Error {
    fn from(error: retake_replay::Error) -> Self {
        let mut causes: Vec<String> =
            std::iter::successors(Some(&error as &dyn std::error::Error), |error| error.source())
                .map(ToString::to_string)
                .collect();
        // An error that only wraps another repeats its words.
        causes.dedup();
        (if error.is_bad_input() { Self::BadInput } else { Self::Failed })(causes.join(": "))
    }
}

impl From<retake_format::Error> for Error {
    fn from(error: retake_format::Error) -> Self {
        retake_replay::Error::from(error).into()
    }
}
