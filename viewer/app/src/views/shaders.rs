//! The selected draw's shaders, to read, to edit and to try.

mod variant;

use super::editor::{self, Goal};
use super::selection::Selection;
use super::{Request, Shared};
use crate::dialog::Dialog;
use crate::widgets;
use eframe::egui::{Button, ComboBox, Id, Key, Modifiers, ScrollArea, Ui};
use retake_analysis::text::label;
use retake_files::shaders::Form;
use retake_replay::inspect::ShaderText;
use std::collections::HashMap;
use variant::Variant;

#[derive(Default)]
pub struct Shaders {
    stage: Option<String>,
    /// By the shader's identity, so that they outlast the selection.
    drafts: HashMap<(u64, String), Draft>,
    search: String,
    found: usize,
}

struct Draft {
    variants: Vec<Variant>,
    chosen: usize,
}

impl Shaders {
    pub fn poll(&mut self, shared: &mut Shared) {
        for variant in self.drafts.values_mut().flat_map(|draft| &mut draft.variants) {
            let trial = variant.poll(shared);
            shared.requests.extend(trial.map(Box::new).map(Request::Try));
        }
    }

    pub fn show(&mut self, ui: &mut Ui, shared: &mut Shared, selection: &mut Selection, wants_search: bool) {
        let draw = shared.event().and_then(|event| event.index).unwrap_or(0);
        let Some(shaders) = selection.details(ui, shared).map(|details| &details.shaders) else { return };
        let Some(last) = shaders.last() else {
            return widgets::remark(ui, "This draw has no shaders: it uses fixed function.");
        };
        let shader = shaders.iter().find(|it| Some(&it.stage) == self.stage.as_ref()).unwrap_or(last);
        let first = || Draft { variants: vec![Variant::new(shared, shader, Form::all_of(shader)[0], 0)], chosen: 0 };
        let draft = self.drafts.entry((shader.id, shader.stage.clone())).or_insert_with(first);
        let (mut goal, mut is_tried) = (None, false);
        ui.horizontal_wrapped(|ui| {
            for other in shaders {
                if ui.selectable_label(std::ptr::eq(other, shader), &other.stage).clicked() {
                    self.stage = Some(other.stage.clone());
                }
            }
            ui.weak(label(&shader.name.clone().unwrap_or_else(|| retake_analysis::shaders::name(shader.id)), 30));
            draft.choose(ui, shared, shader);
        });
        let variant = &mut draft.variants[draft.chosen];
        variant.draw = draw;
        if !variant.is_ready(ui) {
            return;
        }
        ui.horizontal_wrapped(|ui| {
            is_tried = actions(ui, shared, variant);
            let is_changed = widgets::search(ui, &mut self.search, "Find", wants_search);
            let count = editor::matches(&variant.text, &self.search).len();
            let is_next = count > 0
                && ui.button(format!("{} of {count}", self.found % count + 1)).on_hover_text("Next").clicked();
            if is_changed || is_next {
                self.found = if is_next { (self.found + 1) % count } else { 0 };
                goal = Some(Goal::Match(self.found));
            }
        });
        variant.show_progress(ui);
        if std::mem::take(&mut variant.has_new_errors) {
            goal = variant.errors.iter().find_map(|error| error.line).map(Goal::Line);
        }
        if !variant.errors.is_empty() {
            ScrollArea::vertical().id_salt("errors").max_height(58.0).auto_shrink([false, true]).show(ui, |ui| {
                for error in &variant.errors {
                    let text =
                        eframe::egui::RichText::new(label(&error.to_string(), 400)).color(ui.visuals().error_fg_color);
                    if ui.add(Button::new(text).frame(false).wrap()).clicked() {
                        goal = error.line.map(Goal::Line);
                    }
                }
            });
        }
        let id = Id::unique(("shader", shader.id, &shader.stage, draft.chosen));
        editor::show(ui, id, &mut variant.text, &self.search, &variant.errors, goal);
        // Only now has the editor taken what was typed just before the key.
        if is_tried {
            variant.try_it(shared);
            ui.ctx().request_repaint();
        }
    }
}

impl Draft {
    fn choose(&mut self, ui: &mut Ui, shared: &Shared, shader: &ShaderText) {
        let count = self.variants.len();
        ComboBox::from_id_salt("variant").show_index(ui, &mut self.chosen, count, |at| self.variants[at].title());
        ui.menu_button("New variant", |ui| {
            if ui.button("A copy of this one").clicked() {
                self.variants.push(self.variants[self.chosen].copy(count));
            }
            for form in
                Form::all_of(shader).iter().filter(|form| ui.button(format!("The original, {}", form.name())).clicked())
            {
                self.variants.push(Variant::new(shared, shader, *form, count));
            }
        });
        self.chosen = if self.variants.len() > count { count } else { self.chosen };
    }
}

/// Returns whether the variant is to be tried.
fn actions(ui: &mut Ui, shared: &mut Shared, variant: &mut Variant) -> bool {
    let Some(stage) = variant.shader.kind else {
        widgets::remark(ui, "This kind of shader cannot be changed.");
        return false;
    };
    let is_pressed = ui.input_mut(|input| input.consume_key(Modifiers::COMMAND, Key::Enter));
    let is_tried = ui.button("Try it").on_hover_text("Ctrl+Enter").clicked() || is_pressed;
    if ui.add_enabled(variant.is_edited(), Button::new("Revert")).on_hover_text("Ctrl+Z undoes this too").clicked() {
        variant.revert();
    }
    if ui.button("Save…").clicked() {
        let (text, suffix) = (variant.text.clone().into_bytes(), format!("-draw{}", variant.draw));
        let (save, extension) = (Box::new(move |_: &std::path::Path| Ok(text.clone())), variant.form.extension(stage));
        shared.dialog = Some(Dialog::to_save(save, &shared.document.path, &suffix, &extension));
    }
    if ui
        .button("Your editor")
        .on_hover_text("Opens it with $VISUAL, or as your desktop does. Each save is tried.")
        .clicked()
    {
        variant.open_outside(stage);
    }
    is_tried
}
