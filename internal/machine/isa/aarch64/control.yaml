# Branches, calls, the addresses of symbols, and the system's instructions.
meanings: 1
machine: aarch64

sets:
  relation: {EQ: equal, NE: unequal, GE: sge, GT: sgt, LT: slt, HS: uge, HI: ugt, LO: ult}

define:
  "equal(a, b)": a == b
  "unequal(a, b)": a != b
  # What holds(cc) would be after a comparison.
  "related(cc, a, b)": "cc & 1 ? ~relates(cc >> 1, a, b) : relates(cc >> 1, a, b)"
  "relates(c, a, b)": "c == 0 ? a == b : c == 1 ? uge(a, b) : c == 4 ? ugt(a, b) : c == 5 ? sge(a, b) : sgt(a, b)"

instructions:
  "B{|R} to": goto to
  "B{|C}cc cc, to": if holds(cc) goto to
  "CB{is:Z=equal|NZ=unequal}{W|X} a, to": if {is}(a, 0) goto to
  "TB{is:Z=equal|NZ=unequal}{W|X} a, bit, to": if {is}(a[bit], 0) goto to
  "CB{is:relation}{W|X}r{r|i} a, b, to": if {is}(a, b) goto to
  "CB{w:B=8|H=16}{is:relation}Wrr a, b, to": if {is}(zext(a, {w}), zext(b, {w})) goto to
  "CB{W|X}Pr{r|i} cc, a, b, to": if related(cc, a, b) goto to
  # The table in memory has the entries that its kind says, however llc will pack them.
  "JumpTableDest{8|16|32} d, _, table, i, _": d = entry(table, i)

  "{BL|BLR|BLRNoIP|BLR_BTI} to, ...": call to
  "BLR_X16 ...": call $x16
  "TCRETURN{di|ri|riALL|rinotx16|rix16x17|rix17} to, ...": tailcall to
  "{RET|RET_ReallyLR|RETAA|RETAB} ...": return
  "ADJCALLSTACK{op:DOWN=-|UP=+} n, _": $sp = $sp {op} ((n + 15) & -16)
  "PROBED_STACKALLOC_{DYN|VAR} to": $sp = to

  "{ADR|ADRP|MOVMCSym} d, x": d = x
  "{MOVaddr|MOVaddrBA|MOVaddrCP|MOVaddrEXT|MOVaddrJT|MOVaddrTLS|ADDlowTLS|G_ADD_LOW} d, page, offset": d = page + offset
  "LOADgot d, x": d = mem64[x]
  "MOVbaseTLS d": d = threadpointer()
  # Of the system's registers, TPIDR_EL0 and NZCV.
  # llc lists the flags as written, and yet keeps them live across a read of the thread pointer.
  "MRS d, r": "d = r == 0xde82 ? threadpointer() : r == 0xda10 ? $nzcv : refuse(); keepsimplicit()"
  "MSR r, a": if r == 0xda10 literalflags(a[31:28]) else refuse()
  "TLSDESC_CALLSEQ x": $x0 = x

  "{BRK|HLT|UDF} _": trap
  # There is one thread, and no cache or speculation to be seen.
  "{NOP|SB|SpeculationBarrierISBDSBEndBB|SpeculationBarrierSBEndBB}": ""
  "{HINT|ISB|TSB|CLREX|TLSDESCCALL} _": ""
  "{DMB|DSB|DSBnXS} _": fence()
  "{PRFMl|PRFMui|PRFUMi|PRFMroW|PRFMroX|RPRFM|G_AARCH64_PREFETCH|G_AARCH64_RANGE_PREFETCH} ...": ""
  "{SpeculationSafeValueW|SpeculationSafeValueX|COALESCER_BARRIER_FPR16|COALESCER_BARRIER_FPR32|COALESCER_BARRIER_FPR64|COALESCER_BARRIER_FPR128} d, a": d = a

  # Pointers are not signed, as on a processor whose keys are switched off.
  "{PACIASP|PACIBSP|PACIAZ|PACIBZ|AUTIASP|AUTIBSP|AUTIAZ|AUTIBZ|XPACLRI|PAUTH_PROLOGUE|PAUTH_EPILOGUE}": $lr = $lr
  "{PAC|AUT}I{A|B}1716": $x17 = $x17
  "{PAC|AUT}{I|D}{A|B} d, a, _": d = a
  "{PAC|AUT}{I|D}Z{A|B} d, a": d = a
  "XPAC{I|D} d, a": d = a
  "BRA{A|B}{|Z} to, ...": goto to
  "BLRA{A|B}{|Z} to, ...": call to

  # Notes for the unwinder.
  "{EMITBKEY|EMITMTETAGGED}": ""
  "SEH_{AddFP|SetFP|StackAlloc|Nop|PACSignLR|PrologEnd|EpilogStart|EpilogEnd} ...": ""
  "SEH_Save{FPLR|Reg|RegP|FReg|FRegP}{|_X} ...": ""
  "SEH_SaveAnyReg{I|IP|QP|QPX} ...": ""
