//! The scenes. The build script lists the files of `scenes/`; each needs its line here.

mod aliased_memory;
mod compute;
mod debug_labels;
mod depth_images;
mod descriptor_indexing;
mod destroyed_parents;
mod device_addresses;
mod dynamic_rendering;
mod dynamic_state;
mod frame_boundary;
mod ignored_pointers;
mod image_layouts;
mod indirect_draws;
mod mapped_memory;
mod multisampling;
mod never_presenting;
mod pipeline_libraries;
mod planted;
mod push_descriptors;
mod queries;
mod recorded_ahead;
mod recorded_once;
mod render_pass_feedback;
mod secondaries;
mod several_queues;
mod subpasses;
mod swapchain_recreation;
mod synchronization2;
mod threads;
mod timeline_semaphores;
mod transient_objects;
mod triangle;
mod unused_resources;
mod update_templates;

pub const SCENES: &[(&str, crate::Scene)] = include!(concat!(env!("OUT_DIR"), "/scenes.rs"));
