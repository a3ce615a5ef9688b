// Copies clusters from some places of one buffer to some places of another.

struct Task {
    lines: u32,
    moves: u32,
}

@group(0) @binding(0) var<uniform> task: Task;
@group(0) @binding(1) var<storage> moves: array<vec2u>;
@group(0) @binding(2) var<storage> source: array<u32>;
@group(0) @binding(3) var<storage, read_write> destination: array<u32>;

@compute @workgroup_size(TILE)
fn copy(@builtin(global_invocation_id) id: vec3u) {
    if id.x < task.moves {
        let places = moves[id.x];
        let line = id.y;
        destination[address(places.y, line, task.lines)] = source[address(places.x, line, task.lines)];
    }
}
