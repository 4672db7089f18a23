package cli

import (
	"flag"
	"regexp"
	"strings"
)

// litSynonym returns our name for a flag of lit's, or name itself.
func litSynonym(name string) string {
	switch name {
	case "threads", "workers":
		return "j"
	case "verbose", "vv", "echo-all-commands":
		return "v"
	case "show-all":
		return "a"
	case "succinct":
		return "s"
	case "quiet":
		return "q"
	case "xunit-xml-output":
		return "junit"
	case "update-tests":
		return "update"
	}
	return name
}

// respellLitFlags gives lit's flags our names, and takes apart clusters such as -svj8.
func respellLitFlags(flags *flag.FlagSet, args []string) (respelled []string) {
	isValue := false
	for i, arg := range args {
		if arg == "--" && !isValue {
			return append(respelled, args[i:]...)
		} else if isValue || arg == standardStream || !strings.HasPrefix(arg, "-") {
			respelled, isValue = append(respelled, arg), false
			continue
		}
		name, value, hasValue := splitFlag(arg)
		if ours := litSynonym(name); ours != name {
			if arg = "-" + ours; hasValue {
				arg += "=" + value
			}
		} else if flags.Lookup(name) == nil && regexp.MustCompile(`^-[asqv]+(j\d*)?$`).MatchString(arg) {
			for len(arg) > 2 && arg[1] != 'j' {
				respelled, arg = append(respelled, arg[:2]), "-"+arg[2:]
			}
		}
		name, _, hasValue = splitFlag(arg)
		f := flags.Lookup(name)
		respelled, isValue = append(respelled, arg), f != nil && !hasValue && !isSwitch(f)
	}
	return respelled
}
