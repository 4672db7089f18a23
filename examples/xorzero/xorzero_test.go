package main

import (
	"testing"

	"github.com/mirrun/mirrun/mirtest"
	"github.com/mirrun/mirrun/passes"
)

func TestPass(t *testing.T) {
	mirtest.Run(t, "testdata", mirtest.Options{Passes: []passes.Pass{xorZero()}, Validate: true})
}
