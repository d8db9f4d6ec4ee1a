//! A capture's calls under this build's ids, each checked against the tables.

use crate::layouts::Creations;
use crate::{
    Application, COMMANDS, Class, Field, Fields, NULL, STRUCTURES, When, check_call, command_named, structure_named,
};
use retake_format::{Call, Capture, Error, Section, Signature, Value};
use std::collections::HashMap;

pub struct Script {
    /// The setup calls, then the frame calls.
    pub calls: Vec<Call>,
    pub setup_calls: usize,
    /// The position after each frame's last call.
    pub frame_ends: Vec<usize>,
    /// The name of the device that the program used.
    pub device: Option<String>,
    /// `None` if the capture does not say.
    pub application: Option<Application>,
    /// Where each object is made.
    creations: HashMap<(Class, u64), usize>,
}

impl Script {
    pub fn new(calls: Vec<Call>, setup_calls: usize, frame_ends: Vec<usize>) -> Result<Self, Error> {
        let mut creations = HashMap::new();
        for (position, call) in calls[..setup_calls].iter().enumerate() {
            if let Some((class, id)) = call.created()
                && (id == 0 || creations.insert((class, id), position).is_some())
            {
                return Err(Error::Damaged(format!("call {position} makes Vk{class:?} {id}, a name that is taken")));
            }
        }
        Ok(Self { calls, setup_calls, frame_ends, device: None, application: None, creations })
    }

    pub fn read(capture: &Capture) -> Result<Self, Error> {
        let schema = capture.schema();
        let commands = resolve(&schema.commands, command_named, |id| COMMANDS[id].fields)?;
        let structures = resolve(&schema.structures, structure_named, |id| STRUCTURES[id].fields)?;
        let (mut calls, mut setup_calls) = (Vec::new(), 0);
        for section in [Section::Setup, Section::Frames] {
            setup_calls = calls.len();
            capture.each_call(section, |mut call| {
                call.args.iter_mut().for_each(|value| renumber(value, &structures));
                (call.command, call.result) =
                    (commands[call.command as usize], call.result.as_u64().map_or(Value::Null, Value::Uint));
                let checked = check_call(&call, &|id| capture.blob_len(id).ok());
                checked.map_err(|fault| Error::Damaged(format!("in call {}, {fault}", calls.len())))?;
                calls.push(call);
                Ok(())
            })?;
        }
        calls.shrink_to_fit();
        let mut frame_ends: Vec<_> = capture.frames().iter().map(|frame| setup_calls + frame.calls_end).collect();
        if frame_ends.last().is_none_or(|end| *end < calls.len()) {
            frame_ends.push(calls.len());
        }
        let application = capture.attachment(Application::ATTACHMENT)?.map(Application::from_json).transpose()?;
        let device = Some(capture.description().driver.device.clone());
        Ok(Self { device, application, ..Self::new(calls, setup_calls, frame_ends)? })
    }

    pub fn setup(&self) -> &[Call] {
        &self.calls[..self.setup_calls]
    }

    pub fn creation(&self, class: Class, id: u64) -> Option<&Call> {
        self.creations.get(&(class, id)).map(|position| &self.calls[*position])
    }
}

impl Creations for Script {
    fn info(&self, class: Class, id: u64) -> &Value {
        self.creation(class, id).map_or(&NULL, Fields::info)
    }
}

/// This build's id for each of a file's signatures. Vulkan never changes a published signature, but a later registry
/// may rename a field, so fields are matched by position.
fn resolve(
    signatures: &[Signature],
    id_of: fn(&str) -> Option<u32>,
    fields_of: fn(usize) -> &'static [Field],
) -> Result<Vec<u32>, Error> {
    let resolve = |signature: &Signature| {
        let id = id_of(&signature.name).filter(|id| fields_of(*id as usize).len() == signature.fields.len());
        id.ok_or_else(|| Error::Damaged(format!("this Retake does not know {:?}; a newer one may", signature.name)))
    };
    signatures.iter().map(resolve).collect()
}

fn renumber(value: &mut Value, structures: &[u32]) {
    if let Value::Struct(_, values) | Value::Array(values) = value {
        values.iter_mut().for_each(|value| renumber(value, structures));
    }
    if let Value::Struct(id, values) = value {
        *id = structures[*id as usize];
        // Some released versions stored an output, with whatever it held before the call.
        let fields = STRUCTURES[*id as usize].fields.iter().zip(values);
        fields.filter(|(field, _)| field.when == When::Never).for_each(|(_, value)| *value = Value::Null);
    }
}
