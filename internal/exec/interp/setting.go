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
// The $ may be left out. "$w0@2=3" is for after the second unknown call.
func (in *Inputs) AddRegisters(list string) error {
	for written := range strings.SplitSeq(list, ",") {
		name, text, ok := strings.Cut(written, "=")
		name, after, isNumbered := cutCall(name)
		if !ok || name == "" || !isNumbered || after > 0 && name[0] == '%' {
			return errors.New("want REGISTER=VALUE, as in '$w0=3', with the quotes that keep the $ from a shell")
		} else if name[0] != '$' && name[0] != '%' {
			name = "$" + name
		}
		value := parseBits(strings.TrimSpace(text))
		if value == nil {
			return fmt.Errorf("'%s' is no number", text)
		}
		in.Registers = append(in.Registers, Setting{Register: name, Value: value, After: after})
	}
	return nil
}

// cutCall takes the number of a call from the end of a place, and reports whether that is in order.
func cutCall(written string) (place string, after uint64, ok bool) {
	place, number, found := strings.Cut(strings.TrimSpace(written), "@")
	after, err := strconv.ParseUint(number, 10, 64)
	return place, after, !found || err == nil
}

func withCall(place string, after uint64) string {
	if after == 0 {
		return place
	}
	return fmt.Sprint(place, "@", after)
}

// String returns s as AddRegisters reads it.
func (s Setting) String() string {
	const digits = 10 // the bits that read well in decimal
	below := new(big.Int).Sub(s.Value, new(big.Int).Lsh(big.NewInt(1), uint(s.Bits)))
	switch place := withCall(s.Register, s.After); {
	case s.Bits > digits && below.BitLen() <= digits:
		return fmt.Sprintf("%s=%d", place, below)
	case s.Value.BitLen() <= digits:
		return fmt.Sprintf("%s=%d", place, s.Value)
	default:
		return fmt.Sprintf("%s=%#x", place, s.Value)
	}
}

// String returns s as AddMemory reads it.
func (s Stretch) String() string {
	return fmt.Sprintf("%s=%x", withCall(fmt.Sprintf("%#x", s.Address), s.After), s.Bytes)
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
	place, after, isNumbered := cutCall(place)
	address, err := parseInt(place)
	bytes, badDigits := hex.DecodeString(strings.ReplaceAll(digits, " ", ""))
	if err != nil || badDigits != nil || len(bytes) == 0 || !isNumbered {
		return errors.New("want an address and two hexadecimal digits for each byte, as in 0x1000=01ff")
	}
	in.Memory = append(in.Memory, Stretch{Address: uint64(address), Bytes: bytes, After: after})
	return nil
}
