package passes

import (
	"flag"
	"fmt"
	"strings"
)

// With returns p with the options that -run-pass gives it between < and >, such as
// "limit=4;fast;no-merge". The empty string chooses the defaults.
func (p Pass) With(options string) (Pass, error) {
	var flags flag.FlagSet
	if p.Options != nil {
		p.Run = p.Options(&flags)
	}
	for option := range strings.FieldsFuncSeq(options, func(r rune) bool { return r == ';' }) {
		key, value, hasValue := strings.Cut(option, "=")
		if plain, negated := strings.CutPrefix(key, "no-"); negated && !hasValue && flags.Lookup(key) == nil {
			key, value = plain, "false"
		} else if !hasValue {
			value = "true"
		}
		f := flags.Lookup(key)
		if f == nil {
			return p, fmt.Errorf("unknown option '%s' of pass '%s'", key, p.Name)
		}
		if _, isSwitch := f.Value.(interface{ IsBoolFlag() bool }); !isSwitch && !hasValue {
			return p, fmt.Errorf("option '%s' of pass '%s' needs a value", key, p.Name)
		} else if err := f.Value.Set(value); err != nil {
			return p, fmt.Errorf("invalid value '%s' for option '%s' of pass '%s': %w", value, key, p.Name, err)
		}
	}
	return p, nil
}
