# How LLVM 22 treats XRay on each target, which its tables do not say.
# The first entry that matches counts. A target with no entry has no XRay.
#
#   machine:     the target's name
#   arches:      the architectures, as Triple.Arch spells them; all if left out
#   features:    what the subtarget must have, or lack if a minus comes first
#   notWindows:  Windows is left out
#   exits:       wrap  the instruction becomes the operands of a pseudo
#                mark  a pseudo goes before the instruction
#   returns:     all    every return gets a sled
#                plain  only the target's ordinary return opcode does
#   tailCalls:   they get a sled of their own kind, and do not count as returns

- {machine: x86, arches: [x86_64], exits: wrap, returns: plain, tailCalls: true}

- {machine: aarch64, arches: [aarch64_be, aarch64_32], exits: wrap, returns: plain, tailCalls: true}
- {machine: aarch64, exits: mark, returns: all, tailCalls: true}

- {machine: arm, arches: [armeb, thumbeb], features: [v6, -noarm], notWindows: true, exits: wrap, returns: plain, tailCalls: true}
- {machine: arm, features: [v6, -noarm], notWindows: true, exits: mark, returns: all}

- {machine: riscv, arches: [riscv32be, riscv64be], features: [c, d], exits: wrap, returns: plain, tailCalls: true}
- {machine: riscv, features: [c, d], exits: mark, returns: all, tailCalls: true}

- {machine: hexagon, exits: mark, returns: all}
- {machine: loongarch, arches: [loongarch64], exits: mark, returns: all}
- {machine: mips, exits: mark, returns: all}
- {machine: powerpc, arches: [powerpc64le], exits: wrap, returns: all}
- {machine: systemz, exits: wrap, returns: all}
