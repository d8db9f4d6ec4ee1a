//! A capture's calls as text and as JSON, decoded with the schema in the file itself.

mod values;

use crate::text::printable;
use retake_format::{Api, Call, Capture, Error, Outline, Section, Value};
use serde::Serialize;
use std::collections::HashMap;
use std::io::{self, Write};
use values::{Fields, Shown};

/// Deeper markers are not indented further, so that the output stays in proportion to the file.
const MAX_INDENT: usize = 32;

#[derive(Serialize)]
pub struct Row<'a> {
    index: usize,
    section: &'static str,
    /// The program's frame number. Setup has none, and nor has the unfinished end of a partial capture.
    frame: Option<u64>,
    thread: u32,
    /// How many markers are open.
    depth: usize,
    call: &'a str,
    args: Fields<'a>,
    result: Shown<'a>,
    /// The draws that this call makes. One call in a command buffer may run many times.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    draws: Vec<usize>,
    #[serde(skip)]
    source: &'a Call,
}

impl Row<'_> {
    /// Whether it rebuilds the state from before the first frame.
    pub fn is_setup(&self) -> bool {
        self.section == "setup"
    }
}

/// Draws are numbered by `outline`.
pub fn rows<'a>(capture: &'a Capture, outline: &Outline) -> Result<impl Iterator<Item = Row<'a>> + use<'a>, Error> {
    let (setup, frames) = (capture.calls(Section::Setup)?, capture.calls(Section::Frames)?);
    let mut draws: HashMap<usize, Vec<usize>> = HashMap::new();
    outline.draws().enumerate().for_each(|(draw, event)| draws.entry(event.call).or_default().push(draw));
    let mut markers = Markers::default();
    Ok(setup.iter().chain(frames).enumerate().map(move |(index, call)| {
        let signature = &capture.schema().commands[call.command as usize];
        let in_frames = index.checked_sub(setup.len());
        let frame = in_frames.map(|position| capture.frames().partition_point(|frame| frame.calls_end <= position));
        Row {
            index,
            section: if in_frames.is_some() { "frames" } else { "setup" },
            frame: frame.and_then(|frame| capture.frames().get(frame)).map(|frame| frame.number),
            thread: call.thread,
            depth: markers.depth_of(capture.description().api, &signature.name, call),
            call: &signature.name,
            args: Fields { capture, signature, values: &call.args },
            result: Shown { capture, meaning: &signature.result, value: &call.result },
            draws: draws.remove(&index).unwrap_or_default(),
            source: call,
        }
    }))
}

/// How many markers are open: in Vulkan on each command buffer and queue, in OpenGL on each thread.
#[derive(Default)]
struct Markers(HashMap<u64, usize>);

impl Markers {
    /// It goes by names, so that it can list a capture whose commands this build does not know.
    fn depth_of(&mut self, api: Api, name: &str, call: &Call) -> usize {
        const PUSHES: [&str; 4] = ["PushDebugGroup", "PushGroupMarker", "BeginDebugUtilsLabel", "DebugMarkerBegin"];
        const POPS: [&str; 4] = ["PopDebugGroup", "PopGroupMarker", "EndDebugUtilsLabel", "DebugMarkerEnd"];
        let owner = call.args.first().and_then(Value::as_u64).filter(|_| api == Api::Vulkan);
        let depth = self.0.entry(owner.unwrap_or(call.thread.into())).or_default();
        if POPS.iter().any(|pop| name.contains(pop)) {
            *depth = depth.saturating_sub(1);
        }
        let shown = *depth;
        *depth += usize::from(PUSHES.iter().any(|push| name.contains(push)));
        shown
    }
}

/// One of the capture's calls, decoded.
pub fn call_text(capture: &Capture, call: &Call) -> String {
    let signature = &capture.schema().commands[call.command as usize];
    let text = format!("{}({})", signature.name, Fields { capture, signature, values: &call.args });
    match &call.result {
        Value::Null => text,
        value => format!("{text} = {}", Shown { capture, meaning: &signature.result, value }),
    }
}

pub fn write_text<'a>(capture: &Capture, rows: impl Iterator<Item = Row<'a>>, out: &mut impl Write) -> io::Result<()> {
    let (mut place, mut thread) = (None, 0);
    for row in rows {
        if place.replace((row.section, row.frame)) != Some((row.section, row.frame)) {
            match row.frame {
                Some(frame) => writeln!(out, "// frame {frame}"),
                None if row.is_setup() => writeln!(out, "// setup"),
                None => writeln!(out, "// unfinished frame"),
            }?;
        }
        if std::mem::replace(&mut thread, row.thread) != row.thread {
            writeln!(out, "// thread {thread}")?;
        }
        let indent = "  ".repeat(row.depth.min(MAX_INDENT));
        let mut line = format!("{:>6} {indent}{}", row.index, call_text(capture, row.source));
        match row.draws[..] {
            [] => {}
            [draw] => line += &format!("  // draw {draw}"),
            [first, ..] => line += &format!("  // {} draws, from draw {first}", row.draws.len()),
        }
        writeln!(out, "{}", printable(&line))?;
    }
    if let Some(incomplete) = &capture.description().incomplete {
        writeln!(out, "// partial capture: {}", printable(&incomplete.to_string()))?;
    }
    Ok(())
}

/// Streams the calls, one a line: there may be millions.
pub fn write_json<'a>(capture: &Capture, rows: impl Iterator<Item = Row<'a>>, out: &mut impl Write) -> io::Result<()> {
    let description = capture.description();
    let (api, incomplete) = (serde_json::json!(description.api), serde_json::json!(description.incomplete));
    write!(out, "{{\"api\":{api},\"incomplete\":{incomplete},\"calls\":[")?;
    for (position, row) in rows.enumerate() {
        out.write_all(if position == 0 { b"\n" } else { b",\n" })?;
        out.write_all(crate::text::harmless_json(serde_json::to_string(&row)?).as_bytes())?;
    }
    writeln!(out, "\n]}}")
}
