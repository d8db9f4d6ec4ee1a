//! After setup, asks the driver for the state again and compares it with the capture's, so that a gap names itself.

use super::Player;
use super::checks::enumerant;
use crate::script::Section;
use retake_format::NoteKind;
use retake_gl_driver::state;
use retake_gl_schema::lower::Resolve;
use retake_gl_schema::{Args, Call, Kind, Value, id};
use retake_replay::Error;
use std::collections::HashMap;

/// These go through the driver's arithmetic, or are changed on purpose, or cannot be asked for.
const NOT_COMPARED: [u32; 8] = [
    id::glNamedStringARB,
    id::glBeginConditionalRender,
    id::glWindowPos3f,
    id::glDrawBuffer,
    id::glReadBuffer,
    id::glUniformSubroutinesuiv,
    id::glBindFragmentShaderATI,
    id::glSetFragmentShaderConstantATI,
];

impl Player<'_> {
    pub(super) fn check_state(&mut self, section: &Section) -> Result<(), Error> {
        let script = self.script;
        let mut found: HashMap<u32, Vec<Call>> = HashMap::new();
        for call in state::read(self.contexts.gl()?).into_iter().flat_map(|setting| setting.calls) {
            found.entry(call.command).or_default().push(call);
        }
        for args in section
            .calls
            .clone()
            .map(|position| script.args(position))
            .filter(|args| !NOT_COMPARED.contains(&args.command.id))
        {
            let mut resolver = self.resolver()?;
            let here = |(position, value): (usize, &Value)| match (value, args.class(position)) {
                (Value::Handle(name), Some(class)) => Value::Handle(resolver.object(class, *name)),
                _ => resolver.bytes(value).map_or_else(|| value.clone(), |bytes| Value::Bytes(bytes.to_vec())),
            };
            let expected: Vec<Value> = args.values.iter().enumerate().map(here).collect();
            if !found.get(&args.command.id).is_some_and(|calls| calls.iter().any(|call| same(&call.args, &expected))) {
                self.note(
                    NoteKind::Approximate,
                    describe(args),
                    "after setup, this driver reports another value than the program's had",
                );
            }
        }
        Ok(())
    }
}

fn same(one: &[Value], other: &[Value]) -> bool {
    one.iter().zip(other).all(|pair| match pair {
        (Value::F32(one), Value::F32(other)) => one.to_bits() == other.to_bits() || one == other,
        (one, other) => one == other,
    })
}

fn describe(args: Args) -> String {
    let enumerants = args.command.params.iter().enumerate().filter(|(_, param)| matches!(param.kind, Kind::Enum(_)));
    format!(
        "{}({})",
        args.command.name,
        enumerants.map(|(position, _)| enumerant(args.uint(position))).collect::<Vec<_>>().join(", ")
    )
}
