//! `ATI_fragment_shader`, which has no queries at all.

use super::Shadow;
use retake_gl_schema::{Args, Call, Command, call, id};
use std::collections::BTreeMap;

/// One context's.
#[derive(Default)]
pub struct AtiState {
    bound: u32,
    defining: bool,
    constants: BTreeMap<u32, Call>,
}

impl AtiState {
    /// Shader 0 has no name to be saved by, so it is part of the state.
    pub fn calls(&self, shadow: &Shadow) -> impl Iterator<Item = Call> {
        let default = shadow.ati_shaders.get(&0).map(|body| [&[call!(glBindFragmentShaderATI(0))], &body[..]].concat());
        default
            .into_iter()
            .flatten()
            .chain(self.constants.values().cloned())
            .chain((self.bound != 0).then(|| call!(glBindFragmentShaderATI(self.bound))))
    }
}

pub fn watches(command: &Command) -> bool {
    command.providers == ["GL_ATI_fragment_shader"]
}

pub fn observe(shadow: &mut Shadow, state: &mut AtiState, call: &Call) {
    let (shaders, first) = (&mut shadow.ati_shaders, Args::of(call).uint(0));
    if call.command == id::glBeginFragmentShaderATI {
        state.defining = true;
        shaders.remove(&state.bound);
    }
    if state.defining {
        shaders.entry(state.bound).or_default().push(call.clone());
    }
    match call.command {
        id::glEndFragmentShaderATI => state.defining = false,
        id::glBindFragmentShaderATI => state.bound = first,
        id::glDeleteFragmentShaderATI => drop(shaders.remove(&first)),
        id::glSetFragmentShaderConstantATI if !state.defining => drop(state.constants.insert(first, call.clone())),
        _ => {}
    }
}
