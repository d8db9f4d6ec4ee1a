//! Learns a device's back buffers from what is presented, and follows how far drawing is ahead of presenting.

use super::summary::{Source, Summary};
use ash::vk::ImageLayout;
use rustc_hash::FxHashMap;
use std::collections::VecDeque;

/// No present thread is taken to lag by more frames: an image that has not changed for so long is no back buffer.
const MAX_LAG: u64 = 16;

/// What a submit is to its frame.
pub enum Role {
    /// It has no command buffers.
    Empty,
    /// Work of the thread that presents, as in an ordinary program.
    Own,
    Drawing(Drawing),
    /// It fills a swapchain's image from a back buffer.
    Copy(Shown),
}

/// Work of a thread that does not present.
pub struct Drawing {
    /// Counts such submits.
    pub serial: u64,
    pub targets: FxHashMap<u64, ImageLayout>,
    /// If it is the first of its frame, how many frames are drawn and not yet presented.
    pub ahead: Option<u64>,
    /// The back buffer whose frame it completes.
    pub completes: Option<u64>,
    /// That frame had been taken for complete already.
    pub is_afterthought: bool,
}

/// A back buffer on its way to the screen.
#[derive(Clone, Copy)]
pub struct Shown {
    pub image: u64,
    /// The serial of the last submit that changed it.
    pub drawn_at: u64,
}

/// Whether a capture may start at a call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Start {
    /// The program is an ordinary one.
    AsUsual,
    /// The call begins the frame that will be presented after so many others.
    Ahead(u64),
    Wait,
}

#[derive(Clone, Copy)]
struct Stamp {
    thread: u32,
    serial: u64,
    presents: u64,
}

#[derive(Default)]
pub struct BackBuffers {
    presenter: Option<u32>,
    is_late: bool,
    presents: u64,
    serial: u64,
    /// That of the last submit that completed a frame.
    boundary: u64,
    /// By image, and by thread.
    last_changes: FxHashMap<u64, Stamp>,
    last_draws: FxHashMap<u32, Stamp>,
    /// The layout in which each back buffer is shown.
    layouts: FxHashMap<u64, ImageLayout>,
    /// One for each frame that is drawn and not yet presented.
    unshown: VecDeque<u64>,
    /// The back buffer that was last handed over, and how many times in a row. An overlay makes that two.
    run: Option<(u64, u32)>,
    handovers_per_frame: u32,
    copied: Option<Shown>,
}

impl BackBuffers {
    /// Whether this thread does all the work, so that its submits need no look.
    pub fn is_alone(&self, thread: u32) -> bool {
        self.presenter == Some(thread) && self.last_changes.is_empty() && !self.is_late
    }

    pub fn submit(&mut self, summary: Summary) -> Role {
        if let Some(shown) = summary.source.and_then(|source| self.copy(summary.thread, source)) {
            (self.copied, self.is_late) = (Some(shown), true);
            self.end_run(shown.image);
            return Role::Copy(shown);
        }
        if self.presenter == Some(summary.thread) {
            summary.targets.keys().for_each(|image| _ = self.last_changes.remove(image));
            self.forget_lag();
            return Role::Own;
        }
        Role::Drawing(self.draw(summary))
    }

    fn copy(&mut self, thread: u32, source: Source) -> Option<Shown> {
        let image = match source {
            Source::Image(image, _) => image,
            Source::Unlogged => *self.unshown.front().filter(|_| self.is_late && self.presenter == Some(thread))?,
        };
        // What a thread that never draws has filled is a texture.
        let is_drawn = |change: &&Stamp| change.thread != thread && self.last_draws.contains_key(&change.thread);
        let drawn_at = self.last_changes.get(&image).filter(is_drawn)?.serial;
        if let Source::Image(_, layout) = source {
            self.layouts.insert(image, layout);
            self.boundary = self.boundary.max(drawn_at);
        }
        Some(Shown { image, drawn_at })
    }

    fn draw(&mut self, Summary { thread, draws, targets, .. }: Summary) -> Drawing {
        let ahead = (self.boundary == self.serial).then_some(self.unshown.len() as u64);
        self.serial += 1;
        let stamp = Stamp { thread, serial: self.serial, presents: self.presents };
        self.last_draws.extend(draws.then_some((thread, stamp)));
        self.last_changes.extend(targets.keys().map(|image| (*image, stamp)));
        self.layouts.extend(targets.iter().filter(|(_, layout)| **layout == ImageLayout::PRESENT_SRC_KHR));
        let handed_over = self.layouts.iter().find(|(image, layout)| targets.get(image) == Some(layout));
        let (mut completes, mut is_afterthought) = (None, false);
        if let Some((&image, _)) = handed_over {
            let handovers = self.hand_over(image);
            is_afterthought = handovers > self.handovers_per_frame.max(1);
            if handovers >= self.handovers_per_frame {
                (self.boundary, self.handovers_per_frame, completes) = (self.serial, handovers, Some(image));
            }
        }
        Drawing { serial: self.serial, targets, ahead, completes, is_afterthought }
    }

    /// Returns how many times in a row the image has been handed over.
    fn hand_over(&mut self, image: u64) -> u32 {
        if let Some((other, _)) = self.run.filter(|(last, _)| *last != image) {
            self.end_run(other);
        }
        if self.run.is_none() {
            self.unshown.push_back(image);
            self.unshown.drain(..self.unshown.len().saturating_sub(MAX_LAG as usize));
        }
        let (_, handovers) = self.run.get_or_insert((image, 0));
        *handovers = handovers.saturating_add(1);
        *handovers
    }

    fn end_run(&mut self, image: u64) {
        if let Some((_, handovers)) = self.run.take_if(|(last, _)| *last == image) {
            self.handovers_per_frame = handovers;
        }
    }

    fn forget_lag(&mut self) {
        (self.is_late, self.copied, self.run) = (false, None, None);
        self.unshown.clear();
    }

    /// The back buffer that a thread's present of a swapchain's image shows. `None` in an ordinary program.
    pub fn present(&mut self, thread: u32, image: u64) -> Option<Shown> {
        self.presenter = Some(thread);
        let shown = self.copied.take().or_else(|| {
            let change = *self.last_changes.get(&image).filter(|change| change.thread != thread)?;
            let has_moved_on = self.last_draws.get(&change.thread).is_some_and(|draw| draw.serial > change.serial);
            self.end_run(image);
            (self.is_late || has_moved_on).then_some(Shown { image, drawn_at: change.serial })
        });
        match shown {
            Some(_) => self.is_late = true,
            None => self.forget_lag(),
        }
        shown
    }

    /// Call as the present is counted.
    pub fn presented(&mut self, shown: Option<Shown>) {
        // A present thread may skip frames.
        let position = shown.and_then(|shown| self.unshown.iter().position(|image| *image == shown.image));
        self.unshown.drain(..position.map_or(0, |position| position + 1));
        self.presents += 1;
        let oldest = self.presents.saturating_sub(MAX_LAG);
        self.last_changes.retain(|_, change| change.presents >= oldest);
        self.last_draws.retain(|_, draw| draw.presents >= oldest);
        self.layouts.retain(|image, _| self.last_changes.contains_key(image));
    }

    /// `role` is that of the call in hand, or `None` for a present.
    pub fn start(&self, role: Option<&Role>) -> Start {
        match role {
            _ if !self.is_late => Start::AsUsual,
            Some(Role::Drawing(Drawing { ahead: Some(ahead), .. })) => Start::Ahead(*ahead),
            _ => Start::Wait,
        }
    }

    /// The serial that a capture which starts with this call starts from.
    pub fn first_serial(&self, role: Option<&Role>) -> u64 {
        if let Some(Role::Drawing(drawing)) = role { drawing.serial } else { self.serial + 1 }
    }

    /// Whether the next frame that this thread draws must go to this image, as every other has had its turn.
    pub fn is_next_target(&self, thread: u32, image: u64) -> bool {
        let later = self.unshown.iter().rev().position(|other| *other == image).unwrap_or(0);
        self.presenter != Some(thread) && self.boundary == self.serial && later > 0 && later + 1 >= self.layouts.len()
    }
}
