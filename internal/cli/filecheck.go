package cli

import (
	"flag"
	"strings"

	"github.com/mirrun/mirrun/internal/lit/filecheck"
)

func filecheckCommand() command {
	return command{
		name:     "filecheck",
		synopsis: "[flags] FILE",
		summary:  "Check standard input against the CHECK lines in a file",
		examples: []string{"mirrun -run-pass=none f.mir | mirrun filecheck f.mir", "mirrun filecheck -check-prefix=X86 -input-file=out.txt f.mir"},

		flagsVariable: "FILECHECK_OPTS",
		declare: func(flags *flag.FlagSet) action {
			o := new(filecheckOptions)
			o.declare(flags)
			return o.run
		},
	}
}

// splitWords splits as LLVM's tools split a variable. Unlike a shell they expand
// nothing, and honour a backslash in either kind of quotes.
func splitWords(s string) (words []string) {
	var word []byte
	var quote byte
	for i := 0; i <= len(s); i++ {
		switch {
		case i == len(s) || quote == 0 && strings.IndexByte(" \t\r\n", s[i]) >= 0:
			if len(word) > 0 {
				words, word = append(words, string(word)), nil
			}
		case s[i] == '\\' && i+1 < len(s):
			i++
			word = append(word, s[i])
		case quote == 0 && (s[i] == '"' || s[i] == '\''):
			quote = s[i]
		case s[i] == quote:
			quote = 0
		default:
			word = append(word, s[i])
		}
	}
	return words
}

type filecheckOptions struct {
	filecheck.Options
	input      string
	allowEmpty bool
}

func (o *filecheckOptions) declare(flags *flag.FlagSet) {
	each := func(list *[]string) func(string) error {
		return func(s string) error { *list = append(*list, s); return nil }
	}
	split := func(list *[]string) func(string) error {
		return func(s string) error { *list = append(*list, strings.Split(s, ",")...); return nil }
	}
	flags.Func("check-prefix", "start directives with `PREFIX`; repeatable (default CHECK)", each(&o.Prefixes))
	flags.Func("check-prefixes", "a `LIST` of such prefixes", split(&o.Prefixes))
	flags.Func("comment-prefixes", "a `LIST` of prefixes that hide the rest of a line (default COM,RUN)", split(&o.CommentPrefixes))
	flags.Func("implicit-check-not", "forbid `PATTERN` outside the directives' matches; repeatable", each(&o.ImplicitNot))
	flags.Func("D", "define `NAME=VALUE`, or the number #NAME=EXPRESSION; repeatable", each(&o.Defines))
	flags.StringVar(&o.input, "input-file", standardStream, "check `FILE` instead of standard input")
	flags.BoolVar(&o.MatchFullLines, "match-full-lines", false, "make patterns cover whole lines")
	flags.BoolVar(&o.StrictWhitespace, "strict-whitespace", false, "match spaces and tabs exactly")
	flags.BoolVar(&o.IgnoreCase, "ignore-case", false, "match letters in either case")
	flags.BoolVar(&o.ScopeVariables, "enable-var-scope", false, "at each label, forget variables that do not start with $")
	flags.BoolVar(&o.allowEmpty, "allow-empty", false, "accept an empty input")
	flags.BoolVar(&o.AllowUnusedPrefixes, "allow-unused-prefixes", false, "accept prefixes that have no directive")
	flags.BoolVar(&o.AllowDAGOverlap, "allow-deprecated-dag-overlap", false, "let DAG directives match the same text")
	for _, name := range []string{"v", "vv", "color"} {
		flags.Bool(name, false, "accepted and ignored")
	}
	for _, name := range []string{"dump-input", "dump-input-context", "dump-input-filter"} {
		flags.String(name, "", "accepted and ignored, with any `VALUE`")
	}
}

// run keeps status 1 for a mismatch, as FileCheck does; any other fault is status 2.
func (o *filecheckOptions) run(inv *Invocation, operands []string) error {
	if len(operands) != 1 {
		return usagef("filecheck needs one check file").WithFix("run 'mirrun filecheck -h' for examples")
	}
	checks, shown, err := inv.readForFilecheck(operands[0])
	if err != nil {
		return err
	}
	script, fault := filecheck.Parse(shown, checks, o.Options)
	if fault != nil {
		inv.report(fault)
		return exitStatus(statusUsage)
	}
	input, shown, err := inv.readForFilecheck(o.input)
	if err != nil {
		return err
	} else if input == "" && !o.allowEmpty {
		return usagef("there is nothing to check in %s", shown).WithFix("pass -allow-empty if that is expected")
	}
	if findings := script.Check(shown, input); len(findings) > 0 {
		return findings
	}
	return nil
}

func (inv *Invocation) readForFilecheck(name string) (text, shown string, err error) {
	contents, shown, err := inv.readInput(name)
	if err != nil {
		return "", shown, usagef("%v", err)
	}
	return string(contents), shown, nil
}
