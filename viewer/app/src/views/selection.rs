//! What replays have told of the selected draw. Each part is asked for when a panel first shows it.

use super::{Shared, buffers, mesh, picture, textures};
use crate::image::ImageView;
use crate::task::Task;
use crate::widgets;
use eframe::egui::Ui;
use retake_analysis::EventReport;
use retake_replay::inspect::{Coverage, DrawDetails};
use retake_replay::{Look, PictureCheck};
use retake_replayer::Answer;

#[derive(Default)]
pub struct Selection {
    event: Option<usize>,
    seen: Option<Task<Seen>>,
    /// A resource that is to be shown once the draw's are known.
    pub wanted: Option<u64>,
    pub examined: Option<Task<EventReport>>,
    pub mesh: Option<Task<mesh::MeshView>>,
    /// These outlast the selection.
    pub searches: [String; 2],
}

/// A [`Look`], ready to be drawn.
pub struct Seen {
    pub draw: usize,
    pub target: Result<ImageView, String>,
    pub changed: Option<Coverage>,
    pub details: Result<DrawDetails, String>,
    pub picture: PictureCheck,
    pub shown: picture::Shown,
    pub texture: textures::Chosen,
    pub buffer: buffers::Chosen,
}

impl Selection {
    pub fn follow(&mut self, selected: Option<usize>) {
        if self.event != selected {
            *self = Self { event: selected, searches: std::mem::take(&mut self.searches), ..Self::default() };
        }
    }

    pub fn failure(&self) -> Option<&str> {
        match self.seen.as_ref()? {
            Task::Done(seen) => seen.target.as_ref().err().map(String::as_str),
            task => task.failure(),
        }
    }

    /// The selected draw's number. If there is none, says so.
    pub fn draw(ui: &mut Ui, shared: &Shared) -> Option<usize> {
        let draw = shared.event().and_then(|event| event.index);
        if draw.is_none() {
            widgets::remark(ui, "Select a draw or a dispatch.");
        }
        draw
    }

    /// Until the draw has been replayed, says what it waits for.
    pub fn seen(&mut self, ui: &mut Ui, shared: &Shared) -> Option<&mut Seen> {
        // Another panel has just selected another event.
        self.follow(shared.selected);
        let draw = Self::draw(ui, shared)?;
        let look = || {
            shared.start(move |host, path, watch| {
                let Answer { value: Look { target, coverage, details }, picture } = host.look(path, draw, watch)?;
                let (target, (shown, texture, buffer)) =
                    (target.map(|it| ImageView::new((&it).into())), Default::default());
                Ok(Seen { draw, target, changed: coverage, details, picture, shown, texture, buffer })
            })
        };
        self.seen.get_or_insert_with(look).show(ui)
    }

    pub fn details(&mut self, ui: &mut Ui, shared: &Shared) -> Option<&DrawDetails> {
        self.seen(ui, shared)?.details.as_ref().inspect_err(|why| widgets::failure(ui, why)).ok()
    }
}
