//! Which images and buffers each event reads and writes, and what things are called.

use crate::listing::Stage;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Usage {
    /// By a key that means the same in every answer about this capture.
    pub resources: BTreeMap<u64, Resource>,
    /// One for each event of the outline.
    pub events: Vec<EventUsage>,
    /// What the last frame that has a picture presents.
    pub presented: Option<Slice>,
    /// By [`identity`](crate::identity), for those that have a label or say what they are called.
    pub shader_names: BTreeMap<u64, String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Resource {
    /// Such as "texture 12", as the calls have it.
    pub name: String,
    /// The program's own text.
    pub label: Option<String>,
    /// Such as "RGBA16F". Empty for a buffer.
    pub format: String,
    /// The width, the height, and the layers or slices. Zeros for a buffer.
    pub size: [u32; 3],
    pub levels: u32,
    pub samples: u32,
    pub bytes: u64,
}

/// One level and layer of an image.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Slice {
    pub resource: u64,
    pub level: u32,
    pub layer: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct EventUsage {
    /// Colour targets come first.
    pub uses: Vec<Use>,
    pub shaders: Vec<(Stage, u64)>,
    /// The label of what a draw or a clear renders to, where that is not a resource.
    pub target_label: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Use {
    pub resource: u64,
    pub access: Access,
    /// The level and the layer, if it is only one.
    pub part: Option<[u32; 2]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Access {
    Read,
    /// By a transfer, or by a shader that may store to it.
    Write,
    ColourTarget,
    DepthTarget,
}

impl Resource {
    pub fn title(&self) -> &str {
        self.label.as_deref().unwrap_or(&self.name)
    }

    pub fn is_image(&self) -> bool {
        self.size[0] > 0
    }

    pub fn level_size(&self, level: u32) -> [u32; 2] {
        [0, 1].map(|side| self.size[side].checked_shr(level).unwrap_or(0).max(1))
    }
}

impl Use {
    pub fn whole(resource: u64, access: Access) -> Self {
        Self { resource, access, part: None }
    }

    pub fn is_target(&self) -> bool {
        matches!(self.access, Access::ColourTarget | Access::DepthTarget)
    }

    pub fn writes(&self, slice: Slice) -> bool {
        self.access != Access::Read
            && self.resource == slice.resource
            && self.part.is_none_or(|part| part == [slice.level, slice.layer])
    }

    /// Its first, if it is of several.
    pub fn slice(&self) -> Slice {
        let [level, layer] = self.part.unwrap_or_default();
        Slice { resource: self.resource, level, layer }
    }
}

impl Usage {
    /// The event's first target, or the first image that it writes.
    pub fn target_of(&self, event: usize) -> Option<Slice> {
        let is_image = |key| self.resources.get(&key).is_some_and(Resource::is_image);
        let mut uses = self.events.get(event)?.uses.iter();
        uses.find(|it| it.access != Access::Read && is_image(it.resource)).map(Use::slice)
    }

    /// What is presented; or the game's own picture, if a translator only copies that to the window at the same size.
    pub fn games_picture(&self, translators_own: &[usize]) -> Option<Slice> {
        let presented = self.presented?;
        let size = |key: u64| self.resources.get(&key).map(|it| it.size);
        let last = self.events.iter().rposition(|event| event.uses.iter().any(|it| it.writes(presented)));
        let copied = last.filter(|event| translators_own.contains(event)).and_then(|event| {
            let mut uses = self.events[event].uses.iter();
            uses.find(|it| it.access == Access::Read && size(it.resource) == size(presented.resource))
        });
        Some(copied.map_or(presented, Use::slice))
    }

    /// For each resource, the events that write it and those that read it.
    pub fn users(&self) -> BTreeMap<u64, [Vec<usize>; 2]> {
        let mut users = BTreeMap::<u64, [Vec<usize>; 2]>::new();
        for (event, usage) in self.events.iter().enumerate() {
            for each in &usage.uses {
                let events = &mut users.entry(each.resource).or_default()[usize::from(each.access == Access::Read)];
                events.extend((events.last() != Some(&event)).then_some(event));
            }
        }
        users
    }
}

#[test]
fn a_translators_copy_of_the_same_size_is_looked_through() {
    let image = |side| Resource { size: [side, side, 1], ..Resource::default() };
    let picture = |game_side, translators_own: &[usize]| {
        let uses = vec![Use::whole(1, Access::ColourTarget), Use::whole(2, Access::Read)];
        let usage = Usage {
            resources: [(1, image(64)), (2, image(game_side))].into(),
            events: vec![EventUsage { uses, ..Default::default() }],
            presented: Some(Slice { resource: 1, level: 0, layer: 0 }),
            ..Default::default()
        };
        usage.games_picture(translators_own).unwrap().resource
    };
    assert_eq!([picture(64, &[0]), picture(32, &[0]), picture(64, &[])], [2, 1, 1]);
}
