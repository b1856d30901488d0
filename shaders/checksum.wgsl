// Sums the words that are about to be read back, each marked with its place. There is one job.

struct Args {
    first: u32,
    words: u32,
}

@group(0) @binding(3) var<storage, read> data: array<u32>;

@compute @workgroup_size(LANES)
fn main(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    begin();
    var sum = u32(MISCOUNT);
    for (var at = first_element(group, lane); at < launch.args.words; at += element_step()) {
        sum += data[launch.args.first + at] ^ at;
    }
    atomicAdd(&status.checksum, sum);
    finish(group, lane);
}
