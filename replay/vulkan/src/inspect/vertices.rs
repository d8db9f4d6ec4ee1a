//! The indices and attributes that a draw reads. Each step needs what the one before has read, and takes a pass.

use super::watch::{Read, read_range, watch};
use crate::bound::{Bound, fixed};
use crate::player::Player;
use ash::vk::{self, ImageAspectFlags as Aspect};
use retake_format::Call;
use retake_replay::Error;
use retake_replay::inspect::mesh::{Attribute, DrawPart, MAX_VERTICES, Vertices, too_many_vertices};
use retake_replay::inspect::variables::Number;
use retake_vulkan_schema::images::{ImageShape, Part};
use retake_vulkan_schema::view::{Indirect, vkCmdDraw, vkCmdDrawIndexed, vkCmdDrawMultiEXT, vkCmdDrawMultiIndexedEXT};
use retake_vulkan_schema::{View, cmd, format, texels};
use std::ops::Range;

/// A draw's count, its instances, its first vertex or index, what is added to each index, and its first instance.
type Arguments = [u32; 5];

pub fn read(player: &mut Player, event: usize) -> Result<Read<Vertices>, Error> {
    match read_all(player, event) {
        Err(Error::Request(why)) => Ok(Err(why)),
        read => read.map(Ok),
    }
}

fn read_all(player: &mut Player, event: usize) -> Result<Vertices, Error> {
    let source = player.objects.source;
    let (bound, call) = (Bound::at(source, event), &source.script.calls[source.outline.events[event].call]);
    let (draws, is_indexed) = arguments(player, event, call)?;
    if draws.iter().map(|draw| draw[0] as usize).sum::<usize>() > MAX_VERTICES {
        return Err(Error::Request(too_many_vertices()));
    }
    let stored = bound.index_buffer().filter(|_| is_indexed);
    let range = |(buffer, offset, size): (u64, u64, usize), [count, _, first, ..]: Arguments| {
        (buffer, offset + u64::from(first) * size as u64..offset + (u64::from(first) + u64::from(count)) * size as u64)
    };
    let mut bytes =
        before(player, event, draws.iter().filter_map(|draw| Some(range(stored?, *draw))).collect())?.into_iter();
    let part = |&[count, instances, first, added, first_instance]: &Arguments| {
        let indices = stored.zip(bytes.next()).map(|((.., size), bytes)| {
            bytes.chunks(size).filter_map(|index| Some(Number::Unsigned(size).read(index)? as u32)).collect()
        });
        let base = if is_indexed { i64::from(added as i32) } else { first.into() };
        DrawPart {
            base,
            count: count as usize,
            indices,
            instances: first_instance..first_instance.saturating_add(instances),
        }
    };
    let restart = stored
        .filter(|_| bound.number(source.script, fixed::RESTART) != 0)
        .map(|(.., size)| u32::MAX >> (32 - 8 * size));
    let mut vertices = Vertices::new(bound.topology(source.script), draws.iter().map(part).collect(), restart)
        .map_err(Error::Request)?;

    let shaders = bound.shaders(source.script)?;
    let module = shaders
        .iter()
        .find(|it| it.stage == vk::ShaderStageFlags::VERTEX)
        .and_then(|it| it.parse(&player.objects).ok());
    let (inputs, (mut attributes, bindings)) =
        (module.map(|it| it.inputs()).unwrap_or_default(), bound.vertex_input(source.script));
    attributes.sort_by_key(|attribute| attribute.location());
    let (mut ranges, mut layouts) = (Vec::new(), Vec::new());
    for attribute in attributes {
        let binding = bindings.iter().find(|it| it.binding() == attribute.binding());
        let Some((binding, format)) = binding.zip(format(attribute.format().as_raw() as u32)) else { continue };
        let Some((buffer, offset, stride)) = bound.vertex_buffer(source.script, *binding).filter(|it| it.0 != 0) else {
            continue;
        };
        let is_per_instance = binding.inputRate() == vk::VertexInputRate::INSTANCE;
        let elements = if is_per_instance { &vertices.instances } else { &vertices.span };
        let (count, size) = (elements.len().min(MAX_VERTICES) as u64, u64::from(format.block_bytes));
        let start = offset + u64::from(attribute.offset()) + u64::from(elements.start) * stride;
        ranges.push((buffer, start..start + count.checked_sub(1).map_or(0, |last| last * stride + size)));
        layouts.push((format, count as usize, stride as usize));
        let name = inputs.iter().find(|it| it.location == attribute.location()).and_then(|it| it.name.clone());
        vertices.attributes.push(Attribute {
            name: name.unwrap_or_else(|| format!("location {}", attribute.location())),
            format: format.name.trim_start_matches("VK_FORMAT_").into(),
            components: format.components.len().min(4),
            is_per_instance,
            values: Vec::new(),
        });
    }
    for ((attribute, (format, count, stride)), bytes) in
        vertices.attributes.iter_mut().zip(layouts).zip(before(player, event, ranges)?)
    {
        let size = format.block_bytes as usize;
        let packed: Vec<u8> =
            (0..count).map_while(|index| bytes.get(index * stride..)?.get(..size)).flatten().copied().collect();
        // An attribute is decoded as a row of texels is.
        let row = ImageShape {
            format,
            extent: [(packed.len() / size.max(1)) as u32, 1, 1],
            mips: 1,
            layers: 1,
            samples: 1,
            is_volume: false,
        };
        attribute.values =
            texels::values(&row, Part { aspect: Aspect::COLOR, mip: 0, layer: 0 }, 0, &packed).unwrap_or_default();
    }
    Ok(vertices)
}

/// Of each draw in the call, and whether they are indexed.
fn arguments(player: &mut Player, event: usize, call: &Call) -> Result<(Vec<Arguments>, bool), Error> {
    if let Some(it) = vkCmdDraw::of(call) {
        return Ok((vec![[it.vertexCount(), it.instanceCount(), it.firstVertex(), 0, it.firstInstance()]], false));
    } else if let Some(it) = vkCmdDrawIndexed::of(call) {
        return Ok((
            vec![[it.indexCount(), it.instanceCount(), it.firstIndex(), it.vertexOffset() as u32, it.firstInstance()]],
            true,
        ));
    } else if let Some(all) = vkCmdDrawMultiEXT::of(call) {
        let draws = all
            .pVertexInfo()
            .map(|it| [it.vertexCount(), all.instanceCount(), it.firstVertex(), 0, all.firstInstance()]);
        return Ok((draws.collect(), false));
    } else if let Some(all) = vkCmdDrawMultiIndexedEXT::of(call) {
        let added = |own: i32| all.pVertexOffset().unwrap_or(own) as u32;
        let draws = all.pIndexInfo().map(|it| {
            [it.indexCount(), all.instanceCount(), it.firstIndex(), added(it.vertexOffset()), all.firstInstance()]
        });
        return Ok((draws.collect(), true));
    }
    let is_indexed = matches!(call.command, cmd::vkCmdDrawIndexedIndirect | cmd::vkCmdDrawIndexedIndirectCount);
    let is_plain = is_indexed || matches!(call.command, cmd::vkCmdDrawIndirect | cmd::vkCmdDrawIndirectCount);
    let it = Indirect::of(call)
        .filter(|_| is_plain)
        .ok_or_else(|| Error::Request("it reads no list of vertices that Retake knows".into()))?;
    let (most, size) = (it.drawCount().or(it.maxDrawCount()).unwrap_or(1) as usize, if is_indexed { 20 } else { 16 });
    let stride = if most > 1 { it.stride().unwrap_or(0) as usize } else { size };
    let mut ranges = vec![(it.buffer().0, it.offset()..it.offset() + (most.saturating_sub(1) * stride + size) as u64)];
    ranges.extend(it.countBuffer().zip(it.countBufferOffset()).map(|(buffer, offset)| (buffer.0, offset..offset + 4)));
    let read = before(player, event, ranges)?;
    let count = read
        .get(1)
        .and_then(|bytes| bytes.first_chunk())
        .map_or(most, |count| most.min(u32::from_le_bytes(*count) as usize));
    let draw =
        |index: usize| match bytemuck::pod_collect_to_vec::<u8, u32>(read[0].get(index * stride..)?.get(..size)?)[..] {
            [count, instances, first, first_instance] => Some([count, instances, first, 0, first_instance]),
            ref all => all.try_into().ok(),
        };
    Ok(((0..count).map_while(draw).filter(|draw| draw[0] > 0 && draw[1] > 0).collect(), is_indexed))
}

/// As much of each range as lies in its buffer, just before the event.
fn before(player: &mut Player, event: usize, ranges: Vec<(u64, Range<u64>)>) -> Result<Vec<Vec<u8>>, Error> {
    if ranges.is_empty() {
        return Ok(Vec::new());
    }
    let read = watch(player, &[event], |recorder, moment| {
        ranges
            .iter()
            .filter(|_| !moment.is_after)
            .map(|(buffer, range)| read_range(recorder, *buffer, range.clone()))
            .collect()
    })?;
    let or_empty = |read: Read<Vec<u8>>| {
        read.or_else(|why| if why == super::watch::AT_ITS_END { Ok(Vec::new()) } else { Err(Error::Request(why)) })
    };
    read.into_iter().map(or_empty).collect()
}
