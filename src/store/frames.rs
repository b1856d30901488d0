//! zstd frames. Each thread keeps its coders, which are costly to make.

pub(crate) use coders::{compress, decompress};

#[cfg(not(target_family = "wasm"))]
mod coders {
    use std::cell::RefCell;
    use std::io;

    use zstd::bulk::{Compressor, Decompressor};

    thread_local! {
        static COMPRESSOR: RefCell<Compressor<'static>> = RefCell::default();
        static DECOMPRESSOR: RefCell<Decompressor<'static>> = RefCell::default();
    }

    pub(crate) fn compress(plain: &[u8], level: i32) -> io::Result<Vec<u8>> {
        COMPRESSOR.with_borrow_mut(|compressor| {
            compressor.set_compression_level(level)?;
            compressor.compress(plain)
        })
    }

    /// `None` unless the frame is sound and holds at most so many bytes. With no limit, it must state its size.
    pub(crate) fn decompress(frame: &[u8], most: Option<usize>) -> Option<Vec<u8>> {
        let stated = || usize::try_from(zstd::zstd_safe::get_frame_content_size(frame).ok()??).ok();
        let mut plain = Vec::new();
        plain.try_reserve_exact(most.or_else(stated)?).ok()?;
        DECOMPRESSOR
            .with_borrow_mut(|decompressor| decompressor.decompress_to_buffer(frame, &mut plain))
            .ok()?;
        Some(plain)
    }
}

/// zstd is written in C, and WebAssembly has no files to need it for.
#[cfg(target_family = "wasm")]
mod coders {
    pub(crate) fn compress(_: &[u8], _: i32) -> std::io::Result<Vec<u8>> {
        Err(std::io::ErrorKind::Unsupported.into())
    }

    pub(crate) fn decompress(_: &[u8], _: Option<usize>) -> Option<Vec<u8>> {
        None
    }
}
