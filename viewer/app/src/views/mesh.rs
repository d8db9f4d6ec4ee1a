//! The selected draw's mesh: in 3D on either side of the vertex stage, and as a table.

mod model;

use super::Shared;
use super::selection::Selection;
use crate::dialog::Dialog;
use crate::widgets;
use eframe::egui::Ui;
use model::Model;
use retake_analysis::text::label;
use retake_files::meshes;
use retake_replay::Inspection;
use retake_replay::inspect::mesh::{Attribute, RESTART};
use retake_replay::inspect::{Mesh, Query};
use std::sync::Arc;

const NUMBER_WIDTH: usize = 10;

pub struct MeshView {
    mesh: Arc<Mesh>,
    /// Before the vertex stage, and after it.
    models: [Result<Model, String>; 2],
    side: usize,
}

fn view<'a>(ui: &mut Ui, shared: &Shared, selection: &'a mut Selection) -> Option<(usize, &'a mut MeshView)> {
    selection.follow(shared.selected);
    let draw = Selection::draw(ui, shared)?;
    let read = || {
        shared.ask(Query::Mesh(draw), |answer| {
            let Inspection::Mesh(mesh) = answer else { return None };
            let before = mesh.input.as_ref().map_err(String::clone).and_then(Model::of_vertices);
            let after = mesh.output.as_ref().map(Model::of_primitives).map_err(String::clone);
            Some(MeshView { side: usize::from(before.is_err()), models: [before, after], mesh: mesh.into() })
        })
    };
    Some((draw, selection.mesh.get_or_insert_with(read).show(ui)?))
}

pub fn show(ui: &mut Ui, shared: &mut Shared, selection: &mut Selection) {
    let Some((draw, view)) = view(ui, shared, selection) else { return };
    ui.horizontal_wrapped(|ui| {
        ui.selectable_value(&mut view.side, 0, "Before the vertex stage");
        ui.selectable_value(&mut view.side, 1, "After it");
        if ui.button("Save…").clicked() {
            let (mesh, side) = (Arc::clone(&view.mesh), view.side);
            let save = Box::new(move |_: &std::path::Path| {
                let file = if side == 0 {
                    mesh.input.as_ref().map(meshes::of_vertices)
                } else {
                    mesh.output.as_ref().map(meshes::of_primitives)
                };
                file?.map_err(|error| error.to_string())
            });
            shared.dialog = Some(Dialog::to_save(save, &shared.document.path, &format!("-draw{draw}"), "glb"));
        }
    });
    match &mut view.models[view.side] {
        Ok(model) => model.show(ui),
        Err(why) => widgets::remark(ui, &format!("It cannot be shown, because {why}.")),
    }
}

pub fn show_vertices(ui: &mut Ui, shared: &mut Shared, selection: &mut Selection) {
    let Some((draw, view)) = view(ui, shared, selection) else { return };
    let vertices = match &view.mesh.input {
        Ok(vertices) => vertices,
        Err(why) => return widgets::remark(ui, &format!("They cannot be shown, because {why}.")),
    };
    let width = |attribute: &Attribute| (attribute.components * NUMBER_WIDTH).max(16);
    let cells = |cell: &dyn Fn(&Attribute) -> String| -> String {
        vertices.attributes.iter().map(|it| format!(" |{:>1$}", label(&cell(it), width(it)), width(it))).collect()
    };
    if vertices.attributes.iter().any(|attribute| attribute.is_per_instance) {
        widgets::remark(ui, "An attribute that is one for each instance has its own rows: instance 0, 1 and so on.");
    }
    widgets::listing(ui, draw, vertices.order.len() + 2, |line| match line.checked_sub(2) {
        None if line == 0 => format!("{:>7} {:>7}{}", "Vertex", "Index", cells(&|it| it.name.clone())),
        None => format!("{:15}{}", "", cells(&|it| it.format.clone())),
        Some(row) if vertices.order[row] == RESTART => format!("{row:>7} restart"),
        Some(row) => {
            let values = |it: &Attribute| {
                let value = it.values.get(if it.is_per_instance { row } else { vertices.order[row] as usize });
                let number = |it: &f32| {
                    if it.abs() < 1e4 { format!("{it:>NUMBER_WIDTH$.4}") } else { format!("{it:>NUMBER_WIDTH$.3e}") }
                };
                value.iter().flat_map(|value| value.iter().take(it.components)).map(number).collect()
            };
            format!(
                "{row:>7} {:>7}{}",
                vertices.indices.get(row).map(u32::to_string).unwrap_or_default(),
                cells(&values)
            )
        }
    });
}
