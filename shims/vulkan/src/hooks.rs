//! An entry point for each device command that the layer intercepts, and the order of work around the driver's call.

use crate::commands::{self, CommandBuffer};
use crate::device::Device;
use crate::{address_commands, descriptor_table, entry_point, frames, live, tracking, usage};
use retake_runtime::guard::shielded;
use retake_vulkan_schema::{COMMANDS, Function, Slot, cmd, command_named, intercepted_commands};
use std::ffi::CStr;

macro_rules! hook {
    // The hot path: unless the command is logged or timed, this is a table look-up and a tail call.
    (Record $name:ident($buffer:ident: u64 $(, $arg:ident: $kind:ty)*) -> $result:ty) => {
        unsafe extern "system" fn $name($buffer: u64 $(, $arg: $kind)*) -> $result {
            #[inline(never)]
            unsafe extern "system" fn slowly($buffer: u64 $(, $arg: $kind)*) -> $result {
                // SAFETY: the program's own arguments.
                Slot::from_slot(unsafe { commands::record(cmd::$name, &[$buffer $(, $arg.into_slot())*]) })
            }
            // SAFETY: the program's own arguments, for a function of the same type.
            unsafe {
                let direct = CommandBuffer::cached($buffer).and_then(|buffer| {
                    buffer.record_quickly::<{ cmd::$name }, _>([$buffer $(, $arg.into_slot())*])
                });
                match direct {
                    Some(next) => std::mem::transmute::<Function, unsafe extern "system" fn(u64 $(, $kind)*) -> $result>(next)($buffer $(, $arg)*),
                    None => slowly($buffer $(, $arg)*),
                }
            }
        }
    };
    ($role:ident $name:ident($($arg:ident: $kind:ty),*) -> $result:ty) => {
        unsafe extern "system" fn $name($($arg: $kind),*) -> $result {
            // SAFETY: the program's own arguments.
            Slot::from_slot(unsafe { intercept(cmd::$name, &[$($arg.into_slot()),*]) })
        }
    };
}

macro_rules! hooks {
    ($($role:ident $name:ident $params:tt -> $result:ty;)*) => {
        #[allow(non_snake_case, clippy::unused_unit)]
        fn hook_for(command: u32) -> Option<Function> {
            match command {
                $(cmd::$name => {
                    hook!($role $name $params -> $result);
                    entry_point!($name)
                })*
                _ => None,
            }
        }
    };
}

intercepted_commands!(hooks);

pub fn named(name: &CStr) -> Option<Function> {
    command_named(name.to_str().ok()?).map_or_else(|| address_commands::named(name), hook_for)
}

unsafe fn intercept(command: u32, args: &[u64]) -> u64 {
    // SAFETY: each callee is given the arguments of a command that it handles.
    unsafe {
        match command {
            cmd::vkCmdPushDescriptorSetWithTemplate | cmd::vkCmdPushDescriptorSetWithTemplate2 => {
                commands::record(command, args)
            }
            cmd::vkQueueSubmit | cmd::vkQueueSubmit2 => frames::submit(&Device::of(args[0]), command, args),
            cmd::vkQueueBindSparse => crate::binds::bind_sparse(&Device::of(args[0]), args),
            cmd::vkQueuePresentKHR => frames::present(&Device::of(args[0]), args),
            cmd::vkGetDescriptorEXT | cmd::vkWriteResourceDescriptorsEXT | cmd::vkWriteSamplerDescriptorsEXT => {
                live::timed(command, || descriptor_table::calls::write(&Device::of(args[0]), command, args))
            }
            cmd::vkDestroyDevice => {
                let device = Device::of(args[0]);
                frames::device_ending(&device);
                commands::release(|buffer| std::ptr::eq(buffer.device(), &*device));
                device.forget();
                device.forward(command, args)
            }
            _ => tracked(&Device::of(args[0]), command, args),
        }
    }
}

/// Whatever frees a handle is tracked before the driver can hand the handle to another thread.
unsafe fn tracked(device: &std::sync::Arc<Device>, command: u32, args: &[u64]) -> u64 {
    // SAFETY: the arguments are valid for the command, and its outputs are read only if it succeeded.
    unsafe {
        commands::before(device, command, args);
        live::follow_labels(command, args);
        frames::before_host_call(device, command, args);
        shielded(|| tracking::before(&device.objects, command, args));
        let uses_queue = command == cmd::vkDeviceWaitIdle || COMMANDS[command as usize].name.starts_with("vkQueue");
        let using = uses_queue.then(|| device.using_queue());
        let result = live::timed(command, || usage::forward(device, command, args));
        drop(using);
        commands::after(device, command, args, result);
        shielded(|| tracking::after(device, &device.objects, command, args, result));
        if device.has_descriptor_memory {
            shielded(|| tracking::descriptor_memory::after(device, command, args, result));
        }
        frames::after_host_call(device, command, args, result);
        result
    }
}
