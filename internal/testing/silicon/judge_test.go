package silicon

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"syscall"

	"github.com/mirrun/mirrun/internal/exec/interp"
)

var errIllegal = errors.New("hardware finds it illegal")

// judge runs the subject's probes in the interpreter, and returns the first difference from hardware.
func (m *machine) judge(program *interp.Program, s *subject) error {
	var (
		got      outcome
		finished bool
		unknown  = make([]bool, len(s.probes[0].results)) // the results of which no bit was ever compared
	)
	for i := range unknown {
		unknown[i] = true
	}
	for _, p := range s.probes {
		interpreter := m.interpreterOf(program, p)
		for k := range p.starts {
			start, want := &p.starts[k], p.ends[k]
			interpreter.run(start, &got)
			var difference string
			switch signal := want.signal(); {
			case got.refused:
				return fmt.Errorf("%s: %w", p.instruction, got.stop)
			case signal == syscall.SIGILL && !p.traps:
				return fmt.Errorf("%w: %s", errIllegal, p.instruction)
			case got.stop != nil && (signal != 0 || p.mayStop):
				continue
			case got.stop != nil:
				difference = fmt.Sprintf("    hardware goes on, but the meaning stops: %v\n", got.stop)
			case signal == syscall.SIGSEGV && len(p.results) > 0 && got.isUndefined(p.results[0].low(1)):
				continue // as is all outside the memory
			case signal != 0:
				difference = fmt.Sprintf("    the meaning goes on, but hardware stops: %v\n", signal)
			default:
				difference = m.differences(p, start, want, &got)
			}
			if difference != "" {
				return fmt.Errorf("%s\n%s%s", p.instruction, m.showInputs(p, start), strings.TrimSuffix(difference, "\n"))
			}
			finished = true
			for i, r := range p.results[:min(len(p.results), len(unknown))] {
				unknown[i] = unknown[i] && got.isUndefined(r)
			}
		}
	}
	switch i := slices.Index(unknown, true); {
	case !finished && s.probes[0].traps:
		return nil
	case !finished:
		return fmt.Errorf("no run of %s finished; the last on hardware: %v; the meaning: %w", s.probes[0].instruction, s.probes[0].ends[0].signal(), got.stop)
	case i >= 0:
		return fmt.Errorf("the meaning of %s never defines %s", s.probes[0].instruction, s.probes[0].results[i].name)
	}
	return nil
}

// differences has some lines for each register or line of memory that differs.
func (m *machine) differences(p *probe, start, want *state, got *outcome) (text string) {
	var wrong state
	same := true
	for at := integersAt; at < len(wrong); at += 8 {
		if bits := (want.word(at) ^ got.value.word(at)) & got.known.word(at) & p.compared.word(at); bits != 0 {
			wrong.put(at, 8, bits)
			same = false
		}
	}
	if same {
		return ""
	}
	if m.vectors == "" && p.nanBits > 0 {
		forgiveNaNs(slot{at: integersAt, size: flagsAt - integersAt}, p.nanBits/8, want, &got.value, &wrong)
	}
	for _, s := range slices.Concat(m.registers, memorySlots()) {
		if s.size == 10 {
			forgiveNaNs(s, 10, want, &got.value, &wrong)
		} else if p.nanBits > 0 && s.at >= vectorsAt {
			forgiveNaNs(s, p.nanBits/8, want, &got.value, &wrong)
		}
		if slices.ContainsFunc(s.of(&wrong), func(b byte) bool { return b != 0 }) {
			text += fmt.Sprintf("    %s\n      before   %s\n      hardware %s\n      meaning  %s\n",
				s.name, s.show(start, nil), s.show(want, nil), s.show(&got.value, &got.known))
		}
	}
	return text
}

// forgiveNaNs clears the wrong bits of the lanes where both sides have a NaN.
func forgiveNaNs(s slot, bytes int, a, b, wrong *state) {
	for at := s.at; at+bytes <= s.at+s.size; at += bytes {
		if isNaN(a, at, bytes) && isNaN(b, at, bytes) {
			clear(wrong[at : at+bytes])
		}
	}
}

func isNaN(s *state, at, bytes int) bool {
	if bytes == 10 {
		return s.number(at+8, 2)&0x7fff == 0x7fff && s.word(at)<<1 != 0
	}
	unsigned, exponent := s.number(at, bytes)<<(65-8*bytes), exponentBits(8*bytes)
	return unsigned > ^uint64(0)<<(64-exponent)
}

func (m *machine) showInputs(p *probe, start *state) (text string) {
	var shown []slot
	for _, in := range p.inputs {
		shown = append(shown, in.slot)
	}
	if last := m.registers[len(m.registers)-1]; strings.Contains(p.instruction, "implicit "+last.name) && last.at == flagsAt {
		shown = append(shown, last)
	}
	if p.loads {
		shown = append(shown, memorySlots()[(middleAt-memoryAt)/16:][:2]...)
	}
	for _, s := range shown {
		text += fmt.Sprintf("    with %s = %s\n", s.name, s.show(start, nil))
	}
	return text
}
