//! Meshes as binary glTF.

use crate::{Error, file_name};
use retake_replay::inspect::mesh::{Attribute, Primitives, Vertices};
use serde_json::{Map, Value, json};

const FLOAT: u32 = 5126;
const UNSIGNED_INT: u32 = 5125;
const ARRAY_BUFFER: u32 = 34962;
const ELEMENT_ARRAY_BUFFER: u32 = 34963;

/// As the draw reads it, with every attribute that is one for each vertex.
pub fn of_vertices(vertices: &Vertices) -> Result<Vec<u8>, Error> {
    let position =
        vertices.position().ok_or_else(|| Error::unfit("the draw has no attribute that could be a position"))?;
    let (count, mut file) = (vertices.attributes[position].values.len(), Builder::default());
    file.attribute("POSITION".into(), 3, &vertices.attributes[position].values);
    for (at, attribute) in vertices.attributes.iter().enumerate() {
        if at != position && !attribute.is_per_instance && attribute.values.len() >= count {
            let name = semantic(attribute).filter(|name| !file.attributes.contains_key(*name));
            let name = name.map_or_else(|| format!("_{}", file_name(&attribute.name).to_uppercase()), Into::into);
            file.attribute(name, attribute.components.clamp(1, 4), &attribute.values[..count]);
        }
    }
    let (corners, each) = (vertices.corners(), vertices.topology.corners());
    let whole = corners.chunks_exact(each).filter(|corners| corners.iter().all(|at| (*at as usize) < count));
    file.finish(each, &whole.flatten().copied().collect::<Vec<_>>())
}

/// As it reaches the rasteriser, divided by w. The values before that are in `_CLIP`.
pub fn of_primitives(primitives: &Primitives) -> Result<Vec<u8>, Error> {
    let divided: Vec<[f32; 4]> = primitives.positions.iter().map(|clip| clip.map(|value| value / clip[3])).collect();
    let mut file = Builder::default();
    file.attribute("POSITION".into(), 3, &divided);
    file.attribute("_CLIP".into(), 4, &primitives.positions);
    file.finish(primitives.corners, &Vec::from_iter(0..divided.len() as u32))
}

/// What glTF calls it, if its name and its values fit.
fn semantic(attribute: &Attribute) -> Option<&'static str> {
    let (name, values) = (attribute.name.to_lowercase(), &attribute.values);
    let is_unit = |[x, y, z, _]: &[f32; 4]| (x * x + y * y + z * z - 1.0).abs() < 0.01;
    match attribute.components {
        2 if name.contains("uv") || name.contains("tex") => Some("TEXCOORD_0"),
        3 if name.contains("normal") && values.iter().all(is_unit) => Some("NORMAL"),
        3 | 4 if name.contains("colo") && values.as_flattened().iter().all(|it| (0.0..=1.0).contains(it)) => {
            Some("COLOR_0")
        }
        _ => None,
    }
}

#[derive(Default)]
struct Builder {
    data: Vec<u8>,
    views: Vec<Value>,
    accessors: Vec<Value>,
    attributes: Map<String, Value>,
}

impl Builder {
    fn add(&mut self, bytes: &[u8], target: u32, mut accessor: Value) -> usize {
        accessor["bufferView"] = self.views.len().into();
        self.views
            .push(json!({"buffer": 0, "byteOffset": self.data.len(), "byteLength": bytes.len(), "target": target}));
        self.data.extend_from_slice(bytes);
        self.accessors.push(accessor);
        self.accessors.len() - 1
    }

    fn attribute(&mut self, name: String, components: usize, values: &[[f32; 4]]) {
        // glTF allows no infinity and no NaN.
        let finite = |value: &f32| if value.is_finite() { *value } else { 0.0 };
        let flat: Vec<f32> = values.iter().flat_map(|value| value[..components].iter().map(finite)).collect();
        let bound = |pick: fn(f32, f32) -> f32| -> Vec<_> {
            (0..components).map(|at| flat.iter().skip(at).step_by(components).copied().reduce(pick)).collect()
        };
        let kind = ["SCALAR", "VEC2", "VEC3", "VEC4"][components - 1];
        let accessor = json!({"componentType": FLOAT, "count": values.len(), "type": kind, "min": bound(f32::min), "max": bound(f32::max)});
        let added = self.add(bytemuck::cast_slice(&flat), ARRAY_BUFFER, accessor);
        self.attributes.insert(name, added.into());
    }

    fn finish(mut self, corners: usize, indices: &[u32]) -> Result<Vec<u8>, Error> {
        if indices.is_empty() {
            return Err(Error::unfit("the draw has no whole primitive"));
        }
        let accessor = json!({"componentType": UNSIGNED_INT, "count": indices.len(), "type": "SCALAR"});
        let indices = self.add(bytemuck::cast_slice(indices), ELEMENT_ARRAY_BUFFER, accessor);
        // Points, lines and triangles.
        let mode = [0, 1, 4][corners.clamp(1, 3) - 1];
        let document = json!({
            "asset": {"version": "2.0", "generator": "Retake"},
            "scene": 0,
            "scenes": [{"nodes": [0]}],
            "nodes": [{"mesh": 0}],
            "meshes": [{"primitives": [{"attributes": self.attributes, "indices": indices, "mode": mode}]}],
            "accessors": self.accessors,
            "bufferViews": self.views,
            "buffers": [{"byteLength": self.data.len()}],
        });
        let header = gltf::binary::Header { magic: *b"glTF", version: 2, length: 0 };
        let file = gltf::Glb { header, json: document.to_string().into_bytes().into(), bin: Some(self.data.into()) };
        file.to_vec().map_err(Error::unfit)
    }
}
