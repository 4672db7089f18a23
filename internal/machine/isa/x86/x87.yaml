# The x87. Until its stackifier has run, llc uses pseudos on plain registers (_Fp). After that
# the registers are a stack, and pushing or popping moves them all.
meanings: 1
machine: x86

sets:
  operation:
    ADD: fadd(a, b)
    MUL: fmul(a, b)
    SUB: fsub(a, b)
    SUBR: fsub(b, a)
    DIV: fdiv(a, b)
    DIVR: fdiv(b, a)
  format: [32, 64, 80]
  integer: [16, 32, 64]
  sign: {ABS: "a[78:0]", CHS: negated(a), SQRT: precise(fsqrt(a))}
  condition: {B: 2, NB: 3, E: 4, NE: 5, BE: 6, NBE: 7, P: 10, NP: 11}
  popping: {"": "", P: fpop()}

define:
  "converted(x, w)": "width(x) == w ? x : fconvert(x, w)"
  # Only conversions to integers follow the control word. Other results need full precision, rounded to nearest.
  "precise(x)": known($fpcw[11:8] == 3, x)
  "narrowed(x, w)": "w == 80 ? x : known($fpcw[11:10] == 0, fconvert(x, w))"
  "whole(x)": rounded(x, $fpcw[11:10])
  "fpush(x)": $st0 = x; $st1 = $st0; $st2 = $st1; $st3 = $st2; $st4 = $st3; $st5 = $st4; $st6 = $st5; $st7 = $st6
  "fpop()": fpopafter($st0, $st0)
  "fpopafter(r, x)": >-
    $st0 = same(r, $st1) ? x : $st1; $st1 = same(r, $st2) ? x : $st2; $st2 = same(r, $st3) ? x : $st3;
    $st3 = same(r, $st4) ? x : $st4; $st4 = same(r, $st5) ? x : $st5; $st5 = same(r, $st6) ? x : $st6;
    $st6 = same(r, $st7) ? x : $st7; $st7 = undefined(80)
  "status(a, b)": $fpsw = undefined(16); $fpsw[14] = fcmp(9, a, b); $fpsw[10] = fcmp(8, a, b); $fpsw[8] = fcmp(12, a, b)

instructions:
  "{op:operation}_Fp{format} d, a, b": d = precise({op})
  "{op:operation}_Fp{w:32m=32|64m=64|64m32=32|80m32=32|80m64=64} d, a, m:m{w}": let b = fconvert(m, 80); d = precise({op})
  "{op:operation}_FpI{w:integer}m{format} d, a, m:m{w}": let b = stof(m, 80); d = precise({op})
  "FP80_ADDr d, a, b": d = fadd(a, b)
  "FP80_ADDm32 d, a, m:m32": d = fadd(a, fconvert(m, 80))
  "{op:sign}_Fp{format} d, a": d = {op}
  "LD_Fp{k:0|1}{format} d": d = fconvert(stof({k}, 64), 80)
  "LD_Fp{w:format}m{|64|80} d, m:m{w}": d = converted(m, 80)
  "ILD_Fp{w:integer}m{format} d, m:m{w}": d = stof(m, 80)
  "ST_Fp{|P}{w:32m=32|64m=64|80m=80|64m32=32|80m32=32|80m64=64} m:m{w}, a": m = narrowed(a, {w})
  "IST_Fp{w:integer}m{format} m:m{w}, a": m = tosigned(whole(a), {w})
  "ISTT_Fp{w:integer}m{format} m:m{w}, a": m = tosigned(a, {w})
  "FP{format}_TO_INT{w:integer}_IN_MEM m:m{w}, a": m = tosigned(a, {w})
  "{U|}COM_FpIr{format} a, b": floatflags(a, b)
  "{U|}COM_Fpr{format} a, b": status(a, b)
  "TST_Fp{format} a": status(a, 0)
  "CMOV{cc:condition}_Fp{format} d, a, b": "d = holds({cc}) ? b : a"

  "{op:operation}_FST0r b": let a = $st0; $st0 = precise({op})
  "{op:operation}_FrST0 a": let b = $st0; a = precise({op})
  "{op:operation}_FPrST0 a": let b = $st0; fpopafter(a, precise({op}))
  "{op:operation}_F{w:32|64}m m:m{w}": let a = $st0; let b = fconvert(m, 80); $st0 = precise({op})
  "{op:operation}_FI{w:integer}m m:m{w}": let a = $st0; let b = stof(m, 80); $st0 = precise({op})
  "{op:sign}_F": let a = $st0; $st0 = {op}
  "FRNDINT": $st0 = whole($st0)
  "LD_F{k:0|1}": fpush(fconvert(stof({k}, 64), 80))
  "LD_Frr a": fpush(a)
  "LD_F{w:format}m m:m{w}": fpush(converted(m, 80))
  "ILD_F{w:integer}m m:m{w}": fpush(stof(m, 80))
  "ST_Frr d": d = $st0
  "ST_FPrr d": fpopafter(d, $st0)
  "ST_F{pop:popping}{w:format}m m:m{w}": m = narrowed($st0, {w}); {pop}
  "IST_F{pop:popping}{w:integer}m m:m{w}": m = tosigned(whole($st0), {w}); {pop}
  "ISTT_FP{w:integer}m m:m{w}": m = tosigned($st0, {w}); fpop()
  "XCH_F a": a = $st0; $st0 = a
  "{U|}COM_FI{pop:popping}r b": floatflags($st0, b); {pop}
  "UCOM_F{pop:popping}r b": status($st0, b); {pop}
  "COM{pop:popping}_FST0r b": status($st0, b); {pop}
  "FCOM{pop:popping}{w:32|64}m m:m{w}": status($st0, fconvert(m, 80)); {pop}
  "{UCOM_FPPr|FCOMPP}": |
    status($st0, $st1)
    $st0 = $st2; $st1 = $st3; $st2 = $st4; $st3 = $st5; $st4 = $st6; $st5 = $st7; $st6 = undefined(80); $st7 = undefined(80)
  "TST_F": status($st0, 0)
  "CMOV{cc:condition}_F b": "$st0 = holds({cc}) ? b : $st0"

  "G_FILD d, p": d = stof(mem(accessed, p), width(d))
  "G_FIST a, p": mem(accessed, p) = tosigned(whole(converted(a, 80)), accessed)
  "G_FNSTCW16 p": mem16[p] = $fpcw
  "G_FLDCW16 p": $fpcw = mem16[p]

  "FNSTCW16m m:m16": m = $fpcw
  "FLDCW16m m:m16": $fpcw = m
  "FNSTSW16r": $ax = $fpsw
