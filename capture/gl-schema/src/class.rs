//! The kinds of OpenGL object, and the parts that a capture rebuilds them in. Files hold their names.

macro_rules! named {
    ($(#[$doc:meta])* $type:ident { $($(#[$variant_doc:meta])* $variant:ident = $name:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub enum $type { $($(#[$variant_doc])* $variant,)* }

        impl $type {
            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }

            pub fn named(name: &[u8]) -> Option<Self> {
                [$(Self::$variant),*].into_iter().find(|known| known.name().as_bytes() == name)
            }
        }
    };
}

named! {
    /// A space of object names.
    Class {
        Texture = "texture",
        /// A context's texture 0, named by its target.
        DefaultTexture = "default texture",
        Buffer = "buffer",
        Renderbuffer = "renderbuffer",
        Sampler = "sampler",
        /// Programs and shaders, which share their names.
        Program = "program",
        /// An `ARB_vertex_program` or `ARB_fragment_program`.
        Assembly = "assembly program",
        AtiShader = "ATI fragment shader",
        List = "display list",
        Sync = "sync",
        Framebuffer = "framebuffer",
        VertexArray = "vertex array",
        Query = "query",
        Pipeline = "program pipeline",
        TransformFeedback = "transform feedback",
        Surface = "surface",
        Context = "context",
    }
}

named! {
    /// Replay runs a part again, between passes, when the frame has changed it.
    Part {
        /// What creates the object. To run it again, the object is deleted first.
        Storage = "storage",
        /// Parameters, uniforms or context state.
        Settings = "settings",
        Contents = "contents",
    }
}

impl Class {
    /// What `glObjectLabel` calls it, for those whose labels reports show.
    pub fn label_identifier(self) -> Option<u32> {
        use crate::constants::*;
        Some(match self {
            Self::Texture => GL_TEXTURE,
            Self::Renderbuffer => GL_RENDERBUFFER,
            Self::Buffer => GL_BUFFER,
            Self::Framebuffer => GL_FRAMEBUFFER,
            Self::Program => GL_PROGRAM,
            _ => return None,
        })
    }

    /// Whether a share group has these in common, rather than each context its own.
    pub fn is_shared(self) -> bool {
        use Class::*;
        matches!(self, Texture | Buffer | Renderbuffer | Sampler | Program | Assembly | AtiShader | List | Sync)
    }

    /// Whether a program may choose these names itself in every version, so that replay can keep them.
    pub fn keeps_its_name(self) -> bool {
        matches!(self, Self::Assembly | Self::AtiShader | Self::List)
    }
}
