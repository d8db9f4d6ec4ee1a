//! Display lists, from their shadows.

use super::{Recipe, Use};
use crate::record::Recorder;
use retake_gl_schema::constants::*;
use retake_gl_schema::size::list_names;
use retake_gl_schema::{Args, Class, Part, Value, call, id};

impl Recorder<'_> {
    pub(super) fn save_called_lists(&mut self, args: Args) {
        let Value::Bytes(bytes) = &args.values[2] else { return };
        let base = self.gl.uint(GL_LIST_BASE);
        let names: Vec<u32> = match self.context.list {
            // The base that counts is the one when the list is called.
            Some(_) => self.shadow.lists.keys().copied().collect(),
            None => list_names(args.uint(1), bytes).into_iter().map(|name| name.wrapping_add(base)).collect(),
        };
        names.into_iter().for_each(|name| self.save_held(Class::List, name.into(), Use::Any));
    }

    /// Saves these lists, which are already marked as known, and all that they call.
    pub(super) fn save_lists(&mut self, mut pending: Vec<u32>) -> bool {
        let lists = &self.shadow.lists;
        let mut has_all = false;
        while let Some(name) = pending.pop() {
            let Some(list) = lists.get(&name) else { continue };
            let body = list.calls();
            let mut callees: Vec<u32> =
                body.iter().filter(|call| call.command == id::glCallList).map(|call| Args::of(call).uint(0)).collect();
            if !has_all && body.iter().any(|call| call.command == id::glCallLists) {
                has_all = true;
                callees.extend(lists.keys());
            }
            pending.extend(
                callees.into_iter().filter(|callee| self.capture.known.insert(self.key(Class::List, (*callee).into()))),
            );
            let calls = [call!(glNewList(name, GL_COMPILE))].into_iter().chain(body).chain([call!(glEndList())]);
            let mut recipe = Recipe::default().with(Part::Storage, calls);
            recipe.gaps.extend(list.fault.map(|command| format!("the data of its {command} could not be read")));
            self.write_recipe(Class::List, name, recipe);
        }
        true
    }
}
