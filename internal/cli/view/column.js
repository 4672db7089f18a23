// A column shows one stage of a function. Its cursor is the row that was last chosen, by any
// means, and every move to a next something starts there.

const OVERSCAN = 40, CHOICES = '.reg, .target';

class Column {
  #allRows;

  constructor(page, index) {
    const {stages, listings} = page.fn, stage = stages[index];
    const changed = index > 0 && stages[index - 1].listing !== stage.listing;
    Object.assign(this, {page, index, stage, listing: listings[stage.listing], before: changed ? listings[stage.listing - 1] : undefined});
    this.peak = (this.listing.pressure ?? []).reduce((a, b) => Math.max(a, b), 0);
    this.choice = 0; // which of the cursor's registers and blocks the keys are on
    this.sheet = html('div', 'sheet');
    this.scroller = Object.assign(html('div', 'scroller', this.sheet), {tabIndex: 0, ariaLabel: stage.name});
    this.element = html('section', 'column', this.head(index > 0 && !changed), this.scroller);
    this.element.append(grip(this.element, stage.name, width => page.widths.set(index, width)));
    if (page.widths.has(index)) setWidth(this.element, page.widths.get(index));
    this.element.classList.toggle('folded', index > 0 && !changed && !stage.notes);
    this.isAway = index > 0;
    new IntersectionObserver(changes => (this.isAway = !changes.at(-1).isIntersecting) || this.draw(), {root: byID('columns'), rootMargin: '0px 100%'}).observe(this.element);
    this.scroller.onfocus = () => page.activate(this);
    this.scroller.onscroll = () => this.draw();
    this.scroller.onclick = event => this.click(event);
    this.scroller.onkeydown = event => this.key(event);
  }

  get folded() { return this.element.classList.contains('folded'); }

  get showsHeader() { return this.element.classList.contains('with-header'); }

  get allRows() { return this.#allRows ??= buildRows(this.stage, this.listing, this.before); }

  // searchable is the rows that are shown, or would be if all were unfolded.
  get searchable() { return byID('show-removed').checked ? this.allRows : this.allRows.filter(row => !row.needsRemoved); }

  head(unchanged) {
    const name = html('button', 'name', this.stage.name), facts = html('span', 'facts'), head = html('div', 'head', name, facts);
    name.title = 'Fold or unfold';
    if (this.before) {
      const {added, removed} = tally(this.listing.edits);
      facts.append(...added + removed ? [html('span', 'plus', `+${added} `), html('span', 'minus', `−${removed}`)] : ['header changed']);
    } else {
      facts.append(unchanged ? 'unchanged' : counted(this.listing.lines?.length ?? 0, 'line'));
    }
    if (this.listing.crowded) facts.append(' · too many ranges to draw');
    if (this.peak) head.appendChild(html('button', 'peak', `peak pressure ${this.peak}`)).onclick = () => this.seekPeak();
    const {verdict} = this.stage;
    if (verdict) head.appendChild(html('span', `verdict ${verdict.kind}`, verdict.kind)).title = verdict.lines.join('\n');
    for (const [severity, notes] of Map.groupBy(this.stage.notes ?? [], n => n.severity)) {
      head.appendChild(html('button', `count ${severity}`, counted(notes.length, severity))).onclick = () => this.seek(row => row.note?.severity === severity, 1);
    }
    head.onclick = event => {
      if (this.folded || event.target === name) this.toggle('folded');
      if (!this.folded) this.page.activate(this);
    };
    return head;
  }

  toggle(state) {
    this.element.classList.toggle(state);
    this.layOut();
  }

  focus() { this.scroller.focus({preventScroll: true}); }

  click(event) {
    const row = this.rows[Math.floor((event.clientY - this.sheet.getBoundingClientRect().top) / ROW)];
    const choices = [...event.target.closest('.row')?.querySelectorAll(CHOICES) ?? []], target = event.target.closest('[data-register], [data-block], .toggle');
    this.page.activate(this);
    this.point(row ?? this.cursor, Math.max(choices.indexOf(target), 0));
    if (target) this.choose(target);
  }

  choose(element) {
    const {register, block} = element.dataset;
    if (register) this.page.select(+register);
    else if (block) this.page.goTo(block, element.matches('.label') ? this : undefined);
    else if (element.matches('.toggle')) this.toggle('with-header');
  }

  key(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const screen = Math.floor(this.scroller.clientHeight / ROW) - 1, n = this.rows.length;
    const down = {ArrowUp: -1, ArrowDown: 1, PageUp: -screen, PageDown: screen, Home: -n, End: n}[event.key];
    const across = {ArrowLeft: -1, ArrowRight: 1}[event.key], pointed = this.sheet.querySelector('.pointed');
    if (down) {
      const to = this.rows[Math.min(Math.max(this.position(1) + down, 0), n - 1)];
      this.reveal(to, {nearest: true});
      this.scrollAcrossTo('.pointed:not(.row)');
    } else if (across && pointed?.parentNode.querySelectorAll(CHOICES)[this.choice + across] && pointed.matches(CHOICES)) {
      this.point(this.cursor, this.choice + across);
      this.scrollAcrossTo('.pointed');
    } else if ((event.key === 'Enter' || event.key === ' ') && pointed) {
      this.choose(pointed);
    } else {
      return; // so that past the last register the arrows scroll
    }
    event.preventDefault();
  }

  layOut() {
    if (this.folded) return;
    const topLine = this.scroller.scrollTop ? this.rowOf.findIndex(row => row * ROW >= this.scroller.scrollTop) : -1;
    this.rows = this.showsHeader ? this.searchable : this.searchable.filter(row => !row.needsHeader);
    this.rowOf = [...this.rows.flatMap((row, i) => row.line === undefined ? [] : i), this.rows.length];
    this.gutter ??= new Gutter(this.listing, this.page.fn.registers);
    this.sheet.style.height = `${(this.rows.length + 1) * ROW}px`;
    this.sheet.style.width = `calc(${this.rows.reduce((n, row) => Math.max(n, row.text.length), 0) + 4}ch + ${this.gutter.width + 2}px)`;
    this.scroller.style.scrollPadding = `0 4ch 0 calc(${this.gutter.width}px + 4ch)`;
    if (topLine >= 0) this.scroller.scrollTop = this.rowOf[topLine] * ROW;
    this.refresh();
  }

  // refresh draws the column anew, when it is next on the screen: a pipeline has dozens.
  refresh() {
    this.isStale = true;
    if (!this.isAway) this.draw();
  }

  // draw makes the rows that are in view, unless they are there.
  draw() {
    if (this.folded || !this.rows) return;
    const top = Math.floor(this.scroller.scrollTop / ROW), bottom = Math.min(top + Math.ceil(innerHeight / ROW) + 1, this.rows.length);
    if (!this.isStale && top >= this.first && bottom <= this.end) return;
    this.isStale = false;
    this.first = Math.max(top - OVERSCAN, 0);
    this.end = Math.min(bottom + OVERSCAN, this.rows.length);
    const {fn, selection, finder} = this.page, rows = this.rows.slice(this.first, this.end);
    this.drawn = new Map(rows.map(row => [row, drawRow(row, fn.registers, selection)]));
    this.drawn.forEach((element, row) => finder.mark(row, element));
    const gutter = this.gutter.draw(rows, line => this.rowOf[line] - this.first, this.peak, selection);
    const view = html('div', 'window', gutter, html('div', 'rows', ...this.drawn.values()));
    view.style.top = `${this.first * ROW}px`;
    this.sheet.replaceChildren(view);
    this.point(this.cursor, this.choice);
  }

  // point sets the cursor. It draws no row anew, which would end a selection of text.
  point(row, choice) {
    Object.assign(this, {cursor: row, choice});
    this.sheet.querySelectorAll('.row.current, .pointed').forEach(e => e.classList.remove('current', 'pointed'));
    const element = this.drawn?.get(row);
    element?.classList.add('current');
    (element?.querySelectorAll(CHOICES)[choice] ?? element)?.classList.add('pointed');
  }

  isInView(index) {
    const {scrollTop, clientHeight} = this.scroller;
    return (index + 1) * ROW > scrollTop && index * ROW < scrollTop + clientHeight;
  }

  // position returns the index of the cursor or, if one has scrolled away from it, that from
  // which a step in the given direction leads to the top of the view.
  position(direction) {
    const index = this.rows.indexOf(this.cursor);
    return index >= 0 && this.isInView(index) ? index : Math.floor(this.scroller.scrollTop / ROW) - Math.max(direction, 0);
  }

  // rowsAhead returns the rows from that position on, even those of a folded header.
  rowsAhead() { return this.folded ? this.allRows : this.allRows.slice(this.allRows.indexOf(this.rows[Math.min(this.position(0), this.rows.length - 1)])); }

  // reveal puts the cursor on a row, and unfolds and scrolls until it can be seen. With a
  // margin the row comes that far below the top, even if it was in view.
  reveal(row, {margin, nearest} = {}) {
    if (this.folded) this.toggle('folded');
    if (row.needsHeader && !this.showsHeader) this.toggle('with-header');
    const {scrollTop, clientHeight} = this.scroller, y = this.rows.indexOf(row) * ROW;
    const least = Math.min(Math.max(scrollTop, y + ROW - clientHeight), y);
    this.scroller.scrollTop = margin === undefined && (nearest || least === scrollTop) ? least : y - (margin ?? clientHeight / 3);
    this.draw();
    this.point(row, 0);
  }

  // scrollAcrossTo brings the column into view, and in it the elements that match, the first above all.
  scrollAcrossTo(selector) {
    for (const e of [this.element, ...[...this.sheet.querySelectorAll(selector)].reverse()]) e.scrollIntoView({block: 'nearest', inline: 'nearest'});
  }

  // seek goes to the next row that passes test, round the end if need be, and returns it.
  seek(test, direction, options) {
    if (this.folded) this.toggle('folded');
    const n = this.rows.length, start = this.position(direction);
    for (let i = 1; i <= n; i++) {
      const row = this.rows[wrapped(start + direction * i, n)];
      if (!test(row)) continue;
      this.reveal(row, options);
      return row;
    }
  }

  seekPeak() { this.seek(row => this.peak && this.listing.pressure[row.line] === this.peak, 1); }

  seekSelected(direction) {
    const {selection} = this.page;
    if (!this.seek(row => row.line !== undefined && mentions(row).some(m => selection.lights(m)), direction)) return;
    this.point(this.cursor, [...this.drawn.get(this.cursor).querySelectorAll(CHOICES)].findIndex(e => e.matches('.lit')));
    this.scrollAcrossTo('.pointed');
  }
}
