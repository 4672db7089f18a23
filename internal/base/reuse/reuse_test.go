package reuse

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestTablesComeBackEmpty(t *testing.T) {
	var pool Pool[int]
	for _, n := range []int{100, 70, 100, 3, 0, 500, 100} {
		table := pool.Take(n)
		assert.Equal(t, make([]int, n), table)
		for i := range table {
			table[i] = 1
		}
		pool.Give(table)
	}
}
