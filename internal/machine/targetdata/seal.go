package targetdata

// Checking a large dump takes far longer than a typical run. So one that is read again
// and again is checked once, and gets a comment with the checksum of what follows:
//
//	!mirrun-target 1
//	# Checked 8f3a01c2

import (
	"bytes"
	"fmt"
	"hash/crc32"
	"strings"
)

const sealPrefix = magic + version + "\n# Checked "

// Seal checks a dump as [Load] does, and returns it in a form that Load takes at once
// for as long as it is unchanged.
func Seal(path string, data []byte) ([]byte, error) {
	d, err := Load(path, data)
	if err != nil {
		return nil, err
	}
	rows := d.text[len(magic+version+"\n") : strings.LastIndex(d.text, "\n"+trailer)+1]
	rest := fmt.Appendf(nil, "%s%s%d\n", rows, trailer, strings.Count(d.text, "\n")+1)
	return append(sealOf(rest), rest...), nil
}

func sealOf(rest []byte) []byte {
	return fmt.Appendf(nil, "%s%08x\n", sealPrefix, crc32.ChecksumIEEE(rest))
}

func isSealed(data []byte) bool {
	const length = len(sealPrefix + "8f3a01c2\n")
	return len(data) > length && bytes.HasPrefix(data, []byte(sealPrefix)) && bytes.Equal(data[:length], sealOf(data[length:]))
}
