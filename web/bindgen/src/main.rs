//! `bindgen MODULE FOLDER`. The `wasm-bindgen` command must have the very version of the crate, which Cargo.lock sees to here.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [module, folder] = <[String; 2]>::try_from(Vec::from_iter(std::env::args().skip(1)))
        .map_err(|_| "give the module and the folder to write to")?;
    let mut bindgen = wasm_bindgen_cli_support::Bindgen::new();
    Ok(bindgen
        .input_path(module)
        .web(true)?
        .typescript(true)
        .omit_default_module_path(true)
        .generate(folder)?)
}
