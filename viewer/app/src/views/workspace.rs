//! The panels that stand side by side, and that the user may rearrange.

use super::{Request, Shared, buffers, calls, changes, details, events, figures, heat, mesh, picture, pixel};
use super::{resources, selection::Selection, shaders, textures};
use crate::image::ImageView;
use crate::task::Task;
use eframe::egui::{self, Color32, Frame, ScrollArea, Ui, Visuals, WidgetText};
use egui_tiles::{Behavior, Linear, LinearDir, SimplificationOptions, Tile, TileId, Tiles, Tree, UiResponse};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pane {
    Events,
    Resources,
    Calls,
    Picture,
    Textures,
    Mesh,
    Heat,
    Result,
    Shader,
    Pixel,
    Vertices,
    Buffers,
    Figures,
    State,
    Uniforms,
    Try,
}

pub struct Workspace {
    tree: Tree<Pane>,
    pub panes: Panes,
}

#[derive(Default)]
pub struct Panes {
    pub selection: Selection,
    pub events: events::Events,
    resources: resources::Resources,
    calls: calls::Calls,
    picture: picture::Picture,
    heat: Option<Task<heat::HeatMap>>,
    shaders: shaders::Shaders,
    pixel: Option<pixel::Followed>,
    changes: changes::Changes,
    /// The one that the pointer was last over.
    pointed_at: Option<Pane>,
    /// The one whose search field is to take the keyboard.
    searched: Option<Pane>,
}

impl Default for Workspace {
    fn default() -> Self {
        use Pane::*;
        let mut tiles = Tiles::default();
        let groups: [&[Pane]; 5] = [
            &[Events, Resources, Calls],
            &[Picture, Textures, Mesh, Heat, Result],
            &[Shader, Pixel, Vertices, Buffers],
            &[Figures, State, Uniforms],
            &[Try],
        ];
        let [lists, pictures, code, facts, trials] = groups.map(|group| {
            let panes = group.iter().map(|pane| tiles.insert_pane(*pane)).collect();
            tiles.insert_tab_tile(panes)
        });
        let mut split = |direction, parts, share| tiles.insert_container(Linear::new_binary(direction, parts, share));
        let middle = split(LinearDir::Vertical, [pictures, code], 0.55);
        let right = split(LinearDir::Vertical, [facts, trials], 0.62);
        let mut columns = Linear::new(LinearDir::Horizontal, vec![lists, middle, right]);
        [(lists, 0.29), (middle, 0.46), (right, 0.25)]
            .into_iter()
            .for_each(|(id, share)| columns.shares.set_share(id, share));
        let root = tiles.insert_container(columns);
        Self { tree: Tree::new(egui::Id::unique("workspace"), root, tiles), panes: Panes::default() }
    }
}

impl Workspace {
    pub fn bring_forward(&mut self, pane: Pane) {
        self.tree.make_active(|_, tile| matches!(tile, Tile::Pane(own) if *own == pane));
    }

    /// In the panel under the pointer if that has a search, and otherwise among the events.
    pub fn search(&mut self, is_in_sight: bool) {
        let has_search =
            |pane: &Pane| matches!(pane, Pane::Resources | Pane::Calls | Pane::Shader | Pane::State | Pane::Uniforms);
        let pane = self.panes.pointed_at.filter(|pane| is_in_sight && has_search(pane)).unwrap_or(Pane::Events);
        self.panes.searched = Some(pane);
        self.bring_forward(pane);
    }

    pub fn show(&mut self, ui: &mut Ui, shared: &mut Shared, presented: Option<&mut ImageView>) {
        self.tree.ui(&mut Showing { panes: &mut self.panes, shared, presented }, ui);
    }

    pub(super) fn serve(&mut self, request: Request, shared: &mut Shared) {
        let panes = &mut self.panes;
        let pane = match request {
            Request::Show(pane) => pane,
            Request::Resource(key) => {
                panes.resources.choose(key);
                Pane::Resources
            }
            Request::Contents(key) => {
                panes.selection.follow(shared.selected);
                panes.selection.wanted = Some(key);
                if panes.resources.is_image(key) { Pane::Textures } else { Pane::Buffers }
            }
            Request::Pixel { canvas, at, end } => {
                panes.pixel = Some(pixel::Followed::start(shared, canvas, at, end));
                Pane::Pixel
            }
            Request::Try(trial) => {
                panes.changes.add(*trial);
                self.bring_forward(Pane::Result);
                Pane::Try
            }
        };
        self.bring_forward(pane);
    }
}

impl Panes {
    /// The measurements are new.
    pub fn refresh(&mut self) {
        self.heat = None;
        self.events.invalidate();
    }

    /// What happens whether a panel is in sight or not.
    pub fn poll(&mut self, shared: &mut Shared) {
        self.pixel.iter_mut().for_each(|pixel| pixel.poll(shared));
        self.shaders.poll(shared);
    }
}

struct Showing<'a, 'b> {
    panes: &'a mut Panes,
    shared: &'a mut Shared<'b>,
    presented: Option<&'a mut ImageView>,
}

impl Showing<'_, '_> {
    fn show(&mut self, ui: &mut Ui, pane: Pane) {
        let (panes, shared) = (&mut *self.panes, &mut *self.shared);
        let (selection, wants_search) = (&mut panes.selection, panes.searched.take_if(|it| *it == pane).is_some());
        let scrolled = ScrollArea::vertical().auto_shrink(false);
        match pane {
            Pane::Events => panes.events.show(ui, shared, wants_search),
            Pane::Resources => panes.resources.show(ui, shared, wants_search),
            Pane::Calls => panes.calls.show(ui, shared, wants_search),
            Pane::Picture => {
                let marked = panes.pixel.as_ref().map(pixel::Followed::at);
                panes.picture.show(ui, shared, selection, self.presented.as_deref_mut(), marked);
            }
            Pane::Textures => textures::show(ui, shared, selection, panes.resources.usage(shared)),
            Pane::Mesh => mesh::show(ui, shared, selection),
            Pane::Heat => heat::show(ui, shared, &mut panes.heat),
            Pane::Result => panes.changes.show_result(ui, shared),
            Pane::Shader => panes.shaders.show(ui, shared, selection, wants_search),
            Pane::Pixel => pixel::show(ui, shared, panes.pixel.as_mut(), panes.resources.usage(shared)),
            Pane::Vertices => mesh::show_vertices(ui, shared, selection),
            Pane::Buffers => buffers::show(ui, shared, selection, panes.resources.usage(shared)),
            Pane::Figures => _ = scrolled.show(ui, |ui| figures::show(ui, shared, selection, false)),
            Pane::State => details::show_state(ui, shared, selection, panes.resources.usage(shared), wants_search),
            Pane::Uniforms => details::show_uniforms(ui, shared, selection, wants_search),
            Pane::Try => _ = scrolled.show(ui, |ui| panes.changes.show(ui, shared)),
        }
    }
}

impl Behavior<Pane> for Showing<'_, '_> {
    fn pane_ui(&mut self, ui: &mut Ui, _: TileId, pane: &mut Pane) -> UiResponse {
        if ui.rect_contains_pointer(ui.max_rect()) {
            self.panes.pointed_at = Some(*pane);
        }
        ui.shrink_clip_rect(ui.max_rect());
        Frame::NONE.inner_margin(8).show(ui, |ui| self.show(ui, *pane));
        UiResponse::None
    }

    fn tab_title_for_pane(&mut self, pane: &Pane) -> WidgetText {
        if *pane == Pane::Heat { "Heat map".into() } else { format!("{pane:?}").into() }
    }

    fn simplification_options(&self) -> SimplificationOptions {
        SimplificationOptions { all_panes_must_have_tabs: true, ..Default::default() }
    }

    fn tab_bar_color(&self, visuals: &Visuals) -> Color32 {
        visuals.window_fill
    }

    fn gap_width(&self, _: &egui::Style) -> f32 {
        2.0
    }

    fn min_size(&self) -> f32 {
        120.0
    }
}
