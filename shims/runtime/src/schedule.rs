//! Decides, as each frame begins, whether to leave it alone, measure it or record it. Pure: time is an argument.

use crate::Config;

const MS: u64 = 1_000_000;
/// Measurement before a capture ends after this many frames, or after this long once it has two.
const MEASURED_FRAMES: u64 = 30;
const MEASURED_NS: u64 = 200 * MS;
/// Frames slower than this are measured unasked, from the second in a row, so that a request need not wait. That
/// usually costs them nothing; where it does, it is left off for so many frames.
const SLOW_FRAME_NS: u64 = 80 * MS;
const BACK_OFF_FRAMES: u64 = 1000;
/// A program that paused this long before a frame may redraw only on demand, so that frame may be the last.
const ON_DEMAND_PAUSE_NS: u64 = 250 * MS;
/// What has ended this many frames is no longer taken for a probe or a splash screen.
pub const STEADY_FRAMES: u64 = 30;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    /// Stay out of the way.
    Idle,
    /// A capture may follow: time this frame, and log what a later frame may need.
    Measuring,
    /// Record this frame.
    Recording,
}

#[derive(Default)]
pub struct Schedule {
    frame: u64,
    last_end_ns: Option<u64>,
    /// How many of the last frames were slow.
    slow_frames: u64,
    /// The first frame of the current run of measured frames, and when it began.
    measured_since: Option<(u64, u64)>,
    frames_to_record: u32,
    requests_served: u64,
    slipped: bool,
    has_recorded: bool,
    /// `Config::frame` was begun before its turn.
    began_early: bool,
    backed_off_until: u64,
    hitches: crate::hitch::Watch,
    /// The frame whose capture is to come.
    hitch: Option<u64>,
}

impl Schedule {
    pub fn frame(&self) -> u64 {
        self.frame
    }

    pub fn requests_served(&self) -> u64 {
        self.requests_served
    }

    pub fn begin_frame(&mut self, config: &Config, requests: u64, now_ns: u64) -> Phase {
        if self.frames_to_record > 0 {
            return Phase::Recording;
        }
        let requested = requests > self.requests_served;
        let paused = self.last_end_ns.is_none_or(|end| now_ns.saturating_sub(end) > ON_DEMAND_PAUSE_NS);
        let measured_enough = self.measured_since.is_some_and(|(frame, began_ns)| {
            let frames = self.frame - frame;
            frames >= MEASURED_FRAMES || (frames >= 2 && now_ns.saturating_sub(began_ns) >= MEASURED_NS)
        });
        let serves_request = requested && (paused || measured_enough);
        if serves_request || self.slipped || (config.frame == Some(self.frame) && !self.began_early) {
            self.requests_served += u64::from(serves_request && !self.slipped);
            (self.slipped, self.measured_since) = (false, None);
            (self.frames_to_record, self.has_recorded) = (config.frames.max(1), true);
            return Phase::Recording;
        }

        // One hitch in a fast game is no reason to slow the frames after it, nor is loading.
        let slow = self.slow_frames + u64::from(paused) >= 2 && self.frame >= self.backed_off_until;
        if self.is_told_to_measure(config) || requested || slow {
            self.measured_since.get_or_insert((self.frame, now_ns));
            Phase::Measuring
        } else {
            self.measured_since = None;
            Phase::Idle
        }
    }

    pub fn is_told_to_measure(&self, config: &Config) -> bool {
        let frames_to_go = config.frame.and_then(|wanted| wanted.checked_sub(self.frame));
        config.monitor || config.on_hitch.is_some() || frames_to_go.is_some_and(|frames| frames <= MEASURED_FRAMES)
    }

    /// Call just before [`Self::end_frame`].
    pub fn look_for_hitch(&mut self, config: &Config, now_ns: u64) {
        let Some((rule, last_end_ns)) = config.on_hitch.zip(self.last_end_ns) else { return };
        if self.hitches.frame_ended(rule, now_ns.saturating_sub(last_end_ns), self.frames_to_record > 0) {
            (self.hitch, self.slipped) = (Some(self.frame), true);
        }
    }

    pub fn take_hitch(&mut self) -> Option<u64> {
        self.hitch.take()
    }

    /// Returns whether this frame was the last of a capture.
    pub fn end_frame(&mut self, now_ns: u64) -> bool {
        self.frame += 1;
        let is_slow = self.last_end_ns.is_none_or(|end| now_ns.saturating_sub(end) > SLOW_FRAME_NS);
        self.slow_frames = if is_slow { self.slow_frames + 1 } else { 0 };
        self.last_end_ns = Some(now_ns);
        let last = self.frames_to_record == 1;
        self.frames_to_record = self.frames_to_record.saturating_sub(1);
        last
    }

    /// Records the next frame that is not part of a capture already, with no measurement first.
    pub fn record_next(&mut self) {
        self.slipped = true;
    }

    /// The frame `ahead` boundaries after this one is being drawn already. Starts its capture, if it is the one wanted.
    pub fn begin_early(&mut self, config: &Config, ahead: u64) -> bool {
        let is_due = config.frame.is_some_and(|wanted| (self.frame + 1..=self.frame + ahead).contains(&wanted));
        let begins = is_due && !self.began_early && self.frames_to_record == 0;
        if begins {
            (self.frames_to_record, self.measured_since) = (config.frames.max(1), None);
            (self.began_early, self.has_recorded) = (true, true);
        }
        begins
    }

    /// The frame in progress is not one of the capture's.
    pub fn prolong(&mut self) {
        self.frames_to_record = self.frames_to_record.saturating_add((self.frames_to_record > 0).into());
    }

    pub fn records_next(&self) -> bool {
        self.slipped
    }

    pub fn back_off(&mut self) {
        self.backed_off_until = self.frame + BACK_OFF_FRAMES;
    }

    /// Renumbers the frame in progress, unless a capture already bears one of the old numbers.
    pub fn recount(&mut self, frame: u64) {
        if !self.has_recorded {
            (self.frame, self.measured_since) = (frame, None);
        }
    }

    /// Takes the frames so far for a probe's: counts from 0 again, and owes the capture that the probe took.
    /// Returns whether it did, which it does not during a capture, or after one of a steady run of frames.
    pub fn start_over(&mut self) -> bool {
        let may = self.frame > 0 && self.frames_to_record == 0 && (self.frame < STEADY_FRAMES || !self.has_recorded);
        if may {
            self.requests_served = self.requests_served.saturating_sub(1);
            (self.frame, self.measured_since, self.has_recorded) = (0, None, false);
        }
        may
    }

    /// Gives up the capture in progress, and starts it again with the next frame if `retry`.
    pub fn cancel(&mut self, retry: bool) {
        (self.frames_to_record, self.slipped) = (0, retry);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The frames recorded out of 100, each `busy` ms long after `pause` ms, with requests before the given frames.
    fn recorded(config: &Config, pause: u64, busy: u64, requests: &[u64]) -> Vec<u64> {
        let mut schedule = Schedule::default();
        let step = |frame: &u64| {
            let begin = (frame + 1) * (pause + busy) * MS;
            let requests = requests.iter().filter(|before| *before <= frame).count() as u64;
            let phase = schedule.begin_frame(config, requests, begin);
            schedule.end_frame(begin + busy * MS);
            phase == Phase::Recording
        };
        (0..100).filter(step).collect()
    }

    #[test]
    fn a_numbered_frame_is_exact() {
        assert_eq!(recorded(&Config { frame: Some(0), ..Config::default() }, 0, 16, &[]), [0]);
        assert_eq!(recorded(&Config { frame: Some(40), frames: 3, ..Config::default() }, 0, 16, &[]), [40, 41, 42]);
    }

    #[test]
    fn a_request_waits_for_a_short_measurement() {
        assert_eq!(recorded(&Config::default(), 0, 20, &[10]), [20]);
        assert_eq!(recorded(&Config::default(), 0, 1, &[10]), [40]);
    }

    #[test]
    fn slow_and_on_demand_programs_have_their_next_frame_captured() {
        assert_eq!(recorded(&Config::default(), 0, 1000, &[10]), [10]);
        assert_eq!(recorded(&Config::default(), 5000, 1, &[1]), [1]);
    }

    #[test]
    fn slow_frames_are_left_alone_once_measuring_has_proved_costly() {
        let (config, mut schedule) = (Config::default(), Schedule::default());
        schedule.end_frame(0);
        schedule.end_frame(100 * MS);
        assert_eq!(schedule.begin_frame(&config, 0, 100 * MS), Phase::Measuring);
        schedule.back_off();
        schedule.end_frame(200 * MS);
        assert_eq!(schedule.begin_frame(&config, 0, 200 * MS), Phase::Idle);
    }

    #[test]
    fn a_single_hitch_is_not_followed_by_measuring() {
        let (config, mut schedule) = (Config::default(), Schedule::default());
        (0..5).for_each(|frame| _ = schedule.end_frame(frame * 16 * MS));
        assert_eq!(schedule.begin_frame(&config, 0, 500 * MS), Phase::Idle);
        schedule.end_frame(516 * MS);
        assert_eq!(schedule.begin_frame(&config, 0, 516 * MS), Phase::Idle);
        schedule.end_frame(700 * MS);
        assert_eq!(schedule.begin_frame(&config, 0, 700 * MS), Phase::Measuring);
    }

    #[test]
    fn loading_is_measured_only_if_asked() {
        let phase = |config| Schedule::default().begin_frame(&config, 0, 0);
        assert_eq!(
            [Config::default(), Config { frame: Some(5), ..Config::default() }].map(phase),
            [Phase::Idle, Phase::Measuring]
        );
    }

    #[test]
    fn each_request_gives_a_capture() {
        assert_eq!(recorded(&Config::default(), 0, 20, &[10, 12]), [20, 31]);
    }

    #[test]
    fn what_a_probe_took_is_owed_again() {
        for (config, requests) in [(Config { frame: Some(0), ..Config::default() }, 0), (Config::default(), 1)] {
            let mut schedule = Schedule::default();
            assert_eq!(schedule.begin_frame(&config, requests, 0), Phase::Recording);
            assert!(!schedule.start_over());
            schedule.end_frame(0);
            assert!(schedule.start_over());
            assert_eq!((schedule.begin_frame(&config, requests, 500 * MS), schedule.frame()), (Phase::Recording, 0));
        }
    }

    #[test]
    fn a_slipped_capture_starts_again_at_once() {
        let config = Config { frame: Some(0), ..Config::default() };
        let mut schedule = Schedule::default();
        schedule.begin_frame(&config, 0, 0);
        schedule.cancel(true);
        assert!(!schedule.end_frame(1));
        assert_eq!(schedule.begin_frame(&config, 0, 2), Phase::Recording);
        assert!(schedule.end_frame(3));
    }
}
