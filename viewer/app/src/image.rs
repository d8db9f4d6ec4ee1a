//! Shows one image: zoom, pan, channels, range, the value under the pointer, and a set of pixels picked out.

use eframe::egui::{
    self, Color32, ColorImage, DragValue, Rect, Sense, TextureHandle, TextureOptions, Ui, Vec2, pos2, vec2,
};
use retake_replay::inspect::{Coverage, Texels};

const HIGHLIGHT: [f32; 3] = [1.0, 0.2, 0.75];
const WHOLE: Rect = Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0));

#[derive(Clone, Copy, PartialEq)]
struct Appearance {
    channels: [bool; 4],
    /// The values shown as black and as white.
    range: [f32; 2],
    highlighted: bool,
}

pub struct ImageView {
    texels: Texels,
    /// Whether each pixel is picked out; empty if none can be.
    picked: Vec<bool>,
    appearance: Appearance,
    texture: Option<(Appearance, TextureHandle)>,
    /// Against the size that fits.
    zoom: f32,
    pan: Vec2,
    pub describe: fn([f32; 4]) -> String,
}

impl ImageView {
    pub fn new(mut texels: Texels) -> Self {
        (texels.width, texels.height) = (texels.width.max(1), texels.height.max(1));
        texels.rgba.resize(texels.width as usize * texels.height as usize, [0.0; 4]);
        let appearance = Appearance { channels: [true, true, true, false], range: [0.0, 1.0], highlighted: true };
        let describe = |[red, green, blue, alpha]: [f32; 4]| format!("{red:.4}  {green:.4}  {blue:.4}  {alpha:.4}");
        Self { texels, picked: Vec::new(), appearance, texture: None, zoom: 1.0, pan: Vec2::ZERO, describe }
    }

    /// Does nothing the second time, or for a target of another size.
    pub fn pick_out(&mut self, coverage: &Coverage) {
        if self.picked.is_empty() && (coverage.width, coverage.height) == (self.texels.width, self.texels.height) {
            self.picked = vec![false; self.texels.rgba.len()];
            for run in &coverage.runs {
                self.picked.get_mut(run.start as usize..run.end as usize).unwrap_or_default().fill(true);
            }
            self.texture = None;
        }
    }

    /// The whole image, as large as fits `most`.
    pub fn thumbnail(&mut self, ui: &mut Ui, most: Vec2) {
        let size = self.size() * (most / self.size()).min_elem();
        let (rect, _) = ui.allocate_exact_size(vec2(most.x, size.y), Sense::hover());
        ui.painter().image(self.texture(ui), Rect::from_center_size(rect.center(), size), WHOLE, Color32::WHITE);
    }

    /// Fills `ui`. Returns a PNG file if the user wants one saved.
    pub fn show(&mut self, ui: &mut Ui) -> Option<Vec<u8>> {
        let save = ui.horizontal_wrapped(|ui| self.controls(ui)).inner;
        let space = ui.available_size() - vec2(0.0, 24.0);
        let (response, painter) = ui.allocate_painter(space.max(Vec2::splat(50.0)), Sense::click_and_drag());
        if let Some(pointer) = response.hover_pos() {
            let factor = ui.input(|input| input.zoom_delta() * (input.smooth_scroll_delta.y * 0.004).exp());
            let (zoom, offset) = ((self.zoom * factor).clamp(0.2, 500.0), pointer - response.rect.center());
            (self.pan, self.zoom) = (offset + (self.pan - offset) * zoom / self.zoom, zoom);
        }
        self.pan += response.drag_delta();
        if response.double_clicked() {
            (self.zoom, self.pan) = (1.0, Vec2::ZERO);
        }
        let scale = (response.rect.size() / self.size()).min_elem() * self.zoom;
        let rect = Rect::from_center_size(response.rect.center() + self.pan, self.size() * scale);
        painter.rect_filled(response.rect, 4, ui.visuals().extreme_bg_color);
        painter.image(self.texture(ui), rect, WHOLE, Color32::WHITE);
        let under = response.hover_pos().map(|pointer| (pointer - rect.min) / scale).filter(|at| at.min_elem() >= 0.0);
        let under = under.map(|at| (at.x as u32, at.y as u32));
        let value = match under.filter(|(x, y)| *x < self.texels.width && *y < self.texels.height) {
            Some((x, y)) => {
                let texel = self.texels.rgba[y as usize * self.texels.width as usize + x as usize];
                format!("({x}, {y}):  {}", (self.describe)(texel))
            }
            None => "Scroll to zoom, drag to pan, double-click to fit.".to_owned(),
        };
        let zoom = scale * ui.pixels_per_point() * 100.0;
        ui.weak(format!("{}×{} at {zoom:.0}%   {value}", self.texels.width, self.texels.height));
        save.then(|| self.png().ok()).flatten()
    }

    fn controls(&mut self, ui: &mut Ui) -> bool {
        for (shown, name) in self.appearance.channels.iter_mut().zip(["R", "G", "B", "A"]) {
            ui.toggle_value(shown, name);
        }
        ui.label("  Range");
        self.appearance.range.iter_mut().for_each(|end| _ = ui.add(DragValue::new(end).speed(0.002).max_decimals(5)));
        if ui.button("Fit range").clicked() {
            let shown = self.texels.rgba.iter().flat_map(|texel| texel.iter().zip(self.appearance.channels));
            let values = shown.filter(|(value, shown)| *shown && value.is_finite()).map(|(value, _)| *value);
            let [low, high] = values.fold([f32::MAX, f32::MIN], |[low, high], value| [low.min(value), high.max(value)]);
            self.appearance.range = if low < high { [low, high] } else { [0.0, 1.0] };
        }
        if !self.picked.is_empty() {
            ui.checkbox(&mut self.appearance.highlighted, "Highlight changed pixels");
        }
        ui.button("Save as PNG…").on_hover_text("Ctrl+S").clicked()
            || ui.input_mut(|input| input.consume_key(egui::Modifiers::COMMAND, egui::Key::S))
    }

    fn size(&self) -> Vec2 {
        vec2(self.texels.width as f32, self.texels.height as f32)
    }

    /// Gives each pixel's colour on the screen.
    fn shown(&self) -> impl Fn(usize) -> [u8; 4] {
        let Appearance { channels, range: [low, high], highlighted } = self.appearance;
        let is_alone = channels.iter().filter(|shown| **shown).count() == 1;
        let gain = 1.0 / (high - low);
        let picked = if highlighted { &self.picked[..] } else { &[] };
        move |pixel| {
            let texel = self.texels.rgba[pixel];
            let value = |at: usize| if channels[at] { ((texel[at] - low) * gain).clamp(0.0, 1.0) } else { 0.0 };
            let mut rgb = if is_alone { [(0..4).map(value).sum(); 3] } else { [value(0), value(1), value(2)] };
            if let Some(&is_picked) = picked.get(pixel) {
                let (kept, tint) = if is_picked { (0.65, 0.35) } else { (0.55, 0.0) };
                rgb = std::array::from_fn(|at| kept * rgb[at] + tint * HIGHLIGHT[at]);
            }
            let alpha = if channels[3] && !is_alone { texel[3] } else { 1.0 };
            [rgb[0], rgb[1], rgb[2], alpha].map(|value| (value * 255.0 + 0.5) as u8)
        }
    }

    fn texture(&mut self, ui: &Ui) -> egui::TextureId {
        if let Some((_, texture)) = self.texture.as_ref().filter(|(appearance, _)| *appearance == self.appearance) {
            return texture.id();
        }
        let (width, height) = (self.texels.width as usize, self.texels.height as usize);
        let step = width.max(height).div_ceil(ui.input(|input| input.max_texture_side));
        let pixels = (0..height).step_by(step).flat_map(|y| (0..width).step_by(step).map(move |x| y * width + x));
        let colours = pixels.map(self.shown()).map(|[r, g, b, a]| Color32::from_rgba_unmultiplied(r, g, b, a));
        let image = ColorImage::new([width.div_ceil(step), height.div_ceil(step)], colours.collect());
        let options = TextureOptions { magnification: egui::TextureFilter::Nearest, ..TextureOptions::LINEAR };
        self.texture.insert((self.appearance, ui.ctx().load_texture("image", image, options))).1.id()
    }

    /// As it is shown, at its own size.
    fn png(&self) -> Result<Vec<u8>, png::EncodingError> {
        let (kind, channels) =
            if self.appearance.channels[3] { (png::ColorType::Rgba, 4) } else { (png::ColorType::Rgb, 3) };
        let bytes: Vec<u8> =
            (0..self.texels.rgba.len()).map(self.shown()).flat_map(|rgba| rgba.into_iter().take(channels)).collect();
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, self.texels.width, self.texels.height);
        encoder.set_color(kind);
        encoder.set_compression(png::Compression::Fast);
        encoder.write_header()?.write_image_data(&bytes)?;
        Ok(file)
    }
}
