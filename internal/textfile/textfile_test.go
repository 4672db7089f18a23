package textfile

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestClean(t *testing.T) {
	assert.Equal(t, "a\nb\rc\nd", Clean("\ufeffa\r\nb\rc\r\r\nd\r"))
}
