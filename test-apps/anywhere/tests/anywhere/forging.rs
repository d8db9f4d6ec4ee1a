//! Captures that are well-formed in every way, and say something else than their program did.

use crate::*;
use retake_format::{Call, Capture, Catalog, DataKind, Description, Section, Signature, Value, Writer};

pub fn capture_of(sandbox: &mut Sandbox, scene: &[String]) -> Capture {
    sandbox.open_display();
    sandbox.start_retake(CAPTURE, scene).finish().ok();
    sandbox.close_display();
    std::fs::rename(sandbox.path("frame.rtk"), sandbox.path("true.rtk")).unwrap();
    Capture::open(&sandbox.path("true.rtk")).unwrap()
}

/// A capture's own schema, as the catalog for writing it again.
struct OwnSchema<'a>(&'a Capture);

impl Catalog for OwnSchema<'_> {
    fn command(&self, id: u32) -> Option<Signature> {
        self.0.schema().commands.get(id as usize).cloned()
    }

    fn structure(&self, id: u32) -> Option<Signature> {
        self.0.schema().structures.get(id as usize).cloned()
    }

    fn enumerant(&self, group: &str, value: u64) -> Option<&str> {
        self.0.schema().enumerant(group, value)
    }

    fn data_kind(&self, _: u32) -> DataKind {
        DataKind::Other
    }
}

fn for_each_leaf(value: &mut Value, edit: &mut dyn FnMut(&mut Value)) {
    match value {
        Value::Array(values) | Value::Struct(_, values) => {
            values.iter_mut().for_each(|inner| for_each_leaf(inner, edit))
        }
        leaf => edit(leaf),
    }
}

/// Writes `forged.rtk`. `edit` sees each call with its command's name, and with its blobs as bytes.
pub fn forge_calls(sandbox: &Sandbox, capture: &Capture, edit: impl FnMut(&str, &mut Call)) {
    rewrite(sandbox, capture, capture.description().clone(), edit);
}

/// Writes `forged.rtk` as the work of another version of the same driver.
pub fn forge_driver(sandbox: &Sandbox, capture: &Capture) {
    let mut description = capture.description().clone();
    description.driver.version += ".1";
    rewrite(sandbox, capture, description, |_, _| {});
}

fn rewrite(sandbox: &Sandbox, capture: &Capture, description: Description, mut edit: impl FnMut(&str, &mut Call)) {
    let mut inline = |value: &mut Value| {
        if let Value::Blob(id) = value {
            *value = Value::Bytes(capture.blob(*id).unwrap().to_vec());
        }
    };
    let catalog = OwnSchema(capture);
    let mut writer = Writer::create(&sandbox.path(""), &catalog).unwrap();
    for section in [Section::Setup, Section::Frames] {
        for call in capture.calls(section).unwrap() {
            let (name, mut call) = (capture.command_name(call), call.clone());
            call.args.iter_mut().for_each(|value| for_each_leaf(value, &mut inline));
            edit(name, &mut call);
            writer.call(section, call).unwrap();
        }
    }
    let frame = &capture.frames()[0];
    writer.end_frame(frame.number, capture.picture(frame).unwrap().as_ref()).unwrap();
    writer.finish(description).unwrap().persist(sandbox.path("forged.rtk")).unwrap();
}

/// The same, where `edit` sees each value that has no other inside it.
pub fn forge(sandbox: &Sandbox, capture: &Capture, mut edit: impl FnMut(&str, &mut Value)) {
    forge_calls(sandbox, capture, |name, call| {
        call.args.iter_mut().for_each(|value| for_each_leaf(value, &mut |leaf| edit(name, leaf)));
    });
}
