//! Choosing where liquid runs.

use super::{Folder, finished};

#[test]
fn with_no_adapter_gpu_is_an_error_and_auto_uses_the_cpu() {
    let folder = Folder::new();
    folder.write("drop.toml", "[[liquid]]\nspacing = 0.25");
    // This build has no such backend, so it finds no adapter on any machine.
    let call =
        |arguments, status| finished(folder.command(arguments).env("WGPU_BACKEND", "webgpu").output().unwrap(), status);
    for arguments in ["run drop.toml --steps 2 --set liquid_device=gpu", "check drop.toml --set liquid_device=gpu"] {
        let (out, errors) = call(arguments, 1);
        assert!(out.is_empty() && errors.contains("`liquid_device` is `gpu`, but no graphics adapter"), "{errors}");
    }
    let summary: serde_json::Value = serde_json::from_str(&call("run drop.toml --steps 2 --json", 0).0).unwrap();
    assert_eq!((&summary["liquid"]["particles"], &summary["liquid"]["on_gpu"]), (&64.into(), &false.into()));
    call("run scene.toml --steps 2 --set liquid_device=gpu", 0);
}
