# Branches, calls, the addresses of symbols, and the system's instructions.
meanings: 1
machine: riscv

define:
  "link(d, to)": if hardwired(d) goto to else if same(d, $x1) call to else refuse()

instructions:
  "{|PseudoLong}B{cc:relation} a, b, to": if related({cc}, a, b) goto to
  "{|PseudoLong}B{cc:EQ=0|NE=1}I a, k, to": if related({cc}, a, k) goto to
  "C_B{cc:EQ=0|NE=1}Z a, to": if related({cc}, a, 0) goto to
  "{PseudoBR|C_J|C_JR} to": goto to
  "PseudoJump _, to": goto to
  "PseudoBRIND{|NonX7|X7} to, k": goto to + k

  "PseudoCALL{|Indirect|IndirectNonX7|IndirectX7} to, ...": call to
  "PseudoCALLReg d, to, ...": if same(d, $x5) & outlined(to) call to else link(d, to)
  "C_JAL{|R} to, ...": call to
  "PseudoTAIL{|Indirect|IndirectNonX7|IndirectX7} to, ...": tailcall to
  "PseudoRET ...": return
  "JAL d, to, ...": link(d, to)
  "JALR d, a, k, ...": if hardwired(d) & (same(a, $x1) | same(a, $x5) & outlined()) & (k == 0) return else link(d, a + k)
  "ADJCALLSTACK{op:DOWN=-|UP=+} n, _": $x2 = $x2 {op} ((n + 15) & -16)
  "PROBED_STACKALLOC_DYN to": $x2 = to

  "AUIPC d, k": "d = symbolic(k) ? upper(k) << 12 : refuse()"
  "Pseudo{LA|LLA|LGA|LA_TLS_GD|LA_TLSDESC} d, x": d = x
  "PseudoMovAddr d, high, rest": d = (high << 12) + rest
  "G_ADDRSPACE_CAST d, a": d = a
  "PseudoAddTPRel d, a, b, _": d = a + b
  "PseudoLA_TLS_IE d, x": d = x - threadpointer()
  # A descriptor's first word holds the variable's offset, in place of a function that returns it.
  "PseudoTLSDESCCall _, _, _, _": $x10 = mem(word, $x10)

  "{|C_}{UNIMP|EBREAK}": trap
  # There is one thread, and no cache to be seen.
  "{C_NOP|FENCE_I|WRS_NTO|WRS_STO}": ""
  "FENCE{|_TSO} ...": fence()
  "CBO_{CLEAN|FLUSH} _": ""
  "{PREFETCH_I|PREFETCH_R|PREFETCH_W} _, _": ""
