//! What the shim keeps for one of the program's contexts.

use crate::platform::ContextRecipe;
use crate::shadow::{self, ListInProgress};
use crate::{hide, live};
use retake_gl_schema::Call;

pub struct Context {
    pub id: u32,
    pub group: u32,
    pub recipe: ContextRecipe,
    pub is_current: bool,
    pub destroyed: bool,
    pub extensions: hide::Extensions,
    /// An error of the program's that the shim took from the driver, and owes to the next `glGetError`.
    pub pending_error: Option<u32>,
    pub list: Option<ListInProgress>,
    pub ati: shadow::AtiState,
    pub orphans: shadow::orphans::Orphans,
    pub layers: shadow::layers::Layers,
    pub condition: Option<shadow::condition::Condition>,
    pub groups: shadow::groups::Groups,
    pub marks: live::Marks,
    /// The window that it was last found to draw to the back buffer of.
    pub window_on_back: Option<usize>,
    /// The calls since `glBegin`. Nothing may be asked of the driver until `glEnd`, so they wait here.
    pub primitive: Option<Vec<Call>>,
}

impl Context {
    pub fn new(id: u32, group: u32, recipe: ContextRecipe) -> Self {
        let (extensions, ati, orphans, layers, condition, marks, pending_error, list, primitive) = Default::default();
        Self {
            id,
            group,
            recipe,
            is_current: false,
            destroyed: false,
            extensions,
            pending_error,
            list,
            ati,
            orphans,
            layers,
            condition,
            groups: Default::default(),
            marks,
            window_on_back: None,
            primitive,
        }
    }

    pub fn is_in_primitive(&self) -> bool {
        self.primitive.is_some()
    }

    /// For the end of a capture, after which `glEnd` is not seen.
    pub fn drop_primitive(&mut self) {
        self.primitive.take_if(|_| self.list.is_none());
    }
}
