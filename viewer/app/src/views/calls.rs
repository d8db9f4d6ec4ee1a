//! The capture's calls, as `retake dump` prints them.

use super::Shared;
use crate::widgets;
use eframe::egui::{TextEdit, Ui};
use retake_format::{Call, Capture, Section};
use std::ops::Range;

/// A capture's calls, by their position: the setup's count first.
struct Numbered<'a> {
    capture: &'a Capture,
    setup: &'a [Call],
    frames: &'a [Call],
}

impl<'a> Numbered<'a> {
    /// If there are none, says why.
    fn of(ui: &mut Ui, shared: &Shared<'a>) -> Option<Self> {
        let Some(capture) = shared.document.source.as_ref().map(|source| &*source.capture) else {
            shared.replayable(ui);
            return None;
        };
        let read =
            || Ok(Self { capture, setup: capture.calls(Section::Setup)?, frames: capture.calls(Section::Frames)? });
        read().inspect_err(|error: &retake_format::Error| widgets::failure(ui, &error.to_string())).ok()
    }

    fn end(&self) -> usize {
        self.setup.len() + self.frames.len()
    }

    fn call(&self, at: usize) -> &Call {
        self.setup.get(at).unwrap_or_else(|| &self.frames[at - self.setup.len()])
    }

    fn line(&self, shared: &Shared, at: usize) -> String {
        format!("{at:>7}  {}", shared.workers.host.call_text(self.capture, self.call(at)))
    }
}

pub fn show_range(ui: &mut Ui, shared: &Shared, wanted: Range<usize>) {
    let Some(calls) = Numbered::of(ui, shared) else { return };
    let lines = wanted.end.min(calls.end()).saturating_sub(wanted.start);
    widgets::listing(ui, wanted.start, lines, |line| calls.line(shared, wanted.start + line));
}

/// The Calls tab.
#[derive(Default)]
pub struct Calls {
    shows_setup: bool,
    search: String,
    /// The positions of the calls that are listed.
    found: Option<Vec<usize>>,
}

impl Calls {
    pub fn show(&mut self, ui: &mut Ui, shared: &Shared) {
        let Some(calls) = Numbered::of(ui, shared) else { return };
        ui.horizontal(|ui| {
            let changed = ui.selectable_value(&mut self.shows_setup, false, "Frame")
                | ui.selectable_value(&mut self.shows_setup, true, "Setup")
                    .on_hover_text("Made up by Retake, to rebuild what the frame uses")
                | ui.add(TextEdit::singleline(&mut self.search).hint_text("Search command names"));
            self.found.take_if(|_| changed.changed());
        });
        let found = self.found.get_or_insert_with(|| {
            let (search, commands) = (self.search.trim().to_lowercase(), &calls.capture.schema().commands);
            let matches: Vec<_> =
                commands.iter().map(|command| command.name.to_lowercase().contains(&search)).collect();
            let section = if self.shows_setup { 0..calls.setup.len() } else { calls.setup.len()..calls.end() };
            section.filter(|at| matches[calls.call(*at).command as usize]).collect()
        });
        if found.is_empty() {
            widgets::remark(ui, "No call matches.");
        }
        widgets::listing(ui, (self.shows_setup, &self.search), found.len(), |line| calls.line(shared, found[line]));
    }
}
