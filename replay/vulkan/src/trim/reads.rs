//! Replays a capture with shaders that mark what they read through device addresses and large arrays of descriptors.

use super::Reads;
use crate::checked_script::CheckedScript;
use crate::device::Device;
use crate::objects::Objects;
use crate::player::Player;
use crate::timed::TimedPlayer;
use crate::{failed, resources};
use ash::vk::{self, BufferUsageFlags as Usage, Handle};
use retake_format::{Capture, Value};
use retake_replay::{Error, PictureCheck, Progress, Session};
use retake_spirv::{Module, ReadMarks};
use retake_vulkan_schema::spirv::Requirements;
use retake_vulkan_schema::view::{VkBufferDeviceAddressInfo, VkShaderCreateInfoEXT, VkShaderModuleCreateInfo};
use retake_vulkan_schema::{Class, Fields, Script, View, cmd, field, make, set};

const TABLE_BYTES: u64 = 4 * (ReadMarks::PAGES + ReadMarks::ELEMENTS);

/// Loads a driver. The reads are the captured frames' own only if the picture is exact.
pub fn watch_reads(
    capture: &Capture,
    device: Option<&str>,
    progress: &Progress,
) -> Result<(Reads, PictureCheck), Error> {
    let script = Script::read(capture)?;
    let (checked, device) = (CheckedScript::new(&script, Some(capture))?, Device::new(&script, device)?);
    let needed = [field::bufferDeviceAddress, field::fragmentStoresAndAtomics, field::vertexPipelineStoresAndAtomics];
    if let Some(feature) = needed.into_iter().find(|feature| !device.offers.has(feature)) {
        return Err(device.lacks(feature));
    }
    let mut own = Player::without_frames(&Objects::new(&device, &checked), progress);
    let (table, marks) = make_table(&mut own)?;

    let (marking, marks_all_picks) = marking_script(capture, marks, progress)?;
    let marking = CheckedScript::new(&marking, Some(capture))?;
    let mut timed = TimedPlayer::new(Player::new(&device, &marking, progress)?);
    let mut session = Session::new(&mut timed, capture, progress);
    session.check_picture()?;
    let picture = session.picture();

    // SAFETY: the table is live, and has the usage.
    let read = own.record(|it| unsafe { it.job.read_buffer(table, 0, TABLE_BYTES) }.map_err(failed("reading marks")));
    let (job, region) = read?;
    let (words, mut reads) = (job.bytes(region).as_chunks::<4>().0, Vec::new());
    let asked = script.setup().iter().filter(|call| call.command == cmd::vkGetBufferDeviceAddress);
    for buffer in asked.filter_map(VkBufferDeviceAddressInfo::of).map(|info| info.buffer()) {
        let start = address_of(&timed.player.objects, buffer.0)?;
        let end = start.saturating_add(buffer.info(&script).map_or(0, |info| info.size()));
        let pages = start / ReadMarks::PAGE_BYTES..end.div_ceil(ReadMarks::PAGE_BYTES);
        let offset = |page: u64| page.saturating_mul(ReadMarks::PAGE_BYTES).clamp(start, end) - start;
        let marked = pages.filter(|page| words[ReadMarks::word_of(*page)] != [0; 4]);
        reads.extend(marked.map(|page| (buffer.0, offset(page)..offset(page + 2))));
    }
    let elements = (0..).zip(&words[ReadMarks::PAGES as usize..]).filter(|(_, word)| **word != [0; 4]);
    let elements = marks_all_picks.then(|| elements.map(|(element, _)| element).collect());
    Ok((Reads { addressed: reads, elements }, picture))
}

fn make_table(own: &mut Player) -> Result<(vk::Buffer, ReadMarks), Error> {
    let usage = Usage::SHADER_DEVICE_ADDRESS | Usage::STORAGE_BUFFER | Usage::TRANSFER_SRC | Usage::TRANSFER_DST;
    let info = make!(VkBufferCreateInfo { size: TABLE_BYTES, usage: usage });
    let id = own.objects.create_own(make!(vkCreateBuffer(pCreateInfo: info)))?;
    resources::give_memory(&mut own.objects, &[(Class::Buffer, id)])?;
    own.record(|recorder| recorder.call(make!(vkCmdFillBuffer(dstBuffer: id, size: vk::WHOLE_SIZE)), 0))?;
    Ok((own.objects.vk(Class::Buffer, id)?, ReadMarks { address: address_of(&own.objects, id)? }))
}

fn address_of(objects: &Objects, buffer: u64) -> Result<u64, Error> {
    let call = make!(vkGetBufferDeviceAddress(pInfo: make!(VkBufferDeviceAddressInfo { buffer: buffer })));
    let (prepared, device) = (objects.prepare(&call)?, objects.device);
    // SAFETY: the buffer is bound, and was made to have an address.
    Ok(unsafe { prepared.call(device.function(call.command)?, device.api.handle().as_raw()) })
}

/// The capture's script, with its shaders changed, and whether they mark every pick of a descriptor.
fn marking_script(capture: &Capture, marks: ReadMarks, progress: &Progress) -> Result<(Script, bool), Error> {
    let mut script = Script::read(capture)?;
    let (total, mut marks_all_picks) = (script.setup_calls, true);
    for (position, call) in script.calls[..total].iter_mut().enumerate() {
        progress.step("changing shaders", position, total)?;
        let mut changed = Ok(());
        call.visit_mut(&mut |_, value| {
            if changed.is_ok() {
                changed = change_shader(capture, value, marks, position).map(|all| marks_all_picks &= all);
            }
        });
        changed?;
    }
    Ok((script, marks_all_picks))
}

/// Changes a value if it is the info of a shader with something to mark. Returns whether no pick of it goes unmarked.
fn change_shader(capture: &Capture, info: &mut Value, marks: ReadMarks, position: usize) -> Result<bool, Error> {
    let of_module = VkShaderModuleCreateInfo::of(info).map(|module| module.pCode());
    let is_module = of_module.is_some();
    let Some(code) = of_module.or_else(|| Some(VkShaderCreateInfoEXT::of(info)?.pCode())) else { return Ok(true) };
    let code = capture.bytes(code)?.unwrap_or_default();
    let (module, uses_addresses) = (Module::parse(code), Requirements::of(code).is_some_and(|it| it.uses_addresses()));
    let marks_all_picks = module.as_ref().is_some_and(Module::marks_all_picks);
    if !uses_addresses && !module.as_ref().is_some_and(Module::has_large_arrays) {
        return Ok(marks_all_picks);
    }
    let words = module.and_then(|module| module.marking_reads(marks)).ok_or_else(|| {
        Error::Unavailable(format!("the shader of call {position} reads through addresses in a way that is not known"))
    })?;
    let code: Vec<_> = words.into_iter().flat_map(u32::to_le_bytes).collect();
    match is_module {
        true => set!(info, VkShaderModuleCreateInfo { pCode: &code[..] }),
        false => set!(info, VkShaderCreateInfoEXT { pCode: &code[..] }),
    }
    Ok(marks_all_picks)
}
