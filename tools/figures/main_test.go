package main

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mirrun/mirrun/internal/testing/harness"
)

func TestAProgramThatPrintsNothingAgreesNowhere(t *testing.T) {
	var table strings.Builder
	require.NoError(t, rivals{llc: harness.Tool(t, "llc"), mirrun: "true"}.measure(&table, "../../examples/zero/testdata"))
	assert.Contains(t, table.String(), "| What llc printed comes back byte for byte | 0 of 1 |")
	assert.Contains(t, table.String(), "| `dead-mi-elimination` gives llc's result, where both accept the test | 0 of 1 |")
}
