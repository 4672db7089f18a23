package textfile

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestClean(t *testing.T) {
	assert.Equal(t, "a\nb\nc\nd\n", Clean("\ufeffa\r\nb\rc\r\r\nd\r"))
}
