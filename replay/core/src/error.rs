/// Why a replay stopped. Each message names the call, feature or device concerned.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    File(#[from] retake_format::Error),
    /// The file is whole, but its calls are not safe to hand to a driver.
    #[error("invalid capture: {0}")]
    Invalid(String),
    /// The request does not fit the capture, such as a draw that it does not have.
    #[error("{0}")]
    Request(String),
    /// There is no such device, or it lacks something that the frame needs.
    #[error("cannot replay here: {0}")]
    Unavailable(String),
    #[error("the driver failed: {0}")]
    Driver(String),
}

impl Error {
    /// For a device that is idle while its queries have no results. It is not slow, so waiting longer would not help.
    pub fn no_query_results(device: &str) -> Self {
        Self::Driver(format!(
            "{device} finishes its work but gives no query results, so nothing can be measured on it; \
             a stand-in for a GPU, such as Mesa's drm-shim, behaves so"
        ))
    }

    /// Whether the file or the arguments are at fault, rather than this machine.
    pub fn is_bad_input(&self) -> bool {
        matches!(self, Self::File(_) | Self::Invalid(_) | Self::Request(_))
    }
}
