//! The scene in OpenGL 3.3, on an EGL pbuffer.

use crate::Error;
use crate::frame::{self, Draw, PASSES, Pass, SIZE};
use std::ffi::{CStr, CString, c_char, c_void};
use std::ptr::{null, null_mut};

#[allow(clippy::all, dead_code, unsafe_op_in_unsafe_fn, unused_imports, unnecessary_transmutes)]
pub(crate) mod gl {
    include!(concat!(env!("OUT_DIR"), "/gl.rs"));
}

#[allow(clippy::all, dead_code, unsafe_op_in_unsafe_fn, unused_imports, unnecessary_transmutes, non_camel_case_types)]
mod egl {
    use std::ffi::{c_int as EGLint, c_long as khronos_ssize_t};
    use std::primitive::{u64 as khronos_uint64_t, u64 as khronos_utime_nanoseconds_t};
    use std::primitive::{usize as EGLNativeDisplayType, usize as EGLNativePixmapType, usize as EGLNativeWindowType};
    use std::primitive::{usize as NativeDisplayType, usize as NativePixmapType, usize as NativeWindowType};
    include!(concat!(env!("OUT_DIR"), "/egl.rs"));
}

/// Draws and presents `frames` frames.
pub fn play(frames: u32) -> Result<(), Error> {
    let surface = Surface::open(&Wanted { device: None, version: [3, 3], size: SIZE })?;
    let passes = PASSES.iter().enumerate().map(|(index, pass)| Prepared::new(pass, index + 1 == PASSES.len()));
    let passes = passes.collect::<Result<Vec<_>, _>>()?;
    for frame in 0..frames {
        passes.iter().for_each(|pass| pass.draw(&passes, frame::time(frame)));
        // SAFETY: the surface is current. A pbuffer's swap does not wait, so without the finish frames would pile up.
        unsafe { gl::Finish() };
        surface.present()?;
    }
    Ok(())
}

fn load() -> Result<(), Error> {
    let unavailable = |error: libloading::Error| Error::Unavailable(error.to_string());
    // SAFETY: this is the system's EGL, which stays loaded, and the type is that of its specification.
    let get = unsafe {
        let library = Box::leak(Box::new(libloading::Library::new("libEGL.so.1").map_err(unavailable)?));
        *library.get::<extern "C" fn(*const c_char) -> *const c_void>(b"eglGetProcAddress").map_err(unavailable)?
    };
    let lookup = |name: &str| CString::new(name).map_or(null(), |name| get(name.as_ptr()));
    egl::load_with(lookup);
    gl::load_with(lookup);
    Ok(())
}

pub(crate) struct Wanted<'a> {
    /// Its whole name; by default, the first that will do.
    pub device: Option<&'a str>,
    pub version: [u32; 2],
    pub size: [u32; 2],
}

pub(crate) struct Surface {
    display: *const c_void,
    pbuffer: *const c_void,
}

impl Surface {
    /// Loads the bindings, and makes the surface current.
    pub fn open(wanted: &Wanted) -> Result<Self, Error> {
        load()?;
        let (mut devices, mut count) = ([null(); 16], 0);
        if egl::QueryDevicesEXT::is_loaded() {
            // SAFETY: the array has room for as many devices as are asked for.
            unsafe { egl::QueryDevicesEXT(devices.len() as i32, devices.as_mut_ptr(), &mut count) };
        }
        let listed = devices[..count as usize].iter().map(|device| (egl::PLATFORM_DEVICE_EXT, device.cast_mut()));
        let mut all = listed.chain([(egl::PLATFORM_SURFACELESS_MESA, null_mut())]);
        all.find_map(|(platform, device)| Self::on(platform, device, wanted)).ok_or_else(|| {
            let (device, [major, minor]) = (wanted.device.unwrap_or("device"), wanted.version);
            Error::Unavailable(format!("EGL has no {device} with OpenGL {major}.{minor}"))
        })
    }

    /// Ends a frame, and fails if it raised an error.
    pub fn present(&self) -> Result<(), Error> {
        // SAFETY: the surface is current.
        let error = unsafe {
            egl::SwapBuffers(self.display, self.pbuffer);
            gl::GetError()
        };
        if error == gl::NO_ERROR { Ok(()) } else { Err(Error::Failed(format!("OpenGL error {error:#x}"))) }
    }

    fn on(platform: u32, device: *mut c_void, wanted: &Wanted) -> Option<Self> {
        let list = |pairs: &[[u32; 2]]| {
            pairs.as_flattened().iter().chain(&[egl::NONE]).map(|&word| word as i32).collect::<Vec<_>>()
        };
        let kind = list(&[
            [egl::SURFACE_TYPE, egl::PBUFFER_BIT],
            [egl::RENDERABLE_TYPE, egl::OPENGL_BIT],
            [egl::BUFFER_SIZE, 24],
        ]);
        let version =
            list(&[[egl::CONTEXT_MAJOR_VERSION, wanted.version[0]], [egl::CONTEXT_MINOR_VERSION, wanted.version[1]]]);
        let size = list(&[[egl::WIDTH, wanted.size[0]], [egl::HEIGHT, wanted.size[1]]]);
        let (mut config, mut count, mut vertex_array) = (null(), 0, 0);
        // SAFETY: the lists are terminated, and EGL answers a null handle from an earlier failure with another failure.
        unsafe {
            let display = egl::GetPlatformDisplay(platform, device, null());
            egl::Initialize(display, null_mut(), null_mut());
            egl::BindAPI(egl::OPENGL_API);
            egl::ChooseConfig(display, kind.as_ptr(), &mut config, 1, &mut count);
            let context = egl::CreateContext(display, config, null(), version.as_ptr());
            let pbuffer = egl::CreatePbufferSurface(display, config, size.as_ptr());
            if context.is_null()
                || pbuffer.is_null()
                || egl::MakeCurrent(display, pbuffer, pbuffer, context) != egl::TRUE
            {
                return None;
            }
            let renderer = gl::GetString(gl::RENDERER).cast::<c_char>().as_ref().map(|name| CStr::from_ptr(name));
            if wanted.device.is_some_and(|name| renderer.is_none_or(|own| own.to_string_lossy() != name)) {
                egl::MakeCurrent(display, null(), null(), null());
                egl::DestroyContext(display, context);
                return None;
            }
            gl::GenVertexArrays(1, &mut vertex_array);
            gl::BindVertexArray(vertex_array);
            gl::BlendFunc(gl::ONE, gl::ONE);
            Some(Self { display, pbuffer })
        }
    }
}

/// A pass's objects. Like everything below, it is used only while the surface is current.
struct Prepared {
    pass: &'static Pass,
    framebuffer: u32,
    texture: u32,
    /// For each draw, its program and the location of `time`.
    programs: Vec<(u32, i32)>,
}

impl Prepared {
    fn new(pass: &'static Pass, is_picture: bool) -> Result<Self, Error> {
        let programs = pass.draws.iter().map(|draw| program(draw, pass.variant)).collect::<Result<_, _>>()?;
        let (framebuffer, texture) = if is_picture { (0, 0) } else { target(pass) };
        Ok(Self { pass, framebuffer, texture, programs })
    }

    fn draw(&self, passes: &[Self], time: f32) {
        let switch = |capability, on| {
            // SAFETY: takes no pointer.
            unsafe { if on { gl::Enable(capability) } else { gl::Disable(capability) } }
        };
        marked(self.pass.name, || {
            // SAFETY: takes no pointers.
            unsafe {
                gl::BindFramebuffer(gl::FRAMEBUFFER, self.framebuffer);
                gl::Viewport(0, 0, self.pass.size[0] as i32, self.pass.size[1] as i32);
                gl::DepthMask(gl::TRUE);
                gl::Clear(gl::COLOR_BUFFER_BIT | gl::DEPTH_BUFFER_BIT);
                for unit in 0..2 {
                    gl::ActiveTexture(gl::TEXTURE0 + unit as u32);
                    gl::BindTexture(gl::TEXTURE_2D, self.pass.reads.get(unit).map_or(0, |&read| passes[read].texture));
                }
            }
            switch(gl::DEPTH_TEST, self.pass.has_depth);
            for (draw, &(program, clock)) in self.pass.draws.iter().zip(&self.programs) {
                switch(gl::BLEND, draw.glows);
                // SAFETY: the draw reads no arrays.
                marked(draw.name, || unsafe {
                    gl::UseProgram(program);
                    gl::Uniform1f(clock, time);
                    gl::DepthMask((!draw.glows).into());
                    gl::DrawArraysInstanced(gl::TRIANGLES, 0, draw.vertices as i32, draw.instances as i32);
                });
            }
        });
    }
}

fn marked(name: &CStr, body: impl FnOnce()) {
    // SAFETY: the name is terminated, as a length of -1 promises.
    unsafe { gl::PushDebugGroup(gl::DEBUG_SOURCE_APPLICATION, 0, -1, name.as_ptr()) };
    body();
    // SAFETY: takes no pointer.
    unsafe { gl::PopDebugGroup() };
}

/// A framebuffer and its colour texture.
fn target(pass: &Pass) -> (u32, u32) {
    let ([width, height], [mut framebuffer, mut texture, mut depth]) = (pass.size.map(|side| side as i32), [0; 3]);
    let parameters = [
        (gl::TEXTURE_MIN_FILTER, gl::LINEAR),
        (gl::TEXTURE_WRAP_S, gl::CLAMP_TO_EDGE),
        (gl::TEXTURE_WRAP_T, gl::CLAMP_TO_EDGE),
    ];
    // SAFETY: each `Gen` writes one name, and no texels are passed.
    unsafe {
        gl::GenTextures(1, &mut texture);
        gl::BindTexture(gl::TEXTURE_2D, texture);
        gl::TexImage2D(gl::TEXTURE_2D, 0, gl::RGBA16F as i32, width, height, 0, gl::RGBA, gl::FLOAT, null());
        parameters.into_iter().for_each(|(name, value)| gl::TexParameteri(gl::TEXTURE_2D, name, value as i32));
        gl::GenFramebuffers(1, &mut framebuffer);
        gl::BindFramebuffer(gl::FRAMEBUFFER, framebuffer);
        gl::FramebufferTexture(gl::FRAMEBUFFER, gl::COLOR_ATTACHMENT0, texture, 0);
        if pass.has_depth {
            gl::GenRenderbuffers(1, &mut depth);
            gl::BindRenderbuffer(gl::RENDERBUFFER, depth);
            gl::RenderbufferStorage(gl::RENDERBUFFER, gl::DEPTH_COMPONENT24, width, height);
            gl::FramebufferRenderbuffer(gl::FRAMEBUFFER, gl::DEPTH_ATTACHMENT, gl::RENDERBUFFER, depth);
        }
    }
    (framebuffer, texture)
}

fn program(draw: &Draw, variant: i32) -> Result<(u32, i32), Error> {
    let [vertex, fragment] = &draw.shaders;
    let stages = [(gl::VERTEX_SHADER, vertex.glsl), (gl::FRAGMENT_SHADER, fragment.glsl)];
    let program = link(&draw.name.to_string_lossy(), 330, &stages)?;
    // SAFETY: the names are terminated.
    unsafe {
        gl::UseProgram(program);
        gl::Uniform1i(gl::GetUniformLocation(program, c"second".as_ptr()), 1);
        gl::Uniform1i(gl::GetUniformLocation(program, c"variant".as_ptr()), variant);
        Ok((program, gl::GetUniformLocation(program, c"time".as_ptr())))
    }
}

/// A program of `stages`, which are kinds of shader with their sources.
pub(crate) fn link(name: &str, glsl_version: u32, stages: &[(u32, &str)]) -> Result<u32, Error> {
    let (mut linked, mut log, mut length) = (0, [0u8; 2000], 0);
    // SAFETY: each source and the log go with their lengths.
    unsafe {
        let program = gl::CreateProgram();
        for &(kind, glsl) in stages {
            let shader = gl::CreateShader(kind);
            let source = format!("#version {glsl_version} core\n{glsl}");
            gl::ShaderSource(shader, 1, &source.as_ptr().cast(), &(source.len() as i32));
            gl::CompileShader(shader);
            gl::AttachShader(program, shader);
        }
        gl::LinkProgram(program);
        gl::GetProgramiv(program, gl::LINK_STATUS, &mut linked);
        if linked == 0 {
            gl::GetProgramInfoLog(program, log.len() as i32, &mut length, log.as_mut_ptr().cast());
            let log = String::from_utf8_lossy(&log[..length as usize]);
            return Err(Error::Failed(format!("the shaders of {name:?} do not link: {log}")));
        }
        Ok(program)
    }
}
