//! The capture's calls, as `retake dump` prints them.

use super::Shared;
use crate::task::Latest;
use crate::{Host, Outcome, widgets};
use eframe::egui::Ui;
use retake_analysis::text::has_words;
use retake_format::{Call, Capture, Section};
use retake_replay::Activity;
use std::ops::Range;
use std::sync::Arc;

/// A capture's calls, by their position: the setup's count first.
struct Numbered<'a> {
    capture: &'a Capture,
    setup: &'a [Call],
    frames: &'a [Call],
}

impl<'a> Numbered<'a> {
    fn of(capture: &'a Capture) -> Outcome<Self> {
        let section = |section| capture.calls(section).map_err(|error| error.to_string());
        Ok(Self { capture, setup: section(Section::Setup)?, frames: section(Section::Frames)? })
    }

    fn end(&self) -> usize {
        self.setup.len() + self.frames.len()
    }

    fn call(&self, at: usize) -> &Call {
        self.setup.get(at).unwrap_or_else(|| &self.frames[at - self.setup.len()])
    }

    fn line(&self, host: &dyn Host, at: usize) -> String {
        format!("{at:>7}  {}", host.call_text(self.capture, self.call(at)))
    }
}

/// The Calls panel.
#[derive(Default)]
pub struct Calls {
    scope: Scope,
    search: String,
    /// The positions of the calls that match.
    found: Latest<(Range<usize>, String), Vec<usize>>,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Scope {
    #[default]
    Frame,
    Selected,
    Setup,
}

impl Calls {
    pub fn show(&mut self, ui: &mut Ui, shared: &Shared, wants_search: bool) {
        let Some(source) = &shared.document.source else {
            return shared.document.capture_path().err().into_iter().for_each(|why| widgets::remark(ui, why));
        };
        let calls = match Numbered::of(&source.capture) {
            Ok(calls) => calls,
            Err(why) => return widgets::failure(ui, &why),
        };
        ui.horizontal_wrapped(|ui| {
            ui.selectable_value(&mut self.scope, Scope::Frame, "Frame");
            ui.selectable_value(&mut self.scope, Scope::Selected, "Selected")
                .on_hover_text("Those since the event before it");
            ui.selectable_value(&mut self.scope, Scope::Setup, "Setup")
                .on_hover_text("Made up by Retake, to rebuild what the frame uses");
            widgets::search(ui, &mut self.search, "Search names and arguments", wants_search);
        });
        let range = match self.scope {
            Scope::Frame => calls.setup.len()..calls.end(),
            Scope::Setup => 0..calls.setup.len(),
            Scope::Selected => leading_to(shared).map_or(0..0, |range| range.start..range.end.min(calls.end())),
        };
        let (host, search) = (&*shared.workers.host, self.search.trim().to_owned());
        if search.is_empty() {
            return widgets::listing(ui, range.start, range.len(), |line| calls.line(host, range.start + line));
        }
        let key = (range.clone(), search.clone());
        let start = || {
            let capture = Arc::clone(&source.capture);
            shared.workers.start(move |host, watch| {
                let (calls, total) = (Numbered::of(&capture)?, range.len() as u64);
                let progress =
                    |at: usize| Activity { name: "searching".into(), done: (at - range.start) as u64, total };
                let wanted = range.clone().take_while(|at| at % 4096 != 0 || watch.report(progress(*at)).is_continue());
                Ok(wanted.filter(|at| has_words(&[&calls.line(host, *at)], &search)).collect())
            })
        };
        match self.found.of(key.clone(), start).show(ui) {
            Some(found) if found.is_empty() => widgets::remark(ui, "No call matches."),
            Some(found) => widgets::listing(ui, key, found.len(), |line| calls.line(host, found[line])),
            None => {}
        }
    }
}

/// The selected event's call, and those since the event before.
fn leading_to(shared: &Shared) -> Option<Range<usize>> {
    let (calls, event) = (&shared.document.analysis.calls, shared.selected?);
    let own = *calls.get(event)?;
    let earlier = calls[..event].last().filter(|earlier| **earlier < own);
    Some(earlier.map_or(own.saturating_sub(30), |earlier| earlier + 1)..own.saturating_add(1))
}
