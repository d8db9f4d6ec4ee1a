//! Shows a replay's pictures as they are rendered. The driver stays out of this process.

use crate::text::printable;
use anyhow::anyhow;
use retake_format::Picture;
use retake_replayer::{ReplayOptions, Replayer, unwatched};
use std::error::Error;
use std::num::NonZeroU32;
use std::ops::ControlFlow;
use std::rc::Rc;
use std::sync::mpsc::{Receiver, sync_channel};
use winit::application::ApplicationHandler;
use winit::dpi::PhysicalSize;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::keyboard::NamedKey;
use winit::window::{Window, WindowId};

enum Wake {
    Picture,
    Finished(anyhow::Result<()>),
}

struct Screen {
    title: String,
    pictures: Receiver<Picture>,
    picture: Option<Picture>,
    surface: Option<softbuffer::Surface<Rc<Window>, Rc<Window>>>,
    result: anyhow::Result<()>,
}

/// Returns when the replay ends or the window is closed.
pub fn show(replayer: Replayer, options: ReplayOptions, program: &str) -> anyhow::Result<()> {
    let no_display = |_| anyhow!("cannot open a window: there is no display; --screenshot needs none");
    let events = EventLoop::with_user_event().build().map_err(no_display)?;
    let proxy = events.create_proxy();
    // With room for one picture, the replay runs no faster than the window draws.
    let (sender, pictures) = sync_channel(1);
    std::thread::spawn(move || {
        let result = replayer.show(&options, &mut unwatched, &mut |picture| {
            let shown = sender.send(picture).is_ok() && proxy.send_event(Wake::Picture).is_ok();
            if shown { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        proxy.send_event(Wake::Finished(result.map(drop).map_err(Into::into))).ok();
    });
    let title = format!("{} - Retake", printable(program));
    let mut screen = Screen { title, pictures, picture: None, surface: None, result: Ok(()) };
    events.run_app(&mut screen)?;
    screen.result
}

impl Screen {
    fn draw(&mut self, events: &ActiveEventLoop) -> Result<(), Box<dyn Error>> {
        let Some(picture) = &self.picture else { return Ok(()) };
        let (Some(width), Some(height)) = (NonZeroU32::new(picture.width), NonZeroU32::new(picture.height)) else {
            return Ok(());
        };
        let size = PhysicalSize::new(picture.width, picture.height);
        let surface = match &mut self.surface {
            Some(surface) => surface,
            empty => {
                let attributes = Window::default_attributes().with_title(&self.title).with_inner_size(size);
                let window = Rc::new(events.create_window(attributes.with_resizable(false))?);
                empty.insert(softbuffer::Surface::new(&softbuffer::Context::new(Rc::clone(&window))?, window)?)
            }
        };
        surface.resize(width, height)?;
        let mut buffer = surface.buffer_mut()?;
        for (pixel, [red, green, blue]) in buffer.iter_mut().zip(picture.rgb.as_chunks().0) {
            *pixel = u32::from_be_bytes([0, *red, *green, *blue]);
        }
        Ok(buffer.present()?)
    }

    fn redraw(&mut self, events: &ActiveEventLoop) {
        if let Err(error) = self.draw(events) {
            self.result = Err(anyhow!("cannot draw the window: {error}"));
            events.exit();
        }
    }
}

impl ApplicationHandler<Wake> for Screen {
    fn resumed(&mut self, _: &ActiveEventLoop) {}

    fn user_event(&mut self, events: &ActiveEventLoop, wake: Wake) {
        match wake {
            Wake::Picture => match &self.surface {
                Some(surface) => surface.window().request_redraw(),
                None => {
                    self.picture = self.pictures.try_recv().ok();
                    self.redraw(events);
                }
            },
            Wake::Finished(result) => {
                self.result = result;
                events.exit();
            }
        }
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => events.exit(),
            WindowEvent::KeyboardInput { event, .. } if event.logical_key == NamedKey::Escape => events.exit(),
            WindowEvent::RedrawRequested => {
                self.picture = self.pictures.try_recv().ok().or(self.picture.take());
                self.redraw(events);
            }
            _ => {}
        }
    }
}
