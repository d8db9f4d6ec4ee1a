//! Which OpenGL a context is, and so which commands it has.

use retake_gl_schema::Command;
use retake_gl_schema::constants::*;
use std::collections::BTreeSet;

#[derive(Clone, Debug, Default)]
pub struct Profile {
    pub es: bool,
    /// Major times ten, plus minor.
    pub version: u32,
    /// `GL_CONTEXT_PROFILE_MASK` and `GL_CONTEXT_FLAGS`, or 0 before there were such.
    pub mask: u32,
    pub flags: u32,
    pub extensions: BTreeSet<String>,
}

impl Profile {
    /// From `GL_VERSION` and the extensions, separated by spaces.
    pub fn parse(version: &str, mask: u32, flags: u32, extensions: &str) -> Self {
        let digits = version.chars().filter_map(|digit| digit.to_digit(10)).take(2);
        Self {
            es: version.starts_with("OpenGL ES"),
            version: digits.fold(0, |version, digit| version * 10 + digit),
            mask,
            flags,
            extensions: extensions.split_whitespace().map(str::to_owned).collect(),
        }
    }

    pub fn has(&self, extension: &str) -> bool {
        self.extensions.contains(extension)
    }

    /// Whether it has matrices, lighting and the rest: the compatibility profile, or ES 1.
    pub fn fixed_function(&self) -> bool {
        match self.version {
            _ if self.es => self.version < 20,
            ..31 => self.flags & GL_CONTEXT_FLAG_FORWARD_COMPATIBLE_BIT == 0,
            31 => self.has("GL_ARB_compatibility"),
            _ => self.mask & GL_CONTEXT_CORE_PROFILE_BIT == 0,
        }
    }

    pub fn compatibility(&self) -> bool {
        !self.es && self.fixed_function()
    }

    fn includes(&self, provider: &str) -> bool {
        let reached =
            |version: &str| version.replace('_', "").parse().is_ok_and(|version: u32| version <= self.version);
        match (provider.strip_prefix("GL_VERSION_"), provider.strip_prefix("GL_ES_VERSION_")) {
            (Some("ES_CM_1_0"), _) => self.es && self.version < 20,
            (Some(version), _) => !self.es && reached(version),
            (_, Some(version)) => self.es && reached(version),
            _ => self.has(provider),
        }
    }

    /// The name under which this context offers a command. Asking the loader would not tell: it makes up a function
    /// for any name.
    pub fn offered(&self, command: &'static Command) -> Option<&'static Command> {
        command.with_aliases().find(|alias| alias.providers.iter().any(|provider| self.includes(provider)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use retake_gl_schema::id;

    #[test]
    fn commands_are_found_under_the_name_that_the_context_has() {
        let offered = |version, extensions, id| {
            Profile::parse(version, 0, 0, extensions).offered(Command::get(id)).map(|command| command.name)
        };
        assert_eq!(offered("4.5 (Core Profile) Mesa", "", id::glGenBuffersARB), Some("glGenBuffers"));
        assert_eq!(offered("OpenGL ES 3.0 Mesa", "", id::glQueryCounter), None);
        assert_eq!(
            offered("OpenGL ES 3.0", "GL_EXT_disjoint_timer_query", id::glQueryCounter),
            Some("glQueryCounterEXT")
        );
        assert_eq!(offered("OpenGL ES-CM 1.1", "", id::glCreateShader), None);
        assert_eq!(offered("2.1 Mesa", "", id::glDispatchCompute), None);
    }
}
