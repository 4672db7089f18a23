// The page: the choice of function, the selected register, and the graph beside the columns.

const data = document.querySelectorAll('script[type="application/json"]');
const contents = JSON.parse(data[0].textContent), functions = contents.functions ?? [];

const page = {
  widths: new Map(), // of the columns that were resized, by index

  open(summary) {
    this.summary = summary;
    this.fn = JSON.parse(data[functions.indexOf(summary) + 1].textContent);
    this.fn.registers ??= [];
    this.selection = new RegisterSelection(this.fn.registers);
    this.active = this.block = this.zoom = undefined;
    this.columns = this.fn.stages.map((_, i) => new Column(this, i));
    this.chooser.show(summary);
    byID('columns').replaceChildren(...this.columns.map(c => c.element));
    document.title = this.fn.name === contents.title ? contents.title : `${this.fn.name} · ${contents.title}`;
    this.finder.search();
    this.finder.show();
    this.columns.forEach(c => c.layOut());
    const isError = note => note?.severity === 'error', failed = this.columns.find(c => c.stage.notes?.some(isError) || c.stage.verdict?.kind === 'differs');
    this.activate(failed ?? this.columns[0]);
    failed?.seek(row => isError(row.note), 1);
    this.active.element.scrollIntoView();
    this.active.focus();
  },

  // activate makes column the one that the graph, the search and the keys are about.
  activate(column) {
    if (column === this.active) return;
    const shape = c => JSON.stringify(c?.listing.blocks?.map(b => [b.name, b.succs]) ?? null), previous = this.active;
    this.active = column;
    this.columns.forEach(c => c.element.classList.toggle('active', c === column));
    const blocks = column.listing.blocks ?? [];
    byID('flow-stage').textContent = `${column.stage.name}, ${counted(blocks.length, 'block')}`;
    if (!previous || shape(previous) !== shape(column)) {
      this.graph = drawGraph(blocks, name => this.goTo(name));
      byID('graph').replaceChildren(this.graph.root);
      this.setZoom(this.zoom ?? Math.min(Math.max(byID('graph').clientWidth / this.graph.width, 0.75), 1.2));
      this.markBlock(previous ? this.block : undefined, this.graph.nodes[0]);
    }
    this.showSelection();
  },

  setZoom(zoom) {
    const pane = byID('graph'), ratio = zoom / (this.zoom ?? zoom), {clientWidth: w, clientHeight: h, scrollLeft, scrollTop} = pane;
    this.zoom = zoom;
    this.graph.root.setAttribute('width', Math.floor(this.graph.width * zoom));
    this.graph.root.setAttribute('height', Math.floor(this.graph.height * zoom));
    pane.scrollTo((scrollLeft + w / 2) * ratio - w / 2, (scrollTop + h / 2) * ratio - h / 2);
  },

  markBlock(name, fallback) {
    this.block = name;
    this.graph.root.querySelectorAll('.current').forEach(e => e.classList.remove('current'));
    const node = this.graph.nodes.find(n => n.block.name === name);
    if (node) [node.element, ...node.paths].forEach(e => e.classList.add('current'));
    const shown = (node ?? fallback)?.element.getBoundingClientRect(), pane = byID('graph').getBoundingClientRect();
    if (!shown || shown.top > pane.top && shown.bottom < pane.bottom && shown.left > pane.left && shown.right < pane.right) return;
    byID('graph').scrollBy((shown.left + shown.right - pane.left - pane.right) / 2, (shown.top + shown.bottom - pane.top - pane.bottom) / 2);
  },

  // goTo brings a block into view in every column. still, if given, does not scroll.
  goTo(name, still) {
    this.markBlock(name);
    for (const c of this.columns) if (!c.folded && c !== still) c.seek(row => row.block === name, 1, {margin: ROW});
  },

  // stepBlock goes to the block after or before the present one, in the order of the code.
  stepBlock(direction) {
    const {blocks = []} = this.active.listing, at = blocks.findIndex(b => b.name === this.block);
    if (blocks.length) this.goTo(blocks[at < 0 ? 0 : wrapped(at + direction, blocks.length)].name);
  },

  select(id) {
    this.selection = new RegisterSelection(this.fn.registers, id === this.selection.register ? undefined : id);
    this.redraw();
    this.showSelection();
  },

  redraw() { this.columns.forEach(c => c.refresh()); },

  showSelection() {
    const {listing} = this.active;
    listing.blocks?.forEach((block, i) => {
      const lit = this.selection.litIn(listing, block.line, listing.blocks[i + 1]?.line);
      for (const role of ['def', 'use']) this.graph.nodes[i].element.classList.toggle(role, lit.some(m => m.role === role));
    });
    byID('selection').replaceChildren(...this.selection.describe(this.active, this.fn.listings));
  },
};

// unescaped decodes what it can: a browser escapes only some of what is typed after a #.
function unescaped(text) {
  return text.replace(/(%[0-9a-f]{2})+/gi, run => {
    try { return decodeURIComponent(run); } catch { return run; }
  });
}

function openAddressed() {
  const written = location.hash.slice(1), name = unescaped(written);
  const named = functions.find(f => f.name === name) ?? functions.find(f => f.name === written);
  const shown = named ?? functions.find(f => f.notes.error || f.differs) ?? functions[0];
  byID('lost').hidden = !!named || !written;
  byID('lost').textContent = `There is no function '${name}' in this page. This is '${shown.name}'.`;
  page.open(shown);
}

function pick(summary) {
  if (summary === page.summary && byID('lost').hidden) return page.active.focus();
  location.hash = encodeURIComponent(summary.name);
}

function onKey(event) {
  const command = event.ctrlKey || event.metaKey, typing = event.target.matches('#function, #find');
  const find = () => byID('find').select();
  const action = command ? {f: find}[event.key] : !typing && !event.altKey && {
    '/': find,
    f: () => byID('function').focus(),
    n: () => page.active.seekSelected(1),
    p: () => page.active.seekSelected(-1),
    h: () => page.active.seekPeak(),
    Escape: () => page.select(undefined),
    ...event.target.id === 'graph' && {ArrowDown: () => page.stepBlock(1), ArrowUp: () => page.stepBlock(-1)},
  }[event.key];
  if (!action) return;
  event.preventDefault();
  action();
}

function start() {
  document.title = byID('title').textContent = contents.title;
  for (const note of contents.notes ?? []) byID('notes').append(html('div', `note ${note.severity}`, noteText(note)));
  if (!functions.length) {
    document.querySelectorAll('main, footer, header > :not(#title)').forEach(e => e.hidden = true);
    if (!contents.notes) byID('notes').append(html('div', '', 'There are no machine functions.'));
    return;
  }
  if (contents.isSource) document.querySelectorAll('#chooser, header label').forEach(e => e.hidden = true);
  Object.assign(page, {chooser: new Chooser(functions, pick), finder: new Finder(page)});
  byID('flow').append(grip(byID('flow'), 'the graph'));
  byID('flow').hidden = !(byID('show-graph').checked = !isNarrow && !contents.isSource);
  byID('show-removed').onchange = byID('show-ranges').onchange = () => {
    page.columns.forEach(c => c.layOut());
    page.finder.search();
    page.finder.show();
  };
  byID('show-graph').onchange = event => {
    byID('flow').hidden = !event.target.checked;
    page.markBlock(page.block, page.graph.nodes[0]);
  };
  byID('zoom-in').onclick = () => page.setZoom(page.zoom * 1.25);
  byID('zoom-out').onclick = () => page.setZoom(page.zoom / 1.25);
  onresize = () => page.redraw();
  onkeydown = onKey;
  onhashchange = openAddressed;
  openAddressed();
}

start();
