//! Changes to try on the selected draw, and what each did to the times and the picture.

use super::workspace::Pane;
use super::{Request, Shared};
use crate::image::{ImageView, Overlay};
use crate::task::Task;
use crate::widgets;
use crate::{Host, Outcome, Watch};
use eframe::egui::{ComboBox, RichText, Ui};
use retake_analysis::text::label;
use retake_replay::edits::{Change, Edit, Message};
use retake_replay::inspect::Canvas;
use retake_report::tried::Document;
use std::path::Path;
use std::sync::Arc;

/// Each holds two pictures.
const KEPT: usize = 8;
const TEXTURE_SIZES: [u32; 6] = [2048, 1024, 512, 256, 64, 1];
const ANISOTROPIES: [u32; 4] = [8, 4, 2, 1];

pub struct Trial {
    pub title: String,
    pub task: Task<Compared>,
}

pub struct Compared {
    summary: Vec<(String, String)>,
    notes: Vec<String>,
    pictures: [ImageView; 2],
    changed: Arc<Overlay>,
}

/// The inner error is why the edit cannot be made.
pub fn compare(host: &dyn Host, capture: &Path, edit: Edit, watch: &Watch) -> Outcome<Result<Compared, Vec<Message>>> {
    let answer = host.try_edits(capture, vec![edit], watch)?;
    Ok(answer.value.map_err(|refusal| refusal.messages).map(|tried| Compared {
        summary: Document::new(&tried, &answer.picture).summary(),
        changed: Arc::new(Overlay::picked(&tried.changed_pixels().0)),
        pictures: tried.pictures.each_ref().map(|picture| ImageView::new(picture.into())),
        notes: tried.notes,
    }))
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Side {
    Before,
    #[default]
    After,
    Difference,
}

#[derive(Default)]
pub struct Changes {
    /// The latest first.
    trials: Vec<Trial>,
    chosen: usize,
    side: Side,
}

impl Changes {
    pub fn add(&mut self, trial: Trial) {
        self.trials.insert(0, trial);
        self.trials.truncate(KEPT);
        self.chosen = 0;
    }

    pub fn show(&mut self, ui: &mut Ui, shared: &mut Shared) {
        ui.horizontal_wrapped(|ui| offer(ui, shared));
        if self.trials.is_empty() {
            widgets::remark(
                ui,
                "Each replays the frame with one change, and compares. To try other code, edit it under Shader.",
            );
        }
        for (at, trial) in self.trials.iter_mut().enumerate() {
            ui.separator();
            if ui.selectable_value(&mut self.chosen, at, RichText::new(label(&trial.title, 60)).strong()).clicked() {
                shared.requests.push(Request::Show(Pane::Result));
            }
            let Some(compared) = trial.task.show(ui) else { continue };
            compared.summary.iter().for_each(|(name, text)| _ = ui.label(format!("{name}: {text}")));
            compared.notes.iter().for_each(|note| widgets::remark(ui, note));
        }
    }

    pub fn show_result(&mut self, ui: &mut Ui, shared: &mut Shared) {
        let Some(trial) = self.trials.get_mut(self.chosen) else {
            return widgets::remark(ui, "The picture of a change that you try appears here.");
        };
        ui.horizontal_wrapped(|ui| {
            for side in [Side::Before, Side::After, Side::Difference] {
                ui.selectable_value(&mut self.side, side, format!("{side:?}"));
            }
            ui.weak(label(&trial.title, 60));
        });
        let Some(Compared { pictures, changed, .. }) = trial.task.show(ui) else { return };
        let [before, after] = pictures;
        let (shown, other) = if self.side == Side::Before { (before, after) } else { (after, before) };
        shown.overlay = (self.side == Side::Difference).then(|| Arc::clone(changed));
        shared.show_image(ui, shown, "-tried", Some((Canvas::Presented, usize::MAX)));
        other.view_as(shown);
    }
}

fn offer(ui: &mut Ui, shared: &mut Shared) {
    let Some((event, draw)) = shared.event().and_then(|event| Some((event, event.index?))) else { return };
    let (replay, mut wanted) = (&shared.document.analysis.replay, None);
    let mut button = |ui: &mut Ui, name: &str, title: String, edit: &dyn Fn() -> (Vec<usize>, Change)| {
        if ui.button(name).clicked() {
            wanted = Some((title, edit()));
        }
    };
    button(ui, "Skip draw", format!("Without draw {draw}"), &|| (vec![draw], Change::Skip));
    button(ui, "Skip pass", format!("Without the pass of draw {draw}"), &|| {
        (replay.draws_of_pass(event), Change::Skip)
    });
    button(ui, "No blending", format!("Draw {draw} with no blending"), &|| (vec![draw], Change::NoBlending));
    ui.end_row();
    ComboBox::from_id_salt("size").selected_text("Texture size").show_ui(ui, |ui| {
        for side in TEXTURE_SIZES {
            let title = format!("Draw {draw}'s textures at {side}");
            button(ui, &format!("{side} at most"), title, &|| (vec![draw], Change::TextureSize(side)));
        }
    });
    ComboBox::from_id_salt("anisotropy").selected_text("Anisotropy").show_ui(ui, |ui| {
        for most in ANISOTROPIES {
            let title = format!("Every sampler at {most}× anisotropy");
            button(ui, &format!("{most}× at most"), title, &|| (Vec::new(), Change::Anisotropy(most)));
        }
    });
    if let Some((title, (draws, change))) = wanted {
        let task = shared.start(|host, path, watch| {
            let refused = |messages: Vec<Message>| messages.iter().map(|it| format!("Not tried: {it}.\n")).collect();
            compare(host, path, Edit { draws, change }, watch)?.map_err(refused)
        });
        shared.requests.push(Request::Try(Box::new(Trial { title, task })));
    }
}
