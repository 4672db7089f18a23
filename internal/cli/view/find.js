// The search through a function's columns. The browser's own would miss all that is not drawn.

class Finder {
  constructor(page) {
    Object.assign(this, {page, input: byID('find')});
    this.input.oninput = () => {
      this.search();
      this.step(0);
      if (!this.current) this.show();
    };
    this.input.onkeydown = event => {
      if (event.key === 'Enter') this.step(event.shiftKey ? -1 : 1);
      if (event.key !== 'Escape') return;
      event.preventDefault(); // which would clear the text
      page.active.focus();
    };
  }

  // search finds the matches, in the order of the page. Each is a column, a row and two offsets in that.
  search() {
    const text = this.input.value, pattern = new RegExp(text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'), 'giu');
    this.matches = [];
    this.byRow = new Map();
    this.current = undefined;
    for (const column of text ? this.page.columns : []) {
      for (const row of column.searchable) {
        if (row.text.search(pattern) < 0) continue;
        this.byRow.set(row, Array.from(row.text.matchAll(pattern), m => ({column, row, from: m.index, to: m.index + m[0].length})));
        for (const match of this.byRow.get(row)) this.matches.push(match);
      }
    }
  }

  // step goes to the next or the previous match or, for 0, the first from the cursor on.
  step(direction) {
    const {matches, current} = this, {active} = this.page;
    if (!matches.length) return;
    let index;
    if (current?.column === active && current.row === active.cursor) {
      index = matches.indexOf(current) + direction;
    } else {
      const ahead = new Set(active.rowsAhead());
      index = Math.max(matches.findIndex(m => m.column.index > active.index || ahead.has(m.row)), 0) + Math.min(direction, 0);
    }
    const {column, row} = this.current = matches[wrapped(index, matches.length)];
    this.page.activate(column);
    this.show();
    column.reveal(row);
    column.scrollAcrossTo('mark.current');
  }

  show() {
    this.page.redraw();
    const n = this.matches.length, at = this.matches.indexOf(this.current) + 1;
    byID('found').textContent = !this.input.value ? '' : !n ? 'not found' : at ? `${at} of ${n}` : `${n} found`;
    byID('found').classList.toggle('minus', !n);
  }

  // mark marks the matches in element, which shows row.
  mark(row, element) {
    for (const match of this.byRow?.get(row) ?? []) {
      markText(element, match.from, match.to).forEach(mark => mark.classList.toggle('current', match === this.current));
    }
  }
}
