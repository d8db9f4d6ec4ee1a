//! Copies a capture's calls, pictures and attachments, with only those contents of buffers and images that can be read.

use super::reach::Reach;
use retake_format::{Call, Capture, Section, Value, Writer};
use retake_replay::Error;
use retake_vulkan_schema::view::{retakeBufferContents, retakeImageContents};
use retake_vulkan_schema::{Fields, Script, View, make};
use std::ops::Range;

fn kept(contents: retakeBufferContents, reach: &Reach) -> Vec<Range<u64>> {
    reach.within(contents.buffer().0, contents.offset()..contents.offset() + contents.dataSize())
}

/// The size of a call that gives contents of an image which nothing reads.
fn unread_image_bytes(call: &Call, reach: &Reach) -> Option<u64> {
    retakeImageContents::of(call).filter(|it| !reach.has_image(it.image().0)).map(|contents| contents.dataSize())
}

pub fn spare_bytes(script: &Script, reach: &Reach) -> u64 {
    let spare = |contents: retakeBufferContents| {
        contents.dataSize() - kept(contents, reach).into_iter().map(|part| part.end - part.start).sum::<u64>()
    };
    let spare = |call| retakeBufferContents::of(call).map(spare).or_else(|| unread_image_bytes(call, reach));
    script.calls.iter().filter_map(spare).sum()
}

pub fn write(
    capture: &Capture,
    script: &Script,
    reach: &Reach,
    writer: &mut Writer,
    go_on: &mut dyn FnMut(usize, usize) -> Result<(), Error>,
) -> Result<(), Error> {
    for name in capture.attachment_names() {
        writer.attach(name, capture.attachment(name)?.unwrap_or_default())?;
    }
    let stored = capture.calls(Section::Setup)?.iter().chain(capture.calls(Section::Frames)?);
    let mut calls = script.calls.iter().zip(stored).enumerate();
    let mut copy = |writer: &mut Writer, section, count| {
        calls.by_ref().take(count).try_for_each(|(position, (call, stored))| {
            go_on(position, script.calls.len())?;
            // A script forgets whether a result had a sign.
            copy_call(capture, Call { result: stored.result.clone(), ..call.clone() }, reach, writer, section)
        })
    };
    copy(writer, Section::Setup, script.setup_calls)?;
    let mut start = 0;
    for frame in capture.frames() {
        copy(writer, Section::Frames, frame.calls_end.saturating_sub(start))?;
        writer.end_frame(frame.number, capture.picture(frame)?.as_ref())?;
        start = frame.calls_end;
    }
    copy(writer, Section::Frames, usize::MAX)
}

fn copy_call(
    capture: &Capture,
    mut call: Call,
    reach: &Reach,
    writer: &mut Writer,
    section: Section,
) -> Result<(), Error> {
    if let Some(contents) = retakeBufferContents::of(&call) {
        let (parts, buffer, start) = (kept(contents, reach), contents.buffer().0, contents.offset());
        // What is dropped whole is never unpacked.
        let Some(bytes) = (!parts.is_empty()).then(|| capture.lend_bytes(contents.pData())).transpose()? else {
            return Ok(());
        };
        for part in parts {
            let data = &bytes[(part.start - start) as usize..(part.end - start) as usize];
            writer.call(section, make!(retakeBufferContents(buffer: buffer, offset: part.start, pData: data)))?;
        }
        return Ok(());
    }
    if unread_image_bytes(&call, reach).is_some() {
        return Ok(());
    }
    let mut unpacked = Ok(());
    call.visit_mut(&mut |_, value| {
        if matches!(value, Value::Blob(_)) {
            match capture.lend_bytes(value).map(|bytes| bytes.to_vec()) {
                Ok(bytes) => *value = Value::Bytes(bytes),
                Err(error) => unpacked = Err(error),
            }
        }
    });
    unpacked?;
    Ok(writer.call(section, call)?)
}
