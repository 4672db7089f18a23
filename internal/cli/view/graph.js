// The control-flow graph, in layers. A block lies one layer below its lowest predecessor.
// Across, the drawing follows the dominator tree, on a grid of narrow slots: what a block
// dominates is laid out first, and is then pushed against its siblings as one piece, which
// keeps the arms of a branch apart. An edge that skips layers runs down a straight track one
// slot wide, which all such edges to its block share, and back edges run up one. So the
// drawing grows with the blocks and edges, and no line crosses a block.

const SLOT = 9, NODE_SLOTS = 7, NODE_WIDTH = 54, NODE_HEIGHT = 22, LAYER = 52, GAP = LAYER - NODE_HEIGHT;

function svg(tag, attributes, ...children) {
  const e = document.createElementNS('http://www.w3.org/2000/svg', tag);
  for (const name in attributes) e.setAttribute(name, attributes[name]);
  e.append(...children);
  return e;
}

function layer(blocks) {
  const nodes = blocks.map(block => ({block, layer: 0, waits: 0, from: [], loopsTo: -1}));
  const edges = nodes.flatMap(from => (from.block.succs ?? []).map(e => ({...e, from, to: nodes[e.to]})));
  for (const e of edges) if (!e.back) e.to.waits++;
  const ready = nodes.filter(n => !n.waits);
  for (const n of ready) {
    for (const e of n.block.succs ?? []) {
      if (e.back) continue;
      const to = nodes[e.to];
      to.layer = Math.max(to.layer, n.layer + 1);
      to.from.push(n);
      if (!--to.waits) ready.push(to);
    }
  }
  for (const e of edges) if (e.back) e.to.loopsTo = Math.max(e.to.loopsTo, e.from.layer, e.to.layer);
  const layers = [];
  for (const n of nodes) (layers[n.layer] ??= []).push(n);
  return {nodes, edges, layers};
}

// An Outline is the leftmost and rightmost slot that part of the drawing takes in each layer.
class Outline {
  rows = new Map();
  shift = 0; // of all rows

  static box(first, last, half) {
    const box = new Outline();
    for (let depth = first; depth <= last; depth++) box.rows.set(depth, [-half, half]);
    return box;
  }

  // room returns the nearest offsets at which other lies wholly to the left and to the right.
  room(other) {
    let left = Infinity, right = -Infinity;
    for (const depth of (this.rows.size < other.rows.size ? this : other).rows.keys()) {
      const ours = this.rows.get(depth), theirs = other.rows.get(depth), shift = this.shift - other.shift;
      if (!ours || !theirs) continue;
      left = Math.min(left, ours[0] - theirs[1] + shift - 1);
      right = Math.max(right, ours[1] - theirs[0] + shift + 1);
    }
    return {left, right};
  }

  // add takes over other, at the offset that choose picks from the room, and returns that offset.
  add(other, choose) {
    const offset = choose(this.room(other));
    other.shift += offset;
    if (other.rows.size > this.rows.size) [this.rows, this.shift, other.rows, other.shift] = [other.rows, other.shift, this.rows, this.shift];
    for (const [depth, row] of other.rows) {
      const [low, high] = row.map(slot => slot + other.shift - this.shift), ours = this.rows.get(depth) ?? [low, high];
      this.rows.set(depth, [Math.min(low, ours[0]), Math.max(high, ours[1])]);
    }
    return offset;
  }
}

// dominatorTree returns a root above the blocks. Back edges are left out of account.
function dominatorTree(order) {
  const root = {layer: -1, children: [], slot: 0};
  for (const n of order) {
    n.children = [];
    n.parent = n.from.reduce((a, b) => {
      while (a !== b) a.layer > b.layer ? a = a.parent : b = b.parent;
      return a;
    }, n.from[0] ?? root);
    n.parent.children.push(n);
  }
  return root;
}

// place gives each node its slot, and the slots of its tracks. Until the last step,
// those are offsets from the node's dominator.
function place({layers}) {
  const order = layers.flat(), root = dominatorTree(order);
  const nearest = ({left, right}) => left >= 0 || right <= 0 ? 0 : -left < right ? left : right;
  for (const n of [root, ...order].reverse()) {
    const outline = n.outline = new Outline(), arms = n.children.filter(c => c.layer === n.layer + 1);
    for (const arm of arms) arm.slot = outline.add(arm.outline, room => Math.max(room.right, 0));
    const middle = Math.round((arms.at(-1)?.slot ?? 0) / 2);
    outline.shift -= middle;
    for (const arm of arms) arm.slot -= middle;
    for (const join of n.children.slice(arms.length)) {
      const first = join.from.reduce((depth, p) => Math.min(depth, p.layer + 1), join.layer);
      join.down = outline.add(Outline.box(first, join.layer - 1, 0), nearest);
      join.slot = outline.add(join.outline, nearest);
    }
    if (n === root) break;
    outline.add(Outline.box(n.layer, n.layer, (NODE_SLOTS - 1) / 2), () => 0);
    if (n.loopsTo >= 0) n.up = outline.add(Outline.box(n.layer, n.loopsTo, 0), room => room.left);
  }
  for (const n of order) {
    n.down += n.parent.slot;
    n.slot += n.parent.slot;
    n.up += n.slot;
  }
  const slots = [...root.outline.rows.values()].flat().map(slot => slot + root.outline.shift);
  return {low: slots.reduce((a, b) => Math.min(a, b), 0), high: slots.reduce((a, b) => Math.max(a, b), 0)};
}

// drawGraph returns the drawing, its size, and the elements of each block.
function drawGraph(blocks, onPick) {
  const graph = layer(blocks), {low, high} = place(graph);
  const x = slot => (slot - low + 2) * SLOT, top = n => n.layer * LAYER + 24, bottom = n => top(n) + NODE_HEIGHT;
  const bend = (x0, y, x1) => `C${x0} ${y + GAP / 2} ${x1} ${y + GAP / 3} ${x1} ${y + GAP - 5}v5`;
  const width = x(high + 2), height = graph.layers.length * LAYER + 24;
  const arrow = id => svg('marker', {id, markerUnits: 'userSpaceOnUse', markerWidth: 6, markerHeight: 6, refX: 6, refY: 3, orient: 'auto'},
    svg('path', {d: 'M0 0L6 3L0 6z'}));
  const root = svg('svg', {viewBox: `0 0 ${width} ${height}`}, arrow('arrow'), arrow('arrow-back'));
  for (const n of graph.nodes) n.paths = [];
  for (const {from, to, back, percent} of graph.edges) {
    const x0 = x(from.slot), x1 = x(to.slot), y0 = bottom(from), y1 = top(to);
    let d = `M${x0} ${y0}` + bend(x0, y0, x1);
    if (back) {
      const track = x(to.up), side = track < x1 ? -14 : 14, start = x0 + (track < x0 ? -14 : 14);
      d = `M${start} ${y0}C${start} ${y0 + 16} ${track} ${y0 + 16} ${track} ${y0}V${y1}C${track} ${y1 - 18} ${x1 + side} ${y1 - 20} ${x1 + side} ${y1}`;
    } else if (to.layer > from.layer + 1) {
      d = `M${x0} ${y0}${bend(x0, y0, x(to.down))}V${y1 - GAP}${bend(x(to.down), y1 - GAP, x1)}`;
    }
    const path = svg('path', {d, class: back ? 'edge back' : 'edge', 'marker-end': back ? 'url(#arrow-back)' : 'url(#arrow)'},
      svg('title', {}, `${from.block.name} → ${to.block.name}: ${percent}%`));
    from.paths.push(path);
    to.paths.push(path);
    root.append(path);
  }
  for (const n of graph.nodes) {
    const {name, ir, depth} = n.block;
    n.element = svg('g', {class: depth ? 'node loop' : 'node', transform: `translate(${x(n.slot)} ${top(n)})`},
      svg('title', {}, name + (ir ? `.${ir}` : '') + (depth ? `, loop depth ${depth}` : '')),
      svg('rect', {x: -NODE_WIDTH / 2, width: NODE_WIDTH, height: NODE_HEIGHT, rx: 5}),
      svg('text', {y: 15}, name));
    n.element.onclick = () => onPick(name);
    root.append(n.element);
  }
  return {root, width, height, nodes: graph.nodes};
}
