//! How a GLX context was made, and what the shim itself asks of GLX.

use super::{Attributes, Binding};
use crate::real::next;

const GLX_WIDTH: i32 = 0x801D;
const GLX_HEIGHT: i32 = 0x801E;
const GLX_TEXTURE_TARGET: i32 = 0x20D6;
const GLX_TEXTURE_RECTANGLE: u32 = 0x20DD;

#[derive(Clone)]
pub enum Kind {
    /// A copy of the `XVisualInfo`.
    Visual([u64; 8]),
    Config {
        config: usize,
        render_type: i32,
    },
    Attributes {
        config: usize,
        attributes: Attributes,
    },
}

#[derive(Clone)]
pub struct ContextRecipe {
    pub display: usize,
    pub direct: i32,
    pub kind: Kind,
}

impl ContextRecipe {
    pub fn create(&self, share: usize) -> usize {
        let Self { display, direct, .. } = *self;
        match &self.kind {
            Kind::Visual(visual) => next::glXCreateContext(display, visual.as_ptr() as usize, share, direct),
            Kind::Config { config, render_type } => {
                next::glXCreateNewContext(display, *config, *render_type, share, direct)
            }
            Kind::Attributes { config, attributes } => {
                next::glXCreateContextAttribsARB(display, *config, share, direct, attributes.list.as_ptr() as usize)
            }
        }
    }

    pub fn asked_for_no_errors(&self) -> bool {
        matches!(&self.kind, Kind::Attributes { attributes, .. } if attributes.asked_for_no_errors)
    }

    pub fn make_current(&self, Binding { context, draw, read }: Binding) -> bool {
        0 != match draw == read && draw != 0 {
            true => next::glXMakeCurrent(self.display, draw, context),
            false => next::glXMakeContextCurrent(self.display, draw, read, context),
        }
    }

    pub fn destroy(&self, context: usize) {
        next::glXDestroyContext(self.display, context);
    }

    fn query<const N: usize>(&self, drawable: usize, attributes: [i32; N]) -> Option<[u32; N]> {
        let query = |attribute: i32| {
            let mut value = 0_u32;
            next::glXQueryDrawable(self.display, drawable, attribute, &raw mut value as usize);
            value
        };
        super::x_errors::unless_refused(self.display, || attributes.map(query))
    }

    pub fn size_of(&self, drawable: usize) -> Option<(u32, u32)> {
        self.query(drawable, [GLX_WIDTH, GLX_HEIGHT]).map(Into::into)
    }

    pub fn binds_as_rectangle(&self, drawable: usize) -> bool {
        self.query(drawable, [GLX_TEXTURE_TARGET]) == Some([GLX_TEXTURE_RECTANGLE])
    }
}
