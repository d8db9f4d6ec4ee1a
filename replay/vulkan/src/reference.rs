//! The reference workload. It also keeps a GPU's clock up, which would fall while replay records the next batch.

use crate::checked_script::CheckedScript;
use crate::device::Device;
use crate::planted;
use crate::player::{Player, Presenting};
use crate::timers::{Method, Stopwatch};
use retake_replay::Error;
use retake_replay::player::Planted;
use retake_vulkan_schema::make;
use std::time::{Duration, Instant};

/// Less idle time than this waits to be made up for, and more counts as no more: the clock is at its lowest by then.
const OWED: [Duration; 2] = [Duration::from_micros(500), Duration::from_millis(40)];

pub struct Reference<'a> {
    player: Player<'a>,
    /// The time of one instance, while the GPU is kept busy.
    instance: Option<Duration>,
    idle_since: Instant,
    /// The idle time that no work has made up for yet.
    owed: Duration,
}

impl<'a> Reference<'a> {
    pub fn new(device: &'a Device) -> Result<Self, Error> {
        // A player borrows these, and a loaded capture has one reference.
        let script = Box::leak(Box::new(planted::script(&[Planted::Pixels(1)], true)?));
        let (checked, quiet) = (Box::leak(Box::new(CheckedScript::new(script, None)?)), Box::leak(Box::default()));
        let mut player = Player::new(device, checked, quiet)?;
        player.play(&player.plan(), &mut Presenting)?;
        Ok(Self { player, instance: None, idle_since: Instant::now(), owed: Duration::ZERO })
    }

    pub fn keep_busy(&mut self, instance: Option<Duration>) {
        self.instance = instance;
    }

    /// At the clock that a batch would meet.
    pub fn time(&mut self, instances: u32) -> Result<Option<u64>, Error> {
        self.at_full_clock(|player| draw(player, instances))
    }

    /// Does `work`, which keeps the GPU busy, after as much of the workload as the GPU has idled.
    pub fn at_full_clock<T>(&mut self, work: impl FnOnce(&mut Player) -> Result<T, Error>) -> Result<T, Error> {
        self.owed = (self.owed + self.idle_since.elapsed()).min(OWED[1]);
        if let Some(instance) = self.instance.filter(|instance| self.owed >= OWED[0] && !instance.is_zero()) {
            draw(&mut self.player, std::mem::take(&mut self.owed).div_duration_f64(instance).ceil() as u32)?;
        }
        let start = Instant::now();
        let result = work(&mut self.player);
        self.idle_since = Instant::now();
        self.owed = self.owed.saturating_sub(self.idle_since - start);
        result
    }
}

fn draw(player: &mut Player, instances: u32) -> Result<Option<u64>, Error> {
    let (plan, mut stopwatch) = (player.plan(), Stopwatch::new(&mut player.objects, 1)?);
    player.record(|recorder| {
        let mut recorded = Ok(());
        stopwatch.queries.prepare(recorder);
        stopwatch.time(recorder, Method::Isolated, 0, |recorder| {
            for step in plan.units().flatten() {
                match step.event {
                    Some(_) => {
                        recorded =
                            recorder.call(make!(vkCmdDraw(vertexCount: 3, instanceCount: instances)), step.position)
                    }
                    None => recorder.step(step),
                }
            }
        });
        recorded
    })?;
    Ok(stopwatch.laps(&player.objects)?.pop().and_then(|(_, ns)| ns))
}
