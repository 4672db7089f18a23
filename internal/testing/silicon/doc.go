// Package silicon tests the meanings of instructions against the real thing.
//
// Each opcode that has a meaning becomes a few probes: MIR functions of one instruction.
// llc finishes them, and testdata/driver.c runs them on drawn registers and memory:
// natively, under QEMU, or for AVX-512 under Bochs. The interpreter runs the same MIR from
// the same states, and must end with the same registers, flags and memory, or stop where
// hardware does. Bits that a meaning leaves undefined do not count, nor which NaN it gives.
//
//	go test ./internal/testing/silicon -run Meanings/x86 -opcodes 'ADD32.*' -effort 20
//
// For each machine, testdata has two tables. MACHINE.operands gives the values that
// immediates may take. MACHINE.untested lists, with reasons, what cannot be run so.
package silicon
