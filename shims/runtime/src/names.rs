//! What a process is called. Under Wine every executable is Wine's loader, so the name is the Windows program's.

use std::path::Path;

/// Parts of Wine, Steam and gamescope that run beside a game and use the GPU themselves.
const HELPERS: [&str; 8] =
    ["explorer.exe", "steam.exe", "xalia.exe", "steamwebhelper", "gameoverlayui", "gamescope", "mangoapp", "Xwayland"];

pub fn is_helper(name: &str) -> bool {
    HELPERS.iter().any(|helper| helper.eq_ignore_ascii_case(name))
}

/// Whether a name that a person gave means this program. Case does not matter, and `.exe` may be left out.
pub fn is_same(given: &str, name: &str) -> bool {
    let stem = |path: &str| {
        let file = file_name(path).to_lowercase();
        file.strip_suffix(".exe").unwrap_or(&file).to_owned()
    };
    stem(given) == stem(name)
}

/// `wine`, `wine64-preloader`, `wine-stable` and the like.
pub fn is_wine_loader(path: &str) -> bool {
    matches!(file_name(path).split(['-', '.']).next(), Some("wine" | "wine32" | "wine64"))
}

/// `application` is what the process told its Vulkan driver.
pub fn of_this_process(application: Option<&str>) -> String {
    of_process(Path::new("/proc/self"), application)
}

/// `process` is a folder in `/proc`. The name is empty if that cannot be read.
pub fn of_process(process: &Path, application: Option<&str>) -> String {
    let executable = process.join("exe").read_link().unwrap_or_default();
    let line = std::fs::read(process.join("cmdline")).unwrap_or_default();
    choose(&executable.to_string_lossy(), &String::from_utf8_lossy(&line), application).to_owned()
}

fn choose<'a>(executable: &'a str, command_line: &'a str, application: Option<&'a str>) -> &'a str {
    // Wine's vkd3d and wined3d give the name in Windows' code page.
    let application = application.filter(|name| !name.is_empty() && !name.contains(char::REPLACEMENT_CHARACTER));
    // Wine takes its loaders off the command line only once it has started.
    let is_wine = is_wine_loader(executable);
    let started_as = command_line.split('\0').find(|word| !(is_wine && is_wine_loader(word) && !is_exe(word)));
    let names = || [application, started_as.filter(|word| !word.is_empty())].into_iter().flatten();
    file_name(names().find(|name| is_exe(name)).or(names().next().filter(|_| is_wine)).unwrap_or(executable))
}

fn is_exe(name: &str) -> bool {
    name.rsplit_once('.').is_some_and(|(_, extension)| extension.eq_ignore_ascii_case("exe"))
}

/// Of a Unix or a Windows path.
pub(crate) fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

#[cfg(test)]
mod tests {
    use super::*;

    const WINE: &str = "/usr/lib/wine/wine64-preloader";

    #[test]
    fn a_windows_program_is_called_by_its_exe() {
        assert_eq!(choose(WINE, "C:\\My Games\\Cave 2.EXE\0-dx11\0", None), "Cave 2.EXE");
        assert_eq!(choose(WINE, "wine64-preloader\0/usr/lib/wine/wine64\0Z:\\cave.exe\0", None), "cave.exe");
        assert_eq!(choose(WINE, "cave\0other.exe\0", Some("cave.exe")), "cave.exe");
        assert_eq!(choose(WINE, "cave.exe\0", Some("The Cave Engine")), "cave.exe");
        assert_eq!(choose(WINE, "höhle.exe\0", Some("h\u{fffd}hle.exe")), "höhle.exe");
        assert_eq!(choose(WINE, "wine-cellar.exe\0", None), "wine-cellar.exe");
        assert_eq!(choose(WINE, "cave\0", None), "cave");
    }

    #[test]
    fn a_native_program_is_called_by_its_executable() {
        assert_eq!(choose("/usr/bin/editor", "./link\0notes.exe\0", Some("Editor")), "editor");
        assert_eq!(choose("/usr/lib/wine/wineserver", "wineserver\0-p0\0", None), "wineserver");
    }
}
