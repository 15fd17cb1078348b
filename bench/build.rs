//! Compiles Jolt for the peers, if the driver has said where its source is.

#[cfg(not(feature = "peers"))]
fn main() {}

/// It is one translation unit, so that anything can be inlined anywhere. The flags are those of Jolt's `Distribution` build.
#[cfg(feature = "peers")]
fn main() -> Result<(), Box<dyn std::error::Error>> {
    use std::path::{Path, PathBuf};

    println!("cargo::rerun-if-env-changed=JOLT_SOURCE");
    println!("cargo::rerun-if-changed=jolt/adapter.cpp");
    let Some(source) = std::env::var_os("JOLT_SOURCE") else { return Ok(()) };
    let mut text = String::new();
    for entry in walkdir::WalkDir::new(Path::new(&source).join("Jolt")).sort_by_file_name() {
        let path = entry?.into_path();
        // It is not needed, and shares the names of two private functions with another file.
        if path.extension().is_some_and(|extension| extension == "cpp") && !path.ends_with("Character.cpp") {
            text += &format!("#include \"{}\"\n", path.display());
        }
    }
    let unit = PathBuf::from(std::env::var("OUT_DIR")?).join("jolt.cpp");
    std::fs::write(&unit, text + "#include \"adapter.cpp\"\n")?;
    let mut build = cc::Build::new();
    build.cpp(true).std("c++17").warnings(false).include(source).include("jolt").file(unit);
    for flag in ["-fno-rtti", "-fno-exceptions", "-ffp-contract=off", "-fvisibility=hidden"] {
        build.flag_if_supported(flag);
    }
    Ok(build.try_compile("jolt")?)
}
