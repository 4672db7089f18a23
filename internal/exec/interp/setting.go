package interp

// Inputs, as a person writes them.

import (
	"encoding/hex"
	"errors"
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"
)

// AddRegisters adds the settings of a list such as "$w0=3, %1=-0x10, $d0=1.5, $s1=1.5f".
// The $ may be left out.
func (in *Inputs) AddRegisters(list string) error {
	for written := range strings.SplitSeq(list, ",") {
		name, text, ok := strings.Cut(written, "=")
		if name = strings.TrimSpace(name); !ok || name == "" {
			return errors.New("want REGISTER=VALUE, as in '$w0=3', with the quotes that keep the $ from a shell")
		} else if name[0] != '$' && name[0] != '%' {
			name = "$" + name
		}
		value := parseBits(strings.TrimSpace(text))
		if value == nil {
			return fmt.Errorf("'%s' is no number", text)
		}
		in.Registers = append(in.Registers, Setting{Register: name, Value: value})
	}
	return nil
}

// parseBits reads an integer of any size, a double, or a float, which ends in f. It returns nil for any other text.
func parseBits(text string) *big.Int {
	base := 10 // a leading 0 does not make it octal
	if strings.ContainsAny(text, "xXb") {
		base = 0
	}
	if n, ok := new(big.Int).SetString(text, base); ok {
		return n
	} else if x, err := strconv.ParseFloat(text, 64); err == nil {
		return new(big.Int).SetUint64(math.Float64bits(x))
	} else if x, err := strconv.ParseFloat(strings.TrimSuffix(text, "f"), 32); err == nil {
		return big.NewInt(int64(math.Float32bits(float32(x))))
	}
	return nil
}

// AddMemory adds a stretch such as "0x1000=01 ff", whose bytes are in the order of their addresses.
func (in *Inputs) AddMemory(written string) error {
	place, digits, _ := strings.Cut(written, "=")
	address, err := parseInt(strings.TrimSpace(place))
	bytes, badDigits := hex.DecodeString(strings.ReplaceAll(digits, " ", ""))
	if err != nil || badDigits != nil || len(bytes) == 0 {
		return errors.New("want an address and two hexadecimal digits for each byte, as in 0x1000=01ff")
	}
	in.Memory = append(in.Memory, Stretch{Address: uint64(address), Bytes: bytes})
	return nil
}
