//! Chooses which submits and presents go into a capture, and checks that they were the frame's.

use super::back_buffers::{Drawing, Role, Shown, Start};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Record,
    /// It belongs to an earlier or a later frame.
    LeaveOut,
    /// What has been recorded is not the work of the picture.
    Retry,
}

pub struct Cut {
    /// The serials of the first and the last drawing in the capture.
    first: u64,
    last: u64,
    /// `None` unless the capture began where a frame is known to begin. Only then is anything left out.
    frames_to_draw: Option<u32>,
    frames_to_show: u32,
    next_number: u64,
    /// The last frame's back buffer, from its handover until it is shown.
    awaited: Option<u64>,
    may_hold: bool,
    has_left_out: bool,
    /// That of the copy since the last present, which the present shares.
    copy: Option<Verdict>,
}

impl Cut {
    /// `presents` have been counted so far.
    pub fn new(start: Start, first: u64, frames: u32, presents: u64) -> Self {
        let ahead = if let Start::Ahead(ahead) = start { Some(ahead) } else { None };
        Self {
            first,
            last: 0,
            frames_to_draw: ahead.map(|_| frames),
            frames_to_show: frames,
            next_number: presents + ahead.unwrap_or(0),
            awaited: None,
            may_hold: true,
            has_left_out: false,
            copy: None,
        }
    }

    pub fn submit(&mut self, role: &Role) -> Verdict {
        let verdict = match role {
            Role::Empty => Verdict::Record,
            Role::Own => self.become_ordinary(),
            Role::Drawing(drawing) => self.draw(drawing),
            Role::Copy(shown) => {
                let verdict = self.show(*shown);
                *self.copy.insert(verdict)
            }
        };
        self.has_left_out |= verdict == Verdict::LeaveOut;
        verdict
    }

    pub fn present(&mut self, shown: Option<Shown>) -> Verdict {
        match (shown, self.copy.take()) {
            (None, _) => self.become_ordinary(),
            (Some(shown), None) => self.show(shown),
            (Some(_), Some(verdict)) => verdict,
        }
    }

    fn become_ordinary(&mut self) -> Verdict {
        (self.frames_to_draw, self.awaited) = (None, None);
        if self.has_left_out { Verdict::Retry } else { Verdict::Record }
    }

    fn draw(&mut self, drawing: &Drawing) -> Verdict {
        match &mut self.frames_to_draw {
            Some(0) if self.awaited.is_some_and(|image| drawing.targets.contains_key(&image)) => return Verdict::Retry,
            Some(0) => return Verdict::LeaveOut,
            Some(_) if drawing.is_afterthought => return Verdict::Retry,
            Some(frames) => {
                *frames -= u32::from(drawing.completes.is_some());
                self.awaited = drawing.completes.filter(|_| *frames == 0);
            }
            None => {}
        }
        self.last = drawing.serial;
        Verdict::Record
    }

    fn show(&mut self, Shown { image, drawn_at }: Shown) -> Verdict {
        if !(self.first..=self.last).contains(&drawn_at) {
            return if self.frames_to_draw.is_some() { Verdict::LeaveOut } else { Verdict::Retry };
        }
        // Frames in between may have been drawn over, and never be shown.
        if self.awaited.take_if(|awaited| *awaited == image).is_some() {
            self.frames_to_show = 1;
        }
        if self.frames_to_show == 1 && drawn_at != self.last { Verdict::Retry } else { Verdict::Record }
    }

    /// Call at the end of each recorded frame, with the count of those before it. Returns its number.
    pub fn end_frame(&mut self, presents: u64) -> u64 {
        let number = self.next_number.max(presents);
        (self.next_number, self.frames_to_show) = (number + 1, self.frames_to_show.saturating_sub(1));
        number
    }

    pub fn is_complete(&self) -> bool {
        self.frames_to_show == 0
    }

    /// The back buffer that the program should be kept from drawing over.
    pub fn held_for(&self) -> Option<u64> {
        self.awaited.filter(|_| self.may_hold)
    }

    pub fn stop_holding(&mut self) {
        self.may_hold = false;
    }
}
