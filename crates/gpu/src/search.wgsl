// Bounds the costs between a tile of queries and some tiles of targets, and keeps the lowest.
//
// Each of a group's 16 × 16 threads sums the products of 8 queries with 8 targets in its registers.
// The few bounds that pass a query's threshold wait in its queue, from which one thread moves them
// to its heap. No other bound leaves the group.

struct Task {
    lines: u32,
    queries: u32,
    // The places in use among the targets.
    targets: u32,
    // Each slice of groups takes `span` tiles, the first slice from this one.
    first_tile: u32,
    span: u32,
    // The length of a heap.
    capacity: u32,
    cost: u32,
    // The clusters that are wanted, without the last.
    first_cluster: u32,
    last_cluster: u32,
}

const WARD = 1u;
const MEAN_SQUARE = 2u;
const OTHER_GROUP = 3u;

// A quad is one value of each of four clusters.
const QUADS = TILE / 4u;
// The lines that a group fetches at a time, a quad for each thread.
const STEP = 8u;
const QUEUE = 8u;
// A bound that has been queued, or that nobody wants.
const SETTLED = -1.0;

@group(0) @binding(0) var<uniform> task: Task;
@group(0) @binding(1) var<storage> queries: array<vec4u>;
@group(0) @binding(2) var<storage> targets: array<vec4u>;
@group(0) @binding(3) var<storage> limits: array<f32>;
// A heap for each query and slice. A key is the complement of (tie, bound), so that the root, which
// is the least key, is the highest bound; and zeros are an empty heap.
@group(0) @binding(4) var<storage, read_write> heaps: array<vec2u>;

var<workgroup> query_cells: array<vec4f, 2u * STEP * QUADS>;
var<workgroup> target_cells: array<vec4f, 2u * STEP * QUADS>;
var<workgroup> thresholds: array<f32, TILE>;
var<workgroup> queues: array<vec2u, QUEUE * TILE>;
var<workgroup> queue_lengths: array<atomic<u32>, TILE>;
// The last round in which a queue was full.
var<workgroup> crowded_round: atomic<u32>;

// A thread has the quads `row` and `row + 16` of the queries, and likewise `column` of the targets.
var<private> row: u32;
var<private> column: u32;
// For each pair of quads a matrix, with a vector for each query. Constant indices keep it in registers.
var<private> sums: array<mat4x4f, 4>;
var<private> bounds: array<mat4x4f, 4>;

fn accumulated(sum: mat4x4f, a: vec4f, b: vec4f) -> mat4x4f {
    return mat4x4f(fma(a.xxxx, b, sum[0]), fma(a.yyyy, b, sum[1]), fma(a.zzzz, b, sum[2]), fma(a.wwww, b, sum[3]));
}

fn add_cell(cell: u32) {
    let upper = query_cells[cell * QUADS + row];
    let lower = query_cells[cell * QUADS + row + 16u];
    let left = target_cells[cell * QUADS + column];
    let right = target_cells[cell * QUADS + column + 16u];
    sums[0] = accumulated(sums[0], upper, left);
    sums[1] = accumulated(sums[1], upper, right);
    sums[2] = accumulated(sums[2], lower, left);
    sums[3] = accumulated(sums[3], lower, right);
}

// Written out, since drivers do not unroll the guarded loops that wgpu hands them.
fn add_four_cells(first: u32) {
    add_cell(first);
    add_cell(first + 1u);
    add_cell(first + 2u);
    add_cell(first + 3u);
}

fn high_halves(words: vec4u) -> vec4f {
    return vec4f(bitcast<vec4i>(words) >> vec4(16u));
}

fn sum_products(query_tile: u32, target_tile: u32, thread: u32) {
    let query_start = (query_tile * task.lines + HEAD) * QUADS + thread;
    let target_start = (target_tile * task.lines + HEAD) * QUADS + thread;
    let end = (task.lines - HEAD) * QUADS;
    var query_words = queries[query_start];
    var target_words = targets[target_start];
    sums = array<mat4x4f, 4>();
    for (var done = 0u; done < end; done += STEP * QUADS) {
        workgroupBarrier();
        query_cells[thread] = high_halves(query_words);
        query_cells[thread + STEP * QUADS] = high_halves(query_words << vec4(16u));
        target_cells[thread] = high_halves(target_words);
        target_cells[thread + STEP * QUADS] = high_halves(target_words << vec4(16u));
        workgroupBarrier();
        // The next words arrive while these are multiplied.
        let next = min(done + STEP * QUADS, end - STEP * QUADS);
        query_words = queries[query_start + next];
        target_words = targets[target_start + next];
        add_four_cells(0u);
        add_four_cells(4u);
        add_four_cells(8u);
        add_four_cells(12u);
    }
}

// The query and the quad of targets, within their tiles, of one of a thread's 16 vectors.
fn query_of(vector: u32) -> u32 {
    return (row + vector / 8u * 16u) * 4u + vector % 4u;
}

fn quad_of(vector: u32) -> u32 {
    return column + vector / 4u % 2u * 16u;
}

fn query_word(query: u32, line: u32) -> u32 {
    return queries[address(query, line, task.lines) / 4u][query % 4u];
}

fn target_quad(place: u32, line: u32) -> vec4u {
    return targets[address(place, line, task.lines) / 4u];
}

fn query_term(query: u32, line: u32) -> f32 {
    return bitcast<f32>(query_word(query, line));
}

fn target_terms(place: u32, line: u32) -> vec4f {
    return bitcast<vec4f>(target_quad(place, line));
}

// The bounds from `query` to the four targets from `place` on, given their products.
fn bounded(products: vec4f, query: u32, place: u32) -> vec4f {
    let squares = query_term(query, SQUARE) + target_terms(place, SQUARE);
    let margins = query_term(query, MARGIN) * target_terms(place, MARGIN);
    let scales = query_term(query, SCALE) * target_terms(place, SCALE);
    var costs = squares - margins - scales * products;
    let clusters = target_quad(place, CLUSTER);
    var wanted = (place + vec4(0u, 1u, 2u, 3u) < vec4(task.targets)) & (clusters != vec4(query_word(query, CLUSTER)));
    wanted &= (clusters >= vec4(task.first_cluster)) & (clusters < vec4(task.last_cluster));
    switch task.cost {
        case WARD: { costs /= query_term(query, MARK) + target_terms(place, MARK); }
        case MEAN_SQUARE: { costs += query_term(query, MARK) + target_terms(place, MARK); }
        case OTHER_GROUP: { wanted &= target_quad(place, MARK) != vec4(query_word(query, MARK)); }
        default: {}
    }
    return select(vec4(SETTLED), select(vec4(0.0), costs, costs > vec4(0.0)), wanted);
}

// Queues those of a vector's bounds that pass, as far as there is room.
fn offer(vector: u32, first_query: u32, first_target: u32, round: u32) {
    let query = query_of(vector);
    let four = bounds[vector / 4u][vector % 4u];
    let passes = (four <= vec4(thresholds[query])) & (four >= vec4(0.0));
    if !any(passes) {
        return;
    }
    let ties = target_quad(first_target + 4u * quad_of(vector), CLUSTER) ^ vec4(query_word(first_query + query, CLUSTER));
    for (var lane = 0u; lane < 4u; lane++) {
        if !passes[lane] {
            continue;
        }
        let slot = atomicAdd(&queue_lengths[query], 1u);
        if slot < QUEUE {
            queues[slot * TILE + query] = ~vec2(ties[lane], bitcast<u32>(four[lane]));
            bounds[vector / 4u][vector % 4u][lane] = SETTLED;
        } else {
            atomicMax(&crowded_round, round);
        }
    }
}

fn is_less(a: vec2u, b: vec2u) -> bool {
    return a.y < b.y || (a.y == b.y && a.x < b.x);
}

// Puts `key` in place of the root of the heap at `start`, if it is greater.
fn keep(start: u32, key: vec2u) {
    if !is_less(heaps[start], key) {
        return;
    }
    var hole = 0u;
    for (var child = 1u; child < task.capacity; child = 2u * hole + 1u) {
        let sibling = min(child + 1u, task.capacity - 1u);
        let first = heaps[start + child];
        let second = heaps[start + sibling];
        let is_second = is_less(second, first);
        let lesser = select(first, second, is_second);
        if !is_less(lesser, key) {
            break;
        }
        heaps[start + hole] = lesser;
        hole = select(child, sibling, is_second);
    }
    heaps[start + hole] = key;
}

// Moves the queue of one query of the tile to its heap, and lowers its threshold to suit.
fn empty_queue(query: u32, heap: u32) {
    let length = min(atomicExchange(&queue_lengths[query], 0u), QUEUE);
    for (var slot = 0u; slot < length; slot++) {
        keep(heap, queues[slot * TILE + query]);
    }
    if length > 0u {
        thresholds[query] = threshold(thresholds[query], heap);
    }
}

// Bounds are not negative, so their bits sort as they do.
fn threshold(limit: f32, heap: u32) -> f32 {
    return bitcast<f32>(min(bitcast<u32>(limit), ~heaps[heap].y));
}

@compute @workgroup_size(256)
fn search(
    @builtin(local_invocation_index) thread: u32,
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
) {
    row = thread / 16u;
    column = thread % 16u;
    let first_query = group.x * TILE;
    let keeps_heap = thread < TILE && first_query + thread < task.queries;
    let heap = ((first_query + thread) * groups.y + group.y) * task.capacity;
    if keeps_heap {
        thresholds[thread] = threshold(limits[first_query + thread], heap);
    } else if thread < TILE {
        thresholds[thread] = SETTLED;
    }
    let first_tile = task.first_tile + group.y * task.span;
    let end = min(first_tile + task.span, (task.targets + TILE - 1u) / TILE);
    var round = 0u;
    for (var tile = first_tile; tile < end; tile++) {
        sum_products(group.x, tile, thread);
        bounds = sums;
        for (var vector = 0u; vector < 16u; vector++) {
            let products = bounds[vector / 4u][vector % 4u];
            let place = tile * TILE + 4u * quad_of(vector);
            bounds[vector / 4u][vector % 4u] = bounded(products, first_query + query_of(vector), place);
        }
        loop {
            round++;
            for (var vector = 0u; vector < 16u; vector++) {
                offer(vector, first_query, tile * TILE, round);
            }
            workgroupBarrier();
            if keeps_heap {
                empty_queue(thread, heap);
            }
            if workgroupUniformLoad(&crowded_round) != round {
                break;
            }
        }
    }
}
