//! Says what a frame uses that a replay cannot do. Programs are free to use it in frames that are not captured.

use super::Recorder;
use retake_format::{Call, NoteKind, Value};
use retake_vulkan_schema::{Fields, GROUPS, Kind, enumerant};

impl Recorder {
    pub(super) fn note_unsupported(&mut self, call: &Call) {
        call.visit(&mut |field, value| {
            if let (Kind::Enum(group), &Value::Uint(number), false) = (field.kind, value, field.lax)
                && enumerant(group, number).is_none()
            {
                let subject = format!("{} {number}", GROUPS[group as usize].name);
                self.note(
                    NoteKind::Unsupported,
                    subject,
                    "it is newer than this Retake, so the frame cannot be replayed",
                );
            }
        });
        if retake_vulkan_schema::generated::streams_trace_rays(call) {
            let detail = "the shader binding tables that they name are not made to fit the replay's pipelines";
            self.note(NoteKind::Unsupported, "generated commands that trace rays", detail);
        }
    }

    /// A command that the tables lack has been used in the frame.
    pub fn note_untracked(&mut self, command: &str) {
        self.note(NoteKind::Unsupported, command, "it was passed to the driver, and is not in the capture");
    }
}
