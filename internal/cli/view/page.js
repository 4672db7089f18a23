// The page: the choice of function, the selected register, and the graph beside the columns.

const byID = id => document.getElementById(id);
const data = document.querySelectorAll('script[type="application/json"]');
const contents = JSON.parse(data[0].textContent);

const page = {
  open(index) {
    this.fn = JSON.parse(data[index + 1].textContent);
    this.fn.registers ??= [];
    this.selection = {lit: new Set()};
    this.active = this.block = this.zoom = undefined;
    this.columns = this.fn.stages.map((_, i) => new Column(this, i));
    byID('function').selectedIndex = index;
    byID('columns').replaceChildren(...this.columns.map(c => c.element));
    document.title = `${this.fn.name} · ${contents.title}`;
    this.columns.forEach(c => c.layOut());
    const isError = note => note?.severity === 'error', failed = this.columns.find(c => c.stage.notes?.some(isError) || c.stage.verdict?.kind === 'differs');
    this.activate(failed ?? this.columns[0]);
    failed?.seek(row => isError(row.note), 1);
    failed?.element.scrollIntoView();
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
    for (const c of this.columns) if (!c.folded) c.seek(row => row.block === name, 1, {stay: c === still, margin: ROW});
  },

  select(id) {
    if (id === this.selection.register) id = undefined;
    const units = this.fn.registers[id]?.units ?? [];
    this.selection = {register: id, lit: new Set(this.fn.registers.flatMap((r, i) => i === id || r.units?.some(u => units.includes(u)) ? i : []))};
    this.columns.forEach(c => c.draw(true));
    this.showSelection();
  },

  showSelection() {
    const {register, lit} = this.selection, {blocks = [], marks} = this.active.listing, total = {def: 0, use: 0};
    blocks.forEach((block, i) => {
      const roles = lit.size ? marks.slice(block.line, blocks[i + 1]?.line).flatMap(m => litRoles(m, lit)) : [];
      for (const role in total) {
        total[role] += roles.filter(r => r === role).length;
        this.graph.nodes[i].element.classList.toggle(role, roles.includes(role));
      }
    });
    byID('selection').replaceChildren(...register === undefined ? ['Click a register or a block'] : [
      html('b', '', this.fn.registers[register].name), ` in ${this.active.stage.name}: `,
      html('span', 'lit def', counted(total.def, 'def')), html('span', 'lit use', counted(total.use, 'use')), 'n next · p previous']);
  },

  step(test, step) { return !this.active.folded && this.active.seek(test, step); },
};

function start() {
  const functions = contents.functions ?? [];
  document.title = byID('title').textContent = contents.title;
  for (const note of contents.notes ?? []) byID('notes').append(html('div', `note ${note.severity}`, noteText(note)));
  if (!functions.length) {
    document.querySelectorAll('main, header > :not(#title)').forEach(e => e.hidden = true);
    if (!contents.notes) byID('notes').append(html('div', '', 'There are no machine functions.'));
    return;
  }
  for (const {name, notes, differs} of functions) {
    byID('function').append(new Option([name, ...differs ? ['differs'] : [], ...Object.entries(notes).map(([severity, n]) => counted(n, severity))].join(' · ')));
  }
  const address = f => '#' + encodeURIComponent(f.name);
  const openAddressed = () => {
    const named = functions.findIndex(f => address(f) === location.hash);
    page.open(named >= 0 ? named : Math.max(functions.findIndex(f => f.notes.error || f.differs), 0));
  };
  onhashchange = openAddressed;
  byID('function').onchange = event => location.hash = address(functions[event.target.selectedIndex]);
  byID('show-removed').onchange = byID('show-ranges').onchange = () => page.columns.forEach(c => c.layOut());
  byID('show-graph').onchange = event => byID('flow').hidden = !event.target.checked;
  byID('zoom-in').onclick = () => page.setZoom(page.zoom * 1.25);
  byID('zoom-out').onclick = () => page.setZoom(page.zoom / 1.25);
  onresize = () => page.columns.forEach(c => c.draw(false));
  onkeydown = event => {
    const find = byID('find'), command = event.ctrlKey || event.metaKey;
    if (event.target === find) {
      if (event.key !== 'Enter') return;
      const found = page.step(row => row.text.toLowerCase().includes(find.value.toLowerCase()), event.shiftKey ? -1 : 1);
      find.style.color = found ? '' : 'var(--error)';
    } else if (command ? event.key === 'f' : event.key === '/') {
      // The browser's own search would miss the rows that are out of view.
      event.preventDefault();
      find.select();
    } else if (event.key === 'Escape') {
      page.select(undefined);
    } else if (!command && !event.target.matches('select') && (event.key === 'n' || event.key === 'p')) {
      page.step(row => row.line !== undefined && litRoles(row.marks, page.selection.lit).length, event.key === 'n' ? 1 : -1);
    }
  };
  openAddressed();
}

start();
