//! Whose a function is, by the names of its module, its source file and itself.

use retake_format::live::Owner;

/// The starts of modules' names, in lower case.
const COMPILERS: &str = "libllvm libnvidia-glvkspirv libnvidia-gpucomp libvkd3d-shader d3dcompiler_";
const DRIVERS: &str = "libgl. libglx libgles libgldispatch libglapi libegl libopengl libgallium libvulkan libvk libdrm \
    libgbm libnvidia libcuda amdvlk libretake libdxvk libvkd3d libmangohud d3d8. d3d9. d3d10 d3d11. d3d12 ddraw. dxgi. \
    wined3d. winevulkan. vulkan-1. opengl32.";
/// Wine's Linux side runs on a stack of its own, so its time cannot be charged to the game's function that called it.
const WINE: [&str; 2] = ["ntdll.so", "win32u.so"];
const SYSTEM: &str = "[vdso] ld-linux libc. libc- libm. libm- libmvec. libdl librt libpthread libgcc libstdc++ libc++ \
    ntdll. kernel32. kernelbase. ucrtbase. msvcrt. msvcp vcruntime wow64 win32u. wine-preloader wine64-preloader";
/// Inside a driver that has its symbols.
const COMPILER_FUNCTIONS: &str =
    "nir_ spirv_to_nir aco:: llvm:: lp_build gallivm_ brw_compile _mesa_glsl_ dxvk::DxbcCompiler";
const SYSTEM_FUNCTIONS: &str = "std:: core:: alloc:: <std:: <core:: <alloc:: __gnu_cxx::";
const SYSTEM_FOLDERS: &str = "/rustc/ /usr/include/ /usr/lib/gcc/";

pub fn owner(module: &str, function: &str, file: Option<&str>) -> Owner {
    let (module, starts) =
        (module.to_lowercase(), |text: &str, list: &str| list.split(' ').any(|it| text.starts_with(it)));
    let is_driver = starts(&module, DRIVERS) || module.ends_with("_dri.so") || WINE.contains(&module.as_str());
    if starts(&module, COMPILERS) || (is_driver && starts(function, COMPILER_FUNCTIONS)) {
        Owner::Compiler
    } else if is_driver {
        Owner::Driver
    } else if starts(&module, SYSTEM)
        || starts(function, SYSTEM_FUNCTIONS)
        || file.is_some_and(|it| starts(it, SYSTEM_FOLDERS))
    {
        Owner::System
    } else {
        Owner::Program
    }
}

#[test]
fn a_game_s_libraries_are_not_taken_for_the_driver_s() {
    let modules = [
        "libglfw.so.3",
        "libGL.so.1",
        "radeonsi_dri.so",
        "libLLVM-15.so.1",
        "libc.so.6",
        "libcurl.so",
        "d3d11-64.exe",
        "ntdll.dll",
        "ntdll.so",
    ];
    use Owner::*;
    assert_eq!(
        modules.map(|module| owner(module, "f", None)),
        [Program, Driver, Driver, Compiler, System, Program, Program, System, Driver]
    );
}
