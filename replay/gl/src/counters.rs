//! Hardware counters through `GL_INTEL_performance_query` or `GL_AMD_performance_monitor`.

mod amd;
mod intel;

use crate::player::{Observer, Player};
use crate::timing::TimedPlayer;
use retake_gl_driver::Gl;
use retake_gl_schema::abi::MAX_PARAMS;
use retake_gl_schema::constants::*;
use retake_gl_schema::id;
use retake_replay::Error;
use retake_replay::counters::{Counting, Sample, Source};
use std::ffi::CStr;

const MAX_NAME_BYTES: usize = 256;

impl Counting for TimedPlayer<'_> {
    fn counters(&mut self) -> Result<Option<Box<dyn Source + '_>>, Error> {
        let (contexts, gl) = (&self.player.contexts, self.player.contexts.gl()?);
        gl.take_error();
        // A driver that has both reads counters of only one group at a time, which only Intel's extension can express.
        let extension: Box<dyn Extension> = if contexts.all_have(id::glBeginPerfQueryINTEL) {
            Box::new(intel::Queries::list(gl)?)
        } else if let Some(groups) =
            contexts.all_have(id::glBeginPerfMonitorAMD).then(|| amd::Groups::list(gl)).flatten()
        {
            Box::new(groups)
        } else {
            return Ok(None);
        };
        Ok(Some(Box::new(Counters { player: &mut self.player, extension })))
    }

    fn play_plainly(&mut self) -> Result<(), Error> {
        self.player.pass(&mut ()).map(|()| self.player.contexts.finish())
    }

    fn device_uuid(&self) -> Option<[u8; 16]> {
        let answer =
            self.player.contexts.gl().ok()?.get::<u8>(id::glGetUnsignedBytei_vEXT, &[GL_DEVICE_UUID_EXT, 0])?;
        answer.first_chunk().copied()
    }
}

/// What the two extensions have in common. An object belongs to the context that made it.
trait Extension {
    fn name(&self) -> &'static str;
    fn offered(&self) -> Vec<String>;
    fn fits_one_pass(&self, counters: &[&str]) -> bool;
    /// Makes an object and starts it, or says why the driver would not.
    fn begin(&self, gl: &Gl, counters: &[&str]) -> Result<u32, String>;
    /// Stops the object, reads it and deletes it.
    fn end(&self, gl: &Gl, object: u32, counters: &[&str]) -> Result<Vec<Option<f64>>, String>;
}

struct Counters<'p, 'a> {
    player: &'p mut Player<'a>,
    extension: Box<dyn Extension>,
}

impl Source for Counters<'_, '_> {
    fn name(&self) -> &'static str {
        self.extension.name()
    }

    fn offered(&self) -> Vec<String> {
        self.extension.offered()
    }

    fn fits_one_pass(&self, counters: &[&str]) -> bool {
        self.extension.fits_one_pass(counters)
    }

    fn read(&mut self, counters: &[&str], events: &[usize]) -> Result<Vec<Sample>, Error> {
        let mut pass = Pass { extension: &*self.extension, counters, events, running: None, samples: Ok(Vec::new()) };
        self.player.pass(&mut pass)?;
        pass.samples.map_err(Error::Unavailable)
    }
}

struct Pass<'a> {
    extension: &'a dyn Extension,
    counters: &'a [&'a str],
    events: &'a [usize],
    running: Option<u32>,
    /// After a refusal the pass runs on without counters, since a player can be rewound only from its end.
    samples: Result<Vec<Sample>, String>,
}

impl Observer for Pass<'_> {
    fn last_event(&self) -> usize {
        self.events.last().copied().unwrap_or(0)
    }

    fn before(&mut self, player: &mut Player, event: usize) -> Result<(), Error> {
        if self.samples.is_ok() && self.events.contains(&event) {
            player.contexts.finish();
            let gl = player.contexts.gl()?;
            gl.take_error();
            match self.extension.begin(gl, self.counters) {
                Ok(object) => self.running = Some(object),
                Err(why) => self.samples = Err(why),
            }
        }
        Ok(())
    }

    fn after(&mut self, player: &mut Player, event: usize) -> Result<(), Error> {
        if let Some((object, samples)) = self.running.take().zip(self.samples.as_mut().ok()) {
            let gl = player.contexts.gl()?;
            gl.send_gathered_vertices();
            gl.take_error();
            match self.extension.end(gl, object, self.counters) {
                Ok(values) => samples.push((event..event + 1, values)),
                Err(why) => self.samples = Err(why),
            }
        }
        Ok(())
    }
}

/// Calls a command with several outputs, which the tables do not describe. Returns whether it raised no error.
///
/// # Safety
/// Each pointer among `arguments` has room for what the command writes there.
unsafe fn succeeds(gl: &Gl, command: u32, arguments: &[u64]) -> bool {
    let mut words = [0; MAX_PARAMS];
    words[..arguments.len()].copy_from_slice(arguments);
    // SAFETY: the caller's promise.
    unsafe { gl.invoke(command, &words) }.is_some() && gl.take_error().is_none()
}

fn address<T: ?Sized>(output: &mut T) -> u64 {
    std::ptr::from_mut(output).cast::<u8>() as u64
}

fn name(bytes: &[u8]) -> String {
    CStr::from_bytes_until_nul(bytes).unwrap_or_default().to_string_lossy().into_owned()
}

/// How a counter's value is stored.
#[derive(Clone, Copy)]
enum Storage {
    U32,
    U64,
    F32,
    F64,
}

impl Storage {
    fn bytes(self) -> usize {
        if matches!(self, Self::U32 | Self::F32) { 4 } else { 8 }
    }

    fn read(self, bytes: &[u8]) -> Option<f64> {
        Some(match self {
            Self::U32 => u32::from_ne_bytes(*bytes.first_chunk()?).into(),
            Self::U64 => u64::from_ne_bytes(*bytes.first_chunk()?) as f64,
            Self::F32 => f32::from_ne_bytes(*bytes.first_chunk()?).into(),
            Self::F64 => f64::from_ne_bytes(*bytes.first_chunk()?),
        })
    }
}
