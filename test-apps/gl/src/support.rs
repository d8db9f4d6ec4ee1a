//! What scenes are written with. Each scene imports all of it. Whatever a function makes is left bound.

pub(crate) use crate::{App, DrawFrame, Platform, Profile, Scene, bindings::gl};
pub use scene_kit::content::{hue, noise, pattern, shade, triangle};
pub use std::ptr::null;

use scene_kit::{CELL, Picture, cell_corner, picture};
use std::ffi::{CStr, c_void};

/// The side of a cell, and of a [`Target`].
pub const SIDE: i32 = CELL as i32;
pub const ALL_BUFFERS: u32 = gl::COLOR_BUFFER_BIT | gl::DEPTH_BUFFER_BIT | gl::STENCIL_BUFFER_BIT;

pub fn pointer<T>(items: &[T]) -> *const c_void {
    items.as_ptr().cast()
}

/// An offset into a bound buffer, as GL takes it.
pub fn offset(bytes: usize) -> *const c_void {
    bytes as _
}

pub fn bytes<T>(items: &[T]) -> isize {
    size_of_val(items) as isize
}

/// One name from a `glGen…` or `glCreate…` function.
pub unsafe fn generate(function: unsafe fn(i32, *mut u32)) -> u32 {
    let mut name = 0;
    function(1, &mut name);
    name
}

/// Clears to a colour that tells the frame.
pub unsafe fn clear(frame: u32) {
    let [red, green, blue, alpha] = shade(frame);
    gl::ClearColor(red, green, blue, alpha);
    gl::Clear(ALL_BUFFERS);
}

/// Sets the viewport to one cell of the picture, counted from the bottom left.
pub unsafe fn cell(index: u32) {
    let [x, y] = cell_corner(index);
    gl::Viewport(x as i32, y as i32, SIDE, SIDE);
}

pub unsafe fn vertex_array() -> u32 {
    let name = generate(gl::GenVertexArrays);
    gl::BindVertexArray(name);
    name
}

pub unsafe fn buffer<T>(target: u32, items: &[T]) -> u32 {
    let name = generate(gl::GenBuffers);
    gl::BindBuffer(target, name);
    gl::BufferData(target, bytes(items), pointer(items), gl::DYNAMIC_DRAW);
    name
}

/// Enables a float attribute.
pub unsafe fn attribute(index: u32, components: i32, stride: i32, start: *const c_void) {
    gl::EnableVertexAttribArray(index);
    gl::VertexAttribPointer(index, components, gl::FLOAT, gl::FALSE, stride, start);
}

/// A texture with no image yet, and with filters that need no mipmaps.
pub unsafe fn empty_texture(target: u32) -> u32 {
    let name = generate(gl::GenTextures);
    gl::BindTexture(target, name);
    gl::TexParameteri(target, gl::TEXTURE_MIN_FILTER, gl::NEAREST as i32);
    gl::TexParameteri(target, gl::TEXTURE_MAG_FILTER, gl::NEAREST as i32);
    name
}

/// Gives one level of a bound texture square RGBA texels.
pub unsafe fn image(target: u32, level: i32, side: i32, texels: *const c_void) {
    gl::TexImage2D(target, level, gl::RGBA as i32, side, side, 0, gl::RGBA, gl::UNSIGNED_BYTE, texels);
}

/// A small patterned texture.
pub unsafe fn texture(seed: u32) -> u32 {
    let name = empty_texture(gl::TEXTURE_2D);
    image(gl::TEXTURE_2D, 0, 16, pointer(&pattern(16, seed)));
    name
}

/// A framebuffer with one texture, the size of a cell.
#[derive(Clone, Copy)]
pub struct Target {
    pub framebuffer: u32,
    pub texture: u32,
}

impl Target {
    pub unsafe fn new(format: u32, attachment: u32) -> Self {
        let target = Self { framebuffer: framebuffer(), texture: empty_texture(gl::TEXTURE_2D) };
        gl::TexStorage2D(gl::TEXTURE_2D, 1, format, SIDE, SIDE);
        gl::FramebufferTexture2D(gl::FRAMEBUFFER, attachment, gl::TEXTURE_2D, target.texture, 0);
        assert_eq!(gl::CheckFramebufferStatus(gl::FRAMEBUFFER), gl::FRAMEBUFFER_COMPLETE);
        clear(0);
        target
    }

    pub unsafe fn colour() -> Self {
        Self::new(gl::RGBA8, gl::COLOR_ATTACHMENT0)
    }
}

pub unsafe fn framebuffer() -> u32 {
    let name = generate(gl::GenFramebuffers);
    draw_to(name);
    name
}

/// Binds a framebuffer, or the window for 0, with the first cell as the viewport.
pub unsafe fn draw_to(framebuffer: u32) {
    gl::BindFramebuffer(gl::FRAMEBUFFER, framebuffer);
    cell(0);
}

/// Attaches a new renderbuffer, the size of a cell, to the bound framebuffer.
pub unsafe fn renderbuffer(format: u32, attachment: u32, samples: i32) -> u32 {
    let name = generate(gl::GenRenderbuffers);
    gl::BindRenderbuffer(gl::RENDERBUFFER, name);
    gl::RenderbufferStorageMultisample(gl::RENDERBUFFER, samples, format, SIDE, SIDE);
    gl::FramebufferRenderbuffer(gl::FRAMEBUFFER, attachment, gl::RENDERBUFFER, name);
    name
}

/// Copies a framebuffer's colour to the first cell of the window, and leaves the window bound.
pub unsafe fn blit_to_window(framebuffer: u32) {
    draw_to(0);
    gl::BindFramebuffer(gl::READ_FRAMEBUFFER, framebuffer);
    gl::BlitFramebuffer(0, 0, SIDE, SIDE, 0, 0, SIDE, SIDE, gl::COLOR_BUFFER_BIT, gl::NEAREST);
}

/// A triangle between `glBegin` and `glEnd`, with texture coordinates.
pub unsafe fn immediate_triangle(steps: u32) {
    gl::Begin(gl::TRIANGLES);
    for [x, y] in triangle(steps) {
        gl::TexCoord2f(x * 0.5 + 0.5, y * 0.5 + 0.5);
        gl::Vertex2f(x, y);
    }
    gl::End();
}

/// As a swap would show it. llvmpipe's `glReadPixels` does not resolve a multisampled window, so a blit does.
pub unsafe fn read_picture(size: [u32; 2]) -> Picture {
    let ([width, height], mut samples) = (size.map(|side| side as i32), 0);
    gl::BindFramebuffer(gl::FRAMEBUFFER, 0);
    gl::GetIntegerv(gl::SAMPLES, &mut samples);
    if samples > 0 {
        let (resolved, texture) = (framebuffer(), empty_texture(gl::TEXTURE_2D));
        gl::TexStorage2D(gl::TEXTURE_2D, 1, gl::RGBA8, width, height);
        gl::FramebufferTexture2D(gl::FRAMEBUFFER, gl::COLOR_ATTACHMENT0, gl::TEXTURE_2D, texture, 0);
        gl::BindFramebuffer(gl::READ_FRAMEBUFFER, 0);
        gl::BlitFramebuffer(0, 0, width, height, 0, 0, width, height, gl::COLOR_BUFFER_BIT, gl::NEAREST);
        gl::BindFramebuffer(gl::READ_FRAMEBUFFER, resolved);
    }
    let mut rgba = vec![0u8; (size[0] * size[1] * 4) as usize];
    gl::ReadPixels(0, 0, size[0] as i32, size[1] as i32, gl::RGBA, gl::UNSIGNED_BYTE, rgba.as_mut_ptr().cast());
    picture::from_rows(size, rgba.chunks(size[0] as usize * 4).rev(), [0, 1, 2])
}

/// Covers the viewport with three vertices and no arrays.
pub const FILL_VERTEX: &str = "out vec2 uv;
    void main() { uv = vec2(gl_VertexID == 1, gl_VertexID == 2) * 2.0; gl_Position = vec4(uv * 2.0 - 1.0, 0, 1); }";
/// Takes a position from attribute 0.
pub const SHAPE_VERTEX: &str = "layout(location = 0) in vec2 position; out vec2 uv;
    void main() { uv = position * 0.5 + 0.5; gl_Position = vec4(position, 0, 1); }";
/// What [`App::fill`] puts before its source.
pub const FRAGMENT_HEAD: &str = "in vec2 uv; out vec4 colour;";
pub const GRADIENT_FRAGMENT: &str = "in vec2 uv; out vec4 colour; void main() { colour = vec4(uv, 0.7, 1); }";

impl App {
    /// Compiles `source` after the version line that suits the context.
    pub unsafe fn shader(&self, kind: u32, source: &str) -> u32 {
        let head = match self.profile {
            Profile::Compatibility => "#version 430 compatibility\n",
            Profile::Core => "#version 450 core\n",
            Profile::Es2 => "#version 100\nprecision mediump float;\n",
            Profile::Es3 => "#version 310 es\nprecision highp float;\n",
        };
        let shader = gl::CreateShader(kind);
        let parts = [head, source];
        gl::ShaderSource(
            shader,
            2,
            parts.map(str::as_ptr).as_ptr().cast(),
            parts.map(|part| part.len() as i32).as_ptr(),
        );
        gl::CompileShader(shader);
        check(shader, gl::COMPILE_STATUS, gl::GetShaderiv, gl::GetShaderInfoLog);
        shader
    }

    /// A program with these shaders attached, not linked yet.
    pub unsafe fn unlinked(&self, sources: &[(u32, &str)]) -> u32 {
        let program = gl::CreateProgram();
        for &(kind, source) in sources {
            gl::AttachShader(program, self.shader(kind, source));
        }
        program
    }

    pub unsafe fn program(&self, vertex: &str, fragment: &str) -> u32 {
        link(self.unlinked(&[(gl::VERTEX_SHADER, vertex), (gl::FRAGMENT_SHADER, fragment)]))
    }

    /// A program for [`fill`], which sets each pixel to `expression`. That may use `uv` and the `declarations`.
    pub unsafe fn fill(&self, declarations: &str, expression: &str) -> u32 {
        self.program(FILL_VERTEX, &format!("{FRAGMENT_HEAD} {declarations} void main() {{ colour = {expression}; }}"))
    }

    /// A program for [`show`].
    pub unsafe fn viewer(&self) -> u32 {
        self.fill("uniform highp sampler2D picture;", "texture(picture, uv)")
    }

    /// A program for [`spin`].
    pub unsafe fn spinner(&self) -> u32 {
        self.program(
            "uniform vec2 corners[3]; uniform float depth;
             void main() { gl_Position = vec4(corners[gl_VertexID], depth, 1); }",
            "uniform vec4 tint; out vec4 colour; void main() { colour = tint; }",
        )
    }
}

pub unsafe fn link(program: u32) -> u32 {
    gl::LinkProgram(program);
    check(program, gl::LINK_STATUS, gl::GetProgramiv, gl::GetProgramInfoLog);
    gl::UseProgram(program);
    program
}

unsafe fn check(
    object: u32,
    status: u32,
    get: unsafe fn(u32, u32, *mut i32),
    get_log: unsafe fn(u32, i32, *mut i32, *mut std::ffi::c_char),
) {
    let mut succeeded = 0;
    get(object, status, &mut succeeded);
    if succeeded == 0 {
        let mut log = [0; 2000];
        get_log(object, log.len() as i32, &mut 0, log.as_mut_ptr());
        panic!("{}", CStr::from_ptr(log.as_ptr()).to_string_lossy());
    }
}

pub unsafe fn uniform(program: u32, name: &CStr) -> i32 {
    let location = gl::GetUniformLocation(program, name.as_ptr());
    assert!(location >= 0, "{name:?} is not an active uniform");
    location
}

/// One draw of three vertices.
pub unsafe fn fill(program: u32) {
    gl::UseProgram(program);
    gl::DrawArrays(gl::TRIANGLES, 0, 3);
}

/// One draw, of a texture over the viewport.
pub unsafe fn show(viewer: u32, texture: u32) {
    gl::BindTexture(gl::TEXTURE_2D, texture);
    fill(viewer);
}

/// One draw, of a triangle whose angle and colour tell `steps`. More steps lie farther away.
pub unsafe fn spin(spinner: u32, steps: u32) {
    gl::UseProgram(spinner);
    gl::Uniform2fv(uniform(spinner, c"corners"), 3, triangle(steps).as_ptr().cast());
    gl::Uniform1f(uniform(spinner, c"depth"), (steps % 30) as f32 * 0.06 - 0.9);
    gl::Uniform4fv(uniform(spinner, c"tint"), 1, hue(steps).as_ptr());
    fill(spinner);
}

/// Two draws whose result depends on the depth and the stencil that earlier frames left.
pub unsafe fn spin_against_depth_and_stencil(spinner: u32, frame: u32) {
    gl::Enable(gl::DEPTH_TEST);
    spin(spinner, frame);
    gl::Disable(gl::DEPTH_TEST);
    gl::Enable(gl::STENCIL_TEST);
    gl::StencilFunc(gl::EQUAL, 2, 0xff);
    gl::StencilOp(gl::INCR, gl::INCR, gl::INCR);
    spin(spinner, frame + 9);
    gl::Disable(gl::STENCIL_TEST);
}

pub unsafe fn clear_window_then_draw_to(framebuffer: u32, frame: u32) {
    draw_to(0);
    clear(frame);
    draw_to(framebuffer);
}
