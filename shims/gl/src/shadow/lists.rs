//! Display lists: the calls that were compiled, with the vertices and pixels that they read at the time.

use super::Shadow;
use crate::client_arrays::{self, WhichArrays};
use retake_format::codec::{Decoder, encode_call};
use retake_gl_driver::{Gl, draws, state};
use retake_gl_schema::constants::*;
use retake_gl_schema::lower::Verbatim;
use retake_gl_schema::pixels::element_bytes;
use retake_gl_schema::{Args, Call, Command, Kind, PointerBase, Value, call, id};

/// Encoded, since some games keep their whole world in lists.
#[derive(Default)]
pub struct List {
    encoded: Vec<u8>,
    /// A command whose data could not be read.
    pub fault: Option<&'static str>,
}

pub struct ListInProgress {
    name: u32,
    body: List,
}

impl List {
    pub(super) fn push(&mut self, call: &Call) {
        encode_call(call, &mut self.encoded);
    }

    pub fn calls(&self) -> Vec<Call> {
        let mut decoder = Decoder::new(&self.encoded);
        std::iter::from_fn(|| {
            (!decoder.is_finished()).then(|| decoder.call().expect("a list decodes as it was encoded"))
        })
        .collect()
    }
}

pub fn watches(command: &Command) -> bool {
    matches!(command.id, id::glNewList | id::glEndList | id::glDeleteLists)
}

pub fn observe(shadow: &mut Shadow, list: &mut Option<ListInProgress>, call: &Call) {
    let args = Args::of(call);
    match call.command {
        id::glNewList => *list = Some(ListInProgress { name: args.uint(0), body: List::default() }),
        id::glEndList => {
            if let Some(ListInProgress { name, mut body }) = list.take() {
                body.encoded.shrink_to_fit();
                shadow.lists.insert(name, body);
            }
        }
        _ => {
            let names = args.uint(0)..args.uint(0).saturating_add(args.count(1) as u32);
            shadow.lists.extract_if(names, |_, _| true).for_each(drop);
        }
    }
}

/// Adds calls to the list being compiled, in a form that needs none of the context's client state.
pub fn compile(gl: &Gl, list: &mut ListInProgress, calls: &[Call]) {
    let listed = || calls.iter().filter(|call| Command::get(call.command).listed);
    let Some(first) = listed().next().map(Args::of) else { return };
    let supplied = client_arrays::supply(gl, calls, WhichArrays::All);
    if supplied.is_none() {
        list.body.fault = Some(first.command.name);
    }
    let mut client_state = supplied.unwrap_or_default();
    if first.command.params.iter().any(|param| param.kind.source() == PointerBase::Unpack) {
        client_state.extend(state::pixels::store_calls(gl));
    }
    if !client_state.is_empty() {
        list.body.push(&call!(glPushClientAttrib(GL_CLIENT_ALL_ATTRIB_BITS)));
        client_state.iter().for_each(|call| list.body.push(call));
    }
    for call in listed() {
        let has_offsets = call
            .args
            .iter()
            .flat_map(|arg| arg.children().iter().chain([arg]))
            .any(|arg| matches!(arg, Value::Offset(_)));
        match has_offsets.then(|| without_offsets(gl, call)) {
            None => list.body.push(call),
            Some(Some(inlined)) => list.body.push(&inlined),
            Some(None) => list.body.fault = Some(Command::get(call.command).name),
        }
    }
    if !client_state.is_empty() {
        list.body.push(&call!(glPopClientAttrib()));
    }
}

/// The call with the bytes that its buffer offsets stand for.
pub(super) fn without_offsets(gl: &Gl, call: &Call) -> Option<Call> {
    let args = Args::of(call);
    let inline = |value: &Value, source: PointerBase, length: Option<usize>| match value {
        Value::Offset(_) => Some(Value::Bytes(draws::pointed_at(gl, value, source, length?, &Verbatim)?.into_owned())),
        other => Some(other.clone()),
    };
    let values = args.command.params.iter().zip(&call.args).map(|(param, value)| match (param.kind, &call.args[..]) {
        (Kind::Data(element, size, source), _) => inline(value, source, size.bytes(element, args, gl)),
        (Kind::IndexLists, [_, Value::Bytes(counts), ..]) => {
            let lists = value.children().iter().zip(bytemuck::pod_collect_to_vec::<u8, u32>(counts));
            let lists = lists
                .map(|(list, count)| inline(list, PointerBase::Indices, element_bytes(count as usize, args.uint(2))));
            lists.collect::<Option<_>>().map(Value::Array)
        }
        _ => Some(value.clone()),
    });
    Some(Call { args: values.collect::<Option<_>>()?, ..call.clone() })
}
