//! `GL_INTEL_performance_query`: each kind of query reads a fixed set of counters, and only one kind runs at a time.

use super::{Extension, MAX_NAME_BYTES, Storage, address, name, succeeds};
use retake_gl_driver::Gl;
use retake_gl_schema::constants::*;
use retake_gl_schema::{call, id};
use retake_replay::Error;
use retake_replay::counters::{INTEL_PERMISSION, known};
use std::collections::HashMap;

/// More than any driver has. It ends a list that does not end itself.
const MAX_KINDS: usize = 4096;

struct Kind {
    id: u32,
    result_bytes: u32,
    /// Each with its offset in the result.
    counters: HashMap<String, (usize, Storage)>,
}

pub struct Queries(Vec<Kind>);

impl Queries {
    pub fn list(gl: &Gl) -> Result<Self, Error> {
        let some = |id: u32| Some(id).filter(|id| *id != 0);
        let first = some(gl.uint_of(id::glGetFirstPerfQueryIdINTEL, &[]));
        let ids = std::iter::successors(first, |last| some(gl.uint_of(id::glGetNextPerfQueryIdINTEL, &[*last])));
        let kinds: Vec<Kind> = ids.take(MAX_KINDS).filter_map(|id| Kind::describe(gl, id)).collect();
        // Without the permission, there are only pipeline statistics.
        if kinds.iter().flat_map(|kind| kind.counters.keys()).all(|name| known::find(name).is_none()) {
            return Err(Error::Unavailable(format!("the driver offers none; {INTEL_PERMISSION}")));
        }
        Ok(Self(kinds))
    }

    fn with_all(&self, counters: &[&str]) -> Option<&Kind> {
        self.0.iter().find(|kind| counters.iter().all(|name| kind.counters.contains_key(*name)))
    }
}

impl Kind {
    fn describe(gl: &Gl, id: u32) -> Option<Self> {
        let (room, mut text, mut numbers) = (MAX_NAME_BYTES as u64, [0_u8; MAX_NAME_BYTES], [0_u32; 4]);
        let mut arguments = vec![id.into(), room, address(&mut text)];
        arguments.extend(numbers.iter_mut().map(address));
        // SAFETY: the driver is told the name's room, and each other output is one number.
        unsafe { succeeds(gl, id::glGetPerfQueryInfoINTEL, &arguments) }.then_some(())?;
        let [result_bytes, count, ..] = numbers;
        let counter = |number: u32| {
            let (mut texts, mut numbers, mut most) = ([[0_u8; MAX_NAME_BYTES]; 2], [0_u32; 4], 0_u64);
            let mut arguments = vec![id.into(), number.into()];
            arguments.extend(texts.iter_mut().flat_map(|text| [room, address(text)]));
            arguments.extend(numbers.iter_mut().map(address).chain([address(&mut most)]));
            // SAFETY: likewise, for the name and the description.
            unsafe { succeeds(gl, id::glGetPerfCounterInfoINTEL, &arguments) }.then_some(())?;
            let [offset, .., data_type] = numbers;
            let storage = match data_type {
                GL_PERFQUERY_COUNTER_DATA_UINT32_INTEL => Storage::U32,
                GL_PERFQUERY_COUNTER_DATA_UINT64_INTEL => Storage::U64,
                GL_PERFQUERY_COUNTER_DATA_FLOAT_INTEL => Storage::F32,
                GL_PERFQUERY_COUNTER_DATA_DOUBLE_INTEL => Storage::F64,
                _ => return None,
            };
            Some((name(&texts[0]), (offset as usize, storage)))
        };
        Some(Self { id, result_bytes, counters: (1..=count).filter_map(counter).collect() })
    }
}

impl Extension for Queries {
    fn name(&self) -> &'static str {
        "GL_INTEL_performance_query"
    }

    fn offered(&self) -> Vec<String> {
        self.0.iter().flat_map(|kind| kind.counters.keys().cloned()).collect()
    }

    fn fits_one_pass(&self, counters: &[&str]) -> bool {
        self.with_all(counters).is_some()
    }

    fn begin(&self, gl: &Gl, counters: &[&str]) -> Result<u32, String> {
        let query = self.with_all(counters).map_or(0, |kind| gl.uint_of(id::glCreatePerfQueryINTEL, &[kind.id]));
        if gl.succeeds(&call!(glBeginPerfQueryINTEL(query))) {
            return Ok(query);
        }
        gl.run_all([&call!(glDeletePerfQueryINTEL(query))]);
        Err(format!(
            "the driver would not start a query; another profiler may have the counters, and {INTEL_PERMISSION}"
        ))
    }

    fn end(&self, gl: &Gl, query: u32, counters: &[&str]) -> Result<Vec<Option<f64>>, String> {
        gl.run_all([&call!(glEndPerfQueryINTEL(query))]);
        let read = |kind: &Kind| {
            // In words, since the driver stores whole numbers there.
            let (mut result, mut written) = (vec![0_u64; kind.result_bytes.div_ceil(8) as usize], 0_u32);
            let (wait, bytes) = (GL_PERFQUERY_WAIT_INTEL.into(), kind.result_bytes.into());
            let arguments = [query.into(), wait, bytes, address(&mut result[..]), address(&mut written)];
            // SAFETY: the driver is told how much room there is.
            (unsafe { succeeds(gl, id::glGetPerfQueryDataINTEL, &arguments) } && written > 0).then_some(())?;
            let value =
                |(offset, storage): (usize, Storage)| storage.read(bytemuck::cast_slice(&result).get(offset..)?);
            Some(counters.iter().map(|name| value(kind.counters[*name])).collect())
        };
        let values = self.with_all(counters).and_then(read);
        gl.run_all([&call!(glDeletePerfQueryINTEL(query))]);
        values.ok_or_else(|| "a query gave no result".to_owned())
    }
}
