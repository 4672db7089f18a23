// The gutter of a column: the pressure and the live ranges beside the rows that are drawn.

const ROW = 18, PRESSURE_WIDTH = 30, DIGIT_WIDTH = 7;
const MAX_RANGES_WIDTH = isNarrow ? 24 : 72;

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

class Gutter {
  constructor(listing, registers) {
    Object.assign(this, {listing, registers}, packRanges(listing.ranges));
  }

  get rangesWidth() { return byID('show-ranges').checked ? Math.min(this.lanes * 5, MAX_RANGES_WIDTH) : 0; }

  get width() { return 6 + (this.listing.isSource ? `${this.listing.lines.length}`.length * DIGIT_WIDTH + 6 : PRESSURE_WIDTH + this.rangesWidth); }

  // draw returns the gutter of some rows. rowOf gives the place among them of any line.
  draw(rows, rowOf, peak, selection) {
    const height = rows.length * ROW, gutter = svg('svg', {class: 'gutter', width: this.width, height});
    const y = point => (rowOf(point >> 1) + point % 2 / 2) * ROW;
    const near = this.spans.filter(s => y(s.to) > 0 && y(s.from) < height), pitch = this.rangesWidth / this.lanes;
    rows.forEach(({line}, i) => {
      if (this.listing.isSource && line !== undefined) gutter.append(svg('text', {x: this.width - 6, y: i * ROW + 13}, line + 1));
      if (this.listing.pressure?.[line]) gutter.append(this.pressure(line, i * ROW, peak, near));
    });
    for (const {range, from, to, lane} of this.rangesWidth ? near : []) {
      const {name, units} = this.registers[range.register], lit = selection.lit.has(range.register);
      const top = Math.max(y(from) + 1, -4), bottom = Math.min(y(to) - 1, height + 4);
      gutter.append(svg('rect', {
        class: `range${units ? ' physical' : ''}${lit ? ' lit' : ''}`, 'data-register': range.register,
        x: PRESSURE_WIDTH + 4 + lane * pitch, y: top, width: lit ? 3 : pitch * 0.6, height: bottom - top, rx: 1.5,
      }, svg('title', {}, name)));
    }
    return gutter;
  }

  pressure(line, y, peak, spans) {
    const {registers} = this, n = this.listing.pressure[line], title = svg('title', {});
    const cell = svg('g', {}, title, svg('rect', {y, width: PRESSURE_WIDTH, height: ROW, fill: 'transparent'}),
      svg('rect', {class: 'pressure', y, width: PRESSURE_WIDTH * n / peak, height: ROW}), svg('text', {x: PRESSURE_WIDTH - 4, y: y + 13}, n));
    cell.onmouseenter = () => {
      const live = Map.groupBy(spans.filter(s => s.from <= 2 * line + 1 && 2 * line + 1 < s.to), s => s.range.class ?? (registers[s.range.register].units ? 'physical' : 'generic'));
      title.textContent = [`${n} live after this line`, ...[...live].map(([kind, list]) =>
        `${kind} (${list.length}): ${list.map(s => registers[s.range.register].name).join(' ')}`)].join('\n');
    };
    return cell;
  }
}
