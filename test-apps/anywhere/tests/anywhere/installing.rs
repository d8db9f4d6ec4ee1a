//! What is installed stands alone: old glibc, no checkout, completions and a manual.

use crate::*;

pub fn add(suite: &mut Suite) {
    suite.add("install-shims-need-only-glibc-2-17", shims_need_only_old_glibc);
    suite.add("install-from-a-release", from_a_release);
}

fn shims_need_only_old_glibc(sandbox: &mut Sandbox) {
    let folder = start_shell(sandbox, "retake run -- sh -c 'dirname ${LD_PRELOAD%%:*}'").finish().ok().stdout;
    for shim in ["process", "gl", "vulkan"] {
        let path = format!("{}/libretake_{shim}.so", folder.trim());
        let needs = sandbox.run(&["readelf", "--wide", "--dynamic", "--version-info", "--dyn-syms", &path]).ok().stdout;
        for library in needs.lines().filter(|line| line.contains("(NEEDED)")) {
            assert!(
                ["[libc.", "[libm.", "[libdl.", "[libpthread.", "[ld-linux"].iter().any(|name| library.contains(name)),
                "{library}"
            );
        }
        let minors = needs
            .split("GLIBC_2.")
            .skip(1)
            .map(|rest| rest.split(['.', ' ', ')']).next().unwrap().parse::<u32>().unwrap());
        assert!(minors.max().unwrap() <= 17, "{shim}");
        // A function that lost its version must be one that 2.17 has, in libdl, libpthread or libm.
        let is_old =
            |name: &str| ["dl", "pthread_", "exp", "log", "pow", "fmod"].iter().any(|start| name.starts_with(start));
        let unversioned = needs.lines().filter(|line| line.contains("GLOBAL DEFAULT  UND") && !line.contains('@'));
        let too_new: Vec<_> =
            unversioned.filter_map(|line| line.rsplit(' ').next()).filter(|name| !is_old(name)).collect();
        assert!(too_new.is_empty(), "{shim} needs {too_new:?}");
    }
}

fn from_a_release(sandbox: &mut Sandbox) {
    sandbox.run(&[&repository("scripts/release"), "--binary", &program("retake"), "--output", "."]).ok();
    let unpack = "sha256sum --check *.sha256 && mkdir prefix && tar -C prefix --strip-components 1 -xf retake-*.tar.gz";
    sandbox.run(&["sh", "-c", unpack]).ok();
    sandbox.run(&["prefix/bin/retake", "run", "--", "true"]).ok().says("loaded the shims");

    let manual = sandbox.run(&["man", "--warnings", "-l", "prefix/share/man/man1/retake.1"]).ok();
    assert!(manual.stderr.is_empty() && manual.stdout.contains("--until-draw") && !manual.stdout.contains("WORKER"));
    let complete = "source prefix/share/bash-completion/completions/retake; \
                    COMP_WORDS=(retake run --hot); COMP_CWORD=2; _retake retake --hot run; echo $COMPREPLY";
    assert_eq!(sandbox.run(&["bash", "-c", complete]).ok().stdout, "--hotkey\n");
    assert!(sandbox.path("prefix/include/retake.h").exists());
}
