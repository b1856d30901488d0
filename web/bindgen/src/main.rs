//! `bindgen MODULE FOLDER` writes the module's JavaScript, the module, and a packed copy for the page.
//! The `wasm-bindgen` command must have the very version of the crate, which Cargo.lock sees to here.

use std::fs;
use std::io::Write;
use std::path::PathBuf;

use lzma_rust2::{XzOptions, XzWriter};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [module, folder] =
        <[PathBuf; 2]>::try_from(Vec::from_iter(std::env::args_os().skip(1).map(Into::into)))
            .map_err(|_| "give the module and the folder to write to")?;
    wasm_bindgen_cli_support::Bindgen::new()
        .input_path(module)
        .web(true)?
        .typescript(true)
        .remove_name_section(true)
        .remove_producers_section(true)
        .omit_default_module_path(true)
        .generate(&folder)?;

    // A plain host packs nothing, and gzip would leave two fifths more. Instructions have no alignment, so no bits of the
    // position are worth modelling.
    let mut options = XzOptions::with_preset(6);
    let lzma = &mut options.lzma_options;
    (lzma.lc, lzma.pb, lzma.nice_len, lzma.dict_size) = (4, 0, 273, 4 << 20);
    let mut packed = XzWriter::new(Vec::new(), options)?;
    packed.write_all(&fs::read(folder.join("engine_bg.wasm"))?)?;
    Ok(fs::write(folder.join("engine.xz"), packed.finish()?)?)
}
