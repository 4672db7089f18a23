// A column shows one stage of a function, with live ranges and pressure in its gutter.

const ROW = 18, OVERSCAN = 40, PRESSURE_WIDTH = 30, MAX_RANGES_WIDTH = 72;

// packRanges gives each span a lane, the same as its register had before if that is free.
function packRanges(ranges = []) {
  const spans = ranges.flatMap(range => range.spans.flatMap((from, i) => i % 2 ? [] : {range, from, to: range.spans[i + 1]}));
  spans.sort((a, b) => a.from - b.from || b.to - a.to);
  const ends = [], last = new Map();
  for (const span of spans) {
    let lane = last.get(span.range);
    if (!(ends[lane] <= span.from)) lane = ends.findIndex(end => end <= span.from);
    span.lane = lane < 0 ? ends.length : lane;
    ends[span.lane] = span.to;
    last.set(span.range, span.lane);
  }
  return {spans, lanes: ends.length};
}

class Column {
  constructor(page, index) {
    const {stages, listings} = page.fn, stage = stages[index];
    const changed = index > 0 && stages[index - 1].listing !== stage.listing;
    Object.assign(this, {page, stage, listing: listings[stage.listing], before: changed ? listings[stage.listing - 1] : undefined});
    this.peak = (this.listing.pressure ?? []).reduce((a, b) => Math.max(a, b), 0);
    this.sheet = html('div', 'sheet');
    this.scroller = html('div', 'scroller', this.sheet);
    this.scroller.tabIndex = 0;
    this.element = html('section', 'column', this.head(index > 0 && !changed), this.scroller);
    this.element.classList.toggle('folded', index > 0 && !changed && !stage.notes);
    this.scroller.onscroll = () => this.draw(false);
    this.scroller.onclick = event => this.click(event.target);
  }

  get folded() { return this.element.classList.contains('folded'); }

  head(unchanged) {
    const name = html('button', '', this.stage.name), facts = html('span', 'facts'), head = html('div', 'head', name, facts);
    name.title = 'Fold or unfold';
    if (this.before) {
      const {added, removed} = tally(this.listing.edits);
      facts.append(...added + removed ? [html('span', 'plus', `+${added} `), html('span', 'minus', `−${removed}`)] : ['header changed']);
    } else {
      facts.append(unchanged ? 'unchanged' : counted(this.listing.lines?.length ?? 0, 'line'));
    }
    if (!unchanged && this.listing.pressure) facts.append(` · peak pressure ${this.peak}`, this.listing.crowded ? ' · too many ranges to draw' : '');
    const {verdict} = this.stage;
    if (verdict) head.appendChild(html('span', `verdict ${verdict.kind}`, verdict.kind)).title = verdict.lines.join('\n');
    for (const [severity, notes] of Map.groupBy(this.stage.notes ?? [], n => n.severity)) {
      const count = head.appendChild(html('button', `count ${severity}`, counted(notes.length, severity)));
      count.onclick = () => this.folded || this.seek(row => row.note?.severity === severity, 1);
    }
    head.onclick = event => {
      if (this.folded || event.target === name) this.element.classList.toggle('folded');
      if (!this.folded) this.page.activate(this);
      this.layOut();
    };
    return head;
  }

  click(target) {
    const {register, block} = target.dataset;
    this.page.activate(this);
    if (register) this.page.select(+register);
    else if (block) this.page.goTo(block, target.matches('.label') ? this : undefined);
    else if (target.matches('.toggle')) this.showHeader = !this.showHeader, this.layOut();
  }

  layOut() {
    if (this.folded) return;
    const topLine = this.scroller.scrollTop ? this.rowOf.findIndex(row => row * ROW >= this.scroller.scrollTop) : -1;
    Object.assign(this, buildRows(this.stage, this.listing, this.before, {showHeader: this.showHeader, showRemoved: byID('show-removed').checked}));
    this.packed ??= packRanges(this.listing.ranges);
    this.rangesWidth = byID('show-ranges').checked ? Math.min(this.packed.lanes * 5, MAX_RANGES_WIDTH) : 0;
    this.current = -1;
    this.sheet.style.height = `${(this.rows.length + 1) * ROW}px`;
    this.sheet.style.width = `calc(${this.rows.reduce((n, row) => Math.max(n, row.text.length), 0) + 4}ch + ${PRESSURE_WIDTH + this.rangesWidth + 8}px)`;
    if (topLine >= 0) this.scroller.scrollTop = this.rowOf[topLine] * ROW;
    this.draw(true);
  }

  draw(always) {
    if (this.folded) return;
    const top = Math.floor(this.scroller.scrollTop / ROW), bottom = Math.min(top + Math.ceil(innerHeight / ROW) + 1, this.rows.length);
    if (!always && top >= this.first && bottom <= this.end) return;
    this.first = Math.max(top - OVERSCAN, 0);
    this.end = Math.min(bottom + OVERSCAN, this.rows.length);
    const rows = this.rows.slice(this.first, this.end).map(row => drawRow(row, this.page.fn.registers, this.page.selection));
    rows[this.current - this.first]?.classList.add('current');
    const view = html('div', 'window', this.gutter(), html('div', 'rows', ...rows));
    view.style.top = `${this.first * ROW}px`;
    this.sheet.replaceChildren(view);
  }

  gutter() {
    const {registers} = this.page.fn, {spans, lanes} = this.packed, height = (this.end - this.first) * ROW;
    const gutter = svg('svg', {class: 'gutter', width: PRESSURE_WIDTH + this.rangesWidth + 6, height});
    const y = point => (this.rowOf[point >> 1] - this.first + point % 2 / 2) * ROW;
    const near = spans.filter(s => y(s.to) > 0 && y(s.from) < height), pitch = this.rangesWidth / lanes;
    this.rows.slice(this.first, this.end).forEach(({line}, i) => {
      const n = this.listing.pressure?.[line];
      if (!n) return;
      const title = svg('title', {}), bar = svg('rect', {class: 'pressure', y: i * ROW, width: PRESSURE_WIDTH * n / this.peak, height: ROW});
      const cell = svg('g', {}, title, svg('rect', {y: i * ROW, width: PRESSURE_WIDTH, height: ROW, fill: 'transparent'}), bar,
        svg('text', {x: PRESSURE_WIDTH - 4, y: i * ROW + 13}, n));
      cell.onmouseenter = () => {
        const live = Map.groupBy(near.filter(s => s.from <= 2 * line + 1 && 2 * line + 1 < s.to), s => s.range.class ?? (registers[s.range.register].units ? 'physical' : 'generic'));
        title.textContent = [`${n} live after this line`, ...[...live].map(([kind, list]) =>
          `${kind} (${list.length}): ${list.map(s => registers[s.range.register].name).join(' ')}`)].join('\n');
      };
      gutter.append(cell);
    });
    for (const {range, from, to, lane} of this.rangesWidth ? near : []) {
      const {name, units} = registers[range.register], lit = this.page.selection.lit.has(range.register);
      const top = Math.max(y(from) + 1, -4), bottom = Math.min(y(to) - 1, height + 4);
      gutter.append(svg('rect', {
        class: `range${units ? ' physical' : ''}${lit ? ' lit' : ''}`, 'data-register': range.register,
        x: PRESSURE_WIDTH + 4 + lane * pitch, y: top, width: lit ? 3 : pitch * 0.6, height: bottom - top, rx: 1.5,
      }, svg('title', {}, name)));
    }
    return gutter;
  }

  // seek goes to the next row that passes test, round the end if need be.
  seek(test, step, {stay = false, margin = this.scroller.clientHeight / 3} = {}) {
    const n = this.rows.length, start = this.current >= 0 ? this.current : Math.floor(this.scroller.scrollTop / ROW) - 1;
    for (let i = 1; i <= n; i++) {
      const at = (start + step * i + 2 * n) % n;
      if (!test(this.rows[at])) continue;
      this.current = at;
      if (!stay) this.scroller.scrollTop = at * ROW - margin;
      this.draw(true);
      return true;
    }
    return false;
  }
}
