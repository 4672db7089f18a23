// The control-flow graph, in layers. A block lies one layer below its lowest predecessor.
// The layers are filled from the top, on a grid of narrow slots. An edge that skips layers
// runs down a straight track one slot wide, which all such edges to its block share, and
// back edges run up one. So the drawing grows with the blocks and edges, and no line
// crosses a block.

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

// place gives each node its slot, and the slots of its tracks.
function place({nodes, layers}) {
  const busyThrough = new Map();
  let low = 0, high = 0;
  const take = (wish, width, first, last, side) => {
    const half = (width - 1) / 2;
    for (let step = 0; ; step++) {
      const slot = Math.round(wish) + Math.ceil(step / 2) * (step % 2 ? side : -side);
      let s = slot - half;
      while (s <= slot + half && !(busyThrough.get(s) >= first)) s++;
      if (s <= slot + half) continue;
      for (s = slot - half; s <= slot + half; s++) busyThrough.set(s, last);
      low = Math.min(low, slot - half);
      high = Math.max(high, slot + half);
      return slot;
    }
  };
  layers.forEach((row, depth) => {
    for (const n of row) {
      const above = n.from.filter(p => p.layer === depth - 1);
      n.wish = 0.8 * above.reduce((sum, p) => sum + p.slot, 0) / (above.length || 1);
    }
    row.sort((a, b) => a.wish - b.wish);
    for (const group of Map.groupBy(row, n => n.wish).values()) {
      group.forEach((n, i) => n.slot = take(n.wish + (i - (group.length - 1) / 2) * NODE_SLOTS, NODE_SLOTS, depth, depth, 1));
    }
    for (const n of row) if (n.loopsTo >= 0) n.up = take(n.slot - 4, 1, depth, n.loopsTo, -1);
    for (const n of layers[depth - 1] ?? []) {
      for (const e of n.block.succs ?? []) {
        const to = nodes[e.to];
        if (!e.back && to.layer > depth) to.down ??= take(n.slot + 4, 1, depth, to.layer - 1, 1);
      }
    }
  });
  return {low, high};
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
