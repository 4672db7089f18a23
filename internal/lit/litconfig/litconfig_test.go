package litconfig

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mirrun/mirrun/mir"
)

func someBuild() (Build, error) {
	return Build{Targets: []string{"X86", "ARM", "toy"}, Features: []string{"asserts"}, Triple: "x86_64-pc-linux-gnu"}, nil
}

func read(source string) (c *Config, warnings []*mir.Diagnostic) {
	r := Reader{someBuild, func(d *mir.Diagnostic) { warnings = append(warnings, d) }}
	return r.apply(defaults(), &mir.Source{Name: "/t/lit.local.cfg", Text: source}, nil), warnings
}

func TestConditions(t *testing.T) {
	for condition, want := range map[string]bool{
		`not "X86" in config.root.targets`:                                      false,
		`'Mips' not in config.targets`:                                          true,
		`"Toy" in config.root.targets`:                                          true,
		`not ("X86" in config.root.targets and "Mips" in config.root.targets)`:  true,
		`"Mips" in config.targets or "asserts" in config.available_features`:    true,
		`"ARM" in set(config.root.targets_to_build.split())`:                    true,
		`any(t in config.root.targets for t in ["Mips", "ARM"])`:                true,
		`all(t in config.root.targets for t in ("Mips", "ARM"))`:                false,
		`not config.target_triple`:                                              false,
		`config.target_triple.startswith(("arm", "x86"))`:                       true,
		`re.match(r"\w+-pc", config.target_triple) is not None`:                 true,
		`re.match("linux", config.target_triple)`:                               false,
		`config.mystery and "aix" in config.target_triple`:                      false,
		`"%s-%%" % "a" + "{}{{".format("b") == f"a-%{'b'}{{" if True else None`: true,
	} {
		c, warnings := read("import re\nif " + condition + ":  # why\n\n    config.unsupported = True\n")
		assert.Empty(t, warnings, condition)
		assert.Equal(t, want, c.Unsupported == "/t/lit.local.cfg:4", condition)
	}
}

func TestOneWarningForWhatIsPassedOver(t *testing.T) {
	for source, line := range map[string]int{
		"if config.mystery:\n  config.unsupported = True\nelse:\n  config.unsupported = True": 1,
		"x = True\ndef f():\n  x = False\nconfig.unsupported = x":                             2,
		"x = []\nfor a in 'b':\n  x.append(a)\nconfig.unsupported = not x":                    2,
		"if True:\n  os.system('true')":                                                       2,
		"if undefined: config.unsupported = True":                                             1,
		"config.unsupported = 'a' in 'a' in []":                                               1,
		"config.substitutions.append(('(?<!a)b', 'c'))":                                       1,
		"config.suffixes = '.ll'":                                                             1,
		"config.limit_to_features = ['a']":                                                    1,
		"config.unsupported = 'no end":                                                        1,
		"config.unsupported = " + strings.Repeat("(", 1000):                                   1,
		"x = 'ab'\n" + strings.Repeat("x += x\n", 99):                                         16,
	} {
		c, warnings := read(source)
		require.Len(t, warnings, 1, source)
		assert.Equal(t, line, warnings[0].Position().Line, source)
		assert.Empty(t, c.Unsupported, source)
	}
}

func TestLoop(t *testing.T) {
	c, warnings := read("for t in config.targets:\n  run(config=t)\n  if t != 'ARM':\n    config.available_features.add(t.lower())")
	assert.Equal(t, []string{"asserts", "x86", "toy"}, c.Features)
	require.Len(t, warnings, 1)
	assert.NotContains(t, warnings[0].Message, "more")
}

func TestFoldersInherit(t *testing.T) {
	dir := t.TempDir()
	for name, source := range map[string]string{
		"lit.local.cfg":       "config.unsupported = True",
		"s/lit.cfg.py":        "config.name = 'S'\nconfig.suffixes = ['.s']\nmystery()",
		"s/a/lit.local.cfg":   "\ufeffconfig.suffixes.add('.py')\r\nconfig.available_features.add('a')\r\nmystery()",
		"s/a/b/lit.local.cfg": "config.available_features.remove('asserts')",
	} {
		require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o777))
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(source), 0o666))
	}
	var tree Tree
	warnings := 0
	folder := func(name string) *Config {
		return tree.Folder(filepath.Join(dir, name), Reader{someBuild, func(*mir.Diagnostic) { warnings++ }})
	}
	assert.Equal(t, []string{"a"}, folder("s/a/b/c").Features)
	assert.Equal(t, []string{"asserts", "a"}, folder("s/a").Features)
	assert.True(t, folder("s/a/b").Finds("x.py", false))
	assert.True(t, folder("s").Rejects("x.py"))
	assert.Empty(t, folder("s/a").Unsupported, "a suite starts afresh")
	assert.NotEmpty(t, folder("other").Unsupported)
	assert.Equal(t, "S :: a/x.s", folder("s/a").FullName(filepath.Join(dir, "s/a/x.s")))
	assert.Equal(t, 1, warnings)

	silent := Reader{Build: func() (Build, error) { return Build{}, errors.New("no answer") }}
	assert.EqualError(t, new(Tree).Folder(filepath.Join(dir, "s/a"), silent).Err, "no answer")
}

func FuzzRead(f *testing.F) {
	f.Add("if not 'X86' in config.root.targets: config.unsupported = True\nelif a or b:\n  pass\nelse:\n  x = [r'\\a', '''b''']; x += x\n")
	f.Add("config.substitutions.insert(0, ('%a', f'{__file__} %s' % (os.path.join('a', 'b'),)))\nconfig.environment['A'] = 'b'")
	f.Add("config.suffixes -= {'.ll'}\nconfig.excludes = ['a'] if [] == () else [[]]\nconfig.pipefail = None")
	f.Add("for a in ['b']:\n  config.unsupported = any(a == c for c in [a]) or all(a for a in ())")
	f.Fuzz(func(t *testing.T, source string) {
		c, warnings := read(source)
		c.Finds("a.mir", false)
		require.LessOrEqual(t, len(warnings), 1)
		for _, w := range warnings {
			assert.LessOrEqual(t, int(w.Pos), len(source))
		}
	})
}
