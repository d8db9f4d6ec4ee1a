//! Shows one image: zoom, pan, channels, range, the value under the pointer, and an overlay.

mod overlay;

pub use overlay::{Overlay, heat_colour};

use crate::dialog::Save;
use eframe::egui::{
    self, Color32, ColorImage, DragValue, Rect, Sense, Stroke, StrokeKind, TextureHandle, TextureOptions, Ui, Vec2,
    pos2, vec2,
};
use retake_files::images::Format;
use retake_format::Picture;
use retake_replay::inspect::Texels;
use std::path::Path;
use std::sync::Arc;

const WHOLE: Rect = Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0));

#[derive(Clone, Copy, PartialEq)]
struct Appearance {
    channels: [bool; 4],
    /// The values shown as black and as white.
    range: [f32; 2],
    is_flipped: bool,
}

/// What the user wants of an image.
pub enum Wish {
    /// With the extension to suggest.
    Save(Save, &'static str),
    Follow([u32; 2]),
}

pub struct ImageView {
    texels: Arc<Texels>,
    /// Whether they are the image's own values, rather than a picture of it.
    is_exact: bool,
    appearance: Appearance,
    texture: Option<(Appearance, Option<Arc<Overlay>>, TextureHandle)>,
    /// Against the size that fits.
    zoom: f32,
    pan: Vec2,
    /// One of another size is not shown.
    pub overlay: Option<Arc<Overlay>>,
    pub marked: Option<[u32; 2]>,
    pub describe: fn([f32; 4]) -> String,
}

impl ImageView {
    pub fn new(mut texels: Texels) -> Self {
        (texels.width, texels.height) = (texels.width.max(1), texels.height.max(1));
        texels.rgba.resize(texels.width as usize * texels.height as usize, [0.0; 4]);
        let appearance = Appearance { channels: [true, true, true, false], range: [0.0, 1.0], is_flipped: false };
        let describe = |[red, green, blue, alpha]: [f32; 4]| format!("{red:.4}  {green:.4}  {blue:.4}  {alpha:.4}");
        let (texture, overlay, marked, pan) = Default::default();
        Self {
            texels: Arc::new(texels),
            is_exact: false,
            appearance,
            texture,
            zoom: 1.0,
            pan,
            overlay,
            marked,
            describe,
        }
    }

    /// Ranged, if it could hardly be seen as it is.
    pub fn of_values(texels: Texels) -> Self {
        let range = texels.visible_range().unwrap_or([0.0, 1.0]);
        let view = Self::new(texels);
        Self { is_exact: true, appearance: Appearance { range, ..view.appearance }, ..view }
    }

    pub fn view_as(&mut self, other: &Self) {
        (self.appearance, self.zoom, self.pan) = (other.appearance, other.zoom, other.pan);
    }

    /// The whole image, as large as fits `most`. Gives the pixel that is clicked.
    pub fn thumbnail(&mut self, ui: &mut Ui, most: Vec2) -> Option<[u32; 2]> {
        let size = self.size() * (most / self.size()).min_elem();
        let (rect, response) = ui.allocate_exact_size(vec2(most.x, size.y), Sense::CLICK);
        let rect = Rect::from_center_size(rect.center(), size);
        ui.painter().image(self.texture(ui), rect, WHOLE, Color32::WHITE);
        self.pixel_at(rect, response.interact_pointer_pos().filter(|_| response.clicked())?)
    }

    /// Fills `ui`.
    pub fn show(&mut self, ui: &mut Ui) -> Option<Wish> {
        let save = ui.horizontal_wrapped(|ui| self.controls(ui)).inner;
        let space = ui.available_size() - vec2(0.0, 22.0);
        let (response, painter) = ui.allocate_painter(space.max(Vec2::splat(50.0)), Sense::CLICK | Sense::DRAG);
        if let Some(pointer) = response.hover_pos() {
            let factor = ui.input(|input| input.zoom_delta() * (input.smooth_scroll_delta.y * 0.004).exp());
            let (zoom, offset) = ((self.zoom * factor).clamp(0.2, 500.0), pointer - response.rect.center());
            (self.pan, self.zoom) = (offset + (self.pan - offset) * zoom / self.zoom, zoom);
        }
        self.pan += response.drag_delta();
        if response.double_clicked() || response.secondary_clicked() {
            (self.zoom, self.pan) = (1.0, Vec2::ZERO);
        }
        let scale = (response.rect.size() / self.size()).min_elem() * self.zoom;
        let rect = Rect::from_center_size(response.rect.center() + self.pan, self.size() * scale);
        painter.rect_filled(response.rect, 4, ui.visuals().extreme_bg_color);
        painter.image(self.texture(ui), rect, WHOLE, Color32::WHITE);
        if let Some([x, y]) = self.marked.filter(|[x, y]| *x < self.texels.width && *y < self.texels.height) {
            let centre = rect.min + vec2(x as f32 + 0.5, self.row(y) as f32 + 0.5) * scale;
            let mark = Rect::from_center_size(centre, Vec2::splat(scale.max(7.0)));
            painter.rect_stroke(mark, 0, Stroke::new(3.0, Color32::BLACK), StrokeKind::Outside);
            painter.rect_stroke(mark.expand(1.0), 0, Stroke::new(1.0, Color32::WHITE), StrokeKind::Outside);
        }
        let under = response.hover_pos().and_then(|pointer| self.pixel_at(rect, pointer));
        let value =
            under.map_or("Click a pixel for its history. Scroll to zoom; right-click to fit.".into(), |[x, y]| {
                let pixel = y as usize * self.texels.width as usize + x as usize;
                let over = self.fitting_overlay().and_then(|overlay| overlay.describe(pixel));
                format!("({x}, {y}):  {}", over.unwrap_or_else(|| (self.describe)(self.texels.rgba[pixel])))
            });
        let zoom = scale * ui.pixels_per_point() * 100.0;
        let status = format!("{}×{} at {zoom:.0}%   {value}", self.texels.width, self.texels.height);
        ui.add(egui::Label::new(egui::RichText::new(status).weak()).truncate());
        save.or(under.filter(|_| response.clicked() && !response.double_clicked()).map(Wish::Follow))
    }

    fn controls(&mut self, ui: &mut Ui) -> Option<Wish> {
        ui.spacing_mut().item_spacing.x = 4.0;
        for (shown, name) in self.appearance.channels.iter_mut().zip(["R", "G", "B", "A"]) {
            ui.toggle_value(shown, name);
        }
        ui.label(" Range");
        self.appearance.range.iter_mut().for_each(|end| _ = ui.add(DragValue::new(end).speed(0.002).max_decimals(5)));
        if ui.button("Fit").on_hover_text("From the least value to the greatest").clicked() {
            let shown = self.texels.rgba.iter().flat_map(|texel| texel.iter().zip(self.appearance.channels));
            let values = shown.filter(|(value, shown)| *shown && value.is_finite()).map(|(value, _)| *value);
            let [low, high] = values.fold([f32::MAX, f32::MIN], |[low, high], value| [low.min(value), high.max(value)]);
            self.appearance.range = if low < high { [low, high] } else { [0.0, 1.0] };
        }
        ui.toggle_value(&mut self.appearance.is_flipped, "Flip");
        let is_pressed = ui.input_mut(|input| input.consume_key(egui::Modifiers::COMMAND, egui::Key::S));
        if ui.button("Save view…").on_hover_text("As it is shown. Ctrl+S").clicked() || is_pressed {
            return Some(Wish::Save(self.save_view(), "png"));
        }
        let hint = "Its own values, with alpha: .exr and .ktx2 keep them exactly";
        (self.is_exact && ui.button("Export…").on_hover_text(hint).clicked()).then(|| {
            let texels = Arc::clone(&self.texels);
            Wish::Save(Box::new(move |path| encode(path, |format| format.texels(&texels))), "exr")
        })
    }

    fn size(&self) -> Vec2 {
        vec2(self.texels.width as f32, self.texels.height as f32)
    }

    /// The image's row that is shown in that row, and the other way round.
    fn row(&self, y: u32) -> u32 {
        if self.appearance.is_flipped { self.texels.height - 1 - y } else { y }
    }

    fn pixel_at(&self, rect: Rect, pointer: egui::Pos2) -> Option<[u32; 2]> {
        let at = (pointer - rect.min) / rect.size() * self.size();
        let is_inside = at.min_elem() >= 0.0 && at.x < self.size().x && at.y < self.size().y;
        is_inside.then(|| [at.x as u32, self.row(at.y as u32)])
    }

    fn fitting_overlay(&self) -> Option<&Arc<Overlay>> {
        self.overlay.as_ref().filter(|overlay| overlay.size == [self.texels.width, self.texels.height])
    }

    /// The colours on the screen, row by row, of every `step`th pixel each way.
    fn shown(&self, step: usize) -> impl Iterator<Item = [u8; 4]> {
        let Appearance { channels, range: [low, high], .. } = self.appearance;
        let (is_alone, gain) = (channels.iter().filter(|shown| **shown).count() == 1, 1.0 / (high - low));
        let (width, overlay) = (self.texels.width as usize, self.fitting_overlay());
        let rows = (0..self.texels.height).step_by(step).map(|y| self.row(y) as usize);
        rows.flat_map(move |y| (y * width..(y + 1) * width).step_by(step)).map(move |pixel| {
            let texel = self.texels.rgba[pixel];
            let value = |at: usize| if channels[at] { ((texel[at] - low) * gain).clamp(0.0, 1.0) } else { 0.0 };
            let rgb = if is_alone { [(0..4).map(value).sum(); 3] } else { [value(0), value(1), value(2)] };
            let [red, green, blue] = overlay.map_or(rgb, |overlay| overlay.paint(pixel, rgb));
            let alpha = if channels[3] && !is_alone { texel[3] } else { 1.0 };
            [red, green, blue, alpha].map(|value| (value * 255.0 + 0.5) as u8)
        })
    }

    fn texture(&mut self, ui: &Ui) -> egui::TextureId {
        if let Some((appearance, overlay, texture)) = &self.texture
            && *appearance == self.appearance
            && overlay.as_ref().map(Arc::as_ptr) == self.overlay.as_ref().map(Arc::as_ptr)
        {
            return texture.id();
        }
        let (width, height) = (self.texels.width as usize, self.texels.height as usize);
        let step = width.max(height).div_ceil(ui.input(|input| input.max_texture_side));
        let colours = self.shown(step).map(|[r, g, b, a]| Color32::from_rgba_unmultiplied(r, g, b, a));
        let image = ColorImage::new([width.div_ceil(step), height.div_ceil(step)], colours.collect());
        let options = TextureOptions { magnification: egui::TextureFilter::Nearest, ..TextureOptions::LINEAR };
        self.texture
            .insert((self.appearance, self.overlay.clone(), ui.ctx().load_texture("image", image, options)))
            .2
            .id()
    }

    fn save_view(&self) -> Save {
        let Texels { width, height, .. } = *self.texels;
        if self.appearance.channels[3] {
            let texels =
                Texels { width, height, rgba: self.shown(1).map(|it| it.map(|it| f32::from(it) / 255.0)).collect() };
            return Box::new(move |path| encode(path, |format| format.texels(&texels)));
        }
        let picture = Picture { width, height, rgb: self.shown(1).flat_map(|[r, g, b, _]| [r, g, b]).collect() };
        Box::new(move |path| encode(path, |format| format.picture(&picture)))
    }
}

fn encode(path: &Path, with: impl Fn(Format) -> Result<Vec<u8>, retake_files::Error>) -> crate::Outcome<Vec<u8>> {
    Format::of(path).and_then(with).map_err(|error| error.to_string())
}
