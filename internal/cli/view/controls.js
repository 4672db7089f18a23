// The controls that a browser lacks: a grip that also obeys keys, and a list with a filter.

const MIN_WIDTH = 160, WIDTH_STEP = 40;

// grip returns an edge by which to resize pane.
function grip(pane, name, onResize = () => {}) {
  const e = Object.assign(html('div', 'grip'), {tabIndex: 0, role: 'separator', ariaOrientation: 'vertical', ariaLabel: `Width of ${name}`});
  const resize = width => {
    setWidth(pane, Math.max(Math.round(width), MIN_WIDTH));
    onResize(e.ariaValueNow = pane.offsetWidth);
  };
  e.onfocus = () => e.ariaValueNow = pane.offsetWidth;
  e.onkeydown = event => {
    const direction = {ArrowLeft: -1, ArrowRight: 1}[event.key];
    if (!direction) return;
    event.preventDefault();
    resize(pane.offsetWidth + direction * WIDTH_STEP);
    e.scrollIntoView({block: 'nearest', inline: 'nearest'});
  };
  e.onpointerdown = down => {
    const start = pane.offsetWidth - down.clientX;
    down.preventDefault();
    e.setPointerCapture(down.pointerId);
    e.onpointermove = move => resize(start + move.clientX);
  };
  e.onlostpointercapture = () => e.onpointermove = null;
  return e;
}

function setWidth(pane, width) {
  pane.classList.add('resized');
  pane.style.setProperty('--width', `${width}px`);
}

// A chooser lists the functions whose names contain what is typed.
class Chooser {
  constructor(functions, onPick) {
    const {compare} = new Intl.Collator('en', {numeric: true});
    Object.assign(this, {onPick, input: byID('function'), list: byID('functions'), functions: functions.toSorted((a, b) => compare(a.name, b.name))});
    this.input.onfocus = this.input.onclick = () => {
      if (!this.list.hidden) return;
      this.input.select();
      this.open('');
    };
    this.input.oninput = () => this.open(this.input.value);
    this.input.onblur = () => this.show(this.chosen);
    this.input.onkeydown = event => this.key(event);
    this.list.onmousedown = event => event.preventDefault(); // the input keeps the focus
  }

  // show closes the list, with chosen as the choice.
  show(chosen) {
    this.chosen = chosen;
    this.input.value = chosen.name;
    this.input.ariaExpanded = false;
    this.list.hidden = true;
  }

  open(filter) {
    this.shown = this.functions.filter(f => f.name.toLowerCase().includes(filter.toLowerCase()));
    this.list.replaceChildren(...this.shown.length ? [] : [html('div', 'facts', 'No name has that in it')]);
    this.shown.forEach((f, i) => {
      const facts = [...f.differs ? ['differs'] : [], ...Object.entries(f.notes).map(([severity, n]) => counted(n, severity))];
      const option = html('div', 'option', f.name, html('span', 'facts', facts.map(fact => ` · ${fact}`).join('')));
      this.list.append(Object.assign(option, {id: `option-${i}`, role: 'option', onclick: () => this.onPick(f)}));
    });
    this.input.ariaExpanded = true;
    this.list.hidden = false;
    this.highlight(Math.max(this.shown.findIndex(f => filter ? f.name === filter : f === this.chosen), 0));
  }

  highlight(index) {
    if (!this.shown.length) return;
    this.index = wrapped(index, this.shown.length);
    [...this.list.children].forEach((option, i) => option.ariaSelected = i === this.index);
    this.input.setAttribute('aria-activedescendant', `option-${this.index}`);
    this.list.children[this.index].scrollIntoView({block: 'nearest'});
  }

  key(event) {
    const direction = {ArrowUp: -1, ArrowDown: 1}[event.key];
    if (direction) this.highlight(this.index + direction);
    else if (event.key === 'Escape') this.onPick(this.chosen);
    else if (event.key === 'Enter' && this.shown.length) this.onPick(this.shown[this.index]);
    else return;
    event.preventDefault();
  }
}
