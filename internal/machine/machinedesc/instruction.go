package machinedesc

import (
	"maps"
	"slices"
	"strings"

	"github.com/mirrun/mirrun/internal/machine/meaning"
)

// A parameter is an operand as the description has it: "name:type|type=tie".
type parameter struct {
	name, tiedTo string
	types        []string
}

// The types that are neither a class nor a range.
const (
	memoryType = "mem"
	blockType  = "block"
	calleeType = "callee"
)

func (l *loader) readInstruction(n node) {
	in, model := new(instruction), Variant{Size: int(l.WordBytes()), Selectable: true}
	var parameters []parameter
	operands, does, expands := n, n, node{}
	n.fields(
		field{"for", false, func(node) {}},
		field{"name", true, func(n node) {
			if in.name = n.name(false); l.opcodes[in.name] != nil || l.common.has(in.name) || in.name == l.Stack.Open || in.name == l.Stack.Close {
				n.fail("there is already an instruction called %s", in.name)
			}
		}},
		field{"needs", false, func(n node) {
			for _, item := range n.items() {
				for need := range strings.FieldsSeq(item.text()) {
					l.checkFeature(item, strings.TrimPrefix(need, "-"))
					in.needs = append(in.needs, need)
				}
			}
		}},
		field{"operands", false, func(n node) { operands, parameters = n, readParameters(n) }},
		field{"does", true, func(n node) { does, model.Does = n, l.readMeaning(n) }},
		field{"clobbers", false, func(n node) { model.Clobbers = l.registers(n) }},
		field{"size", false, func(n node) { model.Size = int(min(max(n.number(), 0), 1024)) }},
		field{"select", false, func(n node) { model.Selectable = n.boolean() }},
		field{"terminator", false, func(n node) { model.IsTerminator = n.boolean() }},
		field{"expands", false, func(n node) { expands = n }},
	)
	model.Name = in.name
	model.IsTerminator = model.IsTerminator || model.Has(meaning.Jump) || model.Has(meaning.Return)
	l.findImplicit(does, &model)
	l.addVariants(in, model, parameters, nil, operands, does)
	l.opcodes[in.name], l.instructions = in, append(l.instructions, in)
	if expands.Node != nil {
		l.pseudos = append(l.pseudos, func() { l.readExpansion(expands, in, parameters) })
	}
}

func readParameters(n node) (parameters []parameter) {
	for text := range strings.SplitSeq(n.text(), ",") {
		if text = strings.Join(strings.Fields(text), ""); n.Value == "" {
			break
		}
		name, rest, typed := strings.Cut(text, ":")
		types, tie, _ := strings.Cut(rest, "=")
		if !typed || len(parameters) == 16 || slices.ContainsFunc(parameters, func(p parameter) bool { return p.name == name }) {
			n.failAt(max(strings.LastIndex(n.Value, text), 0), "write them as d:gpr, a:gpr=d, k:-128..127",
				"expected up to 16 operands, each with a name of its own and a type, not %q", text)
		}
		parameters = append(parameters, parameter{n.checkName(name, true), tie, strings.Split(types, "|")})
	}
	return parameters
}

func (l *loader) readMeaning(n node) meaning.Statements {
	list, known := l.meanings[n.text()]
	if !known {
		var err *meaning.Error
		if list, err = meaning.Parse(n.Value); err != nil {
			n.failAt(err.Offset, "", "%s", err.Message)
		}
		l.meanings[n.Value] = list
	}
	transfers := 0
	for i, s := range list {
		if s.Action != meaning.Assign {
			transfers++
		}
		if transfers > 1 || s.To != nil && slices.ContainsFunc(list[:i], func(t meaning.Statement) bool { return t.To.String() == s.To.String() }) {
			n.fail("an instruction may write each place once, and have one goto, call or return")
		}
	}
	return list
}

// findImplicit lists the registers that v names.
func (l *loader) findImplicit(does node, v *Variant) {
	add := func(list *[]string, e *meaning.Expr) {
		switch {
		case e == nil:
		case e.Op == meaning.Holds && l.Conditions == nil:
			does.fail("holds needs the machine to list its conditions")
		case e.Op != meaning.Register:
		case !slices.Contains(l.Registers, e.Name):
			does.unknown("register", e.Name, l.Registers)
		case !slices.Contains(*list, e.Name):
			*list = append(*list, e.Name)
		}
	}
	v.Writes = slices.Clone(v.Clobbers)
	v.Does.WalkReads(func(e *meaning.Expr) { add(&v.Reads, e) })
	for _, s := range v.Does {
		add(&v.Writes, s.To)
	}
	if v.Has(meaning.Call) {
		add(&v.Reads, &meaning.Expr{Op: meaning.Register, Name: l.Stack.Pointer})
		if l.Calls.Link != "" {
			add(&v.Writes, &meaning.Expr{Op: meaning.Register, Name: l.Calls.Link})
		}
	}
}

// addVariants adds one for each way to go on from the types that are chosen.
func (l *loader) addVariants(in *instruction, v Variant, parameters []parameter, chosen []string, operands, does node) {
	if len(chosen) < len(parameters) {
		for _, name := range parameters[len(chosen)].types {
			l.addVariants(in, v, parameters, append(chosen, name), operands, does)
		}
		return
	}
	if l.variants++; l.variants > maxVariants {
		operands.fail("a machine may have at most %d instructions", maxVariants)
	}
	l.spend(does, len(does.Value))
	values := map[string]*meaning.Expr{}
	for i, p := range parameters {
		values[p.name] = l.addOperands(&v, p, chosen[i], operands)
	}
	v.Does = v.Does.Map(func(e *meaning.Expr) *meaning.Expr {
		if e.Op != meaning.Operand {
			return nil
		} else if values[e.Name] == nil {
			does.unknown("operand", e.Name, slices.Sorted(maps.Keys(values)))
		}
		return values[e.Name]
	})
	l.addTypes(&v, does)
	v.Meaning = MeaningOf(v.Does, v.Clobbers)
	markDefs(&v, does)
	for _, p := range parameters {
		if use, def := values[p.name], values[p.tiedTo]; p.tiedTo == "" {
			continue
		} else if def == nil || def.Op != meaning.Operand || !v.Operands[def.N].IsDef || len(p.types) > 1 ||
			use.Op != meaning.Operand || v.Operands[use.N].IsDef || v.Operands[use.N].Kind != RegisterOperand {
			operands.fail("%s cannot be tied to %s: a register that is read is tied to one that is written", p.name, p.tiedTo)
		} else {
			v.Operands[use.N].TiedTo = int(def.N)
		}
	}
	in.variants = append(in.variants, &v)
}

func (l *loader) addTypes(v *Variant, does node) {
	classOf := func(e *meaning.Expr) *Class {
		if e.Op == meaning.Register {
			return l.widest(e.Name)
		}
		return v.Operands[e.N].Class
	}
	widest := l.WordBits
	v.Does.Walk(func(e *meaning.Expr) {
		if (e.Op == meaning.Operand || e.Op == meaning.Register) && classOf(e) != nil {
			widest, v.IsTyped = max(widest, classOf(e).Bits), v.IsTyped || !classOf(e).Holds.IsWord()
		}
	})
	v.Does.Walk(func(e *meaning.Expr) {
		if e.Op == meaning.Memory && 8*int(e.N) > widest {
			does.fail("an access cannot be wider than a word, or than the instruction's registers")
		}
	})
	var err error
	v.Does, err = meaning.Typer{WordBits: l.WordBits, Holds: func(e *meaning.Expr) meaning.Type {
		if c := classOf(e); c != nil {
			return c.Holds
		}
		return meaning.Type{}
	}}.Typed(v.Does)
	if err != nil {
		does.fail("%v", err)
	}
}

// addOperands gives v the operands of p as one of its types, and returns p's value.
func (l *loader) addOperands(v *Variant, p parameter, typeName string, n node) *meaning.Expr {
	start := len(v.Operands)
	value := meaning.OperandAt(start)
	if typeName != memoryType {
		if v.Operands = append(slices.Clip(v.Operands), l.operandType(n, typeName)); slices.Contains(p.types, memoryType) {
			v.Operands = append(v.Operands, Operand{Kind: UnusedOperand, TiedTo: -1})
		}
	} else if v.Operands = append(slices.Clip(v.Operands), l.address...); l.address == nil {
		n.fail("the type mem needs the machine to have an address: key")
	} else {
		value = &meaning.Expr{Op: meaning.Memory, N: l.WordBytes(), Args: []*meaning.Expr{meaning.New(meaning.Add, value, meaning.OperandAt(start+1))}}
	}
	v.slots = append(slices.Clip(v.slots), slot{start, len(v.Operands) - start})
	return value
}

func (l *loader) typeNames() []string {
	names := append(slices.Sorted(maps.Keys(l.ranges)), memoryType, blockType, calleeType)
	for _, c := range l.Classes {
		names = append(names, c.Name)
	}
	return names
}

func (l *loader) checkNewType(key node) {
	if slices.Contains(l.typeNames(), key.Value) {
		key.fail("there is already a type called %s", key.Value)
	}
}

func (l *loader) operandType(n node, name string) Operand {
	o := Operand{Kind: ImmediateOperand, TiedTo: -1, ranges: l.ranges[name]}
	class := slices.IndexFunc(l.Classes, func(c *Class) bool { return c.Name == name })
	switch r, isRange := parseRange(name); {
	case class >= 0:
		o.Kind, o.Class = RegisterOperand, l.Classes[class]
	case name == blockType:
		o.Kind = BlockOperand
	case name == calleeType:
		o.Kind = CalleeOperand
	case isRange:
		o.ranges = featureRange{[]string{""}, []Range{r}}
	case o.ranges.ranges == nil:
		n.unknown("class or range", name, l.typeNames())
	}
	return o
}

func markDefs(v *Variant, does node) {
	for _, s := range v.Does {
		if s.To != nil && s.To.Op == meaning.Operand {
			if v.Operands[s.To.N].IsDef = true; v.Operands[s.To.N].Kind != RegisterOperand {
				does.fail("only a register or memory can be written")
			}
		}
	}
	for i, o := range v.Operands {
		if o.IsDef && i > 0 && !v.Operands[i-1].IsDef {
			does.fail("the registers that are written must be the first operands")
		}
	}
	v.Does.WalkReads(func(e *meaning.Expr) {
		if e.Op == meaning.Operand && v.Operands[e.N].IsDef {
			does.failAt(0, "read a second operand that is tied to it, as in d:gpr, a:gpr=d", "an operand cannot be both read and written")
		}
	})
}

func (l *loader) readExpansion(n node, in *instruction, parameters []parameter) {
	v := in.variants[0]
	for _, item := range n.items() {
		words := strings.Fields(strings.ReplaceAll(item.text(), ",", " "))
		if len(words) == 0 || l.opcodes[words[0]] == nil || len(in.variants) > 1 {
			item.fail("expected an instruction and its operands, for a pseudo whose operands have one type each")
		}
		step := Step{Name: words[0]}
		for _, name := range words[1:] {
			i := slices.IndexFunc(parameters, func(p parameter) bool { return p.name == name })
			if i < 0 {
				item.fail("%s has no operand %s", in.name, name)
			}
			for j := range v.slots[i].len {
				step.Operands = append(step.Operands, v.slots[i].start+j)
			}
		}
		if want := len(l.opcodes[step.Name].variants[0].Operands); len(step.Operands) != want {
			item.fail("%s takes %d operands", step.Name, want)
		}
		v.Expansion = append(v.Expansion, step)
	}
}
