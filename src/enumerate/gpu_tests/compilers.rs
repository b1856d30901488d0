//! Checks that compilers other than this machine's accept the shaders.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;

use serde_json::{Value, json};

use crate::enumerate::kernels;

#[test]
fn every_kernel_translates_to_spir_v_msl_and_hlsl() {
    use naga::back::{hlsl, msl, pipeline_constants, spv};
    use naga::valid::{Capabilities, ValidationFlags, Validator};

    for kernel in kernels() {
        // The baseline of WebGPU has eight storage buffers, and every kernel has three beside its own.
        assert!(kernel.buffers.len() <= 5, "{}", kernel.name);
        let module = naga::front::wgsl::parse_str(kernel.text).unwrap();
        // No capability beyond the baseline, so no 64-bit atomics.
        let info = Validator::new(ValidationFlags::all(), Capabilities::empty()).validate(&module).unwrap();
        let widths = if kernel.text.contains("override KEY_WORDS") { 1..=4 } else { 0..=0 };
        for words in widths {
            let constants =
                (words > 0).then(|| ("KEY_WORDS".to_owned(), f64::from(words))).into_iter().collect();
            let (module, info) =
                pipeline_constants::process_overrides(&module, &info, None, &constants).unwrap();
            assert!(!spv::write_vec(&module, &info, &Default::default(), None).unwrap().is_empty());
            let (metal, _) = msl::write_string(
                &module,
                &info,
                &msl::Options { lang_version: (2, 0), ..Default::default() },
                &Default::default(),
            )
            .unwrap();
            let (mut direct, options, pipeline) = (String::new(), Default::default(), Default::default());
            hlsl::Writer::new(&mut direct, &options, &pipeline).write(&module, &info, None).unwrap();
            assert!(metal.contains("kernel void") && direct.contains("[numthreads("), "{}", kernel.name);
        }
    }
}

/// Whether a line of WGSL assigns a value that has a `||` or a `&&` in it.
fn assigns_a_short_circuit(line: &str) -> bool {
    let is_assignment = |word: &str| word.ends_with('=') && !matches!(word, "==" | "!=" | "<=" | ">=");
    line.split([';', '{']).any(|statement| {
        statement
            .split_whitespace()
            .skip_while(|word| !is_assignment(word))
            .any(|word| matches!(word, "||" | "&&"))
    })
}

/// NVIDIA's compiler can get that wrong: see docs/kernels.md.
#[test]
fn no_kernel_assigns_a_short_circuit() {
    assert!(assigns_a_short_circuit("is_flawed = is_flawed || !is_less(key_at(run, at - 1u), key);"));
    for kernel in kernels() {
        assert_eq!(kernel.text.lines().find(|line| assigns_a_short_circuit(line)), None, "{}", kernel.name);
    }
}

/// Makes a pipeline of each shader through WebGPU, and logs the first complaint about each, or null.
const PAGE: &str = r#"<script type="module">
try {
    const device = await (await navigator.gpu.requestAdapter()).requestDevice();
    const complaint = async ({ code, constants }) => {
        const module = device.createShaderModule({ code });
        const [first] = (await module.getCompilationInfo()).messages;
        if (first) return `${first.message}, in: ${code.split("\n")[first.lineNum - 1]}`;
        const pipeline = device.createComputePipelineAsync({ layout: "auto", compute: { module, constants } });
        return pipeline.then(() => null, error => error.message);
    };
    console.log(`BEGIN${JSON.stringify(await Promise.all(SHADERS.map(complaint)))}END`);
} catch (error) {
    console.log(`BEGIN${JSON.stringify([String(error)])}END`);
}
window.close();
</script>"#;

/// What Chromium's WGSL compiler says of each shader.
fn tint(shaders: &[Value]) -> Vec<Option<String>> {
    let folder = tempfile::tempdir().unwrap();
    let page = folder.path().join("page.html");
    std::fs::write(&page, PAGE.replace("SHADERS", &json!(shaders).to_string())).unwrap();
    let mut command = Command::new(std::env::var_os("CHROMIUM").unwrap_or("chromium".into()));
    command.args([
        "--headless",
        "--enable-unsafe-webgpu",
        "--use-webgpu-adapter=swiftshader",
        "--enable-logging=stderr",
    ]);
    command.args([
        "--no-first-run",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
    ]);
    // Chromium does not start as root with its sandbox.
    #[cfg(unix)]
    command.args(
        (std::os::unix::fs::MetadataExt::uid(&page.metadata().unwrap()) == 0).then_some("--no-sandbox"),
    );
    command.arg(format!("--user-data-dir={}", folder.path().join("profile").display())).arg(&page);
    let mut browser =
        command.stderr(Stdio::piped()).spawn().expect("chromium is on the PATH, or CHROMIUM names it");
    let (log, (sender, answers)) = (BufReader::new(browser.stderr.take().unwrap()), mpsc::channel());
    std::thread::spawn(move || {
        for line in log.lines().map_while(Result::ok) {
            let answer = line.split_once("\"BEGIN").and_then(|(_, rest)| rest.rsplit_once("END\""));
            answer.into_iter().for_each(|(answer, _)| _ = sender.send(answer.to_owned()));
        }
    });
    let answer = answers.recv_timeout(Duration::from_secs(600));
    browser.kill().and(browser.wait()).unwrap();
    serde_json::from_str(&answer.expect("the page gives an answer")).unwrap()
}

#[test]
#[ignore = "needs Chromium"]
fn tint_compiles_every_kernel() {
    let (mut names, mut shaders) = (Vec::new(), Vec::new());
    for kernel in kernels() {
        // Once as it stands, and once with the widest keys and every option turned the other way.
        let others =
            [("KEY_WORDS", 4), ("FINGERPRINT", 1), ("CANONICALIZE", 0), ("MASK", 1), ("LANES", kernel.lanes)];
        let others =
            others.into_iter().filter(|(name, _)| kernel.text.contains(&format!("override {name}:")));
        for constants in [json!({}), others.collect()] {
            names.push(kernel.name);
            shaders.push(json!({ "code": kernel.text, "constants": constants }));
        }
    }
    // This is invalid WGSL that naga accepts.
    shaders.push(json!({ "code": "@compute @workgroup_size(1) fn main() { let mixed = 1u | 2u * 3u; }" }));
    let mut complaints = tint(&shaders);
    assert!(
        complaints.pop().flatten().is_some_and(|complaint| complaint.contains("parenthes")),
        "{complaints:?}"
    );
    assert_eq!(complaints.len(), names.len());
    let complaints =
        Vec::from_iter(names.iter().zip(complaints).filter(|(_, complaint)| complaint.is_some()));
    assert!(complaints.is_empty(), "{complaints:#?}");
}
