//! What a program told the driver about itself. Drivers choose workarounds and settings by it, so a replay says the same.

use ash::vk;
use serde::{Deserialize, Serialize};
use std::ffi::{CStr, CString};

/// The names and versions of a `VkApplicationInfo`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Application {
    name: Option<Name>,
    version: u32,
    engine: Option<Name>,
    engine_version: u32,
}

/// Text with no zero in it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
struct Name(CString);

impl TryFrom<String> for Name {
    type Error = std::ffi::NulError;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        CString::new(text).map(Self)
    }
}

impl From<Name> for String {
    fn from(name: Name) -> Self {
        name.0.to_string_lossy().into_owned()
    }
}

impl Application {
    /// The name under which a capture holds it, as JSON.
    pub const ATTACHMENT: &str = "vulkan-application";

    /// One with a name and nothing else.
    pub fn named(name: &CStr) -> Self {
        Self { name: Some(Name(name.into())), ..Self::default() }
    }

    /// # Safety
    /// Each name must be null or a string.
    pub unsafe fn of(info: &vk::ApplicationInfo) -> Self {
        // SAFETY: the caller's promise.
        let names = unsafe { [info.application_name_as_c_str(), info.engine_name_as_c_str()] };
        let [name, engine] = names.map(|name| name.map(|name| Name(name.into())));
        Self { name, version: info.application_version, engine, engine_version: info.engine_version }
    }

    pub fn engine(&self) -> Option<&CStr> {
        self.engine.as_ref().map(|name| name.0.as_c_str())
    }

    /// It lacks the version of Vulkan.
    pub fn info(&self) -> vk::ApplicationInfo<'_> {
        let pointer = |name: &Option<Name>| name.as_ref().map_or(std::ptr::null(), |name| name.0.as_ptr());
        let (p_application_name, p_engine_name) = (pointer(&self.name), pointer(&self.engine));
        vk::ApplicationInfo { p_application_name, p_engine_name, ..Default::default() }
            .application_version(self.version)
            .engine_version(self.engine_version)
    }

    pub fn to_json(&self) -> Vec<u8> {
        serde_json::to_vec(self).expect("it is only text and numbers")
    }

    pub fn from_json(json: &[u8]) -> Result<Self, retake_format::Error> {
        let damaged = |error| retake_format::Error::Damaged(format!("the program's names cannot be read: {error}"));
        serde_json::from_slice(json).map_err(damaged)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_that_the_driver_would_read_short_is_refused() {
        let game = Application::named(c"gäme \"2\"");
        assert_eq!(Application::from_json(&game.to_json()).unwrap(), game);
        assert!(Application::from_json(br#"{"engine": "a\u0000b"}"#).is_err());
    }
}
