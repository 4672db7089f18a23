package isa

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// A machine's definition hides a generic one, and so would change what the generic opcodes mean.
func TestNoDefinitionHidesAnother(t *testing.T) {
	machines, err := builtin.ReadDir(".")
	require.NoError(t, err)
	for _, machine := range machines {
		set, err := loadBuiltin(machine.Name())
		require.NoError(t, err)
		homes := map[string]string{}
		for _, file := range set.files {
			assert.NoError(t, set.check(file))
			for _, name := range file.defined {
				if name != "truth" {
					assert.Empty(t, homes[name], "%s defines %s too", file.name, name)
					homes[name] = file.name
				}
			}
		}
	}
}
