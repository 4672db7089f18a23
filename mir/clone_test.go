package mir_test

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/mirrun/mirrun/internal/testing/harness"
	"github.com/mirrun/mirrun/internal/testing/mirgen"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/mirparse"
	"github.com/mirrun/mirrun/mirprint"
	"github.com/mirrun/mirrun/targets"
)

func ExampleFunction_Clone() {
	const source = "---\nname: f\nbody: |\n  bb.0:\n    NOOP\n    RET64\n...\n"
	m, _ := mirparse.Parse("f.mir", []byte(source), mirparse.Options{Target: targets.Spec{Triple: "x86_64--"}})
	f := m.Function("f")
	trial := f.Clone()
	trial.Entry().First().Erase()
	fmt.Println(f.Entry().First().Op.Name, trial.Entry().First().Op.Name)
	// Output: NOOP RET64
}

func TestCloneOfRandomFunctions(t *testing.T) {
	harness.Property(t, func(t *rapid.T) {
		m, err := mirparse.Parse("f.mir", []byte(mirgen.Function().Draw(t, "text")), mirparse.Options{Target: targets.Spec{Triple: mirgen.Triple}})
		require.NoError(t, err)
		checkClone(t, m.Functions[0])
	})
}

// The tests of the parser and the printer have every kind of operand and header key.
func TestCloneOfEveryTestFile(t *testing.T) {
	cloned := 0
	require.NoError(t, filepath.WalkDir("..", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".mir" {
			return err
		}
		text, err := os.ReadFile(path)
		for _, triple := range []string{"x86_64--", "aarch64--"} {
			if m, err := mirparse.Parse(path, text, mirparse.Options{Target: targets.Spec{Triple: triple}}); err == nil {
				for _, f := range m.Functions {
					checkClone(t, f)
					cloned++
				}
				break
			}
		}
		return err
	}))
	require.Greater(t, cloned, 100)
}

func checkClone(t require.TestingT, f *mir.Function) {
	g := f.Clone()
	require.Equal(t, mirprint.Function(f, mirprint.AsWritten), mirprint.Function(g, mirprint.AsWritten))
	ours, theirs := map[uintptr]reflect.Type{}, map[uintptr]reflect.Type{}
	collect(reflect.ValueOf(f), ours)
	collect(reflect.ValueOf(g), theirs)
	for address, kind := range theirs {
		require.Nil(t, ours[address], "the clone of %s shares a %s", f.Name, kind)
	}
}

// collect finds all the memory that v reaches, but for the module and the target's facts.
func collect(v reflect.Value, found map[uintptr]reflect.Type) {
	switch v.Kind() {
	case reflect.Pointer:
		to := v.Type().Elem()
		if !v.IsNil() && found[v.Pointer()] != v.Type() && to != reflect.TypeFor[mir.Module]() && to.PkgPath() != reflect.TypeFor[targets.Target]().PkgPath() {
			found[v.Pointer()] = v.Type()
			collect(v.Elem(), found)
		}
	case reflect.Interface:
		collect(v.Elem(), found)
	case reflect.Slice:
		if v.Cap() > 0 {
			found[v.Pointer()] = v.Type()
		}
		for i := range v.Len() {
			collect(v.Index(i), found)
		}
	case reflect.Struct:
		for i := range v.NumField() {
			collect(v.Field(i), found)
		}
	}
}
