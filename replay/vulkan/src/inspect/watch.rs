//! A pass that reads images and buffers just before and just after some events.

use crate::plan::{Step, Unit};
use crate::player::{CommandRecorder, Observer, Player};
use crate::targets::{ImageSlice, targets};
use retake_replay::Error;
use retake_vulkan_schema::Class;
use retake_vulkan_schema::handle::VkBuffer;
use retake_vulkan_transfer::{Job, Region};
use std::ops::Range;
use std::rc::Rc;

/// What was read, or why it could not be. Such a failure does not stop the pass.
pub type Read<T> = Result<T, String>;

/// Just before or just after a watched event, outside any render pass.
pub struct Moment<'a> {
    pub event: usize,
    /// Of the event's call.
    pub position: usize,
    pub is_after: bool,
    /// None for a dispatch.
    pub targets: &'a [ImageSlice],
}

/// Makes a pass with these events (in rising order) isolated, and returns the bytes of whatever `visit` reads: for each
/// event in turn, before it and then after it.
pub fn watch(
    player: &mut Player,
    events: &[usize],
    visit: impl FnMut(&mut CommandRecorder, Moment) -> Vec<Read<Region>>,
) -> Result<Vec<Read<Vec<u8>>>, Error> {
    let plan = player.isolated(|range| events.iter().any(|event| range.contains(event)))?;
    let mut watcher = Watcher { events, visit, pending: Vec::new(), read: Vec::new() };
    player.play(&plan, &mut watcher)?;
    Ok(watcher.read)
}

pub fn read_image(recorder: &mut CommandRecorder, image: &ImageSlice) -> Read<Region> {
    let region = recorder.read(image.image, image.part).map_err(|error| error.to_string())?;
    region.ok_or_else(|| "its contents are undefined here".to_owned())
}

pub const AT_ITS_END: &str = "it is bound at its end";

/// As much of a range as lies in a buffer.
pub fn read_range(recorder: &mut CommandRecorder, id: u64, range: Range<u64>) -> Read<Region> {
    let bytes = VkBuffer(id).info(recorder.objects).ok_or("the capture does not hold it")?.size();
    let length = range.end.min(bytes).checked_sub(range.start).filter(|length| *length > 0).ok_or(AT_ITS_END)?;
    let buffer = recorder.objects.vk(Class::Buffer, id).map_err(|error| error.to_string())?;
    // SAFETY: the buffer is live, every buffer can be copied from, and the range is inside it.
    unsafe { recorder.job.read_buffer(buffer, range.start, length) }
        .map_err(|error| crate::failed("reading a buffer")(error).to_string())
}

struct Watcher<'a, F> {
    events: &'a [usize],
    visit: F,
    pending: Vec<Read<Region>>,
    read: Vec<Read<Vec<u8>>>,
}

impl<F: FnMut(&mut CommandRecorder, Moment) -> Vec<Read<Region>>> Observer for Watcher<'_, F> {
    fn batch(&mut self, recorder: &mut CommandRecorder, units: &[Unit]) -> Result<(), Error> {
        let (events, visit) = (self.events, &mut self.visit);
        for unit in units {
            let watched = |step: &Rc<Step>| Some((step.event.filter(|event| events.contains(event))?, step.position));
            let watched: Vec<(usize, usize)> = unit.iter().filter_map(watched).collect();
            let begin = unit.iter().find(|step| !watched.is_empty() && step.begins_pass());
            let targets = &begin.map(|begin| targets(recorder.objects, &begin.call, 0)).unwrap_or_default();
            let moment = |&(event, position): &(usize, usize), is_after| Moment { event, position, is_after, targets };
            let before: Vec<_> = watched.iter().map(|event| visit(recorder, moment(event, false))).collect();
            recorder.run_until(unit, events.last().copied().unwrap_or(0));
            for (event, before) in watched.iter().zip(before) {
                recorder.job.barrier();
                self.pending.extend(before.into_iter().chain(visit(recorder, moment(event, true))));
            }
        }
        Ok(())
    }

    fn finished(&mut self, job: &Job) -> Result<(), Error> {
        self.read.extend(self.pending.drain(..).map(|region| region.map(|region| job.bytes(region).to_vec())));
        Ok(())
    }
}
