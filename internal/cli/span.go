package cli

import (
	"errors"
	"flag"
	"fmt"
	"slices"
	"strings"
)

// pipelinePasses returns the passes that take IR to finished code for a described machine.
func pipelinePasses() []string {
	return []string{
		translatorPass, "legalizer", "instruction-select", "phi-node-elimination",
		"twoaddressinstruction", "regallocfast", "prologepilog", "postrapseudos",
	}
}

// A span is the part of the pipeline that the flags ask for.
type span struct{ start, stop boundary }

// A boundary is the place before or after a pass. The zero boundary is not given.
type boundary struct {
	flag, pass string
	after      bool
}

func (s *span) declare(flags *flag.FlagSet) {
	s.start.declare(flags, "start")
	s.stop.declare(flags, "stop")
}

func (b *boundary) declare(flags *flag.FlagSet, verb string) {
	for _, side := range [...]string{"before", "after"} {
		name := verb + "-" + side
		flags.Func(name, fmt.Sprintf("%s the pipeline %s `PASS`", verb, side), func(pass string) error {
			if pass == "" {
				return errors.New("want the name of a pass")
			} else if b.pass != "" {
				return fmt.Errorf("%s is given too", b)
			}
			*b = boundary{name, pass, side == "after"}
			return nil
		})
	}
}

func (b boundary) String() string { return "-" + b.flag + "=" + b.pass }

func (s span) given() bool { return s != span{} }

// llcFlags returns the flags that ask llc for s.
func (s span) llcFlags() []string {
	if s.start.pass == "" {
		return []string{s.stop.String()}
	}
	return []string{s.start.String(), s.stop.String()}
}

// passes returns those of s. If no start is given, it is after the first skip passes.
func (s span) passes(skip int) ([]string, error) {
	all := pipelinePasses()
	from, err := s.start.index(all, skip)
	if err != nil {
		return nil, err
	}
	to, err := s.stop.index(all, len(all))
	if err != nil {
		return nil, err
	} else if to < from {
		return nil, usagef("%s comes before the start, which is at %s", s.stop, all[min(from, len(all)-1)])
	}
	return all[from:to], nil
}

// index returns how many passes come before b.
func (b boundary) index(all []string, otherwise int) (int, error) {
	switch i := slices.Index(all, b.pass); {
	case b.pass == "":
		return otherwise, nil
	case i < 0:
		return 0, usagef("%s names no pass of the pipeline", b).withFix("its passes are " + strings.Join(all, ", "))
	case b.after:
		return i + 1, nil
	default:
		return i, nil
	}
}
