// A selection is a register, or none, and all that lights up with it.

const MAX_PLACES_NAMED = 8;

class RegisterSelection {
  constructor(registers, id) {
    const {units = [], first} = registers[id] ?? {};
    Object.assign(this, {registers, register: id});
    this.lit = new Set(registers.flatMap((r, i) => r.first === first || r.units?.some(u => units.includes(u)) ? i : []));
  }

  wentTo(mention) { return !this.lit.has(mention.id) && mention.holds.some(id => this.lit.has(id)); }

  lights(mention) { return this.lit.has(mention.id) || this.wentTo(mention); }

  // litIn returns the mentions that it lights in the lines of a listing from one up to another.
  litIn({marks = [], holds}, from = 0, to = marks.length) {
    if (!this.lit.size) return [];
    return marks.slice(from, to).flatMap((marks, i) => mentions({marks, holds: holds?.[from + i]}).filter(m => this.lights(m)));
  }

  // describe returns the status line for a column of the function.
  describe({stage, listing}, listings) {
    if (!this.lit.size) return listing.isSource ? ['The file could not be read'] : ['Select a register or a block'];
    const lit = this.litIn(listing), count = role => html('span', `lit ${role}`, counted(lit.filter(m => m.role === role).length, role));
    return [html('b', '', this.registers[this.register].name), ` in ${stage.name}: `, count('def'), ' ', count('use'), ...this.fate(listings), ' · n\u00a0next · p\u00a0previous'];
  }

  // fate says where a virtual register is when allocation ends.
  fate(listings) {
    const last = listings.findLast(l => l.allocated), {name, units} = this.registers[this.register];
    if (!last || units || name.startsWith('%stack.')) return [];
    const places = [...new Set(this.litIn(last).filter(m => this.wentTo(m)).map(m => this.registers[m.id].name))];
    if (!places.length) return this.litIn(last).length ? [] : [' · no place after allocation is known'];
    const more = places.length - MAX_PLACES_NAMED;
    return [' · went to ', html('b', 'places', places.slice(0, MAX_PLACES_NAMED).join(', ')), more > 0 ? ` and ${more} more` : ''];
  }
}
